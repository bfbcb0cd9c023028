"""Read a table from a CSV, TSV or Excel file, as people really save them."""

import io
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from lessons_lib.errors import LessonsError


def read_table(path: str | Path) -> pd.DataFrame:
    """Return the table in a CSV, TSV or .xlsx file. Dates and codes such as 007 stay text."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise LessonsError(f"There is no file {file}. Check its name and its folder.")
    raw = file.read_bytes()
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    separator = max(",;\t", key=text[:10_000].count)
    return pd.read_csv(io.StringIO(text), sep=separator).rename(columns=str.strip)


def numbers(table: pd.DataFrame, column: str) -> pd.Series:
    """Return a column as numbers, or raise an error that names the first value that is not one."""
    cells = table[column]
    values = pd.to_numeric(cells, errors="coerce")
    strays = cells[values.isna() & cells.notna()]
    if len(strays):
        raise LessonsError(
            f"Column {column!r} should hold numbers, but row {strays.index[0] + 1} holds "
            f"{strays.iloc[0]!r}. Correct that cell, or empty it."
        )
    return values
