"""Whether a text mentions a topic, for programs that run without TensorFlow."""

import re

_LETTER = r"[^\W_]"


def is_mentioned(text: str, topic: str) -> bool:
    """In whole words, as in `senti_tf.text.mentions`."""
    spelling = r"[\W_]*".join(re.findall(_LETTER, topic)) or re.escape(topic)
    pattern = f"(?<!{_LETTER}){spelling}(?:e?s)?(?!{_LETTER})"
    return bool(topic and re.search(pattern, text, re.IGNORECASE))
