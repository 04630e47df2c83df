"""How far a model's shares may be off, on text that nobody has checked it on."""

import json
from pathlib import Path
from typing import NamedTuple, Self

from senti_tf.inference.manifest import EXTRAS, damaged

ERROR_FILE = Path(EXTRAS, "share_error.json")


class Margin(NamedTuple):
    # How far the angle of a true share may lie from `likely_angle`. Where it was never measured,
    # it is about twice as wide as the bundled models'.
    margin: float = 0.3
    sources: tuple[str, ...] = ()  # the corpora that it was measured on
    # How often it held the true share of a corpus that it had not seen, and of its groups, or 0.
    coverage: float = 0
    group_coverage: float = 0


class ModelError(NamedTuple):
    english: Margin = Margin()
    other_languages: Margin = Margin()  # those that the model has learnt

    @classmethod
    def of(cls, folder: Path) -> Self:
        if not (folder / ERROR_FILE).is_file():
            return cls()
        try:
            fields = json.loads((folder / ERROR_FILE).read_bytes())
            others = fields.get("other_languages")
            return cls(_margin(fields), _margin(others) if others else Margin())
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder, f"{ERROR_FILE} cannot be read") from error

    def save(self, folder: Path) -> None:
        fields = self.english._asdict() | {"other_languages": self.other_languages._asdict()}
        (folder / ERROR_FILE).write_text(json.dumps(fields, indent=1) + "\n")


def _margin(fields: dict) -> Margin:
    coverages = float(fields.get("coverage", 0)), float(fields.get("group_coverage", 0))
    return Margin(float(fields["margin"]), tuple(fields["sources"]), *coverages)
