"""SemEval's two layouts: tab-separated, no header, `id, [topic,] label, text`."""

import functools
import json
import re
from collections.abc import Sequence

import pyarrow as pa

from senti_tf.tables import labels
from senti_tf.tables.cells import text_array

_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\"')
# A few rows of the 2016 test set end in the tweet's date.
_DATE = re.compile(r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4}")


def column_names(rows: Sequence[Sequence[str]]) -> list[str] | None:
    for names in (["id", "topic", "label", "text"], ["id", "label", "text"]):
        fitting = sum(_fits(without_date(row), len(names)) for row in rows)
        if fitting > len(rows) / 2:
            return names
    return None


def without_date(cells: Sequence[str]) -> list[str]:
    return list(cells[:-1] if len(cells) > 3 and _DATE.fullmatch(cells[-1]) else cells)


def unescape(texts: pa.Array) -> pa.Array:
    """The 2013 and 2015 files spell some characters as JSON does: \\u002c for a comma."""
    decode = functools.partial(_ESCAPE.sub, lambda escape: json.loads(f'"{escape[0]}"'))
    return text_array([text and decode(text) for text in texts.to_pylist()])


def _fits(row: Sequence[str], width: int) -> bool:
    if len(row) < width or any(row[width:]) or not row[0].isdigit():
        return False
    label, text = row[width - 2 : width]
    is_label = labels.is_sentiment_word(label) or labels.is_small_number(label)
    topic_is_shorter = width == 3 or len(row[1]) <= len(text)
    return is_label and topic_is_shorter and not (text.isdigit() or labels.is_sentiment_word(text))
