import pyarrow as pa
import pytest

from senti_tf.errors import UserError
from senti_tf.summaries.date_columns import date_columns, find_dates
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.table import open_table

DAY, LATER, SECONDS = "2024-03-05", "2024-06-11", 1709649429


def table(cells, text="text"):
    return open_table(pa.Table.from_pylist([cells | {text: "a"}]), ReadOptions(text))


@pytest.mark.parametrize(
    ("name", "is_date"),
    [
        *((name, True) for name in ("created_utc", "reviewDate", "timestamp_ms", "unixReviewTime")),
        *(
            (name, False)
            for name in ("candidate_id", "candidate", "date_id", "lifetime", "created_by")
        ),
    ],
)
def test_a_number_is_a_date_only_under_a_name_that_says_so(name, is_date):
    assert bool(date_columns(table({name: SECONDS}), [name])) == is_date


@pytest.mark.parametrize(
    ("cells", "text", "expected"),
    [
        ({"at": DAY, "repliedAt": LATER}, "content", "at"),
        ({"repliedAt": LATER}, "replyContent", "repliedAt"),
        ({"t.edit_info.editableUntil": LATER, "t.created_at": DAY}, "t.text", "t.created_at"),
        ({"signature.created": LATER, "object.published": DAY}, "object.text", "object.published"),
        ({"date": DAY, "response_date": LATER, "response_time": 45_000}, "text", "date"),
        ({"response_id": 1, "response_date": DAY}, "text", "response_date"),
        ({"date": DAY, "time": "14:37", "unix_time": SECONDS}, "text", "date"),
        ({"user_review_date": DAY, "user_created": LATER}, "text", "user_review_date"),
    ],
)
def test_the_date_of_the_text_is_chosen(cells, text, expected):
    assert find_dates(table(cells, text)) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Review Date": "Al wrote in Mar 2022", "Visit": LATER}, 'cannot read "Al wrote'),
        ({"posted": "3 weeks ago", "seen": LATER}, "dates are relative"),
        ({"crawled_at": DAY}, r"something else.*\(crawled_at\)"),
        ({"updated_at": DAY}, "something else"),
        ({"response": "Thanks", "response_date": DAY}, "something else"),
    ],
)
def test_no_other_date_stands_in(cells, message):
    with pytest.raises(UserError, match=message):
        find_dates(table(cells))
