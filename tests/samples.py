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


SPANISH = [
    "El servicio fue lento y la comida llegó fría",
    "Me encanta esta tienda, siempre me tratan muy bien",
    "No me gusta nada la nueva versión",
    "Llevo dos horas esperando y nadie contesta",
    "Gracias por todo, ha sido un día perfecto",
    "La tienda abre mañana a las nueve",
    "El paquete todavía no ha llegado",
    "Qué bonito es este pueblo en verano",
]
OTHER_LANGUAGES = [
    *SPANISH,
    "La livraison est en retard et personne ne répond",
    "Das Essen war sehr gut und wir kommen gerne wieder",
    "Non funziona mai e nessuno mi aiuta",
    "O produto chegou quebrado e não tem troca",
    "Yeh film bahut acchi thi yaar",
    "Huduma yenu ni mbaya sana",
    "Mae'r gwasanaeth yn ofnadwy heddiw",  # Welsh, which no list covers
    "Доставка опять опоздала",
    "太差了",
    "iPhone很好用，我很喜欢",
    "배송이 너무 느려요",
    "الخدمة سيئة جدا",
    "อาหารอร่อยมาก",
]
