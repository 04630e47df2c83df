"""The word2vec Bayes member."""

import keras

from senti_tf.config import Config
from senti_tf.layers.bayes_scorer import BayesScorer
from senti_tf.models.blueprint import integer_inputs
from senti_tf.models.weights import Weights


def build_bayes(config: Config, weights: Weights) -> keras.Model:
    """Its sizes come from the trained weights, since gensim picks its vocabulary."""
    classes, words, dim = weights["scorer__word_vectors"].shape
    scorer = BayesScorer(
        vocabulary_size=len(weights["scorer__word_of_id"]),
        words=words,
        path_nodes=len(weights["scorer__path_node"]),
        classes=classes,
        dim=dim,
        window=config.bayes_window,
        name="scorer",
    )
    inputs = integer_inputs("ids", "lengths")
    return keras.Model(inputs, scorer(inputs["ids"], inputs["lengths"]), name="bayes")
