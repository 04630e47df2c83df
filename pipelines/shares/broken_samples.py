"""How often `summarize --labelled` stops a sample: an honest one, and one broken in each way."""

import dataclasses
from collections.abc import Callable, Mapping

import numpy as np

from pipelines.corpora import CLASSES
from pipelines.markdown import print_table
from pipelines.shares.corpora import Corpus, Indices
from senti_tf.summaries.labelling import checks

# From a sample's rows and their true labels, to the rows that were labelled and their labels.
Mishap = Callable[[Indices, Indices], tuple[Indices, Indices]]
MISHAPS: dict[str, Mishap] = {
    "Honest": lambda rows, gold: (rows, gold),
    "Slipped a row": lambda rows, gold: (rows[1:], gold[:-1]),
    "Half of it slipped": lambda rows, gold: (rows[1:], np.delete(gold, len(gold) // 2)),
    "Sorted apart": lambda rows, gold: (rows, np.sort(gold)),
    "Shuffled": lambda rows, gold: (rows, gold[::-1]),
    "Swapped": lambda rows, gold: (rows, 2 - gold),
    "Negative rows only": lambda rows, gold: (rows[gold == 0], gold[gold == 0]),
}


def is_stopped(corpus: Corpus, rows: Indices, labels: Indices) -> bool:
    said = corpus.probabilities.argmax(1)
    if not len(rows) or checks.uneven_part(said[rows], said):
        return True
    return bool(checks.fault(labels, corpus.probabilities[rows], list(CLASSES), range(len(rows))))


def stop_rate(corpus: Corpus, mishap: Mishap, size: int, draws: int) -> float:
    random = np.random.default_rng(0)
    samples = (random.choice(len(corpus.gold), size, replace=False) for _ in range(draws))
    return float(
        np.mean([is_stopped(corpus, *mishap(rows, corpus.gold[rows])) for rows in samples])
    )


def weakened(corpus: Corpus, share: float) -> Corpus:
    """As sure of itself as before, but with another row's answer for `share` of the rows."""
    random, rows = np.random.default_rng(0), np.arange(len(corpus.gold))
    rows = np.where(random.random(len(rows)) < share, random.permutation(rows), rows)
    return dataclasses.replace(corpus, probabilities=corpus.probabilities[rows])


def print_stops(corpora: Mapping[str, Corpus], draws: int) -> None:
    real = list(corpora.values())
    cases = {name: (mishap, real) for name, mishap in MISHAPS.items()}
    cases["Honest, half the answers at random"] = (
        MISHAPS["Honest"],
        [weakened(c, 0.5) for c in real],
    )
    rows = []
    for name, (mishap, own) in cases.items():
        each = draws * (5 if name.startswith("Honest") else 1)
        rates = (np.mean([stop_rate(c, mishap, size, each) for c in own]) for size in (100, 300))
        rows.append([name, *map("{:.1%}".format, rates)])
    print_table(["Samples stopped", "100 rows", "300 rows"], rows)
