"""Each record is either given as a row or counted under a reason. All texts are model-written."""

import csv
import io
import json
import zipfile
from collections import Counter
from unittest import mock

import hypothesis
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from hypothesis import strategies as st

from senti_tf.errors import UserError
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding
from senti_tf.tables.table import NO_ANSWER, NO_TEXT, NOTICE, open_table

A, B, C = "I love the new range", "The staff were rude to me", "It opens at nine"
BLANK, AGAIN, NO_ROWS = "", "the header again", "a JSON record with no rows in it"


def read(source, **options):
    """The texts, the rows' cells, and the counts of all that has no text."""
    table = open_table(source, ReadOptions(**options))
    batches = list(table)
    texts = [text for batch in batches for text in batch.texts.drop_null().to_pylist()]
    counts = sum((batch.left_out() for batch in batches), table.skipped)
    return texts, [row for batch in batches for row in batch.cells.to_pylist()], counts


def grid(texts):
    rows = (["id", "text"] if text == AGAIN else [n, text] for n, text in enumerate(texts))
    return [["id", "text"], *rows]


def as_csv(texts):
    csv.writer(file := io.StringIO()).writerows(grid(texts))
    return file.getvalue()


def as_xlsx(texts):
    book = openpyxl.Workbook()
    for row in grid(texts):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_ods(texts):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in grid(texts)
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>'
        )
    return file.getvalue()


def as_parquet(texts):
    pq.write_table(pa.table({"text": texts}), file := io.BytesIO())
    return file.getvalue()


def pages(texts):
    """Two lists, then lone objects by turns, as converters from XML write them."""
    rows = [[] if text == NO_ROWS else [{"text": text}] for text in texts]
    return [{"found": row[0] if row and n > 1 and n % 2 else row} for n, row in enumerate(rows)]


def cues(texts, comma):
    said = ("[music]" if text == NOTICE else text for text in texts)
    timing = f"00:00:01{comma}000 --> 00:00:02{comma}000"
    return "".join(f"{n}\n{timing}\n{text}\n\n" for n, text in enumerate(said, 1))


WRITERS = {  # with the records that only that format has
    "a.csv": (as_csv, [AGAIN]),
    "a.xlsx": (as_xlsx, [AGAIN]),
    "a.ods": (as_ods, [AGAIN]),
    "a.parquet": (as_parquet, []),
    "a.txt": (lambda texts: "".join(f"{text}\n" for text in texts), []),
    "a.jsonl": (lambda texts: "\n".join(json.dumps({"text": text}) for text in texts), []),
    "keyed.json": (lambda ts: json.dumps({f"k{n}": {"text": t} for n, t in enumerate(ts)}), []),
    "pages.jsonl": (lambda texts: "\n".join(map(json.dumps, pages(texts))), []),
    "empty_pages.jsonl": (lambda texts: "\n".join(map(json.dumps, pages(texts))), [NO_ROWS]),
    "pages.json": (lambda texts: json.dumps(pages(texts), indent=1), []),
    "a.srt": (lambda texts: cues(texts, ","), [NOTICE]),
    "a.vtt": (lambda texts: "WEBVTT\n\n" + cues(texts, "."), [NOTICE]),
    "chat.txt": (
        lambda texts: "".join(
            f"25/03/2024, 14:37 - Al: {'Missed voice call' if text == NOTICE else text}\n"
            for text in texts
        ),
        [NOTICE],
    ),
}


@pytest.mark.parametrize("name", WRITERS)
@hypothesis.settings(derandomize=True, max_examples=15, deadline=None, database=None)
@hypothesis.given(st.data(), st.sampled_from([9, 1 << 20]))
def test_each_record_is_given_or_counted(tmp_path_factory, name, data, block):
    write, own = WRITERS[name]
    records = [A, B, *data.draw(st.lists(st.sampled_from([A, C, BLANK, "NA", *own]), max_size=8))]
    content = write(records)
    path = tmp_path_factory.mktemp("records") / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with mock.patch.object(decoding, "BLOCK_CHARACTERS", block):
        texts, _, counts = read(path)
    reasons = {BLANK: NO_TEXT, "NA": NO_ANSWER} | {reason: reason for reason in own}
    assert texts == [record for record in records if record not in reasons]
    assert counts == Counter(reasons[record] for record in records if record in reasons)


@pytest.mark.parametrize("cell", ["NA", " n/a ", "N.A.", "NULL", "-", "<NA>", "\\N", "[deleted]"])
def test_a_placeholder_is_kept_and_is_no_answer(saved, cell):
    texts, rows, counts = read(saved("a.csv", "id,said\n" + f"1,{cell}\n" * 9 + f"2,{A}\n3,no\n"))
    assert (texts, rows[0]["said"], counts) == ([A, "no"], cell, {NO_ANSWER: 9})


