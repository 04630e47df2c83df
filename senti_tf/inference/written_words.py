"""Lays the graph's tokens over a text, to give its words as they were written."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from senti_tf.text.patterns import BOUNDED_URL, MAX_CHARACTERS, UNSPACED

_CHUNK = re.compile(r"\S+")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
_SENTENCE_ENDS = ".!?…。！？؟।"
_CLAUSE_ENDS = _SENTENCE_ENDS + ",;，；、،"
_CLOSING = "\"'”’)」』）"


class Word(NamedTuple):
    text: str  # with any punctuation that is stuck to it
    start: int
    gap: str  # "" if the next word follows with no space
    mention: str  # the part that mentions the topic: "app" of "app😡"
    frame: str  # that, and whatever parts it from the next clause

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip(_CLOSING).endswith(tuple(_SENTENCE_ENDS))


def _as_read(text: str) -> str:
    """Letter for letter, so that no token is found in a link, or missed and found further on."""
    forms = {letter: unicodedata.normalize("NFKC", letter) for letter in set(text)} | {"’": "'"}
    plain = text.translate(
        {ord(letter): form for letter, form in forms.items() if len(form) == 1 and form.isascii()}
    )
    return re.sub(BOUNDED_URL, lambda link: re.sub("[!-~]", " ", link[0]), plain)


def _spans(text: str, tokens: Sequence[str]) -> dict[int, tuple[int, int]]:
    """Where each token is. Links and punctuation are left out, since the graph respells them."""
    spans, place, text = {}, 0, _as_read(text[:MAX_CHARACTERS])
    for number, token in enumerate(tokens):
        is_as_written = token != "url" and not (
            token.isascii() and not any(map(str.isalnum, token))
        )
        if is_as_written and (found := text.find(token, place)) >= 0:
            place = found + len(token)
            spans[number] = found, place
    return spans


def written_words(
    text: str, tokens: Sequence[str], in_mention: Sequence[bool], parts_clauses: Sequence[bool]
) -> list[Word]:
    """What lies between spaces; and in a script that has none, each of the model's pieces."""
    spans = _spans(text, tokens)
    cuts = [
        start
        for (previous, _), (start, _) in itertools.pairwise(spans.values())
        if _IS_UNSPACED(text, start) or _IS_UNSPACED(text, previous)
    ]
    is_mention, joins = bytearray(len(text)), set()
    for number, (start, stop) in spans.items():
        is_mention[start:stop] = bytes([in_mention[number]]) * (stop - start)
        if parts_clauses[number]:
            joins.add(text[start:stop])

    chunks = {found.start(): found.end() for found in _CHUNK.finditer(text)}
    starts, words, limit = sorted({*chunks, *cuts}), [], 0
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        limit = chunks.get(start, limit)
        word = text[start : (stop := min(following, limit))]
        first, last = is_mention.find(1, start, stop), is_mention.rfind(1, start, stop)
        mention = text[first : last + 1] if first >= 0 else ""
        bare = word.rstrip(_CLAUSE_ENDS)
        if mention and not any(map(str.isalnum, bare.replace(mention, ""))) and bare.isascii():
            mention = bare  # with its sign or its quotation marks
        frame = word if bare in joins else mention + word.removeprefix(bare)
        words.append(Word(word, start, " " * (stop == limit), mention, frame))
    return words
