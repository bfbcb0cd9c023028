"""Tell a table's row of names from the titles above it, and from the units and data below it."""

import re
from itertools import filterfalse, pairwise
from statistics import median_low

from lessons_lib.data.reading.lines import Bytes, Row, quote_line
from lessons_lib.data.reading.numbers import MISSING_NUMBER, is_number, mark_shown
from lessons_lib.errors import LessonsError


def count_titles(data: Bytes, rows: list[Row], numeric: list[int]) -> int:
    """Return how many rows stand above the header."""
    width = median_low(len(row.filled) for row in rows[len(rows) // 2 :])

    def could_be_names(index: int) -> bool:
        row, below = rows[index], rows[index + 1 :]
        left = row.cells.index(row.filled[0])  # Row numbers have no name.
        over_numbers = {row.cell(column) for column in numeric if column >= left}
        return (
            bool(below)
            and len(set(row.filled)) + bool(left) >= width
            and not over_numbers & MISSING_NUMBER
            and (not any(map(is_number, row.filled)) or _are_numbered(row, below))
        )

    def ends_a_preface(index: int) -> bool:
        """Return whether names follow an empty row, and little above them looks like data."""
        above, row, below = rows[index - 1 : index + 2]
        if not (numeric and above.end < row.start and row.end == below.start):
            return False
        like_data = (len(rows[i].filled) >= width and not could_be_names(i) for i in range(index))
        return could_be_names(index) and 2 * sum(like_data) < index

    def has_spaced_comma(row: Row) -> bool:
        """Return whether a space follows a comma that parts two cells, as in a sentence."""
        return data[row.start : row.end].count(b", ") > sum(cell.count(", ") for cell in row.cells)

    def could_be_one_column(index: int) -> bool:
        """Return whether the rows right below could each be one value, such as Smith, John."""
        below = rows[index + 1 :]
        return (
            width > 1
            and rows[index].end == below[0].start
            and all(has_spaced_comma(row) for row in below if len(row.cells) > 1)
            and not _stands_out(below[0], below[1:])
        )

    def is_title_over_words(index: int) -> bool:
        """Any full row of words could be names, so a title must be set off from what follows."""
        row, below, *rest = rows[index:]
        sentence = has_spaced_comma(row) and not has_spaced_comma(below)
        if sentence and len(row.cells) != len(below.cells):
            return True
        gap_below = row.end < below.start and below.end == rest[0].start
        if width > 4 or not (sentence or gap_below):  # No title fills five cells.
            return False
        if _stands_out(below, rest):
            return True
        if _stands_out(row, [below, *rest]):
            return False
        raise LessonsError(
            f"{quote_line(data, row.start)} could be a title or the column names. Delete a title. "
            "After names, leave no empty row, and no space after a comma."
        )

    def is_title(index: int) -> bool:
        row, below = rows[index : index + 2]
        size = len(row.filled) + (not row.cell(0) and bool(row.cell(1)))
        if len(row.cells) == 1 and not numeric and could_be_one_column(index):
            raise LessonsError(
                f"{quote_line(data, row.start)} could be a title, or the name of one column whose "
                "values hold commas. Delete the title, or put quotation marks round each value."
            )
        if size == 1 < max(width, len(below.filled)) or 2 * size < width:
            return True
        if not could_be_names(index + 1):
            return False
        numbers = sum(map(is_number, row.filled))
        if numbers == 1 or (numbers and not _are_numbered(row, rows[index + 2 :])):
            return True
        if not numeric:
            return is_title_over_words(index)
        sentence = has_spaced_comma(row) and not has_spaced_comma(below)
        return sentence or size < len(below.filled) or len(row.cells) > len(below.cells)

    last = len(rows) - 1
    first = next(filter(ends_a_preface, range(1, last)), 0)
    return next(filterfalse(is_title, range(first, last)), last)


def _stands_out(row: Row, below: list[Row]) -> bool:
    """Return whether some word of a row is unlike all those beneath it, as a name would be."""

    def look(cell: str) -> tuple[bool, bool, bool]:
        return cell[0].islower(), "@" in cell, any(map(str.isdigit, cell))

    for column, cell in enumerate(row.cells):
        beneath = [other.cell(column) for other in below if other.cell(column)]
        if cell and beneath:
            looks = set(map(look, beneath))
            not_a_category = 4 * len(set(beneath)) <= len(beneath) and cell not in beneath
            if not_a_category or (len(looks) == 1 and look(cell) not in looks):
                return True
    return False


def is_units(row: Row, numeric: list[int], width: int) -> bool:
    """Return whether a row has words above numbers only: several, or such as (kg) and -."""
    units = list(filter(None, map(row.cell, numeric)))
    if units != row.filled or any(unit in MISSING_NUMBER or is_number(unit) for unit in units):
        return False
    return 1 < len(units) < width or (width > 1 and all(unit[0] in "([-" for unit in units))


def _are_numbered(row: Row, below: list[Row]) -> bool:
    """Return whether a row's numbers are names: years above other values, or even steps."""
    columns = [i for i, cell in enumerate(row.cells) if is_number(cell)]
    if not all(row.cells[i].isdecimal() and len(row.cells[i]) < 10 for i in columns):
        return False
    values = [int(row.cells[i]) for i in columns]
    steps = {b - a for a, b in pairwise(values)}
    beneath = [other.cell(i) for other in below[:5] for i in columns]
    if all(map(is_year, values)) and len(set(values)) == len(values):
        return not all(cell.isdecimal() and is_year(float(cell)) for cell in beneath)
    if len(values) > 1 and values == list(range(len(values))):
        return len(values) > 2 or any(map(mark_shown, beneath))
    return len(values) > 2 and len(steps) == 1 and min(steps) > 0 and any(map(mark_shown, beneath))


def is_year(number: float) -> bool:
    """Return whether a whole number looks like a year."""
    return 1800 <= number <= 2100


def is_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Return whether a row holds names rather than data."""
    if not any(map(is_number, row.cells)) or _are_numbered(row, below):
        return True
    over_numbers = set(map(row.cell, numeric)) - MISSING_NUMBER
    return not is_number(row.filled[0]) and not all(map(is_number, over_numbers))


def is_like_the_rest(row: Row, below: list[Row]) -> bool:
    """Return whether each cell is a number, or has a digit as dates do, or recurs below."""
    return all(
        cell in MISSING_NUMBER
        or re.search(r"\d", cell)
        or any(cell == other.cell(i) for other in below)
        for i, cell in enumerate(row.cells)
    )
