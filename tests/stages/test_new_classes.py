"""Whole runs from a bundled model to classes that are not its own. The rows are model-written."""

import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf

import senti_tf
from senti_tf.cli.train import print_scores
from senti_tf.export.stored_weights import read_weights
from senti_tf.layers.ngram_scorer import ngrams
from senti_tf.stages import infra_validator
from tests import samples

INTENTS = {
    "billing": ["invoice", "счёт", "发票"],
    "login": ["password", "пароль", "密码"],
    "returns": ["refund", "возврат", "退货"],
    "shipping": ["parcel", "посылка", "包裹"],
}
FRAMES = [
    ["about the {} for my %s", "%s: a question on the {}"],
    ["у меня вопрос про {} для %s", "подскажите, где {} для %s"],
    ["我想问一下%s的{}", "请问%s的{}在哪里"],
]
UNSEEN = ["Passwords?", "что с паролем", "密码忘了", "two invoices", "где возвраты", "我的包裹呢"]
EXPECTED = ["login"] * 3 + ["billing", "returns", "shipping"]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    rows = [
        (frame.format(word) % thing, intent)
        for (intent, words), thing in itertools.product(INTENTS.items(), samples.THINGS[:4])
        for word, frames in zip(words, FRAMES, strict=True)
        for frame in frames
    ]
    rows += [(f"invoice for {thing}, card 3714 4963", "billing") for thing in samples.THINGS]
    rows += [("a parcel for Zbigniew", "shipping")] * 3
    columns = dict(zip(["text", "label"], map(list, zip(*rows, strict=True)), strict=True))
    return senti_tf.train(columns, init_from="fast", run_dir=tmp_path_factory.mktemp("intents"))


def test_it_learns_intents_in_three_scripts(tuned):
    model = senti_tf.load(tuned)
    assert (model.classes, model.members) == (list(INTENTS), ["cnn", "ngrams"])
    assert model.predict(UNSEEN).labels == model.predict(UNSEEN, "card").labels == EXPECTED
    assert np.isfinite(model.predict([" ", "a" * 200_000], any_language=True).probabilities).all()


def test_it_is_compared_with_the_baseline_alone(tuned, capsys):
    assert list(tuned.metrics["changes"]) == ["validation"]
    assert tuned.metrics["changes"]["validation"]["before"][0] > 0.9
    print_scores(tuned.metrics, tuned.model_dir)
    card = (tuned.model_dir / "assets.extra/model_card.md").read_text()
    for shown in (card, capsys.readouterr().out):
        assert "validation, baseline" in shown
        assert "linear SVM" in shown
        assert "before" not in shown
        assert "skill" not in shown


def test_it_lists_no_part_of_a_secret_or_of_a_word_from_one_text(tuned):
    keys = read_weights(tuned.model_dir, "ngrams")["scorer__keys"]
    listed = [
        np.isin(ngrams(tf.constant([w]))[0], keys).mean() for w in ("invoice", "4963", "zbig")
    ]
    assert listed == [1, 0, 0]


def test_keras_gives_the_same_answers_after_saving(tuned, tmp_path):
    senti_tf.load_keras(tuned.model_dir).save(tmp_path / "intents.keras")
    model, texts = keras.saving.load_model(tmp_path / "intents.keras"), np.array(UNSEEN, object)
    expected = senti_tf.load(tuned).predict(UNSEEN).probabilities
    np.testing.assert_allclose(model(tf.constant(texts)), expected, atol=1e-5)
    model.compile("adam", "sparse_categorical_crossentropy")
    losses = model.fit(texts, np.zeros(len(texts)), epochs=2, verbose=0).history["loss"]
    assert losses[1] < losses[0]


def test_tuned_again_it_keeps_what_it_learnt(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(infra_validator, "check", lambda *_: None)  # the slowest stage
    # With one word a class, the first model's chance answers could make the names look swapped.
    words = [
        "zorp",
        "blim",
        "quaff",
        "vex",
        "drub",
        "snig",
        "molk",
        "jeb",
        "twop",
        "gruv",
        "yim",
        "fozz",
        "nark",
        "wug",
        "plev",
        "hux",
    ]
    jargon = dict(zip(words, itertools.cycle(INTENTS)))
    pairs = list(itertools.product(samples.THINGS[:4], jargon))
    rows = {"text": [f"{w} {thing}" for thing, w in pairs], "label": [jargon[w] for _, w in pairs]}
    again = senti_tf.train(rows, init_from=tuned, run_dir=tmp_path, vote_shortcut=0.99)
    model = senti_tf.load(again)
    asked = {
        frames[0].format(word) % "sofa": intent
        for intent, words in INTENTS.items()
        for word, frames in zip(words, FRAMES, strict=True)
    }
    texts, expected = [*asked, *jargon], [*asked.values(), *jargon.values()]
    assert model.predict(texts, any_language=True).labels == expected
    by_ngrams = model.predict_members(texts, any_language=True)["ngrams"].argmax(axis=1)
    assert [model.classes[index] for index in by_ngrams] == expected
    assert "before" in again.metrics


def test_the_linear_member_is_not_for_a_new_model(tmp_path):
    with pytest.raises(senti_tf.UserError, match="adds the member ngrams"):
        senti_tf.train("absent.csv", members=("cnn", "ngrams"), run_dir=tmp_path)
