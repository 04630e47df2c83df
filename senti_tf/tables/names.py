"""The usual names of columns. Within a role, an earlier group wins over a later one."""

import re

TEXT = (
    re.compile(r"(?:tweet)?fulltext"),
    re.compile(
        r"text|tweet|(?:tweet|sentiment|review|comment|message|post|original)(?:text|tweet)"
    ),
    re.compile(
        r"(?:texts|tweets)|(?:tweet|raw|review|comment|message|post|customer)?"
        r"(?:content|body|message|review|comment|sentence|post|feedback|phrase|verbatim)s?"
    ),
)
LABEL = (
    re.compile(r"labels?|sentiment|polarity|gold"),
    re.compile(r"(?!senti(?!ment)|predicted).*(?:label|sentiment|polarity)|class|target"),
    re.compile(r"category|emotion"),
)
TOPIC = (re.compile(r"topic"), re.compile(r"target|entity|aspect"))
OTHER = re.compile(r"id|(?:tweet|user|response)id|date|time(?:stamp)?|createdat|rating|score|stars")


def plain(name: str) -> str:
    """Without case, spacing, punctuation, or the number that tells repeated names apart."""
    return re.sub(r"\.\d+$|[\W_]", "", name.casefold())


def is_named(name: str, *groups: re.Pattern[str]) -> bool:
    return len(name) < 64 and any(group.fullmatch(plain(name)) for group in groups)
