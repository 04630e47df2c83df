"""`sample`, and `summarize` with the sample filled in."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import senti_tf

CLASSES = ["negative", "neutral", "positive"]


@pytest.fixture(scope="module")
def posts():
    """The counter reads half of Acme's complaints, and none of Bolt's, as neutral."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(3000), "brand": random.choice(["Acme", "Bolt"], 3000)})
    frame["day"] = random.choice(["2024-03-01", "2024-03-02"], 3000)
    frame["truth"] = random.choice(CLASSES, 3000, p=[0.6, 0.2, 0.2])
    words = frame.truth.map({"negative": "bad", "neutral": "the", "positive": "good"})
    words[(words == "bad") & (frame.brand == "Acme") & (random.random(3000) < 0.5)] = "the"
    frame["text"] = words + random.choice([" app today 😀 and on", " van today 😀 and on"], 3000)
    return frame


def filled(posts, rows=300, **options):
    drawn = senti_tf.sample(posts.drop(columns="truth"), rows, **options)
    return drawn.assign(label=posts.truth[drawn.id].to_numpy())


def summary(posts, model, labelled, **options):
    return senti_tf.summarize(posts.drop(columns="truth"), model, labelled=labelled, **options)


def test_a_sample_is_even_over_batches_and_begins_with_a_smaller_one(model):
    frame = pd.DataFrame({"id": range(20_000), "text": ["a day", None] * 10_000})
    drawn = senti_tf.sample(frame, 1000)
    assert list(drawn) == ["id", "text", "row_number", "label"]
    assert (drawn.row_number == drawn.id + 1).all()
    assert drawn.id.is_unique and drawn.text.notna().all() and drawn.label.isna().all()
    assert stats.kstest(drawn.id / 20_000, "uniform").pvalue > 0.01
    assert senti_tf.sample(frame, 100).id.tolist() == drawn.id[:100].tolist()
    assert senti_tf.sample(frame, 100, seed=1).id.tolist() != drawn.id[:100].tolist()
    assert len(senti_tf.sample(frame[:10])) == 5


@pytest.mark.parametrize("by", [[], ["brand"], ["day"], ["brand", "day"]])
def test_labels_correct_the_shares_and_narrow_the_intervals(posts, model, by):
    plain = summary(posts, model, None, by=by).to_pandas()
    result = summary(posts, model, filled(posts), by=by)
    found = result.to_pandas()
    truth = (posts.truth == "negative").groupby([posts[name] for name in by] or posts.id * 0).mean()
    assert ((found.low_negative <= truth.values) & (truth.values <= found.high_negative)).all()
    assert abs(plain.share_negative[0] - truth.iloc[0]) > 0.1
    assert (found.high_negative - found.low_negative < 0.25).all()
    np.testing.assert_allclose(found.filter(like="share_").sum(axis=1), 1, atol=1e-5)
    assert "corrected by 300" in result.notes[1]


def test_a_file_labelled_whole_has_its_true_shares(posts, model):
    found = summary(posts[:200], model, filled(posts[:200]), by="brand").to_pandas()
    truth = (posts[:200].truth == "negative").groupby(posts.brand).mean()
    for part in ("share", "low", "high"):
        np.testing.assert_allclose(found[f"{part}_negative"], truth, atol=1e-6)


@pytest.mark.parametrize("drawn_toward", [["app", "van"], None])
def test_topics_are_corrected_too(posts, model, drawn_toward):
    labelled = filled(posts, topics=drawn_toward)
    result = summary(posts, model, labelled, topics=["app", "van"])
    found = result.to_pandas()
    assert ("topic" in labelled) == bool(drawn_toward)
    assert ((found.low_negative < 0.6) & (found.high_negative > 0.6)).all()
    assert (found.high_negative - found.low_negative < 0.15).all()
    assert any("of whole posts" in note for note in result.notes) != bool(drawn_toward)


def test_what_a_spreadsheet_does_to_a_sample_changes_nothing(posts, model):
    clean = filled(posts)
    mangled = clean.assign(day="3/1/24", label=clean.label.str.title())
    mangled["text"] = clean.text.str.encode("utf-8").str.decode("cp1252")
    found, expected = (summary(posts, model, rows, by="brand") for rows in (mangled, clean))
    assert abs(found.to_pandas().net - expected.to_pandas().net).max() < 0.02
    assert found.notes == expected.notes


