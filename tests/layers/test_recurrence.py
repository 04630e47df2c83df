"""The packed layers against one-text-at-a-time NumPy, forwards and backwards."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit

from senti_tf.layers import ClippedGRUCell, PeepholeLSTMCell
from senti_tf.layers.packed.recurrence import PackedRNN

LENGTHS = [3, 0, 7, 1, 5]
UNITS = 4


def make(kind, gradient_clip=0, **settings):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(6, 3)).astype(np.float32)
    index, positions = (rng.integers(0, high, sum(LENGTHS), np.int32) for high in (6, 2))
    layer = PackedRNN(kind(UNITS, gradient_clip), **settings)
    layer.build(vectors.shape)
    for weight in layer.weights:
        weight.assign(rng.normal(size=weight.shape) * 0.7)
    weights = {weight.name: weight.numpy().astype(np.float64) for weight in layer.weights}
    inputs = vectors[index] @ weights["kernel"] + weights["bias"]
    if "position_bias" in weights:
        inputs += weights["position_bias"][positions]
    arguments = [tf.constant(value) for value in (vectors, index, LENGTHS, positions)]
    return layer, arguments, weights, np.split(inputs, np.cumsum(LENGTHS)[:-1])


def lstm_steps(inputs, weights):
    hidden = cell = np.zeros(UNITS)
    peep_in, peep_forget, peep_out = weights["peepholes"]
    for row in inputs:
        zi, zf, zc, zo = np.split(row + hidden @ weights["recurrent_kernel"], 4)
        i, f, g = expit(zi + peep_in * cell), expit(zf + peep_forget * cell), np.tanh(zc)
        new_cell = f * cell + i * g
        o = expit(zo + peep_out * new_cell)
        before = (hidden, cell)
        hidden, cell = o * np.tanh(new_cell), new_cell
        yield hidden, (*before, i, f, g, o, cell)


def gru_steps(inputs, weights):
    hidden = np.zeros(UNITS)
    for row in inputs:
        (xr, xu, xc), (hr, hu, hc) = (
            np.split(row, 3),
            np.split(hidden @ weights["recurrent_kernel"], 3),
        )
        update = expit(xu + hu)
        hidden = (1 - update) * hidden + update * np.tanh(xc + expit(xr + hr) * hc)
        yield hidden, None


@pytest.mark.parametrize(
    ("kind", "steps"), [(PeepholeLSTMCell, lstm_steps), (ClippedGRUCell, gru_steps)]
)
@pytest.mark.parametrize("backwards", [False, True])
def test_last_output(kind, steps, backwards):
    layer, arguments, weights, texts = make(kind, backwards=backwards)
    expected = [
        [np.zeros(UNITS), *(h for h, _ in steps(text[::-1] if backwards else text, weights))][-1]
        for text in texts
    ]
    np.testing.assert_allclose(layer(*arguments), expected, atol=1e-5)


@pytest.mark.parametrize("backwards", [False, True])
def test_max_over_windows_with_positions(backwards):
    layer, arguments, weights, texts = make(
        PeepholeLSTMCell, backwards=backwards, pooling="max", window=3, positions=2
    )
    expected = []
    for text in texts:
        pieces = [text[at : at + 3][:: -1 if backwards else 1] for at in range(0, len(text), 3)]
        outputs = [h for piece in pieces for h, _ in lstm_steps(piece, weights)]
        expected.append(np.max(outputs or [np.zeros(UNITS)], axis=0))
    np.testing.assert_allclose(layer(*arguments), expected, atol=1e-5)


def lstm_gradients(texts, weights, limit, scale):
    """Backpropagation through time of scale * sum(last output), clamping the stacked gates."""
    gradients = {
        name: np.zeros_like(weights[name]) for name in ("bias", "recurrent_kernel", "peepholes")
    }
    peep_in, peep_forget, peep_out = weights["peepholes"]
    for text in texts:
        d_hidden, d_cell = np.full(UNITS, scale), np.zeros(UNITS)
        for _, (hidden, cell, i, f, g, o, new_cell) in reversed(list(lstm_steps(text, weights))):
            d_zo = d_hidden * np.tanh(new_cell) * o * (1 - o)
            d_cell = d_cell + d_hidden * o * (1 - np.tanh(new_cell) ** 2) + d_zo * peep_out
            d_zi, d_zf = d_cell * g * i * (1 - i), d_cell * cell * f * (1 - f)
            stacked = np.clip(np.r_[d_zi, d_zf, d_cell * i * (1 - g**2), d_zo], -limit, limit)
            gradients["bias"] += stacked
            gradients["recurrent_kernel"] += np.outer(hidden, stacked)
            gradients["peepholes"] += [d_zi * cell, d_zf * cell, d_zo * new_cell]
            d_hidden = weights["recurrent_kernel"] @ stacked
            d_cell = d_cell * f + d_zi * peep_in + d_zf * peep_forget
    return gradients


@pytest.mark.parametrize("trainable", [True, False])
def test_gradient_is_clipped_inside_the_gates(trainable):
    layer, arguments, weights, texts = make(PeepholeLSTMCell, gradient_clip=0.5)
    layer.trainable = trainable
    variables = {weight.name: weight.value for weight in layer.weights}

    @tf.function
    def gradients():
        with tf.GradientTape() as tape:
            tape.watch(variables)
            loss = 20 * tf.reduce_sum(layer(*arguments))
        return tape.gradient(loss, variables)

    found = gradients()
    clipped, free = (lstm_gradients(texts, weights, limit, 20.0) for limit in (0.5, np.inf))
    for name in clipped:
        np.testing.assert_allclose(found[name], clipped[name], atol=1e-4)
        assert not np.allclose(clipped[name], free[name], atol=0.01)
