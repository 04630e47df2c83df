import numpy as np
import pytest
import sklearn.metrics

from senti_tf.tuning import classes, comparison

OLD = ["negative", "neutral", "positive"]
ANSWERS = np.repeat([0, 1, 2], [20, 60, 20])
PROBABILITIES = 0.1 + 0.7 * np.eye(3)[ANSWERS]


@pytest.mark.parametrize(
    ("names", "class_of_answer"),
    [
        (OLD, [0, 1, 2]),
        (OLD, [2, 1, 0]),
        (["bear", "bull", "flat"], [0, 2, 1]),
        (["buy", "sell"], [1, 1, 0]),
    ],
)
def test_the_mapped_model_starts_with_the_answers_that_fit(names, class_of_answer):
    gold = np.array(class_of_answer)[ANSWERS]
    logit_map = classes.logit_map(PROBABILITIES, OLD, gold, names)
    np.testing.assert_array_equal((np.log(PROBABILITIES) @ logit_map).argmax(axis=1), gold)
    successors = comparison.successors(PROBABILITIES, OLD, gold, names)
    assert [successors[old] for old in OLD] == [names[new] for new in class_of_answer]


def test_names_outweigh_labels_that_are_merely_hard():
    gold = np.random.default_rng(0).integers(3, size=len(ANSWERS))
    np.testing.assert_array_equal(classes.logit_map(PROBABILITIES, OLD, gold, OLD), np.eye(3))


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        (2 - ANSWERS, "renamed"),
        (ANSWERS // 2, "renamed"),
        (np.where(np.arange(100) < 3, 3, ANSWERS), "finer"),
        (np.arange(100) % 2, "unrelated"),
        (np.arange(100) % 5, "unrelated"),
    ],
)
def test_classes_are_related_if_the_old_answers_come_near_a_baseline(gold, expected):
    errs = np.arange(100) % 7 == 0
    baseline = np.eye(gold.max() + 1)[np.where(errs, (gold + 1) % (gold.max() + 1), gold)]
    assert classes.relation(PROBABILITIES, baseline, gold) == expected


def test_recall_over_chance_is_that_of_scikit_learn():
    gold, answers = np.random.default_rng(0).choice([0, 1, 3], (2, 50))
    expected = sklearn.metrics.balanced_accuracy_score(gold, answers) - 1 / 3
    assert classes.recall_over_chance(answers, gold) == pytest.approx(expected)


def test_a_class_that_the_user_lacks_is_left_out():
    logit_map = classes.logit_map(PROBABILITIES, OLD, ANSWERS // 2, ["negative", "positive"])
    assert logit_map.tolist() == [[1, 0], [0, 0], [0, 1]]
