"""Cuts a text that is too long for the teacher into passages that it can read."""

import itertools
import math
from collections.abc import Sequence

_ROOM = 0.8  # of a passage that is planned for, so that its end can move to a better place


def passages(text: str, starts: Sequence[int], most_pieces: int) -> list[str]:
    """`starts` has the place of each word piece. A passage ends with a sentence where it can."""

    def suitability(piece: int) -> tuple[bool, bool]:
        before = text[max(0, starts[piece] - 3) : starts[piece] + 1]
        return any(f"{mark} " in before for mark in ".!?"), " " in before[-2:]

    cuts = [0]
    while (left := len(starts) - cuts[-1]) > most_pieces:
        even = left // math.ceil(left / (_ROOM * most_pieces))
        reach = range(cuts[-1] + max(1, even // 2), cuts[-1] + most_pieces)
        cuts.append(max(reach, key=lambda at: (*suitability(at), -abs(at - cuts[-1] - even))))
    places = [0, *(starts[cut] for cut in cuts[1:]), len(text)]
    return [text[start:stop].strip() for start, stop in itertools.pairwise(places)]
