"""Counts how common words and phrases are in negative and in positive text, by language.

python -m pipelines.themes.at_large --data=DIR

It writes senti_tf/summaries/themes/at_large.parquet, which holds frequencies and no text.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import wordfreq
from absl import flags as absl_flags

from pipelines.corpora import domain_file
from pipelines.themes.program import define_flags, start
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.themes.at_large import FILE, LABELS, RAREST
from senti_tf.summaries.themes.terms import Terms

__all__ = ["define_flags", "run"]
ENGLISH = (
    *("amazon_mds", "cebab", "dynasent_r1", "github_gold", "goemotions", "imdb_edits"),
    *("newsmtsc", "oats", "senti4sd", "sst", "tweet_sent_extraction"),
)
_BYTES_A_SOURCE = 500_000
_EVERYDAY, _EVERYDAY_EVERYWHERE, _EVERYDAY_SOMEWHERE = 4e-4, 5e-4, 5e-3  # frequencies
_LEAST_TEXTS, _LEAST_POSTS, _SPREAD = 300, 2, 4


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    (model, data), tables = start(flags), []
    for language, sources in sorted(_sources(data).items()):
        tables.append(frequencies(model, language, sources).assign(language=language))
        print(f"{language}: {len(sources['negative'])} source(s), {len(tables[-1]):,} terms")
    pd.concat(tables).to_parquet(FILE, index=False, compression="zstd", compression_level=19)


def _sources(data: Path) -> dict[str, dict[str, list[list[str]]]]:
    """By language and label, each corpus's training rows. Everyday sentences count for both."""
    paths = [domain_file(data, name, "train") for name in ENGLISH]
    paths += sorted([*data.glob("languages/gold/*.train.*"), *data.glob("languages/parallel/*")])
    found: dict[str, dict[str, list[list[str]]]] = {}
    for path in paths:
        rows = pd.read_json(path, lines=True, dtype=False)
        language = rows["lang"].iloc[0] if "lang" in rows else "en"
        for label in LABELS:
            if path.parent.name == "parallel":  # M-ABSA's reviews are among the corpora already.
                texts = rows["text"][~rows["source"].str.contains("absa", case=False)]
            else:
                texts = rows["text"][rows["label"] == label]
            texts = texts.drop_duplicates().sample(frac=1, random_state=0)
            texts = texts[texts.str.encode("utf-8").str.len().cumsum() < _BYTES_A_SOURCE]
            if len(texts) >= _LEAST_TEXTS:
                found.setdefault(language, {}).setdefault(label, []).append(texts.tolist())
    return found


def frequencies(
    model: Predictor, language: str, sources: dict[str, list[list[str]]]
) -> pd.DataFrame:
    """The larger of wordfreq's, and the mean over the sources but the one that has it most.

    So the subject of one corpus, such as `waiter`, stays rare. A word that most sources have,
    such as `try`, counts several times over.
    """
    listed = pd.Series(wordfreq.get_frequency_dict(language, "small"))
    general = listed[~listed.index.str.contains(r"[\d'.]")]
    by_source = {
        label: pd.concat([_counted(model, t) for t in sources[label]], axis=1) for label in LABELS
    }
    spellings = general.index.union(by_source["negative"].index).union(by_source["positive"].index)
    general = general.reindex(spellings, fill_value=0)
    found = pd.DataFrame({"is_everyday": general > _EVERYDAY})
    for label, table in by_source.items():
        rising = np.sort(table.reindex(spellings).fillna(0).to_numpy(), 1)
        spread = _SPREAD * np.quantile(rising, 0.35, axis=1, method="lower") * (rising.shape[1] > 1)
        usual = rising[:, : max(1, rising.shape[1] - 1)].mean(1)
        found[label] = np.max([general, usual, spread], 0).astype(np.float16).astype(np.float32)
        # wordfreq cuts some languages into other words than the model does.
        found["is_everyday"] |= (rising[:, -1] > _EVERYDAY_SOMEWHERE) & (general < RAREST)
        found["is_everyday"] |= rising[:, 0] > _EVERYDAY_EVERYWHERE
    # "Can't" is also written "cant" and "can t".
    negations = listed.index[listed.index.str.endswith("n't")]
    pieces = [piece for word in negations for piece in (word.replace("'", ""), word[:-2], "t")]
    found["is_everyday"] |= spellings.isin([*pieces, "cannot"] if pieces else [])
    found["is_everyday"] &= spellings != " "
    found = found[
        (found[list(LABELS)].max(axis=1) > RAREST) | found["is_everyday"] | (spellings == " ")
    ]
    return found.rename_axis("spelling").reset_index()


def _counted(model: Predictor, texts: list[str]) -> pd.Series:
    """With " " for what a phrase would have, had it just been common enough to be counted."""
    terms = Terms(model.tokenize(texts), least_posts=_LEAST_POSTS)
    counts = terms.spellings.groupby("spelling")["size"].sum()
    return pd.concat([counts, pd.Series({" ": _LEAST_POSTS / _SPREAD})]) / terms.lengths.sum()


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
