"""All the texts here are model-written."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.inference import predictor
from senti_tf.inference.strings import Strings


def test_words_stems_and_mentions(fast_model):
    texts = ["The batteries crashed, but #ColdSoup http://example.com", None, "Плохая доставка"]
    tokens = fast_model.tokenize(texts, ["battery", "", "доставкой"])
    words, in_mention, parts_clauses = tokens.row(0)
    assert words == ["The", "batteries", "crashed", ",", "but", "Cold", "Soup", "url"]
    assert tokens.stems[0].as_py()[:3] == ["the", "battery", "crash"]
    assert (np.flatnonzero(in_mention).tolist(), np.flatnonzero(parts_clauses).tolist()) == (
        [1],
        [3, 4],
    )
    assert tokens.row(1) == ([], [], [])
    assert tokens.topic_mentioned.tolist() == [True, False, True]
    assert tokens.language == ["en", "en", "ru"]


def test_forms_of_a_word_share_a_stem(fast_model):
    texts = ["Очень плохая доставка", "Очень недоволен доставкой", "we deleted", "deleting"]
    first, second, third, fourth = (
        stems[-1] for stems in fast_model.tokenize(texts).stems.to_pylist()
    )
    assert first == second != third == fourth == "delete"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("ab é-'#@|<>_ 好が。я▁\n\0"), min_size=1, max_size=4))
def test_any_text_is_read_the_same_in_any_batch(fast_model, texts):
    topics = [text[:2] for text in texts]
    tokens, result = fast_model.tokenize(texts, topics), fast_model.predict(texts, topics)
    assert tokens.topic_mentioned.tolist() == result.topic_mentioned.tolist()
    for row, (text, topic) in enumerate(zip(texts, topics, strict=True)):
        assert fast_model.tokenize([text], [topic]).row(0) == tokens.row(row)
        assert len(tokens.stems[row]) == len(tokens.words[row])
        alone = fast_model.predict([text], [topic]).probabilities[0]
        np.testing.assert_allclose(alone, result.probabilities[row], atol=1e-5)
    explained = fast_model.explain(texts, topics, any_language=True)
    assert ["".join(w for w, _ in words) for words in explained] == [
        "".join(t.split()) for t in texts
    ]


def test_calls_are_cut_by_bytes_as_well_as_rows():
    bounds = predictor._part_bounds(Strings.from_bytes([b"x" * 10_000] * 1_000 + [b""] * 900), 500)
    assert (bounds[0], bounds[-1]) == (0, 1_900)
    assert 100 < bounds[1] < 200
    assert max(np.diff(bounds)) == 500
