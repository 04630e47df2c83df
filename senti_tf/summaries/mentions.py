"""Pairs rows with the topics that they may mention. Whether they do is for the graph to say."""

import dataclasses
import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.summaries.letters import letters
from senti_tf.tables.cells import text_array, without_surrogates
from senti_tf.tables.table import Batch
from senti_tf.text import patterns

Pairing = Callable[[Batch, Sequence[str]], Batch]

_ENDING = re.compile(patterns.ENDING.encode())
_STYLED = "".join(f"{chr(start)}-{chr(stop - 1)}" for start, stop in patterns.STYLED_BLOCKS)
_MARKUP = f"<[/A-Za-z]|[{_STYLED}]"  # which can hide a mention's letters


def pair_by_spelling(batch: Batch, topics: Sequence[str]) -> Batch:
    """Each row once for every topic whose stem it holds. Most pairs need no scoring."""
    texts = list(map(letters, batch.texts.fill_null("").cast(pa.binary()).to_pylist()))
    joined, ends = b" ".join(texts), np.cumsum([len(text) + 1 for text in texts])
    has_markup = np.asarray(pc.match_substring_regex(batch.texts, _MARKUP).fill_null(False))
    may_mention = np.repeat(has_markup[:, None], len(topics), 1)
    for column, topic in enumerate(topics):
        names = unicodedata.normalize("NFKC", without_surrogates(topic)).encode().split(b"|")
        spellings = {_ENDING.sub(b"", letters(name)) for name in names}
        for spelling in spellings:
            if not spelling:  # an emoji, or a word in another script
                may_mention[:, column] = True
            elif not any(other in spelling for other in spellings - {spelling}):
                *before, _ = joined.split(spelling)
                found = np.cumsum([len(part) + len(spelling) for part in before])
                may_mention[np.searchsorted(ends, found), column] = True
    rows, columns = np.nonzero(may_mention)
    return dataclasses.replace(batch.take(rows), topics=text_array(topics).take(columns))


def pair_as_written(batch: Batch, topics: Sequence[str]) -> Batch:
    """For what `predict --topic` wrote, in which each row is already there once for every topic."""
    return batch.take(np.flatnonzero(pc.is_in(batch.topics, text_array(topics))))
