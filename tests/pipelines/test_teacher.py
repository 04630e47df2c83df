import re

import pytest

from pipelines.teaching.class_names import meanings
from pipelines.teaching.passages import passages
from senti_tf.errors import UserError

N, Z, P = "negative", "neutral", "positive"


@pytest.mark.parametrize(
    ("names", "given", "expected"),
    [
        (["POS", "NEU", "neg"], None, [P, Z, N]),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], None, [N, N, Z, P, P]),
        (["Very Negative", "Negative", "Positive", "very_positive"], None, [N, N, P, P]),
        (["LABEL_0", "LABEL_1"], "LABEL_0:pos,label_1:negative", [P, N]),
        (["Joy", "anger"], None, ["joy", "anger"]),
    ],
)
def test_class_names_are_mapped(names, given, expected):
    assert meanings("t", names, given) == expected


@pytest.mark.parametrize(
    ("names", "given", "message"),
    [
        (["LABEL_0", "LABEL_1"], None, "--labels=LABEL_0:CLASS,LABEL_1:CLASS"),
        (["LABEL_0", "LABEL_1"], "LABEL_0:negative", 'a class "LABEL_1"'),
        (["0", "1", "2"], None, 'a class "0"'),
        (["neg", "pos"], "LABEL_2:neutral", 'no class "label_2"'),
        (["neg", "pos"], "neg:positive", "under two classes"),
    ],
)
def test_unclear_class_names_are_refused(names, given, message):
    with pytest.raises(UserError, match=message):
        meanings("t", names, given)


@pytest.mark.parametrize(
    "text", ["It came on a Tuesday. " * 30, "word " * 200, "x" * 500, "Hi", ""]
)
def test_passages_fit_and_lose_nothing(text):
    piece = re.compile(r"\w{1,4}|\S")
    found = passages(text, [match.start() for match in piece.finditer(text)], most_pieces=40)
    assert "".join(found).replace(" ", "") == text.replace(" ", "")
    assert all(len(piece.findall(passage)) <= 40 for passage in found)
    assert "." not in text or all(passage.endswith(".") for passage in found)
