"""The plain layers as a Keras user meets them."""

import keras
import numpy as np
import pytest

from senti_tf.layers import ClippedGRUCell, KimCNN, PeepholeLSTMCell, TopicConcat, TopicVector

READERS = {
    "cnn": lambda: KimCNN((1, 3), 4, max_tokens=5, seed=1),
    "lstm": lambda: keras.layers.Bidirectional(keras.layers.RNN(PeepholeLSTMCell(4, seed=1))),
    "gru": lambda: keras.layers.RNN(ClippedGRUCell(4, seed=1)),
}


# Keras's own RNN says this of every mask, though it does use it.
@pytest.mark.filterwarnings(r"ignore:.*type (RNN|Bidirectional)\) was passed an input with a mask")
@pytest.mark.parametrize("reader", READERS)
def test_fits_on_arrays_ignores_padding_and_survives_saving(reader, tmp_path):
    uniform = keras.initializers.RandomUniform(-1, 1, seed=1)
    embed = keras.layers.Embedding(6, 4, uniform, mask_zero=True)
    ids, topic_ids = (keras.Input((None,), dtype="int32") for _ in range(2))
    words = TopicConcat()([embed(ids), TopicVector()(embed(topic_ids))])
    head = keras.layers.Dense(2, "softmax", kernel_initializer=uniform)
    model = keras.Model([ids, topic_ids], head(READERS[reader]()(words)))

    texts = np.int32([[1, 2, 0], [1, 2, 0], [3, 1, 1], [3, 1, 1]])
    topics, labels = np.int32([[4, 0], [5, 0], [4, 0], [5, 0]]), np.int32([0, 1, 0, 1])
    model.compile(keras.optimizers.Adam(0.05), "sparse_categorical_crossentropy")
    model.fit([texts.repeat(20, 0), topics.repeat(20, 0)], labels.repeat(20), 4, verbose=0)
    found = model.predict([texts, topics], verbose=0)
    assert found.argmax(axis=1).tolist() == labels.tolist()

    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    more_padding = [np.pad(rows, [[0, 0], [4, 3]]) for rows in (texts, topics)]
    np.testing.assert_allclose(loaded(more_padding), found, atol=1e-6)
