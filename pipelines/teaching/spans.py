"""Whether a text mentions a topic, for programs that run without TensorFlow."""

import re

_LETTER = r"[^\W_]"


def is_mentioned(text: str, topic: str) -> bool:
    """In whole words, or with a plural's s. The graph finds more forms than these."""
    spelling = r"[\W_]*".join(re.findall(_LETTER, topic)) or re.escape(topic)
    pattern = f"(?<!{_LETTER}){spelling}(?:e?s)?(?!{_LETTER})"
    return bool(topic and re.search(pattern, text, re.IGNORECASE))
