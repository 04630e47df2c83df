import collections

import numpy as np
import pytest
import tensorflow as tf
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.presets import PRESETS
from senti_tf.text import packing, patterns, positions, short_words
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.styles import Style
from senti_tf.text.vocabulary import HARD_BREAKS, SOFT_BREAKS, Vocabulary
from senti_tf.training import lexicon, word_counts

CORPUS = "the app it is good not funny worst day ever awesome terrible love ice cream he Paris"
CORPUS += " плохо 好 😂 ❤"


def build(folder, preset):
    config = PRESETS[preset]
    style, vectors = Style.of(config), KeyedVectors(2)
    vectors.add_vectors([*CORPUS.split(), "unseen"], np.ones((len(CORPUS.split()) + 1, 2)))
    counts = word_counts.count_words(
        [tf.constant([CORPUS, "he &#128545;", "app &#x1f621;"])], style
    )
    rows = lexicon.vector_rows(vectors, style)
    vocabulary = lexicon.build_vocabulary(counts, collections.Counter(), vectors, rows, config)
    vocabulary.save(folder / "vocabulary.tsv")
    assert Vocabulary.load(folder / "vocabulary.tsv") == vocabulary
    encoder = TextEncoder(
        folder / "vocabulary.tsv", style, ["en", "es", "de"], config.mark_mentions
    )
    return encoder, vocabulary.words


@pytest.fixture(scope="module")
def modern(tmp_path_factory):
    return build(tmp_path_factory.mktemp("modern"), "default")


@pytest.mark.parametrize(
    ("text", "expected", "known"),
    [
        ("GOOD Good #good unseen", "good good good unseen", 1),
        ("#NotFunny #worstdayever #ICECREAM", "not funny worst day ever ice cream", 1),
        ("#xqgood", "<unknown>", 0),
        ("not-funny", "not funny", 1),
        ("gooooood terible!!!!!", "good terrible !", 1),
        ("awsome Awsome", "<unknown> <unknown>", 0),
        ("she Priya", "he <unknown>", 1),
        ("love 你", "love <unknown>", 0.5),
        ("ПЛОХО Плохо 好好", "плохо плохо 好 好", 1),
        ("@a @b мир, мир! http://example.com", "author author <unknown> , <unknown> ! url", 0),
        ("love&#128514;&#x1F602;&#127997; &#10084;&#65039;", "love 😂 😂 ❤", 1),
        ("😡 &#x1f621; &#127482;&#127480;", "😡 😡", 1),
        ("", "", 0),
    ],
)
def test_modern_text(modern, text, expected, known):
    encoder, words = modern
    encoded = encoder(tf.constant(["the-app", text, "#LoveIce"]))
    assert [words[i] for i in packing.unpack(encoded.ids, encoded.lengths)[1]] == expected.split()
    assert encoded.known[1] == known


def test_paper_keeps_case_but_finds_a_topic_across_it(tmp_path):
    encoder, words = build(tmp_path, "paper")
    encoded = encoder(tf.constant(["good GOOD Paris"]), tf.constant(["#paris zz"]))
    assert [words[i] for i in encoded.ids] == ["good", "<unknown>", "Paris"]
    assert [words[i] for i in encoded.topic_ids] == ["Paris", "<unknown>"]


