"""A model of each released format version must open, predict and fine-tune in every later release.

Never regenerate these fixtures: add a folder when the format changes.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

import senti_tf
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import Manifest
from senti_tf.layers.soft_vote import Vote
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.models.ensemble import build_ensemble
from senti_tf.stages.request import choose_config
from tests import samples

RELEASED = sorted(Path(__file__).with_name("released_formats").iterdir())


@pytest.mark.parametrize("name", [*RELEASED, "fast"], ids=lambda name: Path(name).name)
def test_vote_shares_are_the_stored_weights(name):
    model = senti_tf.load(name)
    stored = read_weights(model.path, "ensemble")["vote__shares"]
    assert model.vote_shares == pytest.approx(
        dict(zip(model.members, stored / stored.sum(), strict=True))
    )


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_predicts_and_fine_tunes(folder, tmp_path):
    answers = json.loads((folder / "answers.json").read_text())
    model = senti_tf.load(folder, any_language=True)
    result = model.predict(answers["texts"], answers["topics"])
    np.testing.assert_allclose(result.probabilities, answers["probabilities"], atol=1e-5)
    vote = model.predict_members(answers["texts"], answers["topics"], with_vote=True)["vote"]
    np.testing.assert_allclose(vote, answers["probabilities"], atol=1e-5)

    # Today's layers must give the stored weights the same meaning, or fine-tuning starts wrong.
    config, around = choose_config(None, model.path, {}), read_weights(model.path, "ensemble")
    blueprint = Blueprint(**model.manifest.blueprint)
    ensemble = build_ensemble(
        config,
        blueprint,
        {member: read_weights(model.path, member) for member in model.members},
        around["topic_vector__table"],
        Vote(*(around[f"vote__{name}"] for name in Vote._fields)),
    )
    encoder = blueprint.encoder(model.path / "assets/vocabulary.tsv", config)
    rebuilt = apply(
        ensemble, encoder(*map(tf.constant, (answers["texts"], answers["topics"])))._asdict()
    )
    np.testing.assert_allclose(rebuilt["probabilities"], answers["probabilities"], atol=1e-5)

    flipped = samples.rows(names={"negative": "positive", "positive": "negative"})
    train = samples.write(tmp_path / "mine.csv", flipped)
    # Format 1 has no language check, and learns Spanish here. The later fixture knows it already.
    if not model.manifest.languages:
        words = {"negative": "great", "neutral": "here", "positive": "awful"}
        spanish = [
            {"text": f"{text}, {word}", "label": label}
            for text in samples.SPANISH
            for label, word in words.items()
        ]
        train = samples.write(tmp_path / "mine.csv", flipped + spanish)
    trained = senti_tf.train(train, init_from=folder, run_dir=tmp_path, epochs=3)
    assert trained.metrics["before"]["recall"] < 0.5 < 0.9 < trained.metrics["validation"]["recall"]
    unseen = ["Nunca vuelvo a comprar aquí", "I love it", "Das Zimmer war schmutzig", "Это ужасно"]
    assert senti_tf.load(trained).predict(unseen).other_language.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_has_todays_interfaces(folder):
    model, texts = senti_tf.load(folder), ["the teas are great", samples.SPANISH[0]]
    assert model.predict(texts).language == ["en", "es"]
    assert model.tokenize(texts, "tea").in_mention[0].as_py() == [False, True, False, False]
    overall = model.predict_members(texts, with_vote=True)["vote"]
    np.testing.assert_allclose(overall, model.predict(texts).probabilities, atol=1e-5)
    effects, scores = dict(model.explain(texts[:1])[0]), model.predict([texts[0], ""]).scores
    assert sum(effects.values()) == pytest.approx(scores[0] - scores[1], abs=1e-5)


def test_a_script_that_format_2_named_becomes_its_languages(tmp_path):
    folder = shutil.copytree(RELEASED[1] / "1", tmp_path / "1")
    manifest = json.loads((file := folder / "assets.extra/manifest.json").read_text())
    file.write_text(json.dumps(manifest | {"languages": ["en", "Han and kana", "nb", "hi-Latn"]}))
    assert Manifest.load(folder).blueprint["languages"] == ["en", "zh", "ja", "no", "hi-Latn"]
