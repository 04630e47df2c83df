"""What is particular to one service's export. Everything else is found by the general rules."""

import re
import statistics
from typing import Any

Record = dict[str, Any]

# What precedes the JSON in the scripts of X's archive: `window.YTD.tweets.part0 = `.
ASSIGNMENT = re.compile(r"\A\s*(?:var |const )?[\w.$]+\s*=\s*(?=\[\s*[]{]|\{\s*\")")
# Where a response of X's API v2 keeps the tweets that its own refer to.
INCLUDED_TWEETS = "includes.tweets.item"
TEXT_PARTS = "text_entities.item."  # Telegram's, which are not rows of their own
_X_RESPONSE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
TWEET_TEXTS = ("text", "full_text", "tweet.text", "tweet.full_text")
LONG_TWEET = re.compile(r"(tweet\.)?(full_text|extended_tweet|note_tweet|re\w+_(status|tweets))\b")


def x_response(value: Any) -> list[Record] | None:
    """The tweets in a response of X's API v2, if it is one. Retweets gain their whole text."""
    if type(value) is not dict or not value.keys() <= _X_RESPONSE_KEYS:
        return None
    if "data" not in value:
        return [] if _at(value, "meta", "result_count") == 0 else None
    tweets = _dicts(value["data"])
    if not (tweets and all({"id", "text"} <= tweet.keys() for tweet in tweets)):
        return None
    included = {str(t.get("id")): _own_text(t) for t in _dicts(_at(value, "includes", "tweets"))}
    for reference in (r for tweet in tweets for r in _retweeted(tweet)):
        if text := included.get(str(reference.get("id"))):
            reference.setdefault("text", text)
    return tweets


def whole_tweet(record: Record) -> str | None:
    """X cuts `text` short in long tweets and retweets, and keeps the whole elsewhere."""
    tweet = record["tweet"] if type(record.get("tweet")) is dict else record
    text = _own_text(tweet)
    if text and text.startswith("RT @") and text.endswith(("…", "...")):
        originals = [tweet.get("retweeted_status"), *_retweeted(tweet)]
        return next(filter(None, map(_own_text, originals)), text)
    return text


def _retweeted(tweet: Record) -> list[Record]:
    """By exclusion, since tools also spell it "retweet" or "reposted"."""
    references = _dicts(tweet.get("referenced_tweets"))
    return [r for r in references if not re.match("(?i)quot|repl", str(r.get("type")))]


def _own_text(tweet: Any) -> str | None:
    places = ("extended_tweet", "full_text"), ("note_tweet", "text"), ("full_text",), ("text",)
    return next((text for keys in places if type(text := _at(tweet, *keys)) is str and text), None)


def _label_studio(task: Record) -> Record:
    """For each question, the answer that most annotators gave. A tie gives none."""
    answers: dict[str, list[str]] = {}
    for annotation in _dicts(task["annotations"]):
        for result in [] if annotation.get("was_cancelled") else _dicts(annotation.get("result")):
            answer = _at(result, "value", "choices") or [_at(result, "value", "rating")]
            if isinstance(answer, list) and answer != [None]:
                question = f"annotated.{result.get('from_name')}"
                answers.setdefault(question, []).append(", ".join(map(str, answer)))
    modes = {question: statistics.multimode(given) for question, given in answers.items()}
    return {question: best[0] if len(best) == 1 else None for question, best in modes.items()}


def _telegram(message: Record) -> Record:
    """A text with a link or bold type is saved as a list of its parts."""
    parts = _dicts(message["text_entities"])
    return {"text": "".join(str(part.get("text")) for part in parts)} if parts else {}


def _messenger(message: Record) -> Record:
    """Facebook and Instagram write each byte of UTF-8 as a character, which garbles emoji."""
    try:
        return {key: message[key].encode("latin-1").decode() for key in ("sender_name", "content")}
    except (KeyError, AttributeError, UnicodeError):
        return {}


# Each service's records are known by a key of their own.
_DERIVED = {"annotations": _label_studio, "text_entities": _telegram, "timestamp_ms": _messenger}


def with_derived_cells(records: list[Record]) -> list[Record]:
    for key, derive in _DERIVED.items():
        records = [record | derive(record) if key in record else record for record in records]
    return records


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _dicts(value: Any) -> list[Record]:
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is dict]
