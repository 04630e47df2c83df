"""Rows in which the build of a sentence decides its label, wherever the opinion word stands.

These are too rare in real text for a small network to learn. Each takes a claim that praises,
blames or states a fact, and confirms it, denies it or sets it aside.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipelines.teaching import phrases
from pipelines.teaching.made_up import SURE, Probabilities
from pipelines.teaching.phrases import items
from senti_tf.datasets.labelled import SoftExample

# "Not bad" is fainter praise than "not good" is blame.
_DENIED = {"positive": SURE["negative"], "negative": (0.06, 0.3, 0.64), "neutral": SURE["neutral"]}
_ADJECTIVES = phrases.ADJECTIVES | {
    "neutral": items("""
        blue|green|white|grey|round|square|wooden|metal|digital|electric|manual|automatic|local
        regional|national|international|domestic|public|private|commercial|municipal|weekly|daily
        annual|seasonal|French|German|Japanese|Mexican|Canadian|Indian|British|Brazilian|Korean
        vegetarian|indoor|online|wireless|standard|optional|direct|the same|upstairs|included
    """)
}
_VERBS = {
    "positive": items("like|love|enjoy|recommend|trust|appreciate|admire|adore|value|treasure"),
    "negative": items("hate|dislike|regret|despise|dread|loathe|resent|detest|distrust|abhor"),
    "neutral": items("see|use|find|take|know|need|check|visit|order|notice|mention|own|remember"),
}
_EXPECTED = items("thought|assumed|figured|was told|was sure|had heard|expected|imagined|knew")
_BUT = [", but ", ", but ", " but ", ". But ", ", yet ", "; however, ", "... but "]
_AND = [" and ", ", and ", ". And ", ", and sure enough "]
_ASIDES = items("""
    to be honest|all things considered|after three visits|having tried it twice|looking back
    for what it's worth|as someone who travels a lot|given my background|from what I have seen
    now that I have had a week with it|in all my years of doing this|speaking for myself
    given the time of year|with everything that I know now|considering where we come from
    based on the last few months|given our history with them|after all that I have read
""")
_BEFORE_A_FACT = items("given that|considering that|seeing as|even though|now that|since")
_DOUBT = items("don't think|do not think|wouldn't say|would not say|can't say|don't feel|doubt")
_BELIEF = items("think|do think|would say|have to say|must say|can say|feel|believe")
_YES = items("Yes|yes|Yes.|Yes!|Yep|Absolutely.|Definitely|Oh yes|Of course.|For sure")
_NO = items("No|no|No.|No!|Nope|Not at all.|Not really|Absolutely not|No way|Hardly.")
_OTHERS = items("""
    some people|my friends|the critics|most reviewers|my parents|a lot of people|others
    my colleagues|many|the kids|people online|I hear that people|I know that some
