"""Prints how well a topic is judged in the middle of a long review that leans the other way.

Usage: python -m pipelines.buried_topics --data=DIR [--models=default,fast]

Each positive or negative row of the television probe is put between two long reviews of the other
polarity, from the Yelp probe.
"""

import random
import sys
from pathlib import Path

import numpy as np
from absl import flags as absl_flags

import senti_tf
from pipelines import corpora
from pipelines.markdown import print_table
from senti_tf.cli.main import run_command

_OPPOSITE = {"negative": "positive", "positive": "negative"}


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string("data", None, "The corpora.", flags, required=True)
    absl_flags.DEFINE_list("models", ["default", "fast"], "Names or folders.", flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    data, chance = Path(flags.data), random.Random(0)
    rows = [row for row in corpora.probe(data, "tv_aspects") if row.label in _OPPOSITE]
    reviews = corpora.probe(data, "long_reviews")
    around = {
        label: [r.text for r in reviews if r.label == _OPPOSITE[label]] for label in _OPPOSITE
    }
    buried = [f" {row.text} ".join(chance.sample(around[row.label], 2)) for row in rows]
    topics, is_positive = [row.topic for row in rows], [row.label == "positive" for row in rows]

    def accuracies(name: str) -> list[str]:
        model = senti_tf.load(name)
        results = (model.predict(texts, topics) for texts in ([row.text for row in rows], buried))
        return [f"{np.mean((np.asarray(r.scores) > 0) == is_positive):.3f}" for r in results]

    print_table(["Model", "Alone", "In a long review"], [[n, *accuracies(n)] for n in flags.models])


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
