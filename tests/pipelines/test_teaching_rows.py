import collections
import math
import random

import pytest

from pipelines.bundled import students, translated
from pipelines.bundled.gold import WRITTEN, Gold
from pipelines.corpora import CLASSES
from pipelines.languages.corpora import Row
from pipelines.teaching import priors, rows, transfer
from pipelines.teaching.rows import Lesson, Question
from senti_tf.datasets.labelled import Example, SoftExample, open_labelled
from senti_tf.text.sameness import repeat_key


def test_opinions_are_evened_out_and_neutral_keeps_its_share():
    counts = {"negative": 10, "neutral": 40, "positive": 50}
    assert priors.log_excess(counts, CLASSES) == pytest.approx([-math.log(3), 0, math.log(5 / 3)])
    examples = [Example("", "", label, 0) for label, count in counts.items() for _ in range(count)]
    kept = collections.Counter(row.label for row in students.evened(examples, random.Random(1)))
    assert kept == {"negative": 10, "neutral": 13, "positive": 10}


def test_a_source_without_neutral_rows_says_nothing_against_neutral():
    _, neutral, _ = priors.log_excess({"negative": 5, "positive": 5}, CLASSES)
    assert math.exp(neutral) < 1e-9


def test_rows_survive_their_file(tmp_path):
    samples = [
        Lesson("news", "caf\xe9 \u2028 \x85 😀\n", "caf\xe9", "neutral"),
        Lesson("", "", "", ""),
    ]
    assert list(rows.read(rows.write(tmp_path / "rows.jsonl.gz", samples), Lesson)) == samples


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("The battery life is short", {"life", "battery life"}),
        ("we flew with Acme Air", {"Acme Air"}),
        ("so it goes", {""}),
    ],
)
def test_topics_are_things_that_the_text_names(text, topics):
    assert {transfer.pick_topic(text, random.Random(seed)) for seed in range(30)} == topics


def test_a_translated_row_takes_the_answer_for_its_english_side(tmp_path):
    pairs = [
        {"text": "muy mal", "lang": "es", "en": "very bad", "source": "tatoeba"},
        {"text": "otra cosa", "lang": "es", "en": "very bad", "source": "xed"},
        {"text": "no lo mires", "lang": "es", "en": "Held out!", "source": "tatoeba"},
        {"text": "bardzo źle", "lang": "pl", "en": "very bad", "source": "tatoeba"},
    ]
    rows.write_records(tmp_path / "languages/parallel/all.jsonl.gz", pairs)
    by_topic = Row("sopa rica", "es", "positive", "sopa", "nice soup", "soup")
    gold = Gold({}, {}, {"mabsa_es": [by_topic]}, {}, [], {repeat_key("held out")})
    answers = {Question("very bad"): (1, 0, 0), Question("nice soup", "soup"): (0, 0, 1)}
    found = translated.labelled(tmp_path, gold, ["es"], lambda asked: map(answers.get, asked), 1)
    assert list(found) == [
        SoftExample("muy mal", "", (1, 0, 0)),
        SoftExample("sopa rica", "sopa", pytest.approx((0.01, 0.03, 0.96))),
    ]


@pytest.mark.parametrize("path", sorted(WRITTEN.rglob("*.tsv")), ids=lambda path: path.stem)
def test_written_rows_are_read_as_they_stand(path):
    lines = [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines()[1:]]
    assert [(row.label, row.topic, row.text) for row in open_labelled(path)] == lines
    assert all(label in CLASSES and topic.lower() in text.lower() for label, topic, text in lines)