def test_short_texts_that_a_spreadsheet_rewrote_are_found(model):
    texts = ["=(", "+1 same", "- no\nway", "007", "'ello"]
    saved = {"text": ["'=(", "'+1 same", "'- no\r\nway", "7", "ello"], "label": ["neg"] * 5}
    assert "corrected by 5" in senti_tf.summarize(texts, model, labelled=saved).notes[1]


def test_a_row_that_is_labelled_twice_counts_once_with_its_last_label(posts, model):
    clean = filled(posts)
    joined = pd.concat([clean[:150].assign(label="positive"), clean])
    found, expected = (summary(posts, model, rows, by="brand") for rows in (joined, clean))
    pd.testing.assert_frame_equal(found.to_pandas(), expected.to_pandas())
    assert "150 row(s) that it holds more than once" in found.notes[2]


def test_rows_with_the_same_text_are_each_found_once(posts, model):
    labelled = filled(posts[:200])[["brand", "text", "label"]]
    found = summary(posts[:200], model, labelled, by=["brand", "day"]).to_pandas()
    np.testing.assert_allclose(found.low_negative, found.high_negative, atol=1e-6)


def test_a_labels_topic_may_be_in_another_case(posts, model):
    labelled = filled(posts, topics=["app", "van"])
    found = summary(posts, model, labelled, topics=["App", "van"]).to_pandas()
    assert (found.high_negative - found.low_negative < 0.15).all()


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda posts: posts[:300], "bunched in one part"),
        (lambda posts: posts[posts.day == "2024-03-01"][::5], 'of them are in "early"'),
    ],
)
def test_rows_that_are_no_random_sample_narrow_nothing(posts, model, choose, reason):
    posts = posts.assign(shift=np.where(posts.day == "2024-03-01", "early", "late"))
    result = summary(posts, model, choose(posts).rename(columns={"truth": "label"}), by="shift")
    assert "do not look like a random sample" in result.notes[1] and reason in result.notes[1]
    assert (result.to_pandas().eval("high_negative - low_negative") > 0.4).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": "from another file altogether"}, "no random sample"),
        ({"label": None}, "no row has both a text and a label"),
        ({"label": "meh"}, 'unknown label "meh"'),
        ({"topic": "app"}, "its labels are toward topics"),
    ],
)
def test_an_unusable_sample_is_refused(posts, model, change, message):
    with pytest.raises(senti_tf.UserError, match=message):
        summary(posts, model, filled(posts).assign(**change))


def slipped(sample, start):
    return sample.assign(label=[*sample.label[:start], None, *sample.label[start:-1]])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda s: slipped(s, 0), r"from about line \d, each label fits the text 1 row\(s\) above"),
        (lambda s: slipped(s, 150), r"from about line 1[45]\d, each label fits"),
        (lambda s: s.assign(label=sorted(s.label)), "no better than chance"),
        (lambda s: s.assign(label=s.label.to_numpy()[::-1]), "no better than chance"),
        (lambda s: s.assign(text=sorted(s.text)), "no better than chance"),
        (
            lambda s: s.replace({"negative": "positive", "positive": "negative"}),
            "seem to be swapped",
        ),
        (lambda s: s.assign(label=s.label.where(s.label == "negative")), "depend on the class"),
        (lambda s: s[s.label == "negative"], "it is no random sample"),
    ],
)
def test_a_broken_sample_is_stopped_with_its_likely_cause(posts, model, damage, message):
    with pytest.raises(senti_tf.UserError, match=message):
        summary(posts, model, damage(filled(posts)))


def test_a_few_blanks_stop_a_sample_only_if_they_depend_on_the_class(posts, model):
    clean = filled(posts)
    summary(posts, model, clean.assign(label=clean.label.mask(clean.index % 25 == 1)))
    gaps = clean.index[clean.label == "positive"][:12]
    with pytest.raises(senti_tf.UserError, match="100% of its blank rows positive"):
        summary(posts, model, clean.assign(label=clean.label.drop(gaps)))


