"""Puts the endpoints and guards together, and listens."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import logging
import re
import signal
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import yarl
from aiohttp import web

from senti_tf.errors import UserError
from senti_tf.server import guards
from senti_tf.server.config import ServerConfig
from senti_tf.server.connections import Connections
from senti_tf.server.intake import Intake
from senti_tf.server.model_api import ModelApi
from senti_tf.server.monitoring import Monitor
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
    """Gives the server's address. After the block, it finishes the requests in flight."""
    name = _served_name(model, config)
    connections, intake = Connections(config.timeout), Intake(config)
    monitor = Monitor(name, intake, config.timeout)
    app = web.Application(
        middlewares=[connections.count_in_flight, monitor.count_predictions, guards.errors_as_json]
    )
    if guards.is_loopback(config.host):
        app.middlewares.append(guards.refuse_foreign_hosts)
    else:
        _logger.warning(
            "Anyone who can reach %s can use this server: it has no login.", config.host
        )
    app.add_routes(ModelApi(model, name, config, intake, monitor).routes())
    app.add_routes(TryIt(model, name, intake).routes())
    app.add_routes(monitor.routes())

    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_silent,
        shutdown_timeout=2,
        keepalive_timeout=config.timeout,
        # A refused body is discarded as it comes, since most clients send it all before they read.
        lingering_time=config.timeout,
        read_bufsize=2**14,  # what a compressed body may unpack to before it is counted
        handler_cancellation=True,  # when the client leaves
    )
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
        for site in runner.sites:
            await site.stop()
        await connections.finish()
        await runner.cleanup()


def serve(model: Predictor, config: ServerConfig) -> None:
    """Serves the model until Ctrl-C or SIGTERM."""

    async def until_terminated() -> None:
        terminated = asyncio.Event()
        with contextlib.suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, terminated.set)
        async with listening(model, config):
            await terminated.wait()

    asyncio.run(until_terminated())
