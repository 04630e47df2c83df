"""Counts the words that a model may learn. Models get shared, so no secret is among them."""

import collections
import html
import re
from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from senti_tf.text import language, patterns, tokenizer
from senti_tf.text.sameness import repeat_key
from senti_tf.text.styles import Style
from senti_tf.text.vocabulary import WORD_START
from senti_tf.text.word_lookup import WordLookup

_SECRET = re.compile(
    r"""
    \d{3} | (?:\d\D*){5}         # a card or phone number, or one group of its digits
    | ^(?=.*\d).{7}              # an id, a postcode or a key
    | \w@\w | [^\W_]{2}_+[^\W_]  # an e-mail address, or a handle without its sign
    | (?:[a-z][A-Z]{2}.*){2}     # a key made of letters
    | .{32}
    """,
    re.VERBOSE,
)
# Respelling reads these well from their parts, so they need to be frequent to get their own row.
RESPELLABLE = re.compile(r"^#.|\w-\w|(.)\1\1")
_RESPELLABLE_WEIGHT = 0.1
_ESCAPED_EMOJI = re.compile(f"{patterns.ESCAPED_EMOJI}({patterns.EMOJI_NUMBER})")


def without_secrets(text: str) -> str:
    """For what learns from raw text. A secret is ASCII, and may stand among other letters."""
    return re.sub(r"[!-~\d]+", lambda m: " " if "@" in m[0] or _SECRET.search(m[0]) else m[0], text)


def listed_tokens(texts: tf.Tensor, style: Style) -> tuple[tokenizer.Pieces, tf.Tensor]:
    """The tokens that a new vocabulary may list, and the key of each.

    With no pieces to go by, a script without spaces is listed a character at a time.
    """
    tokens = style.tokenize(tokenizer.cut(texts, patterns.MAX_CHARACTERS))
    if not style.respells:
        return tokens, style.keys(tokens.values)
    apart = tokenizer.split(tokenizer.rewrite_as_one(tokenizer.fence_unspaced, tokens.values), "\t")
    keys = tokenizer.lower(style.keys(apart.values))
    return tokenizer.Pieces(apart.values, tf.gather(tokens.rows, apart.rows)), keys


def count_words(
    batches: Iterable[tf.Tensor], style: Style, base: WordLookup | None = None
) -> dict[str, float]:
    """For each vocabulary key, the number of different texts that hold it.

    A word of a text that `base` reads in pieces is counted as one whole piece.
    """
    seen: set[int] = set()
    counts: dict[str, float] = collections.defaultdict(float)
    for texts in batches:
        tokens, keys = listed_tokens(texts, style)
        if base and base.has_pieces:
            languages = base(style.strip_tags(texts)).languages
            in_pieces = tf.gather(tf.not_equal(languages, language.ENGLISH), tokens.rows)
            keys = tf.where(in_pieces & tokenizer.is_spaced_word(keys), WORD_START + keys, keys)
        pairs, which = tf.unique(keys + " " + tokens.values)
        spelled = (pair.decode().split(" ") for pair in pairs.numpy())
        words = [_weighted_word(key, spelling, style) for key, spelling in spelled]
        ends = np.cumsum(tokens.counts(texts))
        for text, indices in zip(texts.numpy(), np.split(which.numpy(), ends), strict=False):
            if (fingerprint := hash(repeat_key(text.decode()))) not in seen:
                seen.add(fingerprint)
                for word, weight in dict(words[index] for index in indices).items():
                    counts[word] += weight
    return {word: count for word, count in counts.items() if count}


def _weighted_word(key: str, spelling: str, style: Style) -> tuple[str, float]:
    if escaped := _ESCAPED_EMOJI.fullmatch(key):
        return html.unescape(f"&#{escaped[1]};"), 1
    if key.removeprefix(WORD_START) in ("url", "author"):
        return key.removeprefix(WORD_START), 1
    if _SECRET.search(spelling):
        return spelling, 0
    return key, _RESPELLABLE_WEIGHT if style.respells and RESPELLABLE.search(spelling) else 1
