"""Trains the paper's variants under the 2016 protocol, and prints its tables as Markdown.

Usage: python -m pipelines.paper_tables --semeval=DIR --distant=FILE --embeddings=FILE --run_dir=DIR

Any config flag of `senti-tf train` applies to every variant. Variants share cached stages.
"""

import sys
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.main import run_command
from senti_tf.cli.train import config_changes, define_config_flags

_PUBLISHED = {
    "selection_metric": "auto",
    "cnn_vector_std": 0.0,
    "lstm_warm_rate_scale": 1.0,
    "topic_balance": 0.0,
    "topic_scale": 1.0,
}
# name -> changes to the paper preset. Each task's first variant is the system itself.
VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "A": {"pretrained": {}, "not pretrained": {"distant": None}, "as published": _PUBLISHED},
    "B": {
        "topic": {},
        "no topic": {"use_topics": False, "balance": 1.0},
        "topic, selected on F1-PN": {"selection_metric": "f1_pn"},
        "topic, as published": _PUBLISHED,
    },
}


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "semeval": "The folder of SemEval files.",
        "distant": "Emoticon-labelled tweets for task A.",
        "embeddings": "A word2vec or GloVe file, or a gensim-data name.",
        "run_dir": "The folder for cached stages and TensorBoard logs.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    absl_flags.DEFINE_list("tasks", list(VARIANTS), "A, B or both.", flag_values=flags)
    define_config_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    from pipelines import comparison
    from senti_tf.datasets.semeval_files import file_names
    from senti_tf.stages.request import Request, choose_config
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    with exclusive(Path(flags.run_dir)):
        for task in flags.tasks:
            train, val, test = (
                tuple(str(Path(flags.semeval, name)) for name in file_names("2016", task, split))
                for split in ("train", "validation", "test")
            )
            runs = {}
            for name, variant in VARIANTS[task].items():
                changes = config_changes(flags) | variant
                distant = changes.pop("distant", flags.distant if task == "A" else None)
                config = choose_config("paper", None, changes)
                request = Request(config, train, val, test, distant, embeddings=flags.embeddings)
                runs[name] = comparison.Run.of(Pipeline(request, Path(flags.run_dir)).run())
            print(f"## Task {task}\n")
            comparison.print_tables(runs, "f1_pn" if task == "A" else "recall")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
