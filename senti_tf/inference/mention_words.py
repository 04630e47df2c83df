"""Finds which of a text's words mention its topic, by asking the graph about runs of them."""

import itertools
import re
from collections.abc import Callable, Iterable

from senti_tf.inference.result import Result

_LONGEST_MENTION = 40  # words
_PART_OF_WORD = re.compile(r"[@#$]?\w+(?:['’-]\w+)*")


def mention_words(predict: Callable[[list[str]], Result], words: list[str]) -> dict[int, str]:
    """By position, the words of each mention, less what is stuck to them: "app" of "app😡".

    `predict` scores texts toward the topic.
    """

    def mentioned(texts: list[str]) -> Iterable[bool]:
        answers = predict(texts).topic_mentioned if texts else None
        return [] if answers is None else answers.tolist()

    def mentioning(runs: list[list[int]]) -> list[list[int]]:
        texts = [" ".join(words[i] for i in run) for run in runs]
        return list(itertools.compress(runs, mentioned(texts)))

    found: dict[int, str] = {}
    unsearched = [list(range(len(words)))]
    # The shortest runs come first, so that no mention takes its neighbours with it.
    for size in range(1, _LONGEST_MENTION + 1):
        runs = [run[i : i + size] for run in unsearched for i in range(len(run) - size + 1)]
        found |= {i: words[i] for run in mentioning(runs) for i in run}
        stretches = itertools.groupby(range(len(words)), key=found.__contains__)
        unsearched = mentioning([list(run) for is_found, run in stretches if not is_found])
        if not unsearched:
            break

    parts = [(i, part) for i in found for part in _PART_OF_WORD.findall(words[i])]
    return found | dict(itertools.compress(parts, mentioned([part for _, part in parts])))
