"""Model-written files in the shapes that services export."""

import bz2
import json
import logging
import lzma

import pandas as pd
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from senti_tf.datasets.labelled import open_labelled
from senti_tf.errors import UserError
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding, json_paths
from senti_tf.tables.table import open_table

TEXTS = ["Loved the harbour walk", "The ferry was cancelled again", "The market opens at nine"]
OTHER = ["Mother of two and keen sailor", "Views are my own", "I write about boats"]


def each(shape):
    return [shape(text, other) for text, other in zip(TEXTS, OTHER, strict=True)]


def lines(records):
    return "\n".join(map(json.dumps, records))


def texts(path, **options):
    table = open_table(path, ReadOptions(**options))
    return [text for batch in table for text in batch.texts.to_pylist()]


def cells(path, column):
    return [cell for batch in open_table(path) for cell in batch.cells[column].to_pylist()]


RECORDS = {
    "unknown": each(lambda t, _: {"ok": True, "ref": "a1b2c3", "x": {"u": "http://a.b", "y": t}}),
    "x archive": each(lambda t, o: {"tweet": {"full_text": t, "tags": [{"text": o}]}}),
    "bluesky": each(
        lambda t, o: {"post": {"record": {"text": t}}, "reply": {"root": {"record": {"text": o}}}}
    ),
    "mastodon": each(lambda t, o: {"text": None, "content": t, "account": {"note": o}}),
    "slack": each(lambda t, o: {"text": t, "blocks": [{"elements": [{"text": t}, {"text": o}]}]}),
    "youtube": each(lambda t, o: {"snippet": {"textDisplay": o, "textOriginal": t}}),
    "reddit": each(lambda t, o: {"kind": "t1", "data": {"body": t, "link_title": o}}),
    "sparse": [{"said": TEXTS[0], "poll": {"text": OTHER[0], "options": [{"text": OTHER[1]}]}}]
    + [{"said": text} for text in TEXTS[1:]],
    "telegram": each(
        lambda t, _: {"text": [t[:3], {}], "text_entities": [{"text": t[:3]}, {"text": t[3:]}]}
    ),
}
WRAPPINGS = {
    "lines": lines,
    "array": json.dumps,
    "indented": lambda records: json.dumps(records, indent=1),
    "script": lambda records: "window.YTD.tweets.part0 = \n" + json.dumps(records, indent=1),
    "under keys": lambda records: json.dumps(
        {"message": "The request went well", "ids": [{"id": 1}], "a.b": {"hits": records}}, indent=1
    ),
    "pages": lambda records: lines(
        [{"items": records[:2]}, {"next": None}, {"items": records[2:]}]
    ),
    "commas first": lambda records: "[" + "\n,".join(map(json.dumps, records)) + "]",
    "joined": lambda records: "".join(json.dumps(record, indent=1) for record in records),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("service", RECORDS)
def test_the_text_is_found_at_any_depth(saved, service, wrapping):
    assert texts(saved("export", WRAPPINGS[wrapping](RECORDS[service]))) == TEXTS


@pytest.mark.parametrize("compress", [zstd.compress, bz2.compress, lzma.compress])
def test_a_document_is_streamed_from_any_compression(saved, monkeypatch, compress):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 50)
    path = saved("a.json.zst", compress(json.dumps({"posts": TEXTS}, indent=1).encode()))
    assert texts(path) == TEXTS
    assert max(map(len, open_table(path))) < len(TEXTS)
    with pytest.raises(UserError, match="damaged"):
        texts(saved("cut.zst", path.read_bytes()[:-9]))


@pytest.mark.parametrize(
    "value", [True, 7, "1a2b3c4d", "https://a.b/c", ["a b c"], {"n": 1}, "3 replies"]
)
def test_what_is_not_text_is_not_scored_whatever_its_name(saved, value):
    with pytest.raises(UserError, match="--text_column"):
        texts(saved("a.jsonl", lines([{"text": value, "user": {"name": "Al B Cole"}}] * 3)))


def test_rival_texts_are_listed_with_a_sample(saved):
    path = saved("a.jsonl", lines(each(lambda t, o: {"id": 1, "t": {"subject": o, "said": t}})))
    with pytest.raises(UserError, match=r'number:\n  2 "t.subject": Mother.*\n  3 "t.said": Loved'):
        texts(path)
    assert texts(path, text_column="t.said") == texts(path, text_column="said") == TEXTS


def test_a_status_under_a_vague_name_is_not_taken_for_the_text(saved):
    path = saved("a.jsonl", lines(each(lambda t, _: {"message": "ok", "result": {"said": t}})))
    with pytest.raises(UserError, match=r'"message": ok\n  2 "result.said"'):
        texts(path)


