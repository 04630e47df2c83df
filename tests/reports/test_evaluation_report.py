import pandas as pd
import pytest

import senti_tf
from senti_tf.inference.result import Result
from tests.reports.browsing import MARKUP, open_report, shown


def test_evaluation_report_shows_markup_as_text(browser, model, tmp_path):
    model.classes = ["negative", MARKUP, "positive"]
    source = tmp_path / "<b>posts.csv"
    pd.DataFrame(
        {
            "text": [f"good {MARKUP}", "bad", "a day", "bad " + "word " * 300],
            "label": ["negative", "negative", MARKUP, "positive"],
            "topic": [MARKUP, "", "", ""],
        }
    ).to_csv(source, index=False)
    senti_tf.evaluate(source, model, report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=2)
    assert browser.title == "Evaluation of <b>posts.csv"
    assert shown(browser, ".matrix thead th") == ["", *model.classes]
    assert shown(browser, ".matrix td") == list("101010100")
    assert shown(browser, "#errors h3")[0] == "Gold negative, answered positive"
    assert shown(browser, "#errors .words")[0].strip() == f"good {MARKUP}"
    assert shown(browser, "#errors footer b") == [MARKUP]
    shades = [
        mark.value_of_css_property("background-color")
        for mark in browser.find_elements("css selector", "#errors mark")[:2]
    ]
    assert shades[0] == "rgba(0, 114, 178, 0.5)"
    assert shades[1].endswith(", 0)")
    assert "75.0%" in shown(browser, "td")  # the optimist agrees with the model on one row of four


def test_the_findings_and_each_kind_of_error(browser, model, tmp_path):
    long = "word " * 200 + "bad " + "word " * 200
    rows = [(f"good good {i}", "negative") for i in range(30)]
    rows += [(f"day {i}", "positive") for i in range(40)] + [
        (long, "neutral"),
        ("a day", "neutral"),
    ]
    frame = pd.DataFrame(rows, columns=["text", "verdict"])
    model.manifest.metrics = {"validation": {"macro_f1": 0.75}, "test": {}}
    senti_tf.evaluate(frame, model, label_column="verdict", report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=2)
    assert 'from the column "verdict"' in shown(browser, "body")[0]
    assert shown(browser, "#findings li") == [
        "The model is right on 1 of 72 rows (1.4%).",
        'The majority baseline reads no text and always answers "positive", the commonest gold '
        "label. It is right on 55.6%. The model does not beat it.",
        "For reference, the model had a macro-F1 of 0.75 on rows that were held out from its "
        "training. Here it has 0.02 (0.00 to 0.05), which is lower. Harder texts, a rare class or "
        "other labelling rules can do that.",
        'The commonest error is to answer "neutral" where the gold label is "positive": '
        "40 of 71 errors (56%).",
    ]
    assert "--labels can map them" in shown(browser, "#next")[0]
    assert shown(browser, "#next code")[0].startswith("senti-tf train --init_from=MODEL ")
    assert shown(browser, "#errors h3") == [
        "Gold positive, answered neutral",
        "Gold negative, answered positive",
        "Gold neutral, answered negative",
    ]
    *examples, cut = (text.split() for text in shown(browser, "#errors .words"))
    assert [words[0] for words in examples] == ["day"] * 5 + ["good"] * 5
    assert (cut[0], cut[-1], len(cut)) == ("[…]", "[…]", 122)
    assert "bad" in cut[55:66]


def test_members_rows_and_the_texts_own_spacing(browser, model, saved, tmp_path, monkeypatch):
    model.members, model.vote_shares = ("cnn", "bayes"), {"cnn": 0.996, "bayes": 0.004}
    model.explain = lambda texts, _: [[(word, 0.1) for word in ("جيد", "!", "good")]]
    monkeypatch.setattr(Result, "columns", lambda _: {"language": ["ar"]})
    source = saved("posts.csv", 'text,label\n"bad\n\nday",negative\nجيد! good,negative\n')
    senti_tf.evaluate(source, model, report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=2)
    cnn, bayes = shown(browser, "#members li")
    assert cnn.startswith("cnn (weight 100%) is a network") and "topic" not in cnn
    assert bayes.startswith("bayes (weight <1%) ") and bayes.endswith("It ignores the topic.")
    assert shown(browser, "#errors footer")[0].startswith("Row 3:")
    assert shown(browser, "#errors .words:dir(rtl):lang(ar)") == ["جيد! good"]


def test_a_report_without_errors(browser, model, tmp_path):
    senti_tf.evaluate(["good", "bad"], model, labels=["pos", "neg"], report=tmp_path / "r.html")
    open_report(browser, tmp_path / "r.html", plots=2)
    assert len(shown(browser, "#findings li")) == 3
    assert "The model made none." in shown(browser, "p")


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (700, "print")])
def test_no_table_is_cropped_on_a_phone_or_a4(browser, emulate, model, tmp_path, width, media):
    labels = ["negative", "neutral", "positive"]
    senti_tf.evaluate(
        ["good", "x" * 200, "bad" + "x" * 200], model, labels=labels, report=tmp_path / "r.html"
    )
    emulate(width, media)
    open_report(browser, tmp_path / "r.html", plots=2)
    assert shown(browser, "html", "scrollWidth") == [width]
    assert shown(browser, ".scroll", "scrollWidth") == shown(browser, ".scroll", "clientWidth")
