"""Each packed layer wraps the very weights of a plain one, and must do the same with them."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from senti_tf import layers
from senti_tf.layers.packed.convolution import PackedConvolution
from senti_tf.layers.packed.padded_body import PaddedBody
from senti_tf.layers.packed.recurrence import PackedRNN
from senti_tf.models.ensemble import topic_vector_layer

LENGTHS = np.int32([4, 0, 1, 7, 0, 2])
MASK = np.arange(8) < LENGTHS[:, None]


def convolution(width):
    plain = layers.PooledConvolution(width, 3, max_tokens=6)
    return plain, PackedConvolution(plain, topic_dim=2)


def recurrence(cell_type, backwards=False):
    cell = cell_type(3, gradient_clip=0.05)
    return keras.layers.RNN(cell, go_backwards=backwards), PackedRNN(cell, backwards, topic_dim=2)


def padded_body():
    plain, words = layers.KimCNN((2, 3), 2), keras.Input((8, 5))
    return plain, PaddedBody(keras.Model(words, plain(words)), topic_dim=2)


PAIRS = {
    "width 1": lambda: convolution(1),
    "width 4": lambda: convolution(4),
    "lstm": lambda: recurrence(layers.PeepholeLSTMCell),
    "backwards lstm": lambda: recurrence(layers.PeepholeLSTMCell, backwards=True),
    "gru": lambda: recurrence(layers.ClippedGRUCell),
    "padded body": padded_body,
}


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("has_topics", [True, False])
def test_same_outputs_and_gradients(pair, has_topics):
    rng = np.random.default_rng(0)
    words, topics = (tf.constant(rng.normal(size=size), tf.float32) for size in [(5, 3), (3, 2)])
    ids, topic_index = rng.integers(0, 5, MASK.shape, np.int32), tf.constant([2, 1, 0, 1, 0, 2])
    plain, packed = PAIRS[pair]()
    packed.build(words.shape)
    packed.set_weights([rng.normal(size=weight.shape) for weight in packed.weights])

    def run_plain():
        topic = tf.gather(topics, topic_index) * float(has_topics)
        return plain(layers.TopicConcat()([tf.gather(words, ids), topic]), mask=tf.constant(MASK))

    def run_packed():
        rest = [topics, topic_index] if has_topics else []
        return packed(words, tf.constant(ids[MASK]), tf.constant(LENGTHS), None, *rest)

    def outputs_and_gradients(run):
        with tf.GradientTape() as tape:
            tape.watch(words)
            output = run()
        gradients = tape.gradient(output, [words, *(weight.value for weight in packed.weights)])
        return [output, *map(tf.convert_to_tensor, gradients)]

    expected = outputs_and_gradients(run_plain)
    for found, wanted in zip(outputs_and_gradients(run_packed), expected, strict=True):
        assert np.any(wanted)
        np.testing.assert_allclose(found, wanted, atol=1e-4)

    packed.forward_only = True
    np.testing.assert_allclose(run_packed(), expected[0], atol=1e-4)


def test_a_topic_vector_leaves_out_padding_and_words_without_a_vector():
    table = np.float32([[0, 0], [2, 4], [4, 0]])
    ids, lengths = np.int32([[1, 0, 2], [1, 1, 1], [0, 2, 2]]), np.int32([3, 0, 1])
    mask = np.arange(3) < lengths[:, None]
    expected = [[3, 2], [0, 0], [0, 0]]
    np.testing.assert_array_equal(layers.TopicVector()(table[ids], mask=mask), expected)
    np.testing.assert_array_equal(topic_vector_layer(table)(ids[mask], lengths), expected)
