"""What the multilingual teacher learns from."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from pipelines.bundled.gold import Gold
from pipelines.languages.corpora import UMSAB
from pipelines.teaching.rows import Lesson

# A CPU has time for some 40,000 rows. Posts come first: they are where a teacher leads a student.
_ROWS = dict.fromkeys(UMSAB, 1_800) | {
    "umsab_hi": 600,
    "afrisenti_pt": 1_000,
    "arsarcasm2": 1_500,
    "sb10k_de": 1_200,
    "politicians_de": 400,
    "rusentitweet": 2_500,
    "sentirueval_ru": 1_000,
    "tweets_tr": 1_000,
    "weibo_covid_zh": 1_200,
    "ecosent_nl": 1_200,
    "smsa_id": 1_500,
    "emot_id": 400,
    "prdect_id": 600,
    "ecommerce_tr": 1_200,
    "restaurants_fr": 700,
    "reviews_ar": 600,
    "amazon_binary_ja": 800,
    "shopping_zh": 800,
    "waimai_zh": 500,
    "nsmc_ko": 800,
    # English holds the convention, and has the neutral sentences that reviews with stars lack.
    "semeval": 3_000,
    "dynasent_r1": 2_700,
    "written": 6_000,
}
_LONGEST_BYTES = 400


def lessons(gold: Gold, seed: int) -> Iterator[Lesson]:
    """Short rows with no topic. Students learn topics from gold rows and from their start."""
    written = list(itertools.chain(*gold.english_written.values()))
    sources: dict[str, list[Any]] = {**gold.english, "written": written, **gold.native}
    chance = random.Random(seed)
    for name, count in _ROWS.items():
        short = [r for r in sources[name] if not r.topic and len(r.text.encode()) <= _LONGEST_BYTES]
        for row in chance.sample(short, min(count, len(short))):
            yield Lesson(name, row.text, "", row.label)
