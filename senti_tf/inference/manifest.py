"""Finding a model's folder, and checking it against the manifest inside."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

from senti_tf.errors import UserError

FORMAT_VERSION = 3
EXTRAS = "assets.extra"
BUNDLED = ("default", "fast")
_FILE = Path(EXTRAS, "manifest.json")
# Settings that saved models may name. They steered training alone, so no weight depends on them.
_RETIRED = ("lstm_warm_rate_scale", "topic_dropout")
# Format 2 told other scripts than Latin, and not their languages.
_LANGUAGES_OF_SCRIPT = {
    **{"Cyrillic": "ru uk bg mk be kk sr", "Arabic": "ar fa ur", "Devanagari": "hi mr ne"},
    **{"Han and kana": "zh ja", "Hangul": "ko", "Greek": "el", "Armenian": "hy", "Hebrew": "he"},
    **{"Bengali": "bn", "Gurmukhi": "pa", "Gujarati": "gu", "Odia": "or", "Tamil": "ta"},
    **{"Telugu": "te", "Kannada": "kn", "Malayalam": "ml", "Sinhala": "si", "Thai": "th"},
    **{"Lao": "lo", "Tibetan": "bo", "Myanmar": "my", "Georgian": "ka", "Ethiopic": "am"},
    **{"other": "km", "fil": "tl", "nb": "no", "sh": "hr"},
}
_PACKAGE = Path(__file__).parent.parent


@dataclasses.dataclass(frozen=True)
class Manifest:
    classes: list[str]
    config: dict[str, Any]
    blueprint: dict[str, Any]
    file_sizes: dict[str, int]
    libraries: dict[str, str]
    # Those that the model answers for. With none, it has no language check.
    languages: list[str] = dataclasses.field(default_factory=list)
    format_version: int = FORMAT_VERSION
    # Filled in when the model is pushed.
    fingerprint: str = ""
    data: dict[str, Any] = dataclasses.field(default_factory=dict)
    metrics: dict[str, Any] = dataclasses.field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(dataclasses.asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Manifest:
        """Refuses a folder that is foreign, damaged or of a newer format."""
        if not (folder / _FILE).is_file():
            raise UserError(
                f"{folder} is not a senti-tf model: it has no {_FILE}. "
                "Name default, fast or a folder written by `senti-tf train`."
            )
        try:
            fields = json.loads((folder / _FILE).read_bytes())
            newer = fields["format_version"] > FORMAT_VERSION
            manifest = None if newer else cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(folder, f"{_FILE} cannot be read") from error
        if manifest is None:
            raise UserError(
                f"{folder} has format version {fields['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade senti-tf."
            )
        for name, size in manifest.file_sizes.items():
            if not (folder / name).is_file() or (folder / name).stat().st_size != size:
                raise damaged(folder, f"{name} is missing or is not {size} bytes long")
        return _migrated(manifest)


def _migrated(manifest: Manifest) -> Manifest:
    config = {name: value for name, value in manifest.config.items() if name not in _RETIRED}
    named = (_LANGUAGES_OF_SCRIPT.get(name, name) for name in manifest.languages)
    languages = [code for codes in named for code in codes.split(" ")]
    # Format 1 had no check, and knew English.
    blueprint = {"languages": languages or ["en"] * config["modern_text"]} | manifest.blueprint
    return dataclasses.replace(manifest, config=config, blueprint=blueprint, languages=languages)


def damaged(folder: Path, cause: str) -> UserError:
    return UserError(f"The model in {folder} is damaged: {cause}. Copy or train it again.")


def versions(base: Path) -> list[Path]:
    """Oldest first. As in TF Serving, a version is any child folder with an integer name."""
    children = (child for child in base.glob("*/") if child.name.isdecimal())
    return sorted(children, key=lambda child: int(child.name))


def bundled_root() -> Path:
    """A wheel carries the models inside the package; a clone has them beside it."""
    inside = _PACKAGE / "saved_models"
    return inside if inside.is_dir() else _PACKAGE.parent / "saved_models"


def find_model(model: str | Path) -> Path:
    """The version folder for a bundled model's name, a base folder or a version folder."""
    folder = bundled_root() / model if model in BUNDLED else Path(model).expanduser()
    if not folder.is_dir():
        raise UserError(
            f'There is no model "{model}". Name default, fast or a folder written by '
            "`senti-tf train`."
        )
    return (versions(folder) or [folder])[-1]
