"""Arguments that may be one value or several."""

from collections.abc import Iterable

from senti_tf.errors import UserError


def listed(values: str | Iterable[str] | None) -> list[str]:
    values = [values] if isinstance(values, str | int) else [] if values is None else values
    return list(dict.fromkeys(str(value).strip() for value in values))


def listed_topics(topics: str | Iterable[str] | None) -> list[str]:
    if "" in (topics := listed(topics)):
        raise UserError("A topic is empty. Name it, or give none for the overall sentiment.")
    return topics
