"""What a single cell holds, judged by its looks."""

import re

from senti_tf.tables import labels

_CODED = re.compile(r"[-+\u2212]?\d[\d\s.,:/+TZE-]*|(?i:true|false|#?n/a)|\w+://\S+|www\.\S+")
_ID = re.compile(r"(?=\S*\d)(?=\S*[A-Za-z])[\w:/.@=+-]{4,200}", re.ASCII)
_TIME_OR_COUNT = re.compile(r".{0,20}\d\d:\d\d:\d\d.{0,12}|\d[\d.,]*[kKM]? [A-Za-z]+")
_JSON = re.compile(r"""\[\]|\{\}|\[*+(\{["']|(?<=\[)(["']|\d+[],])).*[]}]""")
_WORD = re.compile(r"(?<!\S)[^\s\d]*[^\W\d_]|[\u3040-\u9fff]")


def is_coded(cell: str) -> bool:
    """A number, date, boolean, link or sentiment: neither a column's name nor a text."""
    return bool(_CODED.fullmatch(cell.strip())) or (
        len(cell) < 64 and labels.is_sentiment_word(cell)
    )


def may_be_text(cell: str) -> bool:
    return not (is_coded(cell) or any(k.fullmatch(cell) for k in (_ID, _TIME_OR_COUNT, _JSON)))


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:500])) if may_be_text(cell) else 0
