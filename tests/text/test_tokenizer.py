import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.text import emoticons, packing
from senti_tf.text.sameness import repeat_key
from senti_tf.text.styles import MODERN, PAPER


def words(texts, style=PAPER):
    tokens = style.tokenize(tf.constant(texts, tf.string))
    masked = PAPER.keys(tokens.values)
    return [[w.decode() for w in row] for row in packing.unpack(masked, tokens.counts(texts))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's GREAT, isn't it?!", "It 's GREAT , is n't it ?!"),
        ("I’ve read “this”… twice", 'I \'ve read " this " ... twice'),
        ("@shop see https://example.com/a?b=1, or www.example.org.", "author see url , or url ."),
        ("example.com/deal beats Example.com", "url beats Example . com"),
        ("fun:) sad :-( ok :D <3 ^_^ (:", "fun :) sad :-( ok :D <3 ^_^ (:"),
        ("note:Please (see 8)", "note : Please ( see 8 )"),
        (
            "#Win2day at 8:30pm for $3.39 in the U.S. Mr. X",
            "#Win2day at 8:30pm for $ 3.39 in the U.S. Mr. X",
        ),
        ("well-known o'clock - help@example.com", "well-known o'clock - help@example.com"),
        ("R&amp;D &lt;3 &quot;a&quot; don&#39;t", 'R & D <3 " a " do n\'t'),
        ("yes👍🏽👍🏿❤️🤦‍♀️🇫🇷🇧🇷", "yes 👍 👍 ❤ 🤦 🇫🇷 🇧🇷"),
        ("ze\u200bro\u00a0width\x00nul \u202eright", "zero width nul right"),
        ("café 你好。", "café 你好 。"),
        (" \t\n", ""),
    ],
)
def test_examples(text, expected):
    assert words([text]) == [expected.split()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("très-bien, l'expérience", "très - bien , l ' expérience"),
        ("Nota:Péssimo @josé #café Beyoncé's", "Nota : Péssimo author #café Beyoncé 's"),
        ("这个iPhone很好。见http://t.cn/x好", "这个 iPhone 很好 . 见 url 好"),
        ("#बहुत अच्छा।", "#बहुत अच्छा ."),
        ("جيّد، لكن؟", "جيد , لكن ?"),
        ("cafe\u0301 te\u0323\u0302 ﾊﾞｯﾃﾘｰ", "café tệ バッテリー"),
    ],
)
def test_words_in_other_scripts_stay_whole(text, expected):
    assert words([text], MODERN) == [expected.split()]


TEXTS = st.lists(st.text() | st.text("ab :)(#@&;'.-/ 1<3’😀\u200d\né好я"), max_size=5)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from([PAPER, MODERN]))
def test_rows_are_independent_and_tokens_hold_no_space(texts, style):
    together = words(texts, style)
    assert together == [words([text], style)[0] for text in texts]
    assert all(word.split() == [word] for row in together for word in row)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("abcXY 019.,!?'-:)(#$%*\n"))
def test_no_character_is_lost_or_moved(text):
    assert "".join(words([text])[0]) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("nice :) :D", "positive"),
        ("oh no :-(", "negative"),
        ("both :) :(", None),
        ("other :) :P", None),
        ("none at all", None),
        ("a link is no frown http://example.com :)", "positive"),
    ],
)
def test_emoticon_labels(text, label):
    assert emoticons.label(text) == label


def test_emoticons_are_removed_but_links_stay():
    assert emoticons.remove("hi:) &lt;3 http://example.com").split() == ["hi", "http://example.com"]


@pytest.mark.parametrize(
    ("first", "second", "are_same"),
    [
        ("RT @a_b: So good! http://t.co/x", "so good", True),
        ("ПЛОХО!", "плохо", True),
        ("好。", "好", True),
        ("cafe\u0301 &amp; bar", "Café & bar", True),
        ("Monday again 😍", "Monday again 😡", False),
        ("Monday again :)", "Monday again :(", False),
        ("sales +5%", "sales -5%", False),
        ("1.5 stars", "15 stars", False),
        ("कम", "काम", False),
        ("@a 好 http://t.cn/x很差", "@a 好 http://t.cn/x很棒", False),
    ],
)
def test_what_counts_as_the_same_text(first, second, are_same):
    assert (repeat_key(first) == repeat_key(second)) == are_same
