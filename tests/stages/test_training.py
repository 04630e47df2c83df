"""Whole runs, from files to a pushed model."""

import itertools
import json
import logging
import os
import re

import numpy as np
import pandas as pd
import pytest
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer

import pipelines.train
import senti_tf
from senti_tf.cli.main import run_command
from senti_tf.config import Config
from senti_tf.datasets import records
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import versions
from senti_tf.models.weights import TABLE
from senti_tf.stages import evaluator, infra_validator
from senti_tf.stages.runner import Job
from tests import samples

TEXTS = ["the tea is superb", "my map seems broken", "that lamp was blue today"]
LABELS = ["positive", "negative", "neutral"]


def stages_run(caplog):
    ran = re.findall(r"(\S+): running", caplog.text)
    caplog.clear()
    return ran


@pytest.fixture(scope="module")
def full_run(tmp_path_factory):
    """Topics, all four members, and every training phase."""
    folder = tmp_path_factory.mktemp("full")
    table = samples.rows(topics=True)
    happy_or_sad = {"positive": ":)", "negative": ":(", "neutral": ":P"}
    distant = [{"text": f"hey {row['text']} {happy_or_sad[row['label']]}"} for row in table]
    soft = [
        {"text": f"so {row['text']}"}
        | {name: 0.8 if name == row["label"] else 0.1 for name in LABELS}
        for row in table
    ]
    arguments = samples.TINY | {
        "train": samples.write(folder / "train.csv", table),
        "test": samples.write(folder / "test.csv", table[:30]),
        "distant": samples.write(folder / "distant.csv", distant),
        "soft_labels": samples.write(folder / "soft.csv", soft),
        "members": ("cnn", "gru", "bayes"),
        "warm_rate_scale": 1.0,
        "run_dir": folder / "run",
    }
    return senti_tf.train(**arguments), arguments


def stage_output(arguments, stage, name):
    (path,) = (arguments["run_dir"] / "stages" / stage).glob(f"*/{name}")
    return path


def test_the_pushed_model_labels_raw_text(full_run):
    trained, _ = full_run
    model = senti_tf.load(trained.model_dir.parent)
    assert model.predict(TEXTS).labels == LABELS
    assert model.predict(TEXTS, ["TEA", "#map", "sofa"]).topic_mentioned.tolist() == [
        True,
        True,
        False,
    ]
    assert trained.metrics["test"]["test.csv"]["accuracy"] > 0.9
    assert "test.csv" in (trained.model_dir / "assets.extra/model_card.md").read_text()


@pytest.mark.parametrize("topics", [None, ["tea", "map", "sofa"]])
def test_the_members_and_the_vote_come_from_one_pass(full_run, topics, monkeypatch):
    model = senti_tf.load(full_run[0].model_dir)
    vote, members = model.predict(TEXTS, topics), model.predict_members(TEXTS, topics or "")
    runs, run = [], model._run
    monkeypatch.setattr(model, "_run", lambda *given: runs.append(given) or run(*given))
    found = model.predict_members(TEXTS, topics, with_vote=True)
    assert len(runs) == 1
    np.testing.assert_allclose(found.pop("vote"), vote.probabilities, atol=1e-6)
    assert found.keys() == members.keys() == {"cnn", "gru", "bayes"}
    for name, probabilities in members.items():
        np.testing.assert_allclose(found[name], probabilities, atol=1e-6)


def test_the_model_does_not_give_away_where_it_was_trained(full_run):
    trained, arguments = full_run
    folder = str(arguments["run_dir"].parent).encode()
    files = [path for path in trained.model_dir.rglob("*") if path.is_file()]
    assert files
    assert not [path.name for path in files if folder in path.read_bytes()]


def test_statistics_count_what_was_dropped(full_run):
    statistics = json.loads(
        stage_output(full_run[1], "StatisticsGen", "statistics.json").read_text()
    )
    assert statistics["train"]["overlap_dropped"] == statistics["test0"]["rows"] == 30
    assert statistics["train"]["rows"] + statistics["val"]["rows"] == 480 - 30
    assert statistics["distant"]["classes"] == {"negative": 160, "neutral": 0, "positive": 160}


