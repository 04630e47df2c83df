"""The one reader of users' files: any format, as batches of Arrow columns."""

import dataclasses
import functools
import itertools
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.tables import labels, names
from senti_tf.tables.cells import as_text, as_trimmed
from senti_tf.tables.columns import ColumnChooser
from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions
from senti_tf.tables.readers import exports, semeval
from senti_tf.tables.readers.arrow import arrow_sheet
from senti_tf.tables.readers.formats import open_sheet
from senti_tf.tables.readers.source import Source, rereadable_source
from senti_tf.tables.results import find_results
from senti_tf.tables.rows import BATCH_ROWS, Rows, Sheet

logger = logging.getLogger(__name__)

TableSource: TypeAlias = str | Path | pa.Table

_TOPICS_TO_JUDGE = 500


@dataclasses.dataclass(frozen=True)
class Batch:
    """Some thousands of consecutive rows."""

    cells: pa.Table  # the file's columns, nested ones by dotted names; from CSV, all strings
    texts: pa.Array  # what the model should read; null where the row has no text
    topics: pa.Array | None  # "" where the row has none; None without a topic column
    lines: Sequence[int]  # where each row starts in the file
    json_lines: pa.Array | None = None  # each row as a JSON file wrote it
    nested: pa.Table | None = None  # the cells as Parquet holds them, with their structs whole
    has_byte_order_mark: bool = False

    def __len__(self) -> int:
        return len(self.texts)

    def slice(self, start: int, stop: int) -> "Batch":
        """Unlike `take`, it copies no cells."""
        parts = {name: v[start:stop] for name, v in vars(self).items() if hasattr(v, "take")}
        return dataclasses.replace(self, lines=self.lines[start:stop], **parts)

    def take(self, rows: NDArray[np.integer]) -> "Batch":
        indices = pa.array(rows, pa.int64())
        taken = {name: v.take(indices) for name, v in vars(self).items() if hasattr(v, "take")}
        return dataclasses.replace(self, lines=[self.lines[row] for row in rows.tolist()], **taken)


def open_table(
    source: TableSource, options: ReadOptions = DEFAULT_OPTIONS, *, single_pass: bool = False
) -> "Table":
    """Opens a path, "-" or an Arrow table. Commands call `open_source`, which adds TFDS.

    With `single_pass`, the caller iterates once only, so a pipe need not be copied to disk.
    """
    if isinstance(source, pa.Table):
        sheet = arrow_sheet(source.schema, lambda: source.to_batches(BATCH_ROWS))
        return Table("data", sheet, options)
    file = Source(str(source)) if single_pass else rereadable_source(str(source))
    sheet = open_sheet(file, options)
    return Table(file.name, sheet, options, rereadable=file.rereadable)


