"""Reads JSON: one value a line, or a document of any size, which is streamed."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import ijson

from senti_tf.errors import UserError
from senti_tf.tables.cells import as_json, text_array, without_surrogates
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import exports
from senti_tf.tables.readers.decoding import MAX_ROW_CHARACTERS, TextFile
from senti_tf.tables.readers.json_paths import Outline, keyed_rows, shown
from senti_tf.tables.readers.source import HEAD_BYTES
from senti_tf.tables.records import Shape
from senti_tf.tables.rows import Rows, Sheet

_START = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_WHOLE_VALUES = re.compile(rf'(?:[^"]*+{_STRING}|[^"]*[^"\w-])*+', re.DOTALL)
_NOT_FINITE = re.compile(rf"({_STRING})|NaN|-?Infinity", re.DOTALL)
# The group is what stays: an escaped backslash, or both halves.
_HALF_CHARACTER = re.compile(r"(?i)\\(?:(\\|ud[89ab]\w\w\\ud[c-f]\w\w)|ud[89a-f]\w\w)")
# A quick look first, since a text may hold either word.
_MAY_BE_NOT_FINITE = [re.compile(rf"{word}\s*(?:[]}},]|\Z)") for word in ("NaN", "Infinity")]
_OUTLINE_LINES = 300
_PIECE = 4096  # characters. ijson's paths could fill the memory in a large piece of brackets.

_Entry = tuple[int, str | None, Any]  # its line or number, its text if it is a line, and its value


def is_json(file: TextFile) -> bool:
    is_named = file.source.suffix in (".json", ".jsonl", ".ndjson")
    return is_named or bool(_START.match(file.head) or exports.ASSIGNMENT.match(file.head))


def open_json(file: TextFile, options: ReadOptions) -> Sheet:
    """Passes over the file for its columns, since a key may first appear in the last row."""
    if not file.source.rereadable:
        file.source.keep()
    outline = Outline(file.name)
    first, ends, _ = file.head.lstrip().partition("\n")
    is_cut = not ends and len(file.source.head) == HEAD_BYTES
    is_open = re.fullmatch(r".*[\[{,]|\[.*[^]]", first.rstrip())
    is_document = is_cut or is_open or exports.ASSIGNMENT.match(file.head)
    if is_document:
        for events in _streamed(file, ijson.parse_coro, _PIECE):
            outline.add(events)
    else:
        for line in file.head.split("\n", _OUTLINE_LINES)[:_OUTLINE_LINES]:
            with contextlib.suppress(ijson.JSONError, UnicodeError):  # Reading it will say why.
                outline.add(ijson.parse(_strict(line), buf_size=_PIECE))
    is_keyed = outline.is_keyed(options.text_columns)
    path = "" if is_keyed else outline.rows_path(options)
    whole = outline.whole_path(path) if is_document else ""
    inner = path[len(whole) :].lstrip(".")

    def entries(skipped: Counter[str]) -> Iterator[list[_Entry]]:
        for block in _items(file, whole) if is_document else _lines(file):
            if is_keyed and block:
                rows = keyed_rows(file.name, block[0][2], options.records)
                block = [(number, None, row) for number, row in enumerate(rows, 1)]
            if found := _records(file, block, inner, skipped, bool(options.records)):
                yield found

    shape, count, skipped = Shape(), 0, Counter[str]()
    for block in entries(skipped):
        shape.add(exports.with_derived_cells([record for _, _, record in block]))
        count += len(block)
    schema = shape.table([]).schema
    has_long_tweets = any(map(exports.LONG_TWEET.match, schema.names))

    def read() -> Iterator[Rows]:
        for block in entries(Counter()):
            records = [record for _, _, record in block]
            whole_texts = [*map(exports.whole_tweet, records)] if has_long_tweets else None
            yield Rows(
                shape.table(exports.with_derived_cells(records)),
                [line for line, _, _ in block],
                text_array([written or as_json(record) for _, written, record in block]),
                full_texts=text_array(whole_texts) if whole_texts else None,
            )

    return Sheet(schema, read, count, skipped=skipped)


def _records(
    file: TextFile, block: list[_Entry], path: str, skipped: Counter[str], was_asked: bool
) -> list[_Entry]:
    if not path and all(type(v) is dict and not ("data" in v or "meta" in v) for _, _, v in block):
        return block
    records: list[_Entry] = []
    for line, written, value in block:
        found = exports.x_response(value) if path in ("", "data.item") else None
        found = _at(value, path) if found is None else found
        if not found:
            as_text = without_surrogates(as_json(value))
            (own := Outline(file.name)).add(ijson.parse(_strict(as_text)))
            if was_asked or not own.has_texts_in_place_of(path):
                skipped["a JSON record with no rows in it"] += 1
            else:
                problem = f'this record has texts, but not under "{shown(path)}" as others do'
                file.reject(
                    line, f"{problem}. Reshape it, or skip it with --records=NAME.", as_text
                )
        for record in found:
            if type(record) is dict:
                records.append((line, written if record is value else None, record))
            elif type(record) is str and "item.item" not in path:
                records.append((line, None, {"text": record}))
            else:
                problem = f"not a JSON object ({as_json(record):.40})"
                remedy = """Write each row like {"text": "..."} (in pandas, orient="records")."""
                file.reject(line, f"{problem}. {remedy}", written or as_json(record))
    return records


def _at(value: Any, path: str) -> list[Any]:
    if not path:
        return [value]
    key, _, rest = path.partition(".")
    if type(value) is list:
        return [found for item in value for found in _at(item, rest if key == "item" else path)]
    children = value.items() if type(value) is dict else {}
    if key == "item" and "item" not in dict(children):  # A lone value stands for a list of one.
        return _at(value, rest) if value else []
    on_path = (pair for pair in children if f"{path}.".startswith(f"{pair[0]}."))
    return [found for key, child in on_path for found in _at(child, path[len(key) + 1 :])]


def _lines(file: TextFile) -> Iterator[list[_Entry]]:
    decode = json.JSONDecoder(parse_constant=lambda _: None).raw_decode
    for block in file.lines():
        entries: list[_Entry] = []
        for line, text in block:
            if not (text := text.strip().lstrip("\ufeff")):
                continue
            try:
                value, end = decode(text)
                if end < len(text):
                    raise json.JSONDecodeError("more follows the first value", text, end)
                entries.append((line, text, value))
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", "too deep or too long").removesuffix(" at")
                file.reject(line, f"not a JSON object ({problem}). Write one a line.", text)
        yield entries


def _items(file: TextFile, path: str) -> Iterator[list[_Entry]]:
    count = 0
    for items in _streamed(file, lambda to, **rest: ijson.items_coro(to, path, **rest), HEAD_BYTES):
        yield [(number, None, item) for number, item in enumerate(items, count + 1)]
        count += len(items)


def _streamed(file: TextFile, parser: Callable[..., Any], piece: int) -> Iterator[list[Any]]:
    """What one of ijson's parsers finds in each piece of the file."""
    found = ijson.sendable_list()
    feed = parser(found, multiple_values=True)
    rest = ""  # of the last block, which may end inside a value
    try:
        for index, (_, block) in enumerate(file.blocks(whole_lines=False)):
            text = rest + block if index else exports.ASSIGNMENT.sub("", block)
            whole = _WHOLE_VALUES.match(text)[0]  # type: ignore[index]
            data, rest = _strict(whole), text[len(whole) :]
            if len(rest) > MAX_ROW_CHARACTERS:
                raise ijson.JSONError(f"a value has over {MAX_ROW_CHARACTERS:,} characters")
            for start in range(0, len(data), piece):
                feed.send(data[start : start + piece])
                yield found
                found.clear()
        feed.send(_strict(rest + " "))
        feed.close()
    except (ijson.JSONError, UnicodeError) as error:
        problem = " ".join(str(error).partition("(right here)")[0].split())
        raise UserError(f"{file.name}: not valid JSON ({problem}). Export it again.") from None
    yield found


def _strict(text: str) -> bytes:
    """ijson refuses Python's NaN, and the half of an emoji that is left where a text was cut."""
    text = _HALF_CHARACTER.sub(lambda match: match[0] if match[1] else "\ufffd", text)
    if any(pattern.search(text) for pattern in _MAY_BE_NOT_FINITE):
        text = _NOT_FINITE.sub(lambda match: match[1] or "null", text)
    return text.encode()