def test_tensorboard_has_every_kind_of_summary(full_run):
    board = full_run[1]["run_dir"] / "tensorboard"
    events = EventMultiplexer({name: str(board / name) for name in ("Pretrainer/cnn", "Evaluator")})
    events.Reload()
    assert {"scalars", "histograms", "hparams", "images", "text"} <= set(events.ActivePlugins())
    assert events.Graph("Pretrainer/cnn").node
    words, vectors = (board / "Trainer/gru" / name for name in ("words.tsv", "vectors.tsv"))
    assert np.loadtxt(vectors).shape == (len(words.read_text().splitlines()), 16)


def test_a_rerun_does_only_what_changed(full_run, caplog, tmp_path):
    trained, arguments = full_run
    caplog.set_level(logging.INFO, "senti_tf")
    assert senti_tf.train(**arguments).model_dir == trained.model_dir
    assert stages_run(caplog) == []

    senti_tf.train(**arguments | {"bayes_window": 3, "export_dir": tmp_path})
    assert stages_run(caplog) == [
        "Trainer/bayes",
        "Voter",
        "Exporter",
        "InfraValidator",
        "Evaluator",
    ]


def test_fine_tuning_learns_new_words_and_classes_and_keeps_both_signatures(full_run, tmp_path):
    frame = pd.DataFrame(
        samples.rows(names={"negative": "sell", "neutral": "sell", "positive": "buy"})
    )
    frame["text"] = frame["text"].str.replace("superb", "moonbound")
    trained = senti_tf.train(frame, init_from=full_run[0].model_dir, run_dir=tmp_path, epochs=2)
    model = senti_tf.load(trained.model_dir)
    result = model.predict(["the tea is moonbound", "the tea is bad"])
    assert (model.classes, result.labels, result.scores) == (["buy", "sell"], ["buy", "sell"], None)
    assert result.known.tolist() == [1, 1]
    assert model.follows_topics
    assert trained.metrics["validation"]["macro_f1"] > 0.95
    old, new = (read_weights(run.model_dir, "bayes") for run in (full_run[0], trained))
    assert (new["scorer__word_of_id"] >= 0).sum() == (old["scorer__word_of_id"] >= 0).sum()


@pytest.fixture(scope="module")
def paper_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    words = ["rare", *samples.THINGS, *(word for group in samples.WORDS.values() for word in group)]
    table = np.random.default_rng(0).normal(size=(len(words), 12)).round(3)
    lines = [
        " ".join([word, *map(str, row)]) + "\n" for word, row in zip(words, table, strict=True)
    ]
    (folder / "glove.txt").write_text("".join(lines))
    return senti_tf.train(
        samples.write(folder / "train.csv", samples.rows()),
        preset="paper",
        embeddings=folder / "glove.txt",
        run_dir=folder,
        **{"cnn_filters": 8, "lstm_units": 8, "bayes_dim": 8, "epochs": 8},
    ).model_dir


def test_paper_preset_with_pretrained_vectors(paper_model):
    spreads = [read_weights(paper_model, name)[TABLE].std() for name in ("cnn", "lstm")]
    assert spreads == pytest.approx([0.144, 1], rel=0.3)
    model = senti_tf.load(paper_model)
    assert model.predict(TEXTS).labels == LABELS
    assert model.predict(["rare", "Rare"]).known.tolist() == [1, 0]
    for probabilities in model.predict_members(["", "  ", "zzz qqq"]).values():
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    with pytest.raises(senti_tf.UserError, match="trained without topics"):
        model.predict(TEXTS, "tea")


