"""Turn a column of text into numbers, however people spelt them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib.data.reading.words import MISSING, Words
from lessons_lib.errors import LessonsError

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
        rf"(?=\D*\d)[-−+]?(?:(?P<before>{_UNIT}) ?)?[-−]?"
        rf"(?:\d*|{grouped})(?:[{mark}]\d*)?(?:(?<=[\d.])[eE][-+]?\d+)?(?: ?(?P<after>{_UNIT}))?"
    )
    for mark, grouped in _GROUPED.items()
}
_BRACKETED = re.compile(r"(\D?) ?\(([^-+]+)\)")
_TO_PYTHON = {
    ".": str.maketrans("−(", "--", ", '’)"),
    ",": str.maketrans("−(,", "--.", ". '’)"),
}
_ALL_ONES = bytes.maketrans(b"23456789", b"11111111")


def is_number(cell: str) -> bool:
    """Return whether a cell is a number under either decimal mark."""
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Return whether at least half of the cells that hold anything hold numbers."""
    filled = [cell for cell in cells if cell not in MISSING_NUMBER]
    # Brackets mean a loss only beside other numbers. Alone, they may be labels or standard errors.
    count = sum(is_number(_signed(cell)) for cell in filled)
    return 2 * count >= len(filled) and any(map(is_number, filled))


def _signed(cell: str) -> str:
    """Return an accountant's (300) as -300."""
    return _BRACKETED.sub(r"-\1\2", cell) if cell.endswith(")") else cell


