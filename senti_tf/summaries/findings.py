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
    unit = "posts" if analysis.can_pool else "mentions of a topic"
    sentence = f"The {whole.figures['n'][0]:,} {unit} are {parts}."
    if "negative" in whole.classes:
        low, high = whole.figures["low_negative"][0], whole.figures["high_negative"][0]
        sentence += f" The true negative share is likely between {low:.0%} and {high:.0%}."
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
    # A smaller group that is worse only by chance does not take the title away.
    for row in [row for row in differing if differs[row] in _WORSE][:_MOST_GROUPS]:
        is_worst = sizes[:row].max(initial=0) < sizes[row] and not any(differs[:row])
        verdict = "does worst" if is_worst else "does badly"
        yield _about_group(analysis, row, verdict, differs[row].split()[1])
    for row in [row for row in differing if differs[row] in _BETTER][-1:]:
        verdict = "does best" if sizes[row + 1 :].max(initial=0) < sizes[row] else "does well"
        yield _about_group(analysis, row, verdict, differs[row].split()[1])._replace(quotes=())
    for row in [row for row in differing if differs[row] not in _WORSE + _BETTER][:1]:
        yield _about_group(analysis, row, "stands out", differs[row].split(" ", 1)[1])


def _about_group(analysis: Analysis, row: int, verdict: str, label: str) -> Finding:
    groups = analysis.groups
    series, sizes, shares = (
        groups.groups[row],
        groups.figures["n"],
        groups.figures[f"share_{label}"],
    )
    is_like = np.array([other[:-1] == series[:-1] and other != series for other in groups.groups])
    rest = f"the rest of {group_name(series[:-1])}" if series[:-1] else "the rest"
    usual = np.average(shares, weights=sizes * is_like)
    sentence = (
        f"{group_name(series)} {verdict}: {shares[row]:.0%} of its {sizes[row]:,} posts are "
        f"{_class_name(label)}, against {usual:.0%} of {rest}."
    )
    themes = analysis.distinctions.get(series, [])[:2]
    if themes:
        phrases = [
            f"{theme_name(topic)} (in {own:.0%} of its posts, and {others:.0%} of others)"
            for topic, own, others in themes
        ]
        sentence += f" What sets it apart is {_listed(phrases)}."
    topic = themes[0][0] if themes else None
    found = quotes(analysis, label, series, topic) or quotes(analysis, label, series)
    return Finding(_GROUPS, sentence, found)


def _changes(analysis: Analysis) -> Iterator[Finding]:
    heading, period = _CHANGES, analysis.period
    if analysis.has_trend and not analysis.changes:
        yield Finding(heading, f"No {period} differs from the others beyond chance.")
    for change in analysis.changes[:_MOST_CHANGES]:
        series = tuple(change.group.values()) if change.group else None
        rising = [cause.topic for cause in change.themes if cause.rows > cause.expected]
        label = change.label if change.has_shifted and change.share > change.usual_share else None
        found = quotes(analysis, label, series, next(iter(rising), None), change.periods)
        yield Finding(heading, _change_sentence(change, period), found)
    if (more := len(analysis.changes) - _MOST_CHANGES) > 0:
        yield Finding(heading, f"There are {more:,} smaller change(s) as well.")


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
