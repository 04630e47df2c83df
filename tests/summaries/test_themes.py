import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import senti_tf
from pipelines import example_posts
from senti_tf.summaries import changes, posts


@pytest.fixture(scope="module")
def frame():
    frame = pd.DataFrame(example_posts.posts(), columns=["created_at", "brand", "text"])
    frame["text"] += np.where(frame.index % 3, "", ". That is the " + frame.brand + " for you")
    return frame[frame.created_at < "2024-03-15"]


@pytest.fixture(scope="module")
def result(frame, fast_model):
    return senti_tf.summarize(frame, fast_model, themes=True, by="brand")


def test_themes_are_things_with_their_forms_and_synonyms(result):
    table = result.to_pandas()
    themes = [set(topic.split("|")) for topic in table.topic.unique()]
    assert {"bag", "bags", "luggage"} in themes and {"delay", "delayed"} in themes
    words = set().union(*themes)
    assert {"app", "refund", "crew", "food", "call button"} <= words
    assert not words & {"norland", "bluejet", "tern air", "air", "lovely", "poor", "hours", "oslo"}
    complaints = (table.n * table.share_negative).groupby(table.topic, sort=False).sum()
    assert complaints.round().is_monotonic_decreasing


def test_the_subject_of_a_clause_is_a_theme(fast_model):
    texts = ["@help broadband keeps dropping", "the app logs me out", "what I bought is here"] * 3
    found = senti_tf.summarize(texts, fast_model, themes=True).to_pandas()
    assert {*found.topic} == {"broadband", "app"}


def test_a_themes_name_gives_the_same_figures_as_a_topic(result, frame, fast_model):
    table = result.to_pandas()
    topic = next(topic for topic in table.topic if "luggage" in topic)
    alone = senti_tf.summarize(frame, fast_model, topics=topic, by="brand").to_pandas()
    own = table[table.topic == topic].reset_index(drop=True)
    pd.testing.assert_frame_equal(own.loc[:, :"net"], alone.loc[:, :"net"], atol=1e-5)
    assert own.n.sum() == fast_model.predict(frame.text, topic).topic_mentioned.sum()
    assert own.brand[own.stands_out].tolist() == ["Norland"]
    np.testing.assert_allclose(own.prevalence, own.n / frame.groupby("brand").size().values, 1e-4)


def test_the_change_is_found_with_its_group_and_theme(result):
    (change,) = result.to_dict()["changes"]
    assert (change["group"], change["periods"]) == ({"brand": "Bluejet"}, ["2024-03-12"])
    assert change["themes"][0]["topic"] == "app"
    assert result.findings[1].startswith("Norland does worst")
    assert any(sentence.startswith("On 12 March 2024") for sentence in result.findings)


def test_shuffled_dates_raise_no_alarm_and_a_small_burst_does(frame, fast_model, monkeypatch):
    monkeypatch.setattr(posts, "MAX_BYTES", 150_000)  # so that only some posts are kept
    calm = frame.assign(created_at=np.random.default_rng(0).permutation(frame.created_at))
    assert senti_tf.summarize(calm, fast_model, themes=True).changes == []
    burst = calm.index[calm.created_at.str.startswith("2024-03-05")][:12]
    calm.loc[burst, "text"] = ["wifi is down again", "no wifi at all, useless"] * 6
    (change,) = senti_tf.summarize(calm, fast_model, themes=True).changes
    assert (change.periods, change.themes[0][:2]) == (["2024-03-05"], ("wifi", 12))


def changes_in(counts, shares=None, mentions=None, sure=None):
    counts, days = np.array(counts), list("abcdef")[: len(counts)]
    shares = counts / counts.sum(1, keepdims=True) if shares is None else np.array(shares)
    mentions, sure = (np.reshape(m or [], (-1, len(days), 3)).astype(int) for m in (mentions, sure))
    history, themes = changes.History({}, days, counts, shares, mentions, sure), len(mentions)
    classes = ["negative", "neutral", "positive"]
    return changes.find_changes([history], classes, ["refund"] * themes, np.full(themes, 20))


USUAL = [300, 400, 300]


def test_one_bad_spell_is_one_change_and_makes_no_other_day_look_good():
    (change,) = changes_in([USUAL, USUAL, [800, 100, 100], [800, 100, 100], USUAL, USUAL])
    assert (change.periods, change.share, change.usual_share) == (["c", "d"], 0.8, 0.3)


def test_a_bad_day_is_no_improvement_on_a_far_worse_one():
    _, lesser = changes_in([[5000, 0, 0], USUAL, [450, 350, 200], USUAL, USUAL])
    assert (lesser.periods, lesser.share, lesser.usual_share) == (["c"], 0.45, 0.3)


def test_a_change_has_the_corrected_shares_and_is_none_if_they_undo_it():
    counts, usual = [USUAL, USUAL, [600, 200, 200]], [0.5, 0.25, 0.25]
    (change,) = changes_in(counts, [usual, usual, [0.8, 0.1, 0.1]])
    assert (change.share, change.usual_share) == (0.8, 0.5)
    assert not changes_in(counts, [usual] * 3)


def test_complaints_show_among_questions_that_only_lean_negative():
    mentions = [[30, 5, 0]] * 5 + [[45, 5, 0]]
    assert not changes_in([USUAL] * 6, None, mentions, mentions)
    (change,) = changes_in([USUAL] * 6, None, mentions, [[2, 0, 0]] * 5 + [[17, 0, 0]])
    assert (change.periods, change.themes) == (["f"], [("refund", 50, 35)])


@pytest.mark.parametrize(("brands", "group"), [(["Skylark"], {"brand": "Skylark"}), ([], {})])
def test_a_burst_is_put_down_to_the_group_that_has_it(frame, fast_model, brands, group):
    day = frame[frame.created_at.str.startswith("2024-03-05")]
    added = day[day.brand.isin(brands or day.brand)].sample(24, random_state=0)
    both = pd.concat([frame, added.assign(text=["the wifi is down", "is there wifi?"] * 12)])
    found = senti_tf.summarize(both, fast_model, themes=True, by="brand").changes
    assert [change.group for change in found if change.periods == ["2024-03-05"]] == [group]


@pytest.mark.parametrize("texts", [["ok"], ["😀", "😡"], ["это плохо"] * 3, ["so bad", "so bad"]])
def test_texts_with_no_themes_give_an_empty_table(fast_model, texts, tmp_path):
    result = senti_tf.summarize(
        texts, fast_model, themes=True, any_language=True, report=tmp_path / "r.html"
    )
    assert result.to_pandas().empty and "Found no themes" in result.notes[-1]


def test_themes_need_no_tensorflow_python():
    program = (
        "import sys, senti_tf\n"
        "found = senti_tf.summarize(['my bag is lost', 'the bag is here'], 'fast', themes=True)\n"
        "print(*found.to_pandas().topic, 'tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "bag False\n"
