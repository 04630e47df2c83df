"""Findings about made-up files, in which the truth is known. The labels are counted as they are."""

import itertools

import numpy as np
import pandas as pd
import pytest

import senti_tf

_IDS = itertools.count()


def posts(negative, positive, text="", **columns):
    """With distinct texts, unless `text` is given."""
    labels = ["negative"] * negative + ["positive"] * positive
    texts = [text or f"Post number {next(_IDS)}" for _ in labels]
    return pd.DataFrame({"text": texts, "label": labels, **columns})


def days(negatives, rows=200, first=1, **columns):
    dates = (f"2024-03-{day:02}" for day in itertools.count(first))
    return [
        posts(n, rows - n, date=date, **columns) for n, date in zip(negatives, dates, strict=False)
    ]


@pytest.fixture
def summarize(tmp_path):
    def run(parts, **options):
        options = {
            "themes": False,
            "report": tmp_path / "r.html",
            "label_column": "label",
        } | options
        return senti_tf.summarize(pd.concat(parts), **options)

    return run


def test_a_fall_in_steps_is_one_finding_told_in_order_of_time(summarize):
    result = summarize(days([40, 40, 100, 160, 220, 220, 220], rows=400))
    (change,) = result.changes
    assert (change.kind, change.direction, change.has_shifted) == ("lasting", "worse", True)
    assert result.findings[1].startswith(
        "Sentiment fell. 10% of 800 posts were negative from 1 to 2 March 2024, and then 55% of"
    )
    assert change.periods[-1] == "2024-03-07" and change.share == 0.55


def test_a_bad_day_is_a_spell_and_is_put_down_to_its_group(summarize):
    result = summarize(
        [*days([60] * 7, shop="A"), *days([60, 60, 60, 160, 60, 60, 60], shop="B")], by="shop"
    )
    (change,) = result.to_dict()["changes"]
    assert (change["group"], change["periods"]) == ({"shop": "B"}, ["2024-03-04"])
    assert result.findings[1:].count(
        "B: on 4 March 2024, 80% of 200 posts were negative, up from 30% before; afterwards it was "
        "30%."
    )
    assert any(
        words.startswith("B: the worst day was 4 March 2024: 80%") for words in result.findings
    )


def test_a_change_in_every_group_is_told_once(summarize):
    shops = [day for shop in "ABC" for day in days([40, 40, 40, 110, 110, 110], shop=shop)]
    assert [change.group for change in summarize(shops, by="shop").changes] == [{}]


def test_a_group_that_enters_the_file_changes_nothing(summarize):
    parts = [*days([40] * 8, shop="A"), *days([160] * 2, first=5, shop="B")]
    result = summarize(parts, by="shop")
    assert not result.changes and summarize(parts).changes
    assert "No change from day to day within a group goes beyond chance." in result.findings
    (whole, _) = (
        c for c in summarize(parts, by="shop", split="2024-03-05").claims if c.kind == "split"
    )
    assert (whole.direction, whole.remark) == ("", "mix")


def test_copies_count_in_the_shares_and_once_in_the_tests(summarize):
    text = "RT @user{}: They lost my bag again, and nobody picks up the phone! https://t.co/{}"
    copies = posts(300, 0, date="2024-03-03").assign(text=[text.format(i, i) for i in range(300)])
    result = summarize([*days([60] * 6), copies], by="day")
    assert not result.changes and not result.to_pandas().differs.any()
    assert result.to_pandas().share_negative[2] == 0.72
    assert "299 row(s) are copies. They count in the shares, and once in the tests." in result.notes


def test_a_short_verdict_that_many_write_is_no_copy(summarize):
    parts = [posts(n, 0, "Bad", shop=s) for s, n in [("A", 80), ("B", 20)]]
    parts += [posts(0, n, "Good", shop=s) for s, n in [("A", 20), ("B", 80)]]
    assert summarize(parts, by="shop").findings[1] == (
        "A does worst: 80% of its 100 posts are negative, against 20% of the rest."
    )


def test_the_worst_group_is_named_with_tiny_groups_aside(summarize):
    counts = {"A": (300, 200), "B": (200, 300), "C": (100, 400), "D": (3, 0)}
    findings = summarize([posts(*n, shop=shop) for shop, n in counts.items()], by="shop").findings
    assert "A does worst, groups of under 15 posts aside: 60% of its 500 posts" in "".join(findings)


@pytest.mark.parametrize(
    ("lost", "differs", "caution", "words"),
    [
        (40, "more positive", "17% left out, against 0%", "Note that"),
        (300, "", "not compared: 60% left out, against 0%", "B: no comparison is made, since 60%"),
    ],
)
def test_unequal_losses_are_told_and_can_stop_a_comparison(
    summarize, lost, differs, caution, words
):
    parts = [posts(120, 80, shop="A"), posts(40, 160, shop="B"), posts(lost, 0, "N/A", shop="B")]
    result = summarize(parts, by="shop")
    assert result.to_pandas().loc[1, ["differs", "left_out", "caution"]].tolist() == [
        differs,
        lost,
        caution,
    ]
    assert words in "".join(result.findings)


def test_a_split_gives_each_change_with_its_interval_for_each_group(summarize):
    counts = {("A", "9.0.2"): (48, 32), ("A", "9.0.12"): (56, 14), ("B", "9.0.2"): (90, 10)}
    counts |= {("B", "10.1"): (30, 70), ("B", ""): (5, 5), ("C", "9.0.2"): (3, 0)}
    parts = [posts(*n, shop=shop, version=version) for (shop, version), n in counts.items()]
    result = summarize(parts, by="shop", split="version:9.0.12")
    table = result.to_pandas()
    assert table.split.tolist() == ["before", "after", "before", "after", "before"]
    change = table[["change_negative", "change_low_negative", "change_high_negative"]]
    assert change.loc[1].tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)  # Newcombe's
    assert change.isna().all(axis=1).tolist() == [True, False, True, False, True]
    assert result.left_out == {"no value to split by": 10}
    assert (
        "B: sentiment rose. Before, 10% of 100 posts were positive; after, 70% of 100. That is +60 "
        "points (+48 to +69)."
    ) in result.findings


def test_stars_give_a_score_a_mean_and_findings(summarize):
    stars = {"A": [60, 20, 10, 5, 5], "B": [5, 5, 10, 30, 50]}
    parts = [
        posts(100, 0, shop=shop).assign(label=np.repeat([1, 2, 3, 4, 5], n))
        for shop, n in stars.items()
    ]
    result = summarize(parts, by="shop")
    assert result.to_pandas()[["mean", "score"]].values.tolist() == [[1.75, -0.625], [4.15, 0.575]]
    assert result.findings[1].startswith("A does worst: 80% of its 100 posts are “1 or 2”")


def test_intervals_in_another_language_have_their_own_margin(saved, model, monkeypatch):
    from senti_tf.summaries.answers.model_error import Margin, ModelError

    error = ModelError(Margin(0.05, ("a",), 0.9, 0.8), Margin(0.15, ("b",), 0.75, 0.7))
    monkeypatch.setattr(ModelError, "of", lambda folder: error)
    frame = pd.DataFrame({"text": ["good", "bad"] * 1000})
    frame = frame.join(model.predict(frame.text.tolist()).to_pandas())
    result = senti_tf.summarize(frame.assign(language=np.repeat(["en", "de"], 1000)), by="language")
    german, english = result.to_pandas().eval("high_negative - low_negative")
    assert german > 1.4 * english
    assert "about 7 times in 10" in result.notes[1] and "9 times" not in result.notes[1]
