import numpy as np
import pytest
import tensorflow as tf

from senti_tf.export.slicing import in_slices
from senti_tf.text import packing


@tf.function(autograph=False)
def sizes_and_slice_rows(*columns):
    def score(texts, **_):
        sizes = tf.strings.length(texts)
        return tf.cast(tf.stack([sizes, tf.fill(tf.shape(sizes), tf.size(texts))], 1), tf.float32)

    return in_slices(
        score, dict(zip(["texts", "topics"], columns, strict=False)), slice_bytes=2_000, width=2
    )


@pytest.mark.parametrize("sizes", [[], [0], [9_000], [*[0] * 500, 9_000, 3, 9_000], range(300)])
def test_every_row_comes_back_once_and_in_order(sizes):
    found = sizes_and_slice_rows(tf.constant(["x" * size for size in sizes], tf.string))
    np.testing.assert_array_equal(found[:, 0], list(sizes))


def test_long_topics_make_slices_smaller():
    texts = tf.constant(["x" * 100] * 200)
    short, long = (
        np.max(sizes_and_slice_rows(texts, tf.fill([200], "t" * size))[:, 1]) for size in (20, 200)
    )
    assert 10 < short < 20
    assert long <= short / 4


@pytest.mark.parametrize(("needed", "expected"), [(True, [1, 2, 3]), (False, [0])])
def test_a_branch_may_change_a_vectors_size(needed, expected):
    @tf.function(autograph=False)
    def branch(needed):
        return packing.cond_as_loop(needed, lambda: tf.range(1, 4), tf.zeros([1], tf.int32))

    assert branch(tf.constant(needed)).numpy().tolist() == expected
