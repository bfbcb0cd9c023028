"""Give each column its type."""

import re
from collections import Counter

import pandas as pd

from lessons_lib.data.reading.lines import Options, tidy_cells
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import GAPS, as_numbers, marks_in


def with_types(
    cells: pd.DataFrame, options: Options, marks: Counter[str], na_is_a_gap: bool
) -> pd.DataFrame:
    """Return the table with numbers as numbers. `marks` are the decimal marks of its first rows."""
    columns, shown = dict(cells.items()), {}
    for i, (name, column) in enumerate(cells.items()):
        if column.dtype == object and i not in options.codes:
            some = column.iloc[:: len(column) // 2000 + 1].dropna()
            if some.isin(GAPS).all() or any(as_numbers(some, decimal=mark) for mark in ".,"):
                shown[name] = marks_in(column.tolist())
    marks = marks | sum(shown.values(), Counter[str]())
    for name, own in shown.items():
        found = as_numbers(cells[name], decimal=_decimal_mark(cells[name], own, marks, options))
        if found and found.strays.any():  # It stays text, with its numbers spelt plainly.
            spelt = found.values.map(lambda value: repr(value).removesuffix(".0"))
            columns[name] = spelt.astype(object).where(~found.strays, cells[name])
        elif found:
            columns[name] = found.values
    for name, column in columns.items():
        if column.dtype == object:
            columns[name] = _as_words(column, options.sep, len(columns), na_is_a_gap)
    return pd.DataFrame(columns, copy=False)


def _decimal_mark(
    cells: pd.Series, own: Counter[str], marks: Counter[str], options: Options
) -> str:
    """Return a column's decimal mark, by the marks that it shows, or else by the file's."""
    if options.decimal:
        return options.decimal
    if options.sep == ",":  # Between commas, "1,5" alone does not outweigh "118,491".
        return "," if marks[","] > bool(marks["?"]) and not marks["."] else "."
    likely = (own.keys() - {"?"}) or (marks.keys() - {"?"})
    if own["?"] and len(likely) != 1:
        row, cell = next(pair for pair in enumerate(cells, 1) if marks_in([pair[1]])["?"])
        counts = cells.head(2000).str.fullmatch(r"\d{3}").any()  # 536 beside 118,491
        if likely or options.sep == ";" or not (counts or "." in cell):
            raise LessonsError(
                f"Column {cells.name!r} holds {cell!r} in row {row}, and nothing settles whether "
                "that mark sets off decimals or thousands. Pass decimal=',' or decimal='.'."
            )
    return "," if likely == {","} or own[","] > own["."] else "."


def _as_words(cells: pd.Series, sep: str, width: int, na_is_a_gap: bool) -> pd.Series:
    """Return a column as text without padding, or as truth values."""
    positions, distinct = pd.factorize(cells.to_numpy(object))
    for cell in [cell for cell in distinct.tolist() if "\n" in cell or cell == sep]:
        swallowed = cell.count(sep) - cell.count(f"{sep} ")  # A line's worth for each line break
        if cell == sep or swallowed == (width - 1) * cell.count("\n") > 0:
            raise LessonsError(
                f"Line {(cells == cell).idxmax()} has a stray quotation mark, which joins cells "
                "together. Remove it, or type the value that a ditto mark stands for."
            )
    words: pd.Series = pd.Series(tidy_cells(distinct.tolist()), dtype=object)
    initials = len(words) > 1 and all(re.fullmatch("[A-Z]{2}|", word) for word in words)
    if all(word.lower() in ("true", "false") for word in words) and (positions >= 0).all():
        words = words.str.lower() == "true"
    words = words.mask(words.isin(GAPS - {"NA"} if initials and not na_is_a_gap else GAPS))
    return pd.Series(words.infer_objects().array.take(positions, allow_fill=True), cells.index)
