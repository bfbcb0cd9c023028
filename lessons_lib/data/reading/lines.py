"""A few lines of a file as rows of cells, each with its place among the bytes."""

import csv
import re
from collections.abc import Iterator
from mmap import mmap
from typing import NamedTuple

from lessons_lib.errors import LessonsError

Bytes = bytes | mmap

LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
QUOTED_CELL = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"')


class Row(NamedTuple):
    cells: list[str]
    filled: list[str]  # The cells that are not empty
    start: int
    end: int

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def rows_of(data: Bytes, separator: str, start: int, strict: bool = False) -> Iterator[Row]:
    """Yield the rows from byte `start` on, with their cells stripped of spaces."""
    end = start

    def lines() -> Iterator[str]:
        nonlocal end
        while match := LINE.match(data, end):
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
