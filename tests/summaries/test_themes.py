import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import senti_tf
from pipelines import example_posts
from pipelines.themes import program
from senti_tf.summaries.themes import counting, searched


def month(number):
    return pd.DataFrame(example_posts.posts(number), columns=["created_at", "brand", "text"])


@pytest.fixture(scope="module")
def march():
    frame = month(3)
    frame["text"] += np.where(frame.index % 3, "", ". That is the " + frame.brand + " for you")
    return frame


@pytest.fixture(scope="module")
def result(march, fast_model):
    return senti_tf.summarize(march, fast_model, themes=True, by="brand")


def words_of(table, kind="complaint"):
    return {word for topic in table.topic[table.kind == kind] for word in topic.split("|")}


def test_complaints_are_problems_and_neither_brands_nor_opinions(result):
    table = result.to_pandas()
    assert {"fee", "delay", "delayed", "bag", "luggage"} <= words_of(table)
    assert {"crew"} <= {word.split()[-1] for word in words_of(table, "praise")}
    assert not words_of(table) & {"norland", "bluejet", "tern air", "poor", "the", "oslo"}
    own = table[table.kind == "complaint"]
    complaints = (own.n * own.share_negative).groupby(own.topic, sort=False).sum()
    assert complaints.round().is_monotonic_decreasing


def test_the_default_models_vectors_merge_true_synonyms(march):
    table = senti_tf.summarize(march[:2000], themes=True).to_pandas()
    assert set(table.topic[0].split("|")) >= {"bag", "bags", "luggage"}
    assert table.theme[0] == "bag/luggage"


def test_a_theme_has_the_overall_sentiment_of_the_posts_that_mention_it(result, march, fast_model):
    table = result.to_pandas()
    own = table[table.theme == "delay"].set_index("brand")
    posts = march[fast_model.tokenize(march.text, own.topic.iloc[0]).topic_mentioned]
    is_negative = pd.Series(fast_model.predict(posts.text).labels, posts.index) == "negative"
    expected = is_negative.groupby(posts.brand).agg(["size", "mean"])
    np.testing.assert_allclose(own[["n", "share_negative"]], expected, atol=1e-5)
    np.testing.assert_allclose(own.prevalence, own.n / march.groupby("brand").size(), 1e-4)
    assert table.brand[table.stands_out & (table.theme == "fee")].tolist() == ["Skylark"]


def test_the_quicker_count_of_a_large_file_is_the_same(result, march, fast_model, monkeypatch):
    monkeypatch.setattr(counting, "_MANY_ROWS", 0)
    found = senti_tf.summarize(march, fast_model, themes=True, by="brand")
    pd.testing.assert_frame_equal(found.to_pandas(), result.to_pandas())


def test_each_change_has_its_group_and_a_cause_that_points_its_way(result):
    shifts = {c.group["brand"]: c for c in result.changes if c.has_shifted}
    assert shifts.keys() == {"Bluejet", "Skylark"}
    assert (shifts["Bluejet"].kind, shifts["Bluejet"].periods) == ("spell", ["2024-03-12"])
    assert "app" in shifts["Bluejet"].themes[0].topic
    assert (shifts["Skylark"].periods[0], shifts["Skylark"].themes[0].theme) == (
        "2024-03-18",
        "fee",
    )
    assert result.findings[1].startswith("Norland does worst")
    for claim in result.claims:
        for cause in claim.themes if claim.has_shifted else ():
            assert cause.label == {"worse": "negative", "better": "positive"}[claim.direction]
            assert cause.share > 0.5 and cause.rows > cause.expected


def test_shuffled_dates_raise_no_alarm_and_a_small_burst_does(march, fast_model, monkeypatch):
    monkeypatch.setattr(searched, "MAX_BYTES", 250_000)  # so that only some posts are searched
    calm = march.assign(created_at=np.random.default_rng(0).permutation(march.created_at))
    assert senti_tf.summarize(calm, fast_model, themes=True).changes == []
    burst = calm.index[calm.created_at.str.startswith("2024-03-05")][:12]
    calm.loc[burst, "text"] = [f"No wifi on flight {n}, useless" for n in range(12)]
    (change,) = senti_tf.summarize(calm, fast_model, themes=True).changes
    assert change.periods == ["2024-03-05"] and change.themes[0].rows == 12


def test_a_split_names_the_themes_that_appeared_and_fell(march, fast_model):
    both = pd.concat([march, month(4)])
    claims = senti_tf.summarize(both, fast_model, split="2024-04-01").claims
    moves = {claim.theme: claim.direction for claim in claims if claim.kind == "theme_move"}
    assert (moves["wifi"], moves["fee"], moves["bag"]) == ("appeared", "rose", "fell")
    assert "delay" not in moves


