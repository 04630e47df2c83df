import io
import sys

import pytest

from senti_tf.datasets.labelled import (
    Example,
    has_labels,
    open_labelled,
    options_for_side_file,
    read_soft_labels,
    read_texts,
    require_classes,
    training_classes,
)
from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions

THREE = ("negative", "neutral", "positive")


@pytest.fixture
def labelled(saved):
    def open_with(labels, mapping=None):
        rows = "".join(f"some text,{label}\n" for label in labels)
        return open_labelled(saved("a.csv", "text,label\n" + rows), ReadOptions(labels=mapping))

    return open_with


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["NEG", " Neutral", "pos"], THREE),
        (["negative.", "ｎｅｕｔｒａｌ", "Positive"], THREE),
        (["-1", "0", "+1"], THREE),
        (["-1.0", "0.0", "1.0"], THREE),
        (["0", "2", "4"], THREE),
        (["0", "4"], ("negative", "positive")),
        (["-2", "-1", "0", "1", "2"], ("negative", *THREE, "positive")),
        (["0", "1", "2"], ("0", "1", "2")),
        (["0", "1"], ("0", "1")),
        (["0", "1", "2", "3", "4"], ("0", "1", "2", "3", "4")),
        (["1", "2", "4", "5"], ("1", "2", "4", "5")),
        (["Spam", "spam", "Ham"], ("spam", "spam", "ham")),
    ],
)
def test_labels_become_classes(labelled, labels, expected):
    assert tuple(example.label for example in labelled(labels)) == expected


@pytest.mark.parametrize("mapping", ["0:neg, 1:Positive,2:neutral", {0: "neg", 1: "pos", 2: "neu"}])
def test_a_mapping_says_what_numbers_mean(labelled, mapping):
    assert [example.label for example in labelled([0, 2, 1], mapping)] == list(THREE)


@pytest.mark.parametrize(
    ("labels", "mapping", "message"),
    [
        (["pos"] * 9 + ["neg"] * 9 + ["postive"], None, 'a.csv:20: unknown label "postive". Use'),
        (["pos"] * 9 + ["neg"] * 9 + ["banana"], None, 'a.csv:20: unknown label "banana"'),
        ([-1, 0, 1] * 6 + [7], None, 'a.csv:20: unknown label "7"'),
        (["bullish"] * 9 + ["bearish"] * 9 + ["bulish"], None, "a.csv:20: .*bearish or bullish"),
        ([0, 1, 2], "0:negative,1:positive", 'a.csv:4: unknown label "2"'),
        (["pos", "", "neg"], None, "a.csv:3: this row has no label"),
        ([0, 1, "NaN"], None, "a.csv:4: this row has no label"),
        ([0, 1, 2, 2, "about 2"], None, 'a.csv:6: unknown label "about 2"'),
        (["pos", "pos"], None, "at least two classes"),
        ([], None, "no row has both"),
        (range(1001), None, "--label_column"),
        ([0, 1], "0=negative", "Write 0:neg,4:pos"),
    ],
)
def test_bad_labels_stop_training(labelled, labels, mapping, message):
    with pytest.raises(UserError, match=message):
        training_classes([labelled(labels, mapping)])


@pytest.mark.parametrize(
    ("labels", "mapping", "classes"),
    [
        (["happy"] * 50 + ["unhappy"], None, ("happy", "unhappy")),
        (["level 1"] * 50 + ["level 2"], None, ("level 1", "level 2")),
        (["pos", "neg", "mixed"] * 3, None, ("mixed", "negative", "positive")),
        (["pos", "neg"] * 9 + ["mixed"], "mixed:mixed", ("mixed", "negative", "positive")),
        ([10, 9, 1], None, ("1", "9", "10")),
    ],
)
def test_other_classes_are_the_users_own(labelled, labels, mapping, classes):
    assert training_classes([labelled(labels, mapping)]) == classes


def test_stars_are_mapped_when_asked_and_suggested_until_then(saved, labelled):
    path = saved("a.csv", "text,label,Rating\n" + "".join(f"a,x,{n}.0\n" for n in range(1, 6)))
    found = [row.label for row in open_labelled(path, ReadOptions(labels="stars"))]
    assert found == ["negative", *THREE, "positive"]
    in_words = saved("c.csv", "text,starRating\na,FIVE\n")
    assert [row.label for row in open_labelled(in_words, ReadOptions(labels="stars"))] == [
        "positive"
    ]
    with pytest.raises(UserError, match="--labels=stars"):
        require_classes(labelled([5, 1, 3]), THREE)
    with pytest.raises(UserError, match="--labels=stars"):
        open_labelled(saved("b.csv", "text,stars\na,5\n"))


def test_a_label_that_training_lacks_is_placed(labelled):
    with pytest.raises(UserError, match=r'a.csv:3: unknown label "neutral". Use negative or pos'):
        require_classes(labelled(["pos", "neu"]), ("negative", "positive"))


