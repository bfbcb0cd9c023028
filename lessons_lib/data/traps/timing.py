"""Rows in time order: finding their order, and the last value known before each."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessons_lib.data import preparing
from lessons_lib.data.dates import ORDERS, as_days, holds_dates
from lessons_lib.data.preparing import is_text, is_whole
from lessons_lib.data.traps.measures import (
    as_scores,
    correlation,
    is_sorted,
    labels_of,
    persistence,
    runs,
)
from lessons_lib.data.traps.subjects import Repeats
from lessons_lib.errors import LessonsError

_CALENDAR_NAME = re.compile(r"(?i)(?:.*[ _.-])?(?:year|yr|date|datetime|timestamp|epoch)")
_CLOCK_NAME = re.compile(
    r"(?i)(?:t|time|day|week|month|quarter|period|hour|minute|second|step|tick)"
    r"(?:[ _.-]?(?:no\.?|num|number|index|step|m?s|\(\w+\)))?"
)
_BIRTH_NAME = re.compile(r"(?i)birth|born|\bdob\b|built|founded")
_MOST_ROWS = 20_000


class Order(NamedTuple):
    """The order of a table's rows in time."""

    name: str  # How a sentence refers to it
    times: pd.Series  # Numbers that rise with time, and a gap where it is not known
    columns: list[str]  # The columns that it was read from
    date_order: str | None = None  # How to read them, if they hold dates

    def with_days(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the table with these dates as a count of days, so that a model can use them."""
        order, names = self.date_order, [name for name in self.columns if name in table]
        return table.assign(**{name: as_days(table[name], order) for name in names if order})


def find_order(
    table: pd.DataFrame, response: str, copies: pd.Series, time: Any, repeats: Repeats | None
) -> Order | None:
    """Return the rows' order in time, if they have one.

    `time` names its column. True means the file's own order, False none, and None is a guess.
    """
    in_file = Order("place in the file", pd.Series(np.arange(len(table)), table.index), [])
    if isinstance(time, bool):
        return in_file if time else None
    if time is not None:
        preparing.require_column(table, time, "TIME")
        if time == response:
            raise LessonsError("TIME must name a column other than the response, or be False.")
        order = _order_of(table[time])
        if (count := order.times.nunique()) < 4:
            raise LessonsError(
                f"TIME names {time!r}, which has only {count} different times, and a "
                "test on later ones needs 4. Name another column, or set TIME = False."
            )
        return order

    distinct = table[~copies.duplicated()]
    subjects = repeats.labels[distinct.index] if repeats and repeats.are_subjects else None
    others, scores = distinct.drop(columns=response), as_scores(distinct[response])
    clocks = [table[n] for n in others if _tells_time(others[n], scores, subjects is not None)]
    if dated := [cells for cells in clocks if is_text(cells)]:
        return _order_of(max(dated, key=pd.Series.count))
    if pieced := _pieced_together(table.drop(columns=response)):
        return pieced
    if clocks:
        return _order_of(max(clocks, key=pd.Series.count))
    one_each = distinct if subjects is None else distinct[~subjects.duplicated()]
    if _drifts(one_each.head(_MOST_ROWS), response):
        return in_file
    for name, steps in _unnamed_clocks(one_each.drop(columns=response)):
        if _drifts_along(steps, one_each.assign(**{name: steps}), response):
            return Order(repr(name), _as_steps(table[name]), [name] * (not is_text(table[name])))
    return None


def last_known(
    table: pd.DataFrame, response: str, order: Order, copies: pd.Series, repeats: Repeats | None
) -> pd.Series:
    """Return the response of the row before each one in time, or a gap for the first.

    Where several shops or stations share each time, it looks back within the same one, unless
    they are subjects: a new subject has no past.
    """
    by_series = not (repeats and repeats.are_subjects)
    times = order.times.dropna().sort_values(kind="stable")
    times = times[~copies[times.index].duplicated()]
    table = table.loc[times.index]
    values = table[response]
    series = _series(table.drop(columns=[response, *order.columns]), times) if by_series else None
    earlier = values.shift() if series is None else values.groupby(series).shift()
    return copies.map(earlier.set_axis(copies[times.index]))


def _series(table: pd.DataFrame, times: pd.Series) -> pd.Series | None:
    """Return labels under which hardly any time comes twice, if the rows need and have them."""
    if times.duplicated().mean() < 0.3:
        return None
    levels = table.nunique().sort_values(kind="stable")
    names = [name for name in levels.index if 1 < levels[name] <= len(table) / 3][:20]
    words = [name for name in names if is_text(table[name])]
    for columns in [*([name] for name in names), *(words[:n] for n in range(2, len(words) + 1))]:
        labels = labels_of(table[columns])
        pairs = pd.DataFrame({"label": labels, "time": times})
        if pairs.duplicated().mean() < 0.02 and len(table) > labels.nunique() * times.nunique() / 3:
            return labels
    return None


def _tells_time(cells: pd.Series, scores: pd.Series, subjects: bool) -> bool:
    """Return whether a column holds dates, or is named as a time and runs through the file."""
    name, filled, dates = str(cells.name), cells.dropna(), holds_dates(cells)
    years = is_whole(filled) and filled.between(1900, 2100).all()
    calendar = years or _CALENDAR_NAME.fullmatch(name)
    if not (dates or calendar or _CLOCK_NAME.fullmatch(name)) or _BIRTH_NAME.search(name):
        return False
    if len(filled) < 0.8 * len(cells) or filled.nunique() < (5 if dates and not subjects else 10):
        return False
    undated = cells.isna() | (cells == filled.mode()[0]) & (filled.nunique() > 20)  # 9999-12-31
    if abs(correlation(undated, scores)) > max(0.3, 3 / len(cells) ** 0.5):
        return False  # It dates an outcome, and not the row.
    if is_text(cells):
        return dates
    if is_sorted(filled) or (calendar and filled.min() > 20_000):  # 20210325, or a serial number
        return True
    # A year that merely describes each thing, such as a bike, is neither in order nor in step.
    steps, sizes = filled.diff().iloc[1:], filled.value_counts()
    stacked = max((steps > 0).mean(), (steps < 0).mean()) > 0.85
    in_step = is_whole(filled) and np.ptp(filled) < 1.2 * len(sizes) and sizes.nunique() == 1
    # Months and hours come round again, and a subject's days count from its own start.
    return bool((stacked or in_step) and (calendar or (len(sizes) > 31 and not subjects)))


def _order_of(cells: pd.Series) -> Order:
    """Return the order that a column gives. Dates are read in the one way that suits them all."""
    name = str(cells.name)
    if not is_text(cells) or cells.isna().all():
        return Order(repr(name), cells, [name])
    distinct = pd.Series(cells.dropna().unique())
    text = distinct.iloc[:: len(distinct) // 5000 + 1]
    days = pd.DataFrame({order: as_days(text, order) for order in ORDERS})
    days = days.loc[:, days.count() == days.count().max()]
    if (unread := text[days.iloc[:, 0].isna()]).size > len(text) / 10:
        if (steps := _as_steps(cells)).count() == cells.count():
            return Order(repr(name), steps, [])
        raise LessonsError(
            f"{name!r} should give each row's time, but holds {unread.iloc[0]!r}. "
            "Write dates as year-month-day, or set TIME to another column or to False."
        )
    # The reading that is meant leaves the file in order, if any does, and has no needless gaps.
    days = days[[order for order in days if is_sorted(days[order])] or list(days)]
    gaps = days.apply(lambda read: read.sort_values().diff().max()).sort_values(kind="stable")
    best, *rivals = gaps.index[~(gaps > 5 * gaps.iloc[0])]
    for rival in rivals:
        if not days[best].rank().equals(days[rival].rank()):
            raise LessonsError(
                f"The dates in {name!r}, such as {text[0]!r}, could be "
                f"{' or '.join(sorted([best, rival]))}. Write them as year-month-day, with the "
                "year in full. If time does not matter here, set TIME = False."
            )
    return Order(repr(name), as_days(cells, best), [name], best)


def _pieced_together(table: pd.DataFrame) -> Order | None:
    """Return the order of dates that are spread over columns for the year, month and day."""
    names = {str(name).lower(): str(name) for name in table}
    if not {"year", "month"} <= names.keys():
        return None
    parts = [names["year"], names["month"]]
    parts += [names["day"]] if "day" in names and is_whole(table[names["day"]]) else []
    text = table[parts].convert_dtypes().astype(str)
    joined = text[parts[0]].str.cat(text[parts[1:]], sep="-", na_rep="")
    days = as_days(joined, "year-first").rename(None)
    found = days.count() >= 0.8 * len(days) and days.nunique() >= 10
    return Order(" and ".join(map(repr, parts)), days, []) if found else None


def _as_steps(cells: pd.Series) -> pd.Series:
    """Return numbers as they are, and labels such as Week 9 or 14:05 as places in their order."""
    if not is_text(cells):
        return cells
    text = pd.Series(cells.dropna().unique(), dtype=object).astype(str)
    if text.head(100).str.replace(r"\d+", "0", regex=True).nunique() > 1:
        return pd.Series(np.nan, cells.index)
    padded = text.str.replace(r"\d+", lambda digits: digits[0].zfill(20), regex=True)
    return cells.map(padded.rank().set_axis(text)).astype(float)


def _unnamed_clocks(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Yield the columns that tick at a steady rate, then any along which others move smoothly."""
    for name, cells in table.items():
        steps = _as_steps(cells)
        sizes = steps.value_counts().sort_index()
        if len(sizes) >= 20 and steps.count() >= 0.8 * len(steps):
            gaps = np.diff(sizes.index)
            even = np.isclose(gaps, np.median(gaps), rtol=0.15).mean() > 0.7
            if even and (sizes == sizes.median()).mean() > 0.7:
                yield str(name), steps.dropna()
    numbers = table.select_dtypes("number").iloc[:_MOST_ROWS, :20]
    ranks = numbers.loc[:, numbers.nunique() > 0.8 * len(numbers)].rank(pct=True)
    if ranks.shape[1] > 1:
        # A column that only resembles another follows it no better than their correlation implies.
        jumps = {name: ranks.sort_values(name).diff().abs().max() for name in ranks.columns}
        unlike = 1 - ranks.corr() ** 2
        shares = (pd.DataFrame(jumps) / unlike.where(unlike > 1e-6) ** 0.5).median()
        if shares.min() < 0.5:
            yield str(shares.idxmin()), table[shares.idxmin()].dropna()


def _drifts_along(steps: pd.Series, table: pd.DataFrame, response: str) -> bool:
    """Return whether the response drifts once the rows are put in order, series by series."""
    steps = steps.sort_values(kind="stable").head(_MOST_ROWS)
    table = table.loc[steps.index]
    series = _series(table.drop(columns=[response, steps.name]), steps)
    if series is not None:
        table = table.loc[series.sort_values(kind="stable").index]
    return _drifts(table.reset_index(drop=True), response)


def _drifts(table: pd.DataFrame, response: str) -> bool:
    """Return whether the response wanders from row to row in a way that sorting cannot explain."""
    outcome, floor = table[response], max(0.3, 3 / len(table) ** 0.5)
    classes = is_text(outcome) or outcome.nunique() == 2
    if is_sorted(outcome) or (classes and runs(outcome) <= outcome.nunique() + 1):
        return False
    left = as_scores(outcome) if is_text(outcome) else outcome.clip(*outcome.quantile([0.01, 0.99]))
    if persistence(left) < floor:
        return False
    others, spread = table.drop(columns=response), left.var()
    slow = pd.Series({name: persistence(as_scores(cells)) for name, cells in others.items()})
    if not (slow > floor).any():
        return False  # No predictor could tell a model where in the file a row lies.
    # An experiment lists its replicates together, with the same number for each treatment.
    if factors := [name for name in slow.index[slow > floor] if others[name].nunique() <= 12]:
        treatments = labels_of(others[factors])
        sizes = treatments.value_counts()
        if (sizes == sizes.median()).mean() > 0.7 and sizes.median() > 1:
            left = left - left.groupby(treatments).transform("mean")
    terms = [np.ones((len(table), 1))]
    for name in slow[slow > floor].nlargest(max(1, min(10, len(table) // 15))).index:
        cells = others[name]
        if is_sorted(cells) and cells.nunique() <= len(cells) / 3:
            left = left - left.groupby(cells.factorize()[0]).transform("mean")
        elif is_text(cells):
            terms.append(pd.get_dummies(cells.where(cells.isin(cells.unique()[:30]))).to_numpy())
        else:
            curved = 3 if preparing.counts_rows(cells) else min(12, len(cells) // 8)
            filled = cells.fillna(cells.median())
            scaled = 2 * (filled - filled.min()) / (filled.max() - filled.min()) - 1
            terms.append(
                np.polynomial.chebyshev.chebvander(scaled, curved if is_sorted(cells) else 1)
            )
    design = np.hstack(terms, dtype=float)
    left = left - design @ np.linalg.lstsq(design, left.to_numpy(float))[0]
    return bool(persistence(left) > floor and left.var() > spread / 500)
