"""Dates as people write them, with day and month settled for a whole column at once."""

import re
from datetime import date, timedelta

import numpy as np
import pandas as pd

from lessons_lib.errors import LessonsError

# How the months' names begin in English and the main languages of western Europe
_MONTHS = ["jan|ene|gen", "f[eé][bv]", "m[aä]r|mr[tz]", "a[bpv]r", "ma[giy]|mei", "jui?n|giu"]
_MONTHS += ["jui?l|lug", "aug|ago|ao[uû]", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]"]
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_TIME = re.compile(
    r"(?:\sat\s|[t\s])(?P<hour>\d\d?)(?=:\d\d|\s*[ap]m)(?::(?P<minute>\d\d))?"
    r"(?::(?P<second>\d\d(?:\.\d+)?)(?:,\d+)?)?\s*(?P<half>[ap]m)?"
    r"\s*(?:z|utc|gmt|[a-z][sd]t)?\s*(?:[+-]\d\d:?(?:\d\d)?)?"
)
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)|\b(of|de)\b|[年月日]")
_YEAR = re.compile(r"(18|19|20)\d\d")
ORDERS = ("month-first", "day-first", "year-first")


def parse_dates(column: pd.Series) -> pd.DatetimeIndex:
    """The calendar day in each cell. It is an error if the column leaves the order open."""
    codes, spellings = pd.factorize(column, use_na_sentinel=False)
    texts = ["" if pd.isna(spelling) else str(spelling) for spelling in spellings]
    month_first, day_first = zip(*map(readings, texts), strict=True)

    def cell(index: int) -> str:
        return f"{texts[index]!r} in row {np.argmax(codes == index) + 1}"

    remedy = "Write the dates as year-month-day, such as 2021-09-01."
    for index, pair in enumerate(zip(month_first, day_first, strict=True)):
        if not any(pair):
            raise LessonsError(f"{column.name} has {cell(index)}, which is not a date. {remedy}")
    possible = {days for days in (month_first, day_first) if None not in days}
    if not possible:
        raise LessonsError(
            f"{column.name} mixes day-first dates ({cell(month_first.index(None))}) with "
            f"month-first ones ({cell(day_first.index(None))}). {remedy}"
        )
    if len(possible) > 1:
        index = int(np.argmax(np.array(month_first) != np.array(day_first)))
        raise LessonsError(
            f"The dates in {column.name} are ambiguous: all could be day-first or month-first, "
            f"as {cell(index)} could. {remedy}"
        )
    return pd.DatetimeIndex(np.array(possible.pop(), dtype="datetime64[us]")[codes])


def readings(text: str, since: int = 2019) -> tuple[date | None, date | None]:
    """The day that a text names if months come first, and if days do. None where it names none.

    Two digits are no year if that would be before `since`, as the 01 of 21-09-01 would.
    """
    text = _FILLER.sub(" ", _TIME.sub(" ", _WEEKDAY.sub("", text.strip().lower())))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)\s*$", r"\1-\2-\3", text)
    match re.findall(r"\d+", text), re.findall(r"[^\W\d_]+", text):
        case [year, month, day], [] if len(year) == 4:
            return (_day(year, month, day),) * 2
        case [first, second, year], []:
            return _day(year, first, second, since), _day(year, second, first, since)
        case [first, second], [word]:
            year, day = (first, second) if len(first) == 4 else (second, first)
            return (_day(year, _month(word), day, since),) * 2
    return None, None


def holds_dates(cells: pd.Series) -> bool:
    """Return whether a column is text that names days, weeks, months or quarters."""
    if cells.dtype.kind in "iuf":
        return False
    texts = cells.dropna().head(5000).astype(str).str.lower().unique()[:100]
    dated = sum(any(_first_day(text, order) for order in ORDERS) for text in texts)
    return dated > 0.8 * len(texts)


def as_days(cells: pd.Series, order: str) -> pd.Series:
    """Return dates and their times as days since 1970, with a gap for any that cannot be read."""
    codes, spellings = pd.factorize(cells, use_na_sentinel=False)
    texts = pd.Series([str(spelling).lower() for spelling in spellings], dtype=object)
    dates = texts.str.replace(_TIME, "", regex=True)
    days = {
        text: (day - date(1970, 1, 1)).days
        for text in dates.unique()
        if (day := _first_day(text, order))
    }
    clock = texts.str.extract(_TIME)
    hour, minute, second = clock[["hour", "minute", "second"]].astype(float).fillna(0).to_numpy().T
    hour = np.where(clock["half"].isna(), hour, hour % 12 + 12 * (clock["half"] == "pm"))
    moments = dates.map(days).to_numpy(float) + (hour + minute / 60 + second / 3600) / 24
    return pd.Series(moments[codes], cells.index, name=cells.name)


def _first_day(text: str, order: str) -> date | None:
    """The day that a text names, or the first of the week, month or quarter that it names."""
    if order == "year-first":
        text = re.sub(r"^(?=\d\d[-/.]\d\d[-/.]\d\d\b)", "20", text)
    match re.findall(r"\d+|[^\W\d_]+", _FILLER.sub(" ", text)):
        case [year, "q", part] | ["q", part, year] if part in ("1", "2", "3", "4"):
            return _day(year, 3 * int(part) - 2, 1)
        case [year, "w", week] if week.isdigit() and (start := _day(year, 1, 4)):
            return start + timedelta(weeks=min(int(week), 53) - 1, days=-start.weekday())
        case [year, "m", month] | [year, month] if _YEAR.fullmatch(year):
            return _day(year, _month(month), 1)
        case [month, year] if _YEAR.fullmatch(year) or re.fullmatch(r"[a-z]{3}-\d\d", text):
            return _day(year, _month(month), 1)
    return readings(text, since=1950)[order == "day-first"]


def _month(word: str) -> int:
    """The number of a month that is given by name or number, or 0 if it is no month."""
    named = [number for number, start in enumerate(_MONTHS, 1) if re.match(start, word)]
    return int(word) if word.isdecimal() else next(iter(named), 0)


def _day(year: str, month: str | int, day: str | int, since: int = 1950) -> date | None:
    try:
        if len(year) == 2 and (full := 1950 + (int(year) - 50) % 100) >= since:
            year = str(full)
        return date(int(year), int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
