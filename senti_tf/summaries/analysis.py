"""Gathers the findings, and the themes that are worth showing."""

from collections.abc import Iterator

import numpy as np

from senti_tf.summaries.changes import find_changes
from senti_tf.summaries.comparisons import group_findings, worst_period
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.shares import Part, Shares, Tallies
from senti_tf.summaries.split import split_findings
from senti_tf.summaries.themes.table import theme_table, theme_tally
from senti_tf.summaries.themes.theme import COMPLAINT, OTHER, Themes, kinds

_COMPLAINTS_TOLD, _OTHERS_TOLD, _NEW_THEMES = 3, 2, 5
_LARGE = 0.02  # the share of all complaints from which a new theme is named
_LEANS = 0.1  # A saved theme may no longer do so.


class Analysis:
    """`shown_themes` and `new_themes` are numbers in `themes.all`: by kind, the largest first."""

    def __init__(self, tallies: Tallies, themes: Themes, asked_period: str | None) -> None:
        self.tallies, self.answers, self.themes = tallies, tallies.answers, themes
        self.asked_period, self.period = asked_period, self.answers.fitting_period(asked_period)
        self.findings, self.changes = [Finding("overall")], list[Finding]()
        self.shown_themes, self.new_themes = list[int](), list[int]()
        if not tallies().keys:
            return
        changes = find_changes(tallies, themes, self.period) if self.period else []
        found = [*group_findings(tallies(), themes), *split_findings(tallies, themes), *changes]
        self._choose_themes({n for f in found for n in [f.theme, *(c.theme for c in f.themes)]})
        worst = list(worst_period(tallies, asked_period))
        found += [*self._theme_findings(), *worst]
        if self.period and not changes and not any(finding.direction for finding in worst):
            remark = "mix" if self.answers.largest_groups else ""
            found.append(Finding("no_change", period=self.period, remark=remark))
        self.findings = [self._overall(), *sorted(found, key=_place)]
        self.changes = [change for change in changes if change.is_made]

    def theme_table(self, chosen: list[int], by_group: bool = False) -> Shares:
        grouping = (self.asked_period, True, True) if by_group else (None, False, False)
        groups, keys = self.tallies(*grouping), self.answers.keys(*grouping)
        return theme_table(self.themes, chosen, groups, keys)

    def _choose_themes(self, named: set[str]) -> None:
        """A theme that was sought out is shown if it is `named` in a finding."""
        themes, sides = self.themes.all, kinds(self.answers.sides) | {OTHER: 0}
        totals, *counts = self.themes.counts(self.answers, 0 * self.answers.side).rows[:, 0, 0]
        is_saved = any(theme.role == "saved" for theme in themes)
        shown = {"listed", "saved"}
        named = set() if is_saved else named
        for kind, side in sides.items():
            own = [n for n, theme in enumerate(themes) if theme.kind == kind]
            own.sort(key=lambda n: -counts[n][side])
            large = [n for n in own if counts[n][side] >= _LARGE * totals[side]]
            self.shown_themes += [
                n for n in own if themes[n].role in shown or themes[n].name in named
            ]
            self.new_themes += [n for n in large if themes[n].role == "new"][:_NEW_THEMES]

    def _overall(self) -> Finding:
        whole, sides, classes = self.tallies(groups=False), self.answers.sides, self.answers.classes
        label, share = sides.names[sides.main], whole.shares[0, sides.main]
        found = Finding("overall", label, rows=int(whole.rows[0]), share=share)
        if label not in classes:
            return found
        _, low, high = (end[0, classes.index(label)].item() for end in whole.estimate)
        return found.but(interval=(low, high))

    def _theme_findings(self) -> Iterator[Finding]:
        whole, sides = self.tallies(groups=False).part([0]), self.answers.sides
        chosen = [*self.shown_themes, *self.new_themes]
        tally = theme_tally(self.themes, chosen, self.answers, self.answers.keys(groups=False))
        ranks = dict.fromkeys(kinds(sides), 0)
        for row, (number,) in enumerate(tally.keys):
            theme, part = self.themes.all[int(number)], tally.part([row])
            if theme.kind == OTHER or not (rest := whole.rows - part.rows):
                continue
            usual = np.clip((whole.rows * whole.shares - part.rows * part.shares) / rest, 0, 1)
            side, rank = kinds(sides)[theme.kind], ranks[theme.kind]
            ranks[theme.kind] += 1
            is_told = rank < (_COMPLAINTS_TOLD if theme.kind == COMPLAINT else _OTHERS_TOLD)
            if (is_told or theme.role == "new") and part.shares[side] >= usual[side] + _LEANS:
                kind = "new_theme" if theme.role == "new" else "theme"
                own, others = part._replace(left_out=0), Part(rest, 0, usual)
                yield Finding.comparing(kind, sides, side, own, others).but(
                    theme=theme.name,
                    size=part.rows * part.shares[side] * (1 - whole.shares[side]),  # as they rank
                    remark="" if rank or self.new_themes else "extreme",
                )


def _place(finding: Finding) -> tuple[bool, bool, float]:
    """The answer to what was asked comes first, and a mere burst after the rest."""
    is_asked = finding.kind == "split" and len(finding.group) == 1
    return not is_asked, finding.kind == "burst", -finding.weight
