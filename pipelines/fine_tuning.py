"""Measures what fine-tuning gains and what it forgets, for docs/fine_tuning.md.

Usage: python -m pipelines.fine_tuning --data=DIR --work_dir=DIR [--tables=gains,classes,...]

Each run is that of `senti-tf train --init_from=MODEL --train=ROWS`, less the statistics and the
serving check, which change no weight. Its scores are kept in --work_dir, so a rerun goes on where
it stopped. The tuned models are deleted.
"""

import collections
import functools
import itertools
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags as absl_flags
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import senti_tf
from pipelines import protocol
from pipelines.markdown import print_table
from senti_tf.atomic import atomic_output
from senti_tf.cli.main import run_command
from senti_tf.datasets.labelled import Example, open_labelled
from senti_tf.evaluation.grading import Graded, grade
from senti_tf.inference.manifest import find_model
from senti_tf.inference.predictor import Predictor
from senti_tf.stages.outputs import Examples, Export, Transformed
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.wiring import Pipeline
from senti_tf.tables.options import ReadOptions
from senti_tf.text.sameness import repeat_key

ROWS = 200
SOURCES = {
    "finance": "user_files/financial_train.csv",
    "dialogue": "probes/dialogue.jsonl.gz",
    "courses": "probes/course_aspects.jsonl.gz",
}
OTHER_SKILLS = {
    "2017 A": "semeval/SemEval2017-task4-test.subtask-A.english.txt",
    "2017 C": "semeval/SemEval2017-task4-test.subtask-CE.english.txt",
    "MAMS": "domains/mams.test.jsonl.gz",
}
FINANCE_TEST = "user_files/financial_valid.csv"
_FINANCE_LABELS = "0:negative,1:positive,2:neutral"
_TWO_TARGETS = ["The app is great but delivery is awful"] * 2, ["app", "delivery"]

BANKING = "user_files/banking77_{}.csv"
STARS = {
    "app reviews": ("user_files/threads_reviews.csv.gz", "rating"),
    "Portuguese reviews": ("languages/probes/b2w_pt.jsonl.gz", "stars"),
}
STAR_ROWS, STAR_TEST_ROWS = 500, 2_000
LANGUAGE_TRAIN, LANGUAGE_ROWS = "languages/gold/umsab_es.train.jsonl.gz", 400
LANGUAGE_TESTS = {
    **{
        code: f"languages/gold/umsab_{code}.test.jsonl.gz"
        for code in ("es", "ar", "de", "fr", "pt")
    },
    "ru": "languages/gold/rusentitweet.test.jsonl.gz",
    "zh": "languages/gold/weibo_covid_zh.test.jsonl.gz",
    "en": OTHER_SKILLS["2017 A"],
}
RANDOM_LABELS = {
    "negative, neutral, positive": ["negative", "neutral", "positive"],
    "three new names": list("abc"),
    "ten new names": list("abcdefghij"),
}

Result = dict[str, Any]
Split = tuple[Sequence[Example], Sequence[Example]]  # rows to learn from, and to be scored on


class _WithoutChecks(Pipeline):
    def statistics_gen(self, examples: Examples, data: Transformed) -> Path:
        return Path()

    def infra_validator(self, export: Export) -> Export:
        return export


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {"data": "The corpora.", "work_dir": "Where scores are kept."}.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    absl_flags.DEFINE_list("models", ["fast", "default"], "Which to tune.", flag_values=flags)
    absl_flags.DEFINE_list("tables", list(_TABLES), "Which to print.", flag_values=flags)
    absl_flags.DEFINE_integer("draws", 5, "Random draws of each sample.", flag_values=flags)
    about = "Also tune on all of the finance rows."
    absl_flags.DEFINE_boolean("whole", True, about, flag_values=flags)


@functools.cache
def _read(path: Path, label_column: str | None = None) -> list[Example]:
    labels = _FINANCE_LABELS if path.name.startswith("financial") else None
    return list(open_labelled(path, ReadOptions(labels=labels, label_column=label_column)))


def _graded(model: Predictor, path: Path) -> Graded:
    rows = _read(path)
    texts, topics = [row.text for row in rows], [row.topic for row in rows]
    answers = model.predict(texts, topics, any_language=True)
    gold = np.array([model.classes.index(row.label) for row in rows])
    return grade(gold, answers.probabilities, model.classes)


