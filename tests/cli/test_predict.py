import csv
import gzip
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from senti_tf.cli.main import main
from senti_tf.inference import batch_scoring
from senti_tf.tables.readers import decoding

ADDED = ["sentiment", "score", "p_negative", "p_neutral", "p_positive", "known", "truncated"]
ADDED += ["other_language"]


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture
def posts(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text('id,text\n007,"a good app,\ntruly"\n1234567890123456789,\n9,NA\n10,bad food\n')
    return path


@pytest.mark.usefixtures("keyword_model")
class TestWithKnownAnswers:
    def test_every_row_comes_out_in_order_with_its_cells(self, run_cli, posts):
        outcome = run_cli("predict", posts)
        scored = rows(outcome.out)
        assert list(scored[0]) == ["id", "text", *ADDED]
        assert [(row["id"], row["text"], row["sentiment"], row["score"]) for row in scored] == [
            ("007", "a good app,\ntruly", "positive", "0.7"),
            ("1234567890123456789", "", "", ""),
            ("9", "NA", "", ""),
            ("10", "bad food", "negative", "-0.7"),
        ]
        assert 'text from column "text"' in outcome.err
        assert "1 row(s) with no text" in outcome.err

    def test_order_holds_over_many_batches(self, run_cli, monkeypatch):
        monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 100)
        monkeypatch.setattr(batch_scoring, "_ROWS_A_CALL", 7)
        texts = [f"{'good' if n % 3 else 'bad'} {n}" for n in range(200)]
        scored = rows(run_cli("predict", stdin="\n".join(texts).encode()).out)
        assert [row["text"] for row in scored] == texts
        assert all((row["sentiment"] == "positive") == ("good" in row["text"]) for row in scored)

    def test_texts_print_nothing_but_the_result(self, run_cli):
        outcome = run_cli("predict", "--text=good, no?", "--text", "half \ud83d", "--format=jsonl")
        scored = [json.loads(line) for line in outcome.out.splitlines()]
        assert [(row["text"], row["sentiment"]) for row in scored] == [
            ("good, no?", "positive"),
            ("half \ufffd", "neutral"),
        ]
        assert outcome.err == ""

    def test_each_topic_gets_a_row(self, run_cli, posts):
        outcome = run_cli("predict", posts, "--topic=app", "--topic=food")
        scored = [(row["id"], row["topic"], row["topic_mentioned"]) for row in rows(outcome.out)]
        assert scored[:2] == [("007", "app", "true"), ("007", "food", "false")]
        assert [topic for _, topic, _ in scored] == ["app", "food"] * 4
        assert "1 row(s) with no text" in outcome.err

    def test_a_files_topics_are_used_if_the_model_can(self, run_cli, keyword_model):
        data = b"topic,text\napp,the app is good\n"
        assert rows(run_cli("predict", stdin=data).out)[0]["senti_topic"] == "app"
        keyword_model.follows_topics = False
        outcome = run_cli("predict", stdin=data)
        assert list(rows(outcome.out)[0]) == ["topic", "text", *ADDED]
        assert "takes no topics" in outcome.err

    def test_input_columns_are_never_overwritten(self, run_cli):
        data = b"text,Sentiment,score,senti_score\ngood,mine,1,2\n"
        (row,) = rows(run_cli("predict", stdin=data).out)
        assert (row["Sentiment"], row["score"], row["senti_score"]) == ("mine", "1", "2")
        assert (row["senti_sentiment"], row["senti_senti_score"]) == ("positive", "0.7")

    def test_a_file_of_no_rows_gives_the_header(self, run_cli):
        assert run_cli("predict", stdin=b"id,text\n").out == ",".join(["id,text", *ADDED]) + "\n"

    def test_explain_lists_each_word(self, run_cli):
        (row,) = rows(run_cli("predict", "--text=so good", "--explain").out)
        assert json.loads(row["explanation"]) == [
            {"word": "so", "effect": 0},
            {"word": "good", "effect": 0.7},
        ]

    def test_odd_texts_are_kept_and_remarked_on(self, run_cli):
        texts = ["nul \0 inside", "x" * 1_000_000, "これは何"]
        outcome = run_cli("predict", "--format=jsonl", stdin="\n".join(texts).encode())
        assert [json.loads(line)["text"] for line in outcome.out.splitlines()] == texts
        assert "1 row(s) with a text too long" in outcome.err
        assert "1 row(s) with mostly words that the model does not know" in outcome.err

    def test_a_terminal_gets_a_coloured_table(self, run_cli, monkeypatch):
        monkeypatch.delenv("NO_COLOR", raising=False)
        monkeypatch.setenv("TERM", "xterm")
        shown = run_cli("predict", "--text=so good", "--explain", terminal=True).out
        assert "\x1b[32mpositive" in shown
        assert re.sub(r"(?m) +$", "", re.sub(r"\x1b\[\d+m", "", shown)).splitlines() == [
            "sentiment  score  probability  known  text",
            "positive   +0.70          80%   100%  so good",
            "                                      so(+0.00) good(+0.70)",
        ]

    @pytest.mark.parametrize("format", ["table", "csv", "tsv", "jsonl"])
    def test_escape_codes_do_not_reach_a_terminal(self, run_cli, monkeypatch, format):
        monkeypatch.setenv("NO_COLOR", "1")
        text = "a\x1b]0;title\x07\x9b2J\u202eb"
        flags = [f"--text={text}", f"--topic={text}", f"--format={format}", "--explain"]
        shown = run_cli("predict", *flags, terminal=True).out
        assert "title" in shown
        assert not set("\x1b\x07\x9b\u202e") & set(shown)

    def test_the_extension_chooses_the_format(self, run_cli, posts, tmp_path):
        output = tmp_path / "new" / "scored.jsonl.gz"
        assert run_cli("predict", posts, f"--output={output}").out == ""
        assert json.loads(gzip.decompress(output.read_bytes()).splitlines()[0])["id"] == "007"

    def test_a_late_bad_row_leaves_no_output(self, run_cli, tmp_path, monkeypatch):
        monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 50)
        source, output = tmp_path / "in.csv", tmp_path / "out.csv"
        source.write_text("id,text\n" + "1,good\n" * 100 + "2,one,too many\n")
        output.write_text("earlier")
        for flags in ([], [f"--output={output}"]):
            outcome = run_cli("predict", source, *flags)
            assert (outcome.code, outcome.out) == (2, "")
            assert "in.csv:102: found 3 cells" in outcome.err
        assert output.read_text() == "earlier"
        assert sorted(tmp_path.iterdir()) == [source, output]

    @pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
    def test_a_signal_leaves_no_partial_file(self, run_cli, posts, monkeypatch, number):
        before = signal.signal(number, signal.SIG_DFL)
        monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
        outcome = run_cli("predict", posts, f"--output={posts.with_name('out.csv')}")
        assert signal.signal(number, before) == signal.SIG_DFL
        assert (outcome.code, list(posts.parent.iterdir())) == (128 + number, [posts])

    def test_the_input_is_never_replaced(self, run_cli, posts, tmp_path):
        before = posts.read_bytes()
        (tmp_path / "link.csv").symlink_to(posts)
        outcome = run_cli("predict", posts, f"--output={tmp_path / 'link.csv'}")
        assert (outcome.code, posts.read_bytes()) == (2, before)

    @pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
    @pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
    def test_a_full_disk_is_named(self, run_cli, posts, format):
        outcome = run_cli("predict", posts, "--output=/dev/full", f"--format={format}")
        assert outcome.code == 1
        assert "No space left" in outcome.err.splitlines()[-1]

    def test_a_closed_pipe_ends_quietly(self, monkeypatch, capsys):
        reading, writing = os.pipe()
        os.close(reading)
        with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", pipe)
            with pytest.raises(SystemExit) as stop:
                main(["predict", "--text=good"])
        assert (stop.value.code, capsys.readouterr().err) == (0, "")

    @pytest.mark.parametrize(
        ("arguments", "named"),
        [
            (["missing.csv"], "missing.csv: no such file"),
            (["a.csv", "b.csv"], "one file"),
            (["--text=two", "words"], "quotes"),
            (["--text=a", "--output=a.pdf"], "--format"),
            (["--text=a", "--output=."], "folder"),
            (["--label_column=1"], "Unknown command line flag"),
            (["--text=a", "--text_column=1"], "do not apply"),
            (["--topic=a", "--topic_column=1"], "not both"),
        ],
    )
    def test_mistakes_exit_2_with_a_remedy(self, run_cli, arguments, named):
        outcome = run_cli("predict", *arguments, stdin=b"a text\n")
        assert (outcome.code, outcome.out) == (2, "")
        assert named in outcome.err


def test_the_real_command_agrees_with_the_python_api(fast_model):
    texts = ["What a wonderful day", "nul \0 and \x1b[2J", "The worst service ever"]
    done = subprocess.run(
        [sys.executable, "-m", "senti_tf", "predict", "--model=fast"],
        input="\n".join(texts),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    expected, scored = fast_model.predict(texts), rows(done.stdout)
    assert [row["sentiment"] for row in scored] == expected.labels
    np.testing.assert_allclose([float(row["score"]) for row in scored], expected.scores, atol=1e-5)
    assert all(line.startswith("stdin: ") for line in done.stderr.splitlines())
