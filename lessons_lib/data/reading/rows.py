"""Have pandas read a table's rows, and find the rows that are empty or broken."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.data.reading.layout import Layout
from lessons_lib.data.reading.lines import QUOTED_CELL, Bytes, quote_line, rows_of
from lessons_lib.errors import LessonsError


def parse_rows(data: Bytes, layout: Layout, file: Path | None, **options: Any) -> pd.DataFrame:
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


def check_quotation_marks(data: Bytes, layout: Layout) -> None:
    """Raise an error if a quotation mark that was never closed has swallowed some rows."""
    inside = rf"[^\r\n{re.escape(layout.separator)}]"
    well_quoted = rf'(?:[^"]++|(?<!{inside})"(?:[^"]++|"")*+"(?!{inside}))*+'
    if not re.compile(well_quoted.encode()).fullmatch(data, layout.start, layout.end):
        _check_rows(data, layout)


def has_row_of_gaps(table: pd.DataFrame) -> bool:
    """Return whether some row has no value at all."""
    kinds = [dtype.kind for dtype in table.dtypes]
    if {"i", "b"} & set(kinds):
        return False
    rows = np.arange(len(table))
    for position in np.argsort(kinds)[::-1]:  # Text is slowest.
        rows = rows[pd.isna(np.asarray(table[position])[rows])] if len(rows) else rows
    return len(rows) > 0


def without_empty_rows(data: Bytes, layout: Layout) -> bytes:
    """Return the bytes up to the end of the rows, less the rows that hold only separators."""
    blanks = rf'(?:[ \t{re.escape(layout.separator)}]|"")+(?![^\r\n])'
    # Quoted cells are matched too, so that none of their lines is taken for a row.
    pattern = re.compile(f"\n{blanks}|\r{blanks}|{QUOTED_CELL.pattern}".encode())
    found = pattern.finditer(data, max(layout.start - 1, 0), layout.end)
    cuts = [0, *(at for row in found if row[0][:1] != b'"' for at in row.span()), layout.end]
    return b"".join(data[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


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
