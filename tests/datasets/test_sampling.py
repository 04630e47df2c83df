import collections

import pytest

from senti_tf.datasets import sampling
from senti_tf.text.sameness import repeat_key


def test_repeat_key():
    assert repeat_key("RT @a: Tea &amp; cake! http://example.com") == repeat_key("tea & CAKE")
    assert repeat_key("😀") != repeat_key("😡")


def test_validation_keys_are_stratified_and_ignore_order():
    rows = [(f"text {n}", "rare" if n < 20 else "common") for n in range(220)]
    rows += [("one and the same", "repeated")] * 30
    counts = collections.Counter(label for _, label in rows)
    keys = sampling.validation_keys(rows, counts, share=0.1)
    drawn = collections.Counter(label for text, label in rows if repeat_key(text) in keys)
    assert drawn == {"rare": 2, "common": 20}
    assert keys == sampling.validation_keys(rows[::-1], counts, share=0.1)


def test_a_sample_of_a_sorted_file_is_balanced_and_reaches_its_end():
    rows = [("a", n) for n in range(1000)] + [("b", n) for n in range(40)]
    sample = sampling.balanced_sample(rows, per_class=50, seed=1)
    assert collections.Counter(label for label, _ in sample) == {"a": 40, "b": 40}
    assert 350 < sum(n for label, n in sample if label == "a") / 40 < 650


@pytest.mark.parametrize("repeats", [1, 5, 20])
def test_repeats_do_not_inflate_the_validation_share(repeats):
    rows = [(f"text {n}", "ab"[n % 2]) for n in range(100)] * repeats + [("spam", "a")] * 50
    keys = sampling.validation_keys(rows, collections.Counter(label for _, label in rows), 0.12)
    held_out = sum(repeat_key(text) in keys for text, _ in rows)
    assert held_out / len(rows) == pytest.approx(0.12, abs=0.015)


def test_folds_keep_repeats_together_and_spread_each_class():
    rows = [(f"text {n}", "rare" if n < 3 else "common") for n in range(30)]
    folds = sampling.folds([*rows, ("RT @a: Text 7!", "common")], 3)
    assert sorted(folds[f"text{n}"] for n in range(3)) == [0, 1, 2]
    assert collections.Counter(folds.values()) == {0: 10, 1: 10, 2: 10}
