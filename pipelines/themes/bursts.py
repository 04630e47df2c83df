"""Deals real texts out over days at random, plants a model-written complaint in one, and seeks it.

python -m pipelines.themes.bursts --data=DIR --model=fast
"""

import itertools
import random
import sys

from absl import flags as absl_flags

import senti_tf
from pipelines.markdown import print_table
from pipelines.themes import program
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor

PLANTED_SHARE = 0.03
# By the word that has to be found. Some are themes of the texts already, and some are new to them.
COMPLAINTS = {
    "wifi": "wifi is down again|the wifi keeps dropping|no wifi for an hour now",
    "refund": "still no refund after three weeks|you never sent my refund|refund refused again",
    "password": "my password stopped working|cannot reset the password|password reset is broken",
    "parcel": "my parcel arrived crushed|the parcel never turned up|you lost another parcel",
    "battery": "the battery dies by noon|battery drains so fast now|my battery has swollen",
    "checkout": "checkout freezes every time|the checkout is broken|got an error at checkout",
    "voucher": "my voucher was rejected|the voucher does not work|voucher expired a day early",
    "app": "the app crashes on opening|app will not load|your app logged me out again",
    "driver": "the driver was rude to me|driver never showed up|your driver left it in the rain",
    "invoice": "the invoice is wrong|got the same invoice twice|my invoice has extra items",
}
_OPENINGS = ["", "", "Ugh, ", "Hello, ", "Seriously? ", "Not happy: ", "@support "]
_ENDINGS = ["", "", ".", "!", ", please sort it out", ". Useless", ", can anyone help?"]
# A corpus of unlabelled/, the days, and the rows a day.
_FILES = [
    ("support", 7, 1000),
    ("support", 7, 500),
    ("tweets_2020", 3, 1000),
    ("tweets_2020", 7, 500),
]


def define_flags(flags: absl_flags.FlagValues) -> None:
    program.define_flags(flags)
    absl_flags.DEFINE_integer("draws", 50, "Of each file.", flag_values=flags)


def is_found(texts: list[str], days: int, word: str, model: Predictor, draw: random.Random) -> bool:
    """Whether a change names the day of the burst, and a theme with its word."""
    dates, day = [f"2024-03-{1 + row % days:02}" for row in range(len(texts))], draw.randrange(days)
    rows = range(day, len(texts), days)
    for row in draw.sample(rows, round(PLANTED_SHARE * len(rows))):
        texts[row] = "".join(map(draw.choice, (_OPENINGS, COMPLAINTS[word].split("|"), _ENDINGS)))
    return any(
        dates[day] in change.periods and word in cause.topic.replace(" ", "|").split("|")
        for change in senti_tf.summarize({"text": texts, "date": dates}, model, themes=True).changes
        for cause in change.themes
    )


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    (model, data), draw, rows = program.start(flags), random.Random(0), []
    for name, days, rows_a_day in _FILES:
        texts = program.corpus(data, f"unlabelled/{name}")["text"].tolist()
        words = itertools.islice(itertools.cycle(COMPLAINTS), flags.draws)
        missed = [
            w
            for w in words
            if not is_found(draw.sample(texts, days * rows_a_day), days, w, model, draw)
        ]
        misses = ", ".join(f"{word} {missed.count(word)}" for word in dict.fromkeys(missed))
        rows.append(
            [name, str(days), f"{rows_a_day:,}", f"{1 - len(missed) / flags.draws:.0%}", misses]
        )
    print_table(["Texts", "Days", "Rows a day", "Bursts found", "Missed"], rows)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
