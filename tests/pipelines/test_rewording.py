import numpy as np
from gensim.models import KeyedVectors

from pipelines.teaching.rewording import Reworder

GRAMMAR = ["the", *(f"filler{number}" for number in range(199))]
KINDS = [[f"{kind}{a}{b}" for a in "abcdefg" for b in "abcdefg"] for kind in ("fruit", "town")]


def test_words_become_their_neighbours_in_both_text_and_topic():
    vectors = KeyedVectors(2)
    table = np.repeat([[1, 1], [1, 0], [0, 1]], [200, 49, 49], axis=0)
    vectors.add_vectors([*GRAMMAR, *KINDS[0], *KINDS[1]], table)
    reword = Reworder(vectors, seed=1)

    results = [reword("the fruitaa townaa @townbb #townbb", "Fruitaa") for _ in range(50)]
    for text, topic in results:
        the, fruit, town, *tags = text.split()
        assert (the, tags) == ("the", ["@townbb", "#townbb"])
        assert fruit in KINDS[0]
        assert town in KINDS[1]
        assert topic.lower() == fruit
    assert len(set(results)) > 10