class Table:
    """An iterable of Batches. In a file with no header, the text column is named "text"."""

    def __init__(
        self, name: str, sheet: Sheet, options: ReadOptions, rereadable: bool = True
    ) -> None:
        self.name, self.options = name, options
        self._sheet, self._rereadable = sheet, rereadable
        self.spreadsheet_rows = sheet.spreadsheet_rows
        if not sheet.schema.names:
            raise UserError(f"{name}: there are no columns. Give it a column of texts.")
        rows = sheet.read()
        self._head = list(itertools.islice(rows, 1))
        self._unread: Iterator[Rows] | None = itertools.chain(self._head, rows)
        sample = self._head[0].cells if self._head else sheet.schema.empty_table()
        self._has_names = sheet.has_header or sheet.is_semeval
        self._chooser = ColumnChooser(name, sample, self._has_names)
        asked = options.text_column
        self.text_column = self.column(asked, "text_column") if asked else self._chooser.text()
        if not self._has_names:
            sample = sample.rename_columns({self.text_column: "text"})
            self._chooser, self.text_column = ColumnChooser(name, sample, False), "text"
        self.schema: pa.Schema = sample.schema
        results = find_results(self.schema.names)
        # In a file that was scored before: each result's usual name, and its latest column.
        self.result_columns = {usual: columns[-1] for usual, columns in results.items()}
        self._taken = [self.text_column, *itertools.chain(*results.values())]

    def column(self, asked: str | int, flag: str) -> str:
        """The column that a user gave by name or number in `--<flag>`."""
        return self._chooser.find(asked, flag)

    @functools.cached_property
    def label_column(self) -> str | None:
        """Raises UserError if several columns could be it."""
        if self.options.label_column:
            return self.column(self.options.label_column, "label_column")
        are_ratings = self.options.labels == labels.STARS
        return self._chooser.label([*self._taken, self.topic_column], are_ratings)

    def require_label_column(self) -> str:
        if self.label_column is None:
            problem = "found no column of labels"
            if ours := self.result_columns.get("sentiment"):
                problem += f' but "{ours}", which holds a model\'s answers'
            if any(
                names.rank(name, names.RATING) for name in {*self.schema.names} - {*self._taken}
            ):
                problem += f"; --labels={labels.STARS} takes them from ratings of 1 to 5"
            raise self._chooser.error(problem, "label_column")
        return self.label_column

    @functools.cached_property
    def topic_column(self) -> str | None:
        """Assign None to this to ignore the file's topics. See `settle_topics`."""
        if asked := self.options.topic_column:
            return None if asked == "none" else self.column(asked, "topic_column")
        if self._sheet.is_semeval and "topic" in self.schema.names:
            return "topic"
        named = self.topic_candidates() if self._has_names else []
        return self.result_columns.get("topic", next(iter(named), None))

    def topic_candidates(self) -> list[str]:
        """Columns that could hold either topics or mere categories, the likeliest first."""
        if self.options.topic_column or self._sheet.is_semeval or "topic" in self.result_columns:
            return []
        label = self.options.label_column and self.label_column
        return self._chooser.topic_candidates([*self._taken, label])

    def topic_sample(self, column: str) -> list[tuple[str, str]]:
        """Texts with their values of `column`, which may start late, as where files were joined."""
        pairs: list[tuple[str, str]] = []
        for rows in self._sheet.read() if self._rereadable and self._has_names else self._head:
            texts, topics = (
                self._texts(rows),
                as_trimmed(rows.cells[self.schema.names.index(column)]),
            )
            both = pc.indices_nonzero(pc.and_(texts.is_valid(), pc.not_equal(topics, "")))
            both = both[:: len(both) // _TOPICS_TO_JUDGE + 1]
            pairs += zip(texts.take(both).to_pylist(), topics.take(both).to_pylist(), strict=True)
            if len(pairs) >= _TOPICS_TO_JUDGE / 2:
                break
        return pairs

    def log_columns(self, with_label: bool = False) -> None:
        label = self.label_column if with_label else None
        roles = {"text": self.text_column, "label": label, "topic": self.topic_column}
        chosen = [
            f'{role} from column "{name}"'
            if self._sheet.has_header
            else f"{role} from column {self.schema.names.index(name) + 1}"
            for role, name in roles.items()
            if name is not None
        ]
        note = "" if self._sheet.has_header else " (no header)"
        logger.info("%s: %s%s.", self.name, ", ".join(chosen), note)

    def __iter__(self) -> Iterator[Batch]:
        return map(self._batch, self._checked_rows())

    def empty_batch(self) -> Batch:
        return self._batch(Rows(self.schema.empty_table(), []))

    def count_rows(self) -> int | None:
        """Reads to the end, and so raises what iterating would. None for a pipe."""
        if self._sheet.row_count is None and self._rereadable:
            return sum(len(rows.lines) for rows in self._checked_rows())
        return self._sheet.row_count

    def _checked_rows(self) -> Iterator[Rows]:
        first_pass, self._unread = self._unread, None
        short_rows = 0
        for rows in first_pass or self._sheet.read():
            rows = dataclasses.replace(rows, cells=rows.cells.rename_columns(self.schema.names))
            if self._sheet.is_delimited:
                short_rows += self._count_short_rows(rows.cells, rows.lines)
            yield rows
        if short_rows and first_pass:
            logger.warning("%s: %d row(s) lack their last cells.", self.name, short_rows)

    def _batch(self, rows: Rows) -> Batch:
        topics = None if self.topic_column is None else as_trimmed(rows.cells[self.topic_column])
        as_written = rows.json_lines, rows.nested, self._sheet.has_byte_order_mark
        return Batch(rows.cells, self._texts(rows), topics, rows.lines, *as_written)

    def _texts(self, rows: Rows) -> pa.Array:
        texts = as_text(rows.cells[self.schema.names.index(self.text_column)])
        if self._sheet.is_semeval:
            texts = semeval.unescape(texts)
        if rows.full_texts is not None and self.text_column in exports.TWEET_TEXTS:
            texts = pc.coalesce(rows.full_texts, texts)
        is_blank = pc.or_(pc.equal(texts, ""), pc.utf8_is_space(texts))
        return pc.if_else(is_blank, None, texts) if pc.any(is_blank).as_py() else texts

    def _count_short_rows(self, cells: pa.Table, lines: Sequence[int]) -> int:
        """Some programs leave out a row's last cells when empty; the text must be there."""
        if cells[self.text_column].null_count:
            row = cells[self.text_column].to_pylist().index(None)
            found = sum(column[row].is_valid for column in cells.columns)
            raise UserError(
                f"{self.name}:{lines[row]}: found {found} cell(s) where the file has "
                f"{cells.num_columns} columns. Complete or remove the row, and put double quotes "
                "around a cell that holds a line break."
            )
        return cells.columns[-1].null_count
