"""Pusher: publishes a blessed model as the next version in the export folder."""

import dataclasses
import logging
import secrets
import shutil
from pathlib import Path

from senti_tf.errors import ModelRejectedError
from senti_tf.export import model_card
from senti_tf.inference.manifest import EXTRAS, Manifest, versions

_log = logging.getLogger(__name__)


def last_other_version(export_dir: Path, fingerprint: str) -> Path | None:
    """The model to beat: the newest that is not this very model, pushed by an earlier run."""
    newest_first = reversed(versions(export_dir))
    return next((v for v in newest_first if Manifest.load(v).fingerprint != fingerprint), None)


@dataclasses.dataclass(frozen=True)
class Candidate:
    model: Path
    manifest: Manifest
    evaluation: Path  # the Evaluator's output


def push(candidate: Candidate, export_dir: Path, card_notes: str = "") -> Path:
    if not (candidate.evaluation / "BLESSED").exists():
        objection = (candidate.evaluation / "NOT_BLESSED").read_text()
        error = ModelRejectedError(f"The model was not pushed: {objection}")
        error.model_dir = candidate.model
        raise error
    pushed = versions(export_dir)
    if pushed and Manifest.load(pushed[-1]).fingerprint == candidate.manifest.fingerprint:
        _log.info("Pusher: this model is already %s", pushed[-1])
        return pushed[-1]

    # TF Serving takes any folder with an integer name for a version, even a half-written one.
    prefix = f".partial-{candidate.manifest.fingerprint}-"
    for left_by_a_kill in export_dir.glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_kill)
    unfinished = export_dir / (prefix + secrets.token_hex(4))
    version = export_dir / str(int(pushed[-1].name) + 1 if pushed else 1)
    try:
        shutil.copytree(candidate.model, unfinished)
        candidate.manifest.save(unfinished)
        card = model_card.model_card(candidate.manifest, card_notes)
        (unfinished / EXTRAS / model_card.FILE_NAME).write_text(card, encoding="utf-8")
        unfinished.rename(version)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    _log.info("Pusher: published %s", version)
    return version
