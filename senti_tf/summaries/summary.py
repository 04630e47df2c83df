"""What `summarize` returns."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from senti_tf.summaries.changes import Change
from senti_tf.summaries.shares import Shares

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Summary:
    source: str
    shares: Shares
    notes: list[str]  # what a reader must know about which rows were counted, and how
    other_language: int  # rows left out for their language; toward topics, mentions
    # With themes or a report:
    findings: Sequence[str] = ()  # who does worst, what changed and why, in sentences
    changes: Sequence[Change] = ()  # the periods that differ beyond chance, the clearest first

    @property
    def classes(self) -> list[str]:
        return self.shares.classes

    def to_pandas(self) -> pd.DataFrame:
        """A row per group: n, share_<class> from low_<class> to high_<class>, and net."""
        return self.shares.as_batch().joined().to_pandas()

    def to_dict(self) -> dict[str, Any]:
        """What `senti-tf summarize --json` prints. `groups` has the rows of `to_pandas`."""
        result = {
            "n": int(self.shares.figures["n"].sum()),
            "other_language": self.other_language,
            "classes": self.classes,
            "by": self.shares.by,
            "groups": self.shares.as_batch().joined().to_pylist(),
            "notes": self.notes,
        }
        if self.findings:
            changes = [change.to_dict() for change in self.changes]
            result |= {"findings": list(self.findings), "changes": changes}
        return result

    def __repr__(self) -> str:
        shares = self.shares
        return (
            f"Summary(n={shares.figures['n'].sum()}, by={shares.by}, groups={len(shares.groups)})"
        )
