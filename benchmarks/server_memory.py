"""The memory of `senti-tf serve --model=fast` while 100 clients each send it 4 MB at once."""

import asyncio
import io

import aiohttp
import orjson
import psutil

from benchmarks.bench import Bench
from benchmarks.server_load import server
from benchmarks.tables import Row, figure, target

_CLIENTS = 100
_BODY = orjson.dumps({"instances": ["The parcel came late again. " * 142] * 1000})


def measure(bench: Bench) -> list[Row]:
    with server() as (url, process_id):
        process = psutil.Process(process_id)
        _, alone = asyncio.run(_burst(url, process, 1))
        statuses, crowded = asyncio.run(_burst(url, process, _CLIENTS))
    answered, refused = statuses.count(200), statuses.count(503)
    return [
        figure("1 client, peak MB", alone),
        figure(f"{_CLIENTS} clients, peak MB", crowded, f"{answered} answered, {refused} refused"),
        target("Neither answered nor refused", _CLIENTS - answered - refused, "<=", 0),
    ]


async def _burst(url: str, process: psutil.Process, clients: int) -> tuple[list[int], float]:
    """Each client's status, and the server's peak in megabytes."""

    async def client() -> int:
        async with aiohttp.request("POST", url, data=io.BytesIO(_BODY)) as response:
            await response.read()
            return response.status

    peak, asking = 0, asyncio.gather(*(client() for _ in range(clients)))
    while not asking.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.005)
    return asking.result(), peak / 1e6
