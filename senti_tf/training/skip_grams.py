"""Trains word2vec Bayes with gensim, and lays the result out for `BayesScorer`."""

import collections
import copy
from collections.abc import Sequence

import numpy as np
from gensim.models import Word2Vec

from senti_tf.config import Config
from senti_tf.layers.bayes_scorer import VECTOR_GRID
from senti_tf.models.weights import Weights
from senti_tf.text.vocabulary import UNKNOWN_ID

Sentences = Sequence[list[int]]


def train_skip_grams(by_class: Sequence[Sentences], config: Config) -> list[Word2Vec]:
    """One model for each class, all on one vocabulary, whose words are ids."""
    counts = collections.Counter(word for texts in by_class for text in texts for word in text)
    frequent = {
        word: count
        for word, count in counts.items()
        if count >= config.bayes_min_count and word != UNKNOWN_ID
    }
    if len(frequent) < 2:  # a Huffman tree needs two leaves
        frequent = {0: 1, 1: 1}
    untrained = Word2Vec(
        vector_size=config.bayes_dim,
        window=config.bayes_window,
        sample=config.bayes_sample,
        min_count=1,
        sg=1,
        hs=1,
        negative=0,
        seed=config.seed,
        workers=1,
    )
    untrained.build_vocab_from_freq({str(word): count for word, count in frequent.items()})

    models = []
    for texts in by_class:
        model = copy.deepcopy(untrained)
        sentences = [list(map(str, text)) for text in texts]
        model.train(sentences, total_examples=len(sentences), epochs=config.bayes_epochs)
        for table in (model.wv.vectors, model.syn1):
            table[:] = np.round(table / VECTOR_GRID) * VECTOR_GRID
        models.append(model)
    return models


def scorer_weights(
    models: Sequence[Word2Vec], class_shares: Sequence[float], vocabulary_size: int
) -> Weights:
    words = models[0].wv
    word_of_id = np.full(vocabulary_size, -1, np.int32)
    word_of_id[list(map(int, words.index_to_key))] = np.arange(len(words))
    paths = [words.get_vecattr(word, "point") for word in words.index_to_key]
    codes = [words.get_vecattr(word, "code") for word in words.index_to_key]
    return {
        "scorer__word_of_id": word_of_id,
        "scorer__path_bounds": np.cumsum([0, *map(len, paths)], dtype=np.int32),
        "scorer__path_node": np.concatenate(paths).astype(np.int32),
        "scorer__path_sign": 1 - 2 * np.concatenate(codes).astype(np.float32),
        "scorer__word_vectors": np.stack([model.wv.vectors for model in models]),
        "scorer__node_vectors": np.stack([model.syn1 for model in models]),
        "scorer__log_prior": np.log(np.divide(class_shares, sum(class_shares)), dtype=np.float32),
    }
