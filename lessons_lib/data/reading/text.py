"""Read a table in UTF-8 text: pandas first, then a second look where it may be wrong."""

import re
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from lessons_lib.data.reading.header import is_year
from lessons_lib.data.reading.layout import Layout, find_layout
from lessons_lib.data.reading.lines import Bytes
from lessons_lib.data.reading.numbers import (
    LARGEST_EXACT_FLOAT,
    first_mark,
    is_numeric,
    mostly_numbers,
    read_numbers,
)
from lessons_lib.data.reading.rows import (
    check_quotation_marks,
    has_row_of_gaps,
    parse_rows,
    without_empty_rows,
)
from lessons_lib.data.reading.survey import survey_rows, zeros_in
from lessons_lib.data.reading.words import MISSING, Words, gap_words

# Cells joined by \0 that are all numbers as a program writes them, or all truth values
_PLAIN = {
    mark: re.compile(
        rf"(?:(?!0\d)[-+]?\d+(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?(?:\0|$))*+|(?i:(?:true|false)\0?)*+"
    )
    for mark in ".,"
}


def read_text_table(
    data: Bytes, decimal: str | None, separator: str | None = None, file: Path | None = None
) -> pd.DataFrame:
    """Return the table in `data`. Name the `file` that holds the same bytes, and it is quicker."""
    layout = find_layout(data, separator)
    table = _read_rows(data, layout, decimal, file)
    if layout.totals and not _adds_up(table, layout):
        table = _read_rows(data, replace(layout, end=layout.totals.end), decimal, file)
    unnamed = [
        label
        for label, name in zip(table.columns, layout.names, strict=True)
        if re.fullmatch(r"(Unnamed: 0(\.\d+)?)?", name)
    ]
    spare = [label for label in unnamed if table[label].isna().all()]
    for label in table.columns.drop(spare)[:-1] if unnamed and any(layout.names) else []:
        if label not in unnamed or not _are_row_numbers(table[label], layout.quoted):
            break
        spare.append(label)
    return table.drop(columns=spare) if spare else table


def _read_rows(data: Bytes, layout: Layout, decimal: str | None, file: Path | None) -> pd.DataFrame:
    """Return the rows between the header and the footer, with a type for each column."""
    labels = _labels(layout.names)
    samples = layout.sample[: len(labels)]
    shown = list(map(first_mark, samples))
    commas = layout.separator != "," and (decimal == "," if decimal else "," in shown)
    mark = "," if commas else "."

    # What pandas would not read as plain numbers or truth values is kept as it was typed.
    kinds = {i: object for i, cells in enumerate(samples) if not _are_plain(cells, mark)}
    gaps = dict(enumerate(map(gap_words, layout.sample)))
    parse = partial(parse_rows, data, layout, file, na_values=gaps)
    with ThreadPoolExecutor(1) as background:
        survey = background.submit(survey_rows, data, layout)
        table = parse(decimal=mark, dtype=kinds or None, skipinitialspace=layout.indented)
    zeros, lines = survey.result()
    if lines > len(table):
        check_quotation_marks(data, layout)
    if has_row_of_gaps(table) and len(shorter := without_empty_rows(data, layout)) < layout.end:
        return _read_rows(shorter, replace(layout, end=len(shorter)), decimal, None)
    columns = [cells for _, cells in table.items()]
    typed = {i: Words(columns[i]) for i in kinds}
    if not layout.indented and any(map(_hides_a_quotation_mark, typed.values())):
        return _read_rows(data, replace(layout, indented=True), decimal, file)

    # A column that began plainly is read again, as typed, if it did not go on that way.
    numeric = {i for i in typed if is_numeric(typed[i])}
    marks_vary = commas or layout.separator == ";" or decimal == "," or bool(numeric)
    plain = [i for i in range(len(labels)) if i not in typed]
    doubtful = [i for i in plain if _may_be_misread(columns[i], marks_vary and shown[i] != mark)]
    typed |= _as_typed(parse, doubtful)
    # Leading zeros that are in the file but in no column of text were lost from a number.
    if zeros and zeros != sum(zeros_in(column, layout.separator) for column in typed.values()):
        again = _as_typed(parse, [i for i in plain if i not in typed])
        typed |= {i: column for i, column in again.items() if zeros_in(column, layout.separator)}
    numeric |= {i for i in plain if i in typed and is_numeric(typed[i])}

    proven = {shown[i] for i in plain if columns[i].dtype == "float64"} - {""}
    spelt = {labels[i]: typed[i] for i in sorted(numeric)}
    read = read_numbers(spelt, layout.separator, proven, decimal)
    with_na = {i for i, cells in enumerate(samples) if "NA" in cells}
    for i in typed.keys() - numeric:
        # R quotes its text, so a bare NA is a gap even among codes such as EU.
        bare = layout.quoted and "NA" not in gaps[i] and data.find(b'"NA"', 0) < 0
        read[labels[i]] = typed[i].as_text(na_is_a_gap=bare or bool(with_na - {i}))
    if not read:
        return table.set_axis(labels, axis="columns")
    final = {label: read.get(label, cells) for label, cells in zip(labels, columns, strict=True)}
    return pd.DataFrame(final, copy=False)


