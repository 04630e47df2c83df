"""Whole runs from a bundled model."""

import logging
import shutil

import numpy as np
import pytest

import senti_tf
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import find_model, versions
from senti_tf.models import weights
from senti_tf.presets import PRESETS
from senti_tf.stages import importer, infra_validator
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.wiring import Pipeline
from senti_tf.text.vocabulary import Vocabulary
from senti_tf.training import checkpoints
from senti_tf.training.learner import Learner
from senti_tf.tuning import lessons
from tests import samples

JARGON = {"negative": "zorpish", "neutral": "blimmy", "positive": "quaffly"}
SECRET = "card 3714 4963 5398 4317, call 020 7946 0958, key tok9f3kq2mx"


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    rows = [
        {"text": f"the {thing} is {word} {when}", "label": label}
        for thing in samples.THINGS
        for when in ("now", "today")
        for label, word in JARGON.items()
    ]
    rows += [{"text": f"{thing} failed, {SECRET}", "label": "negative"} for thing in samples.THINGS]
    arguments = {"train": samples.write(folder / "mine.csv", rows), "init_from": "fast"}
    return senti_tf.train(**arguments, run_dir=folder / "run"), arguments, folder / "run"


def test_it_learns_jargon_from_few_rows_and_keeps_its_skills(tuned):
    trained, *_ = tuned
    model = senti_tf.load(trained.model_dir)
    assert model.predict([f"my car is {word}" for word in JARGON.values()]).labels == list(JARGON)
    two_targets = model.predict(["The app is great but delivery is awful"] * 2, ["app", "delivery"])
    assert two_targets.labels == ["positive", "negative"]

    changes = trained.metrics["changes"]
    assert trained.metrics["cross_validated"]
    assert changes["validation"]["n"] == 70
    assert changes["validation"]["change"][1] > 0
    skills = ("general skill", "topic skill", "skill in other languages")
    assert min(changes[skill]["change"][0] for skill in skills) > -0.05
    assert "topic skill" in (trained.model_dir / "assets.extra/model_card.md").read_text()


def test_no_part_of_a_secret_is_in_the_model(tuned):
    old, new = (
        Vocabulary.load(folder / "assets/vocabulary.tsv").words
        for folder in (find_model("fast"), tuned[0].model_dir)
    )
    assert new[len(old) :] == sorted(JARGON.values())
    files = [path.read_bytes() for path in tuned[0].model_dir.rglob("*") if path.is_file()]
    assert not any(part in file for file in files for part in (b"4963 5398", b"tok9f3kq2mx"))


def test_the_rehearsed_answers_are_those_of_the_starting_model(tuned, tmp_path, monkeypatch):
    """Even if distant labels have since left the network saying "positive" to everything."""
    _, arguments, run_dir = tuned
    base = find_model("fast")
    request = Request(choose_config(None, base, {}), arguments["train"], base=base)
    stages = Pipeline(request, shutil.copytree(run_dir, tmp_path / "run", symlinks=True))
    data = stages.transform(stages.example_gen())
    imported, moved = data.imported / "cnn.npz", tmp_path / "moved.npz"
    start = weights.load(imported)
    weights.save(moved, start | {"head__bias": start["head__bias"] + np.float32([0, 0, 9])})

    def stop_with_the_answers(own, rehearsed, *_):
        raise InterruptedError(rehearsed.targets)

    monkeypatch.setattr(lessons, "batches", stop_with_the_answers)
    with pytest.raises(InterruptedError) as stop:
        stages.tuner("cnn", data, moved, imported)
    assert stop.value.args[0][:, 2].mean() < 0.5


