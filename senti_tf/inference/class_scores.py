"""Whether a model's classes have an order, and where each lies in it."""

import re
from collections.abc import Sequence

_SENTIMENTS = {"very negative": -2, "negative": -1, "neutral": 0, "positive": 1, "very positive": 2}
_NUMBER = re.compile(r"([+-]?\d+(?:\.\d+)?)(?: ?stars?)?")


def class_scores(classes: Sequence[str]) -> list[float] | None:
    """From -1 for the lowest class to 1 for the highest, evenly spaced. None without an order.

    Sentiments, numbers and "N stars" are ordered. A text's score is the mean of these under its
    probabilities, which for negative, neutral and positive is P(positive) - P(negative).
    """
    names = [name.lower().replace("_", " ") for name in classes]
    places = class_numbers(classes)
    if {"negative", "positive"} <= set(names):
        if not set(names) <= _SENTIMENTS.keys():  # A class such as "mixed" takes neither side.
            return [float(max(-1, min(1, _SENTIMENTS.get(name, 0)))) for name in names]
        places = [_SENTIMENTS[name] for name in names]
    if places is None or not 1 < len(set(places)) == len(places):
        return None
    return [2 * sorted(places).index(place) / (len(places) - 1) - 1 for place in places]


def class_numbers(classes: Sequence[str]) -> list[float] | None:
    """The 4 of "4" or "4 stars", for each class. None unless every class has one."""
    found = [_NUMBER.fullmatch(name.lower().replace("_", " ")) for name in classes]
    return [float(match[1]) for match in found if match] if all(found) else None
