"""What the measuring programs share: their flags, and how they read a corpus."""

import logging
from pathlib import Path

import pandas as pd
from absl import flags as absl_flags

import senti_tf
from senti_tf.cli.flags import define_model_flag
from senti_tf.inference.predictor import Predictor


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    absl_flags.DEFINE_string("data", None, "The folder of corpora.", flags, required=True)


def start(flags: absl_flags.FlagValues) -> tuple[Predictor, Path]:
    logging.getLogger("senti_tf").setLevel(logging.WARNING)
    return senti_tf.load(flags.model), Path(flags.data)


def corpus(data: Path, name: str) -> pd.DataFrame:
    return pd.read_json(data / f"{name}.jsonl.gz", lines=True, dtype=False)


def app_reviews(data: Path, app: str) -> pd.DataFrame:
    """With the columns text, stars and date. `app` is "threads" or "duolingo"."""
    names = {"review_description": "text", "rating": "stars", "review_date": "date"}
    names |= {"content": "text", "score": "stars", "at": "date"}
    (path,) = data.glob(f"user_files/{app}_reviews.csv*")
    return pd.read_csv(path).rename(columns=names).dropna(subset="text")
