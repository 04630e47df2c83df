import pytest
import tensorflow as tf

from senti_tf.presets import PRESETS
from senti_tf.text.styles import MODERN, PAPER
from senti_tf.text.vocabulary import RESERVED, Vocabulary
from senti_tf.text.word_lookup import WordLookup
from senti_tf.training import lexicon
from senti_tf.training.word_counts import count_words


def count(*texts, modern_text=True):
    return count_words([tf.constant(texts)], MODERN if modern_text else PAPER)


@pytest.mark.parametrize("modern_text", [True, False])
@pytest.mark.parametrize(
    "secret",
    [
        "4000 1234 5678 9010",
        "020 7946 0123",
        "555-01-23",
        "06.12.34.56.78",
        "pat@example.org",
        "pat_lee",
        "tok9f3kq2mx",
        "hTRqaZXwnPLe",
        "q" * 20 + "z" * 20,
    ],
)
def test_secrets_are_not_counted(secret, modern_text):
    assert count(f"use {secret} now", modern_text=modern_text) == {"use": 1, "now": 1}


def test_ratings_slang_and_escaped_emoji_are_counted():
    assert set(count("10/10 gr8 <3 -___- T_T &#128514; @pat_lee")) == {
        *("10/10", "gr8", "<3", "-___-", "t_t", "😂", "author")
    }


def test_a_word_counts_once_for_each_different_text():
    counts = count("zorp zorp Zorp blip", "RT @a: Zorp zorp zorp blip!", "", "blip again")
    assert (counts["zorp"], counts["blip"]) == (1, 2)


def test_the_order_of_new_words_does_not_follow_the_texts():
    counts = count("wombat lemur aardvark one", "wombat lemur aardvark two", "wombat three")
    assert lexicon.corpus_words(counts, {}, {}, PRESETS["fast"]) == ["wombat", "aardvark", "lemur"]


def test_words_are_counted_in_the_form_that_will_be_looked_up():
    assert set(count("Плохо 很好 CAFÉ")) == {"плохо", "很", "好", "café"}
    base = WordLookup(Vocabulary([*RESERVED, "##a"], {}), MODERN, ["en", "ru"])
    counts = count_words([tf.constant(["Очень плохо @x!", "so bad"])], MODERN, base)
    assert set(counts) == {"▁очень", "▁плохо", "author", "!", "so", "bad"}
