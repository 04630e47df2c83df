"""Rebuilds the bundled models, default and fast, under the 2017 protocol.

Usage: python -m pipelines.bundled --data=DIR --embeddings=FILE --work_dir=DIR

Needs the "teacher" extra. A rerun goes on where it stopped. The teacher and its labels are kept
in --work_dir until you delete them; everything after them is cached by content.
"""

import itertools
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from pipelines import protocol
from pipelines.teaching.made_up import CLASSES, RowMaker
from senti_tf.cli.main import run_command
from senti_tf.datasets import semeval_files
from senti_tf.datasets.labelled import SoftExample, read_soft_labels
from senti_tf.extras import require_extra
from senti_tf.stages import fingerprints

ENCODER = "FacebookAI/roberta-base"
SEED = 1
# After distillation, more than one pass over the gold rows only does harm.
AFTER_DISTILLING: dict[str, Any] = {"epochs": 1, "batch_size": 128}
_MADE_UP_ROUNDS = 36_000
# A CNN that sees three words at a time needs more examples of negation than the LSTM does.
_MORE_PARTS = {"fast": ("negations",)}
_NEGATION_PAIRS = 12_000
_TAUGHT = ("real", "reworded")
SOFT_PARTS = (*_TAUGHT, "earlier", "made-up")
_CARD_NOTES = Path(__file__).with_name("bundled_card.md")


def define_source_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "data": "The corpora: semeval/, distant/ and unlabelled/. See docs/bundled_models.md.",
        "embeddings": "Cased 300-d GloVe vectors.",
        "work_dir": "Where the teacher, its labels and the runs are kept.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_source_flags(flags)
    absl_flags.DEFINE_string(
        "export_dir", "saved_models", "For each model's folder.", flag_values=flags
    )
    absl_flags.DEFINE_list("models", ["fast", "default"], "Which to build.", flag_values=flags)


def write_soft_labels(data: Path, work: Path, parts: Sequence[str]) -> str:
    taught = {part: list(read_soft_labels(work / f"{part}.jsonl.gz", CLASSES)) for part in _TAUGHT}
    maker = RowMaker([*itertools.chain(*taught.values())], SEED)
    rows: dict[str, Iterable[SoftExample]] = {
        **taught,
        "earlier": read_soft_labels(data / "distant/roberta_soft_labels.jsonl.gz", CLASSES),
        "made-up": maker.rows(_MADE_UP_ROUNDS),
        "negations": maker.negations(_NEGATION_PAIRS),
    }
    chosen = itertools.chain(*(rows[part] for part in parts))
    return str(protocol.write_soft(work / f"{'+'.join(parts)}.jsonl", chosen, CLASSES))


def prepare(data: Path, embeddings: Path, work: Path) -> dict[str, Any]:
    """Writes the gold and soft-label files, and returns a `Request`'s sources."""
    train, val, held_out = protocol.split_2017(data / "semeval")
    if not all((work / f"{part}.jsonl.gz").exists() for part in _TAUGHT):
        require_extra("teacher", "torch", "transformers")
        from pipelines.teaching import corpus, fine_tune, labelling

        if not (work / "teacher").exists():
            gold = [(row.text, row.topic, CLASSES.index(row.label)) for row in train]
            fine_tune.fine_tune(ENCODER, gold, CLASSES, work / "teacher", SEED)
        for part, rows in corpus.transfer_rows(data, train, held_out, embeddings, SEED).items():
            labelling.label(str(work / "teacher"), rows, work / f"{part}.jsonl.gz")

    longer_vectors = work / f"vectors-{fingerprints.of_path(embeddings)}.bin"
    if not longer_vectors.exists():
        require_extra("teacher", "torch", "transformers")
        from pipelines.teaching import word_vectors

        word_vectors.lengthen(embeddings, ENCODER, longer_vectors)

    tests = [name for task in "AC" for name in semeval_files.file_names("2017", task, "test")]
    return {
        "train": (str(protocol.write_gold(work / "semeval-train.jsonl", train)),),
        "val": (str(protocol.write_gold(work / "semeval-validation.jsonl", val)),),
        "test": tuple(str(data / "semeval" / name) for name in tests),
        "soft_labels": write_soft_labels(data, work, SOFT_PARTS),
        "embeddings": str(longer_vectors),
    }


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    from senti_tf.stages import pusher
    from senti_tf.stages.request import Request, choose_config
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    work, data = Path(flags.work_dir), Path(flags.data)
    with exclusive(work):
        shared = prepare(data, Path(flags.embeddings), work)
        for name in flags.models:
            sources = dict(shared)
            if more := _MORE_PARTS.get(name):
                sources["soft_labels"] = write_soft_labels(data, work, SOFT_PARTS + more)
            export_dir = Path(flags.export_dir, name)
            request = Request(choose_config(name, None, AFTER_DISTILLING), **sources)
            candidate = Pipeline(request, work / "runs").run(export_dir)
            pusher.push(candidate, export_dir, _CARD_NOTES.read_text(encoding="utf-8"))


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