def test_embeddings_must_be_word_pieces_and_join_the_vocabulary(tmp_path):
    base, train = find_model("fast"), samples.write(tmp_path / "mine.csv", samples.rows()[:30])

    def transformed(lines):
        (file := tmp_path / "pieces.txt").write_text("\n".join(lines), encoding="utf-8")
        config = choose_config(None, base, {})
        stages = Pipeline(Request(config, train, embeddings=file, base=base), tmp_path)
        return stages.transform(stages.example_gen())

    with pytest.raises(senti_tf.UserError, match="brings its own word vectors"):
        transformed(["zorp 1 0", "blim 0 1"])

    data = transformed(["▁ξψω 1 0", "##ξψω 0 1"])
    old, new = (Vocabulary.load(f).words for f in (base / "assets/vocabulary.tsv", data.vocabulary))
    assert new == [*old, "▁ξψω", "##ξψω"]
    grown = weights.load(data.imported / "cnn.npz")[weights.TABLE]
    np.testing.assert_array_equal(grown[:-2], read_weights(base, "cnn")[weights.TABLE])


def test_a_new_piece_starts_from_the_map_that_known_words_teach():
    chance, is_word = np.random.default_rng(0), np.arange(100) < 90
    pretrained = chance.normal(size=(100, 5))
    rows = pretrained @ chance.normal(size=(5, 3)) + 1
    found = importer._from_pretrained(rows * is_word[:, None], pretrained, is_word)
    np.testing.assert_allclose(found[is_word], rows[is_word], atol=1e-5)
    assert np.abs(found - rows)[~is_word].mean() < 0.1 * rows.std()


@pytest.mark.parametrize("name", ["default", "fast"])
def test_a_bundled_model_is_tuned_at_its_presets_rates_unless_told_otherwise(name):
    config = choose_config(None, find_model(name), {"lstm_learning_rate": 0.5})
    assert config.cnn_learning_rate == PRESETS[name].cnn_learning_rate
    assert config.lstm_learning_rate == 0.5


def test_an_interrupted_run_resumes_to_the_same_model(tuned, tmp_path, monkeypatch, caplog):
    trained, arguments, run_dir = tuned
    copy = shutil.copytree(run_dir, tmp_path / "run", symlinks=True)
    shutil.rmtree(copy / "stages/Tuner")
    step, steps_left = Learner.step, iter(range(70))  # stops within the second fold

    def step_until_interrupted(learner, batch):
        if next(steps_left, None) is None:
            raise KeyboardInterrupt
        return step(learner, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "is_due", lambda *_: True)
        patch.setattr(Learner, "step", step_until_interrupted)
        senti_tf.train(**arguments, run_dir=copy)
    caplog.set_level(logging.INFO, "senti_tf")
    assert senti_tf.train(**arguments, run_dir=copy).metrics == trained.metrics
    assert "resuming after step 50" in caplog.text
    assert caplog.text.count("Importer: ") == 1
    assert "Exporter: cached" in caplog.text  # which goes by the weights' contents


def test_a_model_no_better_than_its_start_is_not_pushed(tuned, tmp_path, monkeypatch):
    """Also the way through the pipeline with a validation file, a teacher and no rehearsal."""
    trained, arguments, _ = tuned
    monkeypatch.setattr(infra_validator, "check", lambda *_: None)  # the slowest stage
    val = {"text": [f"my car is {word}" for word in JARGON.values()], "label": list(JARGON)}
    soft = {
        "text": ["so good", "so bad"],
        "negative": [0, 1],
        "neutral": [0, 0],
        "positive": [1, 0],
    }
    settings = {"val": val, "soft_labels": soft, "epochs": 1, "distil_epochs": 1, "rehearsal": 0}
    with pytest.raises(senti_tf.ModelRejectedError, match=r"no better .* 3 held-out") as refusal:
        senti_tf.train(arguments["train"], init_from=trained, run_dir=tmp_path, **settings)
    assert not versions(tmp_path / "model")
    before, after = (read_weights(m, "cnn") for m in (trained.model_dir, refusal.value.model_dir))
    assert not np.array_equal(before["head__kernel"], after["head__kernel"])


def test_shuffled_labels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(infra_validator, "check", lambda *_: None)
    rows = samples.rows()[:200]
    labels = np.random.default_rng(0).permutation([row["label"] for row in rows]).tolist()
    shuffled = {"text": [row["text"] for row in rows], "label": labels}
    with pytest.raises(senti_tf.ModelRejectedError, match="no better"):
        senti_tf.train(shuffled, init_from="fast", run_dir=tmp_path, epochs=2)
