"""Which rows count: several files, filters, and the account of those left out."""

from pathlib import Path

import pandas as pd
import pytest

import senti_tf
from senti_tf.summaries.rows.values import in_order

REVIEWS = pd.DataFrame(
    {
        "text": ["good", "bad", "good día", "bad", "N/A", None],
        "brand": ["Acme", "acme ", "Bolt", "Bolt", "", "Acme"],
        "stars": ["5.0", "1", "4.5", "10", "n/a", ""],
        "version": ["9.0.2", "9.0.12", "v9.1", "10.0.0", "Varies with device", ""],
        "posted": [
            "29/02/2024 23:00",
            "01/03/2024 00:00",
            "31/03/2024 23:59",
            "01/04/2024",
            "",
            "",
        ],
    }
)


@pytest.mark.parametrize(
    ("where", "picked"),
    [
        ("brand=ACME", 3),
        ("brand != acme", 3),
        ("brand=", 1),
        ("stars=5", 1),
        ("stars>4.5", 2),
        ("stars<=4.5", 2),
        ("version>=9.0.12", 3),
        ("version<9.0.12", 1),
        ("version=9.1.0", 1),
        ("posted=2024-03", 2),
        ("posted<=2024-03-31", 3),
        ("date>2024-03-31", 1),
        ("language=es", 1),
        (["brand=Bolt", "stars<5"], 1),
    ],
)
def test_a_filter_picks_by_value_number_version_or_date(model, where, picked):
    frame = REVIEWS.assign(text=REVIEWS.text.fillna("a").replace("N/A", "a"))
    found = senti_tf.summarize(frame, model, where=where).to_dict()
    assert (found["n"], sum(found["left_out"].values())) == (picked, 6 - picked)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("app", ["9.0.2", "9.0.12", "v9.1", "10.0.0", "beta", ""]),
        ("release", ["1.9", "1.11"]),
        ("app", ["1.9", "1.10"]),
        ("price", ["-3", "1.11", "1.9", "900", "1,200"]),
        ("shop", ["shop 2", "Shop 10"]),
    ],
)
def test_values_are_in_natural_order(column, values):
    assert in_order(column, values[::-1]).categories.tolist() == values


@pytest.mark.parametrize(
    "options", [{}, {"topics": "good"}, {"split": "version:9.0.12", "themes": False}]
)
def test_every_row_is_counted_or_left_out_for_a_reason(model, options):
    found = senti_tf.summarize(REVIEWS, model, where="stars!=10", **options).to_dict()
    assert found["n"] + sum(found["left_out"].values()) == found["rows_read"] == 6
    assert found["left_out"]["not picked by --where=stars!=10"] == 1


def test_placeholders_are_no_answers_and_each_question_is_a_group(model):
    survey = {"pros": ["good", "NA", "good"], "cons": ["bad", "-", ""]}
    found = senti_tf.summarize(survey, model, text_column=["pros", "cons"])
    assert found.left_out == {"no answer": 2, "no text": 1}
    table = found.to_pandas()[["question", "n", "net", "left_out"]]
    assert table.values.tolist() == [["cons", 1, -1, 2], ["pros", 2, 1, 1]]


def test_language_is_the_models_unless_the_file_has_that_column(model):
    texts = ["good", "good día", "bad"]
    found = senti_tf.summarize(texts, model, by="language").to_pandas()
    assert found[["language", "n"]].values.tolist() == [["en", 2], ["es", 1]]
    own = senti_tf.summarize({"text": texts, "Language": ["x"] * 3}, model, by="language")
    assert own.to_pandas().Language.tolist() == ["x"]


def test_several_files_are_one_table_and_scored_ones_are_not_scored_again(command):
    scored = command("predict", "text,day\ngood,03/04/2024\nbad,04/04/2024\n")[1]
    Path("part-2.csv").write_text(scored.replace("\ngood,", "\nrewritten,"))
    Path("part-10.jsonl").write_text('{"body": "good", "day": "25/04/2024"}\n')
    Path("part-11.jsonl").touch()
    Path("part.dead_letters-00000-of-00002.jsonl").write_text('{"line": 1}\n{"line": 4}\n')
    for files in ("part*", sorted(Path().glob("part*")), ["part-2.csv", "part-10.jsonl"]):
        result = senti_tf.summarize(files, by=["file", "day:month"])
        assert result.to_pandas()[["file", "month", "n", "net"]].values.tolist() == [
            ["part-2.csv", "2024-04", 2, 0],
            ["part-10.jsonl", "2024-04", 1, 1],
        ]
    assert "Skipped 2 record(s): a dead letter of bulk." in senti_tf.summarize("part*").notes


def test_texts_that_look_like_names_of_files_stay_texts(model, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("text\n" + "good\n" * 5)
    assert senti_tf.summarize([str(secret), "bad"], model).to_dict()["n"] == 2
    assert senti_tf.summarize(["see a.csv"], model).to_dict()["n"] == 1


def test_files_with_other_classes_or_columns_are_refused(model, saved):
    plain = saved("a.csv", "text,shop\ngood,x\n")
    other = saved("b.csv", "text,sentiment,p_ham,p_spam,known,truncated\na,ham,1,0,1,false\n")
    with pytest.raises(senti_tf.UserError, match="differ in their classes"):
        senti_tf.summarize([plain, other])
    with pytest.raises(senti_tf.UserError, match=r'b\.csv.*no column "shop"'):
        senti_tf.summarize([plain, other], model, by="shop")
