"""Find a table among a file's lines: its separator, its header, and where its rows end."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from mmap import mmap
from statistics import median_low
from typing import NamedTuple

from lessons_lib.data.table_numbers import MISSING_NUMBER, is_number, mark_shown, mostly_numbers
from lessons_lib.errors import LessonsError

Bytes = bytes | mmap

SAMPLE_ROWS = 100
NO_SEPARATOR = "\x1f"  # Splits nothing, so that the file has one column.
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_PREAMBLE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\"?sep=(.)\"?[,;]*\r?\n)?(?:(?:#[ #].*|#\r?)\n(?=#[ #\r\n]))*"
)
_MARKUP = re.compile(rb"\s*(?:<[!?]|<\w+[^>]*>\s*<|[\[{]\s*[\[{]|\{\s*\"|\[\s*[\r\n]|\{\\rtf|%PDF)")
_QUOTED_CELL = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"')
_NOTE = re.compile(r"[*©†]|# |```|(data )?(sources?|notes?|quelle)\s*:", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


class Row(NamedTuple):
    cells: list[str]
    filled: list[str]  # The cells that are not empty
    start: int
    end: int


@dataclass
class Layout:
    separator: str
    names: list[str]  # "" for a column that has none
    width: int  # At least len(names): rows may end in spare separators.
    sample: list[list[str]]  # The first cells of each column
    start: int  # The rows of data are the bytes from start to end.
    end: int
    quoted: bool  # Whether text is in quotes, as R writes it
    totals: Row | None = None  # A row after `end` that calls itself a total


def rows_of(data: Bytes, separator: str, start: int, strict: bool = False) -> Iterator[Row]:
    """Yield the rows from byte `start` on, with their cells stripped of spaces."""
    end = start

    def lines() -> Iterator[str]:
        nonlocal end
        while match := _LINE.match(data, end):
            end = match.end()
            yield match[0].decode("utf-8").replace("\xa0", " ").replace("\u202f", " ")

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
            stripped = list(map(str.strip, cells))
            yield Row(stripped, list(filter(None, stripped)), start, end)
            start = end
    except csv.Error:
        raise LessonsError(
            f"{quote_line(data, start)} has a quotation mark that is never closed, or a cell too "
            "long for a table. Close or remove it."
        ) from None


def quote_line(data: Bytes, start: int) -> str:
    """Return the number and the opening of the line at byte `start`, to begin a message."""
    text = data[start : start + 200].splitlines()[0].decode("utf-8", "ignore")
    return f"Line {len((data[:start] + b'.').splitlines())} ({text[:60]!r})"


def find_layout(data: Bytes, separator: str | None = None) -> Layout:
    """Return the layout of the table in UTF-8 text, or raise an error if there is none."""
    preamble = _PREAMBLE.match(data)
    assert preamble  # Every part of it is optional.
    if _MARKUP.match(data, preamble.end()):
        raise LessonsError(
            "It holds a web page, JSON or a document, not a table. Save the data as CSV."
        )
    separator = separator or (preamble[1] or b"").decode("latin-1")
    separator = separator or _find_separator(data, preamble.end())
    rows = _first_rows(data, separator, preamble.end())
    if not rows:
        raise LessonsError("It is empty. Save or download it again.")
    if _is_prose(rows):
        raise LessonsError("It holds sentences, not a table. Choose a CSV, TSV or .xlsx file.")

    numeric = _numeric_columns(rows)
    titles = _count_titles(data, rows, numeric)
    header, *body = rows[titles:]
    quoted = data[header.start : header.start + 1] == b'"'
    if _is_header(header, body, numeric):
        names, start = header.cells, header.end
    elif not titles and _is_like_the_rest(header, body):
        names, start, body = [""] * len(header.cells), header.start, rows
    else:
        raise LessonsError(
            f"{quote_line(data, header.start)} could be column names or a row of data. Put a line "
            "of names above the data, with a letter in each name."
        )
    end, totals = _find_end(data, separator, start, header, numeric)
    body = [row for row in body if row.start < end]
    if not body:
        raise LessonsError(
            f"{quote_line(data, header.start)} has no rows of data below it. Save or download the "
            "whole table."
        )
    if quoted and all(_has_row_name(data, row, len(names)) for row in body):
        names = ["", *names]
    width = max(len(names), *(len(row.cells) for row in body))
    padded = [row.cells + [""] * (width - len(row.cells)) for row in body]
    sample = [list(column) for column in zip(*padded, strict=True)]
    return Layout(separator, names, width, sample, start, end, quoted, totals)


def _first_rows(data: Bytes, separator: str, start: int) -> list[Row]:
    return list(islice((r for r in rows_of(data, separator, start) if any(r.cells)), SAMPLE_ROWS))


def _find_separator(data: Bytes, start: int) -> str:
    """Return the separator that splits most lines in a row. A comma loses ties: 1,5;2,5."""
    head = b"\n".join(data[start : start + 2**14].splitlines()[:SAMPLE_ROWS])
    if head.count(b"\n") < 5:  # The table may be very wide.
        head = b"\n".join(data[start : start + 2**20].splitlines()[:SAMPLE_ROWS])
    unquoted = _QUOTED_CELL.sub('""', head.decode("utf-8", "ignore"))
    lines = [line for line in unquoted.split("\n") if line.strip()]

    def longest_run(separator: str) -> int:
        runs = groupby(separator in line for line in lines)
        return max((len(list(run)) for splits, run in runs if splits), default=0)

    best, rival = max("\t;|,", key=longest_run), max("\t;|", key=longest_run)
    split = [line.split(rival) for line in lines if rival in line]
    if 2 * longest_run(rival) > longest_run(best) and not re.search(r"\d", "".join(split[0])):
        best = rival if any(map(is_number, split[-1])) else best  # A title may hold a comma too.
    named = next((i for i, line in enumerate(lines[:20]) if is_number(line.strip())), 0)
    lone_numbers = named and "," not in lines[named - 1] and mostly_numbers(lines[named:])
    if longest_run(best) >= min(2, len(lines)) and not (best == "," and lone_numbers):
        return best
    spaced = [line.split() for line in lines[1:-1] or lines[1:]]
    widths = set(map(len, spaced))
    if len(widths) == 1 and min(widths) > 1 and not lone_numbers:
        numbers = min(sum(map(is_number, cells)) for cells in spaced)
        names = len(lines[0].split())
        if lines[0].startswith('""') or (numbers > 1 and names == min(widths)):
            return " "
    return best if lines and best in lines[0] and not lone_numbers else NO_SEPARATOR


def _is_prose(rows: list[Row]) -> bool:
    """Return whether the lines are wordy, hold next to no numbers, and form no even columns."""
    widths = [len(row.cells) for row in rows]
    even = median_low(widths) > 1 and widths.count(median_low(widths)) >= 0.75 * len(rows)
    if even or 4 * sum(any(map(is_number, row.cells)) for row in rows) > len(rows):
        return False
    return sum(len(cell.split()) for row in rows for cell in row.cells) >= 5 * len(rows)


def _numeric_columns(rows: list[Row]) -> list[int]:
    """Return the positions of the columns of numbers, judged well below any title."""
    width = median_low(len(row.filled) for row in rows)
    full = [row.cells for row in rows if len(row.filled) >= width]
    lower = full[len(full) // 2 :][:12]
    return [
        column
        for column in range(max(map(len, lower)))
        if mostly_numbers(cells[column] for cells in lower if column < len(cells))
    ]


def _count_titles(data: Bytes, rows: list[Row], numeric: list[int]) -> int:
    """Return how many rows stand above the header."""
    width = median_low(len(row.filled) for row in rows[len(rows) // 2 :])
    fullest = max(len(row.filled) for row in rows)

    def names_all(index: int) -> bool:
        row, below = rows[index], rows[index + 1 :]
        words = [cell for cell in row.filled if cell not in MISSING_NUMBER]
        over_numbers = [row.cells[i] for i in numeric if i < len(row.cells) and row.cells[i]]
        return (
            len(set(words)) >= width - (not row.cells[0])
            and bool(below)
            and not MISSING_NUMBER.intersection(over_numbers)
            and (not any(map(is_number, words)) or _are_numbered(row, below))
        )

    def is_title(index: int) -> bool:
        row, following = rows[index : index + 2]
        size = len(row.filled) + (not row.cells[0] and len(row.cells) > 1 and bool(row.cells[1]))
        if size == 1 < max(width, len(following.filled)) or 2 * size < width:
            return True
        if not names_all(index + 1):
            return False
        numbers = sum(map(is_number, row.cells))
        if numbers == 1 or (numbers and not _are_numbered(row, rows[index + 2 :])):
            return True
        spaced = [b", " in data[r.start : r.end] for r in (row, following)] == [True, False]
        wider = len(following.filled)
        if not numeric:
            return fullest > 1 and spaced and len(row.cells) != len(following.cells)
        return size < wider or (wider > 1 and (spaced or len(row.cells) > len(following.cells)))

    # Notes in any shape may stand above an empty row, if names follow it.
    first = 0
    for index in range(1, len(rows) - 1):
        above, row, below = rows[index - 1 : index + 2]
        if numeric and above.end < row.start and row.end == below.start and names_all(index):
            like_data = sum(
                len(r.filled) >= width and not names_all(i) for i, r in enumerate(rows[:index])
            )
            if 2 * like_data <= index and (
                index > 1 or len(row.filled) > 1 or mostly_numbers(below.cells)
            ):
                first = index
                break
    return next((i for i in range(first, len(rows) - 1) if not is_title(i)), len(rows) - 1)


def _are_numbered(row: Row, below: list[Row]) -> bool:
    """Return whether a row's numbers are names: years above other values, or even steps."""
    columns = [i for i, cell in enumerate(row.cells) if is_number(cell)]
    if not all(row.cells[i].isdecimal() and len(row.cells[i]) < 10 for i in columns):
        return False
    values = [int(row.cells[i]) for i in columns]
    steps = {b - a for a, b in pairwise(values)}
    beneath = [r.cells[i] for r in below[:5] for i in columns if i < len(r.cells)]
    if all(map(is_year, values)) and len(set(values)) == len(values):
        return not all(cell.isdecimal() and is_year(float(cell)) for cell in beneath)
    if len(values) > 1 and values == list(range(len(values))):
        return len(values) > 2 or any(map(mark_shown, beneath))
    return len(values) > 2 and len(steps) == 1 and min(steps) > 0 and any(map(mark_shown, beneath))


