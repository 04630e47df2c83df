"""Makes up the texts on which a network rehearses its starting answers while it is fine-tuned.

They need no labels, since the starting network answers them. `texts/rehearsal.txt` holds
model-written sentences, with their possible topics in square brackets.
"""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

SENTENCES = Path(__file__).with_name("texts") / "rehearsal.txt"
Question = tuple[str, str]  # a text, and a topic or ""

_WORD = re.compile(r"[\w']+")
_MARKED_TOPIC = re.compile(r"\[(.*?)\]")
_POSSIBLE_TOPIC = re.compile(r"[^\W\d_]{4,}")
_JOINTS = (" ", ". ", ", ", " but ", " and ")
_SHARE_JOINED = 0.3
_SHARE_WITH_TOPIC = 0.4
_SHARE_FROM_USER = 0.2
_MOST_WORDS_SWAPPED = 0.5
_TWEET_MARKS = {"@name {text}": 0.2, "{text} #{word}": 0.15, "{text} http://example.com": 0.35}
_ZIPF_OFFSET = 10


def questions(
    user_texts: Sequence[str], words: Sequence[str], with_topics: bool, seed: int
) -> Iterator[Question]:
    """Without end. `words` is the starting model's vocabulary, the most frequent first."""
    chance = random.Random(seed)
    for text, topic in _varied_sentences(words, chance):
        if with_topics and chance.random() < _SHARE_FROM_USER:
            # Else whatever is learnt from these texts would spread to every topic in them.
            own = chance.choice(user_texts)
            if possible := _POSSIBLE_TOPIC.findall(own):
                yield own, chance.choice(possible)
        else:
            yield text, topic if with_topics else ""


def _varied_sentences(words: Sequence[str], chance: random.Random) -> Iterator[Question]:
    """Joined in pairs and strewn with the model's words, few sentences go a long way."""
    sentences = SENTENCES.read_text(encoding="utf-8").splitlines()
    frequencies = list(itertools.accumulate(1 / (_ZIPF_OFFSET + n) for n in range(len(words))))

    def any_word() -> str:
        return chance.choices(words, cum_weights=frequencies)[0]

    def with_swaps(text: str, share: float) -> str:
        return _WORD.sub(lambda word: any_word() if chance.random() < share else word[0], text)

    while True:
        text = chance.choice(sentences)
        if chance.random() < _SHARE_JOINED:
            text += chance.choice(_JOINTS) + chance.choice(sentences)
        text = with_swaps(text, chance.uniform(0, _MOST_WORDS_SWAPPED))
        topics = _MARKED_TOPIC.findall(text)
        topic = chance.choice(topics) if topics and chance.random() < _SHARE_WITH_TOPIC else ""
        text = _MARKED_TOPIC.sub(r"\1", text)
        for form, share in _TWEET_MARKS.items():
            if chance.random() < share:
                text = form.format(text=text, word=any_word())
        yield text, topic
