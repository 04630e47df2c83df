"""Keeps users' text from acting on the terminal."""

import re

# C0 and C1 controls, and the bidirectional overrides that reorder what follows them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out control characters, as \\x1b. Line breaks and tabs stay."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
