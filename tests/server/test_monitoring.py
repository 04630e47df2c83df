import concurrent.futures
import threading
import time

import requests
from prometheus_client.parser import text_string_to_metric_families

LATENCY = ":tensorflow:serving:request_latency"


def test_metrics_are_read_by_prometheus_own_parser(serving, fast_model):
    name = 'my "fast"'
    with serving(fast_model, name=name) as url:
        start = time.perf_counter()
        for model, texts in [(name, ["a", "b"]), (name, ["c"]), (name, []), ("other", ["d"])]:
            requests.post(f"{url}/v1/models/{model}:predict", json={"instances": texts})
        microseconds = 1e6 * (time.perf_counter() - start)
        requests.get(f"{url}/health")
        response = requests.get(f"{url}/monitoring/prometheus/metrics")

    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert "\n:tensorflow:serving:request_count{" in response.text
    counts, latency, texts, queued = text_string_to_metric_families(response.text)
    by_status = {sample.labels["status"]: sample.value for sample in counts.samples}
    assert by_status == {"OK": 2, "INVALID_ARGUMENT": 1, "NOT_FOUND": 1}
    assert [(s.labels, s.value) for s in (*texts.samples, *queued.samples)] == [
        ({"model_name": name}, 3),
        ({"model_name": name}, 0),
    ]
    *buckets, total, count = latency.samples
    at_most = {bucket.labels["le"]: bucket.value for bucket in buckets}
    assert (latency.name, latency.type) == (LATENCY, "histogram")
    assert (at_most["10"], at_most["+Inf"], count.value) == (0, 2, 2)
    assert "708235" in at_most  # TF Serving's spelling, which a query must match
    assert min(float(le) for le, n in at_most.items() if n == 2) / 1.8 < total.value < microseconds


def test_health_fails_while_the_model_is_stuck(serving, fast_model, monkeypatch):
    begun, gate, run = threading.Event(), threading.Event(), fast_model.run

    def stuck(signature, inputs):
        begun.set()
        gate.wait(30)
        return run(signature, inputs)

    monkeypatch.setattr(fast_model, "run", stuck)
    with serving(fast_model, timeout=0.5) as url, concurrent.futures.ThreadPoolExecutor() as pool:
        assert requests.get(f"{url}/health").json() == {"status": "ok"}
        asked = pool.submit(requests.post, f"{url}/v1/models/fast:predict", json={"inputs": ["a"]})
        begun.wait(30)
        time.sleep(0.6)
        sick = requests.get(f"{url}/health")
        gate.set()
        assert asked.result().ok
        assert requests.get(f"{url}/health").ok
    assert sick.status_code == 503
    assert "Restart the server" in sick.json()["error"]
