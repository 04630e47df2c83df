import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.text import emoticons, packing, tokenizer


def words(texts):
    tokens = tokenizer.tokenize(tf.constant(texts, tf.string))
    masked = tokenizer.vocabulary_keys(tokens.values, modern_text=False)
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


TEXTS = st.lists(st.text() | st.text("ab :)(#@&;'.-/ 1<3’😀\u200d\n"), max_size=5)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS)
def test_rows_are_independent_and_tokens_hold_no_space(texts):
    together = words(texts)
    assert together == [words([text])[0] for text in texts]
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
