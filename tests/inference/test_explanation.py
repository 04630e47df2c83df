import itertools
import math

import numpy as np
import pytest

from senti_tf.inference.explanation import PASSAGE_WORDS, explain, share_out
from senti_tf.inference.written_words import written_words
from senti_tf.text.patterns import MAX_CHARACTERS
from tests.word_counter import WordCounter

FACTS = "We came on a Tuesday and sat by the window. The menu has two pages. " * 10


def strongest(words):
    return max(words, key=lambda word: abs(word.effect)).word


def shapley_values(game, players):
    """By the definition: the mean gain on joining, over every order."""
    values = np.zeros(players)
    for order in itertools.permutations(range(players)):
        for place, player in enumerate(order):
            values[player] += game({*order[: place + 1]}) - game({*order[:place]})
    return values / math.factorial(players)


@pytest.mark.parametrize(
    "game",
    [
        lambda words: 0.3 * (0 in words) - 0.5 * (3 in words),
        lambda words: 0.8 * (1 in words) - 1.5 * ({0, 1} <= words) + 0.2 * ({1, 4} <= words),
        lambda words: -float(bool(words & {0, 1, 2, 4})),
        lambda words: float({0, 2, 3} <= words),
    ],
    ids=["independent", "negation", "redundant", "all needed"],
)
def test_effects_are_the_shapley_values_of_simple_games(game):
    everyone = set(range(5))
    alone = np.array([game({i}) for i in range(5)])
    in_text = np.array([game(everyone) - game(everyone - {i}) for i in range(5)])
    assert share_out(game(everyone), alone, in_text) == pytest.approx(shapley_values(game, 5))


def test_redundant_words_share_a_saturated_score(fast_model):
    text = "Terrible awful horrible service, worst ever, I hate it"
    effects = dict(fast_model.explain([text])[0])
    whole, empty = fast_model.predict([text, ""]).scores
    assert sum(effects.values()) == pytest.approx(whole - empty, abs=1e-5)
    opinions = [effects.pop(word) for word in ["Terrible", "awful", "horrible", "worst", "hate"]]
    assert opinions == pytest.approx([-0.22] * 5, abs=0.05)
    assert max(map(abs, effects.values())) < 0.15


@pytest.mark.parametrize(
    ("text", "topic", "mention", "opinion"),
    [
        ("The app is great but delivery is awful", "app", ["app"], "great"),
        ("The app is great but delivery is awful", "delivery", ["delivery"], "awful"),
        ("I love New York, #NewYork in May", "new york", ["New", "York,", "#NewYork"], "love"),
        ("Best Buy was awful", "BestBuy", ["Best", "Buy"], "awful"),
        ("my app😡 today", "app", [], "app😡"),
        (f"{FACTS} The soup was awful. {FACTS}", "soup", ["soup"], "awful."),
        ("so " * (PASSAGE_WORDS - 1) + "Best Buy is awful", "best buy", ["Best", "Buy"], "awful"),
    ],
)
def test_the_mention_has_no_effect_and_the_opinion_most(fast_model, text, topic, mention, opinion):
    (words,) = fast_model.explain([text], topic)
    assert [effect for word, effect in words if word in mention] == [0] * len(mention)
    assert strongest(words) == opinion


def test_a_long_review_has_strong_words_throughout(fast_model):
    text = f"The room was lovely. {FACTS} The soup was awful. {FACTS} The cake was delicious."
    effects = dict(fast_model.explain([text])[0])
    assert min(effects["lovely."], -effects["awful."], effects["delicious."]) > 0.3
    toward_soup = dict(fast_model.explain([text], "soup")[0])
    assert -toward_soup["awful."] > 2 * max(toward_soup["lovely."], toward_soup["delicious."])


def test_every_word_is_listed_whatever_the_batch(fast_model):
    texts = ["the soup was awful", None, " \n", "good " * 3_000]
    short, missing, blank, long = fast_model.explain(texts, ["soup", "soup", "", None])
    assert short == fast_model.explain(texts[:1], "soup")[0]
    assert missing == blank == []
    assert [effect > 0 for _, effect in long] == [True] * 2_000 + [False] * 1_000


def test_a_chinese_sentence_has_an_effect_for_each_piece(fast_model):
    text = "手机的电池太差了，但是屏幕很漂亮。"
    (words,) = fast_model.explain([text], "电池")
    assert "".join(word for word, _ in words) == text
    assert dict(words)["电池"] == 0
    assert "差" in strongest(words)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("see https://example.com/battery the battery is awful", "battery"),
        ("I don’t like the battery and I won't keep it", "battery"),
        ("买了１个，电池太差了，只给1星", "电池"),
        ("配送が遅すぎます、iPhoneは良いです", "iPhone"),
    ],
)
def test_the_mention_is_found_where_it_was_written(fast_model, text, topic):
    words = written_words(text, *fast_model.tokenize([text], topic).row(0))
    assert [word.text for word in words if word.mention] == [topic]


def test_a_word_is_judged_in_the_language_of_its_text(fast_model):
    german = dict(fast_model.explain(["Das Essen war wirklich hervorragend"])[0])
    assert fast_model.predict(["war"]).scores[0] < -0.1
    assert abs(german["war"]) < 0.1 < german["hervorragend"]


def explain_with(model, tokenize, text, topic=""):
    """The effects, and how many characters the model read for them."""
    read = []

    def answer(texts, topic, language):
        read.extend(texts)
        result = model.predict(texts, [topic.decode()] * len(texts))
        outputs = {"probabilities": result.probabilities, "other_language": result.other_language}
        return outputs if result.scores is None else outputs | {"score": result.scores}

    (words,) = explain(answer, [text.encode()], [topic.encode()], tokenize([text], topic), False)
    return words, sum(map(len, read))


@pytest.mark.parametrize("topic", ["", "the van"])
def test_the_work_grows_with_the_length_and_stops_at_the_limit(fast_model, topic):
    def work(characters):
        text = "the van " + " ".join(f"w{i:04}" for i in range(characters // 6))
        return explain_with(WordCounter(), fast_model.tokenize, text, topic)[1]

    assert work(MAX_CHARACTERS) < 4.5 * work(MAX_CHARACTERS // 4)
    assert work(2 * MAX_CHARACTERS) < 1.05 * work(MAX_CHARACTERS)


def test_without_a_score_the_effect_is_on_the_labels_probability(fast_model):
    model = WordCounter(["cross", "calm", "glad"])
    words, _ = explain_with(model, fast_model.tokenize, "a bad day")
    whole, empty = model.predict(["a bad day", ""]).probabilities[:, 0]
    assert dict(words) == pytest.approx({"a": 0, "bad": whole - empty, "day": 0})
