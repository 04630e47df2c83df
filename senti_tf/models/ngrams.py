"""The linear member, which fine-tuning adds for classes that the starting model does not know."""

import keras

from senti_tf.layers.ngram_scorer import NgramScorer
from senti_tf.models.weights import Weights


def build_ngrams(weights: Weights) -> keras.Model:
    inputs = {"texts": keras.Input((), dtype="string", name="texts")}
    scorer = NgramScorer(*weights["scorer__kernel"].shape, name="scorer")
    return keras.Model(inputs, scorer(inputs["texts"]), name="ngrams")
