"""Dates as people write them, and the periods they fall in."""

import functools
import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pandas as pd
from dateutil import parser

from senti_tf.errors import UserError


class Period(NamedTuple):
    frequency: str  # as pandas names it
    pattern: str  # how to write it, such that the text sorts by time

    def start(self, moment: datetime) -> datetime:
        return _start(moment.year, moment.month, moment.day, moment.hour, self.frequency)


PERIODS = {
    "hour": Period("h", "%Y-%m-%d %H:00"),
    "day": Period("D", "%Y-%m-%d"),
    "week": Period("W", "%Y-%m-%d"),
    "month": Period("M", "%Y-%m"),
    "quarter": Period("Q", "%Y-Q%q"),
    "year": Period("Y", "%Y"),
}
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
# JavaScript's "GMT+0100 (Central European Time)": dateutil would flip the offset's sign.
_ZONE_NAME = re.compile(r"(GMT|UTC)(?=[+-]\d)|\([^()]*\)$")
RELATIVE = re.compile(r"(?i)\b(ago|yesterday|today|just now|last \w+)\b|^\d+ ?(mo|[mhdwy])$")


class Readings(NamedTuple):
    """The start of a value's period if its day comes first, and if its month does, or None."""

    dmy: datetime | None
    mdy: datetime | None


class DateOptions(NamedTuple):
    order: str | None = None  # a field of Readings
    zone: ZoneInfo | None = None  # that times with an offset are moved to


def date_options(order: str | None = None, timezone: str | None = None) -> DateOptions:
    if order not in (None, *Readings._fields):
        raise UserError(f'Unknown date order "{order}". Use dmy or mdy.')
    try:
        return DateOptions(order, ZoneInfo(timezone) if timezone else None)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f'Unknown time zone "{timezone}". Use one like Europe/Berlin.') from None


def period_name(start: datetime, period: str) -> str:
    return pd.Period(start, "h").strftime(PERIODS[period].pattern)


def why_unreadable(value: str) -> str:
    """The end of a message about a value that is no date, with the remedy."""
    if RELATIVE.search(value):
        return "The dates are relative, and so too rough. Export exact ones, like 2024-03-31."
    return "Write the date alone, with its year, like 2024-03-31."


@functools.lru_cache(2**16)
def read_date(value: str, period: str = "day", zone: ZoneInfo | None = None) -> Readings:
    def start(text: str) -> datetime | None:
        try:
            moment = _parse(text) if len(text) <= 100 else datetime.min
            moment = moment.astimezone(zone) if moment.tzinfo and zone else moment
        except (ValueError, ArithmeticError):
            return None
        return PERIODS[period].start(moment) if 1900 <= moment.year < 2200 else None

    if not (match := _DAY_AND_MONTH.search(value)):
        return Readings(moment := start(value), moment)
    first, _, second, year = match.groups()
    year = year if len(year) == 4 else ("20" if year < "69" else "19") + year

    def start_if(day: str, month: str) -> datetime | None:
        rewritten = value.replace(match[0], f"{year}-{month:0>2}-{day:0>2}")
        return start(rewritten) if int(month) <= 12 else None  # dateutil would swap the two

    return Readings(start_if(first, second), start_if(second, first))


@functools.lru_cache(2**16)
def _start(year: int, month: int, day: int, hour: int, frequency: str) -> datetime:
    return pd.Period(datetime(year, month, day, hour), frequency).start_time.to_pydatetime()


def _parse(value: str) -> datetime:
    if re.fullmatch(r"\d+([.,]\d+)?", value):  # Its size says what kind of number it is.
        if 25_569 <= (number := float(value.replace(",", "."))) < 73_051:  # a spreadsheet's days
            return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
        for ticks_a_second in (1, 1e3, 1e6):  # nanoseconds would look like tweet ids
            if 1e8 <= number / ticks_a_second < 4e9:
                return datetime.fromtimestamp(number / ticks_a_second, UTC)
        return datetime.fromisoformat(f"{number:.0f}" + "0101" * (number < 2200))
    try:
        return datetime.fromisoformat(value)  # a hundred times as fast as dateutil
    except ValueError:
        # The default's year 1 exposes a date without a year. Names like "PDT" are ambiguous.
        value = _ZONE_NAME.sub("", value)
        return parser.parse(value, default=datetime.min, tzinfos=lambda _, offset: offset)
