"""Find what stands among or around the rows without being data: notes, totals, other tables."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lessons_lib.data.reading.body import Body
from lessons_lib.data.reading.lines import COMMENT, Row
from lessons_lib.data.reading.shape import YEAR, Shape, kind_of
from lessons_lib.modeling.number_columns import as_numbers

_NOTE = re.compile(r"(?i)[*©†].|# |```|[-=_]{3}|\(\d+ rows?|(data )?(sources?|\w*notes?|quelle) ?:")
_SENTENCE = re.compile(r"(?i)\b(by|on|in|at|to|is|are|were|from|all|see)\b|[:\d]")
_SUMMARY = re.compile(
    r"(?i)\b(?:(?P<sum>(sub)?totals?|sum|summe|(ins)?gesamt|^all( \w+)?$|^overall$)"
    r"|(?P<mean>averages?|avg|mean|mittelwert)|(?P<median>median)|^(?P<min>min(imum)?)$"
    r"|^(?P<max>max(imum)?)$|^(?P<count>count)$|^(?P<std>sd$|std$|(std?|standard)\.? ?dev\w*))\b"
)


def repeats(body: Body, names: list[str]) -> list[Row]:
    lines = body.cells.index[body.cells[0].to_numpy() == names[0]] if any(names[1:]) else []
    return [row for row in map(body.row, lines) if row.filled == [*filter(None, names)]]


def second_table(body: Body, shape: Shape) -> Row | None:
    """Return the header of another table: below an empty row, or with words among the figures."""
    lines, figures = body.cells.index, body.cells.iloc[:, [*shape.figures, -1][0]]
    set_off = np.diff(lines, prepend=lines[0]) > 1
    cells = figures.unique() if figures.dtype == object else ()
    words = [cell for cell in cells if isinstance(cell, str) and cell[0].isalpha()]
    for at in np.flatnonzero(set_off | (figures.isin(words) if words else False))[:1000]:
        if at and is_table(rows := [*map(body.row, lines[at : at + 8])], shape, set_off[at]):
            return next(row for row in rows if len(row.filled) > 1)
    return None


def is_table(rows: list[Row], shape: Shape, set_off: bool = True) -> bool:
    """Return whether these rows have names of their own, and so are no part of the body."""
    rows = [row for row in rows if len(row.filled) > 1 and not COMMENT.match(row.text)]
    if len(rows) < 2 or (top := rows[0]).is_prose or _NOTE.match(top.text):
        return False
    own = Shape(rows)
    if not (own.figures or shape.figures):
        return own.standing_out(top) > 1 or len(top.cells) == len(rows[1].cells) > shape.width
    # One word among numbers is only a stray, unless its row is marked in another way.
    marked = (set_off or len(own.words(top) | shape.words(top)) > 1) and not own.is_remark(top)
    named = own.could_be_names(top) and not (own.fits(top) and own.words(top))
    return named and all(map(own.fits, rows[1:3])) and (marked or own.standing_out(top) > 0)


def below(body: Body, shape: Shape, other: Row | None) -> list[Row]:
    """Return the notes below the data, and any `other` table. A row that stops early is data."""
    lines = body.cells.loc[: other.line - 1 if other else None].index
    if not other and body.cells.loc[lines[-1]].count() == body.named > 2:
        return []
    labels = (row.filled[0] for row in shape.rows if len(row.filled) >= shape.width)
    longest = max((len(label.split()) for label in labels if not _NOTE.match(label)), default=1)
    end = lines[-1]
    for before, row in zip(lines[-2::-1], map(body.row, lines[::-1]), strict=False):
        label = row.filled[0]
        slight = len(row.filled) == 1 or (row.is_prose and not shape.fits(row))
        aside = slight and len(row.filled) < shape.width and kind_of(label) == "word"
        wordy = len(row.text.split()) > longest + (1 if _SENTENCE.search(row.text) else 3)
        unlike = wordy or label in shape.words(row) or row.line > before + 1
        if (aside and unlike) or (_NOTE.match(label) and (slight or ":" in label)):
            end = before  # Any short rows below it go with it.
        elif not aside:
            break
    return [*map(body.row, body.cells.loc[end + 1 :].index)]


def summary_lines(table: pd.DataFrame) -> list[int]:
    """Return the lines that sum up others, by a label such as "North total" and their numbers."""
    words, named = table.select_dtypes(exclude=["number", "bool"]), pd.Series(dtype=object)
    if table.size > 8 and pd.isna(table.iloc[-1, 0]) and words.tail(1).isna().all(axis=None):
        named[table.index[-1]] = "sum"  # A total often has no label.
    labelled = [c for c in words if any(map(_statistic, {*words[c].head(99), *words[c].tail(99)}))]
    if not labelled and named.empty:
        return []
    columns = {name: found.values for name in table if (found := as_numbers(table[name]))}
    for name in labelled:
        stats = table[name].astype(object).map(_statistic).dropna()
        # The label of a mean has no number on its left and no word on its right. A rating may.
        place = np.sign(np.arange(table.shape[1]) - list(table).index(name))
        wrong_side = np.where(table.columns.isin(columns), place < 0, place > 0)
        alone = table.loc[stats.index, wrong_side].isna().all(axis=1)
        named = stats[alone | (stats == "sum")].combine_first(named)
    figures = pd.DataFrame(columns, table.index, dtype=float)
    figures = figures.loc[:, (figures.min() < 1800) | (figures.max() > 2100)]  # Not years
    # Some labels may be data, as Average among ratings is. So the last total is also tried alone.
    foot = named[(named == "sum").cumsum() == max((named == "sum").sum(), 1)]
    lines = sorted({*_agreeing(figures, named), *_agreeing(figures, foot)})
    return lines if named[lines].isin(["sum", "mean", "median"]).any() else []  # Max may be a name.


def _statistic(cell: object) -> str | None:
    found = isinstance(cell, str) and len(cell) < 60 and _SUMMARY.search(cell)
    return found.lastgroup if found else None


def _agreeing(figures: pd.DataFrame, named: pd.Series) -> Iterable[int]:
    """Yield the rows that hold the statistic `named`, of all rows or of the run above them."""
    is_plain = ~figures.index.isin(named.index)
    plain, run = figures[is_plain], pd.Series(np.cumsum(~is_plain), figures.index).where(is_plain)
    for stat, lines in named.groupby(named).groups.items() if len(plain) else ():
        given, whole = figures.loc[lines], plain.agg(str(stat))
        parts = plain.groupby(run).agg(str(stat)).reindex(run.ffill()[lines]).to_numpy()
        rounding = 0.501 / 10.0 ** sum(given.round(places) != given for places in range(6))
        close = ((given - whole).abs() <= rounding) | ((given - parts).abs() <= rounding)
        telling = given.notna() & (whole != 0 if stat == "sum" else plain.nunique() > 1)
        telling &= close | (given != figures.shift().loc[lines])  # A group's number just repeats.
        agrees = 2 * (close & telling).sum(axis=1) > telling.sum(axis=1)
        scale = whole.abs() if stat == "sum" else np.minimum(whole.abs(), plain.max() - plain.min())
        near = ((given - whole).abs() <= 0.01 * scale) & telling  # At the foot, one is enough.
        at_foot = near.any(axis=1) & (given.index > plain.index[-1]) & (len(plain) > 1)
        is_category = 2 * (agrees | at_foot).sum() <= len(agrees)
        yield from given.index[at_foot & (stat == "sum") if is_category else agrees | at_foot]


def are_row_numbers(cells: pd.Series, from_r: bool, alone: bool) -> bool:
    """Return whether an unnamed column numbers the rows, and is not years, ages or doses."""
    if cells.dtype != "int64" or not cells.is_unique or YEAR.fullmatch(str(cells.min())):
        return False
    steps = np.diff(cells.to_numpy())
    uneven = np.gcd.reduce(steps) == 1 and np.ptp(steps) and (steps.min() < 0 or len(steps) > 20)
    filtered = uneven and 0 <= cells.min() < cells.max() < 100 * len(cells)
    counted = cells.min() in (0, 1) and (steps == 1).all()
    return from_r or (not alone and bool(filtered or counted))  # Alone, 0, 1, 2 may be doses.