""")
_ONCE = items("used to|once used to|always used to|in the past I would|last year I would")
_NOW = items("now|these days|today|nowadays|at this point")


class _Claim(NamedTuple):
    """Says that the thing has the quality, or that the writer does the verb to it."""

    label: str
    thing: str
    quality: str
    verb: str


class ConstructionMaker:
    def __init__(self, taught: Sequence[SoftExample], seed: int) -> None:
        self._chance = random.Random(seed)
        self._pick = self._chance.choice
        self._facts = [
            row.text.rstrip(".")
            for row in taught
            if not row.topic and row.probabilities[1] > 0.9 and 3 <= row.text.count(" ") <= 8
        ]

    def rows(self, count: int) -> Iterator[SoftExample]:
        recipes = [self._expected, self._with_aside, self._with_aside, self._answered]
        recipes += [self._answered, self._overruled, self._plain]
        for _ in range(count):
            text, target = self._pick(recipes)(self._claim(self._pick(list(_VERBS))))
            yield SoftExample(text + self._pick(["", "."]) * text[-1].isalpha(), "", target)

    def _claim(self, label: str, thing: str = "") -> _Claim:
        noun, adjective = self._pick(phrases.NOUNS), self._pick(_ADJECTIVES[label])
        if not thing and self._chance.random() < 0.3:
            article = "an" if adjective[0] in "aeiouAEIOU" else "a"
            thing, adjective = self._pick(["it", "this", "that"]), f"{article} {adjective} {noun}"
        thing = thing or f"{self._pick(['the', 'the', 'this', 'that', 'their', 'my'])} {noun}"
        return _Claim(label, thing, adjective, self._pick(_VERBS[label]))

    def _stance(self, claim: _Claim, yes: list[str], no: list[str]) -> tuple[str, Probabilities]:
        """One of the wordings that confirm the claim, or of those that deny it."""
        if self._chance.random() < 0.4:
            return self._pick(yes), SURE[claim.label]
        return self._pick(no), _DENIED[claim.label]

    def _stated(self, claim: _Claim) -> str:
        being = f"{claim.thing} {self._pick(['is', 'is', 'was', 'are'])} {claim.quality}"
        return self._pick([being, being, f"{self._pick(['I', 'we'])} {claim.verb} {claim.thing}"])

    def _plain(self, claim: _Claim) -> tuple[str, Probabilities]:
        if self._chance.random() < 0.6:
            being, target = self._stance(claim, phrases.BEING, phrases.NOT_BEING)
            return f"{claim.thing} {being} {claim.quality}", target
        doing, target = self._stance(claim, phrases.DOING, phrases.NOT_DOING)
        return f"I {doing} {claim.verb} {claim.thing}", target

    def _expected(self, claim: _Claim) -> tuple[str, Probabilities]:
        if self._chance.random() < 0.65:
            start, subject, did = f"{claim.thing} would be {claim.quality}", "it", ("was", "is")
        else:
            start, subject, did = f"I would {claim.verb} {claim.thing}", "I", ("did", "do")
        yes = [*(f"{subject} {word}" for word in did), "I was right"]
        no = [f"{subject} {word}{end}" for word in did for end in ("n't", " not")] + ["I was wrong"]
        outcome, target = self._stance(claim, yes, no)
        joint = self._pick(_AND if outcome in yes else _BUT)
        return f"I {self._pick(_EXPECTED)} {start}{joint}{outcome}", target

    def _with_aside(self, claim: _Claim) -> tuple[str, Probabilities]:
        fact = f"{self._pick(_BEFORE_A_FACT)} {self._pick(self._facts)}"
        aside = f", {self._pick([fact, self._pick(_ASIDES)])}, "
        match self._chance.randrange(4):
            case 0:
                being, target = self._stance(claim, ["is", "was"], ["is not", "wasn't", "isn't"])
                return f"{claim.thing} {being}{aside}{claim.quality}", target
            case 1:
                doing, target = self._stance(claim, phrases.DOING, phrases.NOT_DOING)
                return f"I {doing}{aside}{claim.verb} {claim.thing}", target
        view, target = self._stance(claim, _BELIEF, _DOUBT)
        aside = self._pick([aside, aside, aside, " "]) + self._pick(["that ", "that ", ""])
        return f"I {view}{aside}{self._stated(claim)}", target

    def _answered(self, claim: _Claim) -> tuple[str, Probabilities]:
        questions = [
            f"{self._pick(['Is', 'Was'])} {claim.thing} {claim.quality}?",
            f"{self._pick(['Do', 'Did', 'Would'])} I {claim.verb} {claim.thing}?",
            f"{self._pick(['Do I think', 'Would I say', 'Did we feel'])} {self._stated(claim)}?",
        ]
        if self._chance.random() < 0.15:
            return questions[0], SURE["neutral"]
        answer, target = self._stance(claim, _YES, _NO)
        return f"{self._pick(questions)} {answer}", target

    def _overruled(self, claim: _Claim) -> tuple[str, Probabilities]:
        """The writer's present view decides, before or after another."""
        own, other = self._chance.sample(["positive", "negative"], 2)
        thing = self._pick([claim.thing, claim.thing, "it", "you"])
        mine, theirs = self._claim(own, thing), self._claim(other, thing)
        view = self._pick([f"think {thing} is {mine.quality}", f"{mine.verb} {thing}"])
        rival = self._pick([f"think {thing} is {theirs.quality}", f"{theirs.verb} {thing}"])
        if self._chance.random() < 0.5:
            parts = [f"{self._pick(_OTHERS)} {rival}", f"I {view}"]
        else:
            once = self._pick(_ONCE)
            parts = [
                f"{'' if ' I ' in once else 'I '}{once} {rival}",
                f"{self._pick(_NOW)} I {view}",
            ]
            parts[1] = self._pick([parts[1], f"I {view}"])
        self._chance.shuffle(parts)
        return self._pick([*_BUT, ", although ", ", even though "]).join(parts), SURE[own]
