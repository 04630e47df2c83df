import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

import senti_tf
from senti_tf.evaluation import evaluate as module
from senti_tf.evaluation import mistakes

TEXTS = ["good day", "bad day", "a day", "good good good", "bad, then good good", "a night", "bad"]
GOLD = ["positive", "negative", "neutral", "negative", "neutral", "negative", "negative"]
ANSWERS = ["positive", "negative", "neutral", "positive", "positive", "neutral", "negative"]
FILE = pd.DataFrame({"text": TEXTS, "label": GOLD}).to_csv(index=False)


def test_json_has_the_model_its_members_and_the_baseline(command):
    code, out, _ = command("evaluate", FILE, "--json")
    result = json.loads(out)
    assert (code, result["n"]) == (0, 7)
    assert result["accuracy"] == pytest.approx(4 / 7)
    assert result["recall"] == pytest.approx(reference.balanced_accuracy_score(GOLD, ANSWERS))
    assert result["macro_f1"] == pytest.approx(reference.f1_score(GOLD, ANSWERS, average="macro"))
    assert result["f1_pn"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert result["confusion"] == reference.confusion_matrix(GOLD, ANSWERS).tolist()
    assert result["per_class"]["negative"] == {"precision": 1, "recall": 0.5, "f1": 2 / 3, "n": 4}
    assert result["intervals"]["accuracy"][0] < 4 / 7 < result["intervals"]["accuracy"][1]
    assert result["members"]["optimist"]["accuracy"] == pytest.approx(1 / 7)
    baseline = result["majority_baseline"]
    assert (baseline["label"], baseline["recall"]) == ("negative", pytest.approx(1 / 3))


def test_the_plain_output_has_each_table(command):
    _, out, _ = command("evaluate", FILE)
    lines = [" ".join(line.split()) for line in out.splitlines()]
    for start in ["model 0.571 (", "optimist alone 0.143 (", "majority (negative) 0.571 ("]:
        assert any(line.startswith(start) for line in lines)
    assert {"negative 4 1.000 0.500 0.667", "negative 2 1 1"} <= set(lines)


def test_two_classes_are_scored_between_those_two(model):
    result = senti_tf.evaluate(["fine", "bad", "good"], model, labels=[4, 0, 0])
    assert result.classes == ["negative", "positive"]
    assert result.confusion.tolist() == [[1, 1], [0, 1]]
    assert result.probabilities[0] == pytest.approx(np.exp([0, 0.5]) / np.exp([0, 0.5]).sum())
    assert "between those two" in " ".join(result.notes)


def test_one_class_is_scored_among_all(model):
    result = senti_tf.evaluate(["good", "a day"], model, labels=["positive"] * 2)
    assert result.scores["recall"] == result.scores["accuracy"] == 0.5


def test_topics_are_used_unless_the_model_takes_none(model):
    frame = pd.DataFrame(
        {"text": "good app, bad van", "topic": ["app", "van"], "label": ["pos", "neg"]}
    )
    assert senti_tf.evaluate(frame, model).scores["accuracy"] == 1
    beside = senti_tf.evaluate(frame.text, model, labels=frame.label, topics=frame.topic)
    assert beside.scores["accuracy"] == 1
    model.follows_topics = False
    assert senti_tf.evaluate(frame, model).scores["accuracy"] == 0.5


@pytest.mark.parametrize("container", [list, iter, np.array, pd.Series, pd.Categorical])
def test_python_containers_give_the_same_result(model, container):
    result = senti_tf.evaluate(container(TEXTS), model, labels=container(GOLD))
    assert result.to_dict() == senti_tf.evaluate({"text": TEXTS, "label": GOLD}, model).to_dict()
    assert result.to_pandas().loc["model", "accuracy"] == pytest.approx(4 / 7)


def test_a_frame_with_gaps_mixed_types_and_its_own_labels(model):
    frame = pd.DataFrame(
        {"body": ["good", np.nan, "bad", 7, pd.NA], "y": [1.0, 1, 0, 0, 0], 3: [{}, "", 1, 2, 3]}
    )
    result = senti_tf.evaluate(frame, model, label_column="y", labels={0: "neg", 1: "pos"})
    assert result.confusion.tolist() == [[2, 0], [0, 1]]
    assert "Left out 2 row(s): no text." in result.notes


def test_batches_change_nothing_and_the_worst_errors_come_first(model, monkeypatch):
    whole = senti_tf.evaluate(TEXTS * 2, model, labels=GOLD * 2)
    assert [(error.line, error.gold) for error in whole.worst_errors] == [
        (4, "negative"),
        (5, "neutral"),
        (6, "negative"),
    ]
    monkeypatch.setattr(module, "_ROWS_A_CALL", 3)
    monkeypatch.setattr(mistakes, "WORST_ERRORS", 2)
    batched = senti_tf.evaluate(TEXTS * 2, model, labels=GOLD * 2)
    assert batched.to_dict() == whole.to_dict()
    assert batched.worst_errors == whole.worst_errors[:2]
    assert batched.error_kinds == whole.error_kinds


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([TEXTS], {"labels": GOLD[:3]}, "7 of text, 3 of label"),
        ([TEXTS, GOLD], {"labels": GOLD}, "The model is a list"),
        ([TEXTS], {}, "no column of labels"),
        ([np.zeros((2, 2))], {"labels": GOLD}, "Pass a list or one column"),
        (["posts.csv"], {"labels": GOLD}, "label_column"),
    ],
)
def test_bad_python_arguments(model, arguments, options, message):
    with pytest.raises(senti_tf.UserError, match=message):
        senti_tf.evaluate(*arguments, **options)


@pytest.mark.parametrize(
    ("content", "flag", "message"),
    [
        (FILE + "nice,postive\n", "--report=r.html", 'posts.csv:9: unknown label "postive"'),
        ("text,label\ngood,1\nbad,0\nok,2\n", "--report=r.html", "map it with --labels"),
        ("text,label\n", "--report=r.html", "no row has both"),
        (FILE, "--report=posts.csv", "this is the input"),
        (FILE, "--report=notes.txt", "End its name in .html"),
        (FILE, "more.csv", "Give one file"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(command, content, flag, message):
    code, out, err = command("evaluate", content, flag)
    assert (code, out) == (2, "")
    assert message in err
    assert [path.read_text() for path in Path().iterdir()] == [content]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_escape_codes_in_class_names_do_not_reach_the_terminal(command, model, flags):
    model.classes = ["a\x1b[2j", "b\x9b", "c\x7f"]
    code, out, err = command("evaluate", "text,label\nbad,a\x1b[2j\ngood,c\x7f\n", *flags)
    assert code == 0
    assert "[2j" in out
    assert not set(out + err) & set("\x1b\x9b\x7f")


def test_a_real_model_is_scored_on_its_own_answers(fast_model):
    texts = ["I love it so much", "This is terrible", "The shop opens at nine"]
    labels = fast_model.predict(texts).labels
    assert senti_tf.evaluate(texts, fast_model, labels=labels).scores["accuracy"] == 1
