import asyncio
import threading

from senti_tf.server.scheduler import CALL_CHARACTERS, Scheduler

PIECE = CALL_CHARACTERS


class Clients:
    """Sends requests to a scheduler whose model does nothing until `finish`."""

    def __init__(self):
        self.calls, self._gate = [], threading.Event()
        self._scheduler = Scheduler(self._run, ["default"], 1024)

    def _run(self, _, inputs):
        self.calls.append("".join(text[0] for text in inputs["text"]))
        self._gate.wait(30)
        return inputs

    async def send(self, letters, size):
        texts = [letter * size for letter in letters]
        answer = self._scheduler.answer("default", {"text": texts}, size * len(texts))
        task = asyncio.create_task(answer)
        await asyncio.sleep(0.01)
        return task

    async def finish(self, *tasks):
        self._gate.set()
        return await asyncio.gather(*tasks)


def test_a_small_request_overtakes_large_ones():
    async def scenario(clients):
        large = [await clients.send("ABC", PIECE), await clients.send("DEF", PIECE)]
        await clients.finish(*large, await clients.send("s", 1))
        return clients.calls

    assert asyncio.run(scenario(Clients())) == list("AsBCDEF")


def test_abandoned_work_is_dropped():
    async def scenario(clients):
        sizes = {"ABC": PIECE, "DEF": PIECE, "x": 1}
        abandoned = [await clients.send(letters, size) for letters, size in sizes.items()]
        kept = await clients.send("s", 1)
        for task in abandoned:
            task.cancel()
        await asyncio.sleep(0)
        assert await clients.finish(kept) == [{"text": ["s"]}]
        return clients.calls

    assert asyncio.run(scenario(Clients())) == ["A", "s"]
