import collections
import math
import random

import pytest
from pipelines.bundled.questions import EMOTION, questions_about
from pipelines.teaching.constructions import ConstructionMaker

from pipelines.bundled import students
from pipelines.bundled.gold import WRITTEN
from pipelines.bundled.steps import Build
from pipelines.corpora import CLASSES
from pipelines.teaching import priors, rows, transfer
from pipelines.teaching.rows import Question, Sample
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
    samples = [Sample("news", "caf\xe9 \u2028 \x85 😀\n", ["caf\xe9"]), Sample("news", "", [])]
    assert list(rows.read(rows.write(tmp_path / "rows.jsonl.gz", samples), Sample)) == samples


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


def test_students_get_the_mean_of_sentiment_and_emotion_and_no_held_out_text(tmp_path):
    build = Build(tmp_path, tmp_path, tmp_path, "", "", 1)
    samples = [Sample("goemotions", "rain again", ["rain"]), Sample("sst", "Held out!", [])]
    questions = list(questions_about(samples, random.Random(1)))
    assert Question("rain again", EMOTION) in questions
    answers = {"": (1, 0, 0), "rain": (0, 0, 1), EMOTION: (0.5, 0.5, 0)}
    rows.write_records(
        build.labels("real"),
        (q._asdict() | dict(zip(CLASSES, answers[q.topic], strict=True)) for q in questions),
    )
    assert students.read_taught(build, "real", {repeat_key("held out")}) == [
        SoftExample("rain again", "", (0.75, 0.25, 0)),
        SoftExample("rain again", "rain", (0, 0, 1)),
    ]


@pytest.mark.parametrize(
    ("word", "ending", "label"),
    [
        (" love ", "? Nope", "negative"),
        (" love ", "? Yep", "positive"),
        (" hate ", "? Nope", "positive"),
        (" use ", "? Nope", "neutral"),
        (" hate ", "I was right", "negative"),
        (" hate ", "I was wrong", "positive"),
    ],
)
def test_the_ending_of_a_construction_decides_its_label(word, ending, label):
    made = ConstructionMaker([SoftExample("it is on Monday", "", (0, 1, 0))], 1).rows(20_000)
    found = [row for row in made if f"I{word}" in row.text or f"would{word}" in row.text]
    targets = [row.probabilities for row in found if row.text.rstrip(".").endswith(ending)]
    assert {CLASSES[own.index(max(own))] for own in targets} == {label}


@pytest.mark.parametrize("path", sorted(WRITTEN.glob("*.tsv")), ids=lambda path: path.stem)
def test_written_rows_are_read_as_they_stand(path):
    lines = [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines()[1:]]
    assert [(row.label, row.topic, row.text) for row in open_labelled(path)] == lines
    assert all(label in CLASSES and topic.lower() in text.lower() for label, topic, text in lines)
