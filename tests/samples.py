"""Model-written training rows that a tiny model learns in seconds."""

import csv
import itertools
import random

THINGS = ["phone", "soup", "film", "bus", "desk", "song", "map", "lamp", "tea", "park"]
FRAMES = ["the {} is {}", "that {} was {} today", "my {} seems {}", "well this {} looks {}"]
WORDS = {
    "negative": ["awful", "bad", "broken", "dull"],
    "neutral": ["here", "blue", "listed", "square"],
    "positive": ["great", "good", "lovely", "superb"],
}
TINY = {
    "embedding_dim": 16,
    "topic_dim": 4,
    "hidden_units": 8,
    "cnn_widths": (2,),
    "cnn_filters": 16,
    "cnn_learning_rate": 0.02,
    "lstm_units": 6,
    "lstm_bidirectional": False,
    "lstm_learning_rate": 0.02,
    "bayes_dim": 4,
    "bayes_epochs": 2,
    "batch_size": 16,
    "epochs": 3,
    "vote_iterations": 1,
}


def rows(topics=False, names=None, seed=0):
    made = [
        {"text": frame.format(thing, word), "label": (names or {}).get(label, label)}
        | ({"topic": thing} if topics else {})
        for frame, thing, label in itertools.product(FRAMES, THINGS, WORDS)
        for word in WORDS[label]
    ]
    random.Random(seed).shuffle(made)
    return made


def write(path, table):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return path


def flags(settings):
    return [
        f"--{name}={','.join(map(str, value)) if isinstance(value, tuple) else value}"
        for name, value in settings.items()
    ]
