import pandas as pd
import pytest

import senti_tf

webdriver = pytest.importorskip("selenium.webdriver")

MARKUP = "</title></td>\"'><script>document.title='ran'</script><img src=x>{{7*7}}$^$"


def shown(browser, selector, what="innerText"):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])"
    return browser.execute_script(script, selector, what)


def open_report(browser, path, plots):
    browser.get(path.as_uri())
    assert shown(browser, "script") == []
    assert [width > 0 for width in shown(browser, "img", "naturalWidth")] == [True] * plots
    assert browser.get_log("browser") == []  # a blocked or failed load would be logged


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


def test_summary_report_shows_markup_as_text(browser, model, tmp_path):
    model.classes = ["negative", MARKUP, "positive"]
    frame = pd.DataFrame(
        {
            "text": [f"good good {MARKUP}", "good", "RT @ann: good", "good día", "bad"],
            MARKUP: [MARKUP] * 4 + ["other"],
            f"date {MARKUP}": pd.date_range("2024-01-01", periods=5),
        }
    )
    senti_tf.summarize(frame, model, by=[MARKUP, "day"], report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=3)
    assert shown(browser, "h3")[:3] == ["All rows", f"{MARKUP}: {MARKUP}", f"{MARKUP}: other"]
    assert shown(browser, "th")[:5] == [MARKUP, "rows", *model.classes]
    # The surest first, without the retweet and the text that the model cannot read.
    assert shown(browser, ".typical .post") == [f"good good {MARKUP}", "good", "bad"]
