import json

import pytest

from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import settle_topics
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import decoding
from senti_tf.tables.table import open_table

A, B = "I really like the new phone", "The old bus was late again"
DATE = "Mon Apr 06 22:19:45 PDT 2009"


def roles(path, **options):
    table = open_table(path, ReadOptions(**options))
    return table.text_column, table.label_column, table.topic_column


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"TweetId,TweetText,Sentiment\n1,{A},pos\n", ("TweetText", "Sentiment", None)),
        (
            f"airline_sentiment,airline_sentiment_confidence,text\npositive,1,{A}\n",
            ("text", "airline_sentiment", None),
        ),
        (f"tweet,comment\n123,{A}\n", ("comment", None, None)),
        (f"Nr,Antwort,Urteil\n1,{A},positive\n2,{B},negative\n", ("Antwort", "Urteil", None)),
        (f"id,What could be better?\n1,{A}\n2,{B}\n", ("What could be better?", None, None)),
        (f"target,text\n4,{A} 4\n0,{B} 0\n", ("text", "target", None)),
        (f"target,text,label\nphone,{A},1\n", ("text", "label", "target")),
        (f"topic,text\n#New Phone,{A}\n@bus,{B}\n", ("text", None, "topic")),
        (f"4,{A}\n0,{B}\n", ("text", "column_1", None)),
        (f"{A},positive\n{B},negative\n", ("text", "column_2", None)),
        (f"1001,{A}\n1002,{B}\n", ("text", None, None)),
        (f"spam,{A}\nham,{B}\nspam,{B}!\nham,{A}!\n", ("text", "column_1", None)),
        (
            f"0,1001,{DATE},NO_QUERY,ann,{A}\n0,1002,{DATE},NO_QUERY,bob,{B}\n",
            ("text", "column_1", None),
        ),
        (f"11,phone,Positive,{A}\n12,bus,Negative,{B}\n", ("text", "column_3", None)),
        (f"11\tphone\t1\t{A}\n12\ttram\t-2\t{B}\n", ("text", "label", "topic")),
    ],
)
def test_columns_are_found_by_name_or_shape(saved, content, expected):
    assert roles(saved("a.csv", content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            f"question,answer\n{A},{B}\n",
            r'--text_column.*\n  1 "question": I really.*\n  2 "answer"',
        ),
        (f"text,text\n{A},{B}\n", "--text_column"),
        ("id,amount\n1,2\n", "--text_column"),
        (
            f"text,label,sentiment\n{A},1,pos\n",
            r'--label_column.*\n  2 "label": 1\n  3 "sentiment"',
        ),
    ],
)
def test_an_ambiguous_file_lists_its_columns_and_the_flag(saved, content, message):
    with pytest.raises(UserError, match=message):
        roles(saved("a.csv", content))


def test_columns_may_be_given_by_name_or_number(saved):
    path = saved("a.csv", f"Question,answer,topic,stars\n{A},{B},billing,5\n")
    options = {"text_column": "question", "label_column": "4", "topic_column": "topic"}
    assert roles(path, **options) == ("Question", "stars", "topic")
    with pytest.raises(UserError, match='no column "5"'):
        roles(path, text_column="5")


def test_topics_may_be_turned_off(saved):
    assert roles(saved("a.csv", f"topic,text\nphone,{A}\n"), topic_column="none")[2] is None


def settled(path, model):
    settle_topics(table := open_table(path), model)
    return table.topic_column


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"topic,text\n#New Phone,{A}\n@bus,{B}\n", "topic"),
        (f"topic,text\nbilling,{A}\ntransport,{B}\n", None),
        ("topic,text\napp,So happy today\napp,Happy to be here\n", None),
        (f"11,phone,Positive,{A}\n12,bus,Negative,{B}\n", "column_2"),
    ],
)
def test_topics_are_what_the_model_finds_mentioned(saved, fast_model, content, expected):
    assert settled(saved("a.csv", content), fast_model) == expected


@pytest.mark.parametrize("second", [A, B])
def test_topics_that_about_half_the_texts_mention_need_the_flag(saved, model, second):
    with pytest.raises(UserError, match="--topic_column=none"):
        settled(saved("a.csv", f"topic,text\nphone,{A}\nphone,{second}\nprice,{B}\n"), model)


def test_topics_that_start_late_are_kept(saved, monkeypatch, model):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 100)
    rows = [{"text": A, "topic": ""}] * 50 + [{"text": B, "topic": "bus"}]
    assert settled(saved("a.jsonl", "\n".join(map(json.dumps, rows))), model) == "topic"
