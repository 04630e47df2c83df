"""Puts findings into sentences. No other place does."""

from collections.abc import Iterable
from datetime import datetime

from senti_tf.summaries.findings import SPLITS, Cause, Finding
from senti_tf.tables.labels import SENTIMENTS

_ABOUT = {"negative": "complaints about", "positive": "praise of"}
_SHIFTS = {"worse": "sentiment fell", "better": "sentiment rose"}
_NO_SHIFT = {
    "": "no change beyond chance",
    "slight": "too small a change to be sure of",
    "mix": "the mix of groups changed, and within them there is no clear change",
}


def sentence(found: Finding) -> str:
    """It begins with its group's name, if it has one."""
    if not found.is_made:
        words = f"no comparison is made, since {_losses(found)}, and that could reverse it."
    else:
        words = _claim(found)
        if found.themes and found.kind != "burst":
            words += f" Part of it is {listed(map(_cause, found.themes))}."
        if found.left_out:
            words += f" Note that {_losses(found)}."
    values = list(found.group.values())
    if not (name := group_name(values[:-1] if found.kind in SPLITS else values)):
        return words[0].upper() + words[1:]
    return f"{name} {words}" if found.kind == "group" and found.is_made else f"{name}: {words}"


def _claim(found: Finding) -> str:
    share, usual = percent(found.share), percent(found.usual_share)
    posts, label, period = _count(found.rows), class_name(found.label), found.period
    when, aside = _when(found.periods, period), f", {found.aside} aside" if found.aside else ""
    shift = _SHIFTS.get(found.direction, "the mix of classes changed")
    before = f"{usual} of {_count(found.usual_rows)} were {label}"
    match found.kind:
        case "group":
            parent = group_name(found.usual_group.values())
            rest = f"the rest of {parent}" if parent else "the rest"
            standing = _standing(found) + (aside if found.direction in _SHIFTS else "")
            return f"{standing}: {share} of its {posts} are {label}, against {usual} of {rest}."
        case "split":
            low, high = map(points, found.interval or (0, 0))
            return (
                f"{shift if found.direction else _NO_SHIFT[found.remark]}. Before, {before}; "
                f"after, {share} of {found.rows:,}. "
                f"That is {points(found.share - found.usual_share)} points ({low} to {high})."
            )
        case "theme_move":
            about = _ABOUT.get(found.label, f"{label} posts about")
            way = {"appeared": ", up", "went": ", down"}.get(found.direction, "")
            return (
                f"{about} “{found.theme}” {found.direction}{way} from {usual} of the posts before "
                f"to {share} of those after."
            )
        case "lasting":
            then = _when(found.usual_periods, period)
            return f"{shift}. {before} {then}, and then {share} of {found.rows:,} {when}{aside}."
        case "spell":
            way = "up" if found.share > found.usual_share else "down"
            return (
                f"{when}, {share} of {posts} were {label}, {way} from {usual} before; afterwards "
                f"it was {percent(found.later_share or 0)}{aside}."
            )
        case "burst":
            return f"of the {posts} {when}, {_bursts(found)}."
        case "worst_period":
            which = span(found.periods, period).replace("the week ", "that ")
            doubt = "" if found.direction else " Chance could explain that."
            return (
                f"the worst {period} was {which}{aside}: {share} of {posts} were {label}, against "
                f"{usual} in the other {period}s.{doubt}"
            )
        case "theme" | "new_theme":
            which = "the largest" if found.remark else "a" if found.kind == "theme" else "a new"
            of = {"worse": " of complaint", "better": " of praise"}.get(found.direction, "")
            return (
                f"“{found.theme}” is {which} theme{of}: {share} of the {posts} that mention it "
                f"are {label}, against {usual} of the rest."
            )
        case "no_change":
            within = " within a group" if found.remark else ""
            return f"no change from {period} to {period}{within} goes beyond chance."
    return "no group's sentiment differs from the others' beyond chance."


def _standing(found: Finding) -> str:
    if found.direction not in _SHIFTS:
        return "stands out" if found.direction else "does not differ from the rest beyond chance"
    if found.remark:
        return "does worst" if found.direction == "worse" else "does best"
    return f"does {found.direction} than the rest"


def _losses(found: Finding) -> str:
    lost, usual_lost = found.left_out or (0, 0)
    ours = f"the rows {_when(found.periods, found.period)}" if found.periods else "its rows"
    ours = "the rows after" if found.kind in SPLITS else ours
    theirs = "those before" if found.kind in (*SPLITS, "lasting", "spell") else "the others"
    return f"{lost:.0%} of {ours} were left out, against {usual_lost:.0%} of {theirs}"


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
