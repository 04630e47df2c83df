"""Each stage as a method that declares its inputs, and the order in which `train` calls them."""

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from senti_tf.datasets import records, vectors
from senti_tf.inference.manifest import Manifest
from senti_tf.models import weights
from senti_tf.models.registry import NETWORKS
from senti_tf.stages import (
    baseline,
    bayes_trainer,
    evaluator,
    example_gen,
    exporter,
    importer,
    infra_validator,
    ngram_trainer,
    pusher,
    rehearser,
    statistics_gen,
    trainer,
    transform,
    tuner,
    vote_tuner,
    voter,
)
from senti_tf.stages.outputs import Examples, Export, Paths, Transformed
from senti_tf.stages.request import ROLES, Request, tfds_fingerprint
from senti_tf.stages.runner import Runner, Stage
from senti_tf.text import vocabulary
from senti_tf.tuning import comparison, rehearsal

_TRAINERS = {"distant": "Pretrainer", "soft": "Distiller", "train": "Trainer"}  # by split, in order


class Pipeline:
    """The stages up to Pusher. The caller holds `runner.exclusive(run_dir)`."""

    def __init__(self, request: Request, run_dir: Path) -> None:
        self.request, self.runner = request, Runner(run_dir, request.config)
        self._embeddings = vectors.locate(request.embeddings) if request.embeddings else None
        self._tests = {f"test{number}": source for number, source in enumerate(request.test)}
        self._hashes = {
            source: tfds_fingerprint(source)
            if source.startswith("tfds:")
            else self.runner.fingerprint(Path(source))
            for role in ROLES
            for source in request.sources(role)
        }

    def run(self, export_dir: Path | None = None) -> pusher.Candidate:
        """Runs them all. `pipelines/train.py` is a copy of this to vary."""
        examples = self.example_gen()
        data = self.transform(examples)
        self.statistics_gen(examples, data)
        members = {name: self.train_member(name, data) for name in self.request.config.members}
        export = self.exporter(examples, data, members, self.voter(data, members))
        return self.evaluator(examples, self.infra_validator(export), export_dir)

    def example_gen(self) -> Examples:
        request = self.request
        options = {role: getattr(request, role) for role in ROLES}
        options["read_options"] = dataclasses.asdict(request.read_options)
        options |= {f"contents of {source}": digest for source, digest in self._hashes.items()}
        # Pretraining and distilling choose their epochs, for which they need a validation split.
        options["may_cross_validate"] = bool(request.base) and not (
            request.distant or request.soft_labels
        )
        output = self._run("ExampleGen", example_gen, {}, options)
        machine_labelled = {"distant": request.distant, "soft": request.soft_labels}
        splits = ["train", "val", *self._tests, *filter(machine_labelled.get, machine_labelled)]
        folders, folds = _folders(output, splits), output / "folds.json"
        if folds.exists():
            folders["val"] = folders["train"]
        return Examples(
            folders, output / "task.json", output / "report.json", folds if folds.exists() else None
        )

    def transform(self, examples: Examples) -> Transformed:
        """When fine-tuning, also runs the stages that come before the networks learn."""
        base = self.request.base
        splits = {name: path for name, path in examples.splits.items() if name not in self._tests}
        inputs = {**splits, "task": examples.task, "base": base, "embeddings": self._embeddings}
        output = self._run("Transform", transform, inputs | {"grammar": vocabulary.GRAMMAR_FILE})
        data = Transformed(
            _folders(output, splits),
            examples,
            blueprint=output / "blueprint.json",
            vocabulary=output / vocabulary.FILE_NAME,
            topics=output / "topics.npy",
            pretrained=output / "pretrained.npy",
        )
        if base:
            return self._for_fine_tuning(data, Manifest.load(base).classes)
        return dataclasses.replace(data, embedding=output / "embedding.npy")

    def _for_fine_tuning(self, data: Transformed, old_classes: list[str]) -> Transformed:
        """For new classes a linear member takes the place of Bayes, and all members always vote."""
        examples, config = data.examples, self.request.config
        rows = {split: examples.splits[split] for split in ("train", "val")}
        inputs = rows | _named(examples, "task", "folds") | {"base": self.request.base}
        relation = "same"
        if set(json.loads(examples.task.read_text())["classes"]) - set(old_classes):
            output = self._run("Baseline", baseline, inputs)
            relation = (output / baseline.RELATION).read_text()
        if relation in ("finer", "unrelated"):
            data = dataclasses.replace(data, baseline=output / tuner.HELD_OUT)
            members = (*filter(NETWORKS.__contains__, config.members), "ngrams")
            self.runner.config = config = config.changed({"members": members, "vote_shortcut": 0})
        imported, ngrams = self.importer(data, afresh=relation == "unrelated"), None
        if "ngrams" in config.members:
            inputs |= {"base": None, "imported": imported / "ngrams.npz"}
            ngrams = self._run("Trainer/ngrams", ngram_trainer, inputs) / weights.FILE_NAME
        rehearsed = None if relation == "unrelated" else self.rehearser(data)
        return dataclasses.replace(data, imported=imported, rehearsal=rehearsed, ngrams=ngrams)

    def statistics_gen(self, examples: Examples, data: Transformed) -> Path:
        inputs = {**examples.splits, **_named(data, "blueprint", "vocabulary", "pretrained")}
        inputs |= {"report": examples.report, "embedding": data.embedding}
        repeated = "val" if examples.folds else None
        options = {"splits": [name for name in examples.splits if name != repeated]}
        return self._run("StatisticsGen", statistics_gen, inputs, options) / "statistics.json"

    def train_member(self, member: str, data: Transformed) -> Path:
        """Takes a member through all of its stages, and returns the file of its weights."""
        start = imported = data.imported / f"{member}.npz" if data.imported else None
        if member == "ngrams" and data.ngrams:
            return data.ngrams
        if member not in NETWORKS:
            return start or self.bayes_trainer(data)
        for split in ("distant", "soft"):
            if split in data.splits:
                start = self.trainer(member, data, split, start)
        if imported:
            return self.tuner(member, data, start, imported)
        return self.trainer(member, data, "train", start)

    def bayes_trainer(self, data: Transformed) -> Path:
        inputs = {"rows": data.splits["train"], "blueprint": data.blueprint}
        return self._run("Trainer/bayes", bayes_trainer, inputs) / weights.FILE_NAME

    def importer(self, data: Transformed, afresh: bool = False) -> Path:
        inputs = _named(data, "blueprint", "vocabulary", "pretrained")
        inputs |= {"base": self.request.base, "train": data.examples.splits["train"]}
        return self._run("Importer", importer, inputs, {"afresh": afresh})

    def rehearser(self, data: Transformed) -> Path:
        inputs = _named(data, "blueprint", "vocabulary")
        inputs |= {"train": data.examples.splits["train"], "sentences": rehearsal.SENTENCES}
        return self._run("Rehearser", rehearser, inputs)

    def tuner(self, member: str, data: Transformed, start: Path | None, imported: Path) -> Path:
        """Fits a network to the gold rows, while it rehearses the imported one's answers."""
        inputs = _named(data, "blueprint", "topics") | {"folds": data.examples.folds}
        inputs |= {"rows": data.splits["train"], "val": data.splits["val"]}
        inputs |= {"weights": start, "imported": imported, "texts": data.examples.splits["train"]}
        if data.rehearsal:
            made = _folders(data.rehearsal, ["ids", "texts"])
            inputs |= {"rehearsed": made["ids"], "rehearsed_texts": made["texts"]}
        options = {"member": member, "title": f"Tuner/{member}"}
        return self._run(options["title"], tuner, inputs, options, [member]) / weights.FILE_NAME

    def trainer(self, member: str, data: Transformed, split: str, start: Path | None) -> Path:
        """Fits a network to one split, from the weights in `start` or from new ones."""
        inputs = _named(data, "blueprint", "vocabulary", "topics", "pretrained")
        inputs |= {"rows": data.splits[split], "val": data.splits["val"]}
        inputs |= {"weights": start} if start else {"embedding": data.embedding}
        if split == "train" and self.request.config.replay:
            inputs["replay"] = data.splits.get("soft")
        name = f"{_TRAINERS[split]}/{member}"
        options: dict[str, Any] = {"member": member, "split": split, "title": name}
        if self.request.base and self._embeddings:  # the new pieces learn, and the old words stay
            options["fixed_words"] = Manifest.load(self.request.base).blueprint["vocabulary_size"]
        output = self._run(name, trainer, inputs, options, [member], trainer.GROUPS_BY_SPLIT[split])
        return output / weights.FILE_NAME

    def voter(self, data: Transformed, members: Paths) -> Path:
        members = self._voting(data, members)
        inputs = {**members, **_named(data, "blueprint", "topics"), "val": data.splits["val"]}
        if not (data.imported and (data.rehearsal or data.baseline)):
            return self._run("Voter", voter, inputs, members=members) / "vote.npz"
        inputs["vote"] = None if data.baseline else data.imported / "vote.npz"
        for name in members.keys() - {"bayes"}:
            inputs[name] = members[name].with_name(tuner.HELD_OUT)
        return self._run("Voter", vote_tuner, inputs) / "vote.npz"

    def _voting(self, data: Transformed, members: Paths) -> Paths:
        """New classes change who votes, and a caller need not know."""
        trained = members | ({"ngrams": data.ngrams} if data.ngrams else {})
        return {name: trained[name] for name in self.runner.config.members}

    def exporter(self, examples: Examples, data: Transformed, members: Paths, vote: Path) -> Export:
        inputs = {
            **self._voting(data, members),
            **_named(data, "blueprint", "vocabulary", "topics"),
        }
        inputs |= {"vote": vote, "val": examples.splits["val"]}
        output = self._run("Exporter", exporter, inputs, members=members)
        held_out = vote.with_name(vote_tuner.HELD_OUT) if examples.folds else None
        model, expected = output / exporter.MODEL, output / "expected.json"
        return Export(model, expected, output.name, held_out, data.baseline)

    def infra_validator(self, export: Export) -> Export:
        """Goes before anything runs the export in this process, since a bad op could hang it."""
        self._run("InfraValidator", infra_validator, _named(export, "model", "expected"))
        return export

    def evaluator(
        self, examples: Examples, export: Export, export_dir: Path | None = None
    ) -> pusher.Candidate:
        """To be blessed, the model must be no worse than the last one in `export_dir`."""
        pushed = pusher.last_other_version(export_dir, export.fingerprint) if export_dir else None
        inputs = {"model": export.model, "base": self.request.base, "pushed": pushed}
        inputs |= {split: examples.splits[split] for split in ["val", *self._tests]}
        if self.request.base:
            inputs |= _named(export, "held_out", "baseline") | {"skills": comparison.SKILLS}
        titles = {split: self._shown(source) for split, source in self._tests.items()}
        output = self._run(
            "Evaluator",
            evaluator,
            inputs,
            {"tests": titles, "train": self._data_fingerprints()["train"]},
        )
        manifest = dataclasses.replace(
            Manifest.load(export.model),
            fingerprint=export.fingerprint,
            data=self._data_fingerprints(),
            metrics=json.loads((output / "metrics.json").read_text()),
        )
        return pusher.Candidate(export.model, manifest, output)

    def _run(
        self,
        name: str,
        stage: ModuleType,
        inputs: Mapping[str, Path | None],
        options: Mapping[str, Any] | None = None,
        members: Iterable[str] = (),
        more_groups: Iterable[str] = (),
    ) -> Path:
        """A stage that builds `members` depends on their settings and code as well."""
        groups, options = [*stage.CONFIG_GROUPS, *more_groups], dict(options or {})
        code: list[Callable[..., Any]] = []
        for member in NETWORKS.keys() & members:
            network = NETWORKS[member]
            groups += network.config_groups
            options |= {f"{member}_{key}": value for key, value in network.settings.items()}
            code += network.outside_code
        given = {key: path for key, path in inputs.items() if path}
        return self.runner.run(Stage(name, stage.run, groups, given, options, code))

    def _shown(self, source: str) -> str:
        """A model may be shared, so it names its files without their folders where it can."""
        names = [Path(other).name for other in self._hashes]
        is_plain = not source.startswith("tfds:") and names.count(Path(source).name) == 1
        return Path(source).name if is_plain else source

    def _data_fingerprints(self) -> dict[str, dict[str, str]]:
        data = {
            role: {self._shown(source): self._hashes[source] for source in sources}
            for role in ROLES
            if (sources := self.request.sources(role))
        }
        if base := self.request.base:
            data["base"] = {"/".join(base.parts[-2:]): self.runner.fingerprint(base)}
        if self._embeddings:
            data["embeddings"] = {self._embeddings.name: self.runner.fingerprint(self._embeddings)}
        return data


def _folders(output: Path, splits: Iterable[str]) -> Paths:
    return {split: records.split_folder(output, split) for split in splits}


def _named(outputs: object, *names: str) -> dict[str, Path | None]:
    return {name: getattr(outputs, name) for name in names}
