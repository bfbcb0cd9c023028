"""Read an Excel workbook by way of CSV text, so that both follow one set of rules."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from lessons_lib.data.reading.lines import Options
from lessons_lib.data.reading.text import Reading, read_text_table
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import mark_shown

MAX_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
_FORMULA = re.compile(
    rb'c r="(\w+)"([^>/]*)><(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?'
)
_ABOUT = re.compile(r"(?i)about|note|read ?me|info|meta|code ?book|dictionary|legend|key|source")


def read_workbook(file: Path, sheet: str | None, options: Options, limit: int) -> Reading:
    """Return the table on the named sheet or the only likely one, and what was left out."""
    with _refusing_damage():
        parts, stale = _unpack(file, limit)
        with file.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in workbook.sheet_names:
            raise LessonsError(f"It has no sheet {sheet!r}. Choose one of {names}.")
        sheets = {}
        for name in [sheet] if sheet else names:
            _check_extent(name, parts[name])
            sheets[name] = workbook.get_sheet_by_name(name, load_merged_cells=True)
    ranks = {name: _rank(name, sheets[name].to_python(nrows=200)) for name in sheets}
    chosen = [name for name in ranks if ranks[name] == max(ranks.values()) > 0]
    if not chosen:
        raise LessonsError("It is empty. Save or download it again.")
    if len(chosen) > 1:
        raise LessonsError(
            f"The sheets {chosen} each hold a table. Save the one you want as a file of its own, "
            f"or name it: read_table(path, sheet={chosen[0]!r})."
        )
    for formula in _FORMULA.finditer(parts[chosen[0]]) if b"f>" in parts[chosen[0]] else ():
        if (stale and formula[3] == b"0") or not (formula[3] or b'"str"' in formula[2]):
            raise LessonsError(
                f"Cell {formula[1].decode()} holds a formula that was never calculated. Open the "
                "workbook in a spreadsheet program, and save it again."
            )
    rows: list[Any] = sheets[chosen[0]].to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheets[chosen[0]].merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if any(cell != "" for cell in row):
                row[left : left + 1] = rows[top][left : left + 1]
    columns = enumerate(zip(*rows, strict=True), 1)
    used = [i for i, cells in columns if any(cell not in ("", " ") for cell in cells)]
    rows = [row[: used[-1]] for row in rows] if used else []
    codes = [i for i, column in enumerate(zip(*rows, strict=True)) if _are_codes(column)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    table, left_out = read_text_table(text.getvalue(), options._replace(sep=",", codes=codes))
    others = [
        name for name in workbook.sheet_names if name != chosen[0] and ranks.get(name, not sheet)
    ]
    return table, left_out + [f"the sheet {name!r}" for name in others]


def every_sheet(file: Path, limit: int) -> dict[str, list[Any]]:
    """Return the rows of each sheet as they are stored, under the same limits of size."""
    with _refusing_damage(), file.open("rb") as stream:
        for name, part in _unpack(file, limit)[0].items():
            _check_extent(name, part)
        workbook = CalamineWorkbook.from_filelike(stream)
        names = workbook.sheet_names
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, CalamineError, KeyError, ParseError, ZlibError):
        raise LessonsError("It is damaged. Download it again, or save it again as .xlsx.") from None


def _unpack(file: Path, limit: int) -> tuple[dict[str, bytes], bool]:
    """Return each sheet's XML, and whether the program that wrote it left formulas to Excel."""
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
        book, links = archive.read("xl/workbook.xml"), archive.read("xl/_rels/workbook.xml.rels")
        paths = {link.get("Id"): link.attrib["Target"] for link in fromstring(links)}
        parts = {
            sheet.attrib["name"]: archive.read("xl/" + re.sub("^/?xl/", "", paths[link]))
            for sheet in fromstring(book).iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link
        }
    return parts, b'fullCalcOnLoad="1"' in book


def _check_extent(name: str, sheet: bytes) -> None:
    """Raise an error for a far-off cell: reading sets memory aside for every cell up to it."""
    last_rows = {cell[1]: cell[2] for cell in _FILLED_CELL.finditer(sheet)}
    column = max(last_rows, key=lambda letters: (len(letters), letters), default=b"")
    row = max(map(int, last_rows.values()), default=0)
    cells = row * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))
    if cells > min(MAX_CELLS, 500_000 + len(sheet)):  # A filled cell takes some 30 bytes.
        raise LessonsError(
            f"The sheet {name!r} reaches column {column.decode()} and row {row:,}. Delete stray "
            f"cells far from the table, even spaces, and keep within {MAX_CELLS:,} cells."
        )


def _rank(name: str, rows: Sequence[Sequence[object]]) -> int:
    """Return how like a table a sheet is: 2 for a table, 1 for notes, 0 if it is empty."""
    filled = [[cell for cell in row if cell != ""] for row in rows]
    if sum(any(isinstance(cell, int | float) for cell in cells) for cells in filled) > 1:
        return 2
    is_table = sum(len(cells) > 1 for cells in filled) > 1 and not _ABOUT.match(name)
    return 2 if is_table else int(any(filled))


def _are_codes(cells: Sequence[object]) -> bool:
    """Return whether cells stored as text would change as numbers, as 250.10 beside 250.1 does."""
    typed = [c for c in cells if isinstance(c, str) and re.fullmatch(r"\d+([.E]\d+)?", c)]
    decimals = [cell.partition(".")[2] for cell in typed]
    padded = any(part.endswith("0") for part in decimals) and len(set(map(len, decimals))) > 1
    return padded or any("E" in cell for cell in typed)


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
