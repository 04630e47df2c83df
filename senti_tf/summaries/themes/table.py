"""The themes' shares, and how often each is mentioned."""

import dataclasses

import numpy as np
import pandas as pd

from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.shares import Shares, Tally
from senti_tf.summaries.statistics.g_test import g_test, p_value
from senti_tf.summaries.themes.theme import Themes
from senti_tf.tables.results import added_names

_LEVEL = 0.05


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
        is_clear = p_value(z, np.array([*map(themes.tests, own)]) * len(groups.keys)) < _LEVEL
        figures["prevalence_elsewhere"] = elsewhere
        figures["stands_out"] = is_clear & (figures["prevalence"] > elsewhere)
    table = tally.table(**figures)
    if not groups.by:  # A saved theme that nobody mentions any more is worth its row.
        rows = {int(key[0]): row for row, key in enumerate(tally.keys)}
        order, own = [rows.get(theme, -1) for theme in chosen], [themes.all[i] for i in chosen]
        nothing = {name: 0 if name in ("n", "prevalence") else np.nan for name in table.figures}
        figures = {name: np.r_[v, nothing[name]][order] for name, v in table.figures.items()}
        table = Shares(table.by, table.classes, [("",)] * len(chosen), figures)
    named = {"theme": [theme.name for theme in own], "kind": [theme.kind for theme in own]}
    return dataclasses.replace(
        table,
        groups=[(theme.topic, *key[1:]) for theme, key in zip(own, table.groups, strict=True)],
        figures=table.figures | {name: np.array(values, object) for name, values in named.items()},
    )


def theme_tally(themes: Themes, chosen: list[int], answers: Answers, keys: pd.DataFrame) -> Tally:
    """By a theme's number, and then `keys`. A row is there once for each theme that it mentions."""
    mentions = themes.mentions[:, chosen].tocoo()
    keys, (name,) = keys.take(mentions.row), added_names(["topic"], keys.columns)
    keys.insert(0, name, pd.Categorical.from_codes(mentions.col, list(map(str, chosen))))
    rows = answers.rows.take(mentions.row)
    return Tally(dataclasses.replace(answers, rows=rows, groups=keys), keys)
