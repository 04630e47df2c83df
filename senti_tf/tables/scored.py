"""A batch of rows together with the model's results."""

import dataclasses

import pyarrow as pa

from senti_tf.tables.results import added_names
from senti_tf.tables.table import Batch


@dataclasses.dataclass(frozen=True)
class ScoredBatch:
    batch: Batch  # each row once per topic
    results: pa.Table  # under their usual names; null where the row has no text or no answer

    def __len__(self) -> int:
        return len(self.batch)

    def added(self) -> pa.Table:
        """The results, under names that the input does not use."""
        taken = [name.partition(".")[0] for name in self.batch.cells.column_names]
        return self.results.rename_columns(added_names(self.results.column_names, taken))

    def joined(self, keep_structs: bool = False) -> pa.Table:
        """The input's columns, then the results."""
        nested = self.batch.nested if keep_structs else None
        cells = self.batch.cells if nested is None else nested
        added = self.added()
        return pa.table(cells.columns + added.columns, cells.column_names + added.column_names)

    def withheld(self) -> int:
        """The rows that have a text and yet no answer, for being in another language."""
        return self.results["sentiment"].null_count - self.batch.texts.null_count
