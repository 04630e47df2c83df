import keras
import numpy as np
import pytest
import tensorflow as tf

from senti_tf.layers.packed.word_embedding import WordEmbedding
from senti_tf.training.optimizers import RowOptimizer

DENSE = {
    "adadelta": lambda: keras.optimizers.Adadelta(1.0, rho=0.95, epsilon=1e-6),
    "rmsprop": lambda: keras.optimizers.RMSprop(0.01, rho=0.9, epsilon=1e-6),
    "adam": lambda: keras.optimizers.Adam(0.01, beta_1=0.0, epsilon=1e-8),
}


@pytest.mark.parametrize("rule", DENSE)
def test_row_updates_equal_dense_ones_with_repeated_and_skipped_words(rule):
    rng = np.random.default_rng(0)
    start = rng.normal(size=(12, 3)).astype(np.float32)
    embedding = WordEmbedding(12, 3)
    embedding.build(None)
    embedding.set_table(start)
    by_row = RowOptimizer(rule, embedding.table.value)
    dense, table = DENSE[rule](), keras.Variable(start)

    for step in range(1, 25):
        ids = np.repeat(rng.integers(0, 12, 2, np.int32), [5, 1])
        slopes = rng.normal(size=(6, 3)).astype(np.float32)
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.gather(*embedding(ids)) * slopes)
        by_row.apply(
            tape.gradient(loss, embedding.table.value),
            tf.constant(step),
            float(dense.learning_rate),
        )
        dense.apply([tf.constant(np.eye(12, dtype=np.float32)[ids].T @ slopes)], [table])

    np.testing.assert_allclose(embedding.float_table(), table.numpy(), atol=2e-5)
    assert np.abs(table.numpy() - start).max() > 5e-3


def test_compact_rows_are_within_half_a_step():
    table = np.random.default_rng(0).normal(size=(5, 8)).astype(np.float32) * [
        [0],
        [1],
        [9],
        [1],
        [1],
    ]
    embedding = WordEmbedding(5, 8, compact=True)
    embedding.build(None)
    embedding.set_table(table)
    step = np.abs(table).max(axis=1, keepdims=True) / 127
    assert (np.abs(embedding.float_table() - table) <= step * 0.501).all()