def test_saved_themes_keep_their_names_and_new_ones_are_told_apart(march, fast_model, tmp_path):
    path = tmp_path / "themes.txt"
    first = senti_tf.summarize(march, fast_model, save_themes=path).to_pandas()
    first = first[first.kind != "other"]
    pd.testing.assert_frame_equal(
        senti_tf.summarize(march, fast_model, themes_from=path).to_pandas(), first
    )
    with pytest.raises(senti_tf.UserError, match="may hold your edits"):
        senti_tf.summarize(march, fast_model, save_themes=path)

    path.write_text(
        "\ufeffMoney: fee\r\n# merged\r\nmoney: refunds\r\nPets: dog, cat\r\n[Ignore]\r\ndelay\r\n",
        "utf-8",
    )
    april = month(4)
    later = senti_tf.summarize(april, fast_model, themes_from=path, save_themes=path)
    money = april.text.str.contains(r"\bfee\b|refund").sum()
    assert later.to_pandas()[["theme", "topic", "n"]].values.tolist() == [
        ["Money", "fee|refunds", money],
        ["Pets", "dog|cat", 0],
    ]
    new = [row["theme"] for row in later.to_dict()["new_themes"]]
    assert "wifi" in new and not {"delay", "fee"} & {*new}
    assert "# merged" in path.read_text("utf-8") and "\nwifi: wifi" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[gripes]\nbag\n", 't.txt:1: unknown heading "\\[gripes\\]"'),
        (b"bag\nseats:\n", 't.txt:2: "seats:" has no words'),
        (b"# nothing\n", "names no theme"),
        ("bag".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_file_of_themes_is_refused(model, saved, content, message):
    with pytest.raises(senti_tf.UserError, match=message):
        senti_tf.summarize(["good"], model, themes_from=saved("t.txt", content))


def test_a_file_of_nothing_but_complaints_has_themes_and_its_subject_is_none(fast_model):
    troubles = [
        "The app lost my playlist",
        "The app drains the battery",
        "Too many adverts in the app",
    ]
    texts = [f"{text} on day {n}" for text in [*troubles, "It is what it is"] for n in range(20)]
    frame = pd.DataFrame({"text": texts, "label": "negative"})
    table = senti_tf.summarize(frame, fast_model, themes=True, label_column="label").to_pandas()
    assert len(table) == 3 and "adverts" in words_of(table) and "app" not in words_of(table)


def test_complaints_are_found_in_another_language(fast_model):
    texts = {
        "negative": "Die Lieferung {} ist noch immer nicht da und das ist nicht gut",
        "positive": "Der Verkäufer hat mir die {} Schuhe sehr freundlich erklärt",
        "neutral": "Ich habe die Bestellung mit der Nummer {} am Montag aufgegeben",
    }
    rows = [(text.format(n), label) for label, text in texts.items() for n in range(30)]
    frame = pd.DataFrame(rows, columns=["text", "label"])
    table = senti_tf.summarize(frame, fast_model, themes=True, label_column="label").to_pandas()
    words = {word for phrase in words_of(table) for word in phrase.split()}
    assert "lieferung" in words and not words & {"die", "und", "nicht", "ist"}


def labelled_themes(model, **by_label):
    rows = [(text, label) for label, texts in by_label.items() for text in texts]
    frame = pd.DataFrame(rows, columns=["text", "label"])
    return senti_tf.summarize(frame, model, themes=True, label_column="label").to_pandas()


def test_forms_of_a_word_are_one_theme_in_another_language(fast_model):
    forms = "Je ne peux pas résilier depuis le {} mars", "Le {} mai, toujours pas de résiliation"
    table = labelled_themes(
        fast_model,
        negative=[form.format(n) for form in forms for n in range(30)],
        positive=[f"Je suis très bien avec vous depuis le {n} mai" for n in range(90)],
    )
    assert any({"résilier", "résiliation"} <= {*topic.split("|")} for topic in table.topic)


def test_a_word_that_stands_mostly_in_bare_verdicts_is_no_theme(fast_model):
    table = labelled_themes(
        fast_model,
        negative=[f"It was not what I had in mind on day {n} at all. " * 2 for n in range(100)],
        positive=[f"We used the aap on day {n} and will again" for n in range(15)]
        + [f"The calendar was there for us on day {n} as well" for n in range(15)]
        + [f"nice aap {n}" for n in range(40)],
    )
    assert "calendar" in words_of(table, "praise") and "aap" not in words_of(table, "praise")


def test_a_theme_that_was_already_common_rises_and_does_not_appear(fast_model):
    def posts(date, complaints, others):
        texts = [f"The luggage was lost on day {n}, awful" for n in range(complaints)]
        texts += [f"We had a lovely time on day {n}" for n in range(others)]
        return pd.DataFrame({"text": [f"{text} ({date})" for text in texts], "date": date})

    frame = pd.concat([posts("2024-03-01", 20, 980), posts("2024-04-01", 40, 60)])
    claims = senti_tf.summarize(frame, fast_model, split="2024-04-01").claims
    assert {c.direction for c in claims if "luggage" in c.theme and c.kind == "theme_move"} == {
        "rose"
    }


@pytest.mark.parametrize("texts", [["ok"], ["😀", "😡"], ["это плохо"] * 3, ["so bad", "so bad"]])
def test_texts_with_no_themes_give_an_empty_table(fast_model, texts, tmp_path):
    result = senti_tf.summarize(
        texts, fast_model, themes=True, any_language=True, report=tmp_path / "r.html"
    )
    assert result.to_pandas().empty and "Found no themes" in result.notes[-1]


def test_real_app_reviews_give_their_fall_and_their_problems(shared_data, fast_model):
    reviews = program.app_reviews(shared_data, "threads").query("source == 'Google Play'")
    result = senti_tf.summarize(reviews.sample(5000, random_state=0), fast_model, themes=True)
    assert (result.changes[0].kind, result.changes[0].direction) == ("lasting", "worse")
    top = words_of(result.to_pandas()[:8])
    assert {"delete", "crash", "glitch"} <= top and not {"app", "threads"} & top


def test_themes_need_no_tensorflow_python():
    script = (
        "import sys, senti_tf\n"
        "frames = 'The luggage was awful on day {}', 'We had a lovely time on day {}'\n"
        "texts = [frame.format(n) for frame in frames for n in range(20)]\n"
        "found = senti_tf.summarize(texts, 'fast', themes=True).to_pandas()\n"
        "print('luggage' in found.topic[0], 'tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"
