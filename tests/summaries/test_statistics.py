import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.linear_model import LogisticRegression

import senti_tf
from senti_tf.summaries import significance
from senti_tf.summaries.labelling import correction
from senti_tf.summaries.labelling.recalibration import Recalibration


@pytest.mark.parametrize(
    "table", [(8, 10, 30, 100), (15, 500, 20, 3500), (6, 6, 300, 3000), (0, 40, 900, 3000)]
)
def test_surprise_follows_fishers_exact_test(table):
    hits, rows, all_hits, all_rows = table
    law = stats.hypergeom(all_rows, all_hits, rows)
    exact = min(law.sf(hits - 1), law.cdf(hits))
    z = significance.surprise(*table)
    assert np.sign(z) == np.sign(hits - law.mean())
    assert abs(z) == pytest.approx(stats.norm.isf(exact), abs=0.15)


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
        found = correction._pool(correction._parents(keys), counts, sums, rows[-2:], spread)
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
    found = Recalibration.fit(probabilities, labels)(probabilities)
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
