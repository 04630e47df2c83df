import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.linear_model import LogisticRegression

import senti_tf
from senti_tf.summaries.statistics import correction, intervals
from senti_tf.summaries.statistics.g_test import contrast, discoveries, g_test
from senti_tf.summaries.statistics.losses import Losses
from senti_tf.summaries.statistics.recalibration import recalibration
from senti_tf.summaries.statistics.segmentation import turns


@pytest.mark.parametrize(
    "table", [(8, 10, 30, 100), (15, 500, 20, 3500), (6, 6, 300, 3000), (0, 40, 900, 3000)]
)
def test_the_g_test_follows_fishers_exact_test(table):
    hits, rows, all_hits, all_rows = table
    law = stats.hypergeom(all_rows, all_hits, rows)
    exact = min(law.sf(hits - 1), law.cdf(hits))
    z = g_test(*table)
    assert np.sign(z) == np.sign(hits - law.mean())
    assert abs(z) == pytest.approx(stats.norm.isf(exact), abs=0.15)
    cells = [[hits, rows - hits], [all_hits - hits, all_rows - rows - all_hits + hits]]
    assert z**2 == pytest.approx(stats.chi2_contingency(cells, lambda_="log-likelihood").statistic)


def test_within_strata_it_follows_mantel_and_haenszel_and_ignores_their_mix():
    own, others = np.array([[60, 140], [90, 110]]), np.array([[80, 320], [140, 260]])
    both, rows = own + others, own.sum(1)
    law = stats.hypergeom(both.sum(1), both[:, 0], rows)
    expected = (own[:, 0].sum() - law.mean().sum() - 0.5) / np.sqrt(law.var().sum())
    assert contrast(own, others)[0] == pytest.approx(expected, rel=0.04)
    assert not contrast(np.array([[10, 90], [800, 200]]), np.array([[100, 900], [8, 2]])).any()


def test_discoveries_are_benjamini_and_hochbergs():
    p_values = np.random.default_rng(0).random(200) ** 3
    assert (discoveries(p_values, 0.1) == (stats.false_discovery_control(p_values) <= 0.1)).all()


def test_a_difference_has_newcombes_interval():
    """The first example of his paper: 56/70 less 48/80."""
    before, after = (intervals.wilson(np.array([counts])) for counts in ([48, 32], [56, 14]))
    found = [end[0, 0] for end in intervals.difference(before, after)]
    assert found == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


@pytest.mark.parametrize(
    ("left_out", "share", "could_reverse"),
    [(100, 0.1, True), (100, 0.9, False), (20, 0.1, False), (20, 0.35, True), (2, 0.39, False)],
)
def test_only_rows_lost_beyond_the_others_loss_can_reverse(left_out, share, could_reverse):
    assert Losses.of(100, left_out, 1000, 0).could_reverse(share, 0.4) == could_reverse
    assert not Losses.of(100, left_out, 1000, 10 * left_out).are_unequal


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ([30] * 8, []),
        ([30, 30, 80, 80, 30, 30, 30], [([0, 1], [2, 3], [4, 5, 6])]),
        ([30, 30, 30, 60, 90, 50, 30, 30, 30], [([0, 1, 2], [3, 4, 5], [6, 7, 8])]),
        ([20, 20, 30, 40, 50, 60, 60], [([0, 1], [5, 6], [])]),
        ([30, 30, 90, 30, 30, 50, 50, 50], [([0, 1], [2], [3, 4]), ([0, 1, 3, 4], [5, 6, 7], [])]),
        (
            [30, 30, 30, 80, 30, 60, 30, 30, 30],
            [([0, 1, 2], [3], [4]), ([0, 1, 2, 4], [5], [6, 7, 8])],
        ),
    ],
)
def test_a_series_is_told_as_spells_and_lasting_moves(shares, expected):
    counts = 20.0 * np.array([[(share, 100 - share) for share in shares]])
    assert [turn[:3] for turn in turns(counts, 0.015, 0.02)] == expected


def test_the_tree_of_residuals_matches_a_dense_gaussian_model():
    keys = [("a", "1"), ("a", "2"), ("b", "1"), ("b", "2"), ("b", "3")]
    group = np.array([0, 0, 0, 1, 2, 2, 4])
    rows = np.random.default_rng(0).normal(size=(len(group) + 2, 2))
    same_brand = linalg.block_diag(np.ones((2, 2)), np.ones((3, 3)))
    likelihoods = []
    for spread in (0.05, 0.7):
        # The sixth group is the file itself, for the two rows that lie in no other.
        prior = correction._FILE_SPREAD + spread * np.pad(same_brand + np.eye(5), (0, 1))
        seen = [*group, 5, 5]
        covariance = prior[np.ix_(seen, seen)] + np.eye(len(seen))
        gain = prior[:5, seen] @ np.linalg.inv(covariance)
        sums = np.eye(5)[group].T @ rows[:-2]
        counts = np.bincount(group)[:, None]
        found = correction._pool(correction._tree(keys), counts, sums, rows[-2:], spread)
        np.testing.assert_allclose(found.mean, gain @ rows)
        np.testing.assert_allclose(found.variance[:, 0], np.diag(prior[:5] - gain @ prior[seen]))
        exact = stats.multivariate_normal(cov=covariance).logpdf(rows.T).mean()
        likelihoods.append(found.log_likelihood - exact)
    assert likelihoods[0] == pytest.approx(likelihoods[1])


def test_with_many_labels_recalibration_is_logistic_regression():
    random = np.random.default_rng(0)
    probabilities = random.dirichlet([2, 2, 2], 5000)
    labels = (2 * np.log(probabilities) + [0, 1, 0] + random.gumbel(size=(5000, 3))).argmax(1)
    logs = np.log(probabilities) - np.log(probabilities).mean(1, keepdims=True)
    expected = LogisticRegression(C=100).fit(logs, labels).predict_proba(logs)
    found = recalibration(probabilities, labels)(probabilities)
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_groups_differ_although_their_intervals_overlap(model):
    bad = {"a": 500, "b": 300, "c": 310, "d": 290}
    data = {
        "text": [text for n in bad.values() for text in ["bad"] * n + ["good"] * (1000 - n)],
        "brand": np.repeat(list(bad), 1000),
    }
    found = senti_tf.summarize(data, model, by="brand").to_pandas()
    assert found.low_negative[0] < found.high_negative[1]
    assert (found.differs[0], found.p_value[0]) == ("more negative", 0)
    alike = {name: values[1000:] for name, values in data.items()}
    assert set(senti_tf.summarize(alike, model, by="brand").to_pandas().differs) == {""}
