import asyncio
import concurrent.futures
import contextlib
import threading

import pytest

pytest.importorskip("aiohttp")

from senti_tf.server.app import listening
from senti_tf.server.config import ServerConfig


@pytest.fixture(scope="session")
def serving():
    """`with serving(model, **settings) as url` runs a server on a free loopback port."""

    @contextlib.contextmanager
    def serving(model, **settings):
        started, stop = concurrent.futures.Future(), threading.Event()

        async def run():
            async with listening(model, ServerConfig(**{"port": 0, **settings})) as url:
                started.set_result(url)
                await asyncio.to_thread(stop.wait)

        with concurrent.futures.ThreadPoolExecutor(1) as thread:
            ended = thread.submit(asyncio.run, run())
            try:
                done, _ = concurrent.futures.wait([started, ended], return_when="FIRST_COMPLETED")
                yield str(done.pop().result())
            finally:
                stop.set()

    return serving


@pytest.fixture(scope="module")
def url(serving, fast_model):
    with serving(fast_model, max_batch_size=50, max_body_bytes=300_000) as url:
        yield url
