"""Dates as people write them, and the periods they fall in."""

import functools
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from senti_tf.errors import UserError


class Period(NamedTuple):
    start: Callable[[datetime], datetime]  # of the period that an hour falls in
    pattern: str  # how to write it, such that the text sorts by time


def _day(hour: datetime) -> datetime:
    return hour.replace(hour=0)


PERIODS = {
    "hour": Period(lambda t: t, "{0:%Y-%m-%d %H:00}"),
    "day": Period(_day, "{0:%Y-%m-%d}"),
    "week": Period(lambda t: _day(t) - timedelta(t.weekday()), "{0:%Y-%m-%d}"),
    "month": Period(lambda t: datetime(t.year, t.month, 1), "{0:%Y-%m}"),
    "quarter": Period(lambda t: datetime(t.year, t.month - (t.month - 1) % 3, 1), "{0:%Y}-Q{1}"),
    "year": Period(lambda t: datetime(t.year, 1, 1), "{0:%Y}"),
}

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(:[0-5]\d([.,]\d+)?)?")
# JavaScript's "GMT+0100 (Central European Time)": dateutil would flip the offset's sign.
_ZONE_NAME = re.compile(r"(GMT|UTC)(?=[+-]\d)|\([^()]*\)$")
_LONGEST_DATE = 100
_SPREADSHEET_ZERO = datetime(1899, 12, 30)


def period_name(start: datetime, period: str) -> str:
    return PERIODS[period].pattern.format(start, (start.month + 2) // 3)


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
        raise UserError(
            f'Unknown time zone "{timezone}". Use a name like UTC or Europe/Berlin.'
        ) from None


class DateColumn:
    """Reads one column in a single pass. What 03/04/2024 means is settled by the whole column."""

    def __init__(self, name: str, period: str, options: DateOptions) -> None:
        self.name = name
        self.period = period
        self._order, zone = options
        self._readings = functools.lru_cache(2**16)(lambda value: _readings(value, period, zone))
        # The place and value of the first date that is only "dmy", only "mdy", or "either".
        self._first: dict[str, tuple[str, str]] = {}
        self._has_dates = False

    def read(self, value: str, place: Callable[[], str]) -> Readings | None:
        """None for a cell with no date in it, such as "" or "N/A"."""
        readings = self._readings(_CLOCK.sub(_quarter_hour, value.strip(), count=1))
        if readings is None:
            return None
        if not (getattr(readings, self._order) if self._order else any(readings)):
            raise UserError(
                f'{place()}: cannot read "{value:.80}" in column "{self.name}" as a date'
                f"{f' in {self._order} order' if self._order else ''}. "
                "Write it with its year, like 2024-03-31."
            )
        self._has_dates = True
        if readings.dmy != readings.mdy:
            kind = "either" if all(readings) else "dmy" if readings.dmy else "mdy"
            if kind not in self._first:
                self._first[kind] = place(), value
        return readings

    def order(self) -> str:
        """The field of Readings to use. Ask once every value is read."""
        if not self._has_dates:
            raise UserError(f'Column "{self.name}" holds no dates. Name one that does.')
        if self._order:
            return self._order
        if "dmy" in self._first and "mdy" in self._first:
            (place, value), (other_place, other) = self._first["dmy"], self._first["mdy"]
            raise UserError(
                f'{place}: "{value}" has the day first, but "{other}" at {other_place} has the '
                f'month first. Write all of column "{self.name}" one way, like 2024-03-31.'
            )
        if set(self._first) == {"either"}:
            place, value = self._first["either"]
            raise UserError(
                f'{place}: the date "{value}" is ambiguous, and no other in column "{self.name}" '
                "shows whether the day or the month comes first. Pass --date_order=dmy or mdy."
            )
        return "mdy" if "mdy" in self._first else "dmy"


def is_date(value: str) -> bool:
    return any(_readings(value, "day", None) or ())


def _readings(value: str, period: str, zone: ZoneInfo | None) -> Readings | None:
    if not any(map(str.isdigit, value)):
        return None
    if len(value) > _LONGEST_DATE:
        return Readings(None, None)
    match = _DAY_AND_MONTH.search(value)
    if not match:
        start = _period_start(value, period, zone)
        return Readings(start, start)
    first, _, second, year = match.groups()
    if len(year) == 2:
        year = ("20" if year < "69" else "19") + year

    def start_if(day: str, month: str) -> datetime | None:
        if int(month) > 12:  # dateutil would swap the two without a word
            return None
        rewritten = value.replace(match[0], f"{year}-{month:0>2}-{day:0>2}", 1)
        return _period_start(rewritten, period, zone)

    return Readings(start_if(first, second), start_if(second, first))


def _period_start(value: str, period: str, zone: ZoneInfo | None) -> datetime | None:
    try:
        moment = _parse(value)
        if moment.tzinfo and zone:
            moment = moment.astimezone(zone)
    except (ValueError, ArithmeticError):
        return None
    hour = moment.replace(minute=0, second=0, microsecond=0, tzinfo=None, fold=0)
    return PERIODS[period].start(hour) if 1900 <= hour.year < 2200 else None


def _parse(value: str) -> datetime:
    if _NUMBER.fullmatch(value):
        return _from_number(float(value.replace(",", ".")))
    try:
        return datetime.fromisoformat(value)  # a hundred times as fast as dateutil
    except ValueError:
        # The default's year 1 exposes a date without a year. Names like "PDT" are ambiguous.
        return parser.parse(
            _ZONE_NAME.sub("", value), default=datetime.min, tzinfos=lambda _, offset: offset
        )


def _from_number(number: float) -> datetime:
    """The ranges do not overlap, so a number's size says what it is."""
    if 1900 <= number < 2200:
        return datetime(int(number), 1, 1)
    if 25_569 <= number < 73_051:  # a spreadsheet's days, 1970 to 2099
        return _SPREADSHEET_ZERO + timedelta(seconds=round(number * 86_400))
    if 1900_01_01 <= number < 2200_01_01:
        return datetime.fromisoformat(str(int(number)))
    for ticks_a_second in (1, 1e3, 1e6):  # nanoseconds would look like tweet ids
        if 1e8 <= number / ticks_a_second < 4e9:
            return datetime.fromtimestamp(number / ticks_a_second, UTC)
    raise ValueError(number)


def _quarter_hour(clock: re.Match[str]) -> str:
    """No time zone is finer than this, and dropping the rest lets the cache answer most rows."""
    return f":{int(clock[1]) // 15 * 15:02}"