def is_year(number: float) -> bool:
    """Return whether a whole number looks like a year."""
    return 1800 <= number <= 2100


def _is_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Return whether a row holds names rather than data."""
    if not any(map(is_number, row.cells)) or _are_numbered(row, below):
        return True
    over_numbers = {row.cells[i] for i in numeric if i < len(row.cells)} - MISSING_NUMBER
    return not is_number(row.filled[0]) and not all(map(is_number, over_numbers))


def _is_like_the_rest(row: Row, below: list[Row]) -> bool:
    """Return whether each cell is a number, or has a digit as dates do, or recurs below."""
    return all(
        cell in MISSING_NUMBER
        or re.search(r"\d", cell)
        or any(cell in other.cells[i : i + 1] for other in below)
        for i, cell in enumerate(row.cells)
    )


def _has_row_name(data: Bytes, row: Row, names: int) -> bool:
    """Return whether a row starts with a quoted name that the header skips, as in write.table."""
    return len(row.cells) == names + 1 and data[row.start : row.start + 1] == b'"'


def _find_end(
    data: Bytes, separator: str, start: int, header: Row, numeric: list[int]
) -> tuple[int, Row | None]:
    """Return the byte at which the rows of data end, and the row of totals there, if any."""
    width, left = len(header.filled), header.cells.index(header.filled[0])
    end = position = len(data)
    notes = 0  # Sparse lines that count as notes only if an empty row turns up above them
    while position > start and notes < 20:
        reach = max(start, position - 2**16)
        window = data[reach:position].rstrip(b"\r\n")
        line_start = reach + max(window.rfind(b"\n"), window.rfind(b"\r")) + 1 if window else reach
        line = window[line_start - reach :]
        if line.count(b'"') % 2 or (line_start == reach > start and window):
            break  # Perhaps the end of a cell that has several lines
        row = next(rows_of(line, separator, 0), Row([], [], 0, 0))
        gap_below = data[line_start + len(line) : position] not in (b"", b"\n", b"\r", b"\r\n")
        if gap_below or not row.filled:
            end, notes = position, 0
        position = line_start
        if not row.filled:
            end = line_start
            continue
        label = row.filled[0]
        if not notes and _TOTAL.fullmatch(label) and any(map(is_number, row.cells)):
            return line_start, row._replace(start=line_start, end=end)
        wordy = not is_number(label) and label not in MISSING_NUMBER
        alone = len(row.filled) == 1 < width and wordy and row.cells.index(label) <= left
        if _NOTE.match(label) and (alone or ":" in label or width == 1):
            end, notes = line_start, 0
        elif alone and not notes and " " in label and (len(row.cells) == 1 or left in numeric):
            end = line_start
        elif alone or (wordy and len(row.filled) < width and b", " in line):
            notes += 1
        else:
            break
    return end, None
