"""Deals real posts out over days at random, and counts how often a change is reported.

python -m pipelines.themes.alarms --data=DIR --model=fast
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from absl import flags as absl_flags

from pipelines.markdown import print_table
from pipelines.themes import program
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor
from senti_tf.inference.tokens import Tokens
from senti_tf.summaries.answers.copies import copy_weights
from senti_tf.summaries.answers.scoring import Scoring
from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.changes import find_changes
from senti_tf.summaries.dates import DateOptions
from senti_tf.summaries.rows.columns import Columns
from senti_tf.summaries.rows.files import open_files
from senti_tf.summaries.rows.reading import read_rows
from senti_tf.summaries.shares import Tallies
from senti_tf.summaries.themes.counting import count_themes
from senti_tf.summaries.themes.finding import ThemeSearch
from senti_tf.summaries.themes.searched import Searched
from senti_tf.tables.options import ReadOptions
from senti_tf.text.sameness import repeat_key

DAYS = pd.date_range("2024-03-01", periods=14)


def define_flags(flags: absl_flags.FlagValues) -> None:
    program.define_flags(flags)
    absl_flags.DEFINE_integer("shuffles", 200, "Of each file.", flag_values=flags)


def cases(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    """Rows with a `text`, a `group`, and the `first` and `last` day that they may fall on.

    Those with the same `thread` fall on one day, as a tweet and its retweets do.
    """
    always = {"group": "all", "first": 0, "last": len(DAYS) - 1}
    tweets = program.corpus(data, "distant/raw_tweets_2015")[["text"]]
    yield (
        "With copies: tweets of 2015, a third of them copies",
        tweets.assign(**always, thread=tweets["text"].map(repeat_key)),
    )
    covid = program.corpus(data, "unlabelled/tweets_2020")[["text"]]
    groups = [
        program.app_reviews(data, "duolingo")[["text"]].assign(group="A", first=0, last=13),
        program.corpus(data, "unlabelled/support")[["text"]][::5].assign(
            group="B", first=0, last=8
        ),
        covid[:1000].assign(group="C", first=5, last=6),
        program.app_reviews(data, "threads")[["text"]][::20].assign(group="D", first=10, last=13),
    ]
    yield "Four sources that come and go", pd.concat(groups, ignore_index=True)
    yield "Neither: tweets of 2020", covid.assign(**always)


class _TokenizingOnce:
    """The texts are the same in every shuffle."""

    def __init__(self, model: Predictor) -> None:
        self._model, self._tokens = model, dict[Any, Tokens]()

    def tokenize(self, texts: Any) -> Tokens:
        key = bytes(texts.buffers()[2]) if isinstance(texts, pa.Array) else tuple(texts)
        if key not in self._tokens:
            self._tokens[key] = self._model.tokenize(texts)
        return self._tokens[key]


def alarm_rate(posts: pd.DataFrame, model: Predictor, shuffles: int) -> float:
    """Takes the steps of `summarize --themes --by=group`; those that ignore dates, only once."""
    files = open_files(posts, ReadOptions(text_column="text"))
    columns = Columns(files, DateOptions(), lambda texts: [])
    scoring = Scoring(files, model, overall=True)
    rows = read_rows(columns, columns.grouping(["group"]), [], None, False, scoring.columns)
    undated = scoring.answers(rows, by_topic=False)
    random, threads = np.random.default_rng(0), pd.factorize(posts.get("thread", posts.index))[0]

    def shuffled(weights: np.ndarray | None) -> Answers:
        places = random.random(len(posts))[threads]
        days = (posts["first"] + places * (posts["last"] + 1 - posts["first"])).astype(int)
        dated = undated.assign(time=pd.Categorical.from_codes(days, DAYS))
        return dated.assign(weight=copy_weights(dated, rows.texts) if weights is None else weights)

    first = shuffled(None)
    search = ThemeSearch(Searched(first, rows.texts, model), first.sides)
    largest, tokenizer = search.largest(), cast(Predictor, _TokenizingOnce(model))

    def has_alarm() -> bool:
        # A text that keeps to one day has the same weight whichever that is.
        answers = shuffled(first["weight"] if "thread" in posts else None)
        found = [*largest, *search.sought(answers, "day")]
        themes = count_themes(found, answers, rows.texts, tokenizer)
        return any(change.is_made for change in find_changes(Tallies(answers), themes, "day"))

    return float(np.mean([has_alarm() for _ in range(shuffles)]))


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    model, data = program.start(flags)
    rows = [
        [name, f"{alarm_rate(posts, model, flags.shuffles):.1%}"] for name, posts in cases(data)
    ]
    print_table(["Posts", f"Alarms in {flags.shuffles} shuffles"], rows)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
