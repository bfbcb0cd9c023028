"""Read a table from a CSV, TSV or Excel file, as people really save them."""

from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from lessons_lib.data.reading.lines import Bytes
from lessons_lib.data.reading.text import read_text_table
from lessons_lib.data.reading.workbook import read_workbook
from lessons_lib.errors import LessonsError

MAX_BYTES = 500_000_000


def read_table(
    path: str | Path, *, sheet: str | None = None, decimal: str | None = None
) -> pd.DataFrame:
    """Return the table in a CSV, TSV or .xlsx file. Dates, and codes such as 007, stay text.

    Titles, footnotes, empty rows and row numbers are left out. A file that can be read in two
    ways raises an error, which says when to give a `sheet` name or a `decimal` mark.
    """
    if decimal not in (None, ".", ","):
        raise LessonsError(f"decimal must be '.' or ',', not {decimal!r}.")
    file = Path(path).expanduser().absolute()
    try:
        return _read_file(file, sheet, decimal)
    except FileNotFoundError:
        raise LessonsError(f"There is no file {file}. Check its name and its folder.") from None
    except OSError as error:
        raise LessonsError(
            f"Cannot open {file}: {error.strerror}. Check its name, and close it in other programs."
        ) from None
    except LessonsError as error:
        raise LessonsError(f"Cannot read {file.name}. {error}") from None


def numbers(table: pd.DataFrame, column: str) -> pd.Series:
    """Return a column as numbers, or raise an error that names its first value that is not one.

    Missing values stay missing. Rows count from 1, below the header.
    """
    if column not in table:
        raise LessonsError(f"There is no column {column!r}. Choose one of {list(table.columns)}.")
    cells = table[column]
    if cells.dtype in ("int64", "float64") and not np.isinf(cells.to_numpy()).any():
        return cells
    values = cells.astype(int) if cells.dtype == bool else pd.to_numeric(cells, errors="coerce")
    strays = cells[cells.notna() & ~np.isfinite(values.astype(float))]
    if len(strays):
        label = strays.index[0]
        row = label + 1 if table.index.dtype.kind == "i" else label
        others = f" It is the first of {len(strays):,} such cells." if len(strays) > 1 else ""
        raise LessonsError(
            f"Column {column!r} should hold numbers, but row {row} holds {str(strays.iloc[0])!r}. "
            f"Correct that cell, or empty it.{others}"
        )
    return values


def _read_file(file: Path, sheet: str | None, decimal: str | None) -> pd.DataFrame:
    if file.is_dir():
        raise LessonsError("It is a folder. Name a file inside it.")
    size = file.stat().st_size
    if size > MAX_BYTES:
        raise LessonsError(
            f"It takes {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Keep fewer rows or columns."
        )
    if size <= 3:  # At most a byte-order mark
        raise LessonsError("It is empty. Save or download it again.")
    with file.open("rb") as stream, mmap(stream.fileno(), 0, access=ACCESS_READ) as raw:
        if raw[:4] == b"PK\x03\x04":
            return read_workbook(file, sheet, decimal, MAX_BYTES)
        if sheet is not None:
            raise LessonsError("It is not a workbook, so it has no sheets. Leave out sheet=.")
        text = _as_utf8(raw)
        return read_text_table(text, decimal, file=file if text is raw else None)


def _as_utf8(raw: mmap) -> Bytes:
    # Latin-1 accepts any bytes, which keeps Beautiful Soup from asking chardet for a guess.
    decoded = UnicodeDammit(cast(bytes, raw), user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.original_encoding == "latin-1":
        raise LessonsError(
            "It is not a table in UTF-8, UTF-16 or Windows-1252 text. Open it in the program "
            "that made it, and save it as CSV UTF-8 or as .xlsx with no password."
        )
    return raw if decoded.original_encoding == "utf-8" else text.encode()
