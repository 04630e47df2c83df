"""What a user may say about a file when the reader cannot tell by itself."""

import dataclasses
from collections.abc import Sequence


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """Columns are given by name or 1-based number. An ordinary file needs none of these."""

    text_column: str | Sequence[str] | None = None  # several give each row once per column
    label_column: str | None = None
    topic_column: str | None = None  # "none" ignores the file's topics
    labels: str | dict[str, str] | None = None  # "0:negative,4:positive", a dict, "stars", "nps"
    encoding: str | None = None
    header: bool | None = None  # whether the first row names the columns
    records: str | None = None  # a sheet, or the dotted path of a JSON file's list of rows
    distant_labels: str | dict[str, str] | None = None  # `labels`, for training's --distant file

    @property
    def text_columns(self) -> list[str]:
        asked = self.text_column or []
        return list(map(str, [asked] if isinstance(asked, str | int) else asked))


DEFAULT_OPTIONS = ReadOptions()
