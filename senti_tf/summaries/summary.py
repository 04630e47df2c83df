"""What `summarize` returns."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import pandas as pd

from senti_tf.summaries import wording
from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.answers.scoring import OTHER_LANGUAGE
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.shares import Shares


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Summary:
    source: str
    shares: Shares
    notes: list[str]  # what a reader must know about which rows were counted, and how
    rows_read: int
    left_out: dict[str, int]  # of those, by reason
    # With themes, a split or a report:
    findings: Sequence[str] = ()  # who does worst, what changed and why, in sentences
    claims: Sequence[Finding] = ()  # the same as data
    changes: Sequence[Finding] = ()  # those about a change over time, the largest first
    new_themes: Shares | None = None  # with `themes_from`, the large ones that the file lacks

    @property
    def classes(self) -> list[str]:
        return self.shares.classes

    @property
    def other_language(self) -> int:
        """The rows that were left out for their language."""
        return self.left_out.get(OTHER_LANGUAGE, 0)

    def with_findings(self, analysis: Analysis, by_theme: bool) -> Self:
        (overall, *others), answers = analysis.findings, analysis.answers
        shares = analysis.tallies(groups=False).estimate.share.sum(0)
        by_class = dict(zip(answers.classes, shares, strict=True))
        first = wording.overall_sentence(overall, by_class, answers.are_mentions)
        is_saved = any(theme.role == "saved" for theme in analysis.themes.all)
        return dataclasses.replace(
            self,
            shares=analysis.theme_table(analysis.shown_themes, True) if by_theme else self.shares,
            findings=[first, *map(wording.sentence, others)],
            claims=analysis.findings,
            changes=analysis.changes,
            new_themes=analysis.theme_table(analysis.new_themes) if is_saved else None,
        )

    def to_pandas(self) -> pd.DataFrame:
        """A row per group: n, share_<class> from low_<class> to high_<class>, and net."""
        return self.shares.as_batch().joined().to_pandas()

    def to_dict(self) -> dict[str, Any]:
        """What `senti-tf summarize --json` prints. `groups` has the rows of `to_pandas`."""
        result = {
            "n": int(self.shares.figures["n"].sum()),
            "rows_read": self.rows_read,
            "left_out": self.left_out,
            "other_language": self.other_language,
            "classes": self.classes,
            "by": self.shares.by,
            "groups": self.shares.as_batch().joined().to_pylist(),
            "notes": self.notes,
        }
        if self.findings:
            result["findings"] = list(self.findings)
            result["claims"] = [claim.to_dict() for claim in self.claims]
            result["changes"] = [change.to_dict() for change in self.changes]
        if self.new_themes:
            result["new_themes"] = self.new_themes.as_batch().joined().to_pylist()
        return result

    def __repr__(self) -> str:
        shares = self.shares
        return (
            f"Summary(n={shares.figures['n'].sum()}, by={shares.by}, groups={len(shares.groups)})"
        )