@pytest.mark.parametrize(
    "content",
    [
        f"name,reason,comment\nAnn,Price,{A}\n,Other (please specify),{B}\nCy,Size,{C}\n",
        f"id,rating,comment,\n,,{A},checked\n1,4,{B},\n2,1,{C},\n",
        f"name,reason,comment\nAnn,Price,{A}\n,Response,{B}\nCy,Size,{C}\n",
        f"age,comment\nunknown,{A}\n31,{B}\n44,{C}\n",
    ],
)
def test_an_odd_row_is_not_taken_for_a_header(saved, content):
    assert read(saved("a.csv", content))[0] == [A, B, C]


def test_rows_of_types_are_skipped_and_a_doubtful_one_stops(saved):
    rows = f"1,2024-01-01,{A}\n2,2024-01-02,{B}\n"
    texts, _, counts = read(
        saved("a.csv", "n,day,text\ncontinuous,time,string\nclass,,meta\n" + rows)
    )
    assert (texts, counts) == ([A, B], {"a further header row": 2})
    path = saved("b.csv", "n,day,text\nnumber,day,free text\n" + rows)
    with pytest.raises(UserError, match='"number, day, free text" names columns'):
        read(path)
    assert read(path, header=True)[0] == ["free text", A, B]


@pytest.mark.parametrize("kind", ["Response", ""])
def test_a_second_header_row_names_the_parts_of_a_question(saved, kind):
    path = saved("a.csv", f"Respondent ID,Why?,Your stay,\n,{kind},Best,Worst\n1,Work,{A},{B}\n")
    texts, (row,), _ = read(path, text_column="worst")
    assert texts == [B]
    assert list(row) == ["Respondent ID", "Why?", "Your stay - Best", "Your stay - Worst"]


def test_parts_that_are_ratings_or_choices_are_named_too(saved):
    path = saved("a.csv", f"ID,Rate us,,Mood,,Why?\n,Food,Rooms,Neutral,N/A,\n1,4,5,Neutral,,{A}\n")
    assert list(read(path)[1][0])[1:4] == ["Rate us - Food", "Rate us - Rooms", "Mood - Neutral"]


def test_the_other_sheets_are_counted_and_can_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in (book.active, A), (book.create_sheet("May"), B):
        sheet.append(["text"])
        sheet.append([text])
    book.save(path := tmp_path / "a.xlsx")
    assert read(path)[::2] == ([A], {'on the sheet "May" (see --records)': 2})
    assert read(path, records="May")[0] == [B]


@pytest.mark.parametrize("is_document", [False, True])
def test_texts_in_a_record_of_another_shape_stop_the_reading(saved, is_document):
    records = [{"results": [{"text": f"{A} {n}"}]} for n in range(305)] + [{"items": [{"x": B}]}]
    content = json.dumps(records, indent=1) if is_document else "\n".join(map(json.dumps, records))
    path = saved("a.json", content)
    with pytest.raises(UserError, match=r'a.json:306: .* not under "results"'):
        read(path)
    texts, _, counts = read(path, records="results")
    assert (len(texts), counts) == (305, {NO_ROWS: 1})


def test_an_id_and_a_field_named_key_are_both_kept(saved):
    path = saved("a.json", json.dumps({"-N1": {"text": A, "key": "K"}, "-N2": {"text": B}}))
    assert read(path)[1][0] == {"senti_key": "-N1", "text": A, "key": "K"}


def test_half_an_emoji_is_replaced_in_a_document(saved):
    path = saved("a.json", json.dumps([{"text": "\ud83d \\ud83d \\\ude0d 😍"}], indent=1))
    assert read(path)[0] == ["\ufffd \\ud83d \\\ufffd 😍"]


def test_a_stream_of_arrow_batches_gives_its_rows():
    table = pa.table({"n": [1, 2, 3], "text": [A, B, C]})
    for source in (table.to_reader(2), pyarrow.dataset.dataset(table)):
        assert read(as_source(source))[0] == [A, B, C]
    with pytest.raises(UserError, match="several tables"):
        as_source(table.to_batches(2))


def test_subtitles_keep_times_and_speakers_apart(saved):
    timing = "00:01.000 --> 00:02.000"
    tagged = f"WEBVTT\n\nid/1\n{timing} align:start\n<v Ann Lee>Fish &amp;\nchips</v>\n\nNOTE x\n"
    named = f"WEBVTT\n\n1\n{timing}\nAnn Lee: Fish & <i>chips</i>"
    cells = ["00:01.000", "00:02.000", "Ann Lee", "Fish & chips", ""]
    for content in (tagged, named):
        assert [list(row.values()) for row in read(saved("a.vtt", content))[1]] == [cells]


