"""Runs a stage, unless its result already exists for these inputs, settings and code."""

import contextlib
import dataclasses
import errno
import gc
import json
import logging
import os
import shutil
import time
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import filelock
import tensorflow as tf

from senti_tf.atomic import atomic_output
from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.stages import fingerprints

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Job:
    """All that a stage may look at. Its config lacks the fields that it did not declare."""

    inputs: Mapping[str, Path]
    config: Config
    options: Mapping[str, Any]
    output: Path

    @property
    def logs(self) -> Path:
        return self.output / "logs"

    @property
    def checkpoint(self) -> Path:
        """If this file exists when a stage is interrupted, the stage's folder is kept."""
        return self.output / "resume" / "checkpoint.npz"


@dataclasses.dataclass(frozen=True)
class Stage:
    name: str
    run: Callable[[Job], None]
    config_groups: Sequence[str]
    inputs: Mapping[str, Path]  # known by their contents
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)  # JSON values
    also_runs: Sequence[Callable[..., Any]] = ()  # code that `run` reaches without importing it


class Runner:
    def __init__(self, run_dir: Path, config: Config) -> None:
        self._run_dir, self.config = run_dir, config
        self._hashes: dict[tuple[Path, int, int], str] = {}

    def fingerprint(self, path: Path) -> str:
        return fingerprints.of_path(path, self._of_file)

    def _of_file(self, file: Path) -> str:
        """Many stages take the same file, so it is read again only after a write."""
        status = file.stat()
        version = file, status.st_mtime_ns, status.st_size
        if version not in self._hashes:
            self._hashes[version] = fingerprints.of_path(file)
        return self._hashes[version]

    def run(self, stage: Stage) -> Path:
        """Returns the stage's output folder, which appears by rename and never changes."""
        settings = self.config.slice(*stage.config_groups)
        causes = {
            "input": {name: self.fingerprint(path) for name, path in stage.inputs.items()},
            "setting": settings,
            "option": dict(stage.options),
            "code": fingerprints.of_code([stage.run, *stage.also_runs]),
        }
        home = self._run_dir / "stages" / stage.name
        output = home / fingerprints.of_value(causes)
        if output.exists():
            _log.info("%s: cached", stage.name)
        else:
            _log.info("%s: running (%s)", stage.name, _reason(home / "last.json", causes))
            config = cast(Config, types.SimpleNamespace(**settings))
            job = Job(stage.inputs, config, stage.options, output.with_suffix(".partial"))
            self._execute(stage, job)
            job.output.rename(output)
        with atomic_output(home / "last.json") as last:
            last.write_text(json.dumps(causes, indent=1))
        self._show_logs(stage, output / "logs")
        return output

    def _execute(self, stage: Stage, job: Job) -> None:
        for unfinished in job.output.parent.glob("*.partial"):
            if unfinished != job.output or not job.checkpoint.exists():
                shutil.rmtree(unfinished)
        job.logs.mkdir(parents=True, exist_ok=True)
        self._show_logs(stage, job.logs)
        started = time.monotonic()
        try:
            with _keeping_root_logger_unconfigured():
                stage.run(job)
        except tf.errors.OpError as error:
            if os.strerror(errno.ENOSPC) in error.message:
                raise OSError(errno.ENOSPC, error.message, str(self._run_dir)) from error
            raise
        shutil.rmtree(job.checkpoint.parent, ignore_errors=True)
        gc.collect()  # Keras models are cycles, and the next stage needs their memory.
        _log.info("%s: done in %.1f s", stage.name, time.monotonic() - started)

    def _show_logs(self, stage: Stage, logs: Path) -> None:
        shown = self._run_dir / "tensorboard" / stage.name
        shown.parent.mkdir(parents=True, exist_ok=True)
        if shown.is_symlink():
            shown.unlink()
        shutil.rmtree(shown, ignore_errors=True)
        try:
            shown.symlink_to(os.path.relpath(logs, shown.parent), target_is_directory=True)
        except OSError:  # Windows makes links only with a privilege, and some drives never do.
            shutil.copytree(logs, shown)


@contextlib.contextmanager
def _keeping_root_logger_unconfigured() -> Iterator[None]:
    """TensorFlow calls `logging.basicConfig` if it finds no handler, which voids a later call."""
    with contextlib.ExitStack() as afterwards:
        if not logging.root.handlers and (fallback := logging.lastResort):
            logging.root.addHandler(fallback)
            afterwards.callback(logging.root.removeHandler, fallback)
        yield


def _reason(last_record: Path, causes: Mapping[str, Mapping[str, Any]]) -> str:
    if not last_record.exists():
        return "first run"
    before, now = json.loads(last_record.read_text()), json.loads(json.dumps(causes))
    changed = [
        f"{kind} {name}"
        for kind in now
        for name in sorted(now[kind].keys() | before.get(kind, {}).keys())
        if now[kind].get(name) != before.get(kind, {}).get(name)
    ]
    if len(changed) > 4:
        changed[3:] = [f"{len(changed) - 3} more"]
    return f"changed: {', '.join(changed)}" if changed else "its result is gone"


@contextlib.contextmanager
def exclusive(run_dir: Path) -> Iterator[None]:
    """Holds a lock that the system frees when the process ends, however it ends."""
    run_dir.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(run_dir / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise UserError(
            f"Another run is using {run_dir}. Wait for it, or choose another --run_dir."
        ) from None
    with lock:
        yield
