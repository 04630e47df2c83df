"""Decides which requests the model works on next, and which it has no room for."""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator

from aiohttp import web

from senti_tf.server.coalescer import Coalescer, row_sizes
from senti_tf.server.rest_format import Columns

# The most text in one graph call, which cannot be interrupted: about 600 tweets.
CALL_CHARACTERS = 65_536
_REQUEST_OVERHEAD_BYTES = 1_024  # so that tiny requests cannot pile up without bound either


class _Room:
    """Counts the bytes of the requests in hand. A lone request fits, whatever its size."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._used = 0

    @contextlib.contextmanager
    def holding(self, size: int) -> Iterator[None]:
        if self._used and self._used + size > self._limit:
            raise web.HTTPServiceUnavailable(
                text="The server is busy. Try again in a moment, or raise --max_queued_bytes."
            )
        self._used += size
        try:
            yield
        finally:
            self._used -= size


class Scheduler:
    """Large requests go one at a time and in pieces, so a small one waits for one piece at most.

    Each kind has room of its own. Cancelling `answer` drops whatever has not begun.
    """

    def __init__(
        self,
        run: Callable[[str, Columns], Columns],
        signatures: Iterable[str],
        max_rows: int,
        max_queued_bytes: int,
    ) -> None:
        self._coalescers = {
            signature: Coalescer(functools.partial(run, signature), max_rows, CALL_CHARACTERS)
            for signature in signatures
        }
        self._small, self._large = _Room(max_queued_bytes), _Room(max_queued_bytes)
        self._large_turn = asyncio.Lock()

    async def answer(self, signature: str, inputs: Columns, body_bytes: int) -> Columns:
        coalescer, size = self._coalescers[signature], body_bytes + _REQUEST_OVERHEAD_BYTES
        if body_bytes <= CALL_CHARACTERS:
            with self._small.holding(size):
                return await coalescer.submit(inputs)
        with self._large.holding(size):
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
