"""Distant labels from emoticons, as in the paper."""

import html
import re

from senti_tf.text import patterns

_URL_OR_EMOTICON = re.compile(f"{patterns.BOUNDED_URL}|({patterns.EMOTICON})")
_HAPPY = re.compile(r"[:;=]['^-]?(?:\)+|\]|D+)|\(-?[:;]|\^_*\^")
_SAD = re.compile(r">?[:;=]['^-]?(?:\(+|\[)|\)-?[:;]|[Tt]_[Tt]")


def _mood(emoticon: str) -> str | None:
    if _HAPPY.fullmatch(emoticon):
        return "positive"
    return "negative" if _SAD.fullmatch(emoticon) else None


def label(text: str) -> str | None:
    """Positive for happy emoticons alone, negative for sad ones alone, and otherwise None."""
    found = _URL_OR_EMOTICON.findall(html.unescape(text))
    moods = {_mood(emoticon) for emoticon in found if emoticon}
    return moods.pop() if len(moods) == 1 else None


def remove(text: str) -> str:
    """Takes the emoticons out, so that they cannot give the label away."""
    return _URL_OR_EMOTICON.sub(lambda match: " " if match[1] else match[0], html.unescape(text))
