"""The queue's limit applies before a body is read, and so bounds memory."""

import contextlib
import gzip
import json
import time

import pytest
import requests

from senti_tf.server.scheduler import CALL_CHARACTERS
from tests.server.test_connections import BODY, LARGE, connect, head

PREDICT = "/v1/models/fast:predict"


def wait_until_queued(url, condition):
    for _ in range(1000):
        if condition(int(requests.get(f"{url}/monitoring/prometheus/metrics").text.split()[-1])):
            return
        time.sleep(0.01)
    pytest.fail("the queue never got there")


@contextlib.contextmanager
def holding_room(url, body):
    with connect(url, head(body)):
        wait_until_queued(url, lambda size: size >= len(body))
        yield
    wait_until_queued(url, lambda size: size == 0)


@pytest.fixture(scope="module")
def url(serving, fast_model):
    with serving(fast_model, max_queued_bytes=CALL_CHARACTERS) as url:
        yield url


@pytest.mark.parametrize("path", [PREDICT, "/try"])
def test_the_headers_alone_get_the_refusal(url, path):
    headers = head(LARGE).replace(PREDICT.encode(), path.encode())
    with holding_room(url, LARGE), connect(url, headers) as client:
        assert b" 503 " in client.recv(100)
    with connect(url, headers.replace(b"Length: ", b"Length: 99")) as client:
        assert b" 413 " in client.recv(100)


@pytest.mark.parametrize(
    "how",
    [
        lambda: {"data": LARGE},
        lambda: {"data": iter([LARGE[:9], LARGE[9:]])},
        lambda: {"data": gzip.compress(LARGE), "headers": {"Content-Encoding": "gzip"}},
    ],
    ids=["plain", "chunked", "compressed"],
)
def test_a_large_body_is_refused_only_while_its_room_is_full(url, how):
    with holding_room(url, LARGE):
        assert requests.post(url + PREDICT, **how()).status_code == 503
        assert requests.post(url + PREDICT, BODY).ok
        assert requests.get(f"{url}/health").ok
    assert len(requests.post(url + PREDICT, **how()).json()["predictions"]) == 40


def test_small_bodies_are_bounded_too(url):
    body = json.dumps({"instances": ["a" * (CALL_CHARACTERS // 2)]}).encode()
    with holding_room(url, body):
        assert requests.post(url + PREDICT, body).status_code == 503
        assert requests.post(url + PREDICT, LARGE).ok


def test_a_bad_request_gives_its_room_back(url):
    assert requests.post(url + PREDICT, LARGE[:-1]).status_code == 400
    assert requests.post(url + PREDICT, LARGE).ok
