import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from senti_tf.evaluation import metrics

CLASSES = ("negative", "neutral", "positive")


def noisy(gold, error_rate, rng, class_count=3):
    guesses = rng.integers(class_count, size=len(gold))
    return np.where(rng.random(len(gold)) < error_rate, guesses, gold)


@pytest.mark.filterwarnings("ignore:y_pred contains classes", "ignore:A single label")
@pytest.mark.parametrize("rows", [1, 2, 3, 5, 8, 500])
@pytest.mark.parametrize("seed", range(3))
def test_scores_match_scikit_learn_even_when_a_class_is_absent(rows, seed):
    rng = np.random.default_rng(seed)
    gold = rng.integers(3, size=rows)
    predicted = noisy(gold, 0.6, rng)
    confusion = metrics.confusion_matrix(gold, predicted, 3)

    assert (confusion == reference.confusion_matrix(gold, predicted, labels=range(3))).all()
    assert metrics.scores(confusion, CLASSES) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(gold, predicted),
            "recall": reference.balanced_accuracy_score(gold, predicted),
            "macro_f1": reference.f1_score(gold, predicted, average="macro"),
            "f1_pn": reference.f1_score(
                gold, predicted, labels=[0, 2], average="macro", zero_division=0
            ),
        }
    )
    expected = reference.precision_recall_fscore_support(
        gold, predicted, labels=range(3), zero_division=0
    )
    np.testing.assert_allclose(metrics.class_scores(confusion), expected[:3])


def test_f1_pn_needs_a_positive_and_a_negative_class():
    assert "f1_pn" not in metrics.scores(np.eye(2, dtype=int), ["bearish", "bullish"])


def test_a_label_out_of_range_is_refused_rather_than_counted_in_another_cell():
    with pytest.raises(ValueError):
        metrics.confusion_matrix([0], [3], 3)


def test_tweeteval_published_scores(shared_data):
    gold = np.loadtxt(shared_data / "semeval/tweeteval-test-labels.txt", dtype=int)
    predicted = np.loadtxt(shared_data / "semeval/tweeteval-roberta-predictions.txt", dtype=int)
    scores = metrics.scores(metrics.confusion_matrix(gold, predicted, 3), CLASSES)
    found = [round(scores[name], 4) for name in ("recall", "f1_pn", "accuracy")]
    assert found == [0.7286, 0.7292, 0.7232]


def test_intervals_match_resampling_the_rows():
    rng = np.random.default_rng(0)
    gold = rng.choice(3, size=600, p=[0.1, 0.5, 0.4])
    a, b = noisy(gold, 0.3, rng), noisy(gold, 0.5, rng)
    rows = rng.integers(600, size=(2000, 600))

    def recall(predicted):
        right = predicted[rows] == gold[rows]
        return np.mean([right.mean(1, where=gold[rows] == c) for c in range(3)], axis=0)

    interval = metrics.intervals(metrics.confusion_matrix(gold, a, 3), CLASSES)["recall"]
    assert interval == pytest.approx(np.percentile(recall(a), [2.5, 97.5]), abs=0.006)

    difference, *interval = metrics.paired_difference(gold, a, b, CLASSES, "recall")
    assert difference == pytest.approx(
        reference.balanced_accuracy_score(gold, a) - reference.balanced_accuracy_score(gold, b)
    )
    assert interval == pytest.approx(np.percentile(recall(a) - recall(b), [2.5, 97.5]), abs=0.008)
    assert metrics.paired_difference(gold, a, a, CLASSES, "recall") == (0, 0, 0)


def test_calibration_matches_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.dirichlet([0.5] * 3, size=2000)
    gold = noisy(probabilities.argmax(1), 0.5, rng)
    accuracy, confidence = calibration_curve(
        probabilities.argmax(1) == gold, probabilities.max(1), n_bins=15
    )
    rows, _ = np.histogram(probabilities.max(1), bins=15, range=(0, 1))
    expected = np.average(abs(accuracy - confidence), weights=rows[rows > 0])
    assert metrics.calibration_error(gold, probabilities) == pytest.approx(expected)


def test_certain_answers_fall_in_the_last_bin():
    assert metrics.calibration_error([0, 0], [[1.0, 0.0], [0.0, 1.0]]) == 0.5


@pytest.mark.parametrize(("count", "total"), [(0, 1), (3, 3), (7, 20), (480, 1000)])
def test_share_interval_matches_scipy(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert metrics.share_interval(count, total) == pytest.approx(tuple(expected), abs=1e-12)


def test_precision_recall_curve_matches_scikit_learn_with_ties():
    rng = np.random.default_rng(0)
    probability = rng.random(300).round(1)
    is_gold = rng.random(300) < probability
    curve = metrics.precision_recall_curve(is_gold, probability)
    precision, recall, _ = reference.precision_recall_curve(is_gold, probability)
    np.testing.assert_allclose(curve, [precision[-2::-1], recall[-2::-1]])
    assert metrics.average_precision(*curve) == pytest.approx(
        reference.average_precision_score(is_gold, probability)
    )
