from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from senti_tf.errors import UserError
from senti_tf.summaries.date_columns import find_dates
from senti_tf.summaries.dates import PERIODS, date_options, period_name
from senti_tf.summaries.rows.times import TimeColumn
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.table import open_table


def hours(*values, **options):
    cells = pa.table({"text": ["a", *values], "when": ["", *values]})
    table = open_table(cells, ReadOptions("text"))
    column = TimeColumn(lambda _: "when", date_options(**options))
    column.add(table, next(iter(table)))
    return [None if pd.isna(hour) else hour for hour in column.finish()[1:]]


def test_a_relative_date_without_a_digit_is_no_missing_date():
    with pytest.raises(UserError, match=r"a month ago.*relative"):
        hours("2024-03-05", "N/A", "a month ago")


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-05T14:37:09.123Z",
        "2024-03-05 14:37:09 -0800",
        "2024-03-05T14:37:09+05:30",
        "2024-03-05 14:37:09 UTC",
        " 2024/03/05 14:37 ",
        "Tue Mar 05 14:37:09 +0000 2024",
        "Tue Mar 05 14:37:09 PST 2024",
        "Tue, 5 Mar 2024 14:37:09 GMT",
        "Tue Mar 05 2024 14:37:09 GMT+0100 (Central European Time)",
        "March 5th, 2024 at 2:37 PM",
        "Mar 5, 2024, 2:37\u202fPM",
        "5-Mar-24 14:37",
        "45356.6091",
        "45356,6091",
        "1709649429",
        "1709649429123",
    ],
)
def test_spellings_of_one_hour(value):
    assert hours(value) == [datetime(2024, 3, 5, 14)]


@pytest.mark.parametrize("value", ["20240305", "45356", "5 March 2024", "2024.03.05", "2024-3-5"])
def test_spellings_of_one_day(value):
    assert hours(value) == [datetime(2024, 3, 5)]


def test_one_clear_date_settles_the_column_wherever_it_stands():
    assert hours("03/04/2024", "25/04/2024")[0] == datetime(2024, 4, 3)
    assert hours("4/25/24 9:05 PM", "3/4/24 9:05 PM")[1] == datetime(2024, 3, 4, 21)
    assert hours("03.04.2024", order="dmy") == [datetime(2024, 4, 3)]
    assert hours("04/04/2024") == [datetime(2024, 4, 4)]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["2024-01-01", "03/04/2024"], {}, r'data:3: .*"03/04/2024".*--date_order'),
        (["25/04/2024", "04/25/2024"], {}, r"data:2: .*day first.*data:3"),
        (["25/04/2024"], {"order": "mdy"}, r"data:2: .*in mdy order"),
        (["March 5"], {}, "with its year"),
        (["14:37"], {}, "with its year"),
        (["31/02/2024"], {}, "cannot read"),
        (["1765432109876543210"], {}, "cannot read"),
        (["2024-01-01"], {"timezone": "Mars/Olympus"}, "Unknown time zone"),
    ],
)
def test_doubtful_dates_are_refused(values, options, message):
    with pytest.raises(UserError, match=message):
        hours(*values, **options)


def test_cells_without_a_date_are_missing():
    assert hours("", "N/A", "2024-03-05") == [None, None, datetime(2024, 3, 5)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2024-03-05T18:14:59Z", datetime(2024, 3, 5, 23)),
        ("2024-03-05T18:15:00Z", datetime(2024, 3, 6, 0)),
        ("Tue Mar 05 2024 19:20:00 GMT+0100 (CET)", datetime(2024, 3, 6, 0)),
        ("2024-03-05 18:20", datetime(2024, 3, 5, 18)),
    ],
)
def test_times_with_an_offset_move_to_the_zone_asked_for(value, expected):
    assert hours(value, timezone="Asia/Kathmandu") == [expected]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1)))
def test_any_moment_survives_its_spellings(moment):
    hour = moment.replace(minute=0, second=0, microsecond=0, fold=0)
    spellings = ["%Y-%m-%dT%H:%M:%S.%f", "%d/%m/%y %H:%M", "%a %b %d %H:%M:%S +0000 %Y"]
    values = [*map(moment.strftime, spellings), str(int(moment.replace(tzinfo=UTC).timestamp()))]
    assert hours(*values, order="dmy") == [hour] * 4


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789/-.:+ TZMarpm²٣", max_size=30))
def test_any_text_is_a_date_or_a_clear_error(value):
    try:
        (hour,) = hours(value, order="dmy", timezone="UTC")
    except UserError:
        return
    assert hour is None or 1900 <= hour.year < 2200


def test_periods_start_and_are_named():
    moment = datetime(2024, 5, 15, 9, 30)
    names = [period_name(PERIODS[period].start(moment), period) for period in PERIODS]
    assert names == ["2024-05-15 09:00", "2024-05-15", "2024-05-13", "2024-05", "2024-Q2", "2024"]
    assert PERIODS["quarter"].start(moment) == datetime(2024, 4, 1)


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ("review_date", "created_at", None),
        ("user.created_at", "created_at", "created_at"),
        ("record.createdAt", "indexedAt", "record.createdAt"),
    ],
)
def test_two_plausible_date_columns_need_the_flag(first, second, found):
    table = open_table(pa.table({"text": ["a"], first: ["2023-03-05"], second: ["2025-11-27"]}))
    if found:
        assert find_dates(table) == found
    else:
        with pytest.raises(UserError, match=r"review_date, created_at.*--by=COLUMN:week"):
            find_dates(table)
