"""A batch of rows together with the model's results."""

import dataclasses
from collections.abc import Sequence

import pyarrow as pa

from senti_tf.tables.table import Batch

PREFIX = "senti_"


@dataclasses.dataclass(frozen=True)
class ScoredBatch:
    batch: Batch  # each row once per topic
    results: pa.Table  # under their usual names; null where the row has no text

    def __len__(self) -> int:
        return len(self.batch)

    def added(self) -> pa.Table:
        """The results, under names that the input does not use."""
        taken = self.batch.cells.column_names
        return self.results.rename_columns(added_names(self.results.column_names, taken))

    def joined(self) -> pa.Table:
        """The input's columns, then the results."""
        cells, added = self.batch.cells, self.added()
        return pa.table(cells.columns + added.columns, cells.column_names + added.column_names)


def added_names(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Case is ignored, as spreadsheets and databases ignore it."""
    taken = {name.casefold() for name in theirs}
    names = []
    for name in ours:
        while name.casefold() in taken:
            name = PREFIX + name
        names.append(name)
    return names
