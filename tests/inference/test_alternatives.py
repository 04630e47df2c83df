import numpy as np
import pyarrow as pa
import pytest

import senti_tf
from senti_tf.inference.word_vectors import WordVectors

TEXTS = [
    "my bag was lost but the crew were lovely",
    "Great crew. #LostLuggage again, awful",
    "the cabbage was fine, the bags were ruined",
    "a baggy jumper and a lovely bag",
    "the bag stank",
    "a cabbage",
]


@pytest.mark.parametrize("wrap", [list, pa.array])
def test_each_text_is_scored_toward_the_alternative_that_it_mentions(fast_model, wrap):
    topics = wrap(["bag| bags |luggage|"] * len(TEXTS) + ["crew"])
    texts = [*TEXTS, TEXTS[0]]
    meant = ["bag", "luggage", "bags", "bag", "bag", "bag", "crew"]
    found, expected = fast_model.predict(texts, topics), fast_model.predict(texts, meant)
    assert found.topic_mentioned.tolist() == [True] * 5 + [False, True]
    np.testing.assert_allclose(found.probabilities, expected.probabilities, atol=1e-6)
    members = fast_model.predict_members(texts, topics), fast_model.predict_members(texts, meant)
    np.testing.assert_allclose(members[0]["cnn"], members[1]["cnn"], atol=1e-6)


def test_summaries_rule_out_no_mention_that_the_graph_finds(fast_model):
    pairs = [
        ("Our B&amp;B was cold", "b&b"),
        ("the WAIT-staff &#39;s fault", "wait staff"),
        ("Caf\u00e9 Nero's queue", "caf\u00e9 nero"),
        ("wi\u200bfi is down", "Wi-Fi"),
        ("@Acme_Air help", "acme air"),
        ("Q&A; then lunch", "Q&A"),
        ("one battery died", "batteries"),
        ("it shipped late", "shipping|postage"),
        ("the <b>ice</b> <i>cream</i> melted", "ice cream"),
        ("what a 𝐦𝐞𝐧𝐮", "menu"),
        ("what a view", "ｖiew"),
    ]
    assert fast_model.predict(*zip(*pairs, strict=True)).topic_mentioned.all()
    texts, topics = map(list, zip(*pairs, strict=True))
    counted = senti_tf.summarize(texts, fast_model, topics=topics).to_pandas()
    assert dict(zip(counted.topic, counted.n, strict=True)) == dict.fromkeys(topics, 1)


def test_the_bundled_word_vectors_know_forms_from_lookalikes():
    words = ["wine", "wines", "wins", "bag", "luggage", "zzzzqq"]
    wine, wines, wins, bag, luggage, unknown = WordVectors(senti_tf.load()).vectors(words, "en")
    assert wine @ wines > 0.7 > 0.2 > wine @ wins
    assert bag @ luggage > 0.55
    assert not unknown.any()
