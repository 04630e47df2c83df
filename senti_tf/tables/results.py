"""The names of the columns that scoring adds, and how to know them again in a file."""

import itertools
import re
from collections.abc import Sequence

PREFIX = "senti_"
_ALWAYS = re.compile(r"sentiment|score|p_.+|known|truncated|other_language|explanation")
_MARKS = (("known", "truncated"), ("p_negative", "p_positive"))  # Either pair shows a scoring.


def added_names(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Case is ignored, as spreadsheets and databases ignore it."""
    taken = {name.casefold() for name in theirs}
    names = []
    for name in ours:
        while name.casefold() in taken:
            name = PREFIX + name
        names.append(name)
    return names


def find_results(names: Sequence[str]) -> dict[str, list[str]]:
    """By a result's usual name, the columns that hold it: one for each scoring, the latest last."""
    spellings: dict[str, list[str]] = {}
    for name in sorted(names, key=len):  # Each scoring adds a prefix to a name that is taken.
        spellings.setdefault(re.sub(f"^({PREFIX})+", "", name.casefold()), []).append(name)
    scorings = max(min(len(spellings.get(name, ())) for name in pair) for pair in _MARKS)
    with_topics = min(scorings, len(spellings.get("topic_mentioned", ())))
    counts = dict.fromkeys(filter(_ALWAYS.fullmatch, spellings), scorings)
    counts |= dict.fromkeys({"topic", "topic_mentioned"} & set(spellings), with_topics)
    # Many files have a `language` of their own. Ours comes straight after `other_language`.
    after = {second for first, second in itertools.pairwise(names) if "other_language" in first}
    counts["language"] = min(scorings, len(after.intersection(spellings.get("language", ()))))
    return {usual: spellings[usual][-count:] for usual, count in counts.items() if count}
