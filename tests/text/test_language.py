"""All the texts here are model-written."""

import pytest
import tensorflow as tf

from senti_tf.errors import UserError
from senti_tf.text.language import Identifier, languages_learnt
from senti_tf.text.styles import MODERN
from senti_tf.text.vocabulary import RESERVED, Vocabulary
from tests.samples import OTHER_LANGUAGES, SPANISH

ENGLISH = [
    *["", "👍", "😂😂😂", "ok", "meh", "im sad", "so so", "no no no no", "10/10", "¯\\_(ツ)_/¯"],
    *["Priya Patel", "Thanks José", "pain", "gift"],
    "@el_gato_con_botas #vamosequipo #estonopara https://example.com/que/tal/estas",
    "The crème brûlée and the pollo al ajillo were both wonderful",
    "We loved the 北京烤鸭 at this place",
    "sooo goooood omg yesss",
    "𝐭𝐡𝐢𝐬 𝐢𝐬 𝐠𝐫𝐞𝐚𝐭 :tada:",
]
NAMED = {
    "Доставка була дуже повільною": "uk",
    "Доставка была очень медленной": "ru",
    "این برنامه خیلی کند است": "fa",
    "هذا التطبيق بطيء جدا": "ar",
    "Aquest mòbil és molt lent i no m'agrada gens": "ca",
    "Este móvil es muy lento y no me gusta nada": "es",
    "配送太慢了": "zh",
    "配送が遅すぎます": "ja",
    "ESTO NO ME GUSTA NADA": "es",
    '<p class="the best">Esto no me gusta nada</p>': "es",
    "Schrecklich": "de",
    "差": "zh",
    "Υπέροχο": "el",
}


def test_each_text_has_its_language_whatever_its_batch(fast_model):
    expected = dict.fromkeys(ENGLISH, "en") | NAMED
    assert dict(zip(expected, fast_model.predict(list(expected)).language, strict=True)) == expected
    assert [fast_model.predict([text]).language[0] for text in expected] == [*expected.values()]


def test_only_languages_that_the_model_lacks_are_withheld(fast_model):
    result = fast_model.predict([*NAMED, *OTHER_LANGUAGES])
    lacked = [code not in fast_model.manifest.languages for code in result.language]
    assert result.other_language.tolist() == lacked
    assert "en" not in result.language


def test_a_list_of_names_is_answered(fast_model):
    names = "Sergio Agüero, Nguyễn Văn Thanh, Jürgen Müller, Łukasz Wiśniewski, Ágnes Szőke"
    assert not fast_model.predict([names]).other_language[0]


def test_broken_bytes_fail_no_row(fast_model):
    texts = [b"\xff\xfe \xe4\xbd <b>\x80</b> :joy:\xf0\x9d", SPANISH[0].encode() + b" \xc3"]
    for signature in ("topic", "tokens"):
        assert fast_model.run(signature, {"text": texts, "topic": texts})["language"][1] == b"es"


def test_a_language_is_learnt_from_more_than_a_few_stray_texts():
    def learnt(texts, before=()):
        return languages_learnt([tf.constant(texts)], MODERN, before)

    assert learnt(ENGLISH + SPANISH[:4]) == ["en"]
    assert learnt(ENGLISH * 30 + SPANISH) == ["en"]
    assert learnt(ENGLISH + SPANISH) == ["en", "es"]
    assert learnt(["Это было ужасно"] * 5, before=["en", "es"]) == ["en", "es", "ru"]


def test_an_unknown_language_is_refused():
    with pytest.raises(UserError, match=r'no language "spanish".* es,'):
        Identifier(Vocabulary(list(RESERVED), {}), ["en", "spanish"])
