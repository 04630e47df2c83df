"""Makes up the texts on which a network rehearses its starting answers while it is fine-tuned.

They need no labels, since the starting network answers them. `texts/rehearsal.tsv` holds
model-written sentences in each language, with their possible topics in square brackets.
"""

import collections
import itertools
import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

SENTENCES = Path(__file__).with_name("texts") / "rehearsal.tsv"
Question = tuple[str, str]  # a text, and a topic or ""
# Gives each text's words and its language, as the model reads them.
Reader = Callable[[Sequence[str]], tuple[list[list[str]], list[str]]]

_MARKED_TOPIC = re.compile(r"\[(.*?)\]")
_SHORTEST_TOPIC_BYTES = 4
_JOINTS, _ENGLISH_JOINTS = (" ", ". ", ", "), (" but ", " and ")
_SHARE_IN_ENGLISH = 0.55
_SHARE_JOINED = 0.3
_SHARE_WITH_TOPIC = 0.4
_SHARE_FROM_USER = 0.2
_MOST_WORDS_SWAPPED = 0.5
_TWEET_MARKS = {"@name {text}": 0.2, "{text} #{word}": 0.15, "{text} http://example.com": 0.35}
_ZIPF_OFFSET = 10


def questions(
    user_texts: Sequence[str],
    words: dict[str, list[str]],
    read: Reader,
    with_topics: bool,
    seed: int,
) -> Iterator[Question]:
    """Without end. `words` has the model's own for each of its languages, the commonest first."""
    chance = random.Random(seed)
    own = list(zip(user_texts, read(user_texts)[0], strict=True))
    sentences = {
        language: _varied_sentences(language, marked, words[language], read, chance)
        for language, marked in _sentences().items()
        if words.get(language)
    }
    others = [language for language in sentences if language != "en"]
    while True:
        if with_topics and chance.random() < _SHARE_FROM_USER:
            # Else whatever is learnt from these texts would spread to every topic in them.
            text, its_words = chance.choice(own)
            if possible := list(filter(_may_be_topic, its_words)):
                yield text, chance.choice(possible)
        else:
            is_english = not others or chance.random() < _SHARE_IN_ENGLISH
            text, topic = next(sentences["en" if is_english else chance.choice(others)])
            yield text, topic if with_topics else ""


def _may_be_topic(word: str) -> bool:
    return word[0].isalpha() and len(word.encode()) >= _SHORTEST_TOPIC_BYTES


def _sentences() -> dict[str, list[str]]:
    by_language = collections.defaultdict(list)
    for line in SENTENCES.read_text(encoding="utf-8").splitlines()[1:]:
        language, text = line.split("\t")
        by_language[language].append(text)
    return by_language


def _varied_sentences(
    language: str, marked: Sequence[str], words: Sequence[str], read: Reader, chance: random.Random
) -> Iterator[Question]:
    """Joined in pairs and strewn with the model's words, few sentences go a long way."""
    sentences, _ = read(marked)  # the brackets are tokens too
    joints = _JOINTS + _ENGLISH_JOINTS * (language == "en")
    frequencies = list(itertools.accumulate(1 / (_ZIPF_OFFSET + n) for n in range(len(words))))

    def any_word() -> str:
        return chance.choices(words, cum_weights=frequencies)[0]

    def with_swaps(share: float) -> str:
        own = chance.choice(sentences)
        return " ".join(
            any_word() if w[0].isalnum() and chance.random() < share else w for w in own
        )

    while True:
        text = with_swaps(share := chance.uniform(0, _MOST_WORDS_SWAPPED))
        if chance.random() < _SHARE_JOINED:
            text += chance.choice(joints) + with_swaps(share)
        topics = _MARKED_TOPIC.findall(text)
        topic = chance.choice(topics) if topics and chance.random() < _SHARE_WITH_TOPIC else ""
        text = _MARKED_TOPIC.sub(r"\1", text)
        for form, share in _TWEET_MARKS.items():
            if chance.random() < share:
                text = form.format(text=text, word=any_word())
        yield text, topic.strip()
