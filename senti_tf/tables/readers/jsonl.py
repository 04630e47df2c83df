"""Reads one JSON object a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables.cells import infer_schema, tabulate, text_array
from senti_tf.tables.readers import tweets
from senti_tf.tables.readers.decoding import TextFile, split_lines
from senti_tf.tables.rows import Rows, Sheet, text_schema

MAX_KEYS = 10_000

_Entry = tuple[int, str, dict[str, Any]]  # a line's number, its text and its object


def is_jsonl(file: TextFile) -> bool:
    if file.source.suffix in (".jsonl", ".ndjson", ".json"):
        return True
    return re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', file.head) is not None


def open_jsonl(file: TextFile) -> Sheet:
    """Passes over the file once for its columns, since a key may first appear in the last row."""
    if not file.source.rereadable:
        file.source.keep()
    try:
        schema, count = infer_schema(record for block in _parse(file) for _, _, record in block)
    except UnicodeEncodeError as error:
        raise UserError(f"{file.name}: the key {error.object!r} is not text. Rename it.") from None
    if len(schema) > MAX_KEYS:
        raise UserError(f"{file.name}: over {MAX_KEYS:,} keys. Give the rows the same keys.")
    schema = schema if len(schema) else text_schema(["text"])
    return Sheet(schema, lambda: _read(file, schema), count)


def _read(file: TextFile, schema: pa.Schema) -> Iterator[Rows]:
    has_long_tweets = not tweets.LONG_TEXT_KEYS.isdisjoint(schema.names)
    for block in filter(None, _parse(file)):
        lines, json_lines, records = zip(*block, strict=True)
        full_texts = text_array(list(map(tweets.full_text, records))) if has_long_tweets else None
        yield Rows(tabulate(records, schema), lines, text_array(json_lines), full_texts)


def _parse(file: TextFile) -> Iterator[list[_Entry]]:
    decode = json.JSONDecoder().raw_decode
    for start, block in file.blocks():
        entries: list[_Entry] = []
        for line, text in enumerate(split_lines(block), start):
            if not (text := text.strip().lstrip("\ufeff")) or not file.admits(line, text):
                continue
            try:
                record, end = decode(text)
                problem = "" if end == len(text) else "more follows the first value"
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", "too deep or too long").removesuffix(" at")
            if problem or not isinstance(record, dict):
                file.reject(
                    line,
                    f"not a JSON object ({problem or text[:40]}). Write one object a line, "
                    """as in {"text": "..."}; jq -c '.[]' splits an array.""",
                    text,
                )
            elif "data" in record and (page := tweets.unwrap(record)):
                entries += [(line, json.dumps(tweet), tweet) for tweet in page]
            else:
                entries.append((line, text, record))
        yield entries
