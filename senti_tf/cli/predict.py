"""Score texts or a file.

  senti-tf predict --text="Best day ever" --text="Stuck in traffic again"
  senti-tf predict posts.csv --output=scored.csv
  senti-tf predict posts.csv --topic=app --topic=delivery --format=jsonl
  senti-tf predict survey.xlsx --text_column=pros --text_column=cons

FILE is CSV, TSV, JSON, Parquet, a workbook, a chat log, subtitles or plain lines; "-" is stdin.
Each row gains sentiment, score, p_<class>, known, truncated, other_language and language.
"""

from __future__ import annotations

import contextlib
import logging
import sys
from collections import Counter
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

from absl import flags as absl_flags

from senti_tf.cli.flags import (
    LABEL_FLAGS,
    define_language_flag,
    define_model_flag,
    define_read_flags,
    read_options,
)
from senti_tf.cli.output import FORMATS, Output
from senti_tf.environment import keep_arrow_from_importing_pandas
from senti_tf.errors import UserError
from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions

if TYPE_CHECKING:
    from senti_tf.tables.scored import ScoredBatch

logger = logging.getLogger(__name__)

_WITHHELD = "a text in another language, and so empty results; --any_language would answer"


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_multi_string(
        "text", [], "A text to score, in place of a file. Repeat it for more.", flag_values=flags
    )
    absl_flags.DEFINE_multi_string(
        "topic", [], "Score toward this topic. Repeat it for a row per topic.", flag_values=flags
    )
    define_model_flag(flags)
    define_language_flag(flags)
    absl_flags.DEFINE_string(
        "output", None, "The file to write, whole or not at all; else stdout.", flag_values=flags
    )
    absl_flags.DEFINE_enum(
        "format",
        None,
        FORMATS,
        "If left out: the output's extension, a table on a terminal, otherwise csv.",
        flag_values=flags,
    )
    absl_flags.DEFINE_bool("explain", False, "Add each word's effect.", flag_values=flags)
    absl_flags.DEFINE_bool(
        "escape_formulas",
        True,
        "In CSV and TSV, put ' before a cell that a spreadsheet would run as a formula.",
        flag_values=flags,
    )
    define_read_flags(flags, without=LABEL_FLAGS)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    source = _source(arguments, flags.text)
    output = Output.choose(flags.output, flags.format, flags.escape_formulas)

    import pyarrow as pa

    from senti_tf.datasets.sources import open_source
    from senti_tf.inference.batch_scoring import score_table, settle_topics
    from senti_tf.inference.model_argument import as_predictor
    from senti_tf.tables.cells import text_array

    keep_arrow_from_importing_pandas(source)
    if source is None:
        if read_options(flags) != DEFAULT_OPTIONS:
            raise UserError("The flags for reading a file do not apply to --text. Leave them out.")
        table = open_source(pa.table({"text": text_array(flags.text)}), ReadOptions("text"))
    else:
        output.refuse_to_replace(source)
        table = open_source(source, read_options(flags), single_pass=True)
    # What is printed cannot be taken back, so look for bad rows first. A bar needs the count too.
    rows = table.count_rows() if output.path is None or sys.stderr.isatty() else None
    model = as_predictor(flags.model, flags.any_language)
    settle_topics(table, model, flags.topic)
    with contextlib.closing(score_table(model, table, flags.topic, flags.explain)) as batches:
        if source is None:
            output.write(map(_explained_if_withheld, batches))
            return
        table.log_columns()
        tally = _Tally(copies=len(flags.topic) or 1)
        quiet = output.path is None and sys.stdout.isatty()
        with contextlib.closing(tally.watch(batches, rows, quiet)) as watched:
            output.write(watched)
    tally.log(table.name)
    if output.path:
        logger.info("Wrote %s rows to %s.", f"{tally.rows:,}", output.path)


def _source(arguments: list[str], texts: list[str]) -> str | None:
    if texts and arguments:
        raise UserError(
            f'Found both --text and "{arguments[0]}". Give texts or a file, not both, '
            "and put quotes around a text that has spaces."
        )
    if len(arguments) > 1:
        raise UserError(
            f'Found {len(arguments)} arguments. Give one file, or a text as --text="..."; '
            "senti-tf bulk scores many files."
        )
    if not texts and not arguments and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError('Nothing to score. Name a file, or pass --text="...".')
    return None if texts else next(iter(arguments), "-")


def _explained_if_withheld(scored: ScoredBatch) -> ScoredBatch:
    if count := scored.withheld():
        logger.warning("%s row(s) with %s.", f"{count:,}", _WITHHELD)
    return scored


class _Tally:
    """Shows progress, and counts the rows whose results deserve a remark."""

    def __init__(self, copies: int) -> None:
        self._copies = copies  # of each input row
        self.rows = self._withheld = self._truncated = self._little_known = 0
        self._left_out: Counter[str] = Counter()

    def watch(
        self, batches: Iterable[ScoredBatch], total: int | None, quiet: bool
    ) -> Generator[ScoredBatch]:
        import pyarrow.compute as pc
        from tqdm import tqdm

        from senti_tf.inference.result import LITTLE_KNOWN

        with tqdm(total=total, unit=" rows", unit_scale=True, disable=quiet or None) as bar:
            for scored in batches:
                self.rows += len(scored)
                self._left_out += scored.batch.left_out()
                self._withheld += scored.withheld()
                self._truncated += pc.sum(scored.results["truncated"], min_count=0).as_py()
                little_known = pc.less(scored.results["known"], LITTLE_KNOWN)
                self._little_known += pc.sum(little_known, min_count=0).as_py()
                yield scored
                bar.update(len(scored) // self._copies)

    def log(self, name: str) -> None:
        if not self.rows:
            logger.warning("%s: there are no rows to score.", name)
        remarks = {
            **{f"{reason}, and so empty results": n for reason, n in self._left_out.items()},
            _WITHHELD: self._withheld,
            "a text too long to read whole (see truncated)": self._truncated,
            "mostly words that the model does not know (see known)": self._little_known,
        }
        for remark, count in remarks.items():
            if count := round(count / self._copies):
                logger.warning("%s: %s row(s) with %s.", name, f"{count:,}", remark)
