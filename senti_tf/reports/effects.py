"""Lays a text's word effects over the text as it was written."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from senti_tf.inference.result import WordEffect


class Piece(NamedTuple):
    text: str
    effect: float | None  # None for what lies between the words


def pieces(text: str, effects: Iterable[WordEffect]) -> Iterator[Piece]:
    """Joined, they give `text` again, whether or not its language puts spaces between words."""
    end = 0
    for word, effect in effects:
        if (start := text.find(word, end)) < 0:  # It holds a character that UTF-8 cannot.
            continue
        if start > end:
            yield Piece(text[end:start], None)
        yield Piece(word, effect)
        end = start + len(word)
    if end < len(text):
        yield Piece(text[end:], None)
