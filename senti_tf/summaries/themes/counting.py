"""Finds the themes' mentions in all the rows."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.statistics.g_test import Indices
from senti_tf.summaries.themes.theme import Theme, Themes

Run = tuple[str, ...]  # some tokens in a row
# Tokenizing costs more than scoring. So of more rows than this, it sees only those that hold the
# beginning of a theme's word.
_MANY_ROWS = 100_000


def stems_of(model: Predictor, phrases: Sequence[str]) -> list[Run]:
    return list(map(tuple, model.tokenize(phrases).stems.to_pylist())) if phrases else []


def count_themes(themes: list[Theme], answers: Answers, texts: Texts, model: Predictor) -> Themes:
    """A row mentions a theme if it has one of its words, as written or in another form."""
    if not themes:
        return Themes.none(answers)
    phrases = [word for theme in themes for word in theme.words]
    owners = np.repeat(np.arange(len(themes)), [len(theme.words) for theme in themes])
    # A word by itself may be taken for another language, and so get another stem than in a text.
    as_written, stems = [tuple(p.lower().split()) for p in phrases], stems_of(model, phrases)
    firsts = {word for run in as_written + stems for word in run[:1]}
    beginnings = "|".join(re.escape(word[: max(4, len(word) - 2)]) for word in sorted(firsts))
    counted, start, found = np.flatnonzero(answers.is_counted).astype(np.int32), 0, []
    for batch in texts.batches(answers["row"][counted]):
        rows, start = counted[start : start + len(batch)], start + len(batch)
        if len(counted) > _MANY_ROWS:
            may_mention = pc.match_substring_regex(pc.utf8_lower(batch), beginnings)
            rows, batch = rows[np.asarray(may_mention)], batch.filter(may_mention)
        tokens = model.tokenize(batch)
        words = pa.ListArray.from_arrays(tokens.words.offsets, pc.utf8_lower(tokens.words.values))
        posts, runs = np.c_[_find_runs(words, as_written), _find_runs(tokens.stems, stems)]
        posts, owner = np.divmod(np.unique(posts * len(themes) + owners[runs]), len(themes))
        found.append(np.array([rows[posts], owner], np.int32))
    places = np.concatenate(found, 1)
    shape = len(answers.rows), len(themes)
    return Themes(themes, sparse.csc_array((np.ones(places.shape[1], bool), tuple(places)), shape))


def _find_runs(tokens: pa.ListArray, runs: list[Run]) -> Indices:
    """[2, places]: a post, and the number of a run that it holds."""
    wanted = list(dict.fromkeys(token for run in runs for token in run))
    ids = pc.index_in(tokens.flatten(), pa.array(wanted, pa.string())).fill_null(-1).to_numpy()
    post, at = pc.list_parent_indices(tokens).to_numpy(), np.flatnonzero(ids >= 0)
    ends = pc.list_value_length(tokens).to_numpy().cumsum()
    firsts, found = ids[at], [np.zeros((2, 0), int)]
    for number, run in enumerate(runs):
        starts = at[firsts == wanted.index(run[0])] if run else at[:0]
        starts = starts[starts + len(run) <= ends[post[starts]]]
        for step, token in enumerate(run[1:], 1):
            starts = starts[ids[starts + step] == wanted.index(token)]
        found.append(np.array([post[starts], np.full(len(starts), number)]))
    return np.concatenate(found, 1)
