"""Posts drawn at random, by which a reader can check a finding, a theme or a group."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.statistics.g_test import Indices
from senti_tf.summaries.themes.theme import Themes
from senti_tf.summaries.wording import group_name

POSTS = 10
_BYTES, _LEAD = 450, 120  # of a post that are shown, and of those, before its theme's word


class Post(NamedTuple):
    parts: list[str]  # of its text, of which every second one is a theme's word
    label: str
    language: str
    about: list[str]  # its group and date


class PostLists:
    """Gives each list at once, and fills them all in one pass over the texts."""

    def __init__(self, answers: Answers, themes: Themes) -> None:
        self._answers, self._themes, self._random = answers, themes, np.random.default_rng(0)
        self._drawn: list[tuple[list[Post], Indices, Sequence[str]]] = []

    def draw(self, rows: Indices, words: Sequence[str] = ()) -> list[Post]:
        """Copies are drawn as often as they count, so that the labels mirror the shares."""
        rows = rows[self._answers.is_counted[rows]]
        chosen = self._random.choice(rows, min(POSTS, len(rows)), replace=False)
        self._drawn.append((posts := list[Post](), np.sort(chosen), words))
        return posts

    def of_finding(self, finding: Finding) -> list[Post]:
        answers, themes = self._answers, self._themes
        is_chosen, keys = np.ones(len(answers.rows), bool), answers.keys(split=True)
        for column, value in finding.group.items():
            is_chosen &= (keys[column] == value).to_numpy()
        if finding.periods:
            is_chosen &= answers.periods(finding.period).isin(finding.periods)
        names = [finding.theme, *(cause.theme for cause in finding.themes)]
        named = [number for number, theme in enumerate(themes.all) if theme.name in names]
        if finding.theme or finding.kind == "burst":
            is_chosen &= themes.mentions[:, named].sum(1) > 0
        return self.draw(np.flatnonzero(is_chosen), [w for n in named for w in themes.all[n].words])

    def fill(self, texts: Texts) -> None:
        answers = self._answers
        rows = np.concatenate([np.zeros(0, int), *(own for _, own, _ in self._drawn)])
        times = answers.rows["time"].take(rows) if "time" in answers.rows else [pd.NaT] * len(rows)
        found = zip(
            texts.take(answers["row"][rows]).to_pylist(),
            answers["label"][rows],
            answers.rows["language"].take(rows),
            answers.keys(split=True).take(rows).to_numpy(object),
            times,
            strict=True,
        )
        for posts, own, words in self._drawn:
            for _, (text, label, language, group, time) in zip(own, found, strict=False):
                about = [group_name(group), "" if pd.isna(time) else f"{time.day} {time:%B %Y}"]
                parts, name = _excerpt(text, words), answers.classes[label]
                posts.append(Post(parts, name, language, list(filter(None, about))))


def _excerpt(text: str, words: Sequence[str]) -> list[str]:
    text = " ".join(html.unescape(text).split())
    # A Latin word is marked only whole. Chinese has no spaces to go by.
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    longest_first = longest_first.replace(" ", " ?")
    marked = re.compile(f"(?<![a-z])((?:{longest_first})s?)(?![a-z])", re.IGNORECASE)
    if (first := marked.search(text)) and len(text[: first.end()].encode()) > _BYTES - _LEAD:
        text = "…" + text[max(0, first.start() - _LEAD * len(text) // len(text.encode())) :]
    # Escaping makes these five times as long.
    size = _BYTES - min(4 * len(re.findall("[&<>'\"]", text[:_BYTES])), _BYTES * 4 // 5)
    cut = text.encode()[:size].decode(errors="ignore")
    return marked.split(cut + "…" * (cut != text), 3)
