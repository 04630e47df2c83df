"""A quick way to rule a mention out, so that the graph is asked only where one is possible."""

import re
import string

# The entities that the tokenizer reads as punctuation or space.
_ENTITY = re.compile(rb"&(?:amp;)*(?:amp|lt|gt|apos|quot|[lr][sd]quo|hellip|nbsp|[mn]dash|#\w+);")
_LOWER_CASE = bytes(range(256)).lower()
_OTHERS = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))


def letters(text: bytes) -> bytes:
    """The ASCII letters and digits, in lower case. A text's hold those of whatever it mentions."""
    return (_ENTITY.sub(b"", text) if b"&" in text else text).translate(_LOWER_CASE, _OTHERS)
