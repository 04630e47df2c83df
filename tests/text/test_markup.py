import pytest
import tensorflow as tf

from senti_tf.text import packing
from senti_tf.text.styles import MODERN, PAPER


def words(texts):
    texts = tf.constant(texts)
    tokens = MODERN.tokenize(texts)
    return [b" ".join(row).decode() for row in packing.unpack(tokens.values, tokens.counts(texts))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p><a href="https://x.org/@al" class="u m">@<span>al</span></a> ugh</p>', "@al ugh"),
        ("one<br>two<BR />three</li><li>f<b>ou</b>r", "one two three four"),
        ("<style>p {color: red}</style><!-- bad -->good<img\nsrc='a b.png'>", "good"),
        ("𝐠𝐫𝐞𝐚𝐭 𝘨𝘳𝘦𝘢𝘵 𝕘𝕣𝕖𝕒𝕥 ｇｒｅａｔ！ ɢʀᴇᴀᴛ ⓖⓡⓔⓐⓣ", "great great great great ! great great"),
        ("ℎ𝑎𝑡𝑒 b̶a̶d̶ ﬁne #𝐖𝐢𝐧", "hate bad fine #Win"),
        ("nice:joy::+1::skin-tone-3: :100: :red_heart: :heart:", "nice 😂 👍 💯 ❤ ❤"),
    ],
)
def test_markup_reads_as_its_plain_form(text, expected):
    assert words(["plain", text]) == ["plain", expected]


def test_what_only_looks_like_markup_is_read_as_before():
    texts = ["a < b and c > d", "a <b and c> d", "<3 </3 </rant> List<String>", "&lt;b&gt;"]
    texts += ["10:30:45 10:100:5 a:b:c :no_such_code: :) :p", "Acme™ x² ½ café 你好", "a <", "b>"]
    tokens = PAPER.tokenize(tf.constant(texts))
    before = packing.unpack(tokens.values, tokens.counts(texts))
    assert words(texts) == [b" ".join(row).decode() for row in before]
