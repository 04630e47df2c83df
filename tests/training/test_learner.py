import numpy as np
import pytest
import tensorflow as tf

from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.models.registry import build_network
from senti_tf.presets import PRESETS
from senti_tf.text.vocabulary import RESERVED
from senti_tf.training.learner import Learner

BATCH = {
    "ids": tf.constant([1, 2, 3, 4]),
    "positions": tf.constant([0, 0, 0, 0]),
    "lengths": tf.constant([3, 1]),
    "target": tf.constant([[1.0, 0], [0, 1]]),
    "kind": tf.constant([0, 0]),
}


def learner_with(distilling=False, batch=BATCH, **changes):
    config = PRESETS["fast"].changed(changes)
    blueprint = Blueprint(["a", "b"], vocabulary_size=len(RESERVED) + 5, embedding_dim=8)
    model = build_network("cnn", config, blueprint)
    spec = tf.nest.map_structure(tf.TensorSpec.from_tensor, batch)
    return Learner(model, config, spec, np.zeros(0), np.ones((1, 2)), 10, 1.0, distilling)


@pytest.mark.parametrize(("distilling", "steps_with_dropout"), [(True, 9), (False, 10)])
def test_only_a_student_ends_without_dropout(distilling, steps_with_dropout):
    learner = learner_with(distilling, embedding_dropout=0.5, word_dropout=0)
    losses, noisy = [], []
    for _ in range(10):
        clean = tf.nn.softmax_cross_entropy_with_logits(BATCH["target"], learner.logits(BATCH))
        losses.append(np.mean(clean))
        noisy.append(not np.isclose(learner.step(BATCH), losses[-1], rtol=1e-5))
    assert noisy == [True] * steps_with_dropout + [False] * (10 - steps_with_dropout)
    assert losses[-1] < losses[0]


def test_no_word_is_dropped_from_a_row_that_forbids_it():
    def first_loss(word_dropout, drops_words):
        batch = BATCH | {"ids": BATCH["ids"] + len(RESERVED), "drops_words": drops_words}
        batch["target"] *= [[1], [0]]
        return float(learner_with(batch=batch, word_dropout=word_dropout).step(batch))

    spared, dropped = (first_loss(0.99, tf.constant(rows)) for rows in ([0.0, 1], [1.0, 0]))
    assert first_loss(0, tf.ones(2)) == spared != dropped


def test_averaged_weights_are_validated_and_kept_but_not_trained_from():
    plain, averaging = (learner_with(averaged_epochs=epochs) for epochs in (1, 2))
    epochs = []
    for epoch in (1, 2, 3):
        for learner in (plain, averaging):
            learner.step(BATCH)
            learner.averaged.add_epoch(epoch)
        epochs.append(plain.current_weights())

    averaged = averaging.current_weights()
    for name, value in averaged.items():
        expected = np.average([epoch[name] for epoch in epochs], axis=0, weights=[1, 1, 2])
        np.testing.assert_allclose(value, expected, atol=1e-6, err_msg=name)
    assert not np.allclose(averaging.logits(BATCH), plain.logits(BATCH), atol=1e-4)
    weights.assign(plain.model, averaged)
    np.testing.assert_allclose(averaging.logits(BATCH), plain.logits(BATCH), atol=1e-6)