def test_a_sample_that_was_sorted_whole_is_not_stopped(posts, model):
    clean = filled(posts)
    found, expected = (summary(posts, model, rows) for rows in (clean.sort_values("label"), clean))
    pd.testing.assert_frame_equal(found.to_pandas(), expected.to_pandas(), atol=1e-5)


def test_a_sample_finds_its_rows_in_a_file_that_has_since_been_sorted(posts, model):
    posts = posts.assign(text=posts.text + posts.id.astype(str))
    labelled = filled(posts)
    found, expected = (summary(p, model, labelled, by="brand") for p in (posts[::-1], posts))
    pd.testing.assert_frame_equal(found.to_pandas(), expected.to_pandas(), atol=1e-5)


def test_rows_that_would_be_withheld_are_not_drawn(fast_model):
    texts = ["The parcel came a day late", "Το δέμα δεν έφτασε ποτέ και κανείς δεν απαντά"] * 20
    assert set(senti_tf.sample(texts, 30, model=fast_model).text) == {texts[0]}
    drawn = senti_tf.sample(texts, 40, model=fast_model, any_language=True).assign(label="negative")
    notes = senti_tf.summarize(texts, fast_model, labelled=drawn).notes
    assert "Left out of the sample: 20 row(s) that the summary leaves out." in notes


def test_a_sample_of_several_questions_names_the_text_to_label(model):
    survey = {"pros": [f"good {i}" for i in range(40)], "cons": [f"bad {i}" for i in range(40)]}
    drawn = senti_tf.sample(survey, 80, text_column=["pros", "cons"])
    drawn["label"] = np.where(drawn.text.str.match("good"), "positive", "negative")
    found = senti_tf.summarize(survey, labelled=drawn, text_column=["pros", "cons"]).to_pandas()
    assert found[["question", "low_negative"]].values.tolist() == [["cons", 1], ["pros", 0]]


def test_a_sample_never_replaces_a_file(command):
    Path("notes.csv").write_text("text,verdict,stray\na,b\n")
    code, _, err = command("sample", "text\ngood\n", "--output=notes.csv")
    assert (code, Path("notes.csv").read_text()) == (2, "text,verdict,stray\na,b\n")
    assert "notes.csv exists" in err


def test_a_workbook_hides_the_models_answers(command):
    scored = command("predict", "text\ngood app\n", "--topic=app")[1]
    assert command("sample", scored, "--output=s.xlsx")[0] == 0
    sheet = openpyxl.load_workbook("s.xlsx").active
    shown = [c.value for c in sheet[1] if not sheet.column_dimensions[c.column_letter].hidden]
    assert shown == ["text", "topic", "row_number", "label"]


def test_a_half_finished_workbook_is_read_back_and_never_replaced(command, posts):
    content = posts.rename(columns={"truth": "label"}).assign(note="=1+1").to_csv(index=False)
    assert command("sample", content, "--rows=200", "--output=s.xlsx")[0] == 0
    workbook = openpyxl.load_workbook("s.xlsx")
    sheet = workbook.active
    (menu,) = sheet.data_validations.dataValidation
    assert (menu.formula1, str(menu.sqref)) == ('"negative,neutral,positive"', "H2:H201")
    assert (sheet["H1"].value, sheet["F2"].data_type) == ("senti_label", "s")
    for row in range(2, 102):
        sheet[f"H{row}"] = sheet[f"D{row}"].value
    workbook.save("s.xlsx")

    code, out, err = command("summarize", content, "--labelled=s.xlsx")
    assert code == 0 and "corrected by 100" in err and "100 row(s) with no label" in err
    assert pd.read_csv(io.StringIO(out)).share_negative[0] == pytest.approx(0.6, abs=0.08)
    saved = Path("s.xlsx").read_bytes()
    assert "may hold labels" in command("sample", content, "--output=s.xlsx")[2]
    assert (
        "this is the input" in command("summarize", "", "--labelled=s.xlsx", "--output=s.xlsx")[2]
    )
    assert Path("s.xlsx").read_bytes() == saved
