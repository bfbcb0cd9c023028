"""Read a table in UTF-8 text: pandas first, then a second look where it may be wrong."""

import io
import re
import unicodedata
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.data.table_layout import Bytes, Layout, find_layout, is_year, quote_line, rows_of
from lessons_lib.data.table_numbers import (
    LARGEST_EXACT_FLOAT,
    MISSING,
    MISSING_NUMBER,
    first_mark,
    mostly_numbers,
    read_numbers,
)
from lessons_lib.data.table_survey import count_zeros, survey_rows
from lessons_lib.errors import LessonsError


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
    samples = dict(zip(labels, layout.sample, strict=False))
    shown = {label: first_mark(cells) for label, cells in samples.items()}
    commas = layout.separator != "," and (decimal == "," if decimal else "," in shown.values())
    mark = "," if commas else "."
    parse = partial(_parse, data, layout, file)
    with ThreadPoolExecutor(1) as background:
        survey = background.submit(survey_rows, data, layout)
        table = parse(decimal=mark, na_values=MISSING, skipinitialspace=layout.indented)
    table.columns = pd.Index(labels)
    zeros, lines = survey.result()
    if lines > len(table):
        _check_rows(data, layout)

    has_empty_rows = all(dtype.kind not in "ib" for dtype in table.dtypes) and _has_gap(table)
    unproven = [label for label in labels if shown[label] != mark]
    marks_vary = commas or layout.separator == ";" or decimal == ","
    doubtful = labels if has_empty_rows else _doubtful(table, layout, zeros, unproven, marks_vary)
    if not doubtful:
        return table

    cells = parse(usecols=list(map(labels.index, doubtful)), dtype="str", na_filter=False)
    typed = pd.DataFrame({label: _tidy(cells[labels.index(label)]) for label in doubtful})
    if has_empty_rows:
        table = typed = typed[(typed != "").any(axis=1)].reset_index(drop=True)
    numeric = {label: typed[label] for label in doubtful if _is_numeric(typed[label])}
    proven = {shown[label] for label in labels if table[label].dtype == "float64"} - {""}
    read = read_numbers(numeric, layout.separator, proven, decimal)
    for label in set(doubtful) - set(numeric):
        na_elsewhere = any("NA" in samples[other] for other in labels if other != label)
        only_na_is_bare = layout.quoted and data.find(b'"NA"', 0) < 0
        read[label] = _read_words(typed[label], na_is_missing=na_elsewhere or only_na_is_bare)
    return pd.DataFrame({label: read.get(label, table[label]) for label in labels})


def _has_gap(table: pd.DataFrame) -> bool:
    """Return whether some row has no value at all."""
    for position in np.argsort([dtype.kind for dtype in table.dtypes])[::-1]:  # Text is slowest.
        table = table[table.iloc[:, position].isna()]
        if table.empty:
            return False
    return True


def _doubtful(
    table: pd.DataFrame, layout: Layout, zeros: int, unproven: list[str], marks_vary: bool
) -> list[str]:
    """Return the columns that pandas may have misread. A clean file has none.

    The `unproven` columns did not show the decimal mark in their first rows.
    """
    columns = {str(label): cells for label, cells in table.items()}
    words = {label: _sample(cells) for label, cells in columns.items() if cells.dtype == "str"}
    spelt_oddly = [label for label in words if mostly_numbers(words[label])]

    def zeros_in(cells: list[str]) -> int:
        return count_zeros("\n".join(cells).encode(), layout.separator)

    # Leading zeros that are in the file but in no column of text were lost from a number.
    lost_zeros = zeros
    for label in sorted(words, key=lambda label: -zeros_in(words[label])) if lost_zeros else []:
        lost_zeros -= zeros_in(np.asarray(columns[label].dropna()).tolist()) if lost_zeros else 0

    def is_doubtful(label: str, cells: pd.Series) -> bool:
        if label in words:
            return label in spelt_oddly or _are_doubtful_words(cells, words[label])
        if cells.dtype == "float64":
            values = cells.to_numpy()
            huge = max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= LARGEST_EXACT_FLOAT
            either_mark = label in unproven and (marks_vary or spelt_oddly)
            return bool(lost_zeros or huge or either_mark)
        return bool(lost_zeros) if cells.dtype == "int64" else cells.dtype != "bool"

    return [label for label, cells in columns.items() if is_doubtful(label, cells)]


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


