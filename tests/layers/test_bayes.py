import numpy as np
import pytest
import scipy.special
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.models import weights
from senti_tf.models.bayes import build_bayes
from senti_tf.training import skip_grams

VOCABULARY = 90


def zipf_texts(rng, count, shift):
    return [
        ((rng.zipf(1.3, rng.integers(0, 30)) + shift) % VOCABULARY).tolist() for _ in range(count)
    ]


def packed(texts):
    return tf.constant([word for text in texts for word in text], tf.int32), tf.constant(
        list(map(len, texts)), tf.int32
    )


@pytest.fixture(scope="module", params=[2, 10])
def trained(request):
    rng = np.random.default_rng(0)
    config = Config(bayes_dim=20, bayes_window=request.param, bayes_min_count=25)
    models = skip_grams.train_skip_grams(
        [zipf_texts(rng, 150, shift) for shift in range(3)], config
    )
    for model in models:
        model.syn1 *= 4  # so that some products pass 6, where gensim skips the node
    scorer_weights = skip_grams.scorer_weights(models, [1, 2, 5], VOCABULARY)
    member = build_bayes(config, scorer_weights)
    weights.assign(member, scorer_weights)
    return models, member.get_layer("scorer"), [[], [3], [89, 88], *zipf_texts(rng, 60, 1)]


def test_agrees_with_gensim(trained):
    models, scorer, texts = trained
    assert len(models[0].wv) < VOCABULARY - 20  # unknown words are part of the test
    sentences = [list(map(str, text)) for text in texts]
    expected = np.transpose([model.score(sentences, len(sentences)) for model in models])
    np.testing.assert_allclose(
        scorer.log_likelihood(*packed(texts)), expected, rtol=1e-4, atol=1e-4
    )
    np.testing.assert_allclose(
        tf.nn.softmax(scorer(*packed(texts))),
        scipy.special.softmax(expected + np.log([1, 2, 5]), axis=1),
        atol=5e-3,
    )


def test_is_exactly_the_same_in_any_batch(trained):
    _, scorer, texts = trained
    alone = [scorer(*packed([text]))[0] for text in texts[:20]]
    np.testing.assert_array_equal(alone, scorer(*packed(texts))[:20])
