"""fastText with subwords, as a peer in other languages. It needs the `benchmark` extra."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import fasttext

from pipelines.corpora import CLASSES
from pipelines.languages import scores
from pipelines.scoreboard import peers
from pipelines.scoreboard.answers import Answer, System
from senti_tf.atomic import atomic_output
from senti_tf.datasets.labelled import read_soft_labels

# Its autotune would need hours on a million rows, so the dev files choose among these.
_SUBWORDS = {"minn": 2, "maxn": 5, "wordNgrams": 2, "dim": 32, "verbose": 0}
_TRIALS = [{"epoch": 1, "lr": 0.7}, {"epoch": 3, "lr": 0.5}]


def tuned_fasttext(soft_labels: Path, dev: scores.Files, kept: Path) -> System:
    """The model is `kept` in a file, and one that is there is not trained again."""
    if kept.exists():
        return peers.from_fasttext(fasttext.load_model(str(kept)))
    rows = read_soft_labels(soft_labels, CLASSES)
    hard = ((r.text, r.topic, Answer.most_likely(r.probabilities).label or "") for r in rows)

    def on_dev(model: Any) -> float:
        given, files = peers.from_fasttext(model)(dev.questions()), dev.umsab | dev.others
        return statistics.fmean(scores.macro_f1(own, given) for own in files.values())

    with tempfile.TemporaryDirectory() as scratch:
        file = peers.write_fasttext(Path(scratch, "train.txt"), hard)
        models = (fasttext.train_supervised(file, **_SUBWORDS, **trial) for trial in _TRIALS)
        best = max(models, key=on_dev)
    with atomic_output(kept) as unfinished:
        best.save_model(str(unfinished))
    return peers.from_fasttext(best)
