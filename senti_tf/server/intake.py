"""Reads request bodies, and refuses those that there is no room for before it reads them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator

from aiohttp import web

from senti_tf.server.config import ServerConfig
from senti_tf.server.scheduler import CALL_CHARACTERS

_REQUEST_OVERHEAD_BYTES = 1_024  # so that tiny requests cannot pile up without bound either


class _Room:
    """Counts the bytes of the requests in hand. A lone request fits, whatever its size."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self.used = 0

    @contextlib.contextmanager
    def holding(self, size: int) -> Iterator[None]:
        if self.used and self.used + size > self._limit:
            raise web.HTTPServiceUnavailable(
                text="The server is busy. Try again in a moment, or raise --max_queued_bytes."
            )
        self.used += size
        try:
            yield
        finally:
            self.used -= size


class Intake:
    """Small and large bodies each have a room, so that large ones cannot shut out small ones."""

    def __init__(self, config: ServerConfig) -> None:
        self._config = config
        self._small, self._large = _Room(config.max_queued_bytes), _Room(config.max_queued_bytes)

    @property
    def queued_bytes(self) -> int:
        return self._small.used + self._large.used

    @contextlib.asynccontextmanager
    async def body(self, request: web.Request) -> AsyncIterator[bytearray]:
        """The body keeps its room until the block ends."""
        body, declared, timeout = bytearray(), request.content_length or 0, self._config.timeout
        with contextlib.ExitStack() as room:
            room.enter_context(self._holding(declared))
            try:
                async with asyncio.timeout(timeout):
                    async for chunk in request.content.iter_any():
                        size = len(body) + len(chunk)
                        if size > declared:  # It is compressed, or was sent with no length.
                            room.close()
                            room.enter_context(self._holding(size))
                        body += chunk
            except TimeoutError:
                raise web.HTTPRequestTimeout(
                    text=f"The body did not arrive in {timeout:g} seconds. See --timeout."
                ) from None
            yield body

    def _holding(self, size: int) -> contextlib.AbstractContextManager[None]:
        if size > (limit := self._config.max_body_bytes):
            raise web.HTTPRequestEntityTooLarge(
                limit,
                text=f"The body is over the limit of {limit} bytes. "
                "Send smaller batches, or raise --max_body_bytes.",
            )
        room = self._small if size <= CALL_CHARACTERS else self._large
        return room.holding(size + _REQUEST_OVERHEAD_BYTES)
