"""Puts the endpoints and guards together, and listens."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import logging
import re
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import yarl
from aiohttp import web

from senti_tf.errors import UserError
from senti_tf.server import guards
from senti_tf.server.config import ServerConfig
from senti_tf.server.model_api import ModelApi
from senti_tf.server.try_it import TryIt

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_logger = logging.getLogger(__name__)
# aiohttp logs a malformed request's bytes, which may be somebody's text.
_silent = logging.Logger("silent", logging.CRITICAL)


def _served_name(model: Predictor, config: ServerConfig) -> str:
    folder = model.path.resolve()
    name = config.name or (folder.parent if folder.name.isdigit() else folder).name
    if re.search("[/:]", name):
        raise UserError(f'A model name cannot hold "/" or ":", as "{name}" does. Set --name.')
    return name


@contextlib.asynccontextmanager
async def listening(model: Predictor, config: ServerConfig) -> AsyncIterator[yarl.URL]:
    """Serves the model until the block ends, and gives the server's address."""
    name = _served_name(model, config)
    app = web.Application(
        middlewares=[guards.errors_as_json], client_max_size=config.max_body_bytes
    )
    if guards.is_loopback(config.host):
        app.middlewares.append(guards.refuse_foreign_hosts)
    else:
        _logger.warning(
            "Anyone who can reach %s can use this server: it has no login.", config.host
        )
    app.add_routes(ModelApi(model, name, config.max_batch_size).routes())
    app.add_routes(TryIt(model, name).routes())

    runner = web.AppRunner(app, access_log=None, logger=_silent, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, config.host, config.port).start()
        except OSError as error:
            reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise UserError(
                f"Cannot listen on {config.host}:{config.port}: {reason}. "
                "Choose another --port or --host."
            ) from None
        url = yarl.URL.build(scheme="http", host=config.host, port=runner.addresses[0][1])
        _logger.info("Try it at %s", url / "")
        _logger.info("REST API: %s:predict", url / "v1/models" / name)
        yield url
    finally:
        await runner.cleanup()


def serve(model: Predictor, config: ServerConfig) -> None:
    """Serves the model until interrupted."""

    async def forever() -> None:
        async with listening(model, config):
            await asyncio.Event().wait()

    asyncio.run(forever())
