"""Rebuilds the bundled models, default and fast, under the 2017 protocol.

Usage: python -m pipelines.bundled --data=DIR --embeddings=FILE --work_dir=DIR

Needs the "teacher" extra. A rerun goes on where it stopped. The teacher and its labels are kept
in --work_dir until you delete them; everything after them is cached by content.
"""

import itertools
import sys
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.main import run_command
from senti_tf.extras import require_extra

ENCODER = "FacebookAI/roberta-base"
SEED = 1
# After distillation, one gentle pass over the gold rows gains all that more passes do.
AFTER_DISTILLING = {"epochs": 1, "batch_size": 128}
_MADE_UP_ROUNDS = 130_000
_CARD_NOTES = Path(__file__).with_name("bundled_card.md")


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "data": "The corpora: semeval/, distant/ and unlabelled/. See docs/bundled_models.md.",
        "embeddings": "Cased 300-d GloVe vectors.",
        "work_dir": "Where the teacher, its labels and the runs are kept.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    absl_flags.DEFINE_string(
        "export_dir", "saved_models", "Gets a folder per model.", flag_values=flags
    )
    absl_flags.DEFINE_list("models", ["fast", "default"], "Which to build.", flag_values=flags)


def prepare(data: Path, embeddings: Path, work: Path) -> dict[str, Any]:
    """Writes the gold and soft-label files, and returns a `Request`'s sources."""
    from pipelines import protocol
    from pipelines.teaching import corpus, made_up
    from senti_tf.data import semeval_files
    from senti_tf.data.labelled import read_soft_labels

    train_file, val_file = work / "semeval-train.jsonl", work / "semeval-validation.jsonl"
    taught_file, soft_file = work / "taught.jsonl.gz", work / "soft-labels.jsonl"
    classes = made_up.CLASSES
    train, val, held_out = protocol.split_2017(data / "semeval")
    protocol.write_gold(train_file, train)
    protocol.write_gold(val_file, val)
    if not taught_file.exists():
        require_extra("teacher", "torch", "transformers")
        from pipelines.teaching.fine_tune import fine_tune
        from pipelines.teaching.labelling import label

        if not (work / "teacher").exists():
            gold = [(row.text, row.topic, classes.index(row.label)) for row in train]
            fine_tune(ENCODER, gold, classes, work / "teacher", SEED)
        rows = corpus.transfer_rows(data, train, held_out, embeddings, SEED)
        label(str(work / "teacher"), rows, taught_file)
    taught = list(read_soft_labels(taught_file, classes))
    earlier = read_soft_labels(data / "distant/roberta_soft_labels.jsonl.gz", classes)
    made = made_up.RowMaker(taught, SEED).rows(_MADE_UP_ROUNDS)
    protocol.write_soft(soft_file, itertools.chain(taught, earlier, made), classes)

    tests = [name for task in "AC" for name in semeval_files.file_names("2017", task, "test")]
    return {
        "train": (str(train_file),),
        "val": (str(val_file),),
        "test": tuple(str(data / "semeval" / name) for name in tests),
        "soft_labels": str(soft_file),
        "embeddings": str(embeddings),
    }


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    from senti_tf.stages import pusher
    from senti_tf.stages.request import Request, choose_config
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    work = Path(flags.work_dir)
    with exclusive(work):
        sources = prepare(Path(flags.data), Path(flags.embeddings), work)
        for name in flags.models:
            export_dir = Path(flags.export_dir, name)
            request = Request(choose_config(name, None, AFTER_DISTILLING), **sources)
            candidate = Pipeline(request, work / "runs").run(export_dir)
            pusher.push(candidate, export_dir, _CARD_NOTES.read_text(encoding="utf-8"))


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