def test_a_paper_model_is_fine_tuned_with_distant_texts(paper_model, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(infra_validator, "check", lambda *_: None)  # the slowest stage
    caplog.set_level(logging.INFO, "senti_tf")
    rows = pd.DataFrame(samples.rows()).replace({"superb": "zorp", "awful": "blim"}, regex=True)
    smileys = rows["label"].map({"positive": " :)", "negative": " :(", "neutral": ""})
    trained = senti_tf.train(
        rows,
        distant={"text": list("hey " + rows["text"] + smileys)},
        init_from=paper_model,
        run_dir=tmp_path,
        **{"distant_epochs": 1, "distant_epoch_size": 500, "epochs": 4},
    )
    assert {"Pretrainer/lstm", "Tuner/lstm"} <= set(stages_run(caplog))
    texts = ["the tea is zorp", "the tea is blim", "the tea is blue"]
    assert senti_tf.load(trained).predict(texts).labels == LABELS


@pytest.fixture
def small(tmp_path):
    return samples.TINY | {
        "preset": "fast",
        "train": samples.write(tmp_path / "train.csv", samples.rows()),
        "run_dir": tmp_path / "run",
    }


def test_a_worse_model_is_not_pushed_and_a_disguised_edit_is_noticed(small, tmp_path, caplog):
    table = samples.rows()
    small |= {"val": samples.write(tmp_path / "val.csv", table[:90])}
    senti_tf.train(**small)

    before = small["train"].stat()
    swapped = small["train"].read_text().replace("superb,positive", "superb,negative")
    small["train"].write_text(swapped, newline="\r\n")
    assert small["train"].stat().st_size == before.st_size
    os.utime(small["train"], ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(senti_tf.ModelRejectedError, match="worse than"):
        senti_tf.train(**small)
    assert [version.name for version in versions(tmp_path / "run/model")] == ["1"]


@pytest.mark.parametrize("left_out", ["negative", "neutral"])
def test_two_class_rows_get_one_score_everywhere(full_run, tmp_path, left_out):
    """The Evaluator, its view of the last pushed model, and `evaluate` must agree."""
    model_dir, rows = full_run[0].model_dir, samples.rows()
    # A third of these rows read as the class that is left out.
    kept = next(label for label in LABELS if label != left_out)
    rows = [row | {"label": kept} if row["label"] == left_out else row for row in rows]
    classes = sorted(LABELS)
    targets = ([float(row["label"] == name) for name in classes] for row in rows)
    texts = (row["text"] for row in rows)
    records.write(tmp_path / "val", map(records.TextRow, texts, itertools.repeat(""), targets))

    inputs = dict.fromkeys(["model", "pushed", "base"], model_dir) | {"val": tmp_path / "val"}
    evaluator.run(Job(inputs, Config(), {"tests": {}}, tmp_path))
    report = json.loads((tmp_path / "metrics.json").read_text())
    expected = senti_tf.evaluate(pd.DataFrame(rows), model_dir).scores
    assert report["before"] == pytest.approx(expected)
    assert {name: report["validation"][name] for name in expected} == pytest.approx(expected)
    assert "no better than the model that it started from" in (tmp_path / "NOT_BLESSED").read_text()


def test_the_example_program_is_the_same_run_as_train(full_run, capsys):
    trained, arguments = full_run
    run_command(pipelines.train, samples.flags(arguments))
    printed = capsys.readouterr()
    assert f"Model: {trained.model_dir}" in printed.out
    assert "Evaluator: cached" in printed.err
    assert "running" not in printed.err


def test_a_model_no_better_than_the_majority_is_not_pushed(small, tmp_path):
    contrary = samples.rows(
        names={"negative": "positive", "positive": "neutral", "neutral": "negative"}
    )
    small["val"] = samples.write(tmp_path / "val.csv", contrary[:120])
    with pytest.raises(senti_tf.ModelRejectedError, match="majority"):
        senti_tf.train(**small)
    assert not versions(tmp_path / "run/model")


def test_a_nan_loss_stops_the_run(small, tmp_path):
    with pytest.raises(senti_tf.ModelRejectedError, match="NaN"):
        senti_tf.train(**small | {"cnn_learning_rate": 1e30})
    assert not versions(tmp_path / "run/model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"train": "absent.csv"}, "absent.csv: no such file"),
        ({"embeddings": "absent.bin"}, "absent.bin: no such file"),
        ({"epochs": 0}, "epochs is 0"),
        ({"epoch": 3}, 'Unknown setting "epoch"'),
        ({"members": ("svm",)}, "Use one of"),
        ({"val": {"text": ["a b", "c d"], "label": ["neutral", "mixed"]}}, 'unknown label "mixed"'),
    ],
)
def test_mistakes_stop_the_run_before_training(small, tmp_path, change, message):
    with pytest.raises(senti_tf.UserError, match=message):
        senti_tf.train(**small | change)
    assert not (tmp_path / "run/stages/Transform").exists()
