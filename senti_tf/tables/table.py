"""The one reader of users' files: any format, as batches of Arrow columns."""

import contextlib
import dataclasses
import functools
import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.errors import UserError
from senti_tf.tables import labels, questions, values
from senti_tf.tables.cells import as_text, as_trimmed
from senti_tf.tables.columns import ColumnChooser
from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions
from senti_tf.tables.readers import exports, semeval
from senti_tf.tables.readers.arrow import arrow_sheet
from senti_tf.tables.readers.formats import open_sheet
from senti_tf.tables.readers.source import Source, rereadable_source
from senti_tf.tables.results import added_names, find_results
from senti_tf.tables.rows import BATCH_ROWS, Rows, RowWise, Sheet

logger = logging.getLogger(__name__)

TableSource: TypeAlias = str | Path | pa.Table

NO_TEXT, NO_ANSWER, NOTICE = "no text", "no answer", "a notice that nobody wrote"
_TOPICS_TO_JUDGE = 500


@dataclasses.dataclass(frozen=True)
class Batch(RowWise):
    """Some thousands of consecutive rows."""

    cells: pa.Table  # the file's columns, nested ones by dotted names; from CSV, all strings
    texts: pa.Array  # what the model should read; null where the row has no text
    topics: pa.Array | None  # "" where the row has none; None without a topic column
    lines: Sequence[int]  # where each row starts in the file
    json_lines: pa.Array | None = None  # each row as a JSON file wrote it
    nested: pa.Table | None = None  # the cells as Parquet holds them, with their structs whole
    has_byte_order_mark: bool = False
    questions: pa.Array | None = None  # with several text columns, the one that each text is from
    reasons: pa.Array | None = None  # why a row has no text; null where it has one

    def left_out(self) -> Counter[str]:
        """The rows that have no text, by reason."""
        if self.reasons is None:
            return +Counter({NO_TEXT: self.texts.null_count})
        return Counter(self.reasons.drop_null().to_pylist())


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
        self._has_logged = False
        # The name of the scale of ratings that --labels gave.
        self.scale = next((s for s in labels.NAMED_SCALES if s == options.labels), None)
        asked = list(dict.fromkeys(self.column(c, "text_column") for c in options.text_columns))
        self.question_column, stored = questions.find_questions(sample)
        if stored and asked and set(asked) != set(stored):
            raise UserError(
                f"{name} has each row once for each of {', '.join(stored)}. Leave out "
                "--text_column, or use the file that it was made from."
            )
        self.text_columns = stored or asked or [self._chooser.text()]
        if not (self._has_names or self.text_columns[1:]):
            if options.header is None:
                self._chooser.refuse_structure(self.text_columns[0])
            sample = sample.rename_columns({self.text_columns[0]: "text"})
            self.text_columns = ["text"]
        self.text_column, self._own_names = self.text_columns[0], sample.column_names
        self._copies = 1 if stored else len(self.text_columns)  # of each row
        if self._copies > 1:
            (self.question_column,) = added_names([questions.QUESTION], self._own_names)
            sample = self._shaped(Rows(sample, range(len(sample)))).cells
        self._chooser = ColumnChooser(name, sample, self._has_names)
        self.schema: pa.Schema = sample.schema
        results = find_results(self.schema.names)
        # In a file that was scored before: each result's usual name, and its latest column.
        self.result_columns = {usual: columns[-1] for usual, columns in results.items()}
        self._taken = [*self.text_columns, *itertools.chain(*results.values())]

    @property
    def skipped(self) -> Counter[str]:
        """The records that are not rows, by reason. Whole once every row has been read."""
        return +self._sheet.skipped

    def column(self, asked: str | int, flag: str) -> str:
        """The column that a user gave by name or number in `--<flag>`."""
        return self._chooser.find(asked, flag)

    @functools.cached_property
    def label_column(self) -> str | None:
        """Raises UserError if several columns could be it."""
        if self.options.label_column:
            return self.column(self.options.label_column, "label_column")
        return self._chooser.label([*self._taken, self.topic_column], self.scale)

    def require_label_column(self) -> str:
        if self.label_column is None:
            problem = f"found no column of {self.scale or 'labels'}"
            if ours := self.result_columns.get("sentiment"):
                problem += f' but "{ours}", which holds a model\'s answers'
            for scale in () if self.scale else labels.NAMED_SCALES:
                with contextlib.suppress(UserError):
                    if column := self._chooser.label(self._taken, scale):
                        problem += f'; --labels={scale} would take "{column}"'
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
            batch = self._batch(self._shaped(rows))
            texts, topics = batch.texts, as_trimmed(batch.cells[column])
            both = pc.indices_nonzero(pc.and_(texts.is_valid(), pc.not_equal(topics, "")))
            both = both[:: len(both) // _TOPICS_TO_JUDGE + 1]
            pairs += zip(texts.take(both).to_pylist(), topics.take(both).to_pylist(), strict=True)
            if len(pairs) >= _TOPICS_TO_JUDGE / 2:
                break
        return pairs

    def log_columns(self, with_label: bool = False) -> None:
        label = self.label_column if with_label else None
        roles = [("text", name) for name in self.text_columns]
        chosen = [
            f'{role} from column "{name}"'
            if self._sheet.has_header
            else f"{role} from column {self.schema.names.index(name) + 1}"
            for role, name in [*roles, ("label", label), ("topic", self.topic_column)]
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
        if self._sheet.row_count is not None:
            return self._sheet.row_count * self._copies
        return sum(map(len, self._checked_rows())) if self._rereadable else None

    def _checked_rows(self) -> Iterator[Rows]:
        first_pass, self._unread = self._unread, None
        short_rows = 0
        for rows in first_pass or self._sheet.read():
            if self._sheet.is_delimited:
                short_rows += self._count_short_rows(rows)
            yield self._shaped(rows)
        if not self._has_logged:
            self._has_logged = True
            for reason, count in self.skipped.items():
                logger.info("%s: skipped %s row(s): %s.", self.name, f"{count:,}", reason)
            if short_rows:
                logger.warning("%s: %d row(s) lack their last cells.", self.name, short_rows)

    def _shaped(self, rows: Rows) -> Rows:
        rows = dataclasses.replace(rows, cells=rows.cells.rename_columns(self._own_names))
        if self._copies > 1 and self.question_column:
            return questions.repeated(rows, self.text_columns, self.question_column)
        return rows

    def _batch(self, rows: Rows) -> Batch:
        texts, asked = as_text(rows.cells[self.text_column]), None
        if self.question_column:
            asked = as_text(rows.cells[self.question_column])
            for name in asked.unique().to_pylist():
                own = as_text(rows.cells[self.column(name, "text_column")])
                texts = pc.if_else(pc.equal(asked, name), own, texts)
        elif rows.full_texts is not None and self.text_column in exports.TWEET_TEXTS:
            texts = pc.coalesce(rows.full_texts, texts)
        if self._sheet.is_semeval:
            texts = semeval.unescape(texts)
        is_blank = pc.or_(pc.equal(texts, ""), pc.utf8_is_space(texts)).fill_null(True)
        why: str | pa.Array = NO_TEXT
        if "notice" in self._own_names:
            why = pc.if_else(pc.equal(as_trimmed(rows.cells["notice"]), ""), NO_TEXT, NOTICE)
        is_placeholder = pc.match_substring_regex(texts, values.PLACEHOLDER)
        reasons = pc.if_else(is_blank, why, pc.if_else(is_placeholder, NO_ANSWER, None))
        texts = pc.if_else(reasons.is_null(), texts, None)
        topics = None if self.topic_column is None else as_trimmed(rows.cells[self.topic_column])
        as_written = rows.json_lines, rows.nested, self._sheet.has_byte_order_mark
        return Batch(rows.cells, texts, topics, rows.lines, *as_written, asked, reasons)

    def _count_short_rows(self, rows: Rows) -> int:
        """Some programs leave out a row's last cells when empty; the text must be there."""
        cells, place = rows.cells, min(map(self._own_names.index, self.text_columns))
        if cells[place].null_count:
            row = cells[place].to_pylist().index(None)
            found = sum(column[row].is_valid for column in cells.columns)
            raise UserError(
                f"{self.name}:{rows.lines[row]}: found {found} cell(s) where the file has "
                f"{cells.num_columns} columns. Complete or remove the row, and put double quotes "
                "around a cell that holds a line break."
            )
        return cells.columns[-1].null_count
