"""Reads chat logs as WhatsApp exports them: `[date, time] sender: text`, in any locale."""

import re

from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.messages import message_sheet
from senti_tf.tables.rows import Sheet

_DAY = r"\d{1,4}(?:\u200f?[./-] ?\d{1,4}){2}"
_MESSAGE = re.compile(
    rf"[\u200e\u200f]?\[?(?:(?P<day>{_DAY})(?P<before>\D{{1,12}}))?"
    r"(?P<hour>\d\d?)(?:[:.h]|\sh\s)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?P<after>\D{0,12}?)"
    rf"(?(day)|(?P<day_last>{_DAY}))"
    r"(?:\]\s|\s[-–]\s|(?(second):\s|(?!)))(?:(?P<sender>[^:]{1,80}):(?:\s|$))?"
)
_AFTERNOON = re.compile(
    r"(?i)p\.?\s?m|nachm|abend|tarde|noite|noche|下午|晚上|午後|오후|م|μ\.μ|ÖS|CH\b"
)
_MORNING = re.compile(r"(?i)a\.?\s?m|nachts|madrugada|上午|凌晨|午前|오전|ص|π\.μ|ÖÖ|SA\b")
# What the app writes in place of a picture, say, and after a text.
_NOTICE = re.compile(
    r"(?is)\u200e.*|<[^\W\d][^<>]*>|(This message was deleted|You deleted this message)\.?|null"
    r"|\S+(\.\w+ \(file attached|-WA\d+\.\w+ \([^()]+)\)|live location shared|location: http\S+"
    r"|(image|video|audio|sticker|GIF|document) omitted|Waiting for this message(\. This.*)?"
    r"|(Missed (group )?((voice|video) )?call|Verpasster \S*anruf|Appel \w+ manqué"
    r"|(video)?(llamada|chamada|chiamata)( de \w+| vocale)? (perdida|persa))\.?"
)
_EDITED = re.compile(r" \u200e?<This message was edited>\Z")


def is_chat(file: TextFile) -> bool:
    lines = file.head.lstrip().split("\n", 200)[:200]
    messages = list(filter(None, map(_MESSAGE.match, lines)))
    with_sender = sum(bool(message["sender"]) for message in messages)
    return bool(_MESSAGE.match(lines[0])) and with_sender > len(messages) / 5


def open_chat(file: TextFile) -> Sheet:
    return message_sheet(file, ["date", "sender"], _MESSAGE, _cells)


def _cells(start: re.Match[str], text: str) -> tuple[str, str, str, str]:
    """What the app wrote, rather than a person, is a notice and is not scored."""
    hour, words = int(start["hour"]), (start["before"] or "") + start["after"]
    if _AFTERNOON.search(words) or _MORNING.search(words):
        hour = hour % 12 + 12 * bool(_AFTERNOON.search(words))
    day = (start["day"] or start["day_last"]).replace(" ", "").replace("\u200f", "")
    date = f"{day} {hour:02}:{start['minute']}:{start['second'] or '00'}"
    date = date if date.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), date)
    text = text.strip()
    is_notice = not start["sender"] or _NOTICE.fullmatch(text)
    return date, start["sender"] or "", *(("", text) if is_notice else (_EDITED.sub("", text), ""))
