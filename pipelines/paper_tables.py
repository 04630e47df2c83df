"""Trains the paper's variants on several seeds, and prints the results as Markdown tables.

Usage: python -m pipelines.paper_tables --semeval=DIR --distant=FILE --embeddings=FILE --run_dir=DIR

Each run is what one `senti-tf train` command does under the 2016 protocol, and is cached in
<run_dir>/seed-N. Any config flag of that command applies to every variant.
"""

import sys
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.main import run_command
from senti_tf.cli.train import config_changes, define_config_flags
from senti_tf.data.semeval_files import file_names
from senti_tf.errors import UserError
from senti_tf.stages.request import Request, choose_config

METRICS = {"A": "f1_pn", "B": "recall"}
# By task and name: a preset and changes to it. The others are compared with each task's first.
VARIANTS: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "A": {"paper": ("paper", {}), "published": ("published", {})},
    "B": {
        "paper": ("paper", {}),
        # Rows without topics are weighed by `balance`, so it takes `topic_balance`'s value.
        "no_topic": ("paper", {"use_topics": False, "balance": 1.0}),
        "published": ("published", {}),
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
    absl_flags.DEFINE_integer("seeds", 5, "Seeds 1 to this.", lower_bound=1, flag_values=flags)
    for name, every in {"tasks": [*VARIANTS], "variants": [*VARIANTS["B"]]}.items():
        about = f"Which of the {name} to run. Repeat the flag for more."
        absl_flags.DEFINE_multi_enum(name, every, every, about, flag_values=flags)
    define_config_flags(flags)


def _request(flags: absl_flags.FlagValues, task: str, variant: str, seed: int) -> Request:
    preset, changes = VARIANTS[task][variant]
    train, val, test = (
        [str(Path(flags.semeval, name)) for name in file_names("2016", task, split)]
        for split in ("train", "validation", "test")
    )
    config = choose_config(preset, None, config_changes(flags) | changes | {"seed": seed})
    distant = flags.distant if task == "A" else None
    return Request(config, train, val, test, distant, embeddings=flags.embeddings)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if flags.seed is not None:
        raise UserError("This program runs several seeds. Give --seeds in place of --seed.")

    from pipelines import comparison
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    def one_run(task: str, variant: str, seed: int) -> comparison.Run:
        run_dir = Path(flags.run_dir, f"seed-{seed}").expanduser()
        with exclusive(run_dir):
            candidate = Pipeline(_request(flags, task, variant, seed), run_dir).run()
        return comparison.score_run(candidate, METRICS[task])

    for task in flags.tasks:
        runs = {
            variant: [one_run(task, variant, seed + 1) for seed in range(flags.seeds)]
            for variant in VARIANTS[task]
            if variant in flags.variants
        }
        if runs:
            print(f"## Task {task}, {METRICS[task]}\n")
            comparison.print_tables(runs)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
