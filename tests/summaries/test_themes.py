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


def test_one_bad_spell_is_one_change_and_makes_no_other_day_look_good():
    counts = np.array([[300, 400, 300]] * 6)
    counts[2:4] = [800, 100, 100]
    history = changes.History({}, list("abcdef"), counts, np.zeros((0, 6, 3), int))
    (change,) = changes.find_changes([history], ["negative", "neutral", "positive"], [], np.ones(0))
    assert (change.periods, change.share, change.usual_share) == (["c", "d"], 0.8, 0.3)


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
