import pytest

from senti_tf.reports.effects import pieces


@pytest.mark.parametrize(
    ("text", "words", "between"),
    [
        ("这个应用很好用", ["这个", "应用", "很", "好用"], []),
        (" good,\n good  app", ["good", ",", "good", "app"], [" ", "\n ", "  "]),
        ("a <hr> b ", ["a", "b"], [" <hr> ", " "]),
        ("", [], []),
    ],
)
def test_the_pieces_spell_the_text(text, words, between):
    effects = [(word, float(place)) for place, word in enumerate(words)]
    found = list(pieces(text, effects))
    assert "".join(piece.text for piece in found) == text
    assert [piece for piece in found if piece.effect is not None] == effects
    assert [piece.text for piece in found if piece.effect is None] == between


def test_a_word_that_was_mended_stays_as_written():
    found = pieces("so \ud83d good", [("so", 0.1), ("?", 0.0), ("good", 0.5)])
    assert list(found) == [("so", 0.1), (" \ud83d ", None), ("good", 0.5)]
