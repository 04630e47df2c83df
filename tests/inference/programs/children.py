"""Scores the texts on stdin in each kind of child, while a thread keeps the model busy."""

import json
import multiprocessing
import signal
import sys
import threading
from pathlib import Path

import joblib

import senti_tf

model = None


def with_inherited_model(texts):
    global model
    signal.alarm(60)
    scores = model.predict(texts).scores.tolist()
    model = None  # deleting it must not wait for threads that the child lacks
    return scores


def with_own_model(texts):
    signal.alarm(60)
    return senti_tf.load("fast").predict(texts).scores.tolist()


def keep_busy(texts, done):
    while not done.wait(0.01):
        model.predict(texts)


def in_child(method, function, texts):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(function, [texts]).get(60)


if __name__ == "__main__":
    texts, done = json.load(sys.stdin), threading.Event()
    model = senti_tf.load("fast", threads=2)
    threading.Thread(target=keep_busy, args=(texts, done), daemon=True).start()
    found = {
        "inherited": in_child("fork", with_inherited_model, texts),
        "own": in_child("fork", with_own_model, texts),
    }
    done.set()
    for method in ("fork", "spawn"):
        found[f"sent by {method}"] = in_child(method, model.predict, texts).scores.tolist()
    halves = (joblib.delayed(model.predict)(half) for half in (texts[:100], texts[100:]))
    found["joblib"] = [s for result in joblib.Parallel(2)(halves) for s in result.scores.tolist()]
    joblib.dump(model, "model.joblib")
    found["joblib.dump"] = joblib.load("model.joblib").predict(texts).scores.tolist()
    Path("found.json").write_text(json.dumps(found))
