"""Trains a model, or fine-tunes one, and publishes it if it passes its checks.

Usage: senti-tf train --train=FILE[,FILE] --run_dir=DIR [--preset=P | --init_from=MODEL]

A data flag also takes tfds:NAME/SPLIT. Every setting of the presets is a flag; the values in
brackets are those of published, paper, default and fast.
"""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.figures import aligned
from senti_tf.cli.flags import define_read_flags, read_options
from senti_tf.cli.terminal import printable
from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.export.model_card import baseline_note, change_rows, score_rows
from senti_tf.inference.manifest import find_model
from senti_tf.presets import PRESETS
from senti_tf.reports.text_table import TextTable
from senti_tf.stages.request import ROLES, Request, choose_config, run_folders

_LISTS = {
    "train": "Labelled files to learn from.",
    "val": "Labelled files that choose epochs and the vote. Split off --train if left out.",
    "test": "Labelled files to report scores on.",
}
_STRINGS = {
    "distant": "Texts with noisy labels, or with emoticons and no labels, to pretrain on.",
    "soft_labels": "Texts with a teacher's class probabilities, to distil.",
    "embeddings": "A word2vec or GloVe file, or a gensim-data name. Learnt if left out.",
    "init_from": 'A model to fine-tune: "default", "fast" or a folder.',
    "run_dir": "The folder for cached stages and TensorBoard logs.",
    "export_dir": "Where model versions go; <run_dir>/model if left out.",
}
_DEFINE = {
    bool: absl_flags.DEFINE_boolean,
    int: absl_flags.DEFINE_integer,
    float: absl_flags.DEFINE_float,
    str: absl_flags.DEFINE_string,
    tuple: absl_flags.DEFINE_list,
}


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def define_config_flags(flags: absl_flags.FlagValues) -> None:
    for field in dataclasses.fields(Config):
        values = " | ".join(_shown(getattr(preset, field.name)) for preset in PRESETS.values())
        define: Any = _DEFINE[type(field.default)]
        define(field.name, None, f"{field.metadata['about']} [{values}]", flag_values=flags)


def config_changes(flags: absl_flags.FlagValues) -> dict[str, Any]:
    changes = {field.name: flags[field.name].value for field in dataclasses.fields(Config)}
    if widths := changes["cnn_widths"]:
        changes["cnn_widths"] = [int(width) if width.isdecimal() else width for width in widths]
    return {name: value for name, value in changes.items() if value is not None}


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in _LISTS.items():
        absl_flags.DEFINE_list(name, [], about, flag_values=flags)
    for name, about in _STRINGS.items():
        absl_flags.DEFINE_string(name, None, about, flag_values=flags)
    about = "The recipe; default if left out."
    absl_flags.DEFINE_enum("preset", None, list(PRESETS), about, flag_values=flags)
    define_read_flags(flags, without=())
    define_config_flags(flags)


def read_request(flags: absl_flags.FlagValues, arguments: list[str]) -> tuple[Request, Path, Path]:
    """What the flags ask for, the run's folder, and the folder for model versions."""
    if arguments:
        raise UserError(f'Unexpected argument "{arguments[0]}". Name files with --train=FILE,FILE.')
    for name in ("train", "run_dir"):
        if not flags[name].value:
            raise UserError(
                f"--{name} is missing. Usage: senti-tf train --train=FILE --run_dir=DIR"
            )
    base = find_model(flags.init_from) if flags.init_from else None
    config = choose_config(flags.preset, base, config_changes(flags))
    sources: dict[str, Any] = {role: flags[role].value for role in [*ROLES, "embeddings"]}
    request = Request(config, **sources, base=base, read_options=read_options(flags))
    return request, *run_folders(flags.run_dir, flags.export_dir)


def print_scores(metrics: Mapping[str, Any], model_dir: Path) -> None:
    tables = filter(None, [score_rows(metrics), change_rows(metrics)])
    print(*(aligned(TextTable(header, rows)) for header, *rows in tables), sep="\n\n")
    print(*baseline_note(metrics), printable(f"Model: {model_dir}"), sep="\n")


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    request, run_dir, export_dir = read_request(flags, arguments)  # fails before TensorFlow loads

    from senti_tf.stages.api import run_and_push
    from senti_tf.stages.runner import exclusive

    with exclusive(run_dir):
        trained = run_and_push(request, run_dir, export_dir)
    print_scores(trained.metrics, trained.model_dir)
