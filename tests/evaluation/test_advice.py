import pytest

import senti_tf
from senti_tf.evaluation import advice

MODEL = advice.Background("fast", ["a", "b", "c"], [], {"validation": 0.76, "test.csv": 0.66})


@pytest.mark.parametrize(
    ("interval", "verdict"),
    [((0.5, 0.65), "is lower"), ((0.5, 0.67), "not clearly different"), ((0.77, 0.9), "is higher")],
)
def test_a_score_differs_only_if_its_whole_interval_does(interval, verdict):
    said = advice.reference(MODEL, 3, sum(interval) / 2, interval, 0.8)
    assert "0.66 to 0.76" in said
    assert verdict in said


def test_a_score_over_fewer_classes_is_not_set_beside_the_stored_ones():
    said = advice.reference(MODEL, 2, 0.9, (0.88, 0.92), 0.87)
    assert "0.76" not in said
    assert "right on 87%" in said


@pytest.mark.parametrize(
    ("copies", "labels", "step"),
    [
        (1, ["pos", "neg", "neg"], "Label more rows. With 3, "),
        (50, ["pos", "neg", "neg"], "Use the model"),
        (50, ["pos", "neg", "pos"], "Check that your labels"),
        (50, ["pos", "neg", "neutral"], "Read the errors"),
    ],
)
def test_the_next_step(model, copies, labels, step):
    result = senti_tf.evaluate(["good", "bad", "bad"] * copies, model, labels=labels * copies)
    assert step in result.next_step().advice


def test_a_bundled_model_goes_by_its_name_and_its_stored_scores(fast_model):
    background, stored = advice.Background.of(fast_model), fast_model.manifest.metrics
    assert (background.name, background.voters) == ("fast", [])
    assert background.macro_f1["validation"] == stored["validation"]["macro_f1"]
    assert list(background.macro_f1)[1:] == list(stored["test"])
