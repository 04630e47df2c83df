"""Clients that stall or leave, and shutting down, over real sockets."""

import json
import re
import socket
import subprocess
import sys
import threading
import urllib.parse

import pytest
import requests

from senti_tf.server.connections import Connections

BODY = json.dumps({"instances": ["I love it"]}).encode()
LARGE = json.dumps({"instances": ["word " * 2_000] * 40}).encode()


def head(body, extra=""):
    return (
        "POST /v1/models/fast:predict HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Length: {len(body)}\r\n{extra}\r\n"
    ).encode()


def connect(url, sent):
    connection = socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port), 30)
    connection.sendall(sent)
    return connection


def test_stalled_clients_are_dropped(serving, fast_model):
    with (
        serving(fast_model, timeout=0.2) as url,
        connect(url, b"") as silent,
        connect(url, head(BODY)[:20]) as in_headers,
        connect(url, head(BODY) + BODY[:5]) as in_body,
    ):
        assert (silent.recv(100), in_headers.recv(100)) == (b"", b"")
        assert b" 408 " in in_body.recv(100)


def test_a_full_server_answers_503_and_forgets_a_client_that_left(serving, fast_model, monkeypatch):
    begun, gate, rows, run = threading.Event(), threading.Event(), [], fast_model.run

    def gated(signature, inputs):
        rows.append(len(inputs["text"]))
        begun.set()
        gate.wait(30)
        return run(signature, inputs)

    monkeypatch.setattr(fast_model, "run", gated)
    with serving(fast_model, max_queued_bytes=len(LARGE)) as url:
        with connect(url, head(LARGE) + LARGE) as leaving:
            begun.wait(30)
            refused = requests.post(f"{url}/v1/models/fast:predict", LARGE)
            leaving.shutdown(socket.SHUT_WR)
            assert leaving.recv(100) == b""
        gate.set()
        assert requests.post(f"{url}/v1/models/fast:predict", LARGE).ok
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert sum(rows) == rows[0] + 40 < 80


def test_a_slow_reader_gets_its_whole_answer_at_shutdown(serving, fast_model, monkeypatch):
    send = Connections._send

    async def through_a_small_buffer(self, request, response):
        request.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
        await send(self, request, response)

    monkeypatch.setattr(Connections, "_send", through_a_small_buffer)
    body, received = json.dumps({"instances": ["I love it"] * 200}).encode(), []
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.settimeout(10)
        reader = threading.Timer(0.3, lambda: received.append(client.makefile("rb").read()))
        with serving(fast_model) as url:
            client.connect(("127.0.0.1", urllib.parse.urlsplit(url).port))
            client.sendall(head(body) + body)
            assert b" 200 " in client.recv(20)
            reader.start()
        reader.join()
    assert b"".join(received).count(b'"label":"positive"') == 200


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_sigterm_lets_a_request_in_flight_finish():
    command = [sys.executable, "-m", "senti_tf", "serve", "--model=fast", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            with connect(url, head(BODY, "Expect: 100-continue\r\n")) as client:
                assert b" 100 " in client.recv(100)
                server.terminate()
                with pytest.raises(requests.ConnectionError):
                    while True:
                        requests.get(url)
                client.sendall(BODY)
                assert b'"label":"positive"' in client.makefile("rb").read()
            assert server.wait(30) == 0
        finally:
            server.kill()
