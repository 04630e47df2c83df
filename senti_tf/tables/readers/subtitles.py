"""Reads WebVTT and SRT: a row per cue."""

import html
import re

from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.messages import message_sheet
from senti_tf.tables.rows import Sheet

_TIME = r"(?:\d+:)?\d\d?:\d\d?[.,]\d+"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
OPENING = re.compile(rf"\s*(WEBVTT\b|\d+\s*\n{_TIMING.pattern})")
# After a cue's text come comments, and on the last line the next cue's number.
_AFTER_TEXT = re.compile(r"(?s)\n\n(NOTE|STYLE)\b.*?(?=\n\n|\Z)|\n\n[^\n]+\Z|\n\d+\Z")
_TAG = re.compile(r"</?[\w.:]+(?: [^<>]*)?>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v[. ][^<>]*?(?<= )([^<>]*)>")
_NAME = re.compile(r"([^\W\d][^:\n]{0,79}|\+?\d[\d ()*-]+):\s")
_SOUND = re.compile(r"(?:\[[^][]*\]|\([^()]*\)|[-♪♫\s])+")


def open_subtitles(file: TextFile) -> Sheet:
    first_lines = [_TAG.sub("", line) for line in re.findall(r"-->.*\n(.+)", file.head)]
    has_names = sum(bool(_NAME.match(line)) for line in first_lines) > len(first_lines) / 2

    def cells(timing: re.Match[str], below: str) -> tuple[str, ...]:
        cue = _AFTER_TEXT.sub("", below).partition("\n")[2]  # Its place on the screen goes too.
        voice, text = _VOICE.search(cue), html.unescape(_TAG.sub("", cue)).strip()
        if not voice and (name := _NAME.match(text)) and (has_names or name[1].isupper()):
            voice, text = name, text[name.end() :]
        text = " ".join(text.split())
        said = ("", text) if _SOUND.fullmatch(text) else (text, "")
        return timing[1], timing[2], voice[1] if voice else "", *said

    return message_sheet(file, ["start", "end", "speaker"], _TIMING, cells)
