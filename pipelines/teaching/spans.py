"""Where the teacher looks for a topic. It needs character offsets, which the graph cannot give."""

import re

_LETTER = r"[^\W_]"


def mention_span(text: str, topic: str) -> tuple[int, int]:
    """The first mention, in whole words as in `senti_tf.text.mentions`; (0, 0) if there is none."""
    spelling = r"[\W_]*".join(re.findall(_LETTER, topic)) or re.escape(topic)
    found = re.search(f"(?<!{_LETTER}){spelling}(?:e?s)?(?!{_LETTER})", text, re.IGNORECASE)
    return found.span() if topic and found else (0, 0)
