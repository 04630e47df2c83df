"""Prints a CSV of model-written posts about four made-up airlines, to try `summarize` on.

Norland is the worst. It loses bags all month, and on 12 March Bluejet's app breaks.
"""

import csv
import random
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta

# By subject: complaints, plain statements and praise.
_POSTS = {
    "bags": (
        "Landed in {city} but my bag did not. Nobody at the desk can say where it is|"
        "{n} days in {city} and still no sign of my luggage. Really poor|"
        "My bag came off the belt in {city} with a broken handle|"
        "You lost our bags on the way to {city} and nobody will call us back",
        "Can I add a bag to my booking for {city}?|Is the luggage checked through to {city}?",
        "My bag was waiting for me in {city} when I got there, nice work",
    ),
    "delays": (
        "{n} hours on the floor in {city} and not one word about the delay|"
        "Delayed again out of {city}, so I will miss my meeting|"
        "Another delay in {city}. That makes {n} trips in a row",
        "Is there a delay on the evening service to {city}?",
        "Made up for the delay and got us to {city} on time, thank you",
    ),
    "crew": (
        "The crew to {city} ignored the call button for the whole trip",
        "How many crew are there on the {city} route?",
        "The crew to {city} were lovely with my two kids|"
        "Big thanks to the crew for getting us to {city} smiling|"
        "Such a friendly crew on the way home from {city}",
    ),
    "seats": (
        "Paid extra for a seat to {city} and it would not recline|"
        "The seats to {city} are so cramped that my knees still hurt",
        "Can I change my seat for the trip to {city}?|"
        "Which seats have a socket on the way to {city}?",
        "Comfy seats and lots of room all the way to {city}",
    ),
    "refunds": (
        "{n} weeks and I am still chasing my refund for {city}|"
        "Promised a refund for the {city} trip and it never came",
        "Where is the form for a refund on my {city} booking?",
        "Got my refund for {city} the same day, very impressed",
    ),
    "food": (
        "The food to {city} was cold and they ran out by row {n}",
        "Is there any food on the morning service to {city}?",
        "The food to {city} was a really nice surprise|"
        "Great coffee and good food on the way to {city}",
    ),
    "app": (
        "The app crashes every time I try to check in for {city}|"
        "Can't log in to the app and I board for {city} in {n} hours|"
        "The app keeps showing an error, so I am stuck in the queue in {city}",
        "Does the app show the gate for {city}?",
        "Checked in for {city} on the app in seconds, love it",
    ),
}
_CITIES = "Oslo Lisbon Dublin Vienna Madrid Prague Milan Zurich Athens Warsaw Porto Riga".split()  # noqa: SIM905
# Posts a day, and the odds of a complaint, a statement and praise.
_BRANDS = {
    "Norland": (45, (6, 2, 2)),
    "Bluejet": (60, (3, 3, 4)),
    "Skylark": (35, (2, 3, 5)),
    "Tern Air": (25, (3, 3, 4)),
}


def posts(seed: int = 0) -> Iterator[tuple[str, str, str]]:
    """A time, a brand and a text for each."""
    draw = random.Random(seed)
    for day in range(28):
        for brand, (count, odds) in _BRANDS.items():
            subjects = draw.choices(list(_POSTS), k=draw.randint(count - 8, count + 8))
            kinds = [(subject, draw.choices(range(3), odds)[0]) for subject in subjects]
            kinds += [("bags", 0)] * (8 if brand == "Norland" else 0)
            kinds += [("app", 0)] * (55 if (brand, day) == ("Bluejet", 11) else 0)
            for subject, kind in kinds:
                time = datetime(2024, 3, 1 + day) + timedelta(minutes=draw.randrange(24 * 60))
                frame = draw.choice(_POSTS[subject][kind].split("|"))
                text = frame.format(city=draw.choice(_CITIES), n=draw.randint(2, 5))
                yield f"{time:%Y-%m-%d %H:%M}", brand, text


if __name__ == "__main__":
    csv.writer(sys.stdout).writerows([("created_at", "brand", "text"), *sorted(posts())])
