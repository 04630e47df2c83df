"""The texts in other languages that the teacher labels: posts, clauses and single words."""

import collections
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from pipelines.bundled.gold import Gold
from pipelines.languages import corpora
from pipelines.teaching.rows import Question
from senti_tf.text.sameness import repeat_key

# The teacher's time goes by the word piece, so a clause buys more labels than a whole review.
_CLAUSE_END = regex.compile(r"(?<=[.!?;,…،؟।])\s+|(?<=[。！？，；])|\n+|https?://\S+")
_CLAUSE_BYTES = range(8, 160)
_WORD = regex.compile(r"(?<![@#\w])\p{L}[\p{L}\p{M}]{2,}(?!\w)")
_UNSPACED = ("ja", "zh")
_WORDS_A_LANGUAGE, _POSTS_A_FILE = 4_000, 7_000
_CLAUSES = {"ja": 14_000, "zh": 14_000, "fr": 12_000, "id": 8_000, "tr": 6_000, "ar": 6_000}
_CLAUSES |= {"ru": 6_000, "de": 6_000, "es": 6_000, "pt": 6_000, "it": 3_000, "sv": 3_000}
NOISY = ("potts_de",)  # the teacher's labels take the place of its own


def questions(data: Path, gold: Gold, seed: int) -> Iterator[Question]:
    chance, seen = random.Random(seed), set(gold.held_out)

    def some(texts: Iterable[str], count: int) -> Iterator[Question]:
        fresh = {key: text for text in texts if (key := repeat_key(text)) not in seen}
        for key in chance.sample(list(fresh), min(count, len(fresh))):
            seen.add(key)
            yield Question(fresh[key])

    unlabelled = corpora.others(data, "unlabelled")
    original = [own for name, own in gold.native.items() if not name.startswith("mabsa")]
    native = corpora.texts_by_language([*unlabelled.values(), *original])
    translated = corpora.texts_by_language(corpora.others(data, "parallel").values())
    for language in gold.native_written:
        if language not in _UNSPACED:
            words = _commonest_words(native[language] + translated[language])
            yield from some(words, _WORDS_A_LANGUAGE)
    for own in [*unlabelled.values(), *map(gold.native.__getitem__, NOISY)]:
        yield from some((row.text for row in own), _POSTS_A_FILE)
    for language, count in _CLAUSES.items():
        yield from some(_clauses(native[language]), count)


def _commonest_words(texts: Iterable[str]) -> list[str]:
    counts = collections.Counter(word for text in texts for word in _WORD.findall(text.lower()))
    return [word for word, _ in counts.most_common(_WORDS_A_LANGUAGE)]


def _clauses(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        if len(parts := _CLAUSE_END.split(text)) > 1:
            yield from (part.strip() for part in parts if len(part.encode()) in _CLAUSE_BYTES)