def _parse(data: Bytes, layout: Layout, file: Path | None, **options: Any) -> pd.DataFrame:
    """Return pandas' reading of the rows, with the columns numbered from 0."""
    named = len(layout.names)
    above = data[: layout.start].splitlines()
    # pandas reads a path on several cores, but cannot be told at which byte to start or stop.
    whole = file and len(above) == 1 and layout.end == len(data) and above[0].count(b'"') % 2 == 0

    def parse(**more: Any) -> pd.DataFrame:
        settings: dict[str, Any] = {"skipinitialspace": True} | options | more
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            warnings.simplefilter("error", pd.errors.ParserWarning)  # It warns of lost cells.
            table: pd.DataFrame = pd.read_csv(
                file if file and whole else io.BytesIO(data[layout.start : layout.end]),
                skiprows=1 if whole else 0,
                sep=layout.separator,
                names=range(layout.width),
                index_col=False,
                keep_default_na=False,
                compression=None,
                # Reading in pieces, pandas 3.0 cuts short a long row that opens a piece.
                low_memory=not pd.__version__.startswith("3.0."),
                **settings,
            )
        return table

    try:
        table = parse()
        if layout.width == named:
            return table
        if table.loc[:, named:].isna().all(axis=None):
            return table.loc[:, : named - 1]
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        pass
    _check_rows(data, layout)
    return parse(usecols=options.get("usecols", range(named)), skipinitialspace=True)


def _check_rows(data: Bytes, layout: Layout) -> None:
    """Raise an error at the first row that has a cell with no column, or a runaway quotation."""
    named = len(layout.names)
    for row in rows_of(data, layout.separator, layout.start):
        if row.start >= layout.end:
            return
        line = data[row.start : row.end]
        if len(line.splitlines()) > 1 or (row.end >= layout.end and line.count(b'"') % 2):
            next(rows_of(data, layout.separator, row.start, strict=True))
        if extra := [cell for cell in row.cells[named:] if cell]:
            raise LessonsError(
                f"{quote_line(data, row.start)} has more cells than the header's {named}, so "
                f"{extra[0]!r} has no column. Put quotation marks round any cell that contains "
                f"{layout.separator!r}, or name the extra column."
            )


def _sample(cells: pd.Series) -> list[str]:
    """Return up to fifty filled cells from all through a column of text."""

    def spread(cells: pd.Series) -> list[str]:
        picked = cells.array[:: len(cells) // 50 + 1].tolist()
        return [cell for cell in picked if isinstance(cell, str) and cell not in MISSING_NUMBER]

    sample = spread(cells)
    return sample if len(sample) > 10 else spread(cells[~cells.isin(MISSING_NUMBER)].dropna())


def _is_numeric(cells: pd.Series) -> bool:
    sample = _sample(cells)
    return not sample or mostly_numbers(sample)


def _are_doubtful_words(cells: pd.Series, sample: list[str]) -> bool:
    """Return whether a column of words needs tidying, or may have lost the code NA."""
    values = np.asarray(cells).tolist()
    distinct = set(values) if len(set(sample)) < len(sample) else values  # Whichever is quicker
    try:
        text = "\0".join(distinct)
    except TypeError:  # Some are missing.
        if _are_initials(sample):
            return True
        text = "\0".join([word for word in distinct if isinstance(word, str)])
    padded = any(pad in text and (pad + "\0" in text or "\0" + pad in text) for pad in " \t\n")
    return padded or text != _ordinary(text).strip()


def _ordinary(text: str) -> str:
    """Return text with ordinary spaces and line ends, and each accent joined to its letter."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    return text.replace("\r\n", "\n") if "\r" in text else text


def _tidy(cells: pd.Series) -> pd.Series:
    text = "\0".join(cells.fillna("").tolist())  # One long string is quicker than many short ones.
    return pd.Series([cell.strip() for cell in _ordinary(text).split("\0")], dtype="str")


def _are_initials(cells: list[str]) -> bool:
    return all(len(cell) == 2 and cell.isalpha() and cell.isupper() for cell in cells)


def _read_words(cells: pd.Series, na_is_missing: bool) -> pd.Series:
    """Return a column of words. Among codes such as EU and AS, NA is one more."""
    words = [word for word in cells.unique() if word not in MISSING]
    missing = MISSING - {"NA"} if _are_initials(words) and not na_is_missing else MISSING
    cells = cells.mask(cells.isin(missing))
    if {word.lower() for word in words} <= {"true", "false"} and not cells.hasnans:
        return cells.str.lower() == "true"
    return cells


def _adds_up(table: pd.DataFrame, layout: Layout) -> bool:
    """Return whether the row of totals holds the sum or the mean of some column, within 1%."""
    for label, cell in zip(table, layout.totals.cells if layout.totals else [], strict=False):
        if table[label].dtype.kind in "if" and mostly_numbers([cell]):
            for mark in ".,":
                total = read_numbers({"": pd.Series([cell])}, "", set(), mark)[""]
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
