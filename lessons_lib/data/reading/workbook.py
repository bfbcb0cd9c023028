"""Read an Excel workbook by way of CSV text, so that both follow one set of rules."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from lessons_lib.data.reading.numbers import mark_shown
from lessons_lib.data.reading.text import read_text_table
from lessons_lib.errors import LessonsError

MAX_CELLS = 20_000_000
_STATED_CORNER = re.compile(rb'dimension ref="[A-Z\d]+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]+)(\d+)"[^>/]*>')


def read_workbook(file: Path, sheet: str | None, decimal: str | None, limit: int) -> pd.DataFrame:
    """Return the table on the named sheet, or on the only sheet that holds one."""
    try:
        _check_size(file, limit)
        with file.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in workbook.sheet_names:
            raise LessonsError(f"It has no sheet {sheet!r}. Choose one of {names}.")
        rows = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in ([sheet] if sheet else names)
        }
    except (BadZipFile, CalamineError, ZlibError):
        raise LessonsError("It is damaged. Download it again, or save it again as .xlsx.") from None
    best = max(map(_rank, rows.values()), default=0)
    chosen = [name for name in rows if _rank(rows[name]) == best]
    if not best:
        raise LessonsError("It is empty. Save or download it again.")
    if len(chosen) > 1:
        raise LessonsError(
            f"The sheets {chosen} each hold a table. Save the one you want as a file of its own, "
            f"or name it: read_table(path, sheet={chosen[0]!r})."
        )
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows[chosen[0]])
    return read_text_table(text.getvalue().encode(), decimal, separator=",")


def _check_size(file: Path, limit: int) -> None:
    """Raise an error unless the file is a workbook that will fit in memory once unpacked."""
    with ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise LessonsError(
                "It is a zip archive or a document, not an .xlsx workbook. Unpack it, or save "
                "the table as CSV or .xlsx."
            )
        if (size := sum(part.file_size for part in archive.infolist())) > limit:
            raise LessonsError(
                f"It unpacks to {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
                "Save it as CSV, or keep fewer rows or columns."
            )
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_extent(archive.read(name))


def _check_extent(sheet: bytes) -> None:
    """Raise an error for a far-off cell: reading sets memory aside for every cell up to it."""

    def column_number(letters: bytes) -> int:
        return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

    stated = _STATED_CORNER.search(sheet, 0, 5000)
    if stated and column_number(stated[1]) * int(stated[2]) <= MAX_CELLS:
        return
    last_rows = {cell[1]: int(cell[2]) for cell in _FILLED_CELL.finditer(sheet)}
    column, row = max(last_rows, key=column_number, default=b""), max(last_rows.values(), default=0)
    if column_number(column) * row > MAX_CELLS:
        raise LessonsError(
            f"A sheet reaches column {column.decode()} and row {row:,}, and the limit is "
            f"{MAX_CELLS:,} cells. Delete stray cells far from the table, or keep fewer rows."
        )


def _rank(rows: Sequence[Sequence[object]]) -> int:
    """Return how like a table a sheet is: 3 for rows with numbers, 2 words, 1 notes, 0 empty."""
    filled = [[cell for cell in row if cell != ""] for row in rows[:200]]
    wide = [cells for cells in filled if len(cells) > 1]
    if sum(any(isinstance(cell, int | float) for cell in cells) for cells in filled) > 1:
        return 3
    return 2 if len(wide) > 1 else int(any(filled))


def _as_text(cell: object) -> str:
    """Return a cell as a CSV file would hold it, with dates in ISO form."""
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if mark_shown(text) == "?" else text  # 1.2340 cannot mean thousands.
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
