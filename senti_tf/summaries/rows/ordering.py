"""The order of a column's values: numbers by size, and 9.0.2 before 9.0.12."""

import re
from collections.abc import Callable, Collection

# None for a value that has no place in the order, such as "" or "Varies with device".
SortKey = Callable[[str], tuple[tuple[int, float, str], ...] | None]

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d+)?)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_VERSION_NAME = re.compile(r"version|release|build|firmware", re.IGNORECASE)


def sort_key(column: str, values: Collection[str]) -> SortKey:
    """As numbers if the column holds those, and else in natural order."""
    with_digits = [value for value in values if re.search(r"\d", value)]
    are_numbers = 2 * len(with_digits) > len(values) - 2 and all(
        map(_NUMBER.fullmatch, with_digits)
    )
    # Whoever writes decimals pads all of them or none, so 9.10 beside 9.9 is a version.
    fractions = {value.partition(".")[2] for value in with_digits} - {""}
    is_padded_unevenly = len({*map(len, fractions)}) > 1 and any(
        len(fraction) > 1 and fraction.endswith("0") for fraction in fractions
    )
    if with_digits and are_numbers and not (is_padded_unevenly or _VERSION_NAME.search(column)):
        return _as_number
    return _naturally


def _as_number(value: str) -> tuple[tuple[int, float, str], ...] | None:
    if not _NUMBER.fullmatch(value):
        return None
    return ((0, float(value.replace(",", "" if _THOUSANDS.fullmatch(value) else ".")), ""),)


def _naturally(value: str) -> tuple[tuple[int, float, str], ...] | None:
    """A leading v and trailing zeros say nothing: v9.1.0 is 9.1."""
    value = re.sub(r"^v(?=\d)|(?<=\d)(\.0){1,9}$", "", value.casefold())
    parts = re.findall(r"(\d+)|(\D+)", value)
    return (
        tuple((0, float(number), "") if number else (1, 0, word) for number, word in parts) or None
    )
