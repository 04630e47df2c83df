import random

import keras
import numpy as np
import pytest
import tensorflow as tf

from senti_tf import UserError
from senti_tf.config import Config
from senti_tf.models import register_member, weights
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.models.registry import build_network
from tests import samples

BLUEPRINT = Blueprint(["a", "b"], vocabulary_size=9, embedding_dim=4)
BATCH = {"ids": tf.range(5), "lengths": tf.constant([3, 0, 2]), "positions": None}
pytestmark = pytest.mark.usefixtures("forget_members")


def unseeded_body(words):
    hidden = keras.layers.Dense(6)(keras.layers.Dropout(0.5)(keras.layers.Dense(6)(words)))
    return keras.layers.GlobalAveragePooling1D()(hidden)


@pytest.mark.parametrize("member", ["cnn", "lstm", "mine"])
def test_the_seed_alone_fixes_weights_and_dropout(member):
    register_member("mine", unseeded_body)

    def build(seed):
        random.random()
        callers_state = random.getstate()
        model = build_network(member, Config(seed=seed, **samples.TINY), BLUEPRINT)
        logits = apply(model, BATCH, training=True).numpy()
        assert random.getstate() == callers_state
        assert np.isfinite(logits).all()
        assert len(weights.extract(model)) == len(model.weights)
        return weights.extract(model) | {"logits": logits}

    first, again, other = build(1), build(1), build(2)
    np.testing.assert_equal(again, first)
    drawn = [name for name, values in first.items() if values.any()]
    assert weights.TABLE in drawn
    assert not [name for name in drawn if np.array_equal(first[name], other[name])]


def test_a_name_is_a_member_only_once_registered():
    with pytest.raises(UserError, match=r'"mine".*register_member'):
        Config(members=("cnn", "mine"))
    register_member("mine", unseeded_body)
    assert Config(members=("cnn", "mine")).members == ("cnn", "mine")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"name": "cnn"}, "cannot be called"),
        ({"name": "vote"}, "cannot be called"),
        ({"name": "../mine"}, "cannot be called"),
        ({"body": keras.layers.Flatten()}, "Pass a function"),
        ({"body": lambda words: words}, r"\[batch, features\]"),
        ({"optimizer": "sgd"}, "adadelta"),
        ({"max_tokens": 0}, "max_tokens=0"),
    ],
)
def test_mistakes_name_their_remedy(mistake, message):
    with pytest.raises(UserError, match=message):
        register_member(**{"name": "mine", "body": unseeded_body} | mistake)
        build_network("mine", Config(), BLUEPRINT)
