"""Rebuilds the bundled models, default and fast.

Usage: python -m pipelines.bundled --data=DIR --start=DIR --work_dir=DIR

Needs the "teacher" and "languages" extras. A rerun goes on where it stopped.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from absl import flags as absl_flags

from pipelines.bundled import steps
from senti_tf.cli.main import run_command
from senti_tf.errors import UserError

_TEACHING: dict[str, Callable[[steps.Build], None]] = {
    "gather": steps.gather_texts,
    "label_native": partial(steps.label, part="native"),
    "label_scoreboard": partial(steps.label, part="scoreboard"),
    "label_from_start": steps.label_from_start,
    "pieces": steps.choose_pieces,
}
_MODELS = ("fast", "default")


def define_flags(flags: absl_flags.FlagValues) -> None:
    steps.define_flags(flags)
    about = "For each model's folder."
    absl_flags.DEFINE_string("export_dir", "saved_models", about, flag_values=flags)
    absl_flags.DEFINE_list("steps", [*_TEACHING, *_MODELS], "Which to run.", flag_values=flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if unknown := [name for name in flags.steps if name not in [*_TEACHING, *_MODELS]]:
        raise UserError(f'--steps: there is no step "{unknown[0]}". See --help.')
    build = steps.Build.from_flags(flags)
    for name in flags.steps:
        if name in _TEACHING:
            _TEACHING[name](build)
        else:
            from pipelines.bundled import students

            students.train(build, name, Path(flags.export_dir, name))


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