MENTIONS = [
    ("I love ICE CREAM", "ice cream", True),
    ("I love #IceCream", "ice cream", True),
    ("#iloveicecream", "Ice Cream", True),
    ("I met a rude man", "Meta", False),
    ("She'll hate this", "Shell", False),
    ("we landed in Tel Aviv", "Intel", False),
    ("an ice cube", "a nice", False),
    ("ice cream", "icecream", False),
    ("my play station", "PlayStation", True),
    ("the wi fi", "Wi-Fi", True),
    ("slow check-ins", "check-in", True),
    ("I don't know", "don't", True),
    ("love it 😂", "😂", True),
    ("La bateria dura muy poco", "batería", True),
    ("Las tarjetas de crédito no funcionan", "tarjeta de crédito", True),
    ("Je déteste l'application", "application", True),
    ("Die Akkulaufzeit ist miserabel", "Akku", True),
    ("Der Kundenservice ist nicht erreichbar", "Service", True),
    ("Das ist nicht sehr intelligent", "Intel", False),
    ("Das Metall ist nicht schön", "Meta", False),
    ("Очень недоволен службой поддержки", "служба поддержки", True),
    ("Очень хороший достаток", "доставка", False),
    ("Kargonun gecikmesi çok kötü", "kargo", True),
    ("Bu ürünü hiç beğenmedim", "ÜRÜN", True),
    ("这个锂电池太差了", "电池", True),
    ("这个电视太差了", "电池", False),
    ("没电，池子太差了", "电池", False),
    ("我喜欢哈利·波特", "哈利波特", True),
    ("我喜欢你好，李焕英", "你好，李焕英", True),
    ("off to Washington, DC", "washington dc", True),
    ("Die STRASSE ist leider sehr laut", "Straße", True),
    ("Bu hesabı hiç beğenmedim çok kötü", "hesap", True),
    ("빠른배송 감사합니다", "배송", True),
    ("배송이 너무 느려요", "배", False),
    ("新しいiPhoneの配送が遅すぎます", "iphone", True),
    ("배송이 너무 느려요", "배송", True),
    ("لست راضيا عن الفندق وخدمته", "الخدمة", True),
    ("Pelayanannya sangat buruk", "pelayanan", True),
    ("Giá này quá cao với tôi", "giá", True),
    ("Gia đình tôi rất thích", "giá", False),
    ("ask @Ice_Cream", "icecream", True),
    ("ice-cream's fine", "@IceCream", True),
    ("CAFÉ time", "café", True),
    ("AT&amp;T again", "AT&T", True),
    ("happy days", "app", False),
    ("apple", "app", False),
    ("I love ice", "ice cream", False),  # the next row starts with "cream"
    ("cream", "", False),
    ("", "app", False),
    ("the batteries died", "battery", True),
    ("the battery is dead", "Batteries", True),
    ("DELAYED again", "delay", True),
    ("more delays", "delayed", True),
    ("it shipped", "shipping", True),
    ("well priced", "price", True),
    ("two gift boxes", "gift box", True),
    ("my Model S", "model s", True),
    ("McDonald's fries", "mcdonalds", True),
    ("she wins", "wine", False),
    ("who cared", "car", False),
    ("we started", "star", False),
    ("three planes", "plan", False),
    ("a suite", "suit", False),
    ("brand new", "news", False),
    ("the costs", "price | cost", True),
    ("the price", "|price||cost|", True),
    ("the service", "price|cost", False),
    ("a | b", "|", False),
    ("<b>ice</b> 𝐜𝐫𝐞𝐚𝐦", "ｉｃｅ cream", True),
]


def test_topic_mentions(modern):
    texts, topics, _ = zip(*MENTIONS, strict=True)
    found = modern[0](tf.constant(texts), tf.constant(topics)).topic_mentioned
    assert [case for case, got in zip(MENTIONS, found, strict=True) if got != case[2]] == []


def test_the_first_alternative_that_is_mentioned_gives_the_topic_its_words(modern):
    encoder, words = modern
    encoded = encoder(tf.constant(["app day", "day", "good"]), tf.fill([3], "|love|day|app"))
    names = packing.unpack(encoded.topic_ids, encoded.topic_lengths)
    assert [words[names[at][0]] for at in encoded.topic_index] == ["day", "day", "love"]
    assert encoded.positions.numpy().tolist() == [positions.MENTION] * 3 + [positions.NOT_MENTIONED]


def test_paper_reads_no_markup_forms_or_alternatives(tmp_path):
    texts, topics = tf.constant(["<b>good</b>", "apps", "app"]), ["", "app", "app|day"]
    encoded = build(tmp_path, "paper")[0](texts, tf.constant(topics))
    assert encoded.lengths[0] > 1
    assert not encoded.topic_mentioned.numpy().any()


def test_positions_grow_with_distance_and_breaks_and_stay_in_their_row(modern):
    texts, topics = ["good", "the app is good but day", "good"], ["app", "app", ""]
    encoded = modern[0](tf.constant(texts), tf.constant(topics))
    absent, (the, app, is_, good, but, day), overall = packing.unpack(
        encoded.positions, encoded.lengths
    )
    assert (absent, app, overall) == (
        [positions.NOT_MENTIONED],
        positions.MENTION,
        [positions.NO_TOPIC],
    )
    assert the != is_
    assert is_ < good < but < day < positions.POSITIONS


