import numpy as np
import pytest
import tensorflow as tf

from senti_tf.layers import PooledConvolution
from senti_tf.layers.packed.convolution import PackedConvolution

LENGTHS = [4, 0, 1, 9, 0]


def reference(vectors, index, positions, weights, width, max_tokens):
    kernel = weights["kernel"].reshape(vectors.shape[1], width, -1)
    pooled = []
    bounds = np.cumsum(LENGTHS)[:-1]
    for ids, codes in zip(np.split(index, bounds), np.split(positions, bounds), strict=True):
        ids, codes = ids[:max_tokens], codes[:max_tokens] if len(codes) else [0]
        padded = np.pad(vectors[ids], [[width - 1, width - 1], [0, 0]])
        windows = [
            np.einsum("ke,ekf->f", padded[start : start + width], kernel)
            + weights["position_bias"][codes[np.clip(start - (width - 1) // 2, 0, len(codes) - 1)]]
            + weights["bias"]
            for start in range(len(ids) + width - 1)
        ]
        pooled.append(np.max(windows or [weights["bias"]], axis=0).clip(0))
    return np.array(pooled)


@pytest.mark.parametrize("width", [1, 2, 3, 5])
def test_matches_numpy_with_gradients(width):
    rng = np.random.default_rng(width)
    vectors = rng.normal(size=(12, 3))
    index, positions = (rng.integers(0, high, sum(LENGTHS), np.int32) for high in (12, 4))
    layer = PackedConvolution(PooledConvolution(width, filters=2, max_tokens=6), positions=4)
    layer.build(vectors.shape)
    weights = {weight.name: rng.normal(size=weight.shape) for weight in layer.weights}
    layer.set_weights(list(weights.values()))

    with tf.GradientTape() as tape:
        found = layer(tf.constant(vectors, tf.float32), index, tf.constant(LENGTHS), positions)
    expected = reference(vectors, index, positions, weights, width, 6)
    np.testing.assert_allclose(found, expected, atol=1e-5)

    gradients = tape.gradient(found, {weight.name: weight.value for weight in layer.weights})
    for name, gradient in gradients.items():
        direction = rng.normal(size=weights[name].shape)
        moved = weights | {name: weights[name] + 1e-6 * direction}
        slope = (reference(vectors, index, positions, moved, width, 6) - expected).sum() / 1e-6
        assert np.sum(tf.convert_to_tensor(gradient) * direction) == pytest.approx(slope, abs=1e-3)


@pytest.mark.parametrize(("width", "texts"), [(1, 100), (3, 88), (3, 1), (2, 0)])
def test_a_forward_only_layer_pools_in_pieces_to_the_same_result(width, texts):
    rng = np.random.default_rng(0)
    lengths = rng.integers(0, 5, texts, np.int32)
    index, positions = (rng.integers(0, high, lengths.sum(), np.int32) for high in (12, 4))
    inputs = [tf.constant(x) for x in (rng.random((12, 3), np.float32), index, lengths, positions)]
    layer = PackedConvolution(PooledConvolution(width, filters=2), positions=4)
    layer.build((12, 3))
    layer.set_weights([rng.normal(size=weight.shape) for weight in layer.weights])
    at_once = layer(*inputs)
    layer.forward_only = True
    np.testing.assert_array_equal(tf.function(layer)(*inputs), at_once)
