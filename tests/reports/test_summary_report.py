import numpy as np
import pandas as pd
import pytest

import senti_tf
from pipelines import example_posts
from senti_tf.reports import plots
from senti_tf.summaries import report
from tests.reports.browsing import MARKUP, open_report, shown

A4_TEXT_WIDTH = 680  # in CSS pixels, within the margins


def test_summary_report_shows_markup_as_text(browser, model, tmp_path):
    model.classes = ["negative", MARKUP, "positive"]
    frame = pd.DataFrame(
        {
            "text": [f"bad {MARKUP}", "good día"] * 20 + ["good"] * 40,
            MARKUP: [MARKUP] * 40 + ["other"] * 40,
            f"date {MARKUP}": ["2024-01-01", "2024-01-01", "2024-01-02", "2024-01-02"] * 20,
        }
    )
    senti_tf.summarize(frame, model, by=[MARKUP, "month"], report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=0)
    assert shown(browser, "#findings p")[1].startswith(f"{MARKUP} does worst: 50% of its 40 posts")
    assert shown(browser, "#groups th")[:5] == [MARKUP, "posts", *model.classes]
    # The text that the model cannot read is not quoted.
    assert shown(browser, ".followed .quote") == [f"bad {MARKUP}", "good"]


def test_the_report_opens_with_findings_and_fits_a_phone_and_a4(browser, fast_model, tmp_path):
    frame = pd.DataFrame(example_posts.posts(), columns=["created_at", "brand", "text"])
    frame = frame[frame.created_at.between("2024-03-08", "2024-03-15")]
    frame = frame[frame.brand.isin(["Norland", "Bluejet"])]
    result = senti_tf.summarize(frame, fast_model, by="brand", report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=3)
    assert shown(browser, "#findings p") == result.findings
    assert shown(browser, "#groups .name bdi") == ["Norland", "Bluejet"]
    assert {"bag", "app"} <= {*shown(browser, "#themes .name bdi")}
    assert "negative · Bluejet · 12 March 2024" in shown(browser, "#findings footer")
    shares = result.to_pandas().sort_values("net").filter(like="share_").to_numpy()
    try:
        for media, width in [("screen", 360), ("print", A4_TEXT_WIDTH)]:
            metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
            boxes = "html, .scroll"
            assert shown(browser, boxes, "scrollWidth") == shown(browser, boxes, "clientWidth")
            bars = np.reshape(shown(browser, "#groups .bar i", "offsetWidth"), shares.shape)
            assert bars.sum(1).min() > 80
            assert bars / bars.sum(1, keepdims=True) == pytest.approx(shares, abs=0.02)
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


def test_a_small_group_that_stands_out_is_kept_and_a_thin_day_is_blank(
    model, tmp_path, monkeypatch
):
    drawn = []
    monkeypatch.setattr(plots, "trend_plot", lambda _, rows, shares, *rest: drawn.append(shares))
    monkeypatch.setattr(report, "MAX_TABLE_ROWS", 4)
    rows = [(f"shop {i % 10}", 1 + i // 10 % 3, "good") for i in range(900)]
    rows += [("tiny", 1 + i % 3, "bad") for i in range(12)] + [("shop 1", 4, "a day")]
    frame = pd.DataFrame(rows, columns=["shop", "day", "text"])
    frame["date"] = "2024-03-0" + frame.pop("day").astype(str)
    senti_tf.summarize(frame, model, by="shop", themes=False, report=tmp_path / "r.html")

    page = (tmp_path / "r.html").read_text("utf-8")
    assert "tiny does worst" in page and page.count("<bdi>tiny</bdi>") >= 2
    assert np.isnan(drawn[0]).all(1).tolist() == [False, False, False, True]