def test_only_texts_past_the_limit_are_truncated(modern):
    limit = patterns.MAX_CHARACTERS
    encoded = modern[0](tf.constant(["é" * limit, "é" * (limit + 1), b"\x80" * 5 * limit]))
    assert encoded.truncated.numpy().tolist() == [False, True, True]


PIECES = [*["good", "GOOD", "Paris", "app", "terrible", "awesome", "he"], *"   \0\n\x10!,#@'-sé😂"]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_shortcut_for_short_words_changes_nothing(tmp_path, monkeypatch, preset):
    quick, _ = build(tmp_path, preset)
    monkeypatch.setattr(short_words, "_WORDS", 1)
    thorough, _ = build(tmp_path, preset)
    assert quick.lookup.short_table.size() > 20 * thorough.lookup.short_table.size()

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=8))
    def agree(texts):
        texts = tf.constant([*texts, "app\0 terribles terrible\0s", b"app\xff"])
        topics = tf.fill(tf.shape(texts), "app")
        np.testing.assert_equal(
            *(tuple(map(np.array, e(texts, topics))) for e in (quick, thorough))
        )

    agree()


def plain_positions(words):
    mentioned = [at for at, word in enumerate(words) if word == "app"]

    def code(at, mention):
        passed = words[min(at, mention) + 1 : max(at, mention) + 1]
        breaks = sum(3 * (word in HARD_BREAKS) + (word in SOFT_BREAKS) for word in passed)
        bucket = np.searchsorted([2, 3, 4, 6, 9], abs(at - mention), "right")
        return 3 + (min(breaks, 3) * 6 + bucket) * 2 + (mention > at)

    return [
        positions.MENTION
        if at in mentioned
        else min((code(at, mention) for mention in mentioned), default=positions.NOT_MENTIONED)
        for at in range(len(words))
    ]


def test_positions_match_a_plain_loop(modern):
    rng = np.random.default_rng(0)
    words = ["app", "but", ",", *["good"] * 9]
    rows = [rng.choice(words, rng.integers(0, 25)).tolist() for _ in range(200)]
    texts = [" ".join(row) for row in rows]
    # The most breaks that a text can hold must not be taken for the start of another row.
    longest_text = ("app" + ";" * 47) * (patterns.MAX_CHARACTERS // 50)
    encoded = modern[0](tf.constant([*texts, longest_text]), tf.fill([201], "app"))
    *found, longest = packing.unpack(encoded.positions, encoded.lengths)
    assert found == [plain_positions(row) for row in rows]
    assert longest[-1] == plain_positions(["app", *";" * 20])[-1]


FILLER = "day " * 30


@pytest.mark.parametrize(
    ("text", "topic", "read"),
    [
        (f"{FILLER}. The app is good! {FILLER}", "app", "the app is good !"),
        (f"The app. It is good. {FILLER}. {FILLER}. app", "app", "the app . it is good . app"),
        (f"{FILLER}\nThe app is good\n- {FILLER}", "app", "the app is good ."),
        (f"Day {FILLER * 2}. The app... is good. Day.", "app", "the app ... is good ."),
        (f"{FILLER * 2}. the app is good. worst day.", "app", "the app is good ."),
        (f"{FILLER * 3} app", "app", "day " * positions.SHORT_TEXT + "app"),
        (f"{FILLER}. good. {FILLER}", "app", f"{FILLER}. good . {FILLER}"),
        (f"{FILLER}. good. {FILLER}", "", f"{FILLER}. good . {FILLER}"),
        ("Worst day. The app is good.", "app", "worst day . the app is good ."),
    ],
)
def test_a_long_text_is_read_around_its_mentions(modern, text, topic, read):
    encoder, words = modern
    encoded = encoder(tf.constant(["the app", text, "it is"]), tf.constant(["app", topic, "app"]))
    before, own, after = packing.unpack(encoded.ids, encoded.lengths)
    assert [words[i] for i in own] == read.split()
    assert len(before) == len(after) == 2
