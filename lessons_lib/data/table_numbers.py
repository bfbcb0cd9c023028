"""Turn a column of text into numbers, however people spelt them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from lessons_lib.errors import LessonsError

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
MISSING_NUMBER = MISSING | {".", "..", "?"}
LARGEST_EXACT_FLOAT = 2**53

_CODE = re.compile(r"0\d+(\.\d+)?")
_UNIT = r"[$€£¥₹₩₽₺₪%]|(?:US|R)\$|Rs\.?"
_GROUPED = {
    ".": r"[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}",  # 1,234,567 or 12,34,567
    ",": r"[1-9]\d{0,2}(?:[. '’]\d{3})+",
}
_NUMBER = {
    mark: re.compile(
        rf"(?=\D*\d)(?P<sign>[-−+]?)(?:(?P<before>{_UNIT}) ?)?(?P<late_sign>[-−]?)"
        rf"(?P<whole>\d*|{grouped})(?P<rest>(?:[{mark}]\d*)?(?:(?<=[\d.])[eE][-+]?\d+)?)"
        rf"(?: ?(?P<after>{_UNIT}))?"
    )
    for mark, grouped in _GROUPED.items()
}
_NO_GROUPING = str.maketrans("", "", ",. '’")
_BRACKETED = re.compile(r"(\D?) ?\(([^-+]+)\)")


def is_number(cell: str) -> bool:
    """Return whether a cell is a number under either decimal mark."""
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Return whether at least half of the cells that hold anything hold numbers."""
    verdicts = [is_number(cell) for cell in cells if cell not in MISSING_NUMBER]
    return 2 * sum(verdicts) >= len(verdicts) > 0


def mark_shown(cell: str) -> str:
    """Return the decimal mark that a cell proves: "." or ",", "?" for 1,234, or else ""."""
    if "." not in cell and "," not in cell:
        return ""
    marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
    return "?" if len(marks) == 2 else "".join(marks)


def first_mark(cells: Iterable[str]) -> str:
    """Return the first decimal mark that one of the cells proves, or else an empty string."""
    return next((mark for mark in map(mark_shown, cells) if mark in (".", ",")), "")


def read_numbers(
    columns: dict[str, pd.Series], separator: str, known_marks: set[str], decimal: str | None
) -> dict[str, pd.Series]:
    """Return columns of mostly numbers as numbers, or as text if they hold codes or strays.

    `known_marks` are the decimal marks that the file's other columns have shown.
    """
    read = {name: cells.mask(cells.isin(MISSING)) for name, cells in columns.items()}
    distinct = {name: cells.unique().tolist() for name, cells in columns.items()}
    shown = {
        name: dict(zip(cells, map(mark_shown, cells), strict=True))
        for name, cells in distinct.items()
        if not any(map(_CODE.fullmatch, cells)) or any("," in cell for cell in cells)
    }
    tally = Counter(chain.from_iterable(marks.values() for marks in shown.values()))
    file_marks = known_marks | (tally.keys() & {".", ","})
    if separator == "," and not decimal:
        # Decimal commas are rare between commas, so one "1,5" does not outweigh "118,491".
        decimal = "," if file_marks == {","} and tally[","] > min(tally["?"], 1) else "."
    for name, marks in shown.items():
        usual = decimal or _column_mark(columns[name], marks, file_marks, separator)
        for cell, mark in marks.items():
            marks[cell] = usual if decimal or mark in ("", "?") else mark
        read[name] = _convert(columns[name], _plain_spellings(marks))
    return read


def _column_mark(
    cells: pd.Series, shown: dict[str, str], file_marks: set[str], separator: str
) -> str:
    """Return the decimal mark by which to read a column's 1,234, or raise an error if unsure."""
    unclear = [cell for cell, mark in shown.items() if mark == "?"]
    marks = (set(shown.values()) & {".", ","}) or file_marks
    if len(marks) == 1 or not unclear:
        return min(marks, default=".")
    counts = any(len(cell) == 3 and cell.isdigit() for cell in shown)  # 536 beside 118,491
    if not marks and separator != ";" and (counts or "." in unclear[0]):
        return "."
    row = int(cells.isin(unclear).argmax())
    raise LessonsError(
        f"Column {cells.name!r} holds {cells.iloc[row]!r} in row {row + 1}, and nothing settles "
        "whether that mark sets off decimals or thousands. Save the table as .xlsx, or give the "
        "decimal mark: read_table(path, decimal=',') or decimal='.'."
    )


def _plain_spellings(marks: dict[str, str]) -> dict[str, str]:
    """Return Python's spelling of each cell that is a number in the column's unit."""
    plain, units = {}, {}
    for cell, mark in marks.items():
        signed = _BRACKETED.sub(r"-\1\2", cell) if cell.endswith(")") else cell
        if match := _NUMBER[mark].fullmatch(signed):
            sign, before, late_sign, whole, rest, after = match.groups("")
            minus = "-" if (sign + late_sign).strip("+") else ""
            plain[cell] = minus + whole.translate(_NO_GROUPING) + rest.replace(",", ".")
            units[cell] = before + after
    tally = Counter(filter(None, units.values()))
    unit = max(tally, key=tally.__getitem__, default="")
    if unit == "%" and any(float(plain[cell]) for cell in plain if not units[cell]):
        unit = ""  # Beside 12%, a bare 0.5 could be a share or a percentage.
    return {cell: plain[cell] for cell in plain if units[cell] in ("", unit)} if tally else plain


def _convert(cells: pd.Series, plain: dict[str, str]) -> pd.Series:
    """Return the cells as numbers if none is a stray or would lose a digit, and else as text."""
    positions, uniques = pd.factorize(cells)
    distinct = uniques.tolist()
    spelt = [None if cell in MISSING_NUMBER else plain.get(cell, cell) for cell in distinct]
    all_whole = all(cell.lstrip("-").isdigit() for cell in plain.values())
    whole = [int(cell[:99]) for cell in plain.values()] if all_whole else []
    largest = max(map(abs, whole), default=0)
    strays = set(distinct) - plain.keys() - MISSING_NUMBER - {"inf", "-inf", "Inf", "-Inf"}
    values: pd.Series
    if len(whole) == len(spelt) and largest < 2**63:
        values = pd.Series([int(plain[cell]) for cell in distinct])
    elif not strays and largest <= LARGEST_EXACT_FLOAT:
        values = pd.Series([float(cell) if cell else np.nan for cell in spelt])
    else:
        values = pd.Series(spelt, dtype="str")
    return values.take(positions).set_axis(cells.index)
