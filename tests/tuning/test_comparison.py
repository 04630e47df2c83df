import numpy as np
import pytest
import scipy.special
import sklearn.metrics

from senti_tf.evaluation.grading import grade
from senti_tf.tuning import comparison

CLASSES = ["negative", "neutral", "positive"]
SHARES = np.array([0.15, 0.65, 0.2])
DRAWS = 40


def draw(seed):
    """200 labels, the evidence for each class, and two sets of noise."""
    chance = np.random.default_rng(seed)
    gold = chance.choice(3, 200, p=SHARES)
    return gold, np.eye(3)[gold], *chance.normal(size=(2, 200, 3))


def graded(gold, logits):
    return grade(gold, scipy.special.softmax(logits, axis=1), CLASSES)


def is_pushed(gold, old_logits, new_logits, has_new_names=False):
    both = graded(gold, old_logits), graded(gold, new_logits)
    changes = comparison.change(*both, "macro_f1"), comparison.log_loss_change(*both)
    return comparison.objection(*changes, has_new_names) is None


def test_log_loss_is_that_of_scikit_learn_at_the_best_temperature():
    gold, evidence, noise, _ = draw(0)
    logits, weights = 3 * (evidence + noise), 1 / np.bincount(gold)[gold]
    expected = min(
        sklearn.metrics.log_loss(
            gold, graded(gold, s * logits).probabilities, sample_weight=weights
        )
        for s in np.arange(0.2, 0.6, 0.02)
    )
    change = comparison.log_loss_change(graded(gold, logits), graded(gold, logits / 2))
    assert [change["before"][0], change["after"][0]] == pytest.approx([expected] * 2, abs=1e-3)


def test_a_small_real_gain_is_pushed_even_where_macro_f1_misses_it():
    pushed = higher = 0
    for gold, evidence, noise, other in map(draw, range(DRAWS)):
        old = evidence + noise
        new = old + 0.15 * evidence + 0.2 * other
        pushed += is_pushed(gold, old, new)
        higher += graded(gold, new).scores["macro_f1"] > graded(gold, old).scores["macro_f1"]
    assert higher < pushed >= 0.9 * DRAWS


def test_a_model_that_only_differs_is_seldom_pushed():
    pushed = sum(
        is_pushed(gold, evidence + noise, evidence + noise + 0.2 * other)
        for gold, evidence, noise, other in map(draw, range(DRAWS))
    )
    assert pushed <= 0.2 * DRAWS


def test_log_loss_gains_nothing_from_being_unsure_or_from_the_class_mix():
    """Which is all that a model can learn from shuffled labels."""
    for gold, _, noise, _ in map(draw, range(5)):
        logits = 3 * noise, 0.3 * noise + 0.15 * np.log(SHARES)
        change = comparison.log_loss_change(*(graded(gold, each) for each in logits))
        assert change["change"][0] == pytest.approx(0, abs=0.02)


def test_the_same_labels_are_enough_only_under_new_names():
    gold, evidence, noise, _ = draw(0)
    old = evidence + noise
    surer_where_right = old * np.where(old.argmax(axis=1) == gold, 2, 0.5)[:, None]
    assert not is_pushed(gold, old, surer_where_right)
    assert is_pushed(gold, old, surer_where_right, has_new_names=True)


@pytest.mark.parametrize("rows", [12, 60, 200])
def test_answers_that_owe_nothing_to_the_labels_are_taken_for_luck(rows):
    passed = sum(
        not comparison.may_be_luck(graded(gold[:rows], noise[:rows]))
        for gold, _, noise, _ in map(draw, range(DRAWS))
    )
    assert passed <= 1


def test_a_modest_skill_is_not_taken_for_luck():
    for gold, evidence, noise, _ in map(draw, range(5)):
        assert not comparison.may_be_luck(graded(gold, evidence + noise))
