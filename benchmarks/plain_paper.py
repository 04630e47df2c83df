"""The paper's ensemble written plainly: a Python tokenizer, padded Keras layers, gensim's score."""

import collections
import re
from collections.abc import Sequence

import gensim
import keras
import numpy as np
import scipy.special

from senti_tf.layers import KimCNN

MAX_TOKENS = 56
VOCABULARY_SIZE = 60_000
_CLASS_COUNT = 3
_URL = re.compile(r"https?://\S+")
_MENTION = re.compile(r"@\w+")
_TOKEN = re.compile(r"[:;=][-o]?[()DPp/]|#\w+|(?:[A-Za-z]\.){2,}|\d+(?:[.,:]\d+)+|'?\w+|[!?.]+|\S")


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(_MENTION.sub("author", _URL.sub("url", text)))


def plain_cnn(vocabulary_size: int) -> keras.Model:
    """Compiled; int32 ids [batch, 56], 0 for padding, to probabilities [batch, 3]."""
    ids = keras.Input((MAX_TOKENS,), dtype="int32")
    words = keras.layers.Embedding(vocabulary_size, 300, mask_zero=True)(ids)
    features = keras.layers.Dropout(0.5)(KimCNN()(words))
    head = keras.layers.Dense(
        _CLASS_COUNT, activation="softmax", kernel_constraint=keras.constraints.MaxNorm(3)
    )
    model = keras.Model(ids, head(features))
    model.compile(keras.optimizers.Adadelta(1.0, epsilon=1e-6), "sparse_categorical_crossentropy")
    return model


def plain_lstm(vocabulary_size: int) -> keras.Model:
    """As `plain_cnn`. The stock LSTM has no peepholes, so it does less work than the paper's."""
    ids = keras.Input((MAX_TOKENS,), dtype="int32")
    words = keras.layers.Embedding(vocabulary_size, 300, mask_zero=True)(ids)
    last_state = keras.layers.LSTM(300)(words)
    model = keras.Model(ids, keras.layers.Dense(_CLASS_COUNT, activation="softmax")(last_state))
    model.compile(keras.optimizers.RMSprop(0.01, epsilon=1e-6), "sparse_categorical_crossentropy")
    return model


class PlainEnsemble:
    """For timing only: speed does not depend on the weights, so they are hardly trained."""

    def __init__(self, texts: Sequence[str], labels: Sequence[str]) -> None:
        tweets = [tokenize(text) for text in texts]
        counts = collections.Counter(token for tweet in tweets for token in tweet)
        frequent = counts.most_common(VOCABULARY_SIZE - 2)
        self._ids = {token: index for index, (token, _) in enumerate(frequent, start=2)}
        self._networks = [plain_cnn(VOCABULARY_SIZE), plain_lstm(VOCABULARY_SIZE)]
        self._classes, sizes = np.unique(labels, return_counts=True)
        self._log_prior = np.log(sizes / sizes.sum())
        self._skip_grams = []
        for name in self._classes:
            model = gensim.models.Word2Vec(window=10, sg=1, hs=1, negative=0, sample=0, workers=2)
            model.build_vocab_from_freq(counts)
            own = [tweet for tweet, label in zip(tweets, labels, strict=True) if label == name]
            model.train(own[:1000], total_examples=len(own[:1000]), epochs=1)
            self._skip_grams.append(model)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        tweets = [tokenize(text) for text in texts]
        ids = keras.utils.pad_sequences(
            [[self._ids.get(token, 1) for token in tweet] for tweet in tweets],
            maxlen=MAX_TOKENS,
            padding="post",
            truncating="post",
        )
        batches = np.split(ids, range(256, len(ids), 256))
        votes = [np.vstack([*map(network.predict_on_batch, batches)]) for network in self._networks]
        likelihoods = np.stack([model.score(tweets, len(tweets)) for model in self._skip_grams], 1)
        votes.append(scipy.special.softmax(likelihoods + self._log_prior, axis=1))
        return self._classes[np.mean(votes, axis=0).argmax(1)].tolist()
