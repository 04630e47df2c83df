"""The usual names of columns. Within a role, an earlier group wins over a later one."""

import re
from collections.abc import Sequence

TEXT = (
    re.compile(r"(?:tweet)?fulltext|textoriginal"),
    re.compile(
        r"text|tweet|(?:tweet|sentiment|review|comment|message|post|original)(?:text|tweet)"
    ),
    re.compile(
        r"texts|tweets|textdisplay|(?:tweet|raw|review|comment|message|post|customer)?"
        r"(?:content|body|message|review|comment|sentence|post|feedback|phrase|verbatim)s?"
    ),
)
LABEL = (
    re.compile(r"labels?|sentiment|polarity|gold"),
    re.compile(r"(?!senti(?!ment)|predicted).*(?:label|sentiment|polarity)|class|target"),
    re.compile(r"category|emotion|annotated.+"),
)
RATING = (re.compile(r".*stars?|.*rating|overall"), re.compile(r".*(stars|rating|overall|score).*"))
NPS = (re.compile(r".*(?:nps|promoter).*"), re.compile(r".*(?:recommend|likel).*"))
TOPIC = (re.compile(r"topic"), re.compile(r"target|entity|aspect"))
PERSON = re.compile(r"(?:user|full|first|last|display|screen)?name|user|author|sender|from")
OTHER = re.compile(
    r"(?:tweet|user|response|respondent)?id|date|time(?:stamp)?|createdat|rating|score|stars"
    r"|title|question|answer|description"
)


def plain(name: str) -> str:
    """Without case, spacing, punctuation, or the number that tells repeated names apart."""
    return re.sub(r"\.\d+$|[\W_]", "", name.casefold())


def is_named(name: str, *groups: re.Pattern[str]) -> bool:
    return len(name) < 200 and any(group.fullmatch(plain(name)) for group in groups)


def path(name: str) -> list[str]:
    """The parts of a nested column's dotted name. Any other name is one part."""
    return [name] if " " in name else re.split(r"\.(?!\d+$)", name)


def rank(name: str, groups: Sequence[re.Pattern[str]]) -> tuple[int, int] | None:
    """Its depth, and the first group that has the name or its last part. The lower wins."""
    parts = path(name)
    fits = (is_named(parts[-1], group) or is_named(name, group) for group in groups)
    return next(((len(parts), index) for index, fit in enumerate(fits) if fit), None)
