"""The model card that every pushed model carries."""

from collections.abc import Iterable, Mapping
from typing import Any

from senti_tf.inference.manifest import Manifest

FILE_NAME = "model_card.md"
_METRICS = ("accuracy", "recall", "macro_f1", "f1_pn")


def score_rows(metrics: Mapping[str, Any]) -> list[list[str]]:
    """A header, then a row for the starting model, if any, and for each split."""
    splits = {"validation": metrics["validation"], **metrics["test"]}
    if "before" in metrics:
        splits = {
            "validation, before": metrics["before"],
            "validation, after": splits.pop("validation"),
            **splits,
        }
    names = [name for name in _METRICS if any(name in scores for scores in splits.values())]
    return [["data", *names]] + [
        [split, *(f"{scores[name]:.3f}" if name in scores else "-" for name in names)]
        for split, scores in splits.items()
    ]


def _code(text: object) -> str:
    """File and class names are the user's, and must stay text."""
    return "`" + " ".join(str(text).replace("`", "'").replace("|", "/").split()) + "`"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def model_card(manifest: Manifest, notes: str) -> str:
    header, *rows = score_rows(manifest.metrics)
    topics = "overall or toward a topic" if manifest.blueprint["follows_topics"] else "as a whole"
    lines = [
        "# Model card",
        "",
        f"A senti-tf model that labels a short text, {topics}, as one of "
        f"{', '.join(map(_code, manifest.classes))}.",
        f"Members: {', '.join(manifest.config['members'])}. `manifest.json` has every setting, "
        "the members' scores and 95% intervals.",
        "",
        "## Inputs to training",
        "",
        *(f"- {role}: {', '.join(map(_code, files))}" for role, files in manifest.data.items()),
        "",
        "## Scores",
        "",
        "Validation data chose the epochs and the vote. Test data chose nothing.",
        "",
        _row(header),
        _row("---" for _ in header),
        *(_row([_code(split), *scores]) for split, *scores in rows),
        "",
        notes,
    ]
    return "\n".join(lines).strip() + "\n"