def _as_typed(parse: Callable[..., pd.DataFrame], positions: list[int]) -> dict[int, Words]:
    table = parse(usecols=positions, dtype=object) if positions else pd.DataFrame()
    return {i: Words(table[i]) for i in positions}


def _are_plain(cells: list[str], mark: str) -> bool:
    return bool(_PLAIN[mark].fullmatch("\0".join(cell for cell in cells if cell not in MISSING)))


def _may_be_misread(cells: pd.Series, either_mark: bool) -> bool:
    """Return whether a column that began plainly has words, or numbers that may be wrong."""
    if cells.dtype != "float64":
        return cells.dtype not in ("int64", "bool")
    values = cells.to_numpy()
    largest = max(np.fmax.reduce(values), -np.fmin.reduce(values))
    return bool(either_mark or largest >= LARGEST_EXACT_FLOAT)


def _hides_a_quotation_mark(column: Words) -> bool:
    """Return whether spaces hid some cell's opening quotation mark from pandas."""
    return '"' in column.typed and bool(re.search('\0 +"', "\0" + column.typed))


def _labels(names: list[str]) -> list[str]:
    """Return a distinct name for each column."""
    unquoted = (re.sub(r"^'(.+)'$", r"\1", name) for name in names)
    tidy = [" ".join(unicodedata.normalize("NFC", name).split()) for name in unquoted]
    labels: dict[str, None] = {}
    for position, name in enumerate(tidy, 1):
        label = stem = name or f"column_{position}"
        suffixes = count(2)
        while label in labels or (label != name and label in tidy):
            label = f"{stem}_{next(suffixes)}"
        labels[label] = None
    return list(labels)


def _adds_up(table: pd.DataFrame, layout: Layout) -> bool:
    """Return whether the row of totals holds the sum or the mean of some column, within 1%."""
    for label, cell in zip(table, layout.totals.cells if layout.totals else [], strict=False):
        if table[label].dtype.kind in "if" and mostly_numbers([cell]):
            for mark in ".,":
                total = read_numbers({"": Words(pd.Series([cell]))}, "", set(), mark)[""]
                targets = table[label].agg(["sum", "mean"])
                if total.dtype != "str" and np.isclose(total, targets, rtol=0.01).any():
                    return True
    return False


def _are_row_numbers(cells: pd.Series, quoted: bool) -> bool:
    """Return whether an unnamed column numbers the rows, and is not years, ages or doses."""
    if cells.dtype != "int64" or cells.min() < 0:
        return False
    stepped = len(cells) > 2 and cells.diff().nunique() == 1
    return cells.min() <= 1 or not (all(map(is_year, cells)) or (stepped and not quoted))
