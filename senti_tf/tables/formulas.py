"""Keeps a spreadsheet from running a CSV file's cells, in a way that can be undone exactly."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables.cells import holds_any

_BLANK = r"[\pZ\pC]*"  # which a spreadsheet may skip
_SIGN = r"[-+＋－]"
_OPENING = rf"(?:{_BLANK}(?:[=＝@＠]|{_SIGN})|[\t\r])"
# After "@", only a function's bracket, DDE's `app|topic!item` or a path to a file can do harm.
_CALL_OR_LINK = (
    r"(?:[\w.]+\s*\(|.*(?:[\w.]\(|\|.*!|[]']\w*!|\\\\|\.xl\w*!"
    r"|(?:hyperlink|webservice|image|import\w+|dde|rtd|call)\s*\())"
)
# The last choice is a cell that looks escaped already, which reading would otherwise shorten.
_UNSAFE = rf"(?is)\A(?:{_BLANK}[=＝]|{_SIGN}.|[\t\r]|{_OPENING}{_CALL_OR_LINK}|'+{_OPENING})"
_NUMBER = r"\A[+-][\d., ()]*\d(?:[eE][+-]?\d+)?%?\z"  # a telephone number too
# A file that is opened with the wrong delimiter is cut into cells at these, quoted or not.
_CUT, _AFTER_CUT = r"([,;\t\r\n])", r"""('*[ "\x00]*(?:=|[-+@]\w+(?:\(|\|\W)))"""


def escape(cells: pa.Array) -> pa.Array:
    def marked(few: pa.Array) -> pa.Array:
        few = pc.replace_substring_regex(few, _CUT + _AFTER_CUT, r"\1'\2")
        unsafe, number = (pc.match_substring_regex(few, pattern) for pattern in (_UNSAFE, _NUMBER))
        return pc.binary_join_element_wise(pc.if_else(pc.and_not(unsafe, number), "'", ""), few, "")

    return _rewrite_matching(cells, f"{_UNSAFE}|{_CUT}{_AFTER_CUT}", marked)


def unescape(cells: pa.Array, only_if_needed: bool = False) -> pa.Array:
    """`only_if_needed` keeps a mark that `escape` would not put back, as before a mention."""

    def unmarked(few: pa.Array) -> pa.Array:
        plain = pc.replace_substring_regex(few, rf"\A'('*{_OPENING})", r"\1")
        plain = pc.replace_substring_regex(plain, f"{_CUT}'{_AFTER_CUT}", r"\1\2")
        return pc.if_else(pc.equal(escape(plain), few), plain, few) if only_if_needed else plain

    return _rewrite_matching(cells, f"^'|{_CUT}'", unmarked) if holds_any(cells, "'") else cells


def _rewrite_matching(
    cells: pa.Array, pattern: str, rewrite: Callable[[pa.Array], pa.Array]
) -> pa.Array:
    """Few cells match, and one pattern over all of them costs far less than the rewrite."""
    matches = pc.match_substring_regex(cells, pattern).fill_null(False)
    if not matches.true_count:
        return cells
    few = rewrite(cells.filter(matches))
    rows = np.arange(len(cells))  # This is several times as fast as `replace_with_mask`.
    rows[np.asarray(matches)] = len(cells) + np.arange(len(few))
    return pa.concat_arrays([cells, few]).take(rows)
