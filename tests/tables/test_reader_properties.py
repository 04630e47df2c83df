"""Seeded and quick. FUZZ_EXAMPLES=2000 pytest on this file makes it a random, longer search."""

import contextlib
import csv
import io
import json
import os
import re
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from senti_tf.datasets.labelled import open_labelled
from senti_tf.errors import UserError
from senti_tf.tables import formulas
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding
from senti_tf.tables.readers.dialect import Dialect
from senti_tf.tables.rows import text_schema
from senti_tf.tables.table import open_table

searched = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 100)),
    derandomize="FUZZ_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
awkward = st.text("ab1 \"',;\t\n\r\\é😀\x85\ufeff", max_size=8)
block_sizes = st.sampled_from([3, 20, 1 << 20])
PIECES = [
    *(b"text", b"label", b"topic", b"positive", b"-1", b"4", b"some more words", b"sep=;\n"),
    *(b",", b";", b"\t", b"\n", b"\r\n", b"\r", b'"', b" ", b"\0", b"\xe9", b"\xef\xbb\xbf"),
    *(b"\xff\xfe", b"\x1f\x8b", b"\\ud83d", b"1\tneutral\t", b"text,label\n", b"\xc2\xb2"),
]
keys = st.sampled_from(
    [
        "text",
        "label",
        "topic",
        "data",
        "id",
        "referenced_tweets",
        "annotations",
        "item",
        "",
        "\ud83d",
    ]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | awkward | st.just("\ud83d"),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(keys, values, max_size=3),
    max_leaves=5,
)


@searched
@given(st.lists(st.tuples(awkward, awkward), max_size=6), st.sampled_from(",;"), block_sizes)
def test_what_pythons_csv_writes_is_read_back(saved, rows, delimiter, block):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("id", "text"), *rows])
    with mock.patch.object(decoding, "BLOCK_CHARACTERS", block):
        batches = list(open_table(saved("a.csv", file.getvalue()), ReadOptions("text")))
    assert [tuple(row.values()) for b in batches for row in b.cells.to_pylist()] == rows


@searched
@given(st.lists(st.text('ab" ', max_size=5), max_size=8), block_sizes)
def test_each_line_of_an_unquoted_tsv_is_one_row(saved, texts, block):
    content = "id\ttext\tn\n" + "".join(f"{n}\t{text}\t{text}\n" for n, text in enumerate(texts))
    with mock.patch.object(decoding, "BLOCK_CHARACTERS", block):
        batches = list(open_table(saved("a.tsv", content)))
    assert [int(n) for b in batches for n in b.cells["id"].to_pylist()] == list(range(len(texts)))


@searched
@given(st.data(), st.sampled_from(",\t"), st.integers(1, 3))
def test_the_fast_parser_agrees_with_the_careful_one(data, delimiter, width):
    row = st.lists(awkward | awkward.map('"{}"'.format), min_size=width, max_size=width)
    block = "".join(
        delimiter.join(r) + "\n" for r in data.draw(st.lists(row, min_size=1, max_size=3))
    )
    dialect = Dialect(delimiter, width)
    if fast := dialect.parse_regular(block, 0, text_schema("abc"[:width])):
        careful = list(dialect.records(block))
        assert [list(row.values()) for row in fast.cells.to_pylist()] == [r.cells for r in careful]
        spans = [record.written.count("\n") for record in careful]
        assert list(fast.lines) == [sum(spans[:row]) for row in range(len(spans))]


@searched
@given(st.lists(st.text("'=+-@a(|! \t\n,;\"1", max_size=6), min_size=1, max_size=30))
def test_escaping_leaves_no_formula_and_is_undone_exactly(cells):
    escaped = formulas.escape(pa.array(cells))
    assert formulas.unescape(escaped).to_pylist() == cells
    assert formulas.unescape(escaped, only_if_needed=True).to_pylist() == cells
    pieces = [piece for cell in escaped.to_pylist() for piece in re.split("[,;\t\n]", cell)]
    assert not any(piece.lstrip().startswith("=") for piece in pieces)


@searched
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join)
    | st.lists(st.dictionaries(keys, json_values).map(json.dumps), max_size=4).map("\n".join)
    | json_values.map(lambda value: json.dumps(value, indent=1)),
    block_sizes,
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_any_content_is_read_or_refused_clearly(saved, name, content, block):
    with contextlib.suppress(UserError), mock.patch.object(decoding, "BLOCK_CHARACTERS", block):
        path = saved(name, content)
        table = open_table(path)
        assert sum(map(len, table)) == table.count_rows()
        source = open_labelled(path)
        assert len(list(source)) == len(source)
