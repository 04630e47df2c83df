"""Pairs rows with the topics that they may mention. Whether they do is for the graph to say."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.inference.letters import letters
from senti_tf.tables.cells import text_array, without_surrogates
from senti_tf.tables.table import Batch

Pairing = Callable[[Batch, Sequence[str]], Batch]


def pair_by_spelling(batch: Batch, topics: Sequence[str]) -> Batch:
    """Each row once for every topic whose letters it holds. Most pairs need no scoring."""
    texts = list(map(letters, batch.texts.fill_null("").cast(pa.binary()).to_pylist()))
    joined, ends = b" ".join(texts), np.cumsum([len(text) + 1 for text in texts])
    may_mention = np.zeros((len(batch), len(topics)), bool)
    for column, topic in enumerate(topics):
        spellings = set(map(letters, without_surrogates(topic).encode().split(b"|")))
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
