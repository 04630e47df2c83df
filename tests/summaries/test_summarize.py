import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import senti_tf

FILE = """\
id,brand,created_at,text
45356,Acme,2024-03-03 23:59,"good app, bad van"
45357,ACME ,2024-03-04 00:01,good app
45358,Acme,2024-03-10 12:00,bad van
45359,bolt,2024-03-11 09:30,a day
45360,bolt,,good día
45361,,2024-04-01 09:30,good
45362,bolt,2024-04-01 09:30,
"""


def rows(out, *names):
    return [tuple(row[name] for name in names) for row in csv.DictReader(io.StringIO(out))]


def test_overall_shares_with_intervals_and_what_was_left_out(command):
    code, out, err = command("summarize", FILE, "--json")
    (group,) = json.loads(out)["groups"]
    low, high = stats.binomtest(3, 6).proportion_ci(method="wilson")
    assert (code, group["n"], group["share_positive"]) == (0, 6, 0.5)
    assert group["low_positive"] < low < high < group["high_positive"]
    assert "own error has not been measured" in err
    assert group["net"] == pytest.approx(1 / 6, abs=1e-6)
    assert "Left out 1 row(s): no text" in err
    assert "under half the words of 1 counted" in err


@pytest.mark.parametrize(
    ("by", "name", "expected"),
    [
        ("BRAND", "brand", {"Acme": 3, "bolt": 2, "": 1}),
        ("2", "brand", {"Acme": 3, "bolt": 2, "": 1}),
        ("id", "id", dict.fromkeys(map(str, range(45356, 45362)), 1)),
        ("month", "month", {"2024-03": 4, "2024-04": 1, "": 1}),
        ("created_at:Quarter", "quarter", {"2024-Q1": 4, "2024-Q2": 1, "": 1}),
        (
            "week",
            "week",
            {"2024-02-26": 1, "2024-03-04": 2, "2024-03-11": 1, "2024-04-01": 1, "": 1},
        ),
    ],
)
def test_groups(command, by, name, expected):
    _, out, _ = command("summarize", FILE, f"--by={by}")
    assert rows(out, name, "n") == [(value, str(n)) for value, n in expected.items()]


def test_merged_spellings_take_the_commonest_and_are_reported(command):
    _, out, err = command("summarize", "brand,text\nacme,a\nAcme,b\nAcme,c\n", "--by=brand")
    assert rows(out, "brand", "n") == [("Acme", "3")] and '"acme" counts as "Acme"' in err


@pytest.mark.parametrize(
    ("column", "values", "groups"),
    [
        ("video_id", ["abcd", "ABCD"], 2),
        ("videoId", ["abcd", "ABCD"], 2),
        ("video", ["dQw4w9WgXcQ", "dqw4w9WgXcQ"], 2),
        ("page", ["https://t.co/abc", "https://t.co/Abc"], 2),
        ("paid", ["yes", "Yes"], 1),
        ("product", ["iPhone", "PS5", "iphone", "ps5"], 2),
    ],
)
def test_ids_keep_their_case_and_names_do_not(model, column, values, groups):
    data = {"text": ["good"] * len(values), column: values}
    assert len(senti_tf.summarize(data, model, by=column).to_pandas()) == groups


def test_a_column_of_times_is_grouped_by_day_but_one_of_versions_is_not(command):
    content = "text,at,version,week\na,5 Mar 2024 10:00,4.2.10,10\nb,5 Mar 2024 11:00,4.2.11,9\n"
    assert rows(command("summarize", content, "--by=at")[1], "day", "n") == [("2024-03-05", "2")]
    assert rows(command("summarize", content, "--by=version")[1], "version")[0] == ("4.2.10",)
    assert rows(command("summarize", content, "--by=week")[1], "week") == [("9",), ("10",)]


def test_a_topic_counts_only_its_mentions_and_is_scored_toward(command):
    _, out, err = command("summarize", FILE, "--topic=app", "--topic=van", "--topic=price")
    assert rows(out, "topic", "n", "net") == [("app", "2", "1"), ("van", "2", "-1")]
    assert '0 for "price"' in err


@pytest.mark.parametrize("flag", ["--json", "--format=csv", "--format=table", "--report=r.html"])
def test_a_topic_that_nobody_mentions_is_no_error(command, flag):
    code, _, err = command("summarize", FILE, "--topic=price", "--by=week", flag)
    assert code == 0
    assert '0 for "price"' in err


def test_a_files_own_topics_are_its_groups_and_categories_are_not(command):
    content = 'text,topic\n"good app, bad van",{}\n"good app, bad van",{}\n'
    _, out, _ = command("summarize", content.format("app", "van"))
    assert rows(out, "topic", "net") == [("app", "1"), ("van", "-1")]
    categories = content.format("billing", "returns")
    assert rows(command("summarize", categories)[1], "n") == [("2",)]
    _, out, _ = command("summarize", categories, "--topic=app", "--by=topic")
    assert rows(out, "senti_topic", "topic") == [("app", "billing"), ("app", "returns")]


