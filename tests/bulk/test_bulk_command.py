import gzip
import json

import boto3
import grpc
import pandas as pd
import pytest
from moto.server import ThreadedMotoServer

from senti_tf.cli.main import main

TEXTS = ["I love this phone", 'A "bad" day,\nall in all', "NA", "The bus is at nine", "=so good"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()


def posts(first_id, count=5):
    ids = range(first_id, first_id + count)
    return pd.DataFrame({"id": [f"00{i}" for i in ids], "Tweet": [TEXTS[i % 5] for i in ids]})


def bulk(*arguments, pattern="in/*"):
    given = {argument.partition("=")[0] for argument in arguments}
    usual = [flag for flag in ("--model=fast", "--output=out/p") if flag.split("=")[0] not in given]
    main(["bulk", pattern, *usual, *arguments])


def read(folder, pattern):
    files = sorted(folder.glob(f"out/{pattern}"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def refusal(capsys, *arguments, **settings):
    with pytest.raises(SystemExit) as stop:
        bulk(*arguments, **settings)
    assert stop.value.code == 2
    return capsys.readouterr().err


def test_every_format_gives_predicts_rows(tmp_path):
    posts(0).to_csv("in/a.csv.gz", index=False)
    posts(5).to_json("in/b.jsonl", orient="records", lines=True)
    posts(10).to_parquet("in/c.parquet")
    posts(0, 15).to_csv("all.csv", index=False)
    flags = ["--model=fast", "--topic=phone", "--topic=bus"]
    main(["predict", "all.csv", "--output=out/predicted.jsonl", *flags])
    bulk(*flags)
    expected = read(tmp_path, "predicted.jsonl")
    assert read(tmp_path, "p-*") == [pytest.approx(row, abs=1e-5) for row in expected]
    assert len(expected) == 30
    assert len(list((tmp_path / "out").iterdir())) == 4  # no dead letters, nothing temporary


def test_each_question_keeps_its_row_even_with_no_answer(tmp_path):
    (tmp_path / "in/a.csv").write_text("pros,cons\nI love it,NA\n,I hate it\n")
    bulk("--text_column=pros", "--text_column=cons")
    found = [(row["question"], row["sentiment"]) for row in read(tmp_path, "p-*")]
    assert found == [("pros", "positive"), ("cons", None), ("pros", None), ("cons", "negative")]


@pytest.mark.parametrize(
    ("name", "content", "dead"),
    [
        (
            "a.jsonl",
            b'{"text": "one"}\n{"text": \n[1]\n{"id": 4}\n{"text": "\xff"}\n{"text": "two"}\n',
            {2: "Expecting value", 3: "not a JSON object", 4: "no text", 5: "encoding"},
        ),
        (
            "a.csv.gz",
            gzip.compress(b'id,text\n1,"one"\n2,too,many\n3\n4,"open\n5,\n6,two\n'),
            {3: "found 3 cells", 4: "no text", 5: "not closed", 6: "no text"},
        ),
        ("a.txt", b"one\n\xff\ntwo\n", {2: "encoding"}),
    ],
    ids=["jsonl", "csv", "lines"],
)
def test_bad_records_become_dead_letters(tmp_path, name, content, dead):
    (tmp_path / "in" / name).write_bytes(content)
    bulk("--encoding=utf-8", "--parts_per_file=2")
    assert [row["text"] for row in read(tmp_path, "p-*")] == ["one", "two"]
    letters = sorted(read(tmp_path, "p.dead_letters-*"), key=lambda letter: letter["line"])
    assert [letter["line"] for letter in letters] == list(dead)
    for letter in letters:
        assert dead[letter["line"]] in letter["reason"]
        assert letter["file"].endswith(name)
        assert letter["record"]


@pytest.mark.parametrize("block", [20, 33, 50])
def test_a_bad_row_costs_no_cell_that_spans_blocks(tmp_path, monkeypatch, block):
    monkeypatch.setattr("senti_tf.tables.readers.decoding.BLOCK_CHARACTERS", block)
    (tmp_path / "in/a.csv").write_text(posts(0, 20).to_csv(index=False) + "x,y,z\n")
    bulk()
    assert [row["Tweet"] for row in read(tmp_path, "p-*")] == TEXTS * 4
    assert [letter["record"] for letter in read(tmp_path, "p.dead*")] == ["x,y,z"]


def test_an_unreadable_file_stops_no_other(tmp_path, capsys):
    (tmp_path / "in/a.parquet").write_bytes(b"PAR1 cut short")
    posts(0).to_csv("in/b.csv", index=False)
    bulk()
    assert len(read(tmp_path, "p-*")) == 5
    (letter,) = read(tmp_path, "p.dead*")
    assert "Parquet" in letter["reason"]
    assert "Left out a whole file" in capsys.readouterr().err

    posts(5).to_parquet("in/a.parquet")
    bulk()
    assert len(read(tmp_path, "p-*")) == 10
    assert read(tmp_path, "p.dead*") == []


def test_parts_of_a_file_hold_each_row_once(tmp_path, monkeypatch):
    monkeypatch.setattr("senti_tf.tables.readers.arrow.BATCH_ROWS", 4)
    monkeypatch.setattr("senti_tf.tables.readers.arrow._PARQUET_ROWS", 2)
    posts(0, 10).to_parquet("in/a.parquet")
    bulk("--parts_per_file=2", "--format=parquet")
    parts = [pd.read_parquet(file) for file in sorted(tmp_path.glob("out/*"))]
    assert [part["id"].astype(int).tolist() for part in parts] == [[0, 1, 2, 3, 8, 9], [4, 5, 6, 7]]


@pytest.fixture
def s3_endpoint(monkeypatch):
    for name, value in {"ACCESS_KEY_ID": "a", "SECRET_ACCESS_KEY": "b"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


def test_s3_is_read_and_written(s3_endpoint):
    s3 = boto3.client("s3", endpoint_url=s3_endpoint)
    s3.create_bucket(Bucket="posts")
    s3.put_object(Bucket="posts", Key="in/a.csv.gz", Body=gzip.compress(posts(0).to_csv().encode()))
    flags = ["--model=fast", "--output=s3://posts/out/p", "--", f"--s3_endpoint_url={s3_endpoint}"]
    main(["bulk", "s3://posts/in/*.gz", *flags])
    (output,) = s3.list_objects_v2(Bucket="posts", Prefix="out/")["Contents"]
    lines = s3.get_object(Bucket="posts", Key=output["Key"])["Body"].iter_lines()
    assert [json.loads(line)["Tweet"] for line in lines] == TEXTS


def test_mistakes_are_refused(tmp_path, capsys):
    assert "No file matches" in refusal(capsys)
    posts(0).to_csv("in/a.csv", index=False)
    assert 'no column "body"' in refusal(capsys, "--text_column=body")
    assert "no model" in refusal(capsys, "--model=absent")
    assert "Beam refused" in refusal(capsys, "--", "--runner=Absent")
    assert list(tmp_path.glob("out/*")) == []
    bulk()
    assert "named like an output" in refusal(capsys, pattern="out/*")
    assert "would mix" in refusal(capsys, "--parts_per_file=2")


def test_several_worker_processes(tmp_path):
    for index in range(3):
        posts(5 * index).to_csv(f"in/{index}.csv", index=False)
    bulk("--", "--direct_running_mode=multi_processing", "--direct_num_workers=2")
    assert [int(row["id"]) for row in read(tmp_path, "p-*")] == list(range(15))


@pytest.mark.parametrize("mode", ["in_memory", "multi_threading"])
def test_a_local_run_opens_no_port(tmp_path, monkeypatch, mode):
    monkeypatch.setattr(grpc, "server", lambda *_, **__: pytest.fail("a server was started"))
    posts(0).to_csv("in/a.csv", index=False)
    bulk("--", f"--direct_running_mode={mode}", "--direct_num_workers=2")
    assert len(read(tmp_path, "p-*")) == 5
