"""Find a table among a file's lines: its separator, its header, and where its rows end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from statistics import median_low

from lessons_lib.data.dates import readings
from lessons_lib.data.reading.header import count_titles, is_header, is_like_the_rest, is_units
from lessons_lib.data.reading.lines import LINE, QUOTED_CELL, Bytes, Row, quote_line, rows_of
from lessons_lib.data.reading.numbers import MISSING_NUMBER, is_number, mostly_numbers
from lessons_lib.errors import LessonsError

SAMPLE_ROWS = 100
NO_SEPARATOR = "\x1f"  # Splits nothing, so that the file has one column.
_PREAMBLE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\"?sep=(.)\"?[,;]*\r?\n)?(?:(?:#[ #].*|#\r?)\n(?=#[ #\r\n]))*"
)
_MARKUP = re.compile(rb"\s*(?:<[!?]|<\w+[^>]*>\s*<|[\[{]\s*[\[{]|\{\s*\"|\[\s*[\r\n]|\{\\rtf|%PDF)")
_NOTE = re.compile(r"[*©†]|# |```|(data )?(sources?|notes?|quelle)\s*:", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


@dataclass
class Layout:
    separator: str
    names: list[str]  # "" for a column that has none
    width: int  # At least len(names): rows may end in spare separators.
    sample: list[list[str]]  # The first cells of each column
    start: int  # The rows of data are the bytes from start to end.
    end: int
    quoted: bool  # Whether text is in quotes, as R writes it
    indented: bool  # Whether spaces follow separators
    totals: Row | None = None  # A row after `end` that calls itself a total


def find_layout(data: Bytes, separator: str | None = None) -> Layout:
    """Return the layout of the table in UTF-8 text, or raise an error if there is none."""
    preamble = _PREAMBLE.match(data)
    assert preamble  # Every part of it is optional.
    if _MARKUP.match(data, preamble.end()):
        raise LessonsError(
            "It holds a web page, JSON or a document, not a table. Save the data as CSV."
        )
    separator = separator or (preamble[1] or b"").decode("latin-1")
    lines = _first_lines(data, preamble.end())
    separator = separator or _find_separator(lines)
    rows = _first_rows(data, separator, preamble.end())
    if not rows:
        raise LessonsError("It is empty. Save or download it again.")
    if _is_prose(rows):
        raise LessonsError("It holds sentences, not a table. Choose a CSV, TSV or .xlsx file.")

    numeric = _numeric_columns(rows)
    titles = count_titles(data, rows, numeric)
    header, *body = rows[titles:]
    quoted = _opens_quoted(data, header)
    if is_header(header, body, numeric):
        names, start = header.cells, header.end
        if len(body) > 1 and is_units(body[0], numeric, len(header.filled)):
            start = body.pop(0).end
    elif not titles and is_like_the_rest(header, body):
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
    if _have_row_names(data, body, len(names), separator, quoted):
        names = ["", *names]
    width = max(len(names), *(len(row.cells) for row in body))
    padded = [row.cells + [""] * (width - len(row.cells)) for row in body]
    sample = [list(column) for column in zip(*padded, strict=True)]
    indented = separator == " " or any(separator + " " in line for line in lines)
    return Layout(separator, names, width, sample, start, end, quoted, indented, totals)


def _first_rows(data: Bytes, separator: str, start: int) -> list[Row]:
    return list(islice((r for r in rows_of(data, separator, start) if any(r.cells)), SAMPLE_ROWS))


def _first_lines(data: Bytes, start: int) -> list[str]:
    """Return the first lines that hold anything, with each quoted cell emptied."""
    lines = islice(LINE.finditer(data, start), SAMPLE_ROWS)
    head = data[start : max((line.end() for line in lines), default=start)].decode("utf-8")
    unquoted = QUOTED_CELL.sub('""', head).replace("\r", "\n")
    return [line for line in unquoted.split("\n") if line.strip()]


def _find_separator(lines: list[str]) -> str:
    """Return the separator that splits the longest run of lines."""
    first_number = next((i for i, line in enumerate(lines[:20]) if is_number(line.strip())), 0)
    one_name = first_number > 0 and not re.search("[,;\t]", lines[first_number - 1])
    if one_name and mostly_numbers(lines[first_number:]):
        return NO_SEPARATOR  # Any comma is part of a number.

    def longest_run(separator: str) -> int:
        runs = groupby(separator in line for line in lines)
        return max((len(list(run)) for splits, run in runs if splits), default=0)

    # Commas also turn up in titles and numbers, so they yield to any rival that ties with them,
    # or that splits off names at the top and numbers at the bottom.
    best, rival = max("\t;|,", key=longest_run), max("\t;|", key=longest_run)
    if 2 * longest_run(rival) > longest_run(best):
        split = [line for line in lines if rival in line]
        if not re.search(r"\d", split[0]) and any(map(is_number, split[-1].split(rival))):
            return rival
    if longest_run(best) > 1 or (lines and best in lines[0]):
        return best
    return " " if _is_spaced(lines) else NO_SEPARATOR


def _is_spaced(lines: list[str]) -> bool:
    """Return whether spaces part the lines into even columns, of numbers or of R's quoted text."""
    rows = [line.split() for line in lines]
    if len({len(cells) for cells in rows[1:]}) != 1 or len(rows[1]) == 1:
        return False
    if all(any(readings(line)) for line in lines[1:]):
        return False  # 3 May 2020 is one cell.
    numbers = min(sum(map(is_number, cells)) for cells in rows[1:])
    return rows[0][0] == '""' or (len(rows[0]) == len(rows[1]) and numbers > (len(rows[1]) == 2))


