"""Prints how well `summarize`'s intervals hold on labelled corpora, and can store a model's error.

python -m pipelines.shares --data=DIR --model=default --store
"""

import dataclasses
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from absl import flags as absl_flags

import senti_tf
from pipelines.markdown import print_table
from pipelines.shares import broken_samples, simulation
from pipelines.shares.corpora import FAMILIAR, GROUPS, SEMEVAL, UNSEEN, UNSEEN_LANGUAGES, Corpus
from senti_tf.cli.flags import define_model_flag
from senti_tf.cli.main import run_command
from senti_tf.summaries.answers.model_error import Margin, ModelError
from senti_tf.summaries.comparisons import Differences


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    absl_flags.DEFINE_string(
        "data", None, "Holds domains/, languages/, probes/ and semeval/.", flags, required=True
    )
    absl_flags.DEFINE_list(
        "sources", [*UNSEEN, *UNSEEN_LANGUAGES], "Leave out any that the model learnt from.", flags
    )
    absl_flags.DEFINE_bool("store", False, "Write the error into the model's folder.", flags)
    absl_flags.DEFINE_integer("labels", 300, "The rows labelled in a draw.", flag_values=flags)
    absl_flags.DEFINE_integer("draws", 100, "Of each corpus.", flag_values=flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    model, folder = senti_tf.load(flags.model), Path(flags.data)
    unseen, foreign = (
        {name: Corpus.score(folder / paths[name], model) for name in flags.sources if name in paths}
        for paths in (UNSEEN, UNSEEN_LANGUAGES)
    )
    foreign = {name: corpus for name, corpus in foreign.items() if corpus.is_learnt}
    error = ModelError(simulation.measure_error(unseen), simulation.measure_error(foreign))
    print(
        f"The margin is {error.english.margin} for English, where it would be "
        f"{simulation.measure_margin(unseen, sharpening=1)} without sharpening, and "
        f"{error.other_languages.margin} on {len(foreign)} corpora in other languages.\n"
    )
    if flags.store:
        error.save(model.path)
    familiar = {name: Corpus.score(folder / path, model) for name, path in FAMILIAR.items()} | {
        "SemEval-2017 A": Corpus.score(folder / SEMEVAL.format("A"), model),
        "SemEval-2017 C": Corpus.score(folder / SEMEVAL.format("CE"), model, None),
    }
    _print_without_labels(unseen, unseen)
    _print_without_labels(unseen, familiar)
    if len(foreign) > 1:
        _print_without_labels(foreign, foreign)
    _print_differences(unseen | familiar)
    _print_with_labels(unseen | familiar, flags.labels, flags.draws)
    _print_harder_groups(unseen, familiar["SemEval-2017 C"], flags.labels, flags.draws)
    _print_subtask_d(Corpus.score(folder / SEMEVAL.format("BD"), model, None), flags.labels)
    broken_samples.print_stops(unseen | foreign, flags.draws)


def _print_with_mean(header: list[str], figures: dict[str, list[float]]) -> None:
    figures = figures | {"Mean": np.mean([*figures.values()], 0).tolist()}
    print_table(header, [[name, *map("{:.3f}".format, row)] for name, row in figures.items()])


def _print_without_labels(unseen: dict[str, Corpus], judged: dict[str, Corpus]) -> None:
    """Each corpus is left out of the error that it is judged by."""

    def figures(name: str, corpus: Corpus) -> Iterator[float]:
        margin = simulation.margin_without(name, unseen)
        yield from simulation.without_labels(corpus, corpus.whole, margin)
        yield from simulation.without_labels(corpus, corpus.group, margin)[:2]
        yield from simulation.without_labels(corpus, corpus.whole, Margin().margin)[:2]

    header = ["No labels", "Coverage", "Half-width", "Error"]
    header += ["By group: coverage", "half-width", "Unmeasured model: coverage", "half-width"]
    _print_with_mean(header, {n: [*figures(n, c)] for n, c in judged.items()})


def _print_differences(corpora: dict[str, Corpus]) -> None:
    """How often `differs` is true of the gold labels, and how often it is set for random groups."""
    classes, random = ["negative", "neutral", "positive"], np.random.default_rng(0)
    rows = []

    def differs(corpus: Corpus, group: np.ndarray) -> np.ndarray:
        tally = corpus.tally(group)
        return Differences.of(tally).figures(tally)["differs"]

    for name, cases in {
        "Six a corpus": [(corpus, corpus.group) for corpus in corpora.values()],
        "The topics of 2017 C": [(corpora["SemEval-2017 C"], corpora["SemEval-2017 C"].topic)],
    }.items():
        right, alarms = [], []
        for corpus, group in cases:
            excess = corpus.truth(group) - corpus.truth(corpus.whole)
            for own, words in zip(excess, differs(corpus, group), strict=True):
                if words:
                    direction, label = words.split()
                    right.append((own[classes.index(label)] > 0) == (direction == "more"))
            shuffles = range(1000 // len(cases))
            alarms += [any(differs(corpus, random.permutation(group))) for _ in shuffles]
        rows.append([name, str(len(right)), f"{np.mean(right):.3f}", f"{np.mean(alarms):.3f}"])
    print_table(["Groups", "Said to differ", "Rightly", "Shuffled files with an alarm"], rows)


def _print_with_labels(corpora: dict[str, Corpus], labels: int, draws: int) -> None:
    figures = {}
    for name, corpus in corpora.items():
        groupings = [corpus.whole, corpus.group]
        alone, whole, by_group = simulation.with_labels(corpus, groupings, labels, draws)
        figures[name] = [*whole, alone[1], 1 - whole[1] / alone[1], *by_group[:2]]
    header = [f"{labels} labels", "Coverage", "Half-width", "Error", "Labels alone", "Narrower by"]
    _print_with_mean([*header, "By group: coverage", "half-width"], figures)


def _print_harder_groups(
    unseen: dict[str, Corpus], by_topic: Corpus, labels: int, draws: int
) -> None:
    """Groups with about two labels each, and groups whose people label by different rules."""
    mixed, random = [], np.random.default_rng(0)
    for _ in range(10):
        parts = [unseen[name] for name in random.permutation(list(unseen))[:GROUPS]]
        gold = np.concatenate([part.gold[:900] for part in parts])
        probabilities = np.concatenate([part.probabilities[:900] for part in parts])
        group = np.repeat(np.arange(len(parts)), [len(part.gold[:900]) for part in parts])
        mixed.append((Corpus(gold, probabilities, group, group), group))
    cases = {"The topics of 2017 C": [(by_topic, by_topic.topic)], "A corpus a group": mixed}
    rows = []
    for name, own in cases.items():
        each = max(1, draws // len(own))
        outcomes = [simulation.with_labels(c, [group], labels, each)[1] for c, group in own]
        rows.append([name, *map("{:.3f}".format, np.mean(outcomes, 0))])
    print_table([f"Harder groups, {labels} labels", "Coverage", "Half-width", "Error"], rows)


def _print_subtask_d(three_way: Corpus, labels: int) -> None:
    """Its tweets are all negative or positive, so the model chooses between those two."""
    poles = three_way.probabilities[:, [0, 2]]
    corpus = dataclasses.replace(
        three_way, gold=three_way.gold // 2, probabilities=poles / poles.sum(1, keepdims=True)
    )
    truth, groups = corpus.truth(corpus.topic), corpus.tally(corpus.topic)
    random = np.random.default_rng(0)
    draws = (random.choice(len(corpus.gold), labels, replace=False) for _ in range(20))
    methods: dict[str, list[np.ndarray]] = {
        "Counting labels": [groups.estimate.share],
        f"With {labels} of its tweets labelled, which the task did not allow": [
            next(simulation.corrected(corpus, [corpus.topic], drawn)).share for drawn in draws
        ],
    }
    scores = {
        name: np.mean(
            [simulation.divergence(truth, shares, groups.rows[:, None]) for shares in tries]
        )
        for name, tries in methods.items()
    }
    print_table(["SemEval-2017 D", "KLD"], [[name, f"{kld:.3f}"] for name, kld in scores.items()])


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
