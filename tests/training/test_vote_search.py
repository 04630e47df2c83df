import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from senti_tf.config import Config
from senti_tf.evaluation.metrics import calibration_error
from senti_tf.layers.soft_vote import SoftVote
from senti_tf.training import selection, vote_search


@pytest.fixture(scope="module")
def members():
    """Noise, a member that is right but far too sure, and noise."""
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(1500, 3, 3)).astype(np.float32) * 2
    gold = (logits[:, 1] + rng.gumbel(size=(1500, 3))).argmax(axis=1)
    logits[:, 1] *= 3
    return vote_search.ValidationRows(logits, gold, np.ones(1500))


def exported(logits, vote):
    layer = SoftVote()
    layer.build(logits.shape)
    layer.set_weights(list(vote))
    return layer(logits)[0].numpy()


def test_papers_vote_is_a_weighted_mean_that_favours_the_good_member(members):
    logits, gold, _ = members
    vote = vote_search.most_accurate_vote(members, iterations=200, seed=1)
    assert vote.shares.min() >= 0
    assert vote.shares.sum() == pytest.approx(1)
    mean = np.einsum("nmc,m->nc", softmax(logits, axis=2), vote.shares)
    np.testing.assert_allclose(exported(logits, vote), mean, atol=1e-6)
    equal = softmax(logits, axis=2).mean(axis=1)
    assert np.mean(mean.argmax(1) == gold) > np.mean(equal.argmax(1) == gold) + 0.05


def test_calibrated_vote_undoes_overconfidence(members):
    logits, gold, _ = members
    vote = vote_search.calibrated_vote(members, iterations=1, seed=1)
    assert calibration_error(gold, softmax(logits[:, 1], axis=1)) > 0.15
    assert calibration_error(gold, exported(logits, vote)) < 0.05


def test_calibrated_vote_still_chooses_a_class_that_validation_lacks(members):
    two_classes = vote_search.ValidationRows(*(part[members.gold != 1] for part in members))
    vote = vote_search.calibrated_vote(two_classes, iterations=1, seed=1)
    chosen = exported(members.logits, vote).argmax(axis=1)
    assert np.mean(chosen == 1) == pytest.approx(1 / 3, abs=0.05)


def test_tempered_vote_has_the_least_log_loss_by_numpys_reckoning(members):
    logits, gold, _ = members
    weights = np.array([2.0, 0.5, 1.0])[gold]
    vote = vote_search.tempered_vote(members._replace(weights=weights))
    assert (vote.temperature, vote.bias.any()) == (1, False)
    assert vote.member_temperatures[1] == pytest.approx(3, rel=0.15)

    tempered = softmax(logits.astype(np.float64) / vote.member_temperatures[:, None], axis=2)
    of_gold = tempered[np.arange(len(gold)), :, gold]
    best = minimize(lambda x: 10 * x @ x - weights @ np.log(of_gold @ softmax(x)), np.zeros(3))
    np.testing.assert_allclose(vote.shares, softmax(best.x), atol=1e-3)
    mean = np.einsum("nmc,m->nc", tempered, vote.shares)
    np.testing.assert_allclose(exported(logits, vote), mean, atol=1e-6)


def test_tempered_vote_undoes_a_lean_only_where_classes_are_weighed_alike(members):
    logits, gold, _ = members
    leaning, kinds = logits + np.float32([6, 0, 0]), np.zeros_like(gold)

    def share_called_first(balance):
        config = Config(vote_objective="tempered", balance=balance)
        vote = vote_search.find_vote(leaning, gold, kinds, config)
        return np.mean(exported(leaning, vote).argmax(axis=1) == 0)

    assert share_called_first(0.5) > 0.6
    assert share_called_first(1) == pytest.approx(1 / 3, abs=0.05)


def test_class_weights_even_out_gold_rows_only():
    weights = selection.class_weights(np.array([[10, 30], [20, 20], [1, 99]]), 1, 1)
    np.testing.assert_allclose(weights, [[2, 2 / 3], [1, 1], [1, 1]])
