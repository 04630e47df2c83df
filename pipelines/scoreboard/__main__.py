"""Prints accuracy on many kinds of text as Markdown tables, a column for each model or peer.

python -m pipelines.scoreboard --data=DIR [--models=default,fast] [--split=test|dev]
    [--peers=VADER,fastText] [--teacher_answers=FILE]

Choose between models with --split=dev, which shows no figure of a test file.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from absl import flags as absl_flags

import senti_tf
from pipelines.scoreboard import answers, sets
from pipelines.scoreboard.tables import print_tables
from senti_tf.cli.main import run_command
from senti_tf.errors import UserError

_PEERS = ("VADER", "fastText")


def define_flags(flags: absl_flags.FlagValues) -> None:
    about = "Holds domains/, probes/ and semeval/."
    absl_flags.DEFINE_string("data", None, about, flags, required=True)
    absl_flags.DEFINE_list("models", ["default", "fast"], "Names or folders.", flags)
    absl_flags.DEFINE_enum("split", "test", sets.SPLITS, "The files to score.", flags)
    absl_flags.DEFINE_list("peers", [], f"Any of {', '.join(_PEERS)}.", flags)
    about = "How long fastText searches for its settings. Its last trial may run over."
    absl_flags.DEFINE_integer("autotune_seconds", 120, about, lower_bound=1, flag_values=flags)
    about = "Where fastText's model is kept. One that is there is not trained again."
    absl_flags.DEFINE_string("fasttext", "runs/fasttext.bin", about, flags)
    about = "A teacher's soft labels for `pipelines.scoreboard.sets.questions`."
    absl_flags.DEFINE_string("teacher_answers", None, about, flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if arguments:
        raise UserError(f'Unexpected argument "{arguments[0]}". Name models with --models.')
    if unknown := [name for name in flags.peers if name not in _PEERS]:
        raise UserError(f'--peers: there is no "{unknown[0]}". Choose from {", ".join(_PEERS)}.')
    if not (flags.models or flags.peers or flags.teacher_answers):
        raise UserError("There is nothing to score. Give --models, --peers or --teacher_answers.")
    rows = sets.load(Path(flags.data), flags.split)
    questions = rows.questions()
    print_tables(rows, {name: system(questions) for name, system in _systems(flags)})


def _systems(flags: absl_flags.FlagValues) -> Iterator[tuple[str, answers.System]]:
    """fastText comes last, so that a mistake in another flag shows before its long training."""
    for name in flags.models:
        yield name, answers.from_model(senti_tf.load(name))
    if flags.teacher_answers:
        yield "Teacher", answers.from_file(Path(flags.teacher_answers))
    if flags.peers:
        from pipelines.scoreboard import peers  # only they need the `benchmark` extra

        if "VADER" in flags.peers:
            yield "VADER", peers.vader
        if "fastText" in flags.peers:
            where = Path(flags.data), Path(flags.fasttext)
            yield (
                "fastText",
                peers.from_fasttext(peers.tuned_fasttext(*where, flags.autotune_seconds)),
            )


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
