import csv
import datetime
import io
import json
import shutil
import subprocess

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from senti_tf.tables.table import open_table

pytestmark = pytest.mark.usefixtures("keyword_model")

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", " =1", "\0=1", "'=1", "''@me", "@SUM (A1)"]
FORMULAS += ["@me hi&cmd|' /C calc'!A0", '@me +HYPERLINK ("x")', "@'[a.xls]b'!A1", " +a|b!c"]
HARMLESS = ["-1", "+1.5e3", "-", "007", "null", "#N/A", 'a "b", c;\td\r\ne', "\x1b\0\x85", "😀"]
HARMLESS += ["@acme still waiting (again)!", "+44 20 7946 0958", "'tis the season", "a\tb\nc\td"]


def as_jsonl(texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_only_formulas_change_in_csv_and_tsv(run_cli, format, delimiter):
    def written(*flags):
        out = run_cli("predict", f"--format={format}", *flags, stdin=as_jsonl(FORMULAS + HARMLESS))
        return [row[0] for row in csv.reader(io.StringIO(out.out, ""), delimiter=delimiter)][1:]

    assert written() == [f"'{formula}" for formula in FORMULAS] + HARMLESS
    assert written("--noescape_formulas") == FORMULAS + HARMLESS


def test_a_formula_in_the_header_is_made_inert(run_cli):
    assert run_cli("predict", stdin=b"=A1,text\n1,good\n").out.startswith("'=A1,text,")


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_what_is_written_reads_back_the_same(run_cli, tmp_path, format):
    output = tmp_path / f"out.{format}"
    run_cli("predict", f"--output={output}", stdin=as_jsonl(FORMULAS + HARMLESS))
    (batch,) = open_table(output)
    assert batch.cells["text"].to_pylist() == FORMULAS + HARMLESS


def test_a_sample_reads_back_the_same(run_cli, tmp_path):
    run_cli("sample", f"--output={tmp_path / 'out.csv'}", stdin=as_jsonl(FORMULAS + HARMLESS))
    (batch,) = open_table(tmp_path / "out.csv")
    answers = set(FORMULAS + HARMLESS) - {"-", "null", "#N/A"}
    assert sorted(batch.cells["text"].to_pylist()) == sorted(answers)


def test_another_programs_apostrophes_are_kept(saved):
    (batch,) = open_table(saved("a.csv", "text,label\n'@me hi',positive\n"))
    assert batch.texts.to_pylist() == ["'@me hi'"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_runs_no_formula(run_cli, tmp_path):
    hostile = as_jsonl([*FORMULAS, "a;=1+1", "a\n=1+1", '=HYPERLINK("x")', "\r=1", "＝1+1"])
    for name, flag in [("safe", "--escape_formulas"), ("raw", "--noescape_formulas")]:
        run_cli("predict", f"--output={tmp_path / name}.csv", flag, stdin=hostile)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fods", "safe.csv", "raw.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert b"table:formula=" in (tmp_path / "raw.fods").read_bytes()
    assert b"table:formula=" not in (tmp_path / "safe.fods").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_kept(run_cli, encoding):
    out = run_cli("predict", stdin="id,text\n1,good 😀\n".encode(encoding)).out
    assert out.startswith("\ufeff" * (encoding != "utf-8") + "id,text,")


def test_a_nested_input_keeps_its_own_keys(run_cli):
    line = b'{"score": {"up": 1}, "post": {"text": "good"}}'
    row = json.loads(run_cli("predict", "--format=jsonl", stdin=line).out)
    assert (row["score"], row["senti_score"]) == ({"up": 1}, 0.7)
    assert run_cli("predict", stdin=line).out.startswith("score.up,post.text,sentiment,")


def test_jsonl_rows_keep_their_exact_text(run_cli):
    lines = ['{"id":123456789012345678901234,"n":1.10,"u":{"a":[]},"text":"good \\ud83d"}', "{ }"]
    out = run_cli("predict", "--format=jsonl", stdin="\n".join(lines).encode()).out.splitlines()
    assert out[0].startswith(lines[0][:-1] + ', "sentiment": "positive"')
    assert set(json.loads(out[1]).values()) == {None}


@pytest.fixture
def typed(tmp_path):
    table = pa.table(
        {
            "id": [1234567890123456789, 2],
            "when": [datetime.datetime(2024, 5, 6, 7, 8), None],
            "tags": [["a"], []],
            "share": [float("nan"), 0.5],
            "text": pa.array(["=good", None]).dictionary_encode(),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_parquet_keeps_its_types(run_cli, typed, tmp_path):
    run_cli("predict", typed, f"--output={tmp_path / 'out.parquet'}")
    before, after = pq.read_table(typed), pq.read_table(tmp_path / "out.parquet")
    assert after.schema.types[:5] == before.schema.types
    assert after.select([0, 1, 2, 4]).to_pylist() == before.select([0, 1, 2, 4]).to_pylist()
    assert after["sentiment"].to_pylist() == ["positive", None]


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
def test_a_text_inside_a_struct_is_found_again(run_cli, tmp_path, format):
    pq.write_table(pa.table({"post": [{"n": 1, "text": "good"}]}), tmp_path / "in.parquet")
    run_cli("predict", tmp_path / "in.parquet", f"--output={tmp_path / 'out'}.{format}")
    assert open_table(tmp_path / f"out.{format}").text_column == "post.text"


def test_typed_cells_become_strict_json(run_cli, typed):
    first = run_cli("predict", typed, "--format=jsonl").out.splitlines()[0]
    assert list(json.loads(first).values())[:5] == [
        1234567890123456789,
        "2024-05-06 07:08:00",
        ["a"],
        None,
        "=good",
    ]


def test_xlsx_keeps_long_ids_and_runs_nothing(run_cli, typed, tmp_path):
    run_cli("predict", typed, f"--output={tmp_path / 'out.xlsx'}")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in row[:7]] == [
        "1234567890123456789",
        datetime.datetime(2024, 5, 6, 7, 8),
        '["a"]',
        None,
        "=good",
        "positive",
        0.7,
    ]
    assert row[4].data_type == "s"


def test_xlsx_refuses_a_cell_that_it_would_cut(run_cli, tmp_path):
    outcome = run_cli("predict", f"--output={tmp_path / 'out.xlsx'}", stdin=b"a\n" + b"x" * 40_000)
    assert (outcome.code, list(tmp_path.iterdir())) == (2, [])
    assert "Line 2 has a cell of 40,000 characters" in outcome.err
