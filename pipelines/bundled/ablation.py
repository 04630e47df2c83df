"""Trains a short `fast` without one part of its recipe at a time, and scores it on the dev files.

Usage: python -m pipelines.bundled.ablation --data=DIR --embeddings=FILE --work_dir=DIR

The flags are those of pipelines.bundled, whose teacher labels it reuses.
"""

import dataclasses
import random
import sys
from typing import Any

from absl import flags as absl_flags

import senti_tf
from pipelines.bundled import steps, students
from pipelines.bundled.gold import Gold
from pipelines.markdown import print_table
from pipelines.scoreboard import answers, sets
from pipelines.scoreboard.tables import Column
from senti_tf.cli.main import run_command
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.runner import exclusive
from senti_tf.stages.wiring import Pipeline

# An eighth of the labels, and one pass where `fast` takes several, keep this quick.
_ONE_IN = 8
_SHORT: dict[str, Any] = students.SETTINGS["fast"] | {
    "distil_epochs": 1,
    "pretrain_batch_size": 512,
}
_SHOWN = {
    "Scoreboard": "**Scoreboard**",
    "Probes": "**Probe score**",
    "MAMS": "mams",
    "Long reviews": "long_reviews",
    "CheckList": "CheckList cases passed",
    "Wording": "Kinds of wording, mean",
}


@dataclasses.dataclass(frozen=True)
class Variant:
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    left_out: tuple[str, ...] = ()  # of `students.SOFT_PARTS`


VARIANTS = {
    "nothing": Variant(),
    "passages": Variant({"passage_tokens": 0}),
    "places beside the mention": Variant({"mark_mentions": False}),
    "generated texts": Variant(left_out=("generated",)),
    "made-up rows": Variant(left_out=("made-up",)),
    "all but the gold rows": Variant({"epochs": 3}, students.SOFT_PARTS),
}


def define_flags(flags: absl_flags.FlagValues) -> None:
    steps.define_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    build, chance = steps.Build.from_flags(flags), random.Random(steps.SEED)
    sources = students.sources(build)
    del sources["test"]
    soft = students.soft_labels(build, Gold.read(build.data))
    soft = {part: chance.sample(own, len(own) // _ONE_IN) for part, own in soft.items()}
    dev, table = sets.load(build.data, "dev"), []
    with exclusive(folder := build.work / "ablation"):
        for name, variant in VARIANTS.items():
            kept = [own for part, own in soft.items() if part not in variant.left_out]
            file = folder / "soft_labels.jsonl"
            sources["soft_labels"] = students.write_shuffled(file, kept) if kept else None
            config = choose_config("fast", None, _SHORT | variant.settings)
            candidate = Pipeline(Request(config, **sources), folder).run()
            given = answers.from_model(senti_tf.load(candidate.model))(dev.questions())
            cells = {cell.row: cell for own in Column(dev, given).tables().values() for cell in own}
            table.append([name, *(str(cells[row]) for row in _SHOWN.values())])
    print_table(["Without", *_SHOWN], table)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
