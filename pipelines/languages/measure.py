"""Prints the share of texts that a model withholds, in other languages and in English.

Usage: python -m pipelines.languages.measure --data=DIR [--model=M]

DIR holds probes/*.jsonl.gz, domains/*.test.jsonl.gz and semeval/. See docs/languages.md.
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from absl import flags as absl_flags

import senti_tf
from pipelines import markdown
from senti_tf.cli.flags import define_model_flag
from senti_tf.cli.main import run_command
from senti_tf.datasets.labelled import read_texts


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string("data", None, "The corpora.", required=True, flag_values=flags)
    define_model_flag(flags)


def _column(path: Path, name: str) -> list[str]:
    with gzip.open(path) as lines:
        return [json.loads(line)[name] for line in lines]


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    data, model = Path(flags.data), senti_tf.load(flags.model)
    others = data / "probes/other_languages.jsonl.gz"
    foreign = model.predict(_column(others, "text")).other_language
    languages = np.array(_column(others, "lang"))
    withheld = {str(code): foreign[languages == code] for code in np.unique(languages)}
    withheld |= {"Other languages": foreign, "Their half that tuned nothing": foreign[1::2]}

    paths = sorted({*data.glob("probes/*.gz"), *data.glob("domains/*.test.jsonl.gz")} - {others})
    texts = {path.name: _column(path, "text") for path in paths}
    texts |= {path.name: [*read_texts(path)] for path in sorted(data.glob("semeval/SemEval2017*"))}
    english = {name: model.predict(rows).other_language for name, rows in texts.items()}
    withheld |= english | {"English": np.concatenate(list(english.values()))}
    rows = [[name, f"{len(marks):,}", f"{marks.mean():.2%}"] for name, marks in withheld.items()]
    markdown.print_table(["Texts", "Rows", "Withheld"], rows)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
