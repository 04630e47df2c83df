"""A colour for each class. They are Okabe and Ito's, which stay apart for colour-blind readers."""

from collections.abc import Sequence

import numpy as np

from senti_tf.inference.class_scores import class_scores

_LOW, _MIDDLE, _HIGH = (213, 94, 0), (160, 165, 174), (0, 114, 178)
_SENTIMENTS = {"negative": -1.0, "neutral": 0.0, "positive": 1.0}
_OTHERS = ("#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#332288", "#882255", "#999933")


def class_colours(classes: Sequence[str]) -> list[str]:
    """Ordered classes run from orange through grey to blue."""
    scores = class_scores(classes) or []
    scale = (
        dict(zip(classes, scores, strict=True))
        if 0 < len(set(scores)) == len(classes)
        else _SENTIMENTS
    )
    return [
        _on_scale(scale[n]) if n in scale else _OTHERS[i % len(_OTHERS)]
        for i, n in enumerate(classes)
    ]


def _on_scale(score: float) -> str:
    parts = (np.interp(score, [-1, 0, 1], ends) for ends in zip(_LOW, _MIDDLE, _HIGH, strict=True))
    return "#" + "".join(f"{round(part):02x}" for part in parts)
