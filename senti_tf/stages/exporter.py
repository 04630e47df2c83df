"""Exporter: the SavedModel, in `Format-Serving/`.

Also outputs `expected.json`, the Keras models' answers for InfraValidator to compare with.
"""

import json
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.datasets import records
from senti_tf.export.saved_model import export
from senti_tf.export.warmup import PROBES
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.stages.runner import Job
from senti_tf.stages.voter import load_ensemble
from senti_tf.text.encoder import TextEncoder

CONFIG_GROUPS = Config.groups()  # the manifest records every field
MODEL = "Format-Serving"
_VALIDATION_PROBES = 100


def answers(
    encoder: TextEncoder, ensemble: keras.Model, blueprint: Blueprint, probes: Mapping[str, Any]
) -> dict[str, Any]:
    """The content of `expected.json`, for columns of `text` and `topic`."""
    calls = {"serving_default": ["text"]}
    if blueprint.follows_topics:
        calls["topic"] = ["text", "topic"]
    expected = {}
    for signature, names in calls.items():
        columns = {name: tf.convert_to_tensor(probes[name]) for name in names}
        encoded = encoder(*columns.values())
        expected[signature] = {
            "inputs": {name: [text.decode() for text in columns[name].numpy()] for name in names},
            "probabilities": apply(ensemble, encoded._asdict())["probabilities"].numpy().tolist(),
        }
    return expected


def run(job: Job) -> None:
    config, ensemble = Config(**vars(job.config)), load_ensemble(job)
    blueprint = Blueprint.load(job.inputs["blueprint"])
    encoder = blueprint.encoder(job.inputs["vocabulary"], config)
    export(job.output / MODEL, encoder, ensemble, config, blueprint)

    sample = next(records.text_batches(job.inputs["val"], _VALIDATION_PROBES))
    probes = {name: tf.concat([PROBES[name], sample[name]], 0) for name in PROBES}
    expected = answers(encoder, ensemble, blueprint, probes)
    (job.output / "expected.json").write_text(json.dumps(expected))
