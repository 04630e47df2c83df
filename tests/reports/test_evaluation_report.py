import pandas as pd

import senti_tf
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
    first, second = shown(browser, "#errors td.post")
    assert first == f"Toward {MARKUP}: good {MARKUP}"
    assert second.endswith("(too long to shade)")
    shades = [
        mark.value_of_css_property("background-color")
        for mark in browser.find_elements("css selector", "#errors mark")[:2]
    ]
    assert shades[0] == "rgba(0, 114, 178, 0.5)"
    assert shades[1].endswith(", 0)")
    assert "75.0%" in shown(browser, "td")  # the optimist agrees with the model on one row of four
