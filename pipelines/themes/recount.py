"""Recounts every finding of `summarize` from labels or stars that it never saw.

python -m pipelines.themes.recount --data=DIR --model=default
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from absl import flags as absl_flags

import senti_tf
from pipelines.corpora import CLASSES
from pipelines.markdown import print_table
from pipelines.themes.program import app_reviews, corpus, define_flags, start
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.summary import Summary

__all__ = ["define_flags", "run"]
TOP, NEAR = 10, 0.15


def cases(data: Path) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """A name, rows with `text` and `label`, and what to ask of `summarize`."""
    threads, duolingo = (app_reviews(data, app) for app in ("threads", "duolingo"))
    for reviews in threads, duolingo:
        reviews["label"] = np.array(CLASSES)[np.sign(reviews["stars"] - 3) + 1]
        reviews["date"] = pd.to_datetime(reviews["date"], dayfirst=reviews is threads)
    yield "Threads", threads, {}
    yield "Threads, by store and split", threads, {"by": "source", "split": "2023-07-15"}
    play = threads[threads["source"] == "Google Play"]
    yield "Threads, 5,000 from Google Play", play.sample(5000, random_state=0), {}
    yield "Duolingo", duolingo, {"split": "2025-07-23"}
    yield "Yelp", corpus(data, "probes/long_reviews"), {}
    news = pd.read_csv(data / "user_files/financial_train.csv")
    yield "Finance", news.assign(label=np.array(CLASSES)[[0, 2, 1]][news["label"]]), {}
    yield "Insurers, French", corpus(data, "languages/probes/insurance_fr"), {}


class Recount:
    """Picks a finding's rows by its fields alone, and with pandas."""

    def __init__(self, rows: pd.DataFrame, model: Predictor, options: dict[str, Any]) -> None:
        hidden = rows.drop(columns=["label", "stars"], errors="ignore")
        self.summary: Summary = senti_tf.summarize(hidden, model, themes=True, **options)
        self._rows, self._model = rows[~model.predict(rows["text"]).other_language], model
        if split := options.get("split"):
            self._rows = self._rows.assign(
                split=np.where(self._rows["date"] < split, "before", "after")
            )
        table = self.summary.to_pandas()
        self._topics = dict(zip(table["theme"], table["topic"], strict=True))
        self._mentions: dict[str, np.ndarray] = {}

    def points_right(self, claim: Finding) -> Iterator[bool]:
        """For the finding itself, and for each of its causes."""
        own = self._picked(claim.group, claim.period, claim.periods)
        usual = self._picked(claim.usual_group, claim.period, claim.usual_periods)
        has_label = (self._rows["label"] == claim.label).to_numpy()
        if claim.kind == "theme_move":
            has_label = has_label & self.mentions(claim.theme)
        elif claim.theme:
            own = self.mentions(claim.theme)
        usual &= ~own
        yield (has_label[own].mean() - has_label[usual].mean()) * (
            claim.share - claim.usual_share
        ) > 0
        for cause in claim.themes:
            hits = self.mentions(cause.theme) & (self._rows["label"] == cause.label).to_numpy()
            yield hits[own].mean() > hits[usual].mean()

    def theme_errors(self) -> dict[str, float]:
        """Each top complaint's negative share, less the true one."""
        table = self.summary.to_pandas().query("kind == 'complaint'")
        sums = table.assign(hits=table["n"] * table["share_negative"]).groupby("theme", sort=False)
        shares = (sums["hits"].sum() / sums["n"].sum())[:TOP]
        is_negative = (self._rows["label"] == "negative").to_numpy()
        return {
            name: share - is_negative[self.mentions(name)].mean() for name, share in shares.items()
        }

    def mentions(self, theme: str) -> np.ndarray:
        if theme not in self._mentions:
            tokens = self._model.tokenize(self._rows["text"], self._topics[theme])
            self._mentions[theme] = tokens.topic_mentioned
        return self._mentions[theme]

    def _picked(self, group: dict[str, str], period: str, periods: list[str]) -> np.ndarray:
        is_picked = np.ones(len(self._rows), bool)
        for column, value in group.items():
            is_picked &= self._rows[column].to_numpy() == value
        if periods:
            starts = self._rows["date"].dt.to_period(PERIODS[period].frequency).dt.start_time
            is_picked &= starts.isin(pd.to_datetime(periods)).to_numpy()
        return is_picked


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    model, data = start(flags)
    table, told = [], []
    for name, rows, options in cases(data):
        if model.predict(rows["text"][:100]).other_language.mean() > 0.5:
            continue  # The model has not learnt its language.
        recount = Recount(rows, model, options)
        summary, right = recount.summary, []
        for claim, sentence in zip(summary.claims, summary.findings, strict=True):
            if claim.direction and claim.kind != "burst":  # A burst says nothing of labels.
                right += (own := list(recount.points_right(claim)))
                told += [] if all(own) else [f"{name}, wrong: {sentence}"]
            if summary.changes and claim is summary.changes[0]:
                told.append(f"{name}, first change: {sentence}")
        errors = recount.theme_errors()
        near = sum(abs(error) <= NEAR for error in errors.values())
        themes = ", ".join(f"{theme} {error:+.2f}" for theme, error in errors.items())
        table.append([name, f"{sum(right)} of {len(right)}", f"{near} of {len(errors)}", themes])
    print_table(["Source", "Point the right way", f"Themes within {NEAR}", "Their errors"], table)
    print(*told, sep="\n")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
