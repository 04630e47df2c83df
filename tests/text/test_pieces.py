import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.text import packing
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.pieces import PieceCutter
from senti_tf.text.styles import MODERN
from senti_tf.text.vocabulary import RESERVED, Vocabulary

ENGLISH = ["the", "pain", "is", "bad", "😡"]
PIECES = ["▁a", "▁ab", "▁abéa", "##a", "##b", "##é", "##ba", "##bab", "好", "很", "很好", "很好很"]
FRENCH = ["▁le", "▁pain", "▁est", "▁très", "▁bon", "▁mais", "▁mal", "##in", "▁extraordinaire"]
VOCABULARY = Vocabulary([*RESERVED, *ENGLISH, *PIECES, *FRENCH], {})
CUTTER = PieceCutter(VOCABULARY)
ENCODER = TextEncoder(VOCABULARY, MODERN, ["en", "fr"], mark_mentions=True)


def plain_cut(word, unspaced):
    found, at = [], 0
    while at < len(word):
        mark = "" if unspaced else "##" if at else "▁"
        fits = [end for end in range(at + 1, len(word) + 1) if mark + word[at:end] in PIECES]
        found.append(mark + word[at : max(fits)] if fits else RESERVED[0])
        at = max(fits) if fits else at + 1 if unspaced else len(word)
    return found


def named(ids, counts):
    return [[VOCABULARY.words[i] for i in row] for row in packing.unpack(ids, counts)]


@pytest.mark.parametrize(("letters", "unspaced"), [("aaabbbéz", False), ("很好差", True)])
def test_the_cut_matches_a_plain_loop(letters, unspaced):
    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.lists(st.text(letters, min_size=1, max_size=30), max_size=6))
    def agree(words):
        cut = CUTTER(tf.constant(words, tf.string), unspaced)
        assert named(cut.ids, cut.counts) == [plain_cut(word, unspaced) for word in words]
        if unspaced:
            assert [
                b"".join(w).decode() for w in packing.unpack(cut.spellings, cut.counts)
            ] == words

    agree()


def test_a_very_long_run_loses_no_character():
    cut = CUTTER(tf.constant(["很好很" * 1_000]), unspaced=True)
    assert b"".join(cut.spellings.numpy()).decode() == "很好很" * 1_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the pain is bad 😡", "the pain is bad 😡"),
        ("Le pain est très bon 😡 @a", "▁le ▁pain ▁est ▁très ▁bon 😡 author"),
        ("le pain est malin", "▁le ▁pain ▁est ▁mal ##in"),
        ("the pain is abba", "the pain is ▁ab ##ba"),
        ("the pain is Abba", "the pain is <unknown>"),
        ("Abba", "▁ab ##ba"),
        ("très extraordinaire", "▁très ▁extraordinaire"),
        ("the pain is 很好好", "the pain is 很好 好"),
    ],
)
def test_a_word_goes_by_the_language_of_its_text(text, expected):
    encoded = ENCODER(tf.constant(["le pain est bon", text, "the pain"]))
    assert named(encoded.ids, encoded.lengths)[1] == expected.split()


def test_a_mention_has_all_its_pieces_and_clause_words_are_the_languages_own():
    texts = tf.constant(["le malin est bon mais très mal", "le malin est bon très très mal"])
    encoded = ENCODER(texts, tf.fill([2], "malin"))
    turning, plain = packing.unpack(encoded.positions, encoded.lengths)
    assert turning[1] == turning[2] != turning[3]
    assert turning[:5] == plain[:5]
    assert turning[-1] > plain[-1]
