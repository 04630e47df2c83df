"""The bundled models through the Python API, on odd input above all."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import senti_tf
from senti_tf.export import serving_check
from senti_tf.export.warmup import PROBES

HOSTILE = [
    "." * 100_000,
    "😀" * 100_000,
    "a" * 1_000_000,
    "#" + "ha" * 500_000,
    "a " * 100_000,
    "nul\x00byte",
    "lone \ud83d surrogate",
    b"bad \xff\xfe bytes \x80",
    "\u202eمرحبا\u200b\u200d שלום",
    "今日はいい天気",
    "https://example.com/only",
    "",
    " \n",
]


@pytest.fixture(scope="module", params=["default", "fast"])
def model(request):
    return senti_tf.load(request.param, any_language=True)


def test_result_is_consistent(model):
    result = model.predict(PROBES["text"])
    assert result.probabilities.dtype == np.float32
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(result.scores, result.probabilities @ [-1, 0, 1], atol=1e-6)
    labels = model.run("serving_default", {"text": PROBES["text"]})["label"]
    assert result.labels == [label.decode() for label in labels]
    assert list(result.to_pandas())[:2] == ["sentiment", "score"]


@pytest.mark.parametrize("topic", [None, "a", "a " * 500, b"\xff"])
def test_hostile_texts_are_scored_and_leave_their_neighbours_alone(model, topic):
    result = model.predict([*HOSTILE, *PROBES["text"]], topic)
    assert np.isfinite(result.probabilities).all()
    assert np.flatnonzero(result.truncated).tolist() == [0, 1, 2, 3, 4]
    alone = [model.predict(text, topic).probabilities[0] for text in PROBES["text"]]
    np.testing.assert_allclose(result.probabilities[len(HOSTILE) :], alone, atol=1e-5)


def test_any_batch_and_any_thread_give_the_same_answers(model):
    rng = np.random.default_rng(0)
    words = " ".join(PROBES["text"]).split()
    texts = [" ".join(rng.choice(words, rng.integers(0, 12))) for _ in range(9_000)]
    topics = rng.choice(words, len(texts))
    together = model.predict(texts, topics).probabilities
    batches = [rng.choice(len(texts), size) for size in rng.integers(1, 200, 24)]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(
            lambda rows: model.predict([texts[r] for r in rows], topics[rows]), batches
        )
    for rows, result in zip(batches, found, strict=True):
        np.testing.assert_allclose(result.probabilities, together[rows], atol=1e-5)


def test_an_empty_topic_gives_the_overall_sentiment(model):
    overall, empty = (model.predict(PROBES["text"], topic) for topic in (None, " "))
    np.testing.assert_allclose(empty.probabilities, overall.probabilities, atol=1e-5)
    assert not empty.topic_mentioned.any()


@pytest.mark.parametrize("topic", [None, "topic"])
def test_no_texts(model, topic):
    assert model.predict([], topic).probabilities.shape == (0, 3)


def test_containers_and_missing_values(fast_model):
    expected = fast_model.predict(["good", "bad"]).labels
    for texts in (
        iter(["good", "bad"]),
        np.array(["good", "bad"]),
        pd.Series(["good", b"bad"], [5, 3]),
    ):
        assert fast_model.predict(texts).labels == expected
    assert list(fast_model.predict(pd.Series(["good", "bad"], [5, 3])).to_pandas().index) == [5, 3]
    assert fast_model.predict("good").labels == expected[:1]
    result = fast_model.predict([None, "good", float("nan"), pd.NA])
    assert result.labels == [None, expected[0], None, None]
    assert np.isnan(result.scores).tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        lambda texts: pa.array(texts, pa.large_string()),
        lambda texts: pa.array(texts, pa.string_view()),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pa.array([None, "cut off", *texts, "these too"])[2:-1],
        lambda texts: pa.chunked_array([texts[:2], [], texts[2:]], pa.string()),
        lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    ],
)
def test_arrow_strings_score_as_a_list_does(fast_model, column):
    texts = ["café was good 😀", None, "", "a long and truly awful wait for the bus", "bad"]
    topics = ["café", "x", None, "bus", ""]
    found, expected = (fast_model.predict(c(texts), c(topics)) for c in (column, list))
    assert found.labels == expected.labels
    np.testing.assert_array_equal(found.probabilities, expected.probabilities)
    assert fast_model.explain(column(texts)) == fast_model.explain(texts)
    assert fast_model.predict(column(texts)[:0]).labels == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], ["x"]), "2 texts and 1 topics"),
        (([7],), r"texts\[0\] is of type int"),
        ((pa.array([7]),), r"texts\[0\] is of type int"),
        ((None,), "not a sequence"),
        ((pd.DataFrame({"text": ["a"]}),), "one column"),
    ],
)
def test_wrong_arguments(fast_model, arguments, message):
    with pytest.raises(senti_tf.UserError, match=message):
        fast_model.predict(*arguments)


def edit_manifest(folder, **changes):
    path = folder / "assets.extra/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def zero_out(path):
    path.write_bytes(bytes(path.stat().st_size))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda folder: shutil.rmtree(folder / "assets.extra"), "not a senti-tf model"),
        (lambda folder: edit_manifest(folder, format_version=99, new=1), "Upgrade senti-tf"),
        (lambda folder: (folder / "assets.extra/manifest.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "assets/vocabulary.tsv").write_text("a\t0\n"), "damaged"),
        (lambda folder: zero_out(folder / "saved_model.pb"), "damaged"),
        (lambda folder: zero_out(next(folder.glob("variables/*.data*"))), "damaged"),
    ],
)
def test_unusable_folders_are_refused(fast_model, tmp_path, harm, message):
    harm(shutil.copytree(fast_model.path, tmp_path / "3"))
    with pytest.raises(senti_tf.UserError, match=message):
        senti_tf.load(tmp_path)


def test_the_serving_check_passes_a_bundled_model_but_not_wrong_answers(model, tmp_path):
    right = model.predict(PROBES["text"]).probabilities

    def check(probabilities):
        case = {"inputs": {"text": PROBES["text"]}, "probabilities": probabilities.tolist()}
        serving_check.check(model.path, {"serving_default": case})

    check(right)
    with pytest.raises(SystemExit, match="differs from the trained models"):
        check(right + 1e-4)
