import csv
import datetime
import gzip
import io
import json
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding, source
from senti_tf.tables.readers import workbook as workbooks
from senti_tf.tables.table import open_table

CLEAN = 'id,text\n01,"Café’s lovely, really"\n02,NA\n'
CELLS = [{"id": "01", "text": "Café’s lovely, really"}, {"id": "02", "text": "NA"}]


def cells(path, **options):
    table = open_table(path, ReadOptions(**options))
    return [row for batch in table for row in batch.cells.to_pylist()]


def texts(path, **options):
    table = open_table(path, ReadOptions(**options))
    return [text for batch in table for text in batch.texts.to_pylist()]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


SAVED_FORMS = {
    "clean.csv": CLEAN.encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16be.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r").encode(),
    "unended.csv": CLEAN.rstrip().encode(),
    "blank-lines.csv": ("\n" + CLEAN.replace("\n", "\n\n")).encode(),
    "title.csv": ("Export of May,\n\n" + CLEAN).encode(),
    "semicolons.csv": "id;text\n01;Café’s lovely, really\n02;NA\n".encode(),
    "pipes.csv": "id|text\n01|Café’s lovely, really\n02|NA\n".encode(),
    "array.json": json.dumps(CELLS, indent=1).encode("utf-16"),
    "hint.csv": "sep=;\nid;text\n01;Café’s lovely, really\n02;NA\n".encode(),
    "padded.csv": 'id, text\n01, "Café’s lovely, really"\n02, NA\n'.encode(),
    "excel.txt": 'id\ttext\r\n01\t"Café’s lovely, really"\r\n02\tNA\t\r\n'.encode("utf-16"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "rows.jsonl": "\n\n".join(map(json.dumps, CELLS)).encode(),
    "rows.parquet": parquet(CELLS),
    "rows.parquet.gz": gzip.compress(parquet(CELLS)),
    "book.xlsx": workbook(["Export"], [], ["id", "text"], *(list(r.values()) for r in CELLS)),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_every_saved_form_gives_the_same_cells(saved, name):
    assert cells(saved(name, SAVED_FORMS[name])) == CELLS


@pytest.mark.parametrize("single_pass", [True, False])
@pytest.mark.parametrize("name", SAVED_FORMS)
def test_stdin_needs_no_file_name(monkeypatch, name, single_pass):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED_FORMS[name])))
    (batch,) = open_table("-", single_pass=single_pass)
    assert batch.cells.to_pylist() == CELLS


@pytest.mark.parametrize(
    "lines",
    [
        ["I paid $1,000 for this"],
        ["Well, fine", "No, thanks", "Yes, please"],
        ["comment", "a line", "another"],
        ["hi,message", "me later", "or never"],
        ["Nice, text", "me later"],
        ['"an opening quote', "plain", 'a closing one"'],
        ["one\x85two\u2028three\x0cfour\rfive", "six", "seven"],
        ["{sigh} Monday", "again"],
    ],
)
def test_plain_lines_are_not_taken_for_a_table(saved, lines):
    assert texts(saved("posts.txt", "\n".join(lines))) == lines


def test_a_row_without_text_is_kept(saved):
    assert texts(saved("a.txt", "one\n\n  \ntwo\n")) == ["one", None, None, "two"]
    assert texts(saved("a.csv", "id,text\n1,\n,\n3,x\n")) == [None, None, "x"]
    assert texts(saved("b.csv", 'text\nyes, this\n\n"two\nlines"\n')) == [
        "yes, this",
        None,
        "two\nlines",
    ]


