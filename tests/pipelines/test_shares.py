import numpy as np
import pytest
from scipy import special, stats

import senti_tf
from pipelines.shares import broken_samples, simulation
from pipelines.shares.corpora import Corpus
from senti_tf.summaries.answers.model_error import ERROR_FILE, ModelError


@pytest.fixture(scope="module")
def corpus():
    """A model that calls too little neutral, the more so the higher the group."""
    random = np.random.default_rng(0)
    logits, group = 2 * random.normal(size=(4000, 3)), random.integers(6, size=4000)
    gold = (logits + np.outer(1 + group / 5, [0, 1, 0]) + random.gumbel(size=(4000, 3))).argmax(1)
    return Corpus(gold, special.softmax(logits, 1), group, group)


def test_corrected_intervals_hold_the_truth_and_beat_the_labels_alone(corpus):
    outcomes = simulation.with_labels(corpus, [corpus.whole, corpus.group], labels=300, draws=60)
    alone, whole, by_group = (simulation.Outcome(*row) for row in outcomes)
    assert min(whole.coverage, by_group.coverage) > 0.9
    assert whole.half_width < 0.8 * alone.half_width


def test_honest_samples_pass_even_beside_a_weak_model_and_broken_ones_do_not(corpus):
    honest, *broken = broken_samples.MISHAPS.values()
    for own in (corpus, broken_samples.weakened(corpus, 0.5)):
        assert broken_samples.stop_rate(own, honest, 300, draws=300) < 0.01
    assert min(broken_samples.stop_rate(corpus, mishap, 300, draws=10) for mishap in broken) == 1


def test_fewer_corpora_give_a_wider_margin(corpus):
    two, twenty = (simulation.measure_margin(dict.fromkeys(range(n), corpus)) for n in (2, 20))
    assert two / twenty == pytest.approx(4.303 / 2.086, rel=0.02)  # from a t table


def test_a_measured_error_is_stored_and_read_back(corpus, tmp_path):
    margin = simulation.measure_error({"made up": corpus, "again": corpus})
    error = ModelError(margin, margin._replace(margin=0.2))
    assert margin.coverage == 1
    (tmp_path / ERROR_FILE).parent.mkdir()
    assert ModelError.of(tmp_path) == ModelError()
    error.save(tmp_path)
    assert ModelError.of(tmp_path) == error != ModelError()
    (tmp_path / ERROR_FILE).write_text("{}")
    with pytest.raises(senti_tf.UserError, match="damaged"):
        ModelError.of(tmp_path)


def test_divergence_smooths_as_subtask_d_does():
    found = simulation.divergence(np.array([[0.2, 0.8]]), np.array([[0, 1]]), np.array([[5]]))
    assert found == pytest.approx(stats.entropy([0.3, 0.9], [0.1, 1.1]))
