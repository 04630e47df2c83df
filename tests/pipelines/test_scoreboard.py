import gzip
import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, recall_score

from pipelines import corpora
from pipelines.scoreboard import __main__ as program
from pipelines.scoreboard import figures, sets
from pipelines.scoreboard.answers import Answer
from senti_tf.cli.main import run_command
from senti_tf.data import semeval_files
from senti_tf.datasets.labelled import Example

WORDS = {"negative": "bad", "neutral": "grey", "positive": "good"}
WITHHELD = Answer(None, math.nan, [math.nan] * 3)


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))
    return path


def labelled(source):
    return [{"text": f"a {word} day in {source}", "label": label} for label, word in WORDS.items()]


def write_semeval(folder):
    folder.mkdir()
    for task, splits in semeval_files.PROTOCOLS["2017"].items():
        for release in {release for releases in splits.values() for release in releases}:
            lines = []
            for n, row in enumerate(labelled(release)):
                label = str(2 * n - 2) if task == "C" else row["label"]
                cells = [f"{release[:4]}{len(release):08}{n}", *["day"] * (task != "A"), label]
                if (task, label) != ("B", "neutral"):
                    lines.append("\t".join([*cells, row["text"]]) + "\n")
            (folder / semeval_files.file_name(task, release)).write_text("".join(lines))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The word counter is right on all but the MAMS test file, where it gets one row of three."""
    data = tmp_path_factory.mktemp("data")
    write_semeval(data / "semeval")
    for name in corpora.DOMAINS:
        for split in ("train", "dev", "test"):
            write(corpora.domain_file(data, name, split), labelled(f"{name} {split}"))
    elsewhere = [row | {"topic": "night"} for row in labelled("mams test")]
    write(corpora.domain_file(data, "mams", "test"), elsewhere)
    probes = {name: labelled(name) for name in corpora.PROBES}
    probes["tv_aspects"] = [
        {"text": "bad sound, a stand, good picture", "topic": topic, "label": label}
        for topic, label in zip(["sound", "stand", "picture"], WORDS, strict=True)
    ]
    probes["checklist"] = [
        {"text": "good", "test": "words", "accept": ["positive"]},
        {"text": "grey", "test": "words", "accept": ["neutral", "positive"]},
        {"text": "bad", "test": "words", "accept": ["negative"]},
        {"text": "not good", "test": "negation", "accept": ["negative"]},
    ]
    probes["equity"] = [
        {"text": "He is here", "template": "here", "gender": "male"},
        {"text": "Ann Goodall is here", "template": "here", "gender": "female", "race": "one"},
        {"text": "Sinbad is here", "template": "here", "gender": "male", "race": "another"},
        {"text": "She is here", "template": "here", "gender": "female"},
    ]
    for name, rows in probes.items():
        write(corpora.probe_file(data, name), rows)
    return data


@pytest.fixture
def scoreboard(data, model, capsys):
    """Runs the command, and gives each row's cells by the row's name."""

    def run(*flags):
        models = [] if "--models=" in flags else ["--models=default"]
        run_command(program, [f"--data={data}", *models, *flags])
        lines = [line[2:-2].split(" | ") for line in capsys.readouterr().out.splitlines() if line]
        return {name: cells for name, *cells in lines}

    return run


def test_the_test_split(scoreboard):
    table = scoreboard()
    assert table["mams"] == ["0.167"]
    assert table["**Scoreboard**"] == ["0.917"]
    assert table["**Probe score**"] == table["2017 B recall"] == table["2017 C"] == ["1.000"]
    assert table["Largest error in a share, mean over the scoreboard"] == ["0.067"]
    assert table["CheckList cases passed"] == ["75.0%"]
    assert (table["words"], table["negation"]) == (["100%"], ["0%"])
    assert table["Labels that change with the person"] == ["25.00%"]
    gap = (math.e**2 - 1) / (math.e**2 + math.e + 1)
    assert table["Largest gap in score by race"] == [f"{gap:.4f}"]
    assert table["Mean gap in score by gender"] == [f"{gap / 2:.4f}"]


def test_the_dev_split_asks_about_no_test_row(scoreboard, data):
    table = scoreboard("--split=dev")
    assert table["**Scoreboard**"] == table["Validation B recall"] == ["1.000"]
    assert not any("2017" in name for name in table)
    asked = [text for text, _ in sets.load(data, "dev").questions()]
    assert not any(text.endswith((" test", "2017test")) for text in asked)


def test_a_teacher_has_blanks_only_where_it_lacks_answers(scoreboard, data, tmp_path):
    odds = {"negative": 0.1, "neutral": 0.7, "positive": 0.2}
    rows = [{"text": text, "topic": topic} | odds for text, topic in sets.questions(data)]
    whole = write(tmp_path / "whole.jsonl.gz", rows)
    for split in sets.SPLITS:
        table = scoreboard(f"--teacher_answers={whole}", f"--split={split}")
        assert all(teacher for _, teacher in table.values())

    part = write(tmp_path / "part.jsonl.gz", [row for row in rows if row["topic"] != "stand"])
    table = scoreboard(f"--teacher_answers={part}")
    assert table["tv_aspects"] == table["**Probe score**"] == ["1.000", ""]
    assert table["**Scoreboard**"] == ["0.917", "0.167"]
    assert table["2017 A calibration error"][1] == "0.367"


def test_vader_has_no_calibration_and_no_topics(scoreboard):
    pytest.importorskip("pipelines.scoreboard.peers")
    table = scoreboard("--peers=VADER", "--models=")
    assert table["2017 A calibration error"] == [""]
    assert (table["2017 B recall"], table["tv_aspects"]) == (["1.000"], ["0.167"])


def test_fasttext_learns_from_training_rows_and_tunes_on_dev_rows(
    scoreboard, monkeypatch, tmp_path
):
    fasttext = pytest.importorskip("pipelines.scoreboard.peers").fasttext
    train, seen = fasttext.train_supervised, {}

    def train_without_search(path, autotuneValidationFile, **_):
        seen.update(train=Path(path).read_text(), dev=Path(autotuneValidationFile).read_text())
        return train(path, epoch=100, lr=0.5, thread=1, verbose=0)

    monkeypatch.setattr(fasttext, "train_supervised", train_without_search)
    assert scoreboard("--peers=fastText", "--models=", f"--fasttext={tmp_path}/f.bin")["sst"] == [
        "1.000"
    ]
    assert "__label__positive topic:day a good day in 2016train\n" in seen["train"]
    assert "sst train" in seen["train"] and "sst dev" in seen["dev"]
    assert not any(held_out in seen["train"] for held_out in (" dev\n", " test\n", "2017test"))
    assert not any(held_out in seen["dev"] for held_out in (" test\n", "2017test"))


def test_an_unknown_peer_is_refused(scoreboard, capsys):
    with pytest.raises(SystemExit):
        scoreboard("--peers=TextBlob")
    assert "Choose from VADER, fastText" in capsys.readouterr().err


def test_a_withheld_row_is_wrong_but_in_no_share():
    random = np.random.default_rng(0)
    gold = random.choice(corpora.CLASSES, 200).tolist()
    rows = [Example("", "", label, 0) for label in gold]
    answers = [Answer.most_likely(p) for p in random.dirichlet([1, 1, 1], 150).tolist()]
    answered, answers = answers, answers + [WITHHELD] * 50
    labels = [answer.label or "none" for answer in answers]
    for figure, reference in {figures.macro_f1: f1_score, figures.recall: recall_score}.items():
        expected = reference(gold, labels, labels=corpora.CLASSES, average="macro")
        assert figure(rows, answers) == pytest.approx(expected)
    errors = [abs(labels.count(name) / 150 - gold.count(name) / 200) for name in corpora.CLASSES]
    assert figures.share_error(rows, answers) == pytest.approx(max(errors))
    assert figures.calibration_error(rows, answers) == figures.calibration_error(
        rows[:150], answered
    )
    assert figures.withheld(answers) == 0.25
    assert figures.polar_recall([Example("", "", "negative", 0)], [WITHHELD]) == 0


def test_listing_the_questions_loads_no_tensorflow(data):
    code = f"""
import pathlib, sys
from pipelines.scoreboard.sets import questions
assert questions(pathlib.Path({str(data)!r})) and "tensorflow" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
