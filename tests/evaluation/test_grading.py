import numpy as np
import pytest

from senti_tf.evaluation.grading import grade

CLASSES = ["negative", "neutral", "positive"]
PROBABILITIES = np.float32([[0.7, 0.2, 0.1], [0.6, 0.1, 0.3], [0.1, 0.6, 0.3], [1, 0, 0]])


def test_rows_of_two_classes_make_the_model_choose_between_them():
    graded = grade(np.array([1, 2, 2, 1]), PROBABILITIES, CLASSES)
    assert (graded.classes, graded.gold.tolist()) == (["neutral", "positive"], [0, 1, 1, 0])
    np.testing.assert_allclose(graded.probabilities[:, 0], [2 / 3, 1 / 4, 2 / 3, 1 / 2], 1e-6)
    assert graded.confusion.tolist() == [[2, 0], [1, 1]]


@pytest.mark.parametrize(("gold", "accuracy"), [([0, 2, 1, 0], 0.75), ([1, 1, 1, 1], 0.25)])
def test_other_rows_leave_every_class_open(gold, accuracy):
    graded = grade(np.array(gold), PROBABILITIES, CLASSES)
    assert (graded.classes, graded.scores["accuracy"]) == (CLASSES, accuracy)
