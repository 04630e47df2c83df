"""Writes the SavedModel, which goes from raw strings to the vote."""

import dataclasses
import importlib.metadata
import shutil
from pathlib import Path

import keras
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.export.graph_edits import edit_saved_graph
from senti_tf.export.signatures import build_signatures, inputs_by_signature
from senti_tf.export.warmup import write_warmup
from senti_tf.inference.manifest import EXTRAS, Manifest
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.text import language_evidence, vocabulary
from senti_tf.text.encoder import TextEncoder

_LIBRARIES = ("tensorflow", "keras", "gensim", "numpy")


def export(
    folder: Path, encoder: TextEncoder, ensemble: keras.Model, config: Config, blueprint: Blueprint
) -> None:
    # Tracking the bare variables, and no Keras object, puts each in the checkpoint once, under a
    # name of our own, in a way that a graph session can restore.
    root = tf.Module()
    root.lookup = encoder.lookup
    root.parts = {
        model.name: {name: variable.value for name, variable in weights.variables(model).items()}
        for model in [ensemble, *map(ensemble.get_layer, config.members)]
    }
    signatures = build_signatures(encoder, ensemble, config, blueprint)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    tf.saved_model.save(root, str(folder), signatures, options)
    edit_saved_graph(folder)
    (folder / "fingerprint.pb").unlink(missing_ok=True)  # it describes the graph before the edit
    grammar = folder / "assets" / vocabulary.GRAMMAR_FILE.name
    grammar.write_text(encoder.lookup.vocabulary.grammar, "utf-8", newline="\n")

    files = sorted(path for path in folder.rglob("*") if path.is_file())
    (folder / EXTRAS).mkdir()
    Manifest(
        classes=blueprint.classes,
        config=dataclasses.asdict(config),
        blueprint=dataclasses.asdict(blueprint),
        file_sizes={path.relative_to(folder).as_posix(): path.stat().st_size for path in files},
        libraries={name: importlib.metadata.version(name) for name in _LIBRARIES},
        languages=blueprint.languages,
    ).save(folder)
    write_warmup(folder, inputs_by_signature(blueprint))
    if blueprint.languages:
        shutil.copyfile(language_evidence.NOTICE, folder / EXTRAS / language_evidence.NOTICE.name)
