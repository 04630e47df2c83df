"""Weighs the rows so that a text counts once in a test, however often it was copied."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.summaries.answers.table import Answers, group_numbers
from senti_tf.summaries.rows.texts import Texts
from senti_tf.text.sameness import repeat_key

_SHORT, _SHORT_COUNTS_AS = 30, 2  # bytes, and rows
_NO_WORDS = r"^[Rr][Tt]\b|https?://[!-~]+|@\w+|&#?\w+;"
_LETTER_CODES = np.zeros(256, np.uint64)
_LETTER_CODES[65:91] = _LETTER_CODES[97:123] = np.random.default_rng(0).integers(2**62, size=26)


def copy_weights(answers: Answers, texts: Texts) -> NDArray[np.float32]:
    """1 over the number of each row's copies, and 0 for a row that is left out.

    Many people write "Great app" by themselves. So a short text that turns up in several groups or
    on several days is no copy, and any other short one may count twice.
    """
    counted = np.flatnonzero(answers.is_counted)
    weights = np.zeros(len(answers.rows), np.float32)
    weights[counted] = 1
    sums = np.concatenate([[], *map(_letter_sums, texts.batches(answers["row"][counted]))])
    alike = counted[pd.Series(sums).duplicated(keep=False)]
    if not len(alike):
        return weights
    found = pd.concat(map(_keys, texts.batches(answers["row"][alike])), ignore_index=True)
    keys = answers.keys("day" if "time" in answers.rows else None, split=True)
    cells = group_numbers(keys)
    # One text that mentions two topics is no copy of itself.
    topics = keys.iloc[alike, 0].cat.codes.to_numpy() if answers.are_mentions else 0
    found = found.assign(cell=cells[alike], topic=topics)
    same = found.groupby("exact")["cell"]
    is_copy = ~found["is_short"] | (cells.any() & (same.transform("min") == same.transform("max")))
    copies = found[is_copy].groupby(["key", "topic"])
    counts_as = np.where(copies["is_short"].transform("all"), _SHORT_COUNTS_AS, 1)
    weights[alike[is_copy]] = np.minimum(1, counts_as / copies["cell"].transform("size"))
    return weights


def _letter_sums(texts: pa.Array) -> NDArray[np.float64]:
    """Equal for copies. `repeat_key` is slower than scoring, so it sees only what passes this."""
    bare = pc.replace_substring_regex(texts, _NO_WORDS, "")
    _, offsets, content = bare.buffers()
    sums = np.cumsum(np.r_[np.uint64(0), _LETTER_CODES[np.frombuffer(content or b"", np.uint8)]])
    return np.diff(sums[np.frombuffer(offsets, np.int32, len(bare) + 1)]).astype(float)


def _keys(texts: pa.Array) -> pd.DataFrame:
    distinct = texts.dictionary_encode()
    written = distinct.dictionary.to_pylist()
    found = {"exact": list(map(hash, written)), "key": [hash(repeat_key(text)) for text in written]}
    is_short = np.asarray(pc.binary_length(distinct.dictionary)) < _SHORT
    return pd.DataFrame(found).assign(is_short=is_short).take(distinct.indices)
