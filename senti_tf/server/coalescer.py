"""Merges concurrent requests into one graph call."""

import asyncio
import collections
from collections.abc import Callable
from typing import NamedTuple

from senti_tf.server.rest_format import Columns


class _Waiting(NamedTuple):
    inputs: Columns
    rows: int
    answer: asyncio.Future[Columns]


class Coalescer:
    """Runs one call at a time; the requests that arrive meanwhile form the next.

    There is no timer, so a lone request never waits for company.
    """

    def __init__(self, run: Callable[[Columns], Columns], max_rows: int) -> None:
        self._run = run
        self._max_rows = max_rows
        self._waiting: collections.deque[_Waiting] = collections.deque()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, inputs: Columns) -> Columns:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(inputs, len(next(iter(inputs.values()))), answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await answer

    async def _drain(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft()]
            rows = batch[0].rows
            while self._waiting and rows + self._waiting[0].rows <= self._max_rows:
                batch.append(self._waiting.popleft())
                rows += batch[-1].rows
            try:
                await self._answer(batch)
            except Exception as error:
                for request in batch:
                    if not request.answer.done():
                        request.answer.set_exception(error)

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
