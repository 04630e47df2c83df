import base64
import concurrent.futures
import gzip
import json
import logging
import socket
import urllib.parse

import numpy as np
import pytest
import requests

from senti_tf.errors import UserError
from senti_tf.server.rest_format import format_response

TEXTS = ["I love this phone", "The delivery was awful", "The meeting is on Monday"]


def post(url, body, path="fast:predict", **settings):
    data = body if isinstance(body, bytes) else json.dumps(body)
    return requests.post(f"{url}/v1/models/{path}", data, timeout=30, **settings)


def assert_same(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("instances", [TEXTS, [{"text": text} for text in TEXTS]])
def test_instances_are_answered_row_by_row(url, fast_model, instances):
    rows = post(url, {"instances": instances}).json()["predictions"]
    expected = fast_model.predict(TEXTS)
    assert set(rows[0]) == {
        "label",
        "probabilities",
        "score",
        "known",
        "truncated",
        "language",
        "other_language",
    }
    assert [row["label"] for row in rows] == expected.labels
    assert_same([row["probabilities"] for row in rows], expected.probabilities)


@pytest.mark.parametrize("inputs", [TEXTS, {"text": TEXTS}])
def test_inputs_are_answered_column_by_column(url, fast_model, inputs):
    outputs = post(url, {"inputs": inputs, "signature_name": ""}).json()["outputs"]
    assert_same(outputs["score"], fast_model.predict(TEXTS).scores)
    assert outputs["truncated"] == [False] * 3


def test_topic_signature(url, fast_model):
    instances = [{"text": text, "topic": "phone"} for text in TEXTS]
    rows = post(url, {"signature_name": "topic", "instances": instances}).json()["predictions"]
    assert [row["topic_mentioned"] for row in rows] == [True, False, False]
    assert_same([row["score"] for row in rows], fast_model.predict(TEXTS, "phone").scores)


def test_a_lone_output_loses_its_name():
    assert format_response({"cnn": [[0.5, 0.5]]}, by_row=True) == {"predictions": [[0.5, 0.5]]}
    assert format_response({"cnn": [[0.5, 0.5]]}, by_row=False) == {"outputs": [[0.5, 0.5]]}


def test_base64_with_invalid_utf8_spoils_no_other_row(url, fast_model):
    instances = [{"b64": base64.b64encode(raw).decode()} for raw in (b"\xff\xfe", b"I love it")]
    rows = post(url, {"instances": [*instances, "I love it"]}).json()["predictions"]
    assert_same([row["score"] for row in rows[1:]], fast_model.predict(["I love it"] * 2).scores)


def test_a_lone_surrogate_spoils_no_other_row(url, fast_model):
    texts = ["I love it \ud83d", "\ude00", "I love it 😀"]
    outputs = post(url, {"inputs": texts}).json()["outputs"]
    assert_same(outputs["score"], fast_model.predict(texts).scores)
    assert requests.post(f"{url}/try", json={"text": texts[0], "topics": texts[1:2]}).ok


def test_unpadded_base64_and_extra_inputs_are_taken_as_tf_serving_takes_them(url, fast_model):
    texts = ["bad", "good", "awful"]
    unpadded = [{"b64": base64.b64encode(text.encode()).decode().rstrip("=")} for text in texts]
    outputs = post(url, {"inputs": {"text": unpadded, "id": [1, 2, 3]}}).json()["outputs"]
    assert_same(outputs["score"], fast_model.predict(texts).scores)


def test_a_request_scored_in_pieces_keeps_its_order(url, fast_model):
    texts = [f"{TEXTS[i % 3]} {i}. " * (100 + i) for i in range(50)]
    topics = [text.split()[3] for text in texts]
    body = {"signature_name": "topic", "inputs": {"text": texts, "topic": topics}}
    assert_same(
        post(url, body).json()["outputs"]["score"], fast_model.predict(texts, topics).scores
    )


def test_status_and_metadata(url, fast_model):
    version = str(fast_model.version)
    for stem in ("fast", f"fast/versions/{version}"):
        (status,) = requests.get(f"{url}/v1/models/{stem}").json()["model_version_status"]
        assert (status["version"], status["state"]) == (version, "AVAILABLE")
        metadata = requests.get(f"{url}/v1/models/{stem}/metadata").json()
        assert metadata["model_spec"] == {"name": "fast", "signature_name": "", "version": version}
        assert metadata["metadata"]["classes"] == ["negative", "neutral", "positive"]
        topic = metadata["metadata"]["signature_def"]["signature_def"]["topic"]
        assert topic["inputs"]["text"]["dtype"] == "DT_STRING"
        assert topic["inputs"]["text"]["tensor_shape"]["dim"] == [{"size": "-1", "name": ""}]
        assert post(url, {"instances": ["hi"]}, f"{stem}:predict").ok


@pytest.mark.parametrize("path", ["other:predict", "fast/versions/0:predict"])
def test_another_model_is_not_found(url, path):
    response = post(url, {"instances": ["hi"]}, path)
    assert response.status_code == 404
    assert "/v1/models/fast/versions/" in response.json()["error"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"instances": ["a"', 400, "not valid JSON"),
        (b'{"instances": ["\xff"]}', 400, "not valid JSON"),
        (b'{"instances": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", 400, "not valid JSON"),
        (b'{"instances": ' + b"[" * 1000 + b"]" * 1000 + b"}", 400, "must be a string"),
        (b'{"signature_name": ' + b"[" * 1000 + b"]" * 1000 + b"}", 400, "not found"),
        (["a"], 400, "JSON object"),
        ({}, 400, "either"),
        ({"instances": ["a"], "inputs": ["a"]}, 400, "either"),
        ({"instances": []}, 400, "at least one"),
        ({"inputs": "a"}, 400, "must be a list"),
        ({"instances": ["a", None]}, 400, "text[1] must be a string"),
        ({"instances": [{"b64": "*"}]}, 400, "text[0] must be a string"),
        ({"instances": [{"text": "a", "topic": "b"}]}, 400, "signature_name"),
        ({"inputs": {"text": ["a"], "topic": ["b"]}}, 400, "signature_name"),
        ({"instances": [{"b64": ["a"]}]}, 400, "text[0] must be a string"),
        ({"instances": ["a"], "signature_name": "topic"}, 400, "text, topic"),
        ({"instances": ["a"], "signature_name": "__saved_model_init_op"}, 400, "not found"),
        ({"inputs": {"text": ["a"], "topic": ["b", "c"]}, "signature_name": "topic"}, 400, "same"),
        ({"instances": ["a"] * 51}, 400, "the limit is 50"),
        ({"instances": ["a" * 300_000]}, 413, "limit of 300000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests_get_the_cause_and_the_server_lives(url, body, status, cause):
    response = post(url, body)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert post(url, {"instances": ["a"] * 50}).ok


def test_the_body_limit_holds_after_decompression(url):
    body = gzip.compress(json.dumps({"instances": ["a" * 400_000]}).encode())
    assert post(url, body, headers={"Content-Encoding": "gzip"}).status_code == 413
    assert post(url, b"not gzip", headers={"Content-Encoding": "gzip"}).status_code == 400


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("localhost.example", 403), ("[", 403)],
)
def test_only_loopback_host_headers_are_served(url, host, status):
    assert requests.get(url, headers={"Host": host}).status_code == status


def test_concurrent_clients_get_their_own_answers(url, fast_model):
    words = ["love", "hate", "good", "bad", "Monday", "great", "awful", "not"]
    batches = [[f"{first} {second}"] * (1 + i) for first in words for i, second in enumerate(words)]
    with concurrent.futures.ThreadPoolExecutor(16) as clients:
        answers = list(clients.map(lambda batch: post(url, {"inputs": batch}).json(), batches))
    for batch, answer in zip(batches, answers, strict=True):
        assert_same(answer["outputs"]["score"], fast_model.predict(batch).scores)


def test_no_text_is_logged(url, fast_model, caplog, monkeypatch):
    def fail(signature, inputs):
        raise RuntimeError(f"cannot score {inputs}")

    caplog.set_level(logging.DEBUG)
    assert post(url, {"instances": ["secret"]}).ok
    address = urllib.parse.urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(b"secret but not HTTP\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    monkeypatch.setattr(fast_model, "run", fail)
    assert post(url, {"instances": ["secret"]}).status_code == 500
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text


def test_a_busy_port_is_named(url, serving, fast_model):
    port = urllib.parse.urlsplit(url).port
    with pytest.raises(UserError, match=f"{port}: it is in use"), serving(fast_model, port=port):
        pass
