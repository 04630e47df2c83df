"""`senti_tf.train`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet

from senti_tf.atomic import atomic_output
from senti_tf.inference.manifest import find_model
from senti_tf.stages import pusher
from senti_tf.stages.request import Request, choose_config, run_folders
from senti_tf.stages.runner import exclusive
from senti_tf.stages.wiring import Pipeline
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions

Source = Any  # a path, "tfds:NAME/SPLIT", a DataFrame, or a dict of columns


@dataclasses.dataclass(frozen=True)
class Trained:
    model_dir: Path  # the pushed version, for `senti_tf.load`
    metrics: dict[str, Any]  # "validation", "test" by file and, after fine-tuning, "changes"

    def __fspath__(self) -> str:
        return str(self.model_dir)


def _as_files(given: Source | Sequence[Source], role: str, run_dir: Path) -> tuple[str, ...]:
    """A data frame is saved first, so that it is cached by its contents like any file."""
    files = []
    for index, source in enumerate(given if isinstance(given, list | tuple) else [given]):
        if source is None:
            continue
        if not isinstance(source := as_source(source), str):
            table, source = source, str(run_dir / "frames" / f"{role}-{index}.parquet")
            with atomic_output(source) as unfinished:
                pyarrow.parquet.write_table(table, unfinished)
        files.append(source)
    return tuple(files)


def train(
    train: Source | Sequence[Source],
    *,
    run_dir: str | Path,
    val: Source | Sequence[Source] = None,
    test: Source | Sequence[Source] = None,
    distant: Source = None,
    soft_labels: Source = None,
    embeddings: str | Path | None = None,
    preset: str | None = None,
    init_from: str | Path | None = None,
    export_dir: str | Path | None = None,
    **settings: Any,
) -> Trained:
    """Runs the pipeline and pushes the model. Arguments are the flags of `senti-tf train`.

    `settings` are config fields (`epochs=3`) and reading options (`text_column="body"`).
    Raises UserError for a mistake, and ModelRejectedError for a model that is not fit to push.
    """
    reading = {
        f.name: settings.pop(f.name) for f in dataclasses.fields(ReadOptions) if f.name in settings
    }
    base = find_model(init_from) if init_from else None
    config = choose_config(preset, base, settings)
    run_dir, export_dir = run_folders(run_dir, export_dir)
    with exclusive(run_dir):
        request = Request(
            config,
            _as_files(train, "train", run_dir),
            _as_files(val, "val", run_dir),
            _as_files(test, "test", run_dir),
            next(iter(_as_files(distant, "distant", run_dir)), None),
            next(iter(_as_files(soft_labels, "soft_labels", run_dir)), None),
            str(embeddings) if embeddings else None,
            base,
            ReadOptions(**reading),
        )
        return run_and_push(request, run_dir, export_dir)


def run_and_push(request: Request, run_dir: Path, export_dir: Path) -> Trained:
    export_dir.mkdir(parents=True, exist_ok=True)  # a bad path fails before the work
    candidate = Pipeline(request, run_dir).run(export_dir)
    return Trained(pusher.push(candidate, export_dir), candidate.manifest.metrics)