@pytest.mark.parametrize("block", [7, 1 << 20])
def test_a_stray_quote_merges_no_rows_but_a_quoted_cell_spans_lines(saved, monkeypatch, block):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", block)
    path = saved("a.tsv", 'id\ttext\n1\t"open\n2\tshut"\n3\t"a" b\n4\t"two\nlines"\n5\t"last\n')
    assert texts(path) == ['"open', 'shut"', '"a" b', "two\nlines", '"last']
    assert [line for batch in open_table(path) for line in batch.lines] == [2, 3, 4, 5, 7]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"two\nlines"\n2,a,b\n', r"a.csv:4: found 3 cells .* quotes"),
        ("a.csv", "id,text\n1,first half\nsecond half\n", r"a.csv:3: found 1 cell"),
        ("a.csv", 'id,text\n1,"open\n2,"next"\n', r"a.csv:2: a quoted cell is not closed"),
        ("a.tsv", "1\tpositive\tgood\n2\tnegative\n3\tneutral\tok\n", r"a.tsv:2: found 2 cell"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', r"a.jsonl:2: not a JSON object"),
        ("a.json", '[\n{"text": "a"},\n]', r"a.json: not valid JSON"),
        ("a.jsonl", '{"a": ' + "[" * 100_000, "nested too deeply"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "data is damaged"),
        ("a.parquet", parquet(CELLS)[:-9], "not a readable Parquet file"),
        ("a.xlsx", workbook(["text"])[:-99], "not a readable xlsx"),
        ("a.html", "<!DOCTYPE html>\n<p>Some words</p>\n", "a web page"),
        ("a.xls", b"\xd0\xcf\x11\xe0....", "with no password"),
        ("a.csv", "id,text\n1,a\n".encode("utf-16-le"), "--encoding=utf-16-le"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_place_and_cause(saved, name, content, message):
    with pytest.raises(UserError, match=message):
        cells(saved(name, content))


@pytest.mark.parametrize("last_cell", ["", "\tx"])
def test_stray_quotes_merge_no_rows_that_lack_their_last_cells(saved, last_cell):
    rows = f'1\t"open{last_cell}\n2\tshort\n3\t5"{last_cell}\n4\t"code:\n\tindented"\tx\n'
    expected = ['"open', "short", '5"', "code:\n\tindented"]
    assert texts(saved("a.tsv", "id\ttext\tnote\n" + rows)) == expected


def test_quotes_that_reopen_on_every_line_merge_no_rows(saved):
    path = saved("a.tsv", "size\ttext\n" + '5"\t"tall\n' * 10_000)
    assert texts(path) == ['"tall'] * 10_000


def test_carriage_returns_in_cells_do_not_make_an_old_mac_file(saved):
    assert texts(saved("a.csv", 'id,text\n1,"a\r\r\r\r\r\rb"\n')) == ["a\r\r\r\r\r\rb"]


def test_a_late_byte_of_another_encoding_is_placed(saved):
    path = saved("a.txt", (b"x" * 1023 + b"\n") * 1100 + "café".encode("cp1252"))
    with pytest.raises(UserError, match=r"a.txt:1101: .*--encoding"):
        texts(path)
    assert texts(path, encoding="cp1252")[-1] == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_character_cut_by_the_encoding_sample_is_harmless(saved, encoding, shift):
    text = "x" * shift + "😀" * (source.HEAD_BYTES // 4 + 9)
    assert texts(saved("a.txt", f"héllo\n{text}".encode(encoding))) == ["héllo", text]


def test_an_endless_line_is_refused(saved, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 10)
    monkeypatch.setattr(decoding, "MAX_ROW_CHARACTERS", 50)
    with pytest.raises(UserError, match=r"a.txt:2: this line has over 50"):
        texts(saved("a.txt", "short\n" + "x" * 99))


def test_jsonl_keys_may_appear_late_and_change_type(saved, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 5)
    path = saved("a.jsonl", '{"text": "a", "n": 1}\n{"text": 5, "n": "x", "geo": {"k": true}}\n')
    assert cells(path) == [
        {"text": "a", "n": "1", "geo.k": None},
        {"text": "5", "n": "x", "geo.k": True},
    ]


def test_tweets_are_read_in_full(saved):
    tweets = [
        {"text": "cut…", "extended_tweet": {"full_text": "whole 1"}},
        {"full_text": "RT @a: cut…", "retweeted_status": {"full_text": "whole 2"}},
        {"text": "cut…", "note_tweet": {"text": "whole 3"}},
        {"text": "RT @a: cut…", "referenced_tweets": [{"type": "retweeted", "text": "whole 4"}]},
        {"data": [{"id": "5", "text": "whole 5"}, {"id": "6", "text": "whole 6"}], "meta": {}},
    ]
    path = saved("a.jsonl", "\n".join(map(json.dumps, tweets)))
    assert texts(path) == [f"whole {n}" for n in range(1, 7)]
    assert cells(path)[0]["text"] == "cut…"


def test_semeval_escapes_are_decoded_for_the_model_only(saved):
    content = '1\tpositive\t"Yes\\u002c \\""it\\"" \\ud83d\\ude00 &amp; more"\t\n'
    content += "2\tneutral\tDated\tWed Jul 29 12:01:22 +0000 2015\n"
    path = saved("a.txt", content)
    assert texts(path) == ['Yes, "it" 😀 &amp; more', "Dated"]
    assert cells(path)[0]["text"].startswith("Yes\\u002c")
    assert texts(saved("b.tsv", "id\ttext\n1\tYes\\u002c\n")) == ["Yes\\u002c"]


@pytest.mark.parametrize(
    "content",
    [
        "n/a,The first of the texts\n0,And then the second\n4,And then the third\n",
        "sep=;\n4;The first of the texts\n0;And then the second\n4;And then the third\n",
        ",0\n0,The first of the texts\n1,And then the second\n",
        'Report\n""\ntext\nThe first of the texts\nAnd then the second\nAnd then the third\n',
    ],
)
def test_the_first_text_is_neither_lost_nor_a_title(saved, content):
    assert texts(saved("a.csv", content))[0] == "The first of the texts"


@pytest.mark.parametrize("header", ["", ",kind,said\n"])
def test_a_kind_of_post_is_not_the_name_of_the_texts(saved, header):
    rows = "0,comment,I love this phone\n1,reply,So do I now\n2,post,The bus is late\n"
    expected = ["I love this phone", "So do I now", "The bus is late"]
    assert texts(saved("a.csv", header + rows)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "alice,Love it\nbob,The bus is late again\ncarl,Best phone I ever had\n",
        "Kunde Nr,Tell us about it\n1,The bus is late again\n2,Best phone I ever had\n",
        "Meinung\nThe bus is late again\nBest phone I ever had\n",
    ],
)
def test_a_first_row_that_could_be_a_header_needs_the_flag(saved, content):
    path = saved("a.csv", content)
    with pytest.raises(UserError, match=r"--header if it does, or --noheader"):
        texts(path)
    assert [len(texts(path, header=header)) for header in (True, False)] == [2, 3]


def test_a_long_cell_needs_no_global_setting(saved):
    text = "a, b\n" * 40_000
    assert texts(saved("a.csv", f'id,text\n\n1,"{text}"\n')) == [text]
    assert csv.field_size_limit() < len(text)


def test_the_worksheet_with_the_texts_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    posts = book.create_sheet("Posts")
    posts["A1"], posts["A2"], posts["A4"] = "text", "first", "third"
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == ["first", None, "third"]


def test_a_worksheet_is_read_a_batch_at_a_time(saved, monkeypatch):
    monkeypatch.setattr(workbooks, "BATCH_ROWS", 2)
    path = saved("a.xlsx", workbook(["n", "text"], [1, "a"], [2, "b"], ["x", "c"]))
    assert [b.cells["n"].to_pylist() for b in open_table(path)] == [["1", "2"], ["x"]]


def test_xlsx_cells_keep_their_types(saved):
    when = datetime.datetime(2024, 5, 6)
    path = saved("a.xlsx", workbook(["n", "when", "text"], [1, when, "a"], [2, None, "b", "extra"]))
    assert cells(path) == [
        {"n": 1, "when": when, "text": "a", "column_4": None},
        {"n": 2, "when": None, "text": "b", "column_4": "extra"},
    ]
