"""From a file's labels to class names."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping

from senti_tf.errors import UserError

SENTIMENTS = ("negative", "neutral", "positive")
OFF_TOPIC = "off topic"
SKIP = "skip"  # as a target of --labels
STARS, NPS = "stars", "nps"  # as the whole of --labels

_WORDS = {
    **{spelling: name for name in SENTIMENTS for spelling in (name, name[:3])},
    **dict.fromkeys((OFF_TOPIC, "off-topic", "off_topic", "offtopic"), OFF_TOPIC),
}
# A scale of numbers, after the values that no count from zero upwards could be mistaken for.
_SCALES = (
    ({"-2", "-1"}, {"-2": 0, "-1": 0, "0": 1, "1": 2, "2": 2}),
    ({"4"}, {"0": 0, "2": 1, "4": 2}),
)
_RATINGS = {
    spelling: SENTIMENTS[(stars > 2) + (stars > 3)]
    for stars, word in enumerate(("one", "two", "three", "four", "five"), 1)
    for spelling in (str(stars), f"{stars} star", f"{stars} stars", word)
}
NAMED_SCALES = {STARS: _RATINGS, NPS: {str(n): SENTIMENTS[(n > 6) + (n > 8)] for n in range(11)}}
_MISSING = {"na", "nan", "null", "n/a", "#n/a"}
_INTEGER = re.compile(r"([+-]?\d{1,18})(?:[.,]0+)?(?:e\+0+)?")


def normalise(label: object) -> str:
    """Evens out case, spacing, and the ways to write a whole number or no label."""
    label = unicodedata.normalize("NFKC", str(label)).replace("\u2212", "-")
    label = " ".join(label.lower().split()).removesuffix(".")
    if label in _MISSING:
        return ""
    return str(int(number[1])) if (number := _INTEGER.fullmatch(label)) else label


def is_sentiment_word(label: str) -> bool:
    return normalise(label) in _WORDS


def is_small_number(label: str) -> bool:
    return re.fullmatch(r"-?\d", normalise(label)) is not None


def parse_mapping(labels: str | Mapping[str, str] | None) -> dict[str, str]:
    if isinstance(labels, str):
        if labels in NAMED_SCALES:
            return dict(NAMED_SCALES[labels])
        pairs = [pair.rpartition(":")[::2] for pair in labels.split(",") if ":" in pair]
        if len(pairs) <= labels.count(",") or not all(name.strip() for _, name in pairs):
            raise UserError(f'--labels: cannot read "{labels}". Write 0:neg,4:pos, stars or nps.')
    else:
        pairs = list((labels or {}).items())
    mapping: dict[str, str] = {}
    for label, name in pairs:
        name = _WORDS.get(normalise(name), normalise(name))
        if mapping.setdefault(normalise(label), name) != name:
            raise UserError(f'--labels: "{label}" is mapped twice. Give it one class.')
    return mapping


def class_names(counts: Counter[str], mapping: Mapping[str, str]) -> dict[str, str | None]:
    """The class of each normalised label of one file; None where `mapping` left a number out."""
    names: dict[str, str | None] = {label: _WORDS.get(label, label) for label in counts}
    numbers = {label for label in counts if _INTEGER.fullmatch(label)}
    scale = _scale(Counter({label: counts[label] for label in numbers}))
    if numbers & mapping.keys():
        names |= dict.fromkeys(numbers - set(mapping.values()))
    else:
        names |= {label: SENTIMENTS[scale[label]] for label in numbers & scale.keys()}
    return names | {label: mapping[label] for label in counts if label in mapping}


def _scale(counts: Counter[str]) -> dict[str, int]:
    for marks, scale in _SCALES:
        outside = sum(count for label, count in counts.items() if label not in scale)
        marked = sum(counts[mark] for mark in marks)
        # A few values off the scale are slips, which `likely_slips` reports.
        if marked > outside and _is_rare(outside, counts.total()):
            return scale
    return {}


def likely_slips(counts: Counter[str]) -> list[str]:
    """Classes that are a rare near-miss of a common one, or strays among sentiments or numbers."""
    for kind in (SENTIMENTS, set(filter(_INTEGER.fullmatch, counts))):
        strays = [name for name in counts if name not in kind]
        stray_rows = sum(counts[name] for name in strays)
        if len(counts) - len(strays) >= 2 and _is_rare(stray_rows, counts.total()):
            return strays
    return [
        name
        for name in counts
        if name not in SENTIMENTS
        and any(
            counts[name] < count
            and (counts[name] <= max(2, count // 20) or common in SENTIMENTS)
            and _is_near_miss(name, common)
            for common, count in counts.items()
        )
    ]


def _is_rare(count: int, total: int) -> bool:
    return count <= max(1, total // 100)


def _is_near_miss(name: str, common: str) -> bool:
    if re.findall(r"\d+", name) != re.findall(r"\d+", common):
        return False  # "1 star" and "2 stars"
    if name.endswith(common) and len(name) > len(common) + 1:
        return False  # "unhappy" and "happy"
    return difflib.SequenceMatcher(None, name, common).ratio() >= 0.8


def unknown_label(place: str, label: str, classes: Collection[str]) -> UserError:
    *others, last = classes
    choice = f"{', '.join(others)} or {last}" if others else last
    is_unexplained = _INTEGER.fullmatch(label) and not any(map(_INTEGER.fullmatch, classes))
    how = "=0:CLASS,1:CLASS,... (what numbers mean is not guessed)" if is_unexplained else ""
    if label in _RATINGS and set(classes) <= set(SENTIMENTS):
        how = f"={STARS} if these are ratings from 1 to 5, else with --labels{how}"
    return UserError(
        f'{place}: unknown label "{label[:80]}". Use {choice}, or map it with --labels{how}.'
    )


def sort_key(name: str) -> tuple[int, int, str]:
    """Numbers by value, so that 10 follows 9, then words."""
    return (0, int(name), "") if _INTEGER.fullmatch(name) else (1, 0, name)
