"""Merges concurrent requests into one graph call."""

import asyncio
import collections
from collections.abc import Callable, Iterator
from typing import NamedTuple

from senti_tf.server.rest_format import Columns


def row_sizes(inputs: Columns) -> Iterator[int]:
    return map(sum, zip(*(map(len, values) for values in inputs.values()), strict=True))


class _Waiting(NamedTuple):
    inputs: Columns
    rows: int
    characters: int
    answer: asyncio.Future[Columns]


class Coalescer:
    """Runs one call at a time; the requests that arrive meanwhile form the next.

    There is no timer, so a lone request never waits for company.
    """

    def __init__(
        self, run: Callable[[Columns], Columns], max_rows: int, max_characters: int
    ) -> None:
        self._run = run
        self._max_rows = max_rows
        self._max_characters = max_characters
        self._waiting: collections.deque[_Waiting] = collections.deque()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, inputs: Columns) -> Columns:
        answer = asyncio.get_running_loop().create_future()
        sizes = list(row_sizes(inputs))
        request = _Waiting(inputs, len(sizes), sum(sizes), answer)
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        try:
            return await answer
        except asyncio.CancelledError:  # the client has left
            self._waiting = collections.deque(w for w in self._waiting if w is not request)
            raise

    async def _drain(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            try:
                await self._answer(batch)
            except Exception as error:
                for request in batch:
                    if not request.answer.done():
                        request.answer.set_exception(error)

    def _next_batch(self) -> list[_Waiting]:
        batch: list[_Waiting] = []
        rows = characters = 0
        while self._waiting:
            rows += self._waiting[0].rows
            characters += self._waiting[0].characters
            if batch and (rows > self._max_rows or characters > self._max_characters):
                break
            batch.append(self._waiting.popleft())
        return batch

    async def _answer(self, batch: list[_Waiting]) -> None:
        merged = {
            name: [value for request in batch for value in request.inputs[name]]
            for name in batch[0].inputs
        }
        outputs = await asyncio.to_thread(self._run, merged)
        start = 0
        for request in batch:
            end = start + request.rows
            if not request.answer.cancelled():
                request.answer.set_result({name: all_[start:end] for name, all_ in outputs.items()})
            start = end
