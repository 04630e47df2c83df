"""`senti_tf.load_keras`: a saved model, rebuilt as a Keras model that can be trained further."""

from pathlib import Path

import keras

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.export.stored_weights import read_parts
from senti_tf.inference.manifest import Manifest, find_model
from senti_tf.layers.packed.inputs import EncodeText
from senti_tf.models.blueprint import Blueprint
from senti_tf.models.ensemble import build_members, vote_on
from senti_tf.text import vocabulary


def load_keras(model: str | Path = "default", topics: bool = False) -> keras.Model:
    """From string [batch] to probabilities, float32 [batch, classes], as `senti_tf.load` gives.

    With `topics` it takes two inputs, `text` and `topic`. Its networks are trainable, with word
    vectors in float32; word2vec Bayes, the topic's word vectors and the vote are fixed. It
    answers for any language.
    """
    folder = find_model(model)
    manifest = Manifest.load(folder)
    config, blueprint = Config(**manifest.config), Blueprint(**manifest.blueprint)
    if topics and not blueprint.follows_topics:
        raise UserError(f"The model in {folder} was trained without topics. Leave `topics` out.")

    names = ["text", "topic"] if topics else ["text"]
    inputs = [keras.Input((), dtype="string", name=name) for name in names]
    words = folder / "assets" / vocabulary.FILE_NAME
    encode = EncodeText(
        words.read_text(encoding="utf-8"),
        config.modern_text,
        bool(blueprint.positions),
        vocabulary.grammar_beside(words),
        blueprint.languages,
        name="encode",
    )

    member_weights, topic_table, vote = read_parts(folder, config.members)
    members = build_members(config, blueprint, member_weights)
    outputs = vote_on(encode(*inputs), members, topic_table, vote, config.vote_shortcut)
    return keras.Model(inputs if topics else inputs[0], outputs["probabilities"], name="senti_tf")
