import tensorflow as tf

from senti_tf.datasets import records


def test_the_seed_alone_fixes_a_new_order_for_each_pass(tmp_path):
    rows = [b"%02d" % number for number in range(20)]
    with tf.io.TFRecordWriter(str(tmp_path / "rows.gz"), "GZIP") as writer:
        for row in rows:
            writer.write(row)

    def two_passes(seed):
        return list(records.shuffled(tmp_path, seed).take(40).as_numpy_iterator())

    order = two_passes(1)
    assert sorted(order[:20]) == sorted(order[20:]) == rows
    assert order[:20] != order[20:]
    tf.random.set_seed(7)
    try:
        assert two_passes(1) == order != two_passes(2)
    finally:
        tf.random.set_seed(None)
