"""Read a table from a CSV, TSV or Excel file, as people really save them."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from lessons_lib.data.reading.lines import Options
from lessons_lib.data.reading.text import Reading, read_text_table
from lessons_lib.data.reading.workbook import read_workbook
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import as_numbers

MAX_BYTES = 500_000_000
_MARKUP = re.compile(r"\s*(?:<[!?]|<\w+[^>]*>\s*<|[\[{]\s*[\[{]|\{\s*\"|\[\s*\n|\{\\rtf|%PDF)")


def read_table(
    path: str | Path,
    *,
    header: int | Sequence[int] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Return the table in a CSV, TSV or .xlsx file. Dates, and codes such as 007, stay text.

    One printed line names whatever is left out, such as titles, notes and totals. A file that can
    be read in two ways raises an error that names the option to give. `header` is the line of the
    column names, counting from 1; or several lines; or False if the columns have no names.
    """
    lines = [] if header is None or header is False else np.atleast_1d(header).tolist()
    if not all(isinstance(line, int) and line > 0 for line in lines):
        raise LessonsError(
            f"header must be a line number, counting from 1, or False for no names, not {header!r}."
        )
    if sep is not None and not (
        isinstance(sep, str) and len(sep.encode()) == 1 and sep not in '"\r\n'
    ):
        raise LessonsError(
            f"sep must be one character, such as ';', or ' ' for spaces, not {sep!r}."
        )
    if decimal not in (None, ".", ","):
        raise LessonsError(f"decimal must be '.' or ',', not {decimal!r}.")
    file = Path(path).expanduser().absolute()
    options = Options(False if header is False else lines or None, sep or "", decimal)
    try:
        table, left_out = _read_file(file, sheet, options)
    except FileNotFoundError:
        names = {other.name.casefold(): other.name for other in file.parent.glob("*.*")}
        close = get_close_matches(file.name.casefold(), names, 1)
        advice = f"Did you mean {names[close[0]]!r}?" if close else "Check its name and its folder."
        raise LessonsError(f"There is no file {file}. {advice}") from None
    except OSError as error:
        raise LessonsError(
            f"Cannot open {file}: {error.strerror}. Check its name, and close it in other programs."
        ) from None
    except LessonsError as error:
        raise LessonsError(f"Cannot read {file.name}. {error}") from None
    if left_out:
        table.attrs["left_out"] = f"Left out of {file.name}: {'; '.join(left_out)}."
        print(table.attrs["left_out"])
    return table


def numbers(table: pd.DataFrame, column: str, *, units: bool = False) -> pd.Series:
    """Return a column as numbers, or raise an error that names its first value that is not one.

    Missing values stay missing. Rows count from 1, below the header. With `units`, the same word
    after each number, as in 70.3 kg, is taken off.
    """
    if column not in table:
        raise LessonsError(f"There is no column {column!r}. Choose one of {list(table.columns)}.")
    cells = table[column]
    found = as_numbers(
        cells.astype(int) if cells.dtype == bool else cells, units=units, insist=True
    )
    assert found  # Insisting always gives a reading.
    strays = cells[found.strays | np.isinf(found.values.to_numpy(float, na_value=np.nan))]
    if len(strays):
        label = strays.index[0]
        row = label + 1 if table.index.dtype.kind == "i" else label
        others = f" It is the first of {len(strays):,} such cells." if len(strays) > 1 else ""
        raise LessonsError(
            f"Column {column!r} should hold numbers, but row {row} holds {str(strays.iloc[0])!r}. "
            f"Correct that cell, or empty it.{others}"
        )
    return found.values


def _read_file(file: Path, sheet: str | None, options: Options) -> Reading:
    if file.is_dir():
        raise LessonsError("It is a folder. Name a file inside it.")
    if (size := file.stat().st_size) > MAX_BYTES:
        raise LessonsError(
            f"It takes {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Keep fewer rows or columns."
        )
    raw = file.read_bytes()
    if len(raw) <= len(BOM_UTF8):
        raise LessonsError("It is empty. Save or download it again.")
    if raw.startswith(b"PK\x03\x04"):
        return read_workbook(file, sheet, options, MAX_BYTES)
    if sheet is not None:
        raise LessonsError("It is not a workbook, so it has no sheets. Leave out sheet=.")
    # Latin-1 accepts any bytes, which keeps Beautiful Soup from asking chardet for a guess.
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.original_encoding == "latin-1":
        raise LessonsError(
            "It is not a table in UTF-8, UTF-16 or Windows-1252 text. Open it in the program "
            "that made it, and save it as CSV UTF-8 or as .xlsx with no password."
        )
    if _MARKUP.match(text):
        raise LessonsError("It holds a web page, JSON or a document, not a table. Save it as CSV.")
    return read_text_table(text, options)
