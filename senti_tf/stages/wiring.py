"""Which stage feeds which."""

import dataclasses
import json
from pathlib import Path

from senti_tf.datasets import vectors
from senti_tf.inference.manifest import Manifest
from senti_tf.models import weights
from senti_tf.models.registry import NETWORKS
from senti_tf.stages import (
    bayes_trainer,
    evaluator,
    example_gen,
    exporter,
    importer,
    infra_validator,
    pusher,
    statistics_gen,
    trainer,
    transform,
    voter,
)
from senti_tf.stages.request import ROLES, Request, tfds_fingerprint
from senti_tf.stages.runner import Runner, Stage

_PHASES = {"distant": "Pretrainer", "soft": "Distiller", "train": "Trainer"}
Paths = dict[str, Path]


def _splits(folder: Path) -> Paths:
    return {path.name.removeprefix("Split-"): path for path in sorted(folder.glob("Split-*"))}


def _pick(paths: Paths, *names: str) -> Paths:
    """Those of the names that exist."""
    return {name: paths[name] for name in names if name in paths}


class Pipeline:
    """The stages up to Pusher. The caller holds `runner.exclusive(run_dir)`."""

    def __init__(self, request: Request, run_dir: Path) -> None:
        self._request, self._runner = request, Runner(run_dir, request.config)
        self._given: Paths = {}
        if request.base:
            self._given["base"] = request.base
        if request.embeddings:
            self._given["embeddings"] = vectors.locate(request.embeddings)
        self._hashes = {
            source: tfds_fingerprint(source)
            if source.startswith("tfds:")
            else self._runner.fingerprint(Path(source))
            for role in ROLES
            for source in request.sources(role)
        }

    def run(self, export_dir: Path | None = None) -> pusher.Candidate:
        """The model must beat the last one in `export_dir` to be blessed."""
        run = self._runner.run
        examples = self.example_gen()
        raw, data = _splits(examples), self.transform(examples)
        inputs = _pick(data, "blueprint", "vocabulary", "pretrained")
        inputs |= {path.name: path for path in raw.values()} | {"report": examples / "report.json"}
        run(Stage("StatisticsGen", statistics_gen.run, statistics_gen.CONFIG_GROUPS, inputs))

        ensemble = _pick(data, "blueprint", "topics")
        ensemble |= {
            member: self.train_member(member, data) for member in self._request.config.members
        }
        vote = run(Stage("Voter", voter.run, voter.CONFIG_GROUPS, ensemble | _pick(data, "val")))
        inputs = (
            ensemble | _pick(data, "vocabulary") | {"vote": vote / "vote.npz", "val": raw["val"]}
        )
        export = run(Stage("Exporter", exporter.run, exporter.CONFIG_GROUPS, inputs))
        model = export / exporter.MODEL

        tests = {f"test{n}": self._shown(source) for n, source in enumerate(self._request.test)}
        inputs = {"model": model} | _pick(raw, "val", *tests) | _pick(self._given, "base")
        if export_dir and (pushed := pusher.last_other_version(export_dir, export.name)):
            inputs["pushed"] = pushed
        evaluation = run(
            Stage("Evaluator", evaluator.run, evaluator.CONFIG_GROUPS, inputs, {"tests": tests})
        )
        inputs = {"model": model, "expected": export / "expected.json"}
        run(Stage("InfraValidator", infra_validator.run, (), inputs))

        manifest = dataclasses.replace(
            Manifest.load(model),
            fingerprint=export.name,
            data=self._data_fingerprints(),
            metrics=json.loads((evaluation / "metrics.json").read_text()),
        )
        return pusher.Candidate(model, manifest, evaluation)

    def example_gen(self) -> Path:
        options = {role: getattr(self._request, role) for role in ROLES}
        options["read_options"] = dataclasses.asdict(self._request.read_options)
        options |= {f"contents of {source}": digest for source, digest in self._hashes.items()}
        return self._runner.run(
            Stage("ExampleGen", example_gen.run, example_gen.CONFIG_GROUPS, {}, options)
        )

    def transform(self, examples: Path) -> Paths:
        """Returns each of its outputs by name."""
        inputs = _pick(_splits(examples), *transform.SPLITS) | self._given
        inputs["task"] = examples / "task.json"
        output = self._runner.run(
            Stage("Transform", transform.run, transform.CONFIG_GROUPS, inputs)
        )
        return {path.stem: path for path in output.glob("*.*")} | _splits(output)

    def train_member(self, member: str, data: Paths) -> Path:
        """Returns the file of its final weights."""
        run = self._runner.run
        if member not in NETWORKS:
            inputs = {"rows": data["train"], "blueprint": data["blueprint"]}
            output = run(
                Stage("Trainer/bayes", bayes_trainer.run, bayes_trainer.CONFIG_GROUPS, inputs)
            )
            return output / weights.FILE_NAME

        network = NETWORKS[member]
        declared = {"member": member, **network.settings}
        shared = _pick(data, "blueprint", "vocabulary", "topics")
        start = _pick(data, "embedding")
        if self._request.base:
            inputs = shared | self._given | _pick(data, "train")
            groups = [*importer.CONFIG_GROUPS, *network.config_groups]
            output = run(Stage(f"Importer/{member}", importer.run, groups, inputs, declared))
            start = {"weights": output / weights.FILE_NAME}
        for split in _pick(data, *_PHASES):
            inputs = shared | start | _pick(data, "val", "pretrained") | {"rows": data[split]}
            if split == "train" and "soft" in data and self._request.config.replay:
                inputs["replay"] = data["soft"]
            title = f"{_PHASES[split]}/{member}"
            groups = [
                *trainer.CONFIG_GROUPS,
                *trainer.GROUPS_BY_SPLIT[split],
                *network.config_groups,
            ]
            options = declared | {"split": split, "title": title}
            start = {
                "weights": run(Stage(title, trainer.run, groups, inputs, options))
                / weights.FILE_NAME
            }
        return start["weights"]

    def _shown(self, source: str) -> str:
        """A model may be shared, so it names its files without their folders where it can."""
        names = [Path(other).name for other in self._hashes]
        is_plain = not source.startswith("tfds:") and names.count(Path(source).name) == 1
        return Path(source).name if is_plain else source

    def _data_fingerprints(self) -> dict[str, dict[str, str]]:
        data = {
            role: {self._shown(source): self._hashes[source] for source in sources}
            for role in ROLES
            if (sources := self._request.sources(role))
        }
        for role, path in self._given.items():
            name = "/".join(path.parts[-2:]) if role == "base" else path.name
            data[role] = {name: self._runner.fingerprint(path)}
        return data