def test_rival_lists_need_the_flag(saved):
    lists = {"posts": each(lambda t, _: {"text": t}), "replies": each(lambda _, o: {"text": o})}
    path = saved("a.json", json.dumps(lists))
    with pytest.raises(UserError, match="--records=NAME: posts, replies"):
        texts(path)
    assert texts(path, records="replies") == OTHER


def test_a_rows_own_text_wins_over_its_replies_which_are_noted(saved, caplog):
    replies = [{"text": other} for other in OTHER]
    with caplog.at_level(logging.INFO):
        path = saved("a.jsonl", lines({"text": word, "replies": replies} for word in ("ok", "Wow")))
        assert texts(path) == ["ok", "Wow"]
    assert 'not from "replies"' in caplog.text
    with pytest.raises(UserError, match=r"--records=NAME: \., replies"):
        texts(saved("b.jsonl", lines(each(lambda t, _: {"about": t, "replies": replies}))))


def test_the_text_of_a_wrapper_does_not_hide_its_list(saved):
    place = {"name": {"text": OTHER[0]}, "reviews": each(lambda t, _: {"a": t, "text": t})}
    assert texts(saved("a.json", json.dumps(place))) == TEXTS


def test_copies_of_one_text_are_no_rivals(saved):
    assert texts(saved("a.jsonl", lines(each(lambda t, _: {"said": t, "raw": t})))) == TEXTS


@pytest.mark.parametrize("block", [1, 7, 1 << 20])
@pytest.mark.parametrize("wrapping", ["lines", "indented"])
def test_nan_is_an_empty_cell(saved, monkeypatch, block, wrapping):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", block)
    said = 'It shows "NaN", or \\ Infinity'
    rows = [{"n": -float("inf"), "text": said}, {"n": 1, "text": float("nan")}]
    path = saved("a.json", WRAPPINGS[wrapping](rows))
    assert (texts(path), cells(path, "n")) == ([said, None], [None, 1])


@pytest.mark.parametrize("indent", [0, 1])
@pytest.mark.parametrize("orient", ["columns", "index", "records", "table"])
@pytest.mark.parametrize(("text", "other"), [("text", "stars"), ("Q1", "Q2")])
def test_what_pandas_writes_is_read(saved, orient, indent, text, other):
    frame = pd.DataFrame({text: TEXTS, other: [5, None, 3]})
    path = saved("a.json", frame.to_json(orient=orient, indent=indent))
    assert (texts(path), cells(path, other)) == (TEXTS, [5, None, 3])


def test_rows_may_lie_under_their_ids(saved):
    posts = {f"-Nab{n}": {"text": text} for n, text in enumerate(TEXTS)}
    path = saved("a.json", json.dumps({"app": {"posts": posts}}))
    assert (texts(path), cells(path, "key")) == (TEXTS, list(posts))
    path = saved("b.json", json.dumps({"posts": posts, "users": {"u1": {"bio": OTHER[0]}}}))
    with pytest.raises(UserError, match="--records=NAME: posts, users"):
        texts(path)
    assert texts(path, records="posts") == TEXTS
    assert texts(saved("c.json", json.dumps({"text": OTHER[0], "replies": posts}))) == OTHER[:1]
    answers = json.dumps({"Q1": OTHER[0], "Q2": OTHER[1]})
    assert texts(saved("d.jsonl", answers), text_column="Q2") == OTHER[1:2]


def test_many_ids_do_not_hide_the_texts_after_them(saved, monkeypatch):
    monkeypatch.setattr(json_paths, "MAX_KEYS", 3)
    frame = pd.DataFrame({"user": ["a", "b", "c"], "text": TEXTS})
    assert texts(saved("a.json", frame.to_json())) == TEXTS
    users = {f"u{n}": {"bio": OTHER[0]} for n in range(20)}
    assert texts(saved("b.json", json.dumps({"users": users, "posts": TEXTS}))) == TEXTS


def test_messengers_emoji_are_mended(saved):
    message = {
        "sender_name": "Al",
        "timestamp_ms": 1,
        "content": "Yes 😍".encode().decode("latin-1"),
    }
    assert texts(saved("a.json", json.dumps({"messages": [message]}))) == ["Yes 😍"]


def test_keys_that_are_ids_do_not_become_columns(saved):
    path = saved("a.jsonl", lines({"text": "a", "media": {f"k{n}": n}} for n in range(300)))
    assert cells(path, "media")[299] == '{"k299": 299}'


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("kind", ["retweeted", "Reposted"])
def test_a_retweet_is_read_from_the_included_tweets(saved, indent, kind):
    cut = {"id": "1", "text": "RT @a: Lo…", "referenced_tweets": [{"type": "quoted", "id": "10"}]}
    cut["referenced_tweets"].append({"type": kind, "id": "9"})
    included = [{"id": str(9 + n), "text": text} for n, text in enumerate(TEXTS)]
    pages = [{"data": [cut], "includes": {"tweets": included}}, {"meta": {"result_count": 0}}]
    content = "\n".join(json.dumps(page, indent=indent) for page in pages)
    assert texts(saved("a.json", content)) == TEXTS[:1]


