"""Prints the scores in other languages, and how well languages and mentions are told.

Usage: python -m pipelines.languages.measure --data=DIR [--models=default,fast] [--split=test|dev]
    [--answers=NAME:FILE,...] [--fasttext_rows=FILE]

Choose between models with --split=dev. See docs/languages.md.
"""

import math
import statistics
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from absl import flags as absl_flags

import senti_tf
from pipelines.languages import corpora, scores
from pipelines.languages.corpora import Row
from pipelines.markdown import print_table
from pipelines.scoreboard import answers, sets
from pipelines.scoreboard.answers import Answers
from senti_tf.cli.main import run_command
from senti_tf.inference.predictor import Predictor


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string("data", None, "The corpora.", flags, required=True)
    absl_flags.DEFINE_list("models", ["default", "fast"], "Names or folders.", flags)
    absl_flags.DEFINE_enum("split", "test", sets.SPLITS, "The gold files to score.", flags)
    absl_flags.DEFINE_list("answers", [], "Other systems' soft labels, as NAME:FILE.", flags)
    about = "Soft labels for fastText to learn from, such as the students'."
    absl_flags.DEFINE_string("fasttext_rows", None, about, flags)


def _model_answers(model: Predictor, files: scores.Files) -> Answers:
    """A withheld row counts as wrong, unless its file is in a language that the model lacks."""
    lacked = files.questions(lambda code: code not in model.manifest.languages)
    given = answers.from_model(model)(files.questions())
    return {**given, **answers.from_model(model.for_any_language())(lacked)}


def _systems(flags: absl_flags.FlagValues, files: scores.Files) -> Iterator[tuple[str, Answers]]:
    for name in flags.models:
        yield name, _model_answers(senti_tf.load(name), files)
    for name, _, file in (named.partition(":") for named in flags.answers):
        yield name, answers.from_file(Path(file))([])
    if flags.fasttext_rows:
        from pipelines.languages import peer

        dev = scores.Files.load(Path(flags.data), "dev")
        rows = Path(flags.fasttext_rows)
        system = peer.tuned_fasttext(rows, dev, rows.with_name("fasttext.bin"))
        yield "fastText", system(files.questions())


def _print(
    heading: str,
    groups: Mapping[str, Sequence[Sequence[Row]]],
    measure: Callable[[Sequence[Row], Answers], float],
    systems: Mapping[str, Answers],
) -> None:
    """A row for each group of files, which is the mean over them, and then the mean of the rows."""
    table = {
        name: [statistics.fmean(measure(own, given) for own in group) for given in systems.values()]
        for name, group in groups.items()
    }
    table["**Mean**"] = np.mean(list(table.values()), axis=0).tolist()
    rows = [
        [name, *("" if math.isnan(x) else f"{x:.3f}" for x in own)] for name, own in table.items()
    ]
    print_table([heading, *systems], rows)


def _reading(data: Path, model: Predictor) -> Iterator[tuple[str, float]]:
    probes = corpora.others(data, "probes")
    told = {name: model.predict([row.text for row in own]) for name, own in probes.items()}
    right = (
        np.mean(np.array(told[name].language) == [r.lang for r in own])
        for name, own in probes.items()
    )
    yield "The right language, mean over the probe files", statistics.fmean(right)
    english = model.predict([row.text for row in sets.load(data, "test").english])
    yield "English test and probe rows called `en`", np.mean(np.array(english.language) == "en")
    yield "English test and probe rows withheld", english.other_language.mean()
    yield "Sentences in 15 further languages withheld", told["unlearnt"].other_language.mean()
    rows = [row for name in corpora.TOPIC_PROBES for row in probes[name]]
    found = model.tokenize([row.text for row in rows], [row.topic for row in rows])
    yield "Gold topics of SemEval-2016 found in their texts", found.topic_mentioned.mean()


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    files = scores.Files.load(Path(flags.data), flags.split)
    systems = dict(_systems(flags, files))
    for heading, group, measure in [
        ("Macro-F1 on the probes", files.probes, scores.macro_f1),
        ("Macro-F1 on UMSAB", files.umsab, scores.macro_f1),
        ("Positive against negative, toward a topic", files.topic_probes, scores.polar_accuracy),
    ]:
        _print(heading, {name: [own] for name, own in group.items()}, measure, systems)
    _print("Positive against negative", files.by_language(), scores.polar_accuracy, systems)
    for name in flags.models[:1]:  # the bundled models read alike
        shares = _reading(Path(flags.data), senti_tf.load(name))
        print_table(["Reading", name], [[what, f"{share:.2%}"] for what, share in shares])


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
