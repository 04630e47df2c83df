"""Print how often a model's explanations point at the words that carry the opinion.

python -m pipelines.behaviour.explanations [--model=M] [--tuning] [--failures]
"""

from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absl import flags as absl_flags

import senti_tf
from pipelines.behaviour.cases import read_texts
from pipelines.behaviour.command_line import define_suite_flags, print_rates, refuse_arguments
from senti_tf.cli.main import run_command
from senti_tf.inference.result import WordEffect

_FAIR_SHARE = 1 / 3  # of the strongest effect, which each of several opinion words must reach
_FACTS_A_REVIEW = 12


class Case(NamedTuple):
    """From a text such as "The [battery] is *terrible*"."""

    text: str
    topic: str
    opinion_words: set[int]  # their positions

    @classmethod
    def parse(cls, marked: str) -> Case:
        (topic,) = re.findall(r"\[(.*)\]", marked)
        starred = {i for i, word in enumerate(marked.split()) if "*" in word}
        return cls(re.sub(r"[][*]", "", marked), topic, starred)

    def passes(self, words: Sequence[WordEffect]) -> bool:
        """Every opinion word is stronger than every other word, and has a fair share."""
        sizes = [abs(effect) for _, effect in words]
        weakest = min(sizes[i] for i in self.opinion_words)
        others = (size for i, size in enumerate(sizes) if i not in self.opinion_words)
        return weakest > max(others, default=0) and weakest >= _FAIR_SHARE * max(sizes)


def groups(name: str) -> Iterator[tuple[str, list[Case]]]:
    texts = read_texts(name)
    marked = {
        "one opinion word": texts["one_opinion"],
        "the same in a long review": list(_reviews(texts["one_opinion"][::3], texts["facts"])),
        "redundant opinion words": texts["redundant"],
    }
    for group, listed in marked.items():
        cases = list(map(Case.parse, listed))
        yield f"{group}, overall", [case._replace(topic="") for case in cases]
        yield f"{group}, toward the topic", cases
    yield "two opposite opinions, toward one topic", list(map(Case.parse, texts["two_opinions"]))


def _reviews(opinions: list[str], facts: list[str]) -> Iterator[str]:
    """Each opinion at another place among sentences that have none."""
    endless_facts = itertools.cycle(facts)
    for number, opinion in enumerate(opinions):
        sentences = list(itertools.islice(endless_facts, _FACTS_A_REVIEW))
        sentences.insert(number % _FACTS_A_REVIEW, opinion.rstrip(".!") + ".")
        yield " ".join(sentences)


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_suite_flags(flags)
    absl_flags.DEFINE_bool(
        "tuning", False, "Use the cases on which the method was chosen.", flag_values=flags
    )


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    refuse_arguments(arguments)
    model = senti_tf.load(flags.model)
    rates, failures = {}, []
    for group, cases in groups("explanations_tuning" if flags.tuning else "explanations"):
        topics = [case.topic for case in cases] if cases[0].topic else None
        if topics and not model.follows_topics:
            continue
        explained = zip(cases, model.explain([case.text for case in cases], topics), strict=True)
        failed = [words for case, words in explained if not case.passes(words)]
        rates[group] = len(cases) - len(failed), len(cases)
        failures += [f"- {group}: {' '.join(map(_shown, words))}" for words in failed]
    print_rates(rates)
    if flags.failures:
        print("", *failures, sep="\n")


def _shown(word: WordEffect) -> str:
    return f"{word.word}({word.effect:+.2f})" if abs(word.effect) >= 0.05 else word.word


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
