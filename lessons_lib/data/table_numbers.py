"""Turn a column of text into numbers, however people spelt them."""

import re
from collections import Counter
from collections.abc import Iterable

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
    shown = {name: {c: mark_shown(c) for c in set(cells)} for name, cells in columns.items()}
    tally = Counter(mark for marks in shown.values() for mark in marks.values())
    file_marks = known_marks | tally.keys() & {".", ","}
    if separator == "," and not decimal:
        # Decimal commas are rare between commas, so one "1,5" does not outweigh "118,491".
        decimal = "," if file_marks == {","} and tally[","] > bool(tally["?"]) else "."
    read = {}
    for name, cells in columns.items():
        if any(map(_CODE.fullmatch, shown[name])) and "," not in shown[name].values():
            read[name] = cells.mask(cells.isin(MISSING))
            continue
        marks = {decimal} if decimal else set(shown[name].values()) & {".", ","} or file_marks
        unclear = [cell for cell, mark in shown[name].items() if mark == "?"]
        if not marks and separator != ";" and all("." in cell for cell in unclear):
            marks = {"."}
        if unclear and len(marks) != 1:
            row = int(cells.isin(unclear).argmax())
            raise LessonsError(
                f"Column {name!r} holds {cells.iloc[row]!r} in row {row + 1}, and nothing settles "
                "whether that mark sets off decimals or thousands. Save the table as .xlsx, or "
                "give the decimal mark: read_table(path, decimal=',') or decimal='.'."
            )
        usual = min(marks, default=".")
        cell_marks = {
            cell: usual if decimal or mark in ("", "?") else mark
            for cell, mark in shown[name].items()
        }
        read[name] = _convert(cells, _plain_spellings(cell_marks))
    return read


def _plain_spellings(cell_marks: dict[str, str]) -> dict[str, str]:
    """Return Python's spelling of each cell that is a number in the column's unit."""
    found = {}
    for cell, mark in cell_marks.items():
        signed = _BRACKETED.sub(r"-\1\2", cell) if cell.endswith(")") else cell
        if match := _NUMBER[mark].fullmatch(signed):
            sign, before, late_sign, whole, rest, after = match.groups("")
            minus = "-" if (sign + late_sign).strip("+") else ""
            digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
            found[cell] = minus + digits + rest.replace(",", "."), before + after
    unit = max(
        units := Counter(u for _, u in found.values() if u), key=units.__getitem__, default=""
    )
    if unit == "%" and any(not u and float(plain) for plain, u in found.values()):
        unit = ""  # Beside 12%, a bare 0.5 could be a share or a percentage.
    return {cell: plain for cell, (plain, u) in found.items() if u in ("", unit)}


def _convert(cells: pd.Series, plain: dict[str, str]) -> pd.Series:
    """Return the cells as numbers if none is a stray or would lose a digit, and else as text."""
    positions, distinct = pd.factorize(cells)
    spelt = [None if cell in MISSING_NUMBER else plain.get(cell, cell) for cell in distinct]
    whole = [int(cell) for cell in plain.values() if re.fullmatch(r"-?\d{1,400}", cell)]
    largest = max(map(abs, whole), default=0)
    others = set(distinct) - plain.keys() - MISSING_NUMBER - {"inf", "-inf", "Inf", "-Inf"}
    values: pd.Series
    if len(whole) == len(spelt) and largest < 2**63:
        values = pd.Series([int(plain[cell]) for cell in distinct])
    elif not others and largest <= LARGEST_EXACT_FLOAT:
        values = pd.Series([float(cell) if cell else np.nan for cell in spelt])
    else:
        values = pd.Series(spelt, dtype="str")
    return values.take(positions).set_axis(cells.index)
