"""What an analysis shows, in sentences, each with posts that are typical of it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np

from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.changes import Change
from senti_tf.summaries.quotes import DatedQuote, quotes
from senti_tf.tables.labels import SENTIMENTS

_MOST_GROUPS, _MOST_CHANGES = 3, 5
_GROUPS, _CHANGES = "How the groups compare", "What changed"
_WORSE, _BETTER = ("more negative", "less positive"), ("more positive", "less negative")


class Finding(NamedTuple):
    heading: str
    sentence: str
    quotes: tuple[DatedQuote, ...] = ()


def list_findings(analysis: Analysis) -> list[Finding]:
    """No post is quoted twice. A change gets two quotes, and other findings one."""
    findings = [*_overall(analysis), *_groups(analysis), *_changes(analysis), *_themes(analysis)]
    quoted: set[str] = set()
    for number, finding in enumerate(findings):
        new = tuple(quote for quote in finding.quotes if quote.text not in quoted)
        findings[number] = finding._replace(quotes=new[: 2 if finding.heading == _CHANGES else 1])
        quoted.update(quote.text for quote in findings[number].quotes)
    return findings


def group_name(values: Iterable[str]) -> str:
    return ", ".join(f"{value:.100}" or "(none)" for value in values)


def theme_name(topic: str) -> str:
    return f"“{topic.partition('|')[0]}”"


def _class_name(label: str) -> str:
    return label if label in SENTIMENTS else f"“{label}”"


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _overall(analysis: Analysis) -> Iterator[Finding]:
    whole = analysis.rows.shares(None, 0)
    if not whole.groups:
        yield Finding("Overall", "No post mentions a topic.")
        return
    shares = zip(whole.classes, whole.of_classes()[0], strict=True)
    parts = _listed([f"{share:.0%} {_class_name(name)}" for name, share in shares])
    unit, count = "post" if analysis.can_pool else "mention", whole.figures["n"][0]
    subject = f"{count:,} {unit}s" if count > 1 else f"one {unit}"
    subject += "" if analysis.can_pool else " of a topic"
    sentence = f"The {subject} {'are' if count > 1 else 'is'} {parts}."
    if "negative" in whole.classes:
        low, high = (f"{whole.figures[end][0]:.0%}" for end in ("low_negative", "high_negative"))
        if low != high:
            sentence += f" The true negative share is likely between {low} and {high}."
    yield Finding("Overall", sentence)


def _groups(analysis: Analysis) -> Iterator[Finding]:
    groups = analysis.groups  # the worst first
    if len(groups.groups) < 2:
        return
    differs, sizes = groups.figures["differs"], groups.figures["n"]
    differing = [row for row, words in enumerate(differs) if words]
    if not differing:
        yield Finding(_GROUPS, "No group's sentiment differs from the others' beyond chance.")
    if "net" not in groups.figures:
        for row in differing[:_MOST_GROUPS]:
            yield _about_group(analysis, row, "stands out", differs[row].split(" ", 1)[1])
        return

    def verdict(row: int, ahead: slice, most: str, somewhat: str) -> str:
        """A smaller group that is ahead only by chance does not take the title away."""
        if any(differs[ahead]) or sizes[ahead].max(initial=0) >= sizes[row]:
            return f"does {somewhat}"
        return f"does {most}, smaller groups aside" if len(sizes[ahead]) else f"does {most}"

    for row in [row for row in differing if differs[row] in _WORSE][:_MOST_GROUPS]:
        words = verdict(row, slice(row), "worst", "badly")
        yield _about_group(analysis, row, words, differs[row].split()[1], quoted="negative")
    for row in [row for row in differing if differs[row] in _BETTER][-1:]:
        words = verdict(row, slice(row + 1, None), "best", "well")
        yield _about_group(analysis, row, words, differs[row].split()[1])._replace(quotes=())
    for row in [row for row in differing if differs[row] not in _WORSE + _BETTER][:1]:
        yield _about_group(analysis, row, "stands out", differs[row].split(" ", 1)[1])


def _about_group(
    analysis: Analysis, row: int, verdict: str, label: str, quoted: str | None = None
) -> Finding:
    """`label` is the class in which it differs. The one that is `quoted` gets its figures too."""
    groups, quoted = analysis.groups, quoted or label
    series, sizes = groups.groups[row], groups.figures["n"]
    is_like = np.array([other[:-1] == series[:-1] and other != series for other in groups.groups])
    rest = f"the rest of {group_name(series[:-1])}" if series[:-1] else "the rest"
    shares = {name: groups.figures[f"share_{name}"] for name in (quoted, label)}
    usual = _listed([f"{np.average(s, weights=sizes * is_like):.0%}" for s in shares.values()])
    also = f" and {shares[label][row]:.0%} {_class_name(label)}" if label != quoted else ""
    sentence = (
        f"{group_name(series)} {verdict}: {shares[quoted][row]:.0%} of its {sizes[row]:,} posts "
        f"are {_class_name(quoted)}{also}, against {usual} of {rest}."
    )
    themes = analysis.distinctions.get(series, [])[:2]
    if themes:
        phrases = [
            f"{theme_name(topic)} (in {own:.0%} of its posts, and {others:.0%} of others)"
            for topic, own, others in themes
        ]
        sentence += f" What sets it apart is {_listed(phrases)}."
    topic = themes[0][0] if themes else None
    found = quotes(analysis, quoted, series, topic) or quotes(analysis, quoted, series)
    return Finding(_GROUPS, sentence, found)


def _changes(analysis: Analysis) -> Iterator[Finding]:
    heading, period = _CHANGES, analysis.period
    if analysis.has_trend and not analysis.changes:
        yield Finding(heading, f"No {period} differs from the others beyond chance.")
    for change in analysis.changes[:_MOST_CHANGES]:
        series = tuple(change.group.values()) if change.group else None
        rising = [cause.topic for cause in change.themes if cause.rows > cause.expected]
        label = _risen_class(change, analysis.rows.classes)
        found = quotes(analysis, label, series, next(iter(rising), None), change.periods)
        yield Finding(heading, _change_sentence(change, period), found)
    if (more := len(analysis.changes) - _MOST_CHANGES) > 0:
        yield Finding(heading, f"There are {more:,} smaller change(s) as well.")


def _risen_class(change: Change, classes: list[str]) -> str | None:
    """The class to quote: praise would not show why there is less of it."""
    if not change.has_shifted:
        return None
    if change.share > change.usual_share:
        return change.label
    opposite = {"positive": "negative", "negative": "positive"}.get(change.label)
    return opposite if opposite in classes else None


def when(periods: list[str], period: str) -> str:
    def written(name: str) -> str:
        if period not in ("day", "week"):
            return name
        day = datetime.fromisoformat(name)
        return f"{'the week of ' if period == 'week' else ''}{day.day} {day:%B %Y}"

    if len(periods) > 1:
        return f"From {written(periods[0])} to {written(periods[-1])}"
    return f"{ {'day': 'On', 'hour': 'At'}.get(period, 'In') } {written(periods[0])}"


def _change_sentence(change: Change, period: str) -> str:
    start = when(change.periods, period)
    posts = f"the {change.rows:,} posts"
    if change.group:
        posts += f" of {group_name(change.group.values())}"
    causes = [
        f"{theme_name(topic)} ({rows:,} posts, where {expected:,.0f} would be usual)"
        for topic, rows, expected in change.themes
    ]
    if not change.has_shifted:
        return f"{start}, {posts} had a burst about {_listed(causes)}."
    direction = "up" if change.share > change.usual_share else "down"
    sentence = (
        f"{start}, {change.share:.0%} of {posts} were {_class_name(change.label)}, "
        f"{direction} from {change.usual_share:.0%} at other times."
    )
    return f"{sentence} Behind it: {_listed(causes)}." if causes else sentence


def _themes(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.topics or "negative" not in analysis.rows.classes:
        return
    table = analysis.theme_table(None, by_group=False)
    rows = zip(table.groups, table.figures["n"], table.figures["share_negative"], strict=True)
    verdicts = "draws the most complaints", "comes second", "comes third"
    for verdict, ((topic,), count, share) in zip(verdicts, rows, strict=False):
        if share:
            yield Finding(
                "What people complain about",
                f"{theme_name(topic)} {verdict}: {count:,} posts mention it, and {share:.0%} of "
                "them are negative about it.",
                quotes(analysis, "negative", topic=topic),
            )