@functools.cache
def _graded_untuned(name: str, path: Path) -> Graded:
    return _graded(senti_tf.load(name), path)


def _macro_f1s(name: str, tuned: Predictor, path: Path, kept: Any = slice(None)) -> list[float]:
    """Before and after, on the rows that `kept` picks."""
    return [
        Graded(classes, gold[kept], probabilities[kept]).scores["macro_f1"]
        for classes, gold, probabilities in (_graded_untuned(name, path), _graded(tuned, path))
    ]


def _tuned(name: str, train: Sequence[Example]) -> tuple[Predictor, bool]:
    """And whether it would be pushed. A model that would not is scored too."""
    with tempfile.TemporaryDirectory() as run_dir:
        base, file = find_model(name), protocol.write_gold(Path(run_dir, "rows.jsonl"), train)
        request = Request(choose_config(None, base, {}), [str(file)], base=base)
        candidate = _WithoutChecks(request, Path(run_dir)).run()
        return senti_tf.load(candidate.model), (candidate.evaluation / "BLESSED").exists()


def _tune(name: str, train: Sequence[Example], test: Path, kept: Any, data: Path) -> Result:
    tuned, pushed = _tuned(name, train)
    return {
        "pushed": pushed,
        "two_targets": tuned.predict(*_TWO_TARGETS).labels == ["positive", "negative"],
        "own": _macro_f1s(name, tuned, test, kept),
    } | {skill: _macro_f1s(name, tuned, data / path) for skill, path in OTHER_SKILLS.items()}


def _tune_on_draw(name: str, source: str, draw: int, data: Path) -> Result:
    rows = _read(data / SOURCES[source])
    drawn = random.Random(draw).sample(rows, ROWS)
    seen = {repeat_key(row.text) for row in drawn}
    is_unseen = [repeat_key(row.text) not in seen for row in rows]
    return _tune(name, drawn, data / SOURCES[source], is_unseen, data)


def _kept(path: Path, measure: Callable[..., Result], *arguments: Any) -> Result:
    if not path.exists():
        result = measure(*arguments)
        with atomic_output(path) as unfinished:
            unfinished.write_text(json.dumps(result))
    return json.loads(path.read_text())


def _summary(results: Sequence[Result]) -> list[str]:
    """Whoever is refused a tuned model keeps the old one, and gains nothing."""
    before, after = np.array([result["own"] for result in results]).T
    pushed = np.array([result["pushed"] for result in results])
    worst = (
        min(result[skill][1] - result[skill][0] for result in results) for skill in OTHER_SKILLS
    )
    return [
        f"{before.mean():.3f}",
        f"{after.mean():.3f}",
        _pushed(results),
        f"{((after - before) * pushed).mean():+.3f}",
        *(f"{change:+.3f}" for change in worst),
        f"{sum(result['two_targets'] for result in results)} of {len(results)}",
    ]


def _gains(flags: absl_flags.FlagValues, data: Path, work: Path) -> None:
    results: dict[tuple[str, str], list[Result]] = {}
    for draw, name, source in itertools.product(range(flags.draws), flags.models, SOURCES):
        result = _kept(
            work / f"{name}-{source}-{draw}.json", _tune_on_draw, name, source, draw, data
        )
        results.setdefault((name, f"{source}, {ROWS}"), []).append(result)
    for name in flags.models if flags.whole else ():
        train, test = _read(data / SOURCES["finance"]), data / FINANCE_TEST
        result = _kept(work / f"{name}-whole.json", _tune, name, train, test, slice(None), data)
        results[name, f"finance, {len(train):,}"] = [result]
    header = ["Model", "Rows", "Before", "After", "Pushed", "Gain", *OTHER_SKILLS, "Two targets"]
    print_table(
        header, [[f"`{name}`", rows, *_summary(own)] for (name, rows), own in results.items()]
    )


