"""Rows as the Twitter API gives them."""

from typing import Any

Object = dict[str, Any]


def unwrap(record: Object) -> list[Object] | None:
    """The tweets in a v2 response, which has one or a page of them under `data`."""
    data = record.get("data")
    if data is None or "text" in record:
        return None
    tweets = data if isinstance(data, list) else [data]
    if tweets and all(isinstance(tweet, dict) and {"id", "text"} <= set(tweet) for tweet in tweets):
        return tweets
    return None


LONG_TEXT_KEYS = frozenset(
    {"full_text", "extended_tweet", "note_tweet", "retweeted_status", "referenced_tweets"}
)


def full_text(tweet: Object) -> str | None:
    """The API cuts `text` short in long tweets and retweets, and keeps the whole elsewhere."""
    text = _own_text(tweet)
    if text and text.startswith("RT @") and text.endswith("…"):
        references = tweet.get("referenced_tweets")
        originals = [tweet.get("retweeted_status")] + [
            reference
            for reference in (references if isinstance(references, list) else [])
            if _field(reference, "type") == "retweeted"
        ]
        return next(filter(None, map(_own_text, originals)), text)
    return text


def _own_text(tweet: Any) -> str | None:
    return (
        _field(tweet, "extended_tweet", "full_text")
        or _field(tweet, "note_tweet", "text")
        or _field(tweet, "full_text")
        or _field(tweet, "text")
    )


def _field(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
