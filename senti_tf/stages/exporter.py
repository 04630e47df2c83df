"""Exporter: the SavedModel, in `Format-Serving/`.

Also outputs `expected.json`, the Keras models' answers for InfraValidator to compare with.
"""

import json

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


def run(job: Job) -> None:
    config, ensemble = Config(**vars(job.config)), load_ensemble(job)
    blueprint = Blueprint.load(job.inputs["blueprint"])
    encoder = TextEncoder(
        job.inputs["vocabulary"],
        config.modern_text,
        bool(blueprint.positions),
        bool(blueprint.topic_dim),
    )
    export(job.output / MODEL, encoder, ensemble, config, blueprint)

    sample = next(records.text_batches(job.inputs["val"], _VALIDATION_PROBES))
    probes = {name: tf.concat([PROBES[name], sample[name]], 0) for name in PROBES}
    calls = {"serving_default": ["text"]}
    if blueprint.follows_topics:
        calls["topic"] = ["text", "topic"]
    expected = {}
    for signature, names in calls.items():
        encoded = encoder(*(probes[name] for name in names))
        expected[signature] = {
            "inputs": {name: [text.decode() for text in probes[name].numpy()] for name in names},
            "probabilities": apply(ensemble, encoded._asdict())["probabilities"].numpy().tolist(),
        }
    (job.output / "expected.json").write_text(json.dumps(expected))
