"""Prints a CSV of model-written posts about four made-up airlines, to try `summarize` on.

python -m pipelines.example_posts [MONTH]

In March, Norland is the worst, and loses bags all month. On the 12th Bluejet's app breaks, and from
the 18th Skylark charges a new fee. By April the bags are mended, and Tern Air's wifi fails.
"""

import csv
import random
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta

# By subject: complaints, plain statements and praise.
_POSTS = {
    "bag": (
        "You lost my bag|My bag came back broken|Still no sign of my bag|My bags never arrived|"
        "Nobody can find my luggage|You lost my luggage|My luggage came back broken",
        "Can I add a bag to my booking?|Is my bag checked through?",
        "My bag was already there, nice work",
    ),
    "delay": (
        "Another delay and not one word about it|Delayed again, so I will miss my meeting|"
        "Sick of these delays|This delay has ruined my day|Stuck here with an endless delay",
        "Is there a delay on the evening service?",
        "Made up for the delay, thank you",
    ),
    "refund": (
        "Still chasing my refund|My refund never came|You refused my refund for no reason|"
        "Why is my refund taking so long?|No refund and no answer",
        "Where is the form for a refund?",
        "Got my refund the same day, very impressed",
    ),
    "app": (
        "The app crashes every time|I can't log in to the app|The app keeps showing an error|"
        "The app is down again|The app froze and lost my booking",
        "Does the app show the gate?",
        "Love how easy the app is",
    ),
    "seat": (
        "My seat would not recline|The seats are far too small",
        "Can I change my seat?|Which seats have a socket?|I have a seat by the window",
        "Comfy seats and lots of room|Really liked my seat",
    ),
    "crew": (
        "The crew ignored us the whole way",
        "How many crew are there on this route?",
        "The crew were lovely with my two kids|Big thanks to the crew|Such a good crew today|"
        "The crew could not have been kinder|What a great crew you have",
    ),
    "food": (
        "The food was cold and ran out",
        "Is there any food on the morning service?",
        "The food was a really nice surprise|Great food for once|Loved the food on board|"
        "Best food I have had in the air",
    ),
    "fee": (
        "A fee to sit with my own child? I feel cheated|They hit me with a fee and no warning|"
        "I hate the new fee|Yet another hidden fee|This fee is a disgrace",
    ),
    "wifi": ("The wifi never worked|The wifi keeps dropping|Paid for wifi and got nothing",),
}
# How often each subject comes up in a complaint, a statement and praise.
_SUBJECTS = {
    "bag": (5, 1, 0.3),
    "delay": (5, 1, 0.3),
    "refund": (3, 0.5, 0.2),
    "app": (2, 1, 0.3),
    "seat": (1.5, 7, 2),
    "crew": (0.3, 1, 6),
    "food": (0.4, 1, 4),
}
_ENDINGS = (
    "On my way to {city}",
    "Flying to {city}, row {n}",
    "{city}, gate {n}",
    "Back from {city}",
)
_CITIES = "Oslo Lisbon Dublin Vienna Madrid Prague Milan Zurich Athens Warsaw Porto Riga".split()  # noqa: SIM905
# Posts a day, and the odds of a complaint, a statement and praise.
_BRANDS = {
    "Norland": (45, (5, 2, 3)),
    "Bluejet": (60, (3, 3, 4)),
    "Skylark": (35, (2, 3, 5)),
    "Tern Air": (25, (3, 3, 4)),
}


def posts(month: int = 3) -> Iterator[tuple[str, str, str]]:
    """A time, a brand and a text for each."""
    draw = random.Random(month)
    for day in range(1, 29):
        for brand, (count, odds) in _BRANDS.items():
            kinds = draw.choices(range(3), odds, k=draw.randint(count - 8, count + 8))
            weights = [[own[kind] for own in _SUBJECTS.values()] for kind in kinds]
            subjects = [draw.choices(list(_SUBJECTS), own)[0] for own in weights]
            for subject, kind in [
                *zip(subjects, kinds, strict=True),
                *_troubles(brand, month, day),
            ]:
                time = datetime(2024, month, day) + timedelta(minutes=draw.randrange(24 * 60))
                text = draw.choice(_POSTS[subject][kind].split("|"))
                ending = draw.choice(_ENDINGS).format(
                    city=draw.choice(_CITIES), n=draw.randint(1, 40)
                )
                yield (
                    f"{time:%Y-%m-%d %H:%M}",
                    brand,
                    f"{text}{'' if text[-1] == '?' else '.'} {ending}",
                )


def _troubles(brand: str, month: int, day: int) -> list[tuple[str, int]]:
    if brand == "Norland" and month == 3:
        return [("bag", 0)] * 14
    if (brand, month, day) == ("Bluejet", 3, 12):
        return [("app", 0)] * 70
    if brand == "Skylark" and (month, day) >= (3, 18):
        return [("fee", 0)] * 14
    return [("wifi", 0)] * 6 if brand == "Tern Air" and month > 3 else []


if __name__ == "__main__":
    rows = sorted(posts(*map(int, sys.argv[1:2])))
    csv.writer(sys.stdout).writerows([("created_at", "brand", "text"), *rows])
