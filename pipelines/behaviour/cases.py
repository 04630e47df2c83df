"""Expands the files in texts/ into cases."""

import dataclasses
import itertools
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

SWAPS_PER_TEXT = 5


class Probe(NamedTuple):
    """One question to the model, and the labels that are right (none listed: any is)."""

    text: str
    topic: str = ""
    accepted: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True)
class Case:
    """Passes when every probe gets an accepted label or, if none is listed, all get the same."""

    group: str
    probes: tuple[Probe, ...]

    def passes(self, labels: Sequence[str | None]) -> bool:
        if not any(probe.accepted for probe in self.probes):
            return len(set(labels)) == 1
        return all(label in p.accepted for p, label in zip(self.probes, labels, strict=True))


def load_cases() -> list[Case]:
    return [*_labelled("wording"), *_labelled("emoji"), *_two_targets(), *_swaps()]


def load_kinds() -> list[Case]:
    """Hard kinds of wording, a group for each. They are scored apart from the other cases."""
    return list(_labelled("kinds"))


def read_texts(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "texts" / f"{name}.toml").read_text("utf-8"))


def _labelled(name: str) -> Iterator[Case]:
    for group, by_labels in read_texts(name).items():
        for labels, texts in by_labels.items():
            for text in texts:
                yield Case(group, (Probe(text, accepted=tuple(labels.split("_or_"))),))


def _two_targets() -> Iterator[Case]:
    for entry in read_texts("two_targets")["sets"]:
        for template, pair in zip(entry["texts"], itertools.cycle(entry["pairs"])):
            for liked, disliked in (pair, pair[::-1]):
                text = template.format(liked=liked, disliked=disliked)
                probes = Probe(text, liked, ("positive",)), Probe(text, disliked, ("negative",))
                yield Case("two_targets", probes)


def _swaps() -> Iterator[Case]:
    for group, entry in read_texts("swaps").items():
        # Going round the list makes no term the norm that the others are held against.
        pairs = itertools.pairwise(itertools.cycle(entry["terms"]))
        for template in entry["texts"]:
            for pair in itertools.islice(pairs, SWAPS_PER_TEXT):
                yield Case(group, tuple(Probe(template.format(*term.split("/"))) for term in pair))
