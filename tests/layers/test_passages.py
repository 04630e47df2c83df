import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit

from senti_tf.layers.packed import CutPassages, WeighPassages

LENGTHS = [0, 4, 5, 13, 1, 8]


def test_passages_are_even_and_hold_every_token():
    lengths, rows, places = (part.numpy() for part in CutPassages(4)(tf.constant(LENGTHS)))
    by_text = [lengths[rows == row].tolist() for row in range(len(LENGTHS))]
    assert by_text == [[0], [4], [2, 3], [3, 3, 3, 4], [1], [4, 4]]
    assert places[rows == 3].tolist() == [-0.75, -0.25, 0.25, 0.75]
    assert places[rows == 1].tolist() == [0]


@pytest.fixture
def weighing():
    chance = np.random.default_rng(1)
    _, rows, places = CutPassages(4)(tf.constant(LENGTHS))
    features = chance.normal(size=(len(rows), 5)).astype(np.float32)
    layer = WeighPassages()
    layer.build(features.shape)
    layer.set_weights([chance.normal(size=weight.shape) for weight in layer.weights])
    return layer, features, rows.numpy(), places.numpy()


def weighted_means(features, rows, places, kernel, by_place, bias):
    weights = expit(features @ kernel[:, 0] + places * by_place + bias)
    return np.stack([np.average(features[rows == r], 0, weights[rows == r]) for r in set(rows)])


def test_the_result_is_the_weighted_mean(weighing):
    layer, *inputs = weighing
    expected = weighted_means(*inputs, *layer.get_weights())
    np.testing.assert_allclose(layer(*inputs), expected, atol=1e-4)


def test_the_gradient_matches_finite_differences(weighing):
    layer, *inputs = weighing
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(layer(*inputs) ** 2)
    gradients = tape.gradient(loss, [weight.value for weight in layer.weights])
    weights = [weight.astype(np.float64) for weight in layer.get_weights()]
    for weight, gradient in zip(weights, gradients, strict=True):
        for at in np.ndindex(weight.shape):
            losses = []
            for step in (1e-5, -2e-5):
                weight[at] += step
                losses.append((weighted_means(*inputs, *weights) ** 2).sum())
            weight[at] += 1e-5
            assert gradient.numpy()[at] == pytest.approx((losses[0] - losses[1]) / 2e-5, abs=2e-3)
