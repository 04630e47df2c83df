import collections

from senti_tf.datasets import sampling


def test_repeat_key():
    assert sampling.repeat_key("RT @a: Tea &amp; cake! http://example.com") == sampling.repeat_key(
        "tea & CAKE"
    )
    assert sampling.repeat_key("😀") != sampling.repeat_key("😡")


def test_validation_keys_are_stratified_and_ignore_order():
    rows = [(f"text {n}", "rare" if n < 20 else "common") for n in range(220)]
    rows += [("one and the same", "repeated")] * 30
    counts = collections.Counter(label for _, label in rows)
    keys = sampling.validation_keys(rows, counts, share=0.1)
    drawn = collections.Counter(label for text, label in rows if sampling.repeat_key(text) in keys)
    assert drawn == {"rare": 2, "common": 20}
    assert keys == sampling.validation_keys(rows[::-1], counts, share=0.1)


def test_a_sample_of_a_sorted_file_is_balanced_and_reaches_its_end():
    rows = [("a", n) for n in range(1000)] + [("b", n) for n in range(40)]
    sample = sampling.balanced_sample(rows, per_class=50, seed=1)
    assert collections.Counter(label for label, _ in sample) == {"a": 40, "b": 40}
    assert 350 < sum(n for label, n in sample if label == "a") / 40 < 650
