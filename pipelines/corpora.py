"""The labelled corpora beside SemEval, in a data folder laid out as docs/bundled_models.md says."""

from pathlib import Path

from senti_tf.datasets.labelled import Example, open_labelled

CLASSES = ("negative", "neutral", "positive")
SCOREBOARD_DOMAINS = (
    *("dynasent_r1", "dynasent_r2", "sst", "goemotions", "github_gold"),
    *("mams", "newsmtsc", "sentfin"),
)
DOMAINS = (
    *SCOREBOARD_DOMAINS,
    *("sst_phrases", "tweet_sent_extraction", "senti4sd", "cebab", "amazon_mds", "imdb_edits"),
    *("oats", "tsa_md", "cebab_aspect"),
)
# No model learns from these, so they show what happens on text of another kind.
PROBES = (
    *("tweets", "long_reviews", "dialogue", "translated_reviews", "finance"),
    *("course_aspects", "tv_aspects"),
)


def domain_file(data: Path, name: str, split: str) -> Path:
    """`split` is train, dev or test."""
    return data / "domains" / f"{name}.{split}.jsonl.gz"


def probe_file(data: Path, name: str) -> Path:
    return data / "probes" / f"{name}.jsonl.gz"


def domain(data: Path, name: str, split: str) -> list[Example]:
    return list(open_labelled(domain_file(data, name, split)))


def probe(data: Path, name: str) -> list[Example]:
    return list(open_labelled(probe_file(data, name)))
