from senti_tf.evaluation.strongest import Strongest


def test_copies_count_as_one_whatever_their_reference_number():
    texts = ["Late again, ref 10442", "RT @a: late again, ref 99871", "1 star", "5 star"]
    kept = Strongest[str](3)
    for rank, text in enumerate(texts):
        kept.add(-rank, text, text)
    assert kept.items() == ["Late again, ref 10442", "1 star", "5 star"]
