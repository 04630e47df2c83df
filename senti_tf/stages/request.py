"""What a run is asked to do: its sources and its config, checked before any work starts."""

import dataclasses
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.inference.manifest import Manifest
from senti_tf.presets import FINE_TUNING, PRESETS
from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions

_ROLES_OF_MANY = ("train", "val", "test")
ROLES = (*_ROLES_OF_MANY, "distant", "soft_labels")
_RATES = ("cnn_learning_rate", "lstm_learning_rate")


@dataclasses.dataclass(frozen=True)
class Request:
    """Wherever files are listed, one will do too, and each may be a `Path`."""

    config: Config
    train: Sequence[str]
    val: Sequence[str] = ()
    test: Sequence[str] = ()
    distant: str | None = None
    soft_labels: str | None = None
    embeddings: str | None = None
    base: Path | None = None  # the version folder to start from
    read_options: ReadOptions = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if not self.train:
            raise UserError("There is no training data. Name a labelled file with --train.")
        for role in ROLES:
            sources = [str(Path(source).expanduser()) for source in self.sources(role)]
            kept = sources if role in _ROLES_OF_MANY else next(iter(sources), None)
            object.__setattr__(self, role, kept)
            for source in sources:
                if not source.startswith("tfds:") and not Path(source).is_file():
                    raise UserError(
                        f"{source}: no such file. Check the path in --{role}. Training reads its "
                        "files more than once, so a pipe will not do."
                    )

    def sources(self, role: str) -> Sequence[str]:
        given = getattr(self, role) or ()
        return (str(given),) if isinstance(given, str | Path) else given


def run_folders(run_dir: str | Path, export_dir: str | Path | None) -> tuple[Path, Path]:
    return Path(run_dir).expanduser(), Path(export_dir or Path(run_dir, "model")).expanduser()


def tfds_fingerprint(source: str) -> str:
    from senti_tf.datasets.tfds_source import read_tfds

    digest = hashlib.sha256()
    for row in read_tfds(source.removeprefix("tfds:")):
        digest.update(ascii(row).encode())
    return digest.hexdigest()[:16]


def _preset_rates(config: Config) -> dict[str, float]:
    """Fine-tuning's schedule suits a preset's learning rates, and not those of a long run."""
    shape = [*Config.marked("architecture"), "cnn_optimizer", "lstm_optimizer"]
    for preset in PRESETS.values():
        if all(getattr(preset, name) == getattr(config, name) for name in shape):
            return {name: getattr(preset, name) for name in _RATES}
    return {}


def choose_config(preset: str | None, base: Path | None, changes: Mapping[str, Any]) -> Config:
    """A preset or, when fine-tuning, the starting model's config; then the user's changes."""
    if base is None:
        if (preset or "default") not in PRESETS:
            raise UserError(f'Unknown preset "{preset}". Use one of: {", ".join(PRESETS)}.')
        config = PRESETS[preset or "default"].changed(changes)
        if "ngrams" in config.members:
            raise UserError(
                "Fine-tuning adds the member ngrams by itself. Leave it out of members."
            )
        return config

    inherited = Config(**Manifest.load(base).config)
    config = inherited.changed(FINE_TUNING | _preset_rates(inherited)).changed(changes)
    architecture = Config.marked("architecture")
    fixed = [name for name in architecture if getattr(config, name) != getattr(inherited, name)]
    fixed += [name for name in Config.marked("from_scratch") if name in changes]
    fixed += [
        name for name, value in inherited.slice("bayes").items() if getattr(config, name) != value
    ]
    if set(config.members) - set(inherited.members):
        fixed.append("members")
    if preset and any(
        getattr(choose_config(preset, None, {}), n) != getattr(inherited, n) for n in architecture
    ):
        fixed.append("preset")
    if fixed:
        raise UserError(
            f"--{fixed[0]} does not fit the model in {base}, whose members --init_from keeps. "
            "Leave one of the two out."
        )
    return config
