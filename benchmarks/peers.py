"""The light peers, each a function from raw texts to labels."""

from pathlib import Path

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.bench import Bench
from benchmarks.timing import Scorer
from pipelines.scoreboard import peers
from pipelines.scoreboard.peers import FASTTEXT_PREFIX, fasttext_line, vader_label


def tuned_fasttext(bench: Bench) -> Scorer:
    """The very model whose accuracy the scoreboard gives."""
    model = peers.tuned_fasttext(Path(bench.settings.data), Path(bench.settings.fasttext))

    def score(texts: list[str]) -> list[str]:
        labels, _ = model.predict([fasttext_line(text) for text in texts])
        return [best.removeprefix(FASTTEXT_PREFIX) for (best,) in labels]

    return score


def vader(_: Bench) -> Scorer:
    analyzer = SentimentIntensityAnalyzer()
    return lambda texts: [vader_label(analyzer.polarity_scores(text)["compound"]) for text in texts]


def tf_idf(bench: Bench) -> Scorer:
    return joblib.Memory(bench.cache, verbose=0).cache(_fit_tf_idf)(*bench.train).predict


def _fit_tf_idf(texts: list[str], labels: list[str]) -> Pipeline:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
    )
    classifier = LogisticRegression(class_weight="balanced", max_iter=300)
    return make_pipeline(features, classifier).fit(texts, labels)
