"""Several small batches as one."""

from collections.abc import Sequence

import pyarrow as pa

from senti_tf.tables.table import Batch


def join_batches(batches: Sequence[Batch]) -> Batch:
    """Nested columns stay flat, as a spreadsheet needs them."""
    first = batches[0]
    return Batch(
        pa.concat_tables(batch.cells for batch in batches).combine_chunks(),
        pa.concat_arrays([batch.texts for batch in batches]),
        None if first.topics is None else pa.concat_arrays([batch.topics for batch in batches]),
        [line for batch in batches for line in batch.lines],
        has_byte_order_mark=first.has_byte_order_mark,
    )
