"""Trains the bundled models on all those labels, through the ordinary stages."""

import collections
import dataclasses
import itertools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pipelines import corpora, protocol
from pipelines.bundled import native
from pipelines.bundled.gold import Gold
from pipelines.bundled.steps import LANGUAGES, SEED, Build, require
from pipelines.corpora import CLASSES
from pipelines.languages import corpora as languages
from pipelines.teaching import priors, rows
from pipelines.teaching.made_up import SURE, RowMaker
from senti_tf.data import semeval_files
from senti_tf.datasets.labelled import Example, SoftExample
from senti_tf.inference.manifest import find_model
from senti_tf.models.registry import NETWORKS
from senti_tf.stages import pusher
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.runner import exclusive
from senti_tf.stages.wiring import Pipeline
from senti_tf.text.sameness import repeat_key

Row = TypeVar("Row", Example, languages.Row)

_FOR_MANY_ROWS: dict[str, Any] = {
    **dict.fromkeys(["balance", "topic_balance"], 0.0),  # the gold files are evened out already
    "corpus_words": 0,  # the pieces spell every word
    "word_dropout": 0.03,
    # The pieces have everything to learn, and the layers have English to keep.
    **dict.fromkeys(["cnn_learning_rate", "lstm_learning_rate"], 0.015),
    "distil_muon_rate": 0.002,
    "pretrain_batch_size": 512,
    "distil_epochs": 2,
}
SETTINGS = {"default": _FOR_MANY_ROWS | {"vote_shortcut": 0.65}, "fast": _FOR_MANY_ROWS}
_TAUGHT = {
    "english": "label_from_start",
    "translated": "label_from_start",
    "native": "label_native",
}
_TIMES_WRITTEN_ROWS_OCCUR, _TIMES_UMSAB_OCCURS = 4, 3
# Evening these out leaves hardly any, and a student then takes a side on every review.
_WITH_FEW_MIDDLING_REVIEWS = ("restaurants_fr", "tripadvisor_lyon_fr", "prdect_id", "reviews_ar")
_MOST_ROWS_A_CORPUS = 16_000
_MADE_UP_ROUNDS = 25_000
_VALIDATION_SOURCES = (*corpora.SCOREBOARD_DOMAINS, "cebab")
_VALIDATION_ROWS, _NATIVE_VALIDATION_ROWS = 1_500, 250  # of each source
_CARD_NOTES = Path(__file__).with_name("card.md")


def evened(examples: Sequence[Row], chance: random.Random) -> list[Row]:
    """As many negative rows as positive ones, and neutral's own share; see `teaching.priors`."""
    by_label = collections.defaultdict(list)
    for row in chance.sample(examples, len(examples)):
        by_label[row.label].append(row)
    wanted = priors.evened({label: len(own) for label, own in by_label.items()})
    share = min(len(by_label[label]) / count for label, count in wanted.items())
    kept = [row for label, own in by_label.items() for row in own[: int(share * wanted[label])]]
    return chance.sample(kept, len(kept))


def _as_soft(examples: Sequence[Row]) -> list[SoftExample]:
    return [SoftExample(row.text, row.topic, SURE[row.label]) for row in examples]


def soft_labels(build: Build, gold: Gold, chance: random.Random) -> list[SoftExample]:
    parts = {
        part: [
            SoftExample(row["text"], row["topic"], tuple(row[name] for name in CLASSES))
            for row in rows.read(build.labels(part), dict[str, Any])
        ]
        for part in _TAUGHT
    }
    parts["made-up"] = list(RowMaker(parts["english"], SEED).rows(_MADE_UP_ROUNDS))
    written = [*gold.english_written.values(), *gold.native_written.values()]
    parts["written"] = _as_soft(list(itertools.chain(*written))) * _TIMES_WRITTEN_ROWS_OCCUR
    for name, own in gold.native.items():
        if not name.startswith("mabsa") and name not in native.NOISY:  # those are labelled above
            times = _TIMES_UMSAB_OCCURS if name in languages.UMSAB else 1
            parts[name] = _as_soft(evened(own, chance)[:_MOST_ROWS_A_CORPUS]) * times
        if name in _WITH_FEW_MIDDLING_REVIEWS:
            parts[name] += _as_soft([row for row in own if row.label == "neutral"]) * 2
    every = itertools.chain(*parts.values())
    soft = [row for row in every if repeat_key(row.text) not in gold.held_out]
    return chance.sample(soft, len(soft))


def _validation(
    build: Build, gold: Gold, chance: random.Random
) -> Iterator[Example | languages.Row]:
    # SemEval's overall rows and its topic rows have different mixes of classes.
    semeval = [
        [r for r in gold.semeval_validation if bool(r.topic) == kind] for kind in (False, True)
    ]
    for own in [*semeval, *(corpora.domain(build.data, n, "dev") for n in _VALIDATION_SOURCES)]:
        yield from evened(own, chance)[:_VALIDATION_ROWS]
    for name, rest in languages.gold(build.data, "dev").items():
        # Only a file with all three classes can say how much of a language's text is neutral.
        has_all = len({row.label for row in rest}) == len(CLASSES)
        if rest[0].lang in LANGUAGES and has_all and not name.startswith("mabsa"):
            yield from evened(rest, chance)[:_NATIVE_VALIDATION_ROWS]


def sources(build: Build) -> dict[str, Any]:
    """Writes the students' files, if they are not there, and names them for a `Request`."""
    folder, chance = build.work / "students", random.Random(SEED)
    train, val, soft = (
        folder / "written.jsonl",
        folder / "validation.jsonl",
        folder / "soft.jsonl.gz",
    )
    if not soft.exists():
        for part, step in _TAUGHT.items():
            require(build.labels(part), step)
        gold = Gold.read(build.data)
        # A model answers for the languages of its gold rows.
        written = [*gold.english_written.values(), *map(gold.native_written.__getitem__, LANGUAGES)]
        protocol.write_gold(train, itertools.chain(*written))
        protocol.write_gold(val, _validation(build, gold, chance))
        rows.write_answers(soft, soft_labels(build, gold, chance), CLASSES)
    tests = [name for task in "AC" for name in semeval_files.file_names("2017", task, "test")]
    return {
        "train": [str(train)],
        "val": [str(val)],
        "test": [str(build.data / "semeval" / name) for name in tests],
        "soft_labels": str(soft),
        "embeddings": str(require(build.pieces, "pieces")),
    }


def train(build: Build, name: str, export_dir: Path) -> None:
    """As fine-tuning does, but the gold rows are among the soft ones, so there is no Tuner."""
    given, base = sources(build), find_model(build.start / name)
    request = Request(choose_config(None, base, SETTINGS[name]), base=base, **given)
    with exclusive(run_dir := build.work / "runs" / name):
        pipeline = Pipeline(request, run_dir)
        examples = pipeline.example_gen()
        data = dataclasses.replace(pipeline.transform(examples), rehearsal=None)
        assert data.imported
        members = {member: data.imported / f"{member}.npz" for member in request.config.members}
        for member in filter(NETWORKS.__contains__, request.config.members):
            members[member] = pipeline.trainer(member, data, "soft", members[member])
        export = pipeline.exporter(examples, data, members, pipeline.voter(data, members))
        candidate = pipeline.evaluator(examples, pipeline.infra_validator(export), export_dir)
        pusher.push(candidate, export_dir, _CARD_NOTES.read_text(encoding="utf-8"))
