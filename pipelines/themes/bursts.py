"""Deals real texts out over days at random, and may plant a model-written complaint in one."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

import senti_tf
from senti_tf.summaries.findings import Finding

if TYPE_CHECKING:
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


def dated(texts: list[str], days: int, draw: random.Random) -> dict[str, list[str]]:
    dates = [f"2024-03-{1 + row % days:02}" for row in range(len(texts))]
    return {"text": draw.sample(texts, len(texts)), "date": dates}


def changes(columns: dict[str, list[str]], model: Predictor) -> list[Finding]:
    return list(senti_tf.summarize(columns, model, themes=True).changes)


def is_found(texts: list[str], days: int, word: str, model: Predictor, draw: random.Random) -> bool:
    """Whether a change names the day of the burst, and a theme with its word."""
    columns, day = dated(texts, days, draw), draw.randrange(days)
    rows = range(day, len(texts), days)
    for row in draw.sample(rows, round(PLANTED_SHARE * len(rows))):
        parts = _OPENINGS, COMPLAINTS[word].split("|"), _ENDINGS
        columns["text"][row] = "".join(map(draw.choice, parts))
    return any(
        columns["date"][day] in change.periods and word in cause.topic.replace(" ", "|").split("|")
        for change in changes(columns, model)
        for cause in change.themes
    )
