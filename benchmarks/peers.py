"""The light peers, each a function from raw texts to labels."""

import re

import fasttext
import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.bench import Bench
from benchmarks.timing import Scorer

_TOKEN = re.compile(r"\w+|[^\w\s]")
_FASTTEXT_PREFIX = "__label__"
_VADER_THRESHOLD = 0.05  # its authors' recommendation


def fasttext_bigrams(bench: Bench) -> Scorer:
    def prepare(text: str) -> str:
        return " ".join(_TOKEN.findall(text.lower()))

    path = bench.scratch / "fasttext.txt"
    rows = zip(*bench.train, strict=True)
    path.write_text(
        "".join(f"{_FASTTEXT_PREFIX}{label} {prepare(text)}\n" for text, label in rows), "utf-8"
    )
    model = fasttext.train_supervised(str(path), wordNgrams=2, thread=1, verbose=0)

    def score(texts: list[str]) -> list[str]:
        labels, _ = model.predict([prepare(text) for text in texts])
        return [best.removeprefix(_FASTTEXT_PREFIX) for (best,) in labels]

    return score


def vader() -> Scorer:
    analyzer = SentimentIntensityAnalyzer()

    def label(text: str) -> str:
        compound = analyzer.polarity_scores(text)["compound"]
        if abs(compound) < _VADER_THRESHOLD:
            return "neutral"
        return "positive" if compound > 0 else "negative"

    return lambda texts: [label(text) for text in texts]


def tf_idf(bench: Bench) -> Scorer:
    return joblib.Memory(bench.cache, verbose=0).cache(_fit_tf_idf)(*bench.train).predict


def _fit_tf_idf(texts: list[str], labels: list[str]) -> Pipeline:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
    )
    classifier = LogisticRegression(class_weight="balanced", max_iter=300)
    return make_pipeline(features, classifier).fit(texts, labels)
