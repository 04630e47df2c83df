"""The terms that lean to a side. For complaints:

    lift   = (its posts' negative share - that of posts as long) / (1 - that of posts as long)
    rarity = log(its frequency in the negative posts / its frequency in negative text at large)

A term needs enough of both. The one with the most lift * rarity^2 * negative posts is taken, its
posts count for less from then on, and so forth. Praise is found in the same way.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from senti_tf.summaries.statistics.g_test import Floats, discoveries
from senti_tf.summaries.themes.searched import MOSTLY, Family, Searched

_LEAST_LIFT, _LEAST_RARITY, _MOST_RARITY = 0.25, 1.25, 2.5
_MOST_USUAL = 0.8  # Where nearly all posts complain, lift is reckoned from this share.
_FALSE_DISCOVERIES, _MOST_CANDIDATES = 0.1, 300
# Happy posts seldom give a reason, so praise needs more of them, and a clear majority.
_LEAST_POSTS, _CLEAR_PRAISE = {"negative": 4, "positive": 8}, 0.7
_LARGE = 0.03  # as a share of the side's posts
_VERDICT = 4  # tokens. Among sentences, "Wow, super app" is a verdict that gives no reason.
_COVERED = 0.3  # what a post counts for once a theme has it
_WITHIN, _REPEATS = 0.85, 0.09  # shares of a term's posts; the second for each unit of rarity


class Candidate(NamedTuple):
    family: Family
    lift: float
    rarity: float
    posts: np.ndarray  # those on its side


def candidates(searched: Searched, side: int, label: str) -> list[Candidate]:
    """`label` is that of the text at large which they are set against."""
    terms, words, lengths = searched.terms, searched.terms.words, searched.terms.lengths
    typical_length = np.average(lengths, weights=lengths)
    weights = searched.weights * (lengths > min(_VERDICT, typical_length / 4))
    on_side = weights * (searched.sides == side)
    posts, hits = weights @ terms.occurs + 1e-9, on_side @ terms.occurs
    expected = weights * _usual_shares(lengths, weights, on_side) @ terms.occurs
    lift = (hits - expected) / (posts - expected + 1)
    rarity = searched.at_large.rarity(on_side, label)
    is_subject = _is_subject(hits, on_side.sum(), posts - hits, (weights - on_side).sum())
    # A word that is mostly in verdicts is itself one, or the subject by another name: "nice aap".
    may_name = searched.may_name & ~is_subject & (posts > MOSTLY * searched.posts)

    # "Not working" leans further than both its words, and its everyday word leans in any text.
    says_more = lift >= lift[words].max(1) + _LEAST_LIFT
    says_more &= (searched.may_name | searched.at_large.leans(label))[words].all(1)
    says_more &= may_name[words].any(1)
    is_fit = may_name & (~terms.is_phrase | searched.holds.any(1) | says_more)
    is_fit &= (rarity > _LEAST_RARITY) & (hits >= _LEAST_POSTS[label])
    is_fit &= (label == "negative") | (hits >= _CLEAR_PRAISE * posts)
    # Where nearly all posts are on one side, no term could beat their rate.
    chance = expected / posts if on_side.sum() < _MOST_USUAL * weights.sum() else 0.5
    binomial_p = special.betainc(hits, posts - hits + 1, chance)
    # Large terms need less proof, or a small file would have no themes.
    is_large = (hits >= 3 + _LARGE * on_side.sum()) & (binomial_p < _FALSE_DISCOVERIES)
    is_fit[is_fit] = is_large[is_fit] | discoveries(binomial_p[is_fit], _FALSE_DISCOVERIES)

    found = np.flatnonzero(is_fit & (lift > _LEAST_LIFT))
    largest = searched.subjects(found[np.argsort(-hits[found], kind="stable")][:_MOST_CANDIDATES])
    own = {family: terms.posts(list(family)) for family in searched.meanings.families(largest)}
    return [
        Candidate(f, lift[f[0]], rarity[f[0]], p[searched.sides[p] == side]) for f, p in own.items()
    ]


def _usual_shares(lengths: np.ndarray, weights: Floats, on_side: Floats) -> Floats:
    """For each post. Long reviews complain more, which would give every word in them a lift."""
    fifth = np.searchsorted(np.quantile(lengths, [0.2, 0.4, 0.6, 0.8]), lengths)
    usual = np.bincount(fifth, on_side) / np.maximum(np.bincount(fifth, weights), 1e-9)
    return np.maximum(usual, on_side.sum() / weights.sum()).clip(max=_MOST_USUAL)[fifth]


def _is_subject(hits: Floats, rows: float, misses: Floats, other_rows: float) -> np.ndarray:
    """What the whole file is about is in many posts, and not only in those of one side."""
    share = (hits + misses) / (rows + other_rows)
    if other_rows < 30:  # too few to tell by
        return (share > 1 / 3) & (rows > _MOST_USUAL * (rows + other_rows))
    return (share > 1 / 5) & (hits * other_rows < 2 * misses * rows)


def main_ones(searched: Searched, found: list[Candidate], side: int, most: int) -> list[Family]:
    """Those that cover the most of the side's posts between them."""
    left, taken, worth = list(found), list[Candidate](), searched.weights.copy()
    while left and len(taken) < 2 * most:
        merits = [c.lift * min(c.rarity, _MOST_RARITY) ** 2 * worth[c.posts].sum() for c in left]
        best = left.pop(int(np.argmax(merits)))
        if all(np.isin(best.posts, other.posts).mean() < _WITHIN for other in taken):
            taken.append(best)
            worth[best.posts] = _COVERED * searched.weights[best.posts]

    # "Fix" adds nothing to "bug" and "crash", but "delete" does to the vaguer "account".
    # The commoner a word is in any text, the sooner it goes.
    for vague in sorted(taken, key=lambda candidate: candidate.lift):
        is_told = np.zeros(len(worth), bool)
        for other in taken[:most]:
            if other.lift > vague.lift and len(other.posts) > MOSTLY * len(vague.posts):
                is_told[other.posts] = True
        by_chance = np.average(is_told, weights=searched.terms.lengths * (searched.sides == side))
        repeated = (is_told[vague.posts].mean() - by_chance) / (1 - by_chance + 1e-9)
        if repeated > _REPEATS * vague.rarity and not searched.holds[vague.family[0]].any():
            taken = [other for other in taken if other is not vague]
    return [candidate.family for candidate in taken[:most]]