def _is_prose(rows: list[Row]) -> bool:
    """Return whether the lines read as sentences and hold next to no numbers."""
    widths = [len(row.cells) for row in rows]
    even = median_low(widths) > 1 and widths.count(median_low(widths)) >= 0.75 * len(rows)
    if even and not rows[0].filled[-1].endswith((".", "!")):
        return False
    if 4 * sum(any(map(is_number, row.filled)) for row in rows) > len(rows):
        return False
    stops = sum(row.filled[-1][-1] in ".!?:" for row in rows)
    words = sum(len(cell.split()) for row in rows for cell in row.filled)
    return (3 * stops >= len(rows) and words > 2 * len(rows)) or (
        words >= 5 * len(rows) and not even
    )


def _numeric_columns(rows: list[Row]) -> list[int]:
    """Return the positions of the columns of numbers, judged well below any title."""
    width = median_low(len(row.filled) for row in rows)
    full = [row for row in rows if len(row.filled) >= width]
    lower = full[len(full) // 2 :][:12]
    columns = range(max(len(row.cells) for row in lower))
    return [column for column in columns if mostly_numbers(row.cell(column) for row in lower)]


def _have_row_names(data: Bytes, rows: list[Row], names: int, separator: str, quoted: bool) -> bool:
    """Return whether each row starts with a name that the header skips, as in R's write.table."""
    if any(len(row.cells) != names + 1 for row in rows) or not any(row.cells[-1] for row in rows):
        return False
    counted = all(row.cells[0] == str(number) for number, row in enumerate(rows, 1))
    # Between commas, a counted row with a cell too many may hold a decimal comma instead.
    return (counted and separator != ",") or (quoted and all(_opens_quoted(data, r) for r in rows))


def _opens_quoted(data: Bytes, row: Row) -> bool:
    return data[row.start] == ord('"')


def _last_lines(data: Bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Yield each line from the last back to byte `start`, with the byte at which it begins."""
    end = len(data)
    for size in (2**12, 2**17, len(data)):  # The first is nearly always enough.
        reach = max(start, end - size)
        for line in reversed(data[reach:end].splitlines(keepends=True)[reach > start :]):
            end -= len(line)
            yield end, line


def _find_end(
    data: Bytes, separator: str, start: int, header: Row, numeric: list[int]
) -> tuple[int, Row | None]:
    """Return the byte at which the rows of data end, and the row of totals there, if any."""
    width, left = len(header.filled), header.cells.index(header.filled[0])
    end = len(data)
    undecided = 0  # Lines that count as notes only if a note or an empty row turns up above them
    for position, line in _last_lines(data, start):
        if line.count(b'"') % 2 or undecided > 20:
            break  # An odd quotation mark may close a cell that has several lines.
        row = next(rows_of(line, separator, 0))
        if not row.filled:
            end, undecided = position, 0
            continue
        label = row.filled[0]
        if not undecided and _TOTAL.fullmatch(label) and any(map(is_number, row.filled)):
            return position, row._replace(start=position, end=end)
        wordy = not is_number(label) and label not in MISSING_NUMBER
        alone = wordy and len(row.filled) == 1 < width and row.cells.index(label) <= left
        unlike_a_row = (len(row.cells) == 1 or left in numeric) and (" " in label or width > 2)
        marked = _NOTE.match(label) and (alone or ":" in label or width == 1)
        if marked or (alone and unlike_a_row):
            end, undecided = position, 0
        elif alone or (wordy and len(row.cells) < width and b", " in line):
            undecided += 1
        else:
            break
    return end, None
