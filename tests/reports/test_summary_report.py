import numpy as np
import pandas as pd
import pytest

import senti_tf
from pipelines import example_posts
from senti_tf.summaries.report import page
from tests.reports.browsing import MARKUP, open_report, shown

A4_TEXT_WIDTH = 680  # in CSS pixels, within the margins


def test_the_report_shows_markup_as_text_and_entities_as_their_signs(browser, model, tmp_path):
    model.classes = ["negative", MARKUP, "positive"]
    frame = pd.DataFrame(
        {
            "text": [f"bad {MARKUP}"] * 40 + ["good &amp; &lt;b&gt;"] * 40,
            MARKUP: [MARKUP] * 40 + ["other"] * 40,
            f"{MARKUP} date": ["2024-01-01", "2024-01-02"] * 40,
        }
    )
    senti_tf.summarize(frame, model, by=MARKUP, themes=False, report=tmp_path / "r.html")

    open_report(browser, tmp_path / "r.html", plots=0)
    assert shown(browser, "#groups .row .name bdi") == [MARKUP, "other"]
    assert shown(browser, "#groups .heading span")[:5] == [MARKUP, "posts", *model.classes]
    quotes = shown(browser, "#groups .row .quote", "textContent")
    assert quotes == [f"bad {MARKUP}"] * 10 + ["good & <b>"] * 10
    assert set(shown(browser, ".quote", "dir")) == {"auto"}


def test_the_report_can_be_checked_and_fits_a_phone_and_a4(browser, emulate, fast_model, tmp_path):
    frame = pd.DataFrame(example_posts.posts(), columns=["created_at", "brand", "text"])
    options = {"by": "brand", "split": "2024-03-18", "report": tmp_path / "r.html"}
    result = senti_tf.summarize(frame, fast_model, **options)

    open_report(browser, tmp_path / "r.html", plots=0)
    first = shown(browser, "#findings summary")
    assert len(first) == 5 and first == [words for words in result.findings if words in first]
    assert sorted(shown(browser, "p.finding, .finding summary")) == sorted(result.findings)
    assert {*shown(browser, "details.finding, details.row", "childElementCount")} == {1 + 10}
    assert set(shown(browser, ".quote", "lang")) == {"en"}

    spell = next(words for words in result.findings if words.startswith("Bluejet: on 12 March"))
    at = shown(browser, "details.finding summary").index(spell)
    footers = np.reshape(shown(browser, "details.finding footer", "textContent"), (-1, 10))[at]
    assert all(footer.endswith("Bluejet, before · 12 March 2024") for footer in footers)

    (worst,) = (claim for claim in result.claims if claim.kind == "worst_period")
    (row,) = shown(browser, "tr.worst", "textContent")
    assert worst.group == {"brand": "Norland"} and row.startswith(f"{worst.periods[0]} (worst)")
    caption = f"worst: {int(worst.periods[0][-2:])} March 2024, {worst.share:.0%}"
    assert caption in "".join(shown(browser, "#time figcaption")) and f"{worst.share:.0%}" in row

    browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    for width, media in [(360, "screen"), (A4_TEXT_WIDTH, "print")]:
        emulate(width, media)
        boxes = "html, .scroll"
        assert shown(browser, boxes, "scrollWidth") == shown(browser, boxes, "clientWidth")
        bars = np.reshape(shown(browser, "#groups .bar i", "offsetWidth"), (4, 3))
        assert bars.sum(1).min() > 80
        norland = (frame.brand == "Norland").to_numpy()
        labels = np.array(fast_model.predict(frame.text[norland]).labels)
        assert bars[0, 0] / bars[0].sum() == pytest.approx((labels == "negative").mean(), abs=0.02)


def test_tiny_groups_share_a_row_unless_they_stand_out(model, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_GROUPS", 4)
    rows = [(f"shop {i % 10}", f"good {i}") for i in range(900)]
    rows += [("tiny", f"bad {i}") for i in range(12)] + [(f"kiosk {i}", "a") for i in range(30)]
    frame = pd.DataFrame(rows, columns=["shop", "text"])
    senti_tf.summarize(frame, model, by="shop", themes=False, report=tmp_path / "r.html")

    written = (tmp_path / "r.html").read_text("utf-8")
    assert "tiny does worst" in written and "37 smaller group(s) together" in written


def test_long_posts_in_many_groups_stay_under_two_megabytes(model, tmp_path):
    texts = [f"{('bad', 'good')[i % 7 % 2]} {i} " + '"長い" &' * 300 for i in range(4000)]
    frame = pd.DataFrame({"text": texts, "shop": [f"{'x' * 90}{i % 70}" for i in range(4000)]})
    senti_tf.summarize(frame, model, by="shop", themes=False, report=tmp_path / "r.html")
    written = (tmp_path / "r.html").read_bytes()
    most_lists = page.MOST_GROUPS + 1 + page.MOST_THEMES + page.MOST_FINDINGS
    assert len(written) / written.count(b"<details") * most_lists < 1_800_000
