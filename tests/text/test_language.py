"""All the texts here are model-written."""

import pytest
import tensorflow as tf

from senti_tf.errors import UserError
from senti_tf.text.language import LanguageCheck, languages_learnt
from senti_tf.text.vocabulary import RESERVED, Vocabulary
from tests.samples import OTHER_LANGUAGES, SPANISH

ENGLISH = [
    *["", "👍", "😂😂😂", "ok", "meh", "im sad", "so so", "no no no no", "10/10", "¯\\_(ツ)_/¯"],
    *["Priya Patel", "José García", "JOSE GARCIA", "Ludwig van Beethoven", "Juan de la Cruz"],
    "Sergio Agüero, Luis Suárez, Nguyễn Văn Thanh, Jürgen Müller, Łukasz Wiśniewski",
    "@el_gato_con_botas #vamosequipo #estonopara https://example.com/que/tal/estas",
    "The crème brûlée and the pollo al ajillo were both wonderful",
    "We loved the 北京烤鸭 at this place",
    "sooo goooood omg yesss",
    "𝐭𝐡𝐢𝐬 𝐢𝐬 𝐠𝐫𝐞𝐚𝐭 :tada:",
]


def test_other_languages_are_marked_and_english_is_not(fast_model):
    disguised = ["ESTO NO ME GUSTA NADA", '<p class="the best">Esto no me gusta nada</p>']
    texts = [*ENGLISH, *OTHER_LANGUAGES, *disguised, "ｅｓｔｏ ｎｏ ｍｅ ｇｕｓｔａ ｎａｄａ"]
    marks = fast_model.predict(texts).other_language.tolist()
    assert [text for text, mark in zip(texts, marks, strict=True) if not mark] == ENGLISH
    assert marks == [fast_model.predict([text]).other_language[0] for text in texts]


def test_broken_bytes_fail_no_row(fast_model):
    texts = [b"\xff\xfe \xe4\xbd <b>\x80</b> :joy:\xf0\x9d", SPANISH[0].encode() + b" \xc3"]
    assert fast_model.run("serving_default", {"text": texts})["other_language"][1]


def test_a_language_is_learnt_from_more_than_a_few_stray_texts():
    def learnt(texts, before=()):
        return languages_learnt([tf.constant(texts)], before)

    assert learnt(ENGLISH + SPANISH[:4]) == ["en"]
    assert learnt(ENGLISH * 20 + SPANISH) == ["en"]
    assert learnt(ENGLISH + SPANISH) == ["en", "es"]
    assert learnt(["Это было ужасно"] * 5, before=["en", "es"]) == ["en", "es", "Cyrillic"]


def test_an_unknown_language_is_refused():
    with pytest.raises(UserError, match=r'no language "spanish".* es,'):
        LanguageCheck(Vocabulary(list(RESERVED), {}), ["en", "spanish"])
