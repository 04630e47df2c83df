"""What a cell holds, judged by its looks."""

import re
from collections.abc import Sequence

from senti_tf.tables import labels

_CODED = re.compile(r"[-+\u2212]?\d[\d\s.,:/+TZE-]*|(?i:true|false|#?n/a)|\w+://\S+|www\.\S+")
_ID = re.compile(r"(?=\S*\d)(?=\S*[A-Za-z])[\w:/.@=+-]{4,200}", re.ASCII)
_TIME_OR_COUNT = re.compile(r".{0,20}\d\d:\d\d:\d\d.{0,12}|\d[\d.,]*[kKM]? [A-Za-z]+")
_JSON = re.compile(r"""\[\]|\{\}|\[*+(\{["']|(?<=\[)(["']|\d+[],])).*[]}]""")
# What programs and people put in a cell in place of an answer. Arrow reads this pattern too.
PLACEHOLDER = (
    r"(?i)^\s*([(<\[]?(n[./]?a\.?|null|nan|none|nil|undefined)[])>.]?|\\n|[-–—_]+|\."
    r"|[(<\[](blank|empty|missing|deleted|removed)[])>]"
    r"|#(n/a|(name|ref|value|null|num|div/0)[?!]))\s*$"
)
_UNSPACED, _THAI_AND_KIN = "\u3040-\u9fff", "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# In a script without spaces, so many letters make a word of the usual length.
_WORD = re.compile(
    rf"[{_UNSPACED}]{{1,2}}|[{_THAI_AND_KIN}]{{1,5}}"
    rf"|(?<!\S)[^\s\d{_UNSPACED}{_THAI_AND_KIN}]*[^\W\d_]"
)
_STAMP = r"\b(\d\d?:\d\d|\d{1,4}[./-]\d\d?[./-]\d{2,4})"
# The signs of a transcript or a log, each with the share of the lines that is too many.
_STRUCTURES = (
    (re.compile(rf"\W{{0,3}}([A-Z]\w*+\W{{1,3}}){{0,4}}{_STAMP}"), 0.2),
    (re.compile(rf".{{0,40}}(\s\s|\s[-–—|] |\s[(\[])(\w+ at )?{_STAMP}.{{0,14}}$"), 0.2),
    (re.compile(r"\s*([^\W\d][^:@.!?]{0,60}:(\s|$)|<[^<>]+>|__\w+__)"), 0.5),
)


def is_filled(cell: str) -> bool:
    return bool(cell.strip()) and not re.match(PLACEHOLDER, cell)


def structured_line(lines: Sequence[str]) -> str | None:
    """One of the lines, if many open with a time, a name or a tag that is no part of a text."""
    for pattern, share in _STRUCTURES:
        if len(found := list(filter(pattern.match, lines))) > max(1, share * len(lines)):
            return found[0]
    return None


def is_coded(cell: str) -> bool:
    """A number, date, boolean, link or sentiment: neither a column's name nor a text."""
    return bool(_CODED.fullmatch(cell.strip())) or (
        len(cell) < 64 and labels.is_sentiment_word(cell)
    )


def may_be_text(cell: str) -> bool:
    return not (is_coded(cell) or any(k.fullmatch(cell) for k in (_ID, _TIME_OR_COUNT, _JSON)))


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:500])) if may_be_text(cell) else 0
