"""The bundled models' real answers, through each way of calling them.

`answers.json` holds what the released models say of some model-written texts. It changes only
when new weights ship.
"""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

import senti_tf

ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["default", "fast"])
def name(request):
    return request.param


@pytest.fixture(params=["overall", "by_topic"])
def rows(request, name):
    return ANSWERS[name][request.param]


def column(rows, key):
    return [row[key] for row in rows] if key in rows[0] else None


def assert_same(rows, labels, probabilities, tolerance=2e-5):
    assert list(labels) == column(rows, "label")
    np.testing.assert_allclose(probabilities, column(rows, "probabilities"), atol=tolerance)


def test_python(name, rows):
    result = senti_tf.load(name).predict(column(rows, "text"), column(rows, "topic"))
    assert_same(rows, result.labels, result.probabilities)
    np.testing.assert_allclose(result.known, column(rows, "known"), atol=1e-5)


def test_saved_model(name, rows):
    model = tf.saved_model.load(str(senti_tf.load(name).path))
    inputs = {key: tf.constant(column(rows, key)) for key in ("text", "topic") if key in rows[0]}
    outputs = model.signatures["topic" if "topic" in inputs else "serving_default"](**inputs)
    assert_same(rows, map(bytes.decode, outputs["label"].numpy()), outputs["probabilities"])


def test_command_line(name, tmp_path):
    """One file holds both kinds of row, since an empty topic means the whole text."""
    rows = ANSWERS[name]["overall"] + ANSWERS[name]["by_topic"]
    source = tmp_path / "posts.jsonl"
    lines = (json.dumps({"text": row["text"], "topic": row.get("topic", "")}) for row in rows)
    source.write_text("\n".join(lines))
    command = [sys.executable, "-m", "senti_tf", "predict", source, f"--model={name}"]
    command += ["--topic_column=topic", "--format=csv"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    scored = list(csv.DictReader(io.StringIO(printed)))
    names = ["p_negative", "p_neutral", "p_positive"]
    probabilities = [[float(row[key]) for key in names] for row in scored]
    assert_same(rows, column(scored, "sentiment"), probabilities, tolerance=1e-4)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p>Loving the <b>new</b> update :heart_eyes:</p>", "Loving the new update 😍"),
        ("𝐋𝐨𝐯𝐢𝐧𝐠 the ｎｅｗ update 😍", "Loving the new update 😍"),
        ("Doors open<br>at 7", "Doors open at 7"),
    ],
)
def test_markup_gets_the_answer_of_its_plain_form(name, written, plain):
    rows = [row for row in ANSWERS[name]["overall"] if row["text"] == plain]
    result = senti_tf.load(name).predict(written)
    assert_same(rows, result.labels, result.probabilities)


def test_forms_alternatives_and_other_languages(name):
    texts = ["Great screen but the batteries are awful"] * 3 + ["Tämä näyttö on todella huono"]
    topics = ["battery", "display|screens", "bat", "näyttö"]
    outputs = senti_tf.load(name).run("topic", {"text": texts, "topic": topics})
    assert outputs["label"][[0, 1, 3]].tolist() == [b"negative", b"positive", b""]
    assert outputs["topic_mentioned"].tolist() == [True, True, False, True]
    assert outputs["other_language"].tolist() == [False, False, False, True]
