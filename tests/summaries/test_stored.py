"""Files that are already scored, or labelled."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

import senti_tf
from senti_tf.cli.main import main

POSTS = """\
brand,stars,text
Acme,2,"good app, bad van"
Acme,5,good app
Bolt,1,a day
Bolt,,bad van
Bolt,4,
"""
OWN_TOPICS = 'text,topic,shop\n"good app, bad van",app,x\n' + '"good app, bad van",van,x\n' * 5
OWN_TOPICS += "good,price,x\n"
TOPICS = ["--topic=app", "--topic=van"]


def groups(result):
    code, out, err = result
    assert code == 0, err
    return pd.read_csv(io.StringIO(out))


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize(
    ("content", "topics", "by"),
    [
        (POSTS, [], ["--by=brand"]),
        (POSTS, TOPICS, []),
        (POSTS, TOPICS, ["--by=topic", "--by=brand"]),
        (OWN_TOPICS, [], []),
        (OWN_TOPICS, [], ["--by=shop"]),
    ],
)
def test_a_scored_file_gives_what_its_source_does(command, capsys, suffix, content, topics, by):
    expected = groups(command("summarize", content, *topics, *by))
    command("predict", content, *topics, f"--output=scored.{suffix}")
    main(["summarize", f"scored.{suffix}", *by])
    out, err = capsys.readouterr()
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), expected, atol=1e-5)
    assert 'summed up from column "sentiment", as the model counter/1' in err


def test_stored_results_count_unless_a_model_or_new_topics_are_named(command):
    scored = command("predict", POSTS)[1].replace("good", "bad")
    assert groups(command("summarize", scored)).share_positive[0] == 0.25
    assert "an unknown model" in command("summarize", scored, "--label_column=sentiment")[2]
    assert groups(command("summarize", scored, "--model=fast")).share_positive[0] == 0
    assert groups(command("summarize", scored, "--topic=app")).net.tolist() == [-1]


def test_results_with_other_classes_are_counted_as_they_are(command):
    scored = "text,sentiment,p_ham,p_spam,known,truncated\n" + "my bag,ham,1,0,1,false\n" * 3
    assert groups(command("summarize", scored, "--report=r.html")).share_ham.tolist() == [1]


def test_a_file_scored_toward_topics_counts_no_row_twice(command):
    scored = command("predict", POSTS, *TOPICS)[1]
    assert groups(command("summarize", scored, "--topic=van")).n.tolist() == [2]
    assert groups(command("summarize", scored, "--model=fast")).n.tolist() == [2, 2]
    assert 'other topics than "day"' in command("summarize", scored, "--topic=day")[2]


@pytest.mark.parametrize(("column", "value"), [("sentiment", "meh"), ("p_neutral", "n/a")])
def test_a_damaged_result_is_named(command, column, value):
    scored = pd.read_csv(io.StringIO(command("predict", POSTS)[1]), dtype=str)
    scored.loc[1, column] = value
    code, _, err = command("summarize", scored.to_csv(index=False))
    assert code == 2
    assert f'posts.csv:3: "{value}" in column "{column}"' in err


@pytest.mark.parametrize("flags", [["--labels=stars"], ["--labels=stars", "--label_column=2"]])
def test_labels_are_counted_with_no_model(command, monkeypatch, flags):
    monkeypatch.delattr(senti_tf, "load")
    code, out, err = command("summarize", POSTS, "--json", *flags)
    (group,) = json.loads(out)["groups"]
    low, high = stats.binomtest(2, 3).proportion_ci(method="wilson")
    expected = {"n": 3, "share_negative": 2 / 3, "low_negative": low, "high_negative": high}
    assert {name: group[name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert (code, "Left out 1 row(s): no label" in err) == (0, True)


def test_labels_toward_a_topic_are_those_of_its_mentions(command):
    found = groups(command("summarize", POSTS, "--labels=stars", *TOPICS))
    assert found[["topic", "n", "net"]].values.tolist() == [["app", 2, 0], ["van", 1, -1]]


def test_a_real_models_results_are_recognised_and_get_its_error(fast_model):
    frame = pd.DataFrame({"text": ["I love it", "Never again", "Doors open at 7"] * 100})
    scored = frame.join(fast_model.predict(frame.text).to_pandas())
    found, expected = senti_tf.summarize(scored), senti_tf.summarize(frame, fast_model)
    pd.testing.assert_frame_equal(found.to_pandas(), expected.to_pandas(), atol=1e-5)
    assert Path(fast_model.path, "assets.extra/share_error.json").is_file()
    assert found.notes[1] == expected.notes[1] and "not been measured" not in found.notes[1]