def is_numeric(column: Words) -> bool:
    """Return whether fifty cells from all through a column are mostly numbers, or it has none."""

    def spread(positions: NDArray[np.integer]) -> list[str]:
        picked = (column.words[i] for i in positions[:: len(positions) // 50 + 1])
        return [word for word in picked if word not in MISSING_NUMBER]

    sample = spread(column.positions)
    if len(sample) <= 10:
        filled = np.array([word not in MISSING_NUMBER for word in column.words])
        sample = spread(column.positions[filled[column.positions]])
    return not sample or mostly_numbers(sample)


def mark_shown(cell: str) -> str:
    """Return the decimal mark that a cell proves: "." or ",", "?" for 1,234, or else ""."""
    if "." not in cell and "," not in cell:
        return ""
    marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(_signed(cell))]
    return "?" if len(marks) == 2 else "".join(marks)


def first_mark(cells: Iterable[str]) -> str:
    """Return the first decimal mark that one of the cells proves, or else an empty string."""
    return next((mark for mark in map(mark_shown, cells) if mark in (".", ",")), "")


class _Column:
    """A column's words, and their forms.

    $4,095 and $2,073 both have the form $1,011. A million cells have only dozens of forms, so each
    form is judged once.
    """

    def __init__(self, name: str, cells: Words) -> None:
        self.name, self.cells = name, cells
        ones = "\0".join(cells.words).encode().translate(_ALL_ONES)
        forms = ones.replace(b"10", b"11").replace(b"10", b"11").decode().split("\0")
        self._form_of, forms_found = pd.factorize(np.array(forms, object))
        rows = np.bincount(self._form_of[cells.positions])
        self.forms: dict[str, int] = dict(zip(forms_found, rows, strict=True))

    def having(self, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Return which of the words have a form that passes the test."""
        return np.array(list(map(test, self.forms)))[self._form_of]

    def holds_codes(self) -> bool:
        return any(map(_CODE.fullmatch, self.forms)) and "," not in "".join(self.forms)


def read_numbers(
    columns: dict[str, Words], separator: str, known_marks: set[str], decimal: str | None
) -> dict[str, pd.Series]:
    """Return columns of mostly numbers as numbers, or as text if they hold codes or strays.

    `known_marks` are the decimal marks that the file's other columns have shown.
    """
    studied = {name: _Column(name, cells) for name, cells in columns.items()}
    numeric = {name: column for name, column in studied.items() if not column.holds_codes()}
    shown = {mark_shown(form) for column in numeric.values() for form in column.forms}
    file_marks = known_marks | (shown & {".", ","})
    if separator == "," and not decimal:
        # Decimal commas are rare between commas, so "1,5" alone does not outweigh "118,491".
        commas = file_marks == {","} and sum(map(_count_commas, numeric.values())) > ("?" in shown)
        decimal = "," if commas else "."

    def read(name: str) -> pd.Series:
        if name not in numeric:
            return columns[name].as_text(na_is_a_gap=True)
        column = numeric[name]
        usual = decimal or _column_mark(column, file_marks, separator)
        marks = {form: decimal or first_mark([form]) or usual for form in column.forms}
        return _convert(column, marks)

    return {name: read(name) for name in columns}


def _count_commas(column: _Column) -> int:
    """Return how many different values prove a decimal comma."""
    proving = column.having(lambda form: mark_shown(form) == ",")
    return len(set(compress(column.cells.words, proving)))


def _column_mark(column: _Column, file_marks: set[str], separator: str) -> str:
    """Return the decimal mark by which to read a column's 1,234, or raise an error if unsure."""
    unclear = [form for form in column.forms if mark_shown(form) == "?"]
    marks = (set(map(mark_shown, column.forms)) & {".", ","}) or file_marks
    if len(marks) == 1 or not unclear:
        return min(marks, default=".")
    counts = any(len(form) == 3 and form.isdigit() for form in column.forms)  # 536 beside 118,491
    if not marks and separator != ";" and (counts or "." in unclear[0]):
        return "."
    positions = column.cells.positions
    row = int(column.having(unclear.__contains__)[positions].argmax())
    cell = column.cells.words[positions[row]]
    raise LessonsError(
        f"Column {column.name!r} holds {cell!r} in row {row + 1}, and "
        "nothing settles whether that mark sets off decimals or thousands. Save the table as "
        ".xlsx, or give the decimal mark: read_table(path, decimal=',') or decimal='.'."
    )


def _numbers_in_one_unit(column: _Column, marks: dict[str, str]) -> tuple[list[str], str]:
    """Return the forms that are numbers in the column's commonest unit or in none, and the unit."""
    units, tally = {}, Counter[str]()
    for form, mark in marks.items():
        if (match := _NUMBER[mark].fullmatch(_signed(form))) and not all(match.groups()):
            units[form] = match["before"] or match["after"] or ""
            tally[units[form]] += column.forms[form]
    unit = max(filter(None, tally), key=tally.__getitem__, default="")
    if unit == "%" and any("1" in form for form in units if not units[form]):
        unit = ""  # Beside 12%, a bare 0.5 could be a share or a percentage.
    return [form for form in units if units[form] in ("", unit)], unit


def _convert(column: _Column, marks: dict[str, str]) -> pd.Series:
    """Return the cells as numbers if none is a stray or would lose a digit, and else as text."""
    forms, unit = _numbers_in_one_unit(column, marks)
    spelt = np.array(column.cells.words, object)
    whole = True
    for mark in {marks[form] for form in forms}:
        chosen = column.having({form for form in forms if marks[form] == mark}.__contains__)
        text = "\0".join(spelt[chosen].tolist()).replace(unit, "").translate(_TO_PYTHON[mark])
        spelt[chosen] = text.replace("--", "-").replace("+-", "-").split("\0")
        whole &= not any(sign in text for sign in ".eE")
    spelt[column.having(MISSING_NUMBER.__contains__)] = np.nan
    others = column.forms.keys() - set(forms)
    long = column.having(lambda form: whole and len(form) > 15 and form not in others)
    largest = max((abs(int(cell[:99])) for cell in spelt[long]), default=0)
    strays = others - MISSING_NUMBER - {"inf", "-inf", "Inf", "-Inf"}
    if whole and not others and largest < 2**63:
        spelt = spelt.astype(np.int64)
    elif not strays and largest <= LARGEST_EXACT_FLOAT:
        spelt = spelt.astype(float)
    return column.cells.column(spelt)
