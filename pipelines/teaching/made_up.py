"""Training rows whose labels follow from how they are built, for what tweets rarely show.

Most real tweets have one target and one feeling, so nothing in them rewards attention to the
topic. SemEval's training tweets also hold no emoji.
"""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipelines.corpora import CLASSES
from pipelines.teaching import phrases
from senti_tf.datasets.labelled import SoftExample

Probabilities = tuple[float, ...]
SURE = {
    "negative": (0.92, 0.06, 0.02),
    "neutral": (0.08, 0.84, 0.08),
    "positive": (0.02, 0.06, 0.92),
}
_OPPOSITE = {"negative": "positive", "positive": "negative"}
_POLES = list(_OPPOSITE)


class _Clause(NamedTuple):
    text: str
    topic: str
    toward_topic: Probabilities


def mix(first: Probabilities, second: Probabilities, share_of_second: float) -> Probabilities:
    return tuple(a + (b - a) * share_of_second for a, b in zip(first, second, strict=True))


def _label(probabilities: Probabilities) -> str:
    return CLASSES[probabilities.index(max(probabilities))]


class RowMaker:
    """Builds on the teacher's rows: its clauses, its topics, and the words it finds loaded."""

    def __init__(self, taught: Sequence[SoftExample], seed: int) -> None:
        self._chance = random.Random(seed)
        self._pick = self._chance.choice
        overall = [row for row in taught if not row.topic]
        self._texts = [row for row in overall if 3 <= row.text.count(" ") <= 20]
        self._plain = [row for row in self._texts if row.probabilities[1] > 0.55]
        self._names = sorted({row.topic for row in taught if re.fullmatch(r"[A-Z]\w+", row.topic)})
        self._real: dict[str, list[_Clause]] = {name: [] for name in CLASSES}
        for row in taught:
            if row.topic and max(row.probabilities) > 0.6 and row.text.count(" ") <= 16:
                self._real[_label(row.probabilities)].append(_Clause(*row))
        self._loaded: dict[str, list[str]] = {name: [] for name in CLASSES}
        for row in overall:
            if row.text.isalpha() and max(row.probabilities) > 0.85:
                self._loaded[_label(row.probabilities)].append(row.text)

    def rows(self, rounds: int) -> Iterator[SoftExample]:
        recipes = [
            *[self._two_written] * 4,
            self._two_real,
            *[self._one_written] * 3,
            *[self._with_emoji] * 3,
            *[self._negation] * 2,
            self._lone_emoji,
            self._with_hashtag,
            self._absent_topic,
            self._comparison,
            self._complaint,
        ]
        for _ in range(rounds):
            yield from self._pick(recipes)()

    def _sometimes(self, chance: float) -> bool:
        return self._chance.random() < chance

    def _target(self) -> tuple[str, str]:
        """A topic, and how a sentence refers to it."""
        if self._sometimes(0.4):
            name = self._pick(self._names)
            return name, self._pick(["", "", "", "@"]) + name
        noun = self._pick(phrases.NOUNS)
        return noun, self._pick(
            ["the ", "the ", "the ", "their ", "my ", "this ", "the new ", ""]
        ) + noun

    def _adjective(self, polarity: str, common: bool = False) -> str:
        rare = not common and self._sometimes(0.25)
        word = self._pick(self._loaded[polarity] if rare else phrases.ADJECTIVES[polarity])
        return f"{self._pick(phrases.INTENSIFIERS)} {word}" if self._sometimes(0.2) else word

    def _written(self, label: str, negated: bool = False) -> _Clause:
        topic, mention = self._target()
        if label == "neutral":
            slots = {"n": str(self._chance.randint(2, 12)), "day": self._pick(phrases.DAYS)}
            frame = self._pick(phrases.FACTS)
        else:
            slots = {"adj": self._adjective(label), "opp": self._adjective(_OPPOSITE[label], True)}
            negated = negated or self._sometimes(0.3 if label == "negative" else 0.15)
            frame = self._pick((phrases.NEGATIONS if negated else phrases.OPINIONS)[label])
        text = frame.format(t=mention, be=self._pick(["is", "is", "was", "are", "were"]), **slots)
        return _Clause(text, topic if "{t}" in frame else "", SURE[label])

    def _one_written(self) -> Iterator[SoftExample]:
        clause = self._written(self._pick([*_POLES, *CLASSES]))
        text = clause.text + self._pick(["", "", "."])
        yield SoftExample(text, clause.topic if self._sometimes(0.3) else "", clause.toward_topic)

    def _negation(self) -> Iterator[SoftExample]:
        """A sentence beside its negation, so that the negator alone tells them apart."""
        polarity = self._pick(_POLES)
        _, mention = self._target()
        if self._sometimes(0.5):
            plain, denied = self._pick(phrases.BEING), self._pick(phrases.NOT_BEING)
            subject = self._pick([mention, mention, "it", "this", "that"])
            rest = self._pick(["", "", "a ", "very ", "that ", "too ", "really ", "exactly "])
            noun = f" {self._pick(phrases.NOUNS)}" if rest == "a " else ""
            rest += self._adjective(polarity).split()[-1] + noun
        else:
            plain, denied = self._pick(phrases.DOING), self._pick(phrases.NOT_DOING)
            subject, rest = self._pick(["I", "we"]), self._pick(phrases.VERBS[polarity])
            rest = rest.format(t=self._pick([mention, mention, "it", "this"]))
        ending = self._pick(phrases.ENDINGS)
        # "Not bad" is fainter praise than "not good" is blame.
        flipped = mix(SURE[_OPPOSITE[polarity]], SURE["neutral"], 0.25 * (polarity == "negative"))
        yield SoftExample(f"{subject} {plain} {rest}{ending}", "", SURE[polarity])
        yield SoftExample(f"{subject} {denied} {rest}{ending}", "", flipped)

    def _two_labels(self) -> list[str]:
        return (
            self._chance.sample(_POLES, 2)
            if self._sometimes(0.55)
            else self._chance.choices(CLASSES, k=2)
        )

    def _two_written(self) -> Iterator[SoftExample]:
        return self._joined(*(self._written(label) for label in self._two_labels()))

    def _two_real(self) -> Iterator[SoftExample]:
        return self._joined(
            *(
                self._written(label) if self._sometimes(0.3) else self._pick(self._real[label])
                for label in self._two_labels()
            )
        )

    def _joined(self, first: _Clause, second: _Clause) -> Iterator[SoftExample]:
        opposed = {_label(first.toward_topic), _label(second.toward_topic)} == set(_POLES)
        contrast = self._sometimes(0.7 if opposed else 0.25)
        frame = self._pick(phrases.CONTRASTS if contrast else phrases.JOINS)
        text = frame.format(first.text, second.text)
        for clause, other in ((first, second), (second, first)):
            if clause.topic and clause.topic.lower() not in other.text.lower():
                yield SoftExample(text, clause.topic, clause.toward_topic)
        if opposed and "but" in frame.lower() and self._sometimes(0.5):
            # What follows "but" is what the writer means.
            yield SoftExample(text, "", mix(first.toward_topic, second.toward_topic, 0.75))

    def _comparison(self) -> Iterator[SoftExample]:
        (good, good_mention), (bad, bad_mention) = self._target(), self._target()
        text = self._pick(phrases.COMPARISONS).format(
            good=good_mention,
            bad=bad_mention,
            better=self._pick(phrases.BETTER),
            worse=self._pick(phrases.WORSE),
            adj=self._adjective("positive"),
        )
        if good != bad:
            yield SoftExample(text, good, mix(SURE["positive"], SURE["neutral"], 0.2))
            yield SoftExample(text, bad, mix(SURE["negative"], SURE["neutral"], 0.2))

    def _complaint(self) -> Iterator[SoftExample]:
        thing = self._pick(phrases.FAULTY_THINGS + phrases.NOUNS[:20])
        complaint = self._pick(phrases.COMPLAINTS).format(
            t=self._pick(["the ", "my ", "your "]) + thing, work=self._pick(phrases.WORKS)
        )
        text = self._pick(phrases.COURTESIES).format(complaint)
        yield SoftExample(text, self._pick(["", "", thing]), (0.78, 0.19, 0.03))

    def _emoji_run(self, polarity: str) -> str:
        some = self._chance.choices(phrases.EMOJI[polarity], k=2)
        gap = "" if all(len(sign) == 1 for sign in some) else " "
        return gap.join(self._chance.choices(some, k=self._pick([1, 1, 1, 2, 3])))

    def _lone_emoji(self) -> Iterator[SoftExample]:
        polarity = self._pick(_POLES)
        yield SoftExample(self._emoji_run(polarity), "", SURE[polarity])

    def _signed(self, sign: str, polarity: str) -> SoftExample:
        """A closing sign decides a plain text, and only nudges one whose words disagree."""
        if self._sometimes(0.2):
            row = SoftExample(self._written("neutral").text, "", SURE["neutral"])
        else:
            row = self._pick(self._plain if self._sometimes(0.5) else self._texts)
        against = row.probabilities[CLASSES.index(_OPPOSITE[polarity])]
        # Laughter mocks as often as it approves.
        pull = (0.55 if set(sign) & set("😂🤣") else 0.8) * (1 - 0.75 * against)
        return SoftExample(f"{row.text} {sign}", "", mix(row.probabilities, SURE[polarity], pull))

    def _with_emoji(self) -> Iterator[SoftExample]:
        polarity = self._pick(_POLES)
        yield self._signed(self._emoji_run(polarity), polarity)

    def _with_hashtag(self) -> Iterator[SoftExample]:
        polarity = self._pick(_POLES)
        words = self._adjective(polarity)
        if polarity == "negative" and self._sometimes(0.3):
            words = f"not {self._adjective('positive', common=True)}"
        yield self._signed("#" + words.title().replace(" ", ""), polarity)

    def _absent_topic(self) -> Iterator[SoftExample]:
        """In SemEval, a topic that is not found is one spelt otherwise: the text is about it."""
        yield self._pick(self._texts)._replace(topic=self._target()[0])
