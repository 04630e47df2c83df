"""The two ways to read a text: the paper's, and the one that `modern_text` chooses."""

import dataclasses
from collections.abc import Callable

import tensorflow as tf

from senti_tf.config import Config
from senti_tf.text import markup, patterns, tokenizer

Rewrite = Callable[[tf.Tensor], tf.Tensor]


@dataclasses.dataclass(frozen=True)
class Style:
    strip_tags: Rewrite
    normalize: Rewrite
    url: str
    set_apart: tuple[str, ...]  # patterns for tokens, each applied to what the last one left
    folds_case: bool  # and takes a hashtag for its word
    respells: bool  # an unknown token gets a second chance, in parts or pieces
    finds_forms: bool  # a topic is found in its inflected forms, and may have alternatives
    tells_language: bool

    @staticmethod
    def of(config: Config) -> "Style":
        return MODERN if config.modern_text else PAPER

    def tokenize_chunks(self, chunks: tf.Tensor) -> tokenizer.Pieces:
        """URLs become `url`; @mentions stay until `keys`."""

        def fence(joined: tf.Tensor) -> tf.Tensor:
            joined = tf.strings.regex_replace(self.normalize(joined), self.url, "\turl\t")
            for pattern in self.set_apart:
                joined = tf.strings.regex_replace(joined, pattern, "\t\\0\t")
            return joined

        return tokenizer.split(tokenizer.rewrite_as_one(fence, chunks), "\t")

    def tokenize(self, texts: tf.Tensor) -> tokenizer.Pieces:
        chunks = tokenizer.split_into_chunks(self.strip_tags(texts))
        tokens = self.tokenize_chunks(chunks.values)
        return tokenizer.Pieces(tokens.values, tf.gather(chunks.rows, tokens.rows))

    def keys(self, tokens: tf.Tensor) -> tf.Tensor:
        """The form in which a vocabulary lists each token."""
        keys = tokens
        if self.folds_case:  # ASCII alone, which is quick; respelling folds the rest
            start = tf.cast(tokenizer.has_sigil(tokens, "#"), tf.int32)
            keys = tf.strings.lower(tf.strings.substr(tokens, start, tf.strings.length(tokens)))
        return tf.where(tokenizer.has_sigil(tokens, "@"), "author", keys)


PAPER = Style(
    strip_tags=tf.identity,
    normalize=tokenizer.normalize,
    url=patterns.URL,
    set_apart=(patterns.SET_APART,),
    folds_case=False,
    respells=False,
    finds_forms=False,
    tells_language=False,
)
MODERN = Style(
    strip_tags=markup.strip_tags,
    normalize=markup.normalize,
    url=patterns.ASCII_URL,
    set_apart=(patterns.WORD_BEYOND_ASCII, patterns.SET_APART_IN_ANY_SCRIPT),
    folds_case=True,
    respells=True,
    finds_forms=True,
    tells_language=True,
)
