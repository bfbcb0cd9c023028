"""Rows of text to and from the files that a teacher opens in a spreadsheet program."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lessons_lib.errors import LessonsError

Rows = list[list[str]]
MOST_BYTES = 200_000_000
_FORMULA = re.compile(r"\s*[=+@-](?![\d.,]*\Z)")


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """A CSV file in UTF-8, with the mark by which Excel knows that. No cell can be a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([f"'{c}" if _FORMULA.match(c) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def number_text(number: float | None) -> str:
    """Points as a cell has them. None is an empty cell."""
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")


def number_in(cell: str) -> float | None:
    """The points in a cell, with a decimal point or comma. None if it holds anything else."""
    is_number = re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", cell.strip(), re.ASCII)
    return float(cell.replace(",", ".")) if is_number else None


def read_sheets(path: Path) -> dict[str, Rows]:
    """Each sheet of a workbook, or a CSV file as one sheet, with every cell as text."""
    if not path.is_file():
        raise LessonsError(f"There is no file {path}. Check its name.")
    if path.stat().st_size > MOST_BYTES:
        raise LessonsError(f"{path} is over {MOST_BYTES // 10**6} MB. Is it the right file?")
    content = path.read_bytes()
    try:
        if not content.startswith(b"PK\x03\x04"):
            return {"": _text_rows(content)}
        from lessons_lib.data.reading.workbook import every_sheet

        sheets = every_sheet(path, MOST_BYTES)
        return {name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}
    except (LessonsError, csv.Error) as error:
        raise LessonsError(f"Cannot read {path}. {error}") from None


def _text_rows(content: bytes) -> Rows:
    from bs4 import UnicodeDammit

    from lessons_lib.data.reading.lines import tidy

    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text, separator = tidy(decoded.unicode_markup or "")
    csv.field_size_limit(MOST_BYTES)  # Moodle's worksheet holds any text that was handed in.
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
