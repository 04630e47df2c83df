import pandas as pd

import senti_tf
from tests.reports.browsing import MARKUP, open_report, shown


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
