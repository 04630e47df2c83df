import csv
import io
import random

import openpyxl
import pytest

from senti_tf.tables.table import open_table


def rows_by_text(path):
    table = open_table(path)
    lines = {t: n for b in table for t, n in zip(b.texts.to_pylist(), b.lines, strict=True)}
    rows = table.spreadsheet_rows(lines.values())
    return {text: rows.get(line) for text, line in lines.items()}


@pytest.mark.parametrize(("seed", "size"), [(0, 30), (1, 30), (2, 30), (3, 30), (4, 40_000)])
def test_a_csv_row_is_numbered_as_it_was_written(saved, seed, size):
    draw = random.Random(seed)
    titles = [["Export of\nall reviews"], []] if seed % 2 else []
    records = [*titles, ["text", "note\n(optional)"]]
    expected = {}
    for number in range(size):
        records += [[]] * (draw.random() < 0.1 and size < 100)
        text = f"This is review {number} of the shop" + "\nand more" * draw.choice([0, 0, 1, 3])
        records.append([text, draw.choice(["", "one", 'two\n"lines"'])])
        expected[text] = len(records)
    written = io.StringIO()
    csv.writer(written, lineterminator=["\r\n", "\n"][seed // 2 % 2]).writerows(records)
    assert rows_by_text(saved("posts.csv", written.getvalue())) == expected


def test_a_workbook_has_rows_and_json_has_none(saved, tmp_path):
    book = openpyxl.Workbook()
    for row in ["text", "id"], ["one\ntwo", 1], [], ["three", 2]:
        book.active.append(row)
    book.save(tmp_path / "posts.xlsx")
    assert rows_by_text(tmp_path / "posts.xlsx") == {"one\ntwo": 2, "three": 4}
    assert rows_by_text(saved("posts.jsonl", '{"text": "one"}\n')) == {"one": None}
