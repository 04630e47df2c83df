"""Trains the bundled models on the teacher's labels, through the ordinary stages."""

import collections
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pipelines import corpora, protocol
from pipelines.bundled.gold import Gold
from pipelines.bundled.questions import EMOTION
from pipelines.bundled.steps import SEED, Build, require
from pipelines.corpora import CLASSES
from pipelines.teaching import priors, rows
from pipelines.teaching.constructions import ConstructionMaker
from pipelines.teaching.made_up import SURE, RowMaker, mix
from senti_tf.datasets import semeval_files
from senti_tf.datasets.labelled import Example, SoftExample
from senti_tf.datasets.sampling import repeat_key
from senti_tf.stages import pusher
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.runner import exclusive
from senti_tf.stages.wiring import Pipeline

# The presets suit a user's few rows. Millions of them need no dropout, and little gold after.
_FOR_MANY_ROWS: dict[str, Any] = {
    **dict.fromkeys(["embedding_dropout", "cnn_dropout", "lstm_dropout"], 0.0),
    **dict.fromkeys(["balance", "topic_balance"], 0.0),  # the gold files are evened out already
    "epochs": 1,
    "batch_size": 128,
}
SETTINGS = {
    "default": _FOR_MANY_ROWS | {"distil_epochs": 1, "pretrain_batch_size": 512},
    "fast": _FOR_MANY_ROWS | {"distil_epochs": 4, "pretrain_batch_size": 1_024},
}
TAUGHT = ("real", "reworded", "generated")
SOFT_PARTS = (*TAUGHT, "written", "made-up")
_TIMES_WRITTEN_ROWS_OCCUR = 6
_MADE_UP_ROUNDS, _CONSTRUCTIONS = 70_000, 90_000
_GOLD_SOURCES = ("semeval", "dynasent_r1", "dynasent_r2", "sst", "mams", "newsmtsc", "sentfin")
_VALIDATION_SOURCES = (*corpora.SCOREBOARD_DOMAINS, "cebab")
_VALIDATION_ROWS_A_SOURCE = 1_500
_CARD_NOTES = Path(__file__).with_name("card.md")


def evened(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """As many negative rows as positive ones, and neutral's own share; see `teaching.priors`."""
    by_label = collections.defaultdict(list)
    for row in chance.sample(examples, len(examples)):
        by_label[row.label].append(row)
    wanted = priors.evened({label: len(own) for label, own in by_label.items()})
    share = min(len(by_label[label]) / count for label, count in wanted.items())
    kept = [row for label, own in by_label.items() for row in own[: int(share * wanted[label])]]
    return chance.sample(kept, len(kept))


def _by_kind(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """SemEval's overall rows and its topic rows have different mixes of classes."""
    for has_topic in (False, True):
        if own := [row for row in examples if bool(row.topic) == has_topic]:
            yield own


def read_taught(build: Build, part: str, held_out: set[str]) -> list[SoftExample]:
    """Where the teacher also judged the writer's emotion, the two answers are averaged.

    In a forum, many a remark about something bad is no complaint, and the emotion shows that.
    """
    taught: list[SoftExample] = []
    overall = 0  # the latest row with no topic; the other questions about its text follow it
    for row in rows.read(build.labels(part), dict[str, Any]):
        answer = SoftExample(row["text"], row["topic"], tuple(row[name] for name in CLASSES))
        if answer.topic == EMOTION:
            both = mix(taught[overall].probabilities, answer.probabilities, 0.5)
            taught[overall] = taught[overall]._replace(probabilities=both)
        else:
            overall = overall if answer.topic else len(taught)
            taught.append(answer)
    return [row for row in taught if repeat_key(row.text) not in held_out]


def soft_labels(build: Build, gold: Gold) -> dict[str, list[SoftExample]]:
    parts = {part: read_taught(build, part, gold.held_out) for part in TAUGHT}
    written = itertools.chain(*gold.written.values())
    parts["written"] = [SoftExample(row.text, row.topic, SURE[row.label]) for row in written]
    parts["written"] *= _TIMES_WRITTEN_ROWS_OCCUR
    maker = RowMaker(parts["real"], SEED)
    constructions = ConstructionMaker(parts["real"], SEED).rows(_CONSTRUCTIONS)
    made_up = itertools.chain(maker.rows(_MADE_UP_ROUNDS), constructions)
    parts["made-up"] = [row for row in made_up if repeat_key(row.text) not in gold.held_out]
    return parts


def write_shuffled(path: Path, parts: Iterable[list[SoftExample]]) -> str:
    soft = list(itertools.chain(*parts))
    random.Random(SEED).shuffle(soft)
    return str(protocol.write_soft(path, soft, CLASSES))


def sources(build: Build) -> dict[str, Any]:
    """Writes the students' files, if they are not there, and names them for a `Request`."""
    folder, chance = build.work / "students", random.Random(SEED)
    train, val, soft = (folder / f"{name}.jsonl" for name in ("gold", "validation", "soft_labels"))
    if not soft.exists():
        for part in TAUGHT:
            require(build.labels(part), f"label_{part}")
        gold = Gold.read(build.data)
        public = (own for name in _GOLD_SOURCES for own in _by_kind(gold.public[name]))
        parts = (evened(own, chance) for own in public)
        protocol.write_gold(train, itertools.chain(*parts, *gold.written.values()))
        dev = [corpora.domain(build.data, name, "dev") for name in _VALIDATION_SOURCES]
        parts = (evened(own, chance) for own in [*_by_kind(gold.semeval_validation), *dev])
        protocol.write_gold(val, (r for own in parts for r in own[:_VALIDATION_ROWS_A_SOURCE]))
        write_shuffled(soft, soft_labels(build, gold).values())
    tests = [name for task in "AC" for name in semeval_files.file_names("2017", task, "test")]
    return {
        "train": [str(train)],
        "val": [str(val)],
        "test": [str(build.data / "semeval" / name) for name in tests],
        "soft_labels": str(soft),
        "embeddings": str(build.embeddings),
    }


def train(build: Build, name: str, export_dir: Path) -> None:
    request = Request(choose_config(name, None, SETTINGS[name]), **sources(build))
    with exclusive(run_dir := build.work / "runs"):
        candidate = Pipeline(request, run_dir).run(export_dir)
        pusher.push(candidate, export_dir, _CARD_NOTES.read_text(encoding="utf-8"))
