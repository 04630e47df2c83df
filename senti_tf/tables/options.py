"""What a user may say about a file when the reader cannot tell by itself."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """Columns are given by name or 1-based number. An ordinary file needs none of these."""

    text_column: str | None = None
    label_column: str | None = None
    topic_column: str | None = None  # "none" ignores the file's topics
    labels: str | dict[str, str] | None = None  # "0:negative,4:positive", a dict or "stars"
    encoding: str | None = None
    header: bool | None = None  # whether the first row names the columns
    records: str | None = None  # the dotted path of a JSON file's list of rows; "." for the top
    distant_labels: str | dict[str, str] | None = None  # `labels`, for training's --distant file


DEFAULT_OPTIONS = ReadOptions()
