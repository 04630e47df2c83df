"""Sets the complaint themes of `summarize` beside plain c-TF-IDF's, judged by labels neither saw.

python -m pipelines.themes --data=DIR --model=default
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from absl import flags as absl_flags
from sklearn.feature_extraction.text import CountVectorizer

import senti_tf
from pipelines.markdown import print_table
from pipelines.themes.program import corpus, define_flags, start
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.themes import at_large

__all__ = ["define_flags", "run"]
TOP = 10
# Their training rows are among the text at large, so only the others are used.
_ASPECTS = {"MAMS, English": "domains/mams", "OATS, English": "domains/oats"}
_ASPECTS |= {f"M-ABSA, {code}": f"languages/gold/mabsa_{code}" for code in ("de", "es")}
_PROBES = {f"SemEval-2016, {code}": f"languages/probes/semeval16_{code}" for code in ("fr", "ru")}


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    model, data = start(flags)
    questions = pd.read_csv(data / "user_files/banking77_train.csv")
    rows = []
    for method, themes in _methods(questions["text"], model, "en"):
        intents = [questions["category"][mentions].value_counts() for mentions in themes.values()]
        purity = np.mean([counts.iloc[:3].sum() / counts.sum() for counts in intents])
        covered = len({counts.index[0] for counts in intents})
        rows.append([method, f"{purity:.0%}", str(covered), _names(themes)])
    print_table(
        ["Banking77", "Posts in a theme's three main intents", "Intents led", "Themes"], rows
    )

    rows = []
    for name, marked in _aspect_corpora(data):
        texts = marked["text"].drop_duplicates().reset_index(drop=True)
        complaints = marked[marked["label"] == "negative"]
        complains = texts.isin(complaints["text"]).to_numpy()
        language = marked["lang"].iloc[0] if "lang" in marked else "en"
        for method, themes in _methods(texts, model, language):
            marks = complaints["topic"].str.casefold().value_counts()
            are_aspects = sum(marks.reindex(topic.split("|")).sum() >= 2 for topic in themes)
            share = np.mean([complains[mentions].mean() for mentions in themes.values()] or [0])
            figures = [f"{are_aspects} of {len(themes)}", f"{share:.0%}", f"{complains.mean():.0%}"]
            rows.append([name, method, *figures, _names(themes)])
    header = ["Aspects", "Method", "Marked as complained of", "Their posts complain", "All posts"]
    print_table([*header, "Themes"], rows)


def _aspect_corpora(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, stem in _ASPECTS.items():
        yield name, pd.concat([corpus(data, f"{stem}.{split}") for split in ("dev", "test")])
    for name, stem in _PROBES.items():
        yield name, corpus(data, stem)


def _methods(
    texts: pd.Series, model: Predictor, language: str
) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    """Each method's top themes, with the texts that mention them."""
    table = senti_tf.summarize(texts, model, themes=True, any_language=True).to_pandas()
    labels = np.array(model.predict(texts, any_language=True).labels)
    known = at_large.table(language)
    for method, topics in {
        "senti-tf": table["topic"][table["kind"] == "complaint"].tolist(),
        "c-TF-IDF": c_tf_idf(texts, labels, []),
        "c-TF-IDF, stop words": c_tf_idf(texts, labels, known.index[known["is_everyday"]].tolist()),
    }.items():
        yield method, {t: model.tokenize(texts, t).topic_mentioned for t in topics[:TOP]}


def c_tf_idf(texts: pd.Series, labels: np.ndarray, stop_words: list[str]) -> list[str]:
    """The negative class's words, by BERTopic's formula (Grootendorst 2022)."""
    counter = CountVectorizer()
    counts, words = counter.fit_transform(texts), counter.get_feature_names_out()
    by_class = {label: np.ravel(counts[labels == label].sum(0)) for label in set(labels)}
    totals = np.sum(list(by_class.values()), 0)
    weights = by_class["negative"] * np.log(1 + totals.sum() / len(by_class) / totals)
    return [word for word in words[np.argsort(-weights)][:1000] if word not in stop_words]


def _names(themes: dict[str, np.ndarray]) -> str:
    return ", ".join(topic.partition("|")[0] for topic in themes)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
