import collections
import random

import numpy as np
import pytest
import tensorflow as tf
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from senti_tf.datasets.records import GoldRows
from senti_tf.layers.ngram_scorer import ngrams
from senti_tf.training.word_counts import without_secrets
from senti_tf.tuning import ngram_svm

TF_IDF = {"analyzer": "char_wb", "ngram_range": (2, 5), "binary": True}


def random_texts(count, seed):
    chance = random.Random(seed)
    letters = "aabbcDé Жж好吃😀?  \t\n\u00a0"
    return ["".join(chance.choices(letters, k=chance.randrange(30))) for _ in range(count)]


def gold_rows(texts, gold):
    return GoldRows(np.array(texts, object), np.full(len(texts), b""), np.array(gold))


def fit(rows, classes=3, old=None):
    return ngram_svm.fit(rows, classes, ngram_svm.common_ngrams(rows.texts), old)


def test_each_ngram_of_scikit_learn_has_one_hash_of_its_own():
    texts, analyze = random_texts(200, 0), TfidfVectorizer(**TF_IDF).build_analyzer()
    theirs, ours = collections.defaultdict(list), collections.defaultdict(list)
    for row, text in enumerate(texts):
        for ngram in analyze(text):
            theirs[ngram].append(row)
    for key, row in zip(*(part.numpy() for part in ngrams(tf.constant(texts))), strict=True):
        ours[key].append(row)
    assert sorted(ours.values()) == sorted(theirs.values())


def test_the_scores_are_those_of_scikit_learn():
    texts, unseen = random_texts(120, 1), ["", "zzz", *random_texts(40, 2)]
    gold = [text.count("a") % 3 for text in texts]
    vectorizer = TfidfVectorizer(**TF_IDF)
    svm = LinearSVC(tol=1e-8, random_state=0).fit(vectorizer.fit_transform(texts), gold)
    found = ngram_svm.logits(fit(gold_rows(texts, gold)), np.array(unseen, object))
    np.testing.assert_allclose(
        found, svm.decision_function(vectorizer.transform(unseen)), atol=2e-3
    )


def test_bad_bytes_and_a_model_without_ngrams_give_numbers():
    fitted = fit(gold_rows(["", " ", ""], [0, 1, 1]))
    found = ngram_svm.logits(fitted, np.array([b"\xff\xfe a\x00\x00", b""], object))
    np.testing.assert_array_equal(found, [fitted["scorer__bias"]] * 2)


def test_old_weights_keep_what_the_new_rows_do_not_speak_of():
    first = gold_rows(["refund", "parcel", "password"], [0, 1, 2])
    second = gold_rows(["money", "box", "login"], [0, 1, 2])
    found = ngram_svm.logits(fit(second, old=fit(first)), np.r_[first.texts, second.texts])
    assert found.argmax(axis=1).tolist() == [0, 1, 2] * 2


def test_a_cross_validated_row_is_answered_without_its_own_label():
    rows = gold_rows(["xx", "yy", "xx", "yy", "yy", "xx"], [0, 1, 1, 0, 0, 1])
    found = ngram_svm.cross_validated(fit, rows, np.array([1, 1, 0, 0, 0, 0]))
    assert found.argmax(axis=1).tolist() == (1 - rows.gold).tolist()


@pytest.mark.parametrize("secret", ["4963", "ann@example.com", "@ann", "tok9f3kq2mx"])
def test_a_secret_is_taken_out_even_of_a_script_without_spaces(secret):
    sentence = "我的卡一直没有到" * 5
    assert without_secrets(f"{sentence}{secret}好 2 cards").split() == [
        sentence,
        "好",
        "2",
        "cards",
    ]