def test_label_studio_gives_the_label_that_most_annotators_chose(saved):
    def task(text, *choices):
        results = [[{"from_name": "mood", "value": {"choices": [choice]}}] for choice in choices]
        return {"data": {"text": text}, "annotations": [{"result": result} for result in results]}

    tasks = [
        task(TEXTS[0], "Sad", "Glad", "Glad"),
        task(TEXTS[1], "Sad"),
        task("Tie", "Sad", "Glad"),
    ]
    source = open_labelled(saved("a.json", json.dumps(tasks)), ReadOptions(labels=":skip"))
    assert [(row.text, row.label) for row in source] == [(TEXTS[0], "glad"), (TEXTS[1], "sad")]


@pytest.mark.parametrize(
    "header",
    [
        'StartDate,EndDate,Q1\nStart Date,End Date,Comments\n"{""ImportId"":""a""}",{},{}\n',
        "StartDate,EndDate,Q1\nStart Date,End Date,What did you love most?\n",
        "Our survey,,\nRespondent ID,Start Date,Tell us about your trip\n,,Open-Ended Response\n",
    ],
)
def test_a_surveys_extra_header_rows_are_skipped(saved, header):
    assert texts(saved("a.csv", header + "".join(f"1,2024-03-01,{t}\n" for t in TEXTS))) == TEXTS


@pytest.mark.parametrize(
    ("stamp", "date"),
    [
        ("[25/03/2024, 9:01:10\u202fPM] ", "25/03/2024 21:01:10"),
        ("3/25/24, 12:01 AM - ", "3/25/24 00:01:00"),
        ("[21:01, 25/03/2024] ", "25/03/2024 21:01:00"),
        ("25.03.24, 21:01 - ", "25.03.24 21:01:00"),
        ("25/3/24, 9:01 p.\xa0m. - ", "25/3/24 21:01:00"),
        ("25/03/2024 à 21:01 - ", "25/03/2024 21:01:00"),
        ("25.3.2024 klo 21.01 - ", "25.3.2024 21:01:00"),
        ("25/03/2024, 21:01:10: ", "25/03/2024 21:01:10"),
        ("2024-03-25 21 h 01 - ", "2024-03-25 21:01:00"),
        ("25/3/24, 9:01 μ.μ. - ", "25/3/24 21:01:00"),
        ("٢٥\u200f/٣\u200f/٢٠٢٤، ٩:٠١ م - ", "25/3/2024 21:01:00"),
        ("2024. 3. 25. 오후 9:01 - ", "2024.3.25 21:01:00"),
    ],
)
def test_a_chat_log_has_a_row_per_message(saved, monkeypatch, stamp, date):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 20)
    said = ["Messages are encrypted.", "Al: Note: late\n\nagain", "+44 7: <Media omitted>", "B: ok"]
    path = saved("chat.txt", "".join(f"{stamp}{message}\r\n" for message in said))
    assert texts(path) == [None, "Note: late\n\nagain", None, "ok"]
    assert (cells(path, "sender"), cells(path, "date")) == (["", "Al", "+44 7", "B"], [date] * 4)


def test_only_what_people_wrote_in_a_chat_is_scored(saved):
    said = ["Fine <This message was edited>", "This message was deleted", "<3 you ->"]
    path = saved("chat.txt", "".join(f"3/25/24, 21:01 - Al: {message}\n" for message in said))
    assert texts(path) == ["Fine", None, "<3 you ->"]


def test_parquet_structs_and_polars_frames_have_dotted_columns(tmp_path):
    frame = polars.DataFrame(each(lambda t, _: {"post": {"text": t, "tags": ["a"]}, "kind": "k"}))
    frame = frame.cast({"kind": polars.Categorical})
    frame.write_parquet(tmp_path / "a.parquet")
    for source in (tmp_path / "a.parquet", frame, frame.lazy(), pa.table(frame)):
        (batch,) = open_table(as_source(source))
        assert batch.cells.column_names == ["post.text", "post.tags", "kind"]
        assert batch.take(polars.Series([2]).to_numpy()).texts.to_pylist() == TEXTS[2:]
        assert batch.nested.to_pylist() == frame.to_dicts()
    assert texts(as_source(polars.Series(TEXTS))) == TEXTS


def test_large_parquet_cells_come_in_small_batches(tmp_path):
    pq.write_table(pa.table({"text": ["word " * 20_000] * 400}), tmp_path / "a.parquet")
    sizes = [batch.texts.nbytes for batch in open_table(tmp_path / "a.parquet")]
    assert max(sizes) < 15e6 < 39e6 < sum(sizes)
