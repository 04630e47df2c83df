from unittest import mock

import hypothesis
import pytest
from hypothesis import strategies as st

from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding
from senti_tf.tables.readers.formats import open_sheet
from senti_tf.tables.readers.source import Source

FILES = {  # the header, good rows and bad rows
    "a.csv": (
        [b"id,text"],
        [b"1,plain", b'2,"a, ""b"""', b'3,"two\r\nlines"', "4,café".encode()],
        [b"5,too,many", b'6,"never closed', b"7,\xff", b'8,"two\n\xff"'],
    ),
    "a.jsonl": ([], [b'{"text": "a"}'], [b'{"text": ', b"[1]", b'{"text": "\xff"}']),
    "a.txt": ([], [b"plain"], [b"\xff"]),
}


def read(path):
    bad = set()
    sheet = open_sheet(Source(str(path)), ReadOptions(encoding="utf-8"), bad.add)
    return [line for rows in sheet.read() for line in rows.lines], sorted(bad)


@pytest.mark.parametrize("name", FILES)
@hypothesis.settings(derandomize=True, max_examples=60, deadline=None, database=None)
@hypothesis.given(st.data(), st.sampled_from([b"\n", b"\r\n"]), st.sampled_from([5, 1 << 20]))
def test_each_record_is_rejected_or_read_at_its_own_line(tmp_path_factory, name, data, end, block):
    header, good, bad = FILES[name]
    rows = data.draw(st.lists(st.sampled_from(good + bad), max_size=12))
    path = tmp_path_factory.mktemp("bad_rows") / name
    path.write_bytes(end.join(header + rows))
    with mock.patch.object(decoding, "BLOCK_CHARACTERS", block):
        kept, rejected = read(path)

    starts = {
        1 + len(header) + sum(1 + above.count(b"\n") for above in rows[:index]): row
        for index, row in enumerate(rows)
    }
    assert kept == [line for line, row in starts.items() if row in good]
    assert [row.line for row in rejected] == [line for line, row in starts.items() if row in bad]


def test_reading_goes_on_after_a_line_over_the_limit(saved, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 10)
    monkeypatch.setattr(decoding, "MAX_ROW_CHARACTERS", 50)
    kept, (rejected,) = read(saved("a.csv", f"id,text\n1,a\n2,{'x' * 200}\n3,b\n"))
    assert kept == [2, 4]
    assert (rejected.line, rejected.record[:4]) == (3, "2,xx")
