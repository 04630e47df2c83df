"""The themes' shares, and how often each is mentioned."""

import dataclasses

import numpy as np
import pandas as pd

from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.shares import Shares, Tally
from senti_tf.summaries.statistics.g_test import LEVEL, g_test, p_value
from senti_tf.summaries.themes.theme import Themes
from senti_tf.tables.results import added_names


def theme_table(themes: Themes, chosen: list[int], groups: Tally, keys: pd.DataFrame) -> Shares:
    """A row for each of `chosen` in each of `groups`, which `keys` made."""
    tally = theme_tally(themes, chosen, groups.answers, keys)
    numbers = {key: number for number, key in enumerate(groups.keys)}
    group = np.array([numbers[key[1:]] for key in tally.keys], int)
    own = [themes.all[int(key[0])] for key in tally.keys]
    figures = {"prevalence": tally.rows / groups.rows[group]}
    if groups.by:
        elsewhere = tally.rest(tally.rows) / np.maximum(groups.rest(groups.rows)[group], 1)
        hits, rows = tally.distinct.sum(1), groups.distinct.sum(1)
        z = g_test(hits, rows[group], hits + tally.rest(hits), (rows + groups.rest(rows))[group])
        is_clear = p_value(z, np.array([*map(themes.tests, own)]) * len(groups.keys)) < LEVEL
        figures["prevalence_elsewhere"] = elsewhere
        figures["stands_out"] = is_clear & (figures["prevalence"] > elsewhere)
    figures, keys_shown = tally.table(**figures).figures, tally.keys
    if not groups.by:  # A saved theme that nobody mentions any more is worth its row.
        rows = pd.Index([int(key[0]) for key in tally.keys]).get_indexer(chosen)
        own, keys_shown = [themes.all[number] for number in chosen], [("",)] * len(chosen)
        nothing = {"n": 0, "prevalence": 0}
        figures = {name: np.r_[v, nothing.get(name, np.nan)][rows] for name, v in figures.items()}
    figures["theme"] = np.array([theme.name for theme in own], object)
    figures["kind"] = np.array([theme.kind for theme in own], object)
    topics = [(theme.topic, *key[1:]) for theme, key in zip(own, keys_shown, strict=True)]
    return Shares(tally.by, groups.answers.classes, topics, figures)


def theme_tally(themes: Themes, chosen: list[int], answers: Answers, keys: pd.DataFrame) -> Tally:
    """By a theme's number, and then `keys`. A row is there once for each theme that it mentions."""
    mentions = themes.mentions[:, chosen].tocoo()
    keys, (name,) = keys.take(mentions.row), added_names(["topic"], keys.columns)
    keys.insert(0, name, pd.Categorical.from_codes(mentions.col, list(map(str, chosen))))
    rows = answers.rows.take(mentions.row)
    return Tally(dataclasses.replace(answers, rows=rows, groups=keys), keys)
