"""What each way of scoring makes of a text that the graph marks."""

import csv
import io
import pickle
from pathlib import Path

import numpy as np
import pytest

import senti_tf
from senti_tf.cli.main import main
from senti_tf.sklearn import SentimentClassifier

FINNISH = ["Tämä kauppa on todella huono ja kallis", "Minä pidän tästä kaupasta todella paljon"]
TEXTS = ["I love this shop", FINNISH[0], "The shop is awful", FINNISH[1]]
LABELS = ["positive", "negative", "negative", "positive"]
FORMAT_1 = Path(__file__).parents[1] / "export/released_formats/format_1"


def test_python_withholds_unless_asked(fast_model):
    result = fast_model.predict([*TEXTS[:2], None], "shop")
    assert result.labels == ["positive", None, None]
    assert result.other_language.tolist() == [False, True, False]
    assert np.isnan([*result.probabilities[1], result.scores[1], result.known[1]]).all()
    assert np.isnan(fast_model.predict_members(TEXTS)["cnn"][:, 0]).tolist() == [False, True] * 2
    assert [bool(words) for words in fast_model.explain(TEXTS)] == [True, False] * 2

    anyway = pickle.loads(pickle.dumps(fast_model.for_any_language()))
    for result in (anyway.predict(TEXTS), fast_model.predict(TEXTS, any_language=True)):
        assert None not in result.labels
        assert result.other_language.tolist() == [False, True] * 2
    assert all(anyway.explain(TEXTS))


def test_an_english_text_is_explained_whatever_its_parts_look_like(fast_model):
    (words,) = fast_model.explain(["the pollo con arroz y frijoles was very good indeed"])
    assert np.isfinite([effect for _, effect in words]).all()


def test_the_signatures_give_finite_numbers_and_an_empty_label(fast_model):
    columns = {"text": TEXTS[:2], "topic": ["shop", "shop"]}
    for signature, anyway in [("serving_default", "any_language"), ("topic", "topic_any_language")]:
        outputs = fast_model.run(signature, columns)
        assert outputs["label"].tolist() == [b"positive", b""]
        assert np.isfinite(outputs["probabilities"]).all()
        assert all(fast_model.run(anyway, columns)["label"])
        assert all(fast_model.for_any_language().run(signature, columns)["label"])


def test_predict_leaves_the_cells_empty_and_counts_them(saved, capsys):
    path = saved("posts.txt", "\n".join(TEXTS))
    main(["predict", str(path), "--model=fast"])
    out, err = capsys.readouterr()
    row = list(csv.DictReader(io.StringIO(out)))[1]
    assert {row[name] for name in ("sentiment", "score", "p_neutral", "known")} == {""}
    assert row["other_language"].lower() == "true"
    assert row["language"] == "fi"
    assert "2 row(s) with a text in another language" in err

    main(["predict", str(path), "--model=fast", "--any_language"])
    assert all(row["sentiment"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out)))


def test_evaluate_leaves_them_out_and_counts_them(fast_model):
    scored = senti_tf.evaluate(TEXTS, fast_model, labels=LABELS).to_dict()
    assert (scored["n"], scored["other_language"], scored["accuracy"]) == (2, 2, 1)
    scored = senti_tf.evaluate(TEXTS, fast_model, labels=LABELS, any_language=True).to_dict()
    assert (scored["n"], scored["other_language"]) == (4, 0)
    with pytest.raises(senti_tf.UserError, match="--any_language"):
        senti_tf.evaluate(TEXTS[1::2], fast_model, labels=LABELS[1::2])


def test_summaries_leave_them_out_and_count_them(fast_model):
    def counts(data, *model, **options):
        summary = senti_tf.summarize(data, *model, **options).to_dict()
        return summary["n"], summary["other_language"]

    assert counts(TEXTS, fast_model) == (2, 2)
    assert counts(TEXTS, fast_model, topics=["shop", "kauppa"]) == (2, 1)
    assert counts(TEXTS, fast_model, any_language=True) == (4, 0)
    with pytest.raises(senti_tf.UserError, match=r"all 2 text\(s\)"):
        counts(TEXTS[1::2], fast_model)

    stored = fast_model.predict(TEXTS).to_pandas().assign(text=TEXTS)
    assert counts(stored) == (2, 2)
    with pytest.raises(senti_tf.UserError, match="Pass --model"):
        counts(stored, any_language=True)


def test_the_classifier_falls_back_on_the_prior():
    classifier = SentimentClassifier("fast", fine_tune=False)
    classifier.fit(TEXTS, ["positive", "negative", "negative", "negative"])
    with pytest.warns(UserWarning, match=r"2 text\(s\) are in another language"):
        np.testing.assert_allclose(classifier.predict_proba(TEXTS)[1], [0.75, 0.25])
    assert classifier.set_params(any_language=True).predict_proba(TEXTS)[1, 0] != 0.75


def test_an_older_model_answers_for_every_text():
    old = senti_tf.load(FORMAT_1).predict(TEXTS)
    assert None not in old.labels
    assert not old.other_language.any()
    with pytest.raises(senti_tf.UserError, match="does not read alternatives"):
        senti_tf.summarize(TEXTS, FORMAT_1, topics="shop|kauppa")
