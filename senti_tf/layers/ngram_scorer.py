"""A linear classifier over the character n-grams of a text's words."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.text import packing

_LONGEST = 5
_SPACE = ord(" ")
# A polynomial hash of code points, whose every step fits in an int64.
_BASE, _PRIME = 0x110001, 2**42 - 11


def ngrams(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The hash and the row of each run of 2 to 5 characters: int64 [n-grams], in order of row.

    Case is folded. A run lies within one word, which has a space at either end.
    """
    valid = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8")
    spaced = tf.strings.regex_replace(
        " " + tf.strings.lower(valid, "utf-8") + " ", r"[\s\pZ]+", " "
    )
    splits, codes = tf.raw_ops.UnicodeDecode(input=spaced, input_encoding="UTF-8")
    rows, size = packing.row_ids(splits[1:] - splits[:-1]), tf.size(codes)
    codes = tf.pad(tf.cast(codes, tf.int64), [[0, _LONGEST]], constant_values=_SPACE)

    # Two spaces meet only between texts.
    fits = tf.not_equal(codes[:size], _SPACE) | tf.not_equal(codes[1 : size + 1], _SPACE)
    hashes, by_length = codes[:size] + 1, []
    for offset in range(1, _LONGEST):
        last = codes[offset : size + offset]
        hashes = (hashes * _BASE + last) % _PRIME
        by_length.append(tf.where(fits, hashes, -1))
        fits &= tf.not_equal(last, _SPACE)
    table = tf.stack(by_length, axis=1)
    at = tf.where(table >= 0)
    return tf.gather_nd(table, at), tf.cast(packing.gather_scalars(rows, at[:, 0]), tf.int64)


def present(texts: tf.Tensor, keys: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The row and the column of each of the sorted `keys` that a text holds, once for each text."""
    hashes, rows = ngrams(texts)
    count = tf.size(keys, tf.int64)
    columns = tf.cast(packing.search(tf.raw_ops.LowerBound, keys, hashes), tf.int64) % count
    is_listed = tf.equal(packing.gather_scalars(keys, columns), hashes)
    pairs, _ = tf.unique(tf.gather_nd(rows * count + columns, tf.where(is_listed)))
    return pairs // count, pairs % count


@keras.saving.register_keras_serializable("senti_tf")
class NgramScorer(keras.layers.Layer):
    """From string [batch] to logits, float32 [batch, classes]. `tuning.ngram_svm` fits it.

        x_j = idf_j if the text holds n-gram j, else 0
        logits = x W / |x| + b

    The kernel holds idf_j W_j, so a text's rows need only be added up.
    """

    def __init__(self, ngrams: int, classes: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ngrams, self.classes = ngrams, classes
        fixed = {"initializer": "zeros", "trainable": False}
        self.keys = self.add_weight((ngrams,), dtype="int64", name="keys", **fixed)
        self.idf = self.add_weight((ngrams,), name="idf", **fixed)
        self.kernel = self.add_weight((ngrams, classes), name="kernel", **fixed)
        self.bias = self.add_weight((classes,), name="bias", **fixed)

    def call(self, texts: tf.Tensor) -> tf.Tensor:
        rows, columns = present(texts, tf.convert_to_tensor(self.keys.value))
        size = tf.size(texts)
        sums = tf.sparse.segment_sum(self.kernel.value, columns, rows, num_segments=size)
        squares = tf.math.unsorted_segment_sum(tf.gather(self.idf.value, columns) ** 2, rows, size)
        return tf.math.divide_no_nan(sums, tf.sqrt(squares)[:, None]) + self.bias

    def compute_output_spec(self, texts: keras.KerasTensor) -> keras.KerasTensor:
        return keras.KerasTensor((texts.shape[0], self.classes))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"ngrams": self.ngrams, "classes": self.classes}
