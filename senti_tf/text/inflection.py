"""English's regular plurals and tenses, so that a topic is found in any of its forms."""

import tensorflow as tf

from senti_tf.text import patterns

_TENSE = "(?:ed|ing)$"
_DOUBLED = "bdglmnprt"
# Each rule undoes one ending, and so offers a word that this one may be a form of.
_RULES = (
    (r"(.[^s])s$", r"\1"),  # delays
    (r"(..[sxzo]|.[cs]h)es$", r"\1"),  # boxes
    (r"(.[^aeiou])ie[sd]$", r"\1y"),  # batteries
    (rf"([aeiouy].*[^e]){_TENSE}", r"\1e"),  # priced
    # One vowel and one consonant would have doubled, so `cared` is no form of `car`.
    (rf"([aeiouy].{{2,}}|[aeiou][wx]|y){_TENSE}", r"\1"),  # delayed
    (
        "|".join(f"([^aeiou][aeiou]{letter}){letter}{_TENSE}" for letter in _DOUBLED),
        "".join(f"\\{group + 1}" for group in range(len(_DOUBLED))),
    ),  # shipped
)
_ONLY_LOOK_INFLECTED = (
    "news|goods|odds|means|mars|ups|ios|gas|yes|his|has|was|its|this|does|united|evening|"
    "ceiling|pudding|sterling|viking|wicked"
)


def stems(words: tf.Tensor) -> tf.Tensor:
    """A start that each lower-case word shares with all of its forms."""
    return tf.strings.regex_replace(words, patterns.ENDING, "")


def are_forms_of_one_word(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
    """Compares two vectors of lower-case words, place by place."""
    words = tf.stack([first, second])
    bases = tf.stack([words, *(tf.strings.regex_replace(words, *rule) for rule in _RULES)])
    bases = tf.where(tf.strings.regex_full_match(words, _ONLY_LOOK_INFLECTED), words, bases)
    return tf.reduce_any(tf.equal(bases[:, None, 0], bases[None, :, 1]), axis=[0, 1])
