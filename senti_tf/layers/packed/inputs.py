"""Layers that make a packed batch from arrays with a row for each text, as `fit` needs them."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from senti_tf.text.encoder import TextEncoder
from senti_tf.text.positions import NO_TOPIC
from senti_tf.text.styles import MODERN, PAPER
from senti_tf.text.vocabulary import GRAMMAR_FILE, Vocabulary


def _no_topic(ids: tf.Tensor) -> tf.Tensor:
    """Positions that mean the same as None, which one Keras model cannot pass to another."""
    return tf.fill(tf.shape(ids), NO_TOPIC)


@keras.saving.register_keras_serializable("senti_tf")
class PackIds(keras.layers.Layer):
    """From int32 [batch, time], with 0 for padding, to `ids`, `lengths` and `positions`."""

    def call(self, padded: tf.Tensor) -> dict[str, tf.Tensor]:
        is_word = padded > 0
        ids, lengths = padded[is_word], tf.reduce_sum(tf.cast(is_word, tf.int32), axis=1)
        return {"ids": ids, "lengths": lengths, "positions": _no_topic(ids)}


@keras.saving.register_keras_serializable("senti_tf")
class EncodeText(keras.layers.Layer):
    """From string [batch], and as many topics or none, to the fields of `Encoded`.

    `vocabulary` and `grammar` are those files' contents, so a saved Keras model needs no other.
    """

    def __init__(
        self,
        vocabulary: str,
        modern_text: bool,
        mark_mentions: bool,
        grammar: str | None = None,
        languages: Sequence[str] = ("en",),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary, self.grammar = vocabulary, grammar or GRAMMAR_FILE.read_text("utf-8")
        self.modern_text, self.mark_mentions = modern_text, mark_mentions
        self.languages = list(languages)
        words = Vocabulary.parse(vocabulary, self.grammar)
        self.encoder = TextEncoder(
            words, MODERN if modern_text else PAPER, languages, mark_mentions
        )
        self.lookup = self.encoder.lookup  # lets `Model.export` find the tables
        self.supports_jit = False

    def call(self, texts: tf.Tensor, topics: tf.Tensor | None = None) -> dict[str, tf.Tensor]:
        encoded = self.encoder(texts, tf.zeros_like(texts) if topics is None else topics)
        if encoded.positions is None:
            encoded = encoded._replace(positions=_no_topic(encoded.ids))
        return encoded._asdict()

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary", "modern_text", "mark_mentions", "grammar", "languages")
        return super().get_config() | {name: getattr(self, name) for name in names}
