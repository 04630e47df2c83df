from functools import partial

import numpy as np
import pytest
import tensorflow as tf

from senti_tf.layers.clipped_gru import ClippedGRU
from senti_tf.layers.packed.convolution import PooledConvolution
from senti_tf.layers.peephole_lstm import PeepholeLSTM

LENGTHS = np.int32([4, 0, 1, 9, 0, 2])
READERS = {
    "width 1": partial(PooledConvolution, 1, 3),
    "width 4": partial(PooledConvolution, 4, 3, max_tokens=6),
    "lstm": partial(PeepholeLSTM, 3),
    "windowed lstm": partial(PeepholeLSTM, 3, backwards=True, pooling="max", window=3),
    "gru": partial(ClippedGRU, 3),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("has_topics", [True, False])
def test_a_topic_acts_as_if_joined_to_every_word(reader, has_topics):
    rng = np.random.default_rng(0)
    words, topics = (np.float32(rng.normal(size=shape)) for shape in [(5, 3), (3, 2)])
    index, positions = (rng.integers(0, high, LENGTHS.sum(), np.int32) for high in (5, 4))
    topic_index = np.int32([2, 1, 0, 1, 0, 2])
    joined = np.c_[words[index], topics[topic_index.repeat(LENGTHS)] * has_topics]

    plain, split = READERS[reader](positions=4), READERS[reader](positions=4, topic_dim=2)
    plain.build(joined.shape)
    split.build(words.shape)
    plain.set_weights([rng.normal(size=weight.shape) for weight in plain.weights])
    split.set_weights(plain.get_weights())

    def outputs_and_gradients(layer, *arguments):
        with tf.GradientTape() as tape:
            output = layer(*map(tf.constant, arguments))
        gradients = tape.gradient(output, [weight.value for weight in layer.trainable_weights])
        return [output, *map(tf.convert_to_tensor, gradients)]

    every_token = np.arange(len(index), dtype=np.int32)
    expected = outputs_and_gradients(plain, joined, every_token, LENGTHS, positions)
    arguments = [words, index, LENGTHS, positions, *([topics, topic_index] * has_topics)]
    for found, wanted in zip(outputs_and_gradients(split, *arguments), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-4)

    split.trainable = False
    np.testing.assert_allclose(split(*map(tf.constant, arguments)), expected[0], atol=1e-4)
