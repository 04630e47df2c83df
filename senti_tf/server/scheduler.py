"""Decides which requests the model works on next."""

import asyncio
import functools
from collections.abc import Callable, Iterable, Iterator

from senti_tf.server.coalescer import Coalescer, row_sizes
from senti_tf.server.rest_format import Columns

# The most text in one graph call, which cannot be interrupted: about 600 tweets.
CALL_CHARACTERS = 65_536


class Scheduler:
    """Large requests go one at a time and in pieces, so a small one waits for one piece at most.

    Cancelling `answer` drops whatever has not begun.
    """

    def __init__(
        self, run: Callable[[str, Columns], Columns], signatures: Iterable[str], max_rows: int
    ) -> None:
        self._coalescers = {
            signature: Coalescer(functools.partial(run, signature), max_rows, CALL_CHARACTERS)
            for signature in signatures
        }
        self._large_turn = asyncio.Lock()

    async def answer(self, signature: str, inputs: Columns, body_bytes: int) -> Columns:
        coalescer = self._coalescers[signature]
        if body_bytes <= CALL_CHARACTERS:
            return await coalescer.submit(inputs)
        async with self._large_turn:
            parts = [await coalescer.submit(piece) for piece in _pieces(inputs)]
        return {name: [value for part in parts for value in part[name]] for name in parts[0]}


def _pieces(inputs: Columns) -> Iterator[Columns]:
    start = filled = 0
    for row, size in enumerate(row_sizes(inputs)):
        if filled and filled + size > CALL_CHARACTERS:
            yield {name: values[start:row] for name, values in inputs.items()}
            start, filled = row, 0
        filled += size
    yield {name: values[start:] for name, values in inputs.items()}
