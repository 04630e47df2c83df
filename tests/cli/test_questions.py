"""Several text columns, and flags that take one value."""

import json

import pandas as pd
import pytest

from senti_tf.tables.table import open_table

pytestmark = pytest.mark.usefixtures("keyword_model")

SURVEY = pd.DataFrame({"pros": ["good pay", "N/A"], "cons": ["bad food", "bad hours"]})
BOTH = ["--text_column=pros", "--text_column=CONS"]


@pytest.fixture
def survey(saved):
    return saved("survey.csv", SURVEY.to_csv(index=False))


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("is_json", [False, True])
def test_each_column_is_scored_and_known_again(run_cli, survey, saved, tmp_path, format, is_json):
    source = saved("a.jsonl", SURVEY.to_json(orient="records", lines=True)) if is_json else survey
    outcome = run_cli("predict", source, *BOTH, f"--output={tmp_path / f'out.{format}'}")
    assert "1 row(s) with no answer" in outcome.err
    (batch,) = table = open_table(tmp_path / f"out.{format}")
    assert (table.question_column, table.text_columns) == ("question", ["pros", "cons"])
    assert batch.questions.to_pylist() == ["pros", "cons"] * 2
    assert batch.texts.to_pylist() == ["good pay", "bad food", None, "bad hours"]
    labels = [label or None for label in batch.cells["sentiment"].to_pylist()]
    assert labels == ["positive", "negative", None, "negative"]


def test_questions_go_with_topics_and_spare_a_column_of_that_name(run_cli, saved):
    path = saved("a.csv", SURVEY[:1].assign(question="Why?").to_csv(index=False))
    out = run_cli("predict", path, *BOTH, "--topic=pay", "--topic=food", "--format=jsonl").out
    keys = ("question", "senti_question", "topic_mentioned")
    assert [tuple(map(json.loads(line).get, keys)) for line in out.splitlines()] == [
        ("Why?", "pros", True),
        ("Why?", "pros", False),
        ("Why?", "cons", False),
        ("Why?", "cons", True),
    ]


def test_a_table_names_the_question(run_cli, survey):
    lines = run_cli("predict", survey, *BOTH, "--format=table").out.splitlines()
    assert lines[3].split() == ["pros", "(no", "answer)"]


def test_one_column_of_a_file_scored_for_several_is_refused(run_cli, survey, saved):
    scored = saved("scored.csv", run_cli("predict", survey, *BOTH).out)
    assert "once for each of pros, cons" in run_cli("predict", scored, BOTH[0]).err
    assert len(run_cli("predict", scored, *BOTH).out.splitlines()) == 5


@pytest.mark.parametrize(
    "flags",
    [["--model=a", "--model=b"], ["--format", "csv", "-format=tsv"], ["--header", "--noheader"]],
)
def test_a_second_value_is_refused(run_cli, survey, flags):
    outcome = run_cli("predict", survey, BOTH[0], *flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert flags[0].partition("=")[0] in outcome.err


def test_the_command_line_overrides_a_flag_file(run_cli, survey, saved):
    flags = [f"--flagfile={saved('flags', '--format=csv')}", "--format=jsonl"]
    assert run_cli("predict", survey, BOTH[0], *flags).out.startswith("{")
