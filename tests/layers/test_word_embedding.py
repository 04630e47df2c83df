import numpy as np
import pytest
import tensorflow as tf

from senti_tf.layers.packed.word_embedding import WordEmbedding


def reference(weights):
    units = np.maximum(weights["basis"] @ weights["to_units"], 0)
    return weights["table"] + weights["basis"] @ weights["adapter"] + units @ weights["from_units"]


def test_both_maps_match_numpy_and_fold_into_the_table():
    rng = np.random.default_rng(0)
    layer = WordEmbedding(6, 3, basis_dim=4, adapter_units=5)
    layer.build(None)
    weights = {weight.name: rng.normal(size=weight.shape) for weight in layer.weights}
    layer.set_weights(list(weights.values()))
    np.testing.assert_allclose(layer.float_table(), reference(weights), atol=1e-5)

    ids = [4, 1, 4]
    with tf.GradientTape() as tape:
        total = tf.reduce_sum(tf.gather(*layer(tf.constant(ids))))
    gradients = tape.gradient(total, {w.name: w.value for w in layer.trainable_weights})
    assert gradients.keys() == weights.keys() - {"basis"}
    for name, gradient in gradients.items():
        direction = rng.normal(size=weights[name].shape)
        moved = weights | {name: weights[name] + 1e-6 * direction}
        slope = (reference(moved) - reference(weights))[ids].sum() / 1e-6
        assert np.sum(tf.convert_to_tensor(gradient) * direction) == pytest.approx(slope, abs=1e-3)
