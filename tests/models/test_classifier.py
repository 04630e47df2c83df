import keras
import numpy as np

from senti_tf.config import Config
from senti_tf.models import build_classifier
from tests import samples


def test_a_fresh_network_learns_word_order_from_arrays():
    ids, labels = np.int32([[1, 2, 0], [2, 1, 0], [0, 3, 1], [1, 3, 3]]), [0, 1, 1, 0]
    model = build_classifier("cnn", vocabulary_size=4, classes=2, config=Config(**samples.TINY))
    model.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
    model.fit(np.tile(ids, (80, 1)), np.tile(labels, 80), 4, shuffle=False, verbose=0)
    assert model.predict(ids, verbose=0).argmax(axis=1).tolist() == labels