def test_a_frame_of_many_batches_matches_pandas(model):
    rng = np.random.default_rng(0)
    times = pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.arange(9000) * 11, "min")
    frame = pd.DataFrame(
        {"text": rng.choice(["good", "bad", "so so"], 9000), "n": rng.integers(3, size=9000)},
        times.rename("posted"),
    )
    found = senti_tf.summarize(frame, model, by=["n", "week"], timezone="Asia/Tokyo").to_pandas()
    weeks = times.tz_convert("Asia/Tokyo").tz_localize(None).to_period("W").start_time
    expected = (frame.text == "good").groupby([frame.n, weeks]).agg(["size", "mean"])
    assert list(zip(found.n.astype(int), pd.to_datetime(found.week), strict=True)) == list(
        expected.index
    )
    np.testing.assert_allclose(found[["senti_n", "share_positive"]], expected, atol=1e-6)


def test_bare_texts_and_other_classes(model):
    model.classes = ["down", "flat", "up"]
    (group,) = senti_tf.summarize(np.array(["good", "bad"]), model).to_dict()["groups"]
    assert (group["share_up"], group["share_flat"]) == (0.5, 0)
    assert "net" not in group


def test_an_ambiguous_date_stops_a_period_but_only_a_reports_trend(command):
    content = "text,date\ngood,01/02/2024\nbad,01/03/2024\n"
    code, out, err = command("summarize", content, "--by=month")
    assert (code, out) == (2, "")
    assert 'posts.csv:2: the date "01/02/2024" is ambiguous' in err
    _, out, _ = command("summarize", content, "--by=month", "--date_order=mdy")
    assert rows(out, "month", "n") == [("2024-01", "2")]
    assert command("summarize", content, "--report=r.html")[0] == 0
    assert "--date_order" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (FILE, ["--by=shop"], 'no column "shop"'),
        (FILE, ["--by=created_at:fortnight"], 'unknown period "fortnight"'),
        (FILE, ["--by=week", "--by=month"], "more than one period"),
        (FILE, ["--by=brand:week"], 'Column "brand" holds no dates'),
        (FILE + "9,x,2024-13-45,good\n", ["--by=day"], 'posts.csv:9: cannot read "2024-13-45"'),
        (FILE, ["--where=brand=Kite"], 'Column "brand" has 3 value(s): "Acme", "bolt", ""'),
        (FILE, ["--where=brand=bolt", "--where=id<45358"], "among those that the --where before"),
        (FILE, ["--where=date>2025"], "The dates run from 2024-03-03 to 2024-04-01"),
        (FILE, ["--where=created_at>3/4/2024"], "Give a month, a day or a whole hour"),
        (FILE, ["--where=brand"], "Write it as brand=Acme"),
        (FILE, ["--split=2023-01-01"], "no row comes before it"),
        (FILE, ["--split=id:45362"], "only rows before the split can be counted"),
        (FILE, ["--split=soon"], "Give a date"),
        (FILE, ["posts.csv"], "is named twice"),
        (FILE, ["--save_themes=posts.csv"], "this is the input"),
        (FILE, ["--topic= "], "A topic is empty"),
        (FILE, ["--output=posts.csv"], "this is the input"),
        (FILE, ["--output=o.csv", "--json"], "print to stdout"),
        (FILE, ["--json", "--format=csv"], "Leave one out"),
        (FILE, ["--json", "--noescape_formulas"], "is about CSV"),
        (FILE, ["--themes", "--topic=app"], "finds the topics itself"),
        (FILE, ["--label_column=brand", "--model=fast", "--nothemes"], "Leave out --model"),
        (FILE, ["--labelled=posts.csv"], "found no column of labels"),
        ("text,brand\ngood,x\n", ["--by=week"], "found no dates"),
        ("text,opened,closed\ngood,2024-01-01,2024-01-02\n", ["--by=week"], "(opened, closed)"),
        ("text,brand\n", ["--by=week"], "there are no rows"),
        ("text,brand\n,x\n", [], "has no text"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(command, content, flags, message):
    code, out, err = command("summarize", content, "--report=r.html", *flags)
    assert (code, out) == (2, "")
    assert message in err
    assert [path.read_text("utf-8") for path in Path().iterdir()] == [content]


def test_users_values_stay_text_in_a_table_and_a_spreadsheet(command):
    content = 'text,b\x1b[1m\ngood,"\x1b[2J\nx"\nbad,=1+1\na,日本\n'
    _, out, err = command("summarize", content, "--by=2", "--format=table")
    assert "\x1b" not in out + err
    assert [line[:19] for line in out.splitlines()[:3]] == [
        "b\\x1b[1m   rows    ",
        "\\x1b[2J x     1    ",
        "=1+1          1  10",
    ]
    assert out.splitlines()[3].startswith("日本          1")
    command("summarize", content, "--by=2", "--output=out.csv")
    assert "\n'=1+1,1," in Path("out.csv").read_text("utf-8")


def test_a_real_model_tells_which_rows_mention_a_topic(fast_model):
    texts = ["I love the #App", "my app is slow", "nice weather", None]
    assert senti_tf.summarize(texts, fast_model, topics="app").to_dict()["n"] == 2
