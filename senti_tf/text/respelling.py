"""Second chances for tokens that the vocabulary lacks: compounds and elongations."""

import string
from collections.abc import Sequence

import tensorflow as tf

from senti_tf.text import tokenizer

_REPEATABLE = [*string.ascii_lowercase, r"\.", "!", r"\?", r"\)", r"\("]
_GROUPS_PER_PASS = 9  # RE2 has no back-references, and a rewrite can name only nine groups
_HASHTAG_WORDS = 4_000
_SHORT_WORDS = (
    "a i am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we"
)


def _without_repeats(words: tf.Tensor) -> tf.Tensor:
    for start in range(0, len(_REPEATABLE), _GROUPS_PER_PASS):
        signs = _REPEATABLE[start : start + _GROUPS_PER_PASS]
        pattern = "|".join(f"({sign}){sign}+" for sign in signs)
        rewrite = "".join(f"\\{group + 1}" for group in range(len(signs)))
        words = tf.strings.regex_replace(words, pattern, rewrite)
    return words


def squeezed_keys(words: tf.Tensor) -> tf.Tensor:
    """Drops repeats, so that `goooood` meets `good` and `terible` meets `terrible`."""
    # A token never holds a space, so these keys can share the vocabulary's table.
    return "~ " + tokenizer.rewrite_as_one(_without_repeats, words)


def hashtag_pattern(words_by_frequency: Sequence[str]) -> str:
    """A pattern that takes the longest common word at each point of a run of letters."""
    common = [word for word in words_by_frequency if word.isascii() and word.isalpha()]
    # Rare short words mostly cut longer ones in the wrong place.
    chosen = {
        word
        for rank, word in enumerate(common[:_HASHTAG_WORDS])
        if len(word) > 3 or (len(word) == 3 and rank < _HASHTAG_WORDS // 3)
    }
    return "|".join(sorted(chosen.union(_SHORT_WORDS.split()), reverse=True))


def split_compounds(tokens: tf.Tensor, word_pattern: str) -> tokenizer.Pieces:
    """Splits `#SoHappy`, `#sohappy`, `so-happy` and `l'amour`."""

    def space_out(hashtags: tf.Tensor) -> tf.Tensor:
        tags = tf.strings.substr(hashtags, 1, -1)
        by_case = tf.strings.regex_replace(tags, r"\p{Lu}?\p{Ll}+|\d+", r" \0 ")
        is_cased = tf.strings.regex_full_match(tags, r".*[a-z][A-Z].*")
        # Fenced between a space and a tab, each word shows whether any letters were left over.
        flat = tf.strings.lower(tf.where(is_cased, "", tags))
        fenced = tf.strings.regex_replace(flat, word_pattern, " \\0\t")
        return tf.where(tf.strings.regex_full_match(fenced, r"(?: [a-z]+\t|\d)+"), fenced, by_case)

    def part(joined: tf.Tensor) -> tf.Tensor:
        apart = tf.strings.regex_replace(joined, r"\b-\b", "\t")
        return tf.strings.regex_replace(apart, r"\b([dlDL])'", "\\1\t'\t")

    spaced = tokenizer.rewrite_as_one(part, tokens)
    spaced = tokenizer.rewrite_where(tokenizer.has_sigil(tokens, "#"), space_out, spaced)
    return tokenizer.split(spaced, " \t_")
