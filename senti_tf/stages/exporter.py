"""Exporter: the SavedModel, in `Format-Serving/`.

Also outputs `expected.json`, the Keras models' answers for InfraValidator to compare with.
"""

import json
import logging
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.datasets import records
from senti_tf.export.saved_model import export, serving_encoder
from senti_tf.export.warmup import PROBES
from senti_tf.inference.manifest import Manifest
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.stages.runner import Job
from senti_tf.stages.voter import load_ensemble
from senti_tf.text import language
from senti_tf.text.encoder import TextEncoder

CONFIG_GROUPS = Config.groups()  # the manifest records every field
MODEL = "Format-Serving"
_VALIDATION_PROBES = 100
_log = logging.getLogger(__name__)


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


def _languages(job: Job) -> list[str]:
    before = Manifest.load(job.inputs["base"]).languages if "base" in job.inputs else []
    texts = (batch["text"] for batch in records.text_batches(job.inputs["train"]))
    languages = language.languages_learnt(texts, before)
    if languages != [language.ENGLISH]:
        _log.info("  The model will answer for these languages: %s.", ", ".join(languages))
    return languages


def run(job: Job) -> None:
    config, ensemble = Config(**vars(job.config)), load_ensemble(job)
    blueprint = Blueprint.load(job.inputs["blueprint"])
    languages = _languages(job) if config.modern_text else []
    encoder = serving_encoder(job.inputs["vocabulary"], config, blueprint, languages)
    export(job.output / MODEL, encoder, ensemble, config, blueprint)

    sample = next(records.text_batches(job.inputs["val"], _VALIDATION_PROBES))
    probes = {name: tf.concat([PROBES[name], sample[name]], 0) for name in PROBES}
    expected = answers(encoder, ensemble, blueprint, probes)
    (job.output / "expected.json").write_text(json.dumps(expected))
