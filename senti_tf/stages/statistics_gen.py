"""StatisticsGen: class balance, lengths, vector coverage, duplicates and overlap, by split.

Outputs `statistics.json`.
"""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.datasets import records
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import vocabulary
from senti_tf.text.encoder import TextEncoder
from senti_tf.training.board import open_board

CONFIG_GROUPS = ("text",)
_log = logging.getLogger(__name__)


def _describe(
    folder: Path, encoder: TextEncoder, has_vector: NDArray[Any], classes: list[str]
) -> dict[str, Any]:
    lengths, labels, hashes, covered = [], [], [], 0
    for batch in records.text_batches(folder):
        encoded = encoder(batch["text"])
        lengths.append(encoded.lengths.numpy())
        labels.append(batch["target"].numpy().argmax(axis=1))
        hashes.append(np.array(list(map(hash, (batch["text"] + "\n" + batch["topic"]).numpy()))))
        covered += int(has_vector[encoded.ids.numpy()].sum())
    tokens = np.concatenate(lengths)
    class_counts = np.bincount(np.concatenate(labels), minlength=len(classes)).tolist()
    return {
        "rows": len(tokens),
        "classes": dict(zip(classes, class_counts, strict=True)),
        "mean_tokens": round(float(tokens.mean()), 1),
        "most_tokens": int(tokens.max()),
        "vector_coverage": round(covered / max(int(tokens.sum()), 1), 3),
        "duplicates": len(tokens) - len(np.unique(np.concatenate(hashes))),
    }


def run(job: Job) -> None:
    blueprint = Blueprint.load(job.inputs["blueprint"])
    encoder = blueprint.encoder(job.inputs["vocabulary"], job.config)
    if "embedding" in job.inputs:  # so the model is a new one
        has_vector = np.load(job.inputs["pretrained"]).any(axis=1)
    else:
        has_vector = np.arange(blueprint.vocabulary_size) != vocabulary.UNKNOWN_ID
    overlap = json.loads(job.inputs["report"].read_text())["overlap"]

    statistics = {}
    for split in job.options["splits"]:
        facts = _describe(job.inputs[split], encoder, has_vector, blueprint.classes)
        statistics[split] = facts | {"overlap_dropped": overlap.get(split, 0)}
        _log.info("  %s: %s", split, ", ".join(f"{k} {v}" for k, v in statistics[split].items()))
    (job.output / "statistics.json").write_text(json.dumps(statistics, indent=1))
    with open_board(job.logs) as board:
        rows = [[split, *facts.values()] for split, facts in statistics.items()]
        board.table("statistics", ["split", *statistics["train"]], rows)
