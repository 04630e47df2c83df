"""Gives saved models today's graph, in place, around the weights that they have.

Usage: python -m pipelines.rebuild_graph MODEL... [--languages=en,es]

`variables/`, the model card and the manifest's scores stay as they are. A model is changed only
once its new graph has passed the serving check.
"""

import dataclasses
import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from absl import flags as absl_flags

from senti_tf.cli.main import run_command
from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.inference.manifest import Manifest, find_model


def define_flags(flags: absl_flags.FlagValues) -> None:
    about = "Languages to answer for, beside English and those that the manifest lists."
    absl_flags.DEFINE_list("languages", [], about, flag_values=flags)


def rebuild(folder: Path, more_languages: Sequence[str] = ()) -> None:
    from senti_tf.export.saved_model import export
    from senti_tf.export.stored_weights import read_parts
    from senti_tf.export.warmup import PROBES
    from senti_tf.models.blueprint import Blueprint
    from senti_tf.models.ensemble import build_ensemble
    from senti_tf.stages import exporter, fingerprints, infra_validator
    from senti_tf.text import vocabulary

    old = Manifest.load(folder)
    config, blueprint = Config(**old.config), Blueprint(**old.blueprint)
    if blueprint.languages:
        languages = list(dict.fromkeys([*blueprint.languages, *more_languages]))
        blueprint = dataclasses.replace(blueprint, languages=languages)
    encoder = blueprint.encoder(folder / "assets" / vocabulary.FILE_NAME, config)
    ensemble = build_ensemble(config, blueprint, *read_parts(folder, config.members))

    with tempfile.TemporaryDirectory() as scratch:
        built, expected = Path(scratch, "model"), Path(scratch, "expected.json")
        export(built, encoder, ensemble, config, blueprint)
        new = Manifest.load(built)
        shutil.copytree(folder / "variables", built / "variables", dirs_exist_ok=True)
        expected.write_text(json.dumps(exporter.answers(encoder, ensemble, blueprint, PROBES)))
        infra_validator.check(built, expected)

        dataclasses.replace(
            old,
            file_sizes={name: (built / name).stat().st_size for name in new.file_sizes},
            libraries=new.libraries,
            blueprint=new.blueprint,
            languages=new.languages,
            format_version=new.format_version,
            fingerprint=fingerprints.of_path(built),
        ).save(built)
        shutil.copytree(built, folder, dirs_exist_ok=True)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if not arguments:
        raise UserError("Name the models: default, fast or folders written by `senti-tf train`.")
    for folder in map(find_model, arguments):
        rebuild(folder, flags.languages)
        print(f"Rebuilt {folder}")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
