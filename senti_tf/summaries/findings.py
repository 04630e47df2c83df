"""A finding is data: what it claims of which rows. `wording` puts it into a sentence."""

import dataclasses
from typing import Any, NamedTuple, Self

from senti_tf.summaries.answers.table import Sides
from senti_tf.summaries.shares import Part
from senti_tf.summaries.statistics.losses import Losses

CHANGES = ("lasting", "spell", "burst")
SPLITS = ("split", "theme_move")


class Cause(NamedTuple):
    """A theme that is behind a finding."""

    topic: str
    rows: int  # that mention it, among the finding's
    expected: float  # at the rate of the rows that those are compared with
    theme: str
    share: float  # of `rows` that have `label`
    label: str


@dataclasses.dataclass(frozen=True)
class Finding:
    """`share` of its `rows` have `label`, against `usual_share` of the rows it is compared with.

    kind             its rows                        compared with
    overall          all
    group            a group                         the rest of `usual_group`
    split            those after                     those before
    theme_move       the same, but the shares are of rows that have `label` and mention `theme`
    lasting, spell   some periods                    `usual_periods`, which come before them
    burst            some periods, for its `themes`  the other periods
    worst_period     a period                        the other periods
    theme, new_theme those that mention `theme`      those that do not
    no_difference, no_change
    """

    kind: str
    label: str = ""
    direction: str = ""  # such as "worse" or "appeared"; empty where chance could explain it
    group: dict[str, str] = dataclasses.field(default_factory=dict)  # empty for the whole file
    period: str = ""  # such as "week"
    periods: list[str] = dataclasses.field(default_factory=list)
    theme: str = ""
    rows: int = 0
    share: float = 0
    usual_group: dict[str, str] = dataclasses.field(default_factory=dict)
    usual_periods: list[str] = dataclasses.field(default_factory=list)
    usual_rows: int = 0
    usual_share: float = 0
    later_periods: list[str] = dataclasses.field(default_factory=list)  # after a spell
    later_share: float | None = None
    interval: tuple[float, float] | None = None  # of the share or, for a split, of its change
    themes: list[Cause] = dataclasses.field(default_factory=list)
    left_out: tuple[float, float] | None = None  # the shares that both lost, if those differ
    is_made: bool = True  # false if the rows that were left out could reverse it
    # "extreme" for the worst or best group and the largest theme. For a split with no direction,
    # "slight", or "mix" if the groups' mix explains it.
    remark: str = ""
    aside: str = ""  # the rows that it does not speak of, such as "short spells"
    size: float = 0  # the rows by which it departs from the usual

    @classmethod
    def comparing(cls, kind: str, sides: Sides, side: int, part: Part, usual: Part) -> Self:
        share, usual_share = part.shares[side], usual.shares[side]
        losses = Losses.of(part.rows, part.left_out, usual.rows, usual.left_out)
        found = cls(
            kind,
            sides.names[side],
            sides.direction(side, share > usual_share),
            rows=part.rows,
            share=share,
            usual_rows=usual.rows,
            usual_share=usual_share,
            left_out=(float(losses.own), float(losses.others)) if losses.are_unequal else None,
            size=part.rows * abs(share - usual_share),
        )
        is_made = not losses.could_reverse(share, usual_share)
        return found if is_made else found.but(direction="", is_made=False)

    def of_periods(
        self, group: dict[str, str], period: str, periods: list[str], usual: list[str]
    ) -> Self:
        where = {"group": group, "usual_group": group, "period": period}
        return self.but(periods=periods, usual_periods=usual, **where)

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    @property
    def has_shifted(self) -> bool:
        return self.kind != "burst"

    @property
    def weight(self) -> float:
        """Its size, halved for a theme or a burst, and again for praise or a good group."""
        is_good = self.direction == "better" and self.kind in ("group", "theme")
        return self.size / 2 ** (is_good + (self.kind in ("theme", "burst")))

    def to_dict(self) -> dict[str, Any]:
        fields = {name: _plain(value) for name, value in vars(self).items()}
        fields |= {"share": None} if not self.rows else {}
        fields |= {"usual_share": None} if not self.usual_rows else {}
        return fields | ({"has_shifted": self.has_shifted} if self.kind in CHANGES else {})


def _plain(value: Any) -> Any:
    """As JSON has it."""
    if isinstance(value, Cause):
        return {name: _plain(own) for name, own in value._asdict().items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return round(float(value), 6) if isinstance(value, float) else value
