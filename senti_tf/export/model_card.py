"""The model card that every pushed model carries."""

from collections.abc import Iterable, Mapping
from typing import Any

from senti_tf.inference.manifest import Manifest

FILE_NAME = "model_card.md"
_TERMS = """
## Terms of the data in the graph

The graph tells languages by word frequencies adapted from wordfreq, by Robyn Speer, which draws on
the freely available SUBTLEX lists of Marc Brysbaert and others. They are under
[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/). If you pass this model on, keep the
file `NOTICE` with it, which gives these credits in full.
"""
_METRICS = ("accuracy", "recall", "macro_f1", "f1_pn")


def _compared(metrics: Mapping[str, Any]) -> tuple[str, str]:
    return ("baseline", "this model") if "baseline" in metrics else ("before", "after")


def baseline_note(metrics: Mapping[str, Any]) -> list[str]:
    note = "The baseline is character TF-IDF with a linear SVM, trained on the same labelled rows."
    return [note] if "baseline" in metrics else []


def score_rows(metrics: Mapping[str, Any]) -> list[list[str]]:
    """A header, then a row for any starting model or baseline, and for each split."""
    splits = {"validation": metrics["validation"], **metrics["test"]}
    if "changes" in metrics:
        other, own = _compared(metrics)
        splits = {
            f"validation, {other}": metrics[other],
            f"validation, {own}": splits.pop("validation"),
            **splits,
        }
    names = [name for name in _METRICS if any(name in scores for scores in splits.values())]
    return [["data", *names]] + [
        [split, *(f"{scores[name]:.3f}" if name in scores else "-" for name in names)]
        for split, scores in splits.items()
    ]


def change_rows(metrics: Mapping[str, Any]) -> list[list[str]]:
    """What fine-tuning changed, with 95% intervals, under a header. Empty for other models."""
    own_rows = "your rows, " + ("cross-validated" if metrics.get("cross_validated") else "held out")
    rows = [
        [
            own_rows if name == "validation" else name,
            f"{change['n']:,}",
            change["metric"],
            *("{:.3f} ({:.3f} to {:.3f})".format(*change[when]) for when in ("before", "after")),
            "{:+.3f} ({:+.3f} to {:+.3f})".format(*change["change"]),
        ]
        for name, change in metrics.get("changes", {}).items()
    ]
    return [["data", "rows", "metric", *_compared(metrics), "change"], *rows] if rows else []


def _code(text: object) -> str:
    """File and class names are the user's, and must stay text."""
    return "`" + " ".join(str(text).replace("`", "'").replace("|", "/").split()) + "`"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(rows: list[list[str]]) -> list[str]:
    header, *body = rows
    lines = (_row([_code(name), *cells]) for name, *cells in body)
    return [_row(header), _row("---" for _ in header), *lines, ""]


def model_card(manifest: Manifest, notes: str) -> str:
    is_tuned = "changes" in manifest.metrics
    chosen = "the vote" if is_tuned else "the epochs and the vote"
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
        f"Validation data chose {chosen}. Test data chose nothing.",
        "",
        *_table(score_rows(manifest.metrics)),
        *(_table(change_rows(manifest.metrics)) if is_tuned else []),
        *baseline_note(manifest.metrics),
        notes,
        _TERMS if manifest.languages else "",
    ]
    return "\n".join(lines).strip() + "\n"
