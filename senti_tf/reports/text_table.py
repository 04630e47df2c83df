"""Figures formatted once, for the terminal and the reports alike."""

from typing import NamedTuple


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    name_columns: int = 1  # the first ones, which hold words and so align left
