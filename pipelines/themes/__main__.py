"""Prints how good the themes of `summarize --themes` are, and how surely it finds a burst.

python -m pipelines.themes --data=DIR --model=default
"""

import itertools
import logging
import random
import sys
from pathlib import Path

from absl import flags as absl_flags

import senti_tf
from pipelines.markdown import print_table
from pipelines.themes import aspects, bursts
from senti_tf.cli.flags import define_model_flag
from senti_tf.cli.main import run_command
from senti_tf.datasets.labelled import read_texts


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    absl_flags.DEFINE_string("data", None, "Holds domains/ and unlabelled/.", flags, required=True)
    absl_flags.DEFINE_list("splits", ["dev", "test"], "Of the aspect corpora, joined.", flags)
    absl_flags.DEFINE_list(
        "texts", ["support", "tweets_2020"], "Those of unlabelled/ to plant bursts in.", flags
    )
    absl_flags.DEFINE_integer("rows_a_day", 1000, "In the bursts' files.", flag_values=flags)
    absl_flags.DEFINE_integer("days", 7, "Fewer, if the texts run out.", flag_values=flags)
    absl_flags.DEFINE_integer("draws", 100, "With a burst, and again without.", flag_values=flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    logging.getLogger("senti_tf").setLevel(logging.WARNING)
    model, folder = senti_tf.load(flags.model), Path(flags.data)
    rows = []
    for name, examples in aspects.corpora(folder, flags.splits).items():
        marks = aspects.top_themes(examples, model)
        shares = [sum(n >= least for n in marks.values()) / aspects.TOP for least in (1, 3)]
        others = ", ".join(topic.partition("|")[0] for topic, n in marks.items() if not n)
        rows.append([name, *map("{:.0%}".format, shares), others])
    print_table(["Top 20 themes", "Marked as an aspect", "Three times or more", "Never"], rows)

    rows, draw = [], random.Random(0)
    for name in flags.texts if flags.draws else ():
        texts = list(read_texts(folder / f"unlabelled/{name}.jsonl.gz"))
        days = min(flags.days, len(texts) // flags.rows_a_day)
        size = days * flags.rows_a_day
        missed, alarms = [], 0
        for word in itertools.islice(itertools.cycle(bursts.COMPLAINTS), flags.draws):
            if not bursts.is_found(draw.sample(texts, size), days, word, model, draw):
                missed.append(word)
            shuffled = bursts.dated(draw.sample(texts, size), days, draw)
            alarms += bool(bursts.changes(shuffled, model))
        rates = 1 - len(missed) / flags.draws, alarms / flags.draws
        misses = ", ".join(f"{word} {missed.count(word)}" for word in dict.fromkeys(missed))
        rows.append([name, str(days), *map("{:.0%}".format, rates), misses])
    print_table(["Texts", "Days", "Bursts found", "Alarms with no burst", "Missed"], rows)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