@pytest.mark.parametrize(
    "line",
    [
        "10:01:12\t From Joy (Happy Paws) : {}",
        "Ann Lee  10:01 AM\n{}",
        "ann_l — Today at 10:01 AM\n{}",
        "0:01\n{}",
        "2024-03-05T10:01:00Z INFO {}",
        "Interviewer: {}",
        "<ann> {}",
    ],
)
def test_lines_of_an_unknown_structure_are_refused(saved, line):
    path = saved("a.txt", "\n".join(map(line.format, [A, B, C])))
    with pytest.raises(UserError, match=r"unknown form.*--noheader"):
        read(path)
    assert read(path, header=False)[0][-1].endswith(C)


def test_times_and_colons_inside_texts_are_no_structure(saved):
    lines = ["Note: it was cold", "We met at 10:30", "It shut at 11:00", "5/5 would go again"]
    assert read(saved("a.txt", "\n".join(lines)))[0] == lines


@pytest.mark.parametrize(
    ("encoding", "header", "said"),
    [
        ("cp1251", "номер,отзыв", ["Всё работает быстро", "Ужасная поддержка клиентов"]),
        ("cp1254", "no,yorum", ["Kargo çok yavaş geldi", "Mağaza dokuzda açılıyor"]),
        ("gbk", "编号,评论", ["非常好用，我很喜欢", "客服态度太差了"]),
        ("cp932", "番号,感想", ["とても使いやすいです", "対応が最悪で二度と使いません"]),
        ("utf-8", "ลำดับ,ความเห็น", ["อาหารอร่อยมากและบริการดี", "รอนานมากและพนักงานไม่สุภาพ"]),
    ],
)
def test_other_scripts_are_decoded_and_taken_for_prose(saved, encoding, header, said):
    content = f"{header}\n1,{said[0]}\n2,{said[1]}\n"
    assert read(saved("a.csv", content.encode(encoding)))[0] == said


def test_an_unsure_encoding_needs_the_flag(saved):
    path = saved("a.csv", "id,text\n1,Great phone and all\n2,Плохо\n".encode("cp1251"))
    with pytest.raises(UserError, match="--encoding="):
        read(path)
    assert read(path, encoding="cp1251")[0][1] == "Плохо"


def test_sqlite_is_named(saved):
    with pytest.raises(UserError, match=r"SQLite.*sqlite3 -header -csv"):
        read(saved("a.db", b"SQLite format 3\0" + bytes(99)))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_header_again_is_skipped_in_any_case_and_stops_in_another_order(tmp_path, suffix):
    def joined(*later):
        frame = pd.DataFrame([["1", A], *later], columns=["id", "text"])
        save = frame.to_csv if suffix == "csv" else frame.to_excel
        save(path := tmp_path / f"joined.{suffix}", index=False)
        return path

    texts, _, counts = read(joined(["2", B], ["ID", "Text"], ["3", C]))
    assert (texts, counts) == ([A, B, C], {AGAIN: 1})
    with pytest.raises(UserError, match=r":4: the header comes again .* another order"):
        read(joined(["2", B], ["text", "id"], [C, "3"]))


@pytest.mark.parametrize("cue", ["[music] [applause]", "♪ [music] ♪", "- [laughs]\n- (groans)"])
def test_a_cue_of_sounds_alone_is_a_notice(tmp_path, cue):
    timing = "00:00:01,000 --> 00:00:02,000"
    (path := tmp_path / "a.srt").write_text(f"1\n{timing}\n{cue}\n\n2\n{timing}\n{A}\n", "utf-8")
    texts, _, counts = read(path)
    assert (texts, counts) == ([A], {NOTICE: 1})


def test_a_question_that_names_a_column_of_numbers_is_the_files_own():
    table = pa.table({"question": ["price"] * 2, "price": ["5", "7"], "text": [A, B]})
    assert read(table)[0] == [A, B]


def test_a_spreadsheets_error_is_no_answer():
    texts, _, counts = read(pa.table({"text": [A, "#DIV/0!", "#NUM!", "#love!"]}))
    assert (texts, counts) == ([A, "#love!"], {NO_ANSWER: 2})


def test_a_lone_answer_like_its_columns_name_is_kept(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"Satisfied\n{A}\nsatisfied\n")
    assert read(path, header=True)[0] == [A, "satisfied"]
