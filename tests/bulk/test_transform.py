import json

import apache_beam as beam
import pytest

import senti_tf
from senti_tf.bulk import worker_model
from senti_tf.bulk.transform import ScoreRows


def run(elements, transform, folder):
    with beam.Pipeline("FnApiRunner", argv=[]) as pipeline:
        outputs = pipeline | beam.Create(elements, reshuffle=False) | transform
        for name, output in outputs._asdict().items():
            write = beam.io.WriteToText(str(folder / name), shard_name_template="")
            _ = output | f"dump {name}" >> beam.Map(json.dumps) | f"write {name}" >> write
    files = [folder / name for name in outputs._fields]
    return [list(map(json.loads, file.read_text().splitlines())) for file in files]


def test_rows_gain_predicts_columns_and_bad_ones_a_reason(tmp_path, fast_model):
    good = [{"Tweet": "I love it", "score": [1]}, "awful", beam.Row(id=2**62, text="fine")]
    bad = [7, {"text": " "}, {"id": 1, "note": "no usual name for this text"}]
    rows, dead = run([*good, *bad], ScoreRows("fast"), tmp_path)
    first, second, third = rows
    scores = [first["senti_score"], second["score"], third["score"]]
    assert scores == pytest.approx(
        fast_model.predict(["I love it", "awful", "fine"]).scores, abs=1e-5
    )
    assert (first["score"], second["text"], third["id"]) == ([1], "awful", 2**62)
    assert [letter["record"] for letter in dead] == bad
    assert ["no text" in letter["reason"] for letter in dead] == [False, True, True]


def test_a_row_per_topic_and_one_letter_per_bad_row(tmp_path):
    elements = [{"said": "the app is great"}, {"said": None}]
    rows, dead = run(elements, ScoreRows("fast", "said", topics=["app", "price"]), tmp_path)
    assert [(row["topic"], row["topic_mentioned"]) for row in rows] == [
        ("app", True),
        ("price", False),
    ]
    assert len(dead) == 1


def test_a_worker_loads_the_model_once(tmp_path, fast_model, monkeypatch):
    loads = []
    monkeypatch.setattr(worker_model, "_loaded", {})
    monkeypatch.setattr(senti_tf, "load", lambda name: loads.append(name) or fast_model)
    rows, _ = run(["good"] * 2500, ScoreRows("fast"), tmp_path)
    assert (len(rows), loads) == (2500, ["fast"])


def test_several_text_columns_name_their_question(tmp_path):
    elements = [{"pros": "I love it", "cons": "NA"}]
    rows, dead = run(elements, ScoreRows("fast", ["pros", "cons"]), tmp_path)
    assert {row["question"]: row["sentiment"] for row in rows} == {"pros": "positive", "cons": None}
    assert not dead
