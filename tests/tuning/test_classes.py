import numpy as np
import pytest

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


def test_a_class_that_the_user_lacks_is_left_out():
    logit_map = classes.logit_map(PROBABILITIES, OLD, ANSWERS // 2, ["negative", "positive"])
    assert logit_map.tolist() == [[1, 0], [0, 0], [0, 1]]
