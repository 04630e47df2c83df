"""Finds the column that says when each row was written."""

import re
from collections.abc import Sequence

from senti_tf.errors import UserError
from senti_tf.summaries.dates import read_date
from senti_tf.tables import names
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Table

_DATE_NAME = re.compile(r".*(date|time|created|posted|published|sent|received|when).*|ts")
_YEAR_AMONG_MORE = re.compile(r"(19|20)\d\d[^\d.,]|[^\d](19|20)\d\d\b")
# The dates of something else than the writing of this row, and other spellings of that one.
_ASIDE = re.compile(
    r"updated|modified|edit(ed|h|c)|indexed|retrieved|scraped|fetched|unixtime"
    r"|user|author|account|retweeted|quoted|reblog|parent|root|embed"
)


def find_dates(table: Table) -> str:
    """The table's one column of dates. Raises UserError if it has none, or several."""
    found = date_columns(table, [name for name in table.schema.names if name != table.text_column])
    own = [name for name in found if not _ASIDE.search(names.plain(name))] or list(found)
    if len({found[name] for name in own}) == 1:  # Columns that agree are no choice.
        return own[0]
    problem = "several columns hold dates" if own else "found no dates in the columns"
    raise UserError(
        f"{table.name}: {problem} ({', '.join((own or table.schema.names)[:50])}). "
        "Name one with its period, as in --by=COLUMN:week."
    )


def date_columns(table: Table, among: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Those of `among` that hold dates, with their first values."""
    head, found = next(iter(table), table.empty_batch()).cells, {}
    for name in among:
        values = tuple(filter(None, as_strings(head[name])))
        # A count such as 45356 or a version such as 4.2.10 is a date only if its column says so.
        is_named = names.is_named(names.path(name)[-1], _DATE_NAME)
        likely = [value for value in values[:50] if is_named or _YEAR_AMONG_MORE.search(value)]
        if sum(any(read_date(value)) for value in likely) > len(values[:50]) / 2:
            found[name] = values
    return found
