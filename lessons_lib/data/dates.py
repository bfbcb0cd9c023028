"""Dates as people write them, with day and month settled for a whole column at once."""

import re
from datetime import date

import numpy as np
import pandas as pd

from lessons_lib.errors import LessonsError

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_ZONE = r"\s*(z|utc|gmt|[a-z][sd]t)?\s*([+-]\d\d:?(\d\d)?)?"
_TIME = re.compile(r"(\sat\s|[t\s])\d{1,2}(:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]m)?|\s*[ap]m)" + _ZONE)
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)( of)?")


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


def readings(text: str) -> tuple[date | None, date | None]:
    """The day that a text names if months come first, and if days do. None where it names none."""
    text = _ORDINAL.sub("", _TIME.sub(" ", _WEEKDAY.sub("", text.strip().lower())))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)\s*$", r"\1-\2-\3", text)
    words = re.findall(r"[^\W\d_]+", text)
    match re.findall(r"\d+", text), [word[:3] for word in words]:
        case [year, month, day], [] if len(year) == 4:
            return (_day(year, month, day),) * 2
        case [first, second, year], []:
            return _day(year, first, second), _day(year, second, first)
        case [first, second], [month] if month in _MONTHS:
            year, day = (first, second) if len(first) == 4 else (second, first)
            return (_day(year, str(_MONTHS.index(month) + 1), day),) * 2
    return None, None


def _day(year: str, month: str, day: str) -> date | None:
    # A short year from before COVID-19 is some other number, as in year-first 21-09-01.
    if len(year) == 2 and int(year) >= 19:
        year = f"20{year}"
    try:
        return date(int(year), int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
