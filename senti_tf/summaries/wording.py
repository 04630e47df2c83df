"""Puts findings into sentences. No other place does."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from senti_tf.summaries.findings import Cause, Finding
from senti_tf.tables.labels import SENTIMENTS

# Each is filled with a finding's fields, and begins with its group's name if there is one.
_SENTENCES = {
    "group": "{verdict}: {share} of its {posts} are {label}, against {usual_share} of {rest}.",
    "no_difference": "no group's sentiment differs from the others' beyond chance.",
    "split": "{verdict}. Before, {usual_share} of {usual_posts} were {label}; after, {share} of "
    "{rows:,}. That is {change} points ({low} to {high}).",
    "theme_move": "{about} “{theme}” {verdict} from {usual_share} of the posts before to {share} "
    "of those after.",
    "lasting": "{verdict}. {usual_share} of {usual_posts} were {label} {usual_when}, and then "
    "{share} of {rows:,} {when}{aside}.",
    "spell": "{when}, {share} of {posts} were {label}, {up_or_down} from {usual_share} before; "
    "afterwards it was {later_share}{aside}.",
    "burst": "of the {posts} {when}, {bursts}.",
    "worst_period": "the worst {period} was {that}{aside}: {share} of {posts} were {label}, "
    "against {usual_share} in the other {period}s.{verdict}",
    "no_change": "no change from {period} to {period}{verdict} goes beyond chance.",
    "theme": "“{theme}” is {verdict}: {share} of the {posts} that mention it are {label}, against "
    "{usual_share} of the rest.",
}
_SENTENCES["new_theme"] = _SENTENCES["theme"]
_NOT_MADE = (
    "no comparison is made, since {lost:.0%} of {ours} were left out, against {usual_lost:.0%} of "
    "{theirs}, and that could reverse it."
)
_LOSSES = " Note that {lost:.0%} of {ours} were left out, against {usual_lost:.0%} of {theirs}."

# By kind, and then by direction and remark. "" is for all others.
_SHIFTS = {"worse": "sentiment fell", "better": "sentiment rose", "": "the mix of classes changed"}
_VERDICTS = {
    "group": {
        "worse extreme": "does worst{aside}",
        "better extreme": "does best{aside}",
        "worse": "does worse than the rest",
        "better": "does better than the rest",
        "unclear": "does not differ from the rest beyond chance",
        "": "stands out",
    },
    "split": _SHIFTS
    | {
        "unclear": "no change beyond chance",
        "unclear slight": "too small a change to be sure of",
        "unclear mix": "the mix of groups changed, and within them there is no clear change",
    },
    "theme_move": {"appeared": "appeared, up", "went": "went, down", "rose": "rose", "": "fell"},
    "lasting": _SHIFTS,
    "worst_period": {"unclear": " Chance could explain that.", "": ""},
    "no_change": {"unclear mix": " within a group"},
    "theme": {
        "worse extreme": "the largest theme of complaint",
        "better extreme": "the largest theme of praise",
        "worse": "a theme of complaint",
        "better": "a theme of praise",
        "": "a theme",
    },
    "new_theme": {"worse": "a new theme of complaint", "": "a new theme"},
}
_ABOUT = {"negative": "complaints about", "positive": "praise of"}


def sentence(finding: Finding) -> str:
    fields = _fields(finding)
    words = (_SENTENCES[finding.kind] if finding.is_made else _NOT_MADE).format_map(fields)
    if finding.themes and finding.kind != "burst":
        words += f" Part of it is {listed(map(_cause, finding.themes))}."
    if finding.left_out and finding.is_made:
        words += _LOSSES.format_map(fields)
    values = list(finding.group.values())
    if not (name := group_name(values[:-1] if finding.kind in ("split", "theme_move") else values)):
        return words[0].upper() + words[1:]
    return f"{name} {words}" if finding.kind == "group" and finding.is_made else f"{name}: {words}"


def overall_sentence(finding: Finding, shares: dict[str, float], are_mentions: bool) -> str:
    if not finding.rows:
        return "No post mentions a topic."
    subject = (
        _count(finding.rows, "mention") + " of a topic" if are_mentions else _count(finding.rows)
    )
    parts = listed(f"{share:.0%} {class_name(name)}" for name, share in shares.items())
    words = f"The {subject} {'are' if finding.rows > 1 else 'is'} {parts}."
    low, high = (f"{end:.0%}" for end in finding.interval or (0, 0))
    if finding.label == "negative" and low != high:
        words += f" The true negative share is likely between {low} and {high}."
    return words


def _fields(finding: Finding) -> dict[str, Any]:
    share, usual_share = finding.share or 0, finding.usual_share or 0
    low, high = finding.interval or (0, 0)
    lost, usual_lost = finding.left_out or (0, 0)
    label, when = class_name(finding.label), _when(finding.periods, finding.period)
    aside = f", {finding.aside} aside" if finding.aside else ""
    verdicts, direction = _VERDICTS.get(finding.kind, {}), finding.direction or "unclear"
    verdict = verdicts.get(
        f"{direction} {finding.remark}", verdicts.get(direction, verdicts.get("", ""))
    )
    is_split, parent = (
        finding.kind in ("split", "theme_move"),
        group_name(finding.usual_group.values()),
    )
    return vars(finding) | {
        "verdict": verdict.format(aside=aside),
        "aside": aside,
        "label": label,
        "about": _ABOUT.get(finding.label, f"{label} posts about"),
        "posts": _count(finding.rows),
        "usual_posts": _count(finding.usual_rows),
        "share": percent(share),
        "usual_share": percent(usual_share),
        "later_share": percent(finding.later_share or 0),
        "up_or_down": "up" if share > usual_share else "down",
        "change": points(share - usual_share),
        "low": points(low),
        "high": points(high),
        "rest": f"the rest of {parent}" if parent else "the rest",
        "that": span(finding.periods, finding.period).replace("the week ", "that "),
        "when": when,
        "usual_when": _when(finding.usual_periods, finding.period),
        "bursts": _bursts(finding) if finding.kind == "burst" else "",
        "lost": lost,
        "usual_lost": usual_lost,
        "ours": "the rows after"
        if is_split
        else f"the rows {when}"
        if finding.periods
        else "its rows",
        "theirs": "those before"
        if is_split or finding.kind in ("lasting", "spell")
        else "the others",
    }


def group_name(values: Iterable[str]) -> str:
    return ", ".join(f"{value:.100}" or "(none)" for value in values)


def class_name(label: str) -> str:
    return label if label in SENTIMENTS else f"“{label}”"


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def points(change: float) -> str:
    return f"{100 * change:+.{int(abs(change) < 0.095)}f}".replace("-", "−")


def listed(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def span(periods: list[str], period: str) -> str:
    """Such as "6 to 9 July 2023", or "the week of 3 July 2023"."""
    names = [_written(name, period) for name in dict.fromkeys(periods[:1] + periods[-1:])]
    if len(names) == 2 and period in ("day", "week", "month"):  # What both end in is said once.
        first, last = (name.split() for name in names)
        while len(first) > 1 and first[-1] == last[len(first) - 1]:
            first.pop()
        names[0] = " ".join(first)
    weeks = "the weeks of " if len(names) == 2 else "the week of "
    return (weeks if period == "week" else "") + " to ".join(names)


def _written(name: str, period: str) -> str:
    if period not in ("day", "week", "month"):
        return name
    start = datetime.fromisoformat(f"{name}-01"[:10])
    return f"{start:%B %Y}" if period == "month" else f"{start.day} {start:%B %Y}"


def _when(periods: list[str], period: str) -> str:
    at = {"day": "on", "hour": "at"}.get(period, "in")
    return f"{at if len(periods) == 1 or period == 'week' else 'from'} {span(periods, period)}"


def _count(number: int, noun: str = "post") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _expected(cause: Cause) -> str:
    return "under 1" if 0 < cause.expected < 1 else f"{cause.expected:,.0f}"


def _cause(cause: Cause) -> str:
    return (
        f"“{cause.theme}” ({_count(cause.rows)} where {_expected(cause)} would be usual, "
        f"{cause.share:.0%} of them {class_name(cause.label)})"
    )


def _bursts(burst: Finding) -> str:
    rate = "the usual rate"
    if burst.periods[0] < burst.usual_periods[0]:
        rate = "the later rate"
    elif burst.periods[-1] > burst.usual_periods[-1]:
        rate = "the earlier rate"
    return listed(
        f"{cause.rows:,} mentioned “{cause.theme}” ({rate} would give {_expected(cause)})"
        for cause in burst.themes
    )
