"""Middleware that refuses foreign Host headers and turns every failure into a JSON error."""

import functools
import ipaddress
import logging
import urllib.parse
from typing import Any

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from senti_tf.errors import UserError

_logger = logging.getLogger(__name__)


def json_response(body: Any, status: int = 200) -> web.Response:
    headers = {"Retry-After": "1"} if status == 503 else None
    return web.Response(
        body=orjson.dumps(body), status=status, headers=headers, content_type="application/json"
    )


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@functools.lru_cache(maxsize=16)
def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urllib.parse.urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


@web.middleware
async def refuse_foreign_hosts(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Stops a web page from reaching a loopback server through a DNS name of its own."""
    if not _names_loopback(request.headers.get("Host", "localhost")):
        raise web.HTTPForbidden(
            text="The Host header must be localhost or a loopback address. "
            "To serve other machines, start the server with --host."
        )
    return await handler(request)


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except UserError as error:
        status, message = 400, str(error)
    except (web.RequestPayloadError, ConnectionError):
        status, message = 400, "The body was cut short, or does not match its Content-Encoding."
    except web.HTTPError as error:
        status, message = error.status, error.text or error.reason
    except Exception as error:
        # An exception's message may quote a text, so only its type is logged.
        _logger.error("A request failed with %s.", type(error).__name__)
        status, message = 500, f"{type(error).__name__}: {error}"
    response = json_response({"error": message}, status)
    if status == 408:
        response.force_close()
    return response
