import pytest

from senti_tf.inference.class_scores import class_scores


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (["negative", "neutral", "positive"], [-1, 0, 1]),
        (["positive", "negative"], [1, -1]),
        (["mixed", "negative", "neutral", "positive"], [0, -1, 0, 1]),
        (
            ["negative", "neutral", "positive", "very negative", "very positive"],
            [-0.5, 0, 0.5, -1, 1],
        ),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], [-1, -0.5, 0, 0.5, 1]),
        (["10", "-2", "9"], [1, -1, 0]),
        (["negative", "neutral"], None),
        (["ham", "spam"], None),
        (["1", "2", "other"], None),
        (["1", "1.0"], None),
        (["3"], None),
    ],
)
def test_ordered_classes_are_evenly_spaced(classes, expected):
    assert class_scores(classes) == pytest.approx(expected)
