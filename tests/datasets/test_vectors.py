import numpy as np
import pytest
from gensim.models import KeyedVectors

from senti_tf.datasets import vectors
from senti_tf.errors import UserError
from senti_tf.training.lexicon import starting_vectors


@pytest.fixture
def saved():
    made = KeyedVectors(3)
    made.add_vectors(["the", "café", "7"], np.random.default_rng(0).normal(size=(3, 3)))
    return made


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize(("binary", "header"), [(True, True), (False, True), (False, False)])
def test_every_format_reads_the_same(saved, tmp_path, name, binary, header):
    saved.save_word2vec_format(str(tmp_path / name), binary=binary, write_header=header)
    found = vectors.load(tmp_path / name, limit=2)
    assert found.index_to_key == ["the", "café"]
    np.testing.assert_allclose(found.vectors, saved.vectors[:2], rtol=1e-6)


@pytest.mark.parametrize("content", [b"", b"text,label\nhello there,1\n", b"5 3\nthe \x00\x00"])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(UserError, match="cannot be read as word vectors"):
        vectors.load(tmp_path / "vectors", limit=10)


def test_a_name_goes_to_gensim_data(monkeypatch, tmp_path):
    monkeypatch.setattr("gensim.downloader.load", lambda name, return_path: str(tmp_path / name))
    assert vectors.locate("glove-twitter-200") == tmp_path / "glove-twitter-200"


def test_words_without_a_vector_match_the_pretrained_spread():
    pretrained = np.random.default_rng(0).normal(size=(400, 20)).astype(np.float32) * 3
    pretrained[200:] = 0
    table, topics = starting_vectors(pretrained, dim=20, topic_dim=4, seed=1)
    np.testing.assert_array_equal(table[:200], pretrained[:200])
    assert table[200:].std() == pytest.approx(3, rel=0.05)
    assert topics[:200].any(axis=1).all()
    assert not topics[200:].any()
