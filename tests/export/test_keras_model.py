import json
import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

import senti_tf

# A CNN, an LSTM and word2vec Bayes with a topic vector, small enough to be quick.
SMALL = Path(__file__).with_name("released_formats") / "format_1"
TEXTS = ["The soup is great but the bus is awful", "", "sooo #NotFunny 😡", "my map seems dull"]
TOPICS = ["bus", "tea", "", "map"]
PREDICT_FROM_FILE = """
import json, sys
import senti_tf.layers, keras, tensorflow as tf
model = keras.saving.load_model(sys.argv[1])
print(model([tf.constant(json.loads(column)) for column in sys.argv[2:]]).numpy().tolist())
"""


def test_a_bundled_model_answers_as_the_predictor_does_and_learns(fast_model):
    model = senti_tf.load_keras("fast")
    model.summary()
    expected = fast_model.predict(TEXTS).probabilities
    batches = tf.data.Dataset.from_tensor_slices(TEXTS).batch(3)
    for texts in (tf.constant(TEXTS), np.array(TEXTS, object), batches):
        np.testing.assert_allclose(model.predict(texts, verbose=0), expected, atol=1e-5)

    table = model.get_layer("cnn").get_layer("embedding").table
    before, contrary = table.numpy(), expected.argmin(axis=1)
    model.compile(keras.optimizers.SGD(0.05), "sparse_categorical_crossentropy")
    model.fit(np.array(TEXTS * 60, object), np.tile(contrary, 60), 4, shuffle=False, verbose=0)
    assert model.predict(batches, verbose=0).argmax(axis=1).tolist() == contrary.tolist()
    assert 0 < (table.numpy() != before).any(axis=1).sum() < 20


def test_an_ensemble_follows_topics_learns_and_opens_in_a_new_process(tmp_path):
    model = senti_tf.load_keras(SMALL, topics=True)
    columns = {"text": tf.constant(TEXTS), "topic": tf.constant(TOPICS)}
    expected = senti_tf.load(SMALL).predict(TEXTS, TOPICS).probabilities
    np.testing.assert_allclose(model(columns), expected, atol=1e-5)

    before = [weight.numpy() for weight in model.trainable_weights]
    model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    losses = model.fit(columns, expected.argmin(axis=1), epochs=9, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
    assert not any(map(np.array_equal, before, model.trainable_weights))

    model.save(tmp_path / "tuned.keras")
    arguments = [tmp_path / "tuned.keras", json.dumps(TEXTS), json.dumps(TOPICS)]
    printed = subprocess.check_output([sys.executable, "-c", PREDICT_FROM_FILE, *arguments])
    np.testing.assert_allclose(json.loads(printed), model(columns), atol=1e-6)


def test_the_default_model_answers_as_the_predictor_does():
    found = senti_tf.load_keras()(tf.constant(TEXTS))
    np.testing.assert_allclose(found, senti_tf.load().predict(TEXTS).probabilities, atol=1e-5)
