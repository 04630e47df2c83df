"""Trains `fast` again without one part of its recipe at a time, and scores it on validation data.

Usage: python -m pipelines.ablation --data=DIR --embeddings=FILE --work_dir=DIR

The flags are those of pipelines.bundled, whose teacher labels it reuses.
"""

import sys
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from pipelines import bundled
from senti_tf.cli.main import run_command

# One pass over the teacher's labels, where the bundled models take several, keeps this quick.
_BASE: dict[str, Any] = bundled.AFTER_DISTILLING | {"distil_epochs": 1}
VARIANTS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "the non-linear map": {"distil_adapter_units": 0},
    "RoBERTa's word vectors": {"given_vectors": True},
    "Muon": {"distil_muon_rate": 0.0},
    "both maps of pretrained vectors": {"adapt_vectors": False},
    "places beside the mention": {"mark_mentions": False},
    "those, and modern text": {"mark_mentions": False, "modern_text": False},
    "shared identity vectors": {"tie_identities": False},
    "reworded tweets": {"left_out": "reworded"},
    "the earlier teacher's labels": {"left_out": "earlier"},
    "made-up rows": {"left_out": "made-up"},
    "all teacher labels and made-up rows": {"soft_labels": None, "epochs": 2},
}
_BEHAVIOURS = ("two_targets", "negation", "trailing_emoji", "hashtags", "swapped")


def define_flags(flags: absl_flags.FlagValues) -> None:
    bundled.define_source_flags(flags)
    absl_flags.DEFINE_multi_enum(
        "without", [*VARIANTS], [*VARIANTS], "A row to run. Repeat it for more.", flag_values=flags
    )


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    import numpy as np

    import senti_tf
    from pipelines.behaviour.suite import pass_rates
    from senti_tf.datasets.labelled import open_labelled
    from senti_tf.evaluation.grading import grade
    from senti_tf.stages.request import Request, choose_config
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    work, data = Path(flags.work_dir), Path(flags.data)
    header = ["Without", "Overall recall", "Topic recall", "Log loss", *_BEHAVIOURS]
    print(f"| {' | '.join(header).replace('_', ' ')} |\n{'|---' * len(header)}|")
    with exclusive(work):
        whole = bundled.prepare(data, Path(flags.embeddings), work)
        has_topic = np.array([bool(row.topic) for row in open_labelled(whole["val"][0])])
        for name in flags.without:
            changes, sources = {**_BASE, **VARIANTS[name]}, dict(whole)
            sources["soft_labels"] = changes.pop("soft_labels", whole["soft_labels"])
            if changes.pop("given_vectors", False):
                sources["embeddings"] = flags.embeddings
            if left_out := changes.pop("left_out", None):
                parts = [part for part in bundled.SOFT_PARTS if part != left_out]
                sources["soft_labels"] = bundled.write_soft_labels(data, work, parts)
            request = Request(choose_config("fast", None, changes), **sources)
            candidate = Pipeline(request, work / "runs").run()

            saved, classes = np.load(candidate.evaluation / "val.npz"), candidate.manifest.classes
            cells = [
                f"{grade(saved['gold'][rows], saved['vote'][rows], classes).scores['recall']:.3f}"
                for rows in (~has_topic, has_topic)
            ]
            gold = saved["gold"]
            losses = -np.log(saved["vote"][np.arange(len(gold)), gold])
            cells.append(f"{np.average(losses, weights=1 / np.bincount(gold)[gold]):.3f}")
            rates = pass_rates(senti_tf.load(candidate.model))
            for prefix in _BEHAVIOURS:
                passed, total = np.sum([rates[g] for g in rates if g.startswith(prefix)], axis=0)
                cells.append(f"{passed / total:.0%}")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
