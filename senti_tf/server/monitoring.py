"""A health check, and Prometheus metrics under TF Serving's path, names and buckets."""

import asyncio
import bisect
import collections
import contextlib
import itertools
import math
import threading
import time
from collections.abc import Iterator

from aiohttp import web
from aiohttp.typedefs import Handler

from senti_tf.server.guards import json_response
from senti_tf.server.intake import Intake

_REQUESTS = ":tensorflow:serving:request_count"
_LATENCY = ":tensorflow:serving:request_latency"
_BUCKETS = [*(10 * 1.8**power for power in range(33)), math.inf]  # microseconds
_STATUS_NAMES = {
    200: "OK",
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    413: "INVALID_ARGUMENT",
    503: "UNAVAILABLE",
}
_LABEL_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


class Monitor:
    """It writes the format itself, since Prometheus's client would add _total to those names."""

    def __init__(self, model_name: str, intake: Intake, timeout: float) -> None:
        self._model_label = f'model_name="{model_name.translate(_LABEL_ESCAPES)}"'
        self._intake = intake
        self._timeout = timeout
        self._statuses = collections.Counter({"OK": 0})
        self._bucket_counts = [0] * len(_BUCKETS)
        self._microseconds = 0.0
        self._texts = 0
        self._call_starts: dict[int, float] = {}  # by thread
        self._lock = threading.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/health", self._health),
            web.get("/monitoring/prometheus/metrics", self._metrics),
        ]

    @web.middleware
    async def count_predictions(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method != "POST" or not request.path.endswith(":predict"):
            return await handler(request)
        start = time.perf_counter()
        try:
            response = await handler(request)
        except asyncio.CancelledError:  # the client has left
            self._statuses["CANCELLED"] += 1
            raise
        self._statuses[_STATUS_NAMES.get(response.status, "INTERNAL")] += 1
        if response.status == 200:  # Quick refusals would make a full server look fast.
            microseconds = 1e6 * (time.perf_counter() - start)
            self._bucket_counts[bisect.bisect_left(_BUCKETS, microseconds)] += 1
            self._microseconds += microseconds
        return response

    @contextlib.contextmanager
    def scoring(self, texts: int) -> Iterator[None]:
        """Goes around a call of the model, on any thread."""
        thread = threading.get_ident()
        self._call_starts[thread] = time.monotonic()
        try:
            yield
        finally:
            del self._call_starts[thread]
        with self._lock:
            self._texts += texts

    async def _health(self, _: web.Request) -> web.Response:
        """A call of the model holds little text, so one that outlasts the timeout is stuck."""
        now = time.monotonic()
        if (seconds := now - min(self._call_starts.copy().values(), default=now)) > self._timeout:
            raise web.HTTPServiceUnavailable(
                text=f"The model has not answered for {seconds:.0f} seconds. Restart the server."
            )
        return json_response({"status": "ok"})

    async def _metrics(self, _: web.Request) -> web.Response:
        text = "".join(f"{line}\n" for line in self._metric_lines())
        return web.Response(text=text, content_type="text/plain; version=0.0.4")

    def _metric_lines(self) -> Iterator[str]:
        model = self._model_label
        yield f"# TYPE {_REQUESTS} counter"
        for status, count in self._statuses.items():
            yield f'{_REQUESTS}{{{model},status="{status}"}} {count}'

        labels = f'{model},API="predict",entrypoint="REST"'
        yield f"# TYPE {_LATENCY} histogram"
        for bound, count in zip(_BUCKETS, itertools.accumulate(self._bucket_counts), strict=True):
            at_most = f"{bound:g}".replace("inf", "+Inf")
            yield f'{_LATENCY}_bucket{{{labels},le="{at_most}"}} {count}'
        yield f"{_LATENCY}_sum{{{labels}}} {self._microseconds:.0f}"
        yield f"{_LATENCY}_count{{{labels}}} {sum(self._bucket_counts)}"

        yield "# TYPE senti_tf_texts_total counter"
        yield f"senti_tf_texts_total{{{model}}} {self._texts}"
        yield "# TYPE senti_tf_queued_bytes gauge"
        yield f"senti_tf_queued_bytes{{{model}}} {self._intake.queued_bytes}"