def test_dropped_rows_are_counted(saved):
    rows = "topic,text,label\ntea,nice tea,pos\n,,neg\ntea,tea,Off Topic\n,hm,\n,so bad,neg\n"
    source = open_labelled(saved("a.csv", rows), ReadOptions(labels=":skip"))
    expected = [Example("nice tea", "tea", "positive", 2), Example("so bad", "", "negative", 6)]
    assert list(source) == list(source) == expected
    assert source.dropped == {"no text": 1, "off topic": 1, "skipped": 1}
    assert (source.counts, source.has_topics) == ({"positive": 1, "negative": 1}, True)


def test_stdin_can_be_asked_about_and_then_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"one text\n\nanother\n")))
    assert not has_labels("-")
    assert list(read_texts("-")) == ["one text", "another"]


def test_a_side_file_takes_only_the_flags_that_fit_it(saved):
    path = saved("a.csv", "label,said,title\n4,What a nice day,A few words here\n")
    gold = ReadOptions("said", "stars", "1", labels="4:negative")
    assert options_for_side_file(path, gold) == ReadOptions(text_column="said")
    assert options_for_side_file(path, ReadOptions(distant_labels="4:pos")).labels == "4:pos"


@pytest.mark.parametrize(
    ("header", "gold"),
    [
        ("shop_sentiment,text,sentiment,score", "shop_sentiment"),
        ("Sentiment,text,senti_sentiment,score", "Sentiment"),
        ("id,text,sentiment,senti_sentiment,senti_known,senti_truncated", None),
    ],
)
def test_a_models_answers_are_not_gold(saved, header, gold):
    row = ",".join(["pos"] * (header.count(",") + 3)).replace("pos", "7" if not gold else "pos", 1)
    path = saved("a.csv", f"{header},known,truncated\n{row}\n".replace(",pos", ",Fine", 1))
    if gold:
        assert open_labelled(path).table.label_column == gold
    else:
        with pytest.raises(UserError, match='"senti_sentiment", which holds a model'):
            open_labelled(path)


def test_soft_labels_are_ordered_and_checked(saved):
    path = saved("a.csv", "text,topic,p_positive,negative\na,,0.75,0.25\nb,tea,0.5,0.5\nc,,1,1\n")
    examples = read_soft_labels(path, ["negative", "positive"])
    assert [next(examples), next(examples)] == [("a", "", (0.25, 0.75)), ("b", "tea", (0.5, 0.5))]
    with pytest.raises(UserError, match=r"a.csv:4: .*sum to 1"):
        next(examples)
    with pytest.raises(UserError, match='"p_neutral"'):
        next(read_soft_labels(path, THREE))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("semeval/twitter-2016test-A.tsv", 20_632),
        ("semeval/twitter-2016test-BD.tsv", 10_551),
        ("semeval/SemEval2017-task4-test.subtask-A.english.txt", 12_284),
        ("semeval/SemEval2017-task4-test.subtask-CE.english.txt", 12_379),
        ("user_files/financial_train.csv", 9_543),
        ("user_files/sts_gold_tweet.csv", 2_034),
    ],
)
def test_real_files_have_their_published_sizes(shared_data, name, size):
    assert len(open_labelled(shared_data / name)) == size


@pytest.mark.parametrize(("more", "topic"), [("other", ""), ("topic_mentioned", "billing")])
def test_predicts_output_has_topics_only_if_it_was_scored_toward_them(saved, more, topic):
    header = f"text,topic,p_a,p_b,known,truncated,{more}\n"
    path = saved("a.csv", header + "Too dear,billing,0.5,0.5,1,false,false\n")
    assert [row.topic for row in read_soft_labels(path, ["a", "b"])] == [topic]


def test_stars_come_only_from_a_column_of_stars(saved):
    path = saved("a.csv", "outlook,score_overall,text\nNegative,5,a\nPositive,1,b\nNeutral,NA,c\n")
    source = open_labelled(path, ReadOptions(labels="stars"))
    assert ([row.label for row in source], source.dropped) == (
        ["positive", "negative"],
        {"skipped": 1},
    )
    with pytest.raises(UserError, match=r'a.csv:2: "Negative" in column "outlook" is not on'):
        open_labelled(path, ReadOptions(labels="stars", label_column="outlook"))
    with pytest.raises(UserError, match="found no column of stars"):
        open_labelled(saved("b.csv", "label,text\nNegative,a\n"), ReadOptions(labels="stars"))


@pytest.mark.parametrize("name", ["NPS_Score", "score", "How likely are you to recommend us?"])
def test_nps_has_three_classes(saved, name):
    path = saved("a.csv", f"id,text,rating,{name}\n" + "".join(f"{n},a,3,{n}\n" for n in range(11)))
    found = [row.label for row in open_labelled(path, ReadOptions(labels="nps"))]
    assert found == ["negative"] * 7 + ["neutral"] * 2 + ["positive"] * 2
