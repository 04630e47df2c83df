import pickle
import types

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import senti_tf
from senti_tf import UserError
from senti_tf.inference.batch_scoring import settle_topics
from senti_tf.sklearn import SentimentClassifier
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.table import open_table
from tests import samples

TEXTS = ["I love this", "The meeting is on Monday", "This is awful"]


@pytest.fixture(scope="module")
def ready():
    return SentimentClassifier("fast", fine_tune=False)


def test_it_predicts_without_fit_as_the_model_does(ready, fast_model):
    expected = fast_model.predict(TEXTS)
    for texts in (TEXTS, pd.DataFrame({"body": TEXTS}), np.array(TEXTS)[:, None]):
        np.testing.assert_allclose(ready.predict_proba(texts), expected.probabilities, atol=1e-6)
    assert make_pipeline(ready).predict(TEXTS).tolist() == expected.labels
    assert ready.classes_.tolist() == fast_model.classes


def test_topics(ready):
    frame = pd.DataFrame(
        {"topic": ["app", "delivery"], "text": "The app is great but delivery is awful"}
    )
    assert ready.predict(frame).tolist() == ["positive", "negative"]


@pytest.mark.parametrize(
    ("y", "labels"),
    [([1, 0, -1], None), (["POS", "Neutral", "neg"], None), ([0, 2, 1], "0:pos,1:neg,2:neu")],
)
def test_ready_made_answers_come_in_your_labels(ready, y, labels):
    assert clone(ready).set_params(labels=labels).fit(TEXTS, y).predict(TEXTS).tolist() == y


def test_two_classes_in_a_pipeline_in_cross_val_score(ready):
    rows = pd.DataFrame(samples.rows()).query("label != 'neutral'")
    classifier = clone(ready).set_params(labels={True: "positive", False: "negative"})
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["text"]), classifier)
    scores = cross_val_score(pipeline, rows, rows["label"] == "positive", cv=2, scoring="roc_auc")
    assert scores.min() > 0.95


@pytest.mark.parametrize(
    ("spelt", "is_said"),
    [
        ({"negative": "negative", "neutral": "neutral", "positive": "positive"}, False),
        ({"negative": -1, "neutral": 0, "positive": 1}, False),
        ({"negative": "neg", "positive": "pos"}, False),
        ({"negative": "sad", "neutral": "calm", "positive": "glad"}, True),
        ({"negative": 3, "neutral": 2, "positive": 1}, True),
    ],
)
def test_labels_that_scikit_learn_renumbers_keep_their_meaning(ready, spelt, is_said):
    rows = pd.DataFrame(samples.rows()[:60])
    rows = rows[rows["label"].isin(list(spelt))]
    texts, y = rows["text"].to_numpy(object), np.array([spelt[name] for name in rows["label"]])
    labels = {label: name for name, label in spelt.items()} if is_said else None
    classifier = clone(ready).set_params(labels=labels)
    direct = clone(classifier).fit(texts, y)
    held_out = cross_val_predict(classifier, texts, y, cv=2, method="predict_proba")
    np.testing.assert_allclose(held_out, direct.predict_proba(texts), atol=1e-6)
    voting = VotingClassifier([("senti", classifier)], voting="soft").fit(texts, y)
    assert voting.predict(texts).tolist() == direct.predict(texts).tolist()
    assert StackingClassifier([("senti", classifier)], cv=2).fit(texts, y).score(texts, y) > 0.8


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda ready: clone(ready).fit(TEXTS, [0, 1, 1]), r"labels \[0, 1\] are not the model's"),
        (lambda ready: clone(ready).fit(TEXTS, [1, 2, 0]), r"labels \[0, 1, 2\] are not"),
        (lambda ready: clone(ready).fit(TEXTS, ["pos", "Pos", "neg"]), "its own class"),
        (lambda ready: ready.predict(["good", None]), r"X\[1\] has no text"),
        (lambda ready: ready.predict("good"), "Pass a list"),
        (lambda ready: ready.predict(pd.DataFrame({"user": TEXTS, "body": TEXTS})), r"\(3, 2\)"),
    ],
)
def test_nothing_is_guessed(ready, misuse, message):
    with pytest.raises(UserError, match=message):
        misuse(ready)


def test_fit_learns_new_classes_and_a_pickle_holds_them():
    rows = pd.DataFrame(samples.rows(names={"negative": 10, "neutral": 2, "positive": 10}))
    classifier = SentimentClassifier("fast", settings={"epochs": 4, "batch_size": 16})
    classifier.fit(rows["text"][:400], rows["label"][:400])
    assert classifier.score(rows["text"][400:], rows["label"][400:]) > 0.9
    copy = pickle.loads(pickle.dumps(classifier))
    assert copy.classes_.tolist() == [2, 10]
    np.testing.assert_array_equal(copy.predict_proba(TEXTS), classifier.predict_proba(TEXTS))


@pytest.mark.parametrize("y", [[1, 0, -1], ["sun", "cloud", "rain"]])
def test_fit_gives_a_classifier_when_tuning_gains_nothing(y, fast_model, monkeypatch):
    def refuse(*_, **__):
        error = senti_tf.ModelRejectedError("no better")
        error.model_dir = fast_model.path
        raise error

    monkeypatch.setattr(senti_tf, "train", refuse)
    classifier = SentimentClassifier("fast").fit(TEXTS, y)
    if y[0] == 1:
        assert classifier.predict(TEXTS).tolist() == y
    else:  # only the refused model has these classes
        assert "saved_model.pb" in classifier.model_files_


def test_fit_does_not_leave_training_to_guess_whether_topics_are_topics(fast_model, monkeypatch):
    chosen = []

    def train(columns, topic_column=None, **_):
        table = open_table(as_source(columns), ReadOptions(topic_column=topic_column))
        settle_topics(table, fast_model)
        chosen.append(table.topic_column)
        return types.SimpleNamespace(model_dir=fast_model.path)

    monkeypatch.setattr(senti_tf, "train", train)
    unmentioned = pd.DataFrame({"text": TEXTS, "topic": "service"})
    SentimentClassifier("fast").fit(unmentioned, [1, 0, -1])
    assert chosen == ["topic"]