def _splits(data: Path, draw: int) -> Iterator[tuple[str, Split]]:
    chance = random.Random(draw)
    train, test = (_read(data / BANKING.format(part), "category") for part in ("train", "test"))
    ten = chance.sample(sorted({row.label for row in train}), 10)
    few_train, few_test = ([row for row in rows if row.label in ten] for rows in (train, test))
    yield "10 intents, 300", (chance.sample(few_train, 300), few_test)
    yield "77 intents, 3,000", (chance.sample(train, 3_000), test)
    for source, (path, column) in STARS.items():
        rows = list({repeat_key(row.text): row for row in _read(data / path, column)}.values())
        chance.shuffle(rows)
        yield (
            f"Stars of {source}, {STAR_ROWS}",
            (rows[:STAR_ROWS], rows[STAR_ROWS:][:STAR_TEST_ROWS]),
        )


def _beside_baseline(name: str, train: Sequence[Example], test: Sequence[Example]) -> Result:
    """The baseline here is scikit-learn's, and shares no code with the model."""
    tf_idf = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    baseline = make_pipeline(tf_idf, LinearSVC(random_state=0))
    baseline.fit([row.text for row in train], [row.label for row in train])
    texts, gold = [row.text for row in test], [row.label for row in test]
    tuned, pushed = _tuned(name, train)
    both = baseline.predict(texts), tuned.predict(texts, any_language=True).labels
    scores = [f1_score(gold, answers, average="macro") for answers in both]
    return {
        "pushed": pushed,
        "scores": scores + [accuracy_score(gold, answers) for answers in both],
    }


def _pushed(results: Sequence[Result]) -> str:
    return f"{sum(result['pushed'] for result in results)} of {len(results)}"


def _classes(flags: absl_flags.FlagValues, data: Path, work: Path) -> None:
    results = collections.defaultdict(list)
    for name, draw in itertools.product(flags.models, range(flags.draws)):
        for task, split in _splits(data, draw):
            kept = work / f"{name}-{task}-{draw}.json"
            results[f"`{name}`", task].append(_kept(kept, _beside_baseline, name, *split))
    rows = []
    for key, own in results.items():
        scores = np.array([result["scores"] for result in own])
        worst = f"{(scores[:, 1] - scores[:, 0]).min():+.3f}"
        rows.append([*key, *(f"{mean:.3f}" for mean in scores.mean(axis=0)), worst, _pushed(own)])
    scored = ["Baseline F1", "Tuned F1", "Baseline accuracy", "Tuned accuracy", "Least F1 lead"]
    print_table(["Model", "Rows", *scored, "Pushed"], rows)


def _languages(flags: absl_flags.FlagValues, data: Path, work: Path) -> None:
    def measure(name: str) -> Result:
        tuned, _ = _tuned(
            name, random.Random(0).sample(_read(data / LANGUAGE_TRAIN), LANGUAGE_ROWS)
        )
        return {code: _macro_f1s(name, tuned, data / path) for code, path in LANGUAGE_TESTS.items()}

    rows = []
    for name in flags.models:
        before, after = np.array(
            [*_kept(work / f"{name}-languages.json", measure, name).values()]
        ).T
        rows.append([f"`{name}` before", *(f"{score:.3f}" for score in before)])
        rows.append([f"`{name}` change", *(f"{change:+.3f}" for change in after - before)])
    print_table(["Macro-F1", *LANGUAGE_TESTS], rows)


def _random_labels(flags: absl_flags.FlagValues, data: Path, work: Path) -> None:
    def measure(name: str, labels: list[str], draw: int) -> Result:
        chance = random.Random(draw)
        rows = chance.sample(_read(data / SOURCES["dialogue"]), ROWS)
        return {"pushed": _tuned(name, [r._replace(label=chance.choice(labels)) for r in rows])[1]}

    rows = []
    for name, (kind, labels) in itertools.product(flags.models, RANDOM_LABELS.items()):
        paths = (work / f"{name}-random-{kind}-{draw}.json" for draw in range(flags.draws))
        results = [_kept(path, measure, name, labels, draw) for draw, path in enumerate(paths)]
        rows.append([f"`{name}`", kind, _pushed(results)])
    print_table(["Model", "Random labels", "Pushed"], rows)


_TABLES = {"gains": _gains, "classes": _classes, "languages": _languages, "random": _random_labels}


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    for table in flags.tables:
        _TABLES[table](flags, Path(flags.data), Path(flags.work_dir))


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
