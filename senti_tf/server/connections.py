"""Middleware that gives up on stalled clients, and lets the others finish at shutdown."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler

from senti_tf.server.guards import json_response


class Connections:
    """aiohttp's own `keepalive_timeout` covers a client that stalls before its headers end."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._in_flight = 0
        self._is_closing = False

    @web.middleware
    async def count_in_flight(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if self._is_closing:
            refusal = json_response({"error": "The server is shutting down."}, 503)
            refusal.force_close()
            return refusal
        self._in_flight += 1
        try:
            response = await handler(request)
            if isinstance(response, web.Response):  # not one of the page's files
                await self._send(request, response)
            return response
        finally:
            self._in_flight -= 1

    async def finish(self) -> None:
        """Refuses new requests, and waits for the rest. aiohttp would drop half-sent ones."""
        self._is_closing = True
        while self._in_flight:
            await asyncio.sleep(0.01)

    async def _send(self, request: web.Request, response: web.Response) -> None:
        if request.transport:  # Otherwise an answer's end may be left in a buffer at shutdown.
            request.transport.set_write_buffer_limits(0)
        try:
            async with asyncio.timeout(self._timeout):
                await response.prepare(request)
                await response.write_eof()
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
