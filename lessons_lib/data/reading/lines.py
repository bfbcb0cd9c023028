"""Split text into rows of cells."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from statistics import mode
from typing import Literal, NamedTuple
from unicodedata import normalize

from lessons_lib.data.dates import readings
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import is_number

SAMPLE_ROWS = 100
MAX_COLUMNS = 30_000
COMMENT = re.compile(r'"?#(?!\S*[,;\t]| of )')  # But "#" and "# of rooms" can be names.
_ONE_COLUMN = "\x1f"  # A separator that splits nothing
_SPELLINGS = {"\r": "", "\xa0": " ", "\u202f": " ", "\ufeff": ""}
_LINE = re.compile(r".*\n")
_QUOTED = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"')


class Options(NamedTuple):
    header: list[int] | Literal[False] | None
    sep: str  # Empty until it is found
    decimal: str | None
    codes: Collection[int] = ()  # Columns that a workbook stores as text


class Row(NamedTuple):
    line: int  # As a spreadsheet counts: from 1, with a cell of several lines as one
    cells: list[str]
    filled: list[str]
    text: str
    is_prose: bool  # A comment, or a line whose separators have spaces after them

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return f"{self.line} ({self.text.strip().strip(',;')[:40]!r})"


def rows_of(text: str, sep: str, line: int = 1) -> Iterator[Row]:
    """Yield the rows of text that ends in a line break, with their cells stripped of spaces."""
    start, lines = 0, (last := match for match in _LINE.finditer(text))
    try:
        for typed in csv.reader((m[0] for m in lines), delimiter=sep, skipinitialspace=True):
            if len(typed) > MAX_COLUMNS:
                raise LessonsError(f"Line {line} has over {MAX_COLUMNS:,} columns. Keep fewer.")
            whole, cells = text[start : last.end()], tidy_cells(typed)
            if "\n" in "".join(typed):  # Only a strict reader minds a quote that is left open.
                next(csv.reader([whole], delimiter=sep, skipinitialspace=True, strict=True))
            spaced = sep != " " and whole.count(f"{sep} ") > "\0".join(cells).count(f"{sep} ")
            if sep == " " and whole[0] == "#":  # A comment may hold the names.
                cells = whole.lstrip("#").split()
            yield Row(line, cells, [*filter(None, cells)], whole, spaced or whole[0] == "#")
            start, line = last.end(), line + 1
    except csv.Error:
        raise LessonsError(
            f"Line {line} has a quotation mark that is never closed. Close or remove it."
        ) from None


def tidy_cells(cells: list[str]) -> list[str]:
    """Return the cells without padding, and with each accent joined to its letter."""
    return [cell.strip() if cell.isascii() else normalize("NFC", cell.strip()) for cell in cells]


def tidy(text: str, sep: str = "") -> tuple[str, str]:
    """Return the text with one kind of line end and space, and its separator."""
    if "\r" in text:  # Alone it ends a line, but before \n it adds nothing, even if doubled.
        text = re.sub(r"\r(?!\r?\n)", "\n", text)
    for odd, usual in _SPELLINGS.items():
        text = text.replace(odd, usual) if odd in text else text
    if stated := re.match(r'"?sep=(.)"?[,;]*(?=\n)', text):
        text, sep = text[stated.end() :], sep or stated[1]
    text += "" if text.endswith("\n") else "\n"
    if not sep and (sep := _find_separator(text)) == _ONE_COLUMN:
        top, *tail = text.rsplit("\n", SAMPLE_ROWS // 4)  # The top may be a long preamble.
        sep = _find_separator("\n".join([top.partition("\n")[0], *tail]))
    if sep == " ":
        text = re.sub(r"(?m)^ +| +$", "", text.replace("\t", " "))
    return text, sep


def _find_separator(text: str) -> str:
    """Return the separator that splits most of the first lines."""
    found = (line[0] for line in _LINE.finditer(text) if not COMMENT.match(line[0]))
    head = _QUOTED.sub('""', "".join(islice(found, SAMPLE_ROWS)))
    lines = [line.strip(" ") for line in head.split("\n") if line.strip()] or [""]
    bare = list(map(is_number, lines))
    if 2 * sum(bare) >= len(lines) and not re.search("[,;\t]", lines[max(bare.index(True) - 1, 0)]):
        return _ONE_COLUMN  # Any comma is part of a number.
    split = {sep: [line for line in lines if sep in line] for sep in "\t;|,"}
    best = max("\t;|", key=lambda sep: len(split[sep]))
    # Commas also turn up in titles and numbers, so they yield to a rival that splits the names.
    close = 2 * len(split[best]) > len(split[","]) and not re.search(r"\d", split[best][0])
    if len(split[best]) < len(split[","]) and not (
        close and any(map(is_number, split[best][-1].split(best)))
    ):
        best = ","
    if (best == "\t" or 2 * len(split[best]) <= len(lines)) and _is_spaced(lines):
        return " "
    return best if len(split[best]) > 1 or best in lines[0] else _ONE_COLUMN


def _is_spaced(lines: list[str]) -> bool:
    """Return whether spaces part the lines into even columns, of numbers or of R's quoted text."""
    width = mode(len(line.split()) for line in reversed(lines))
    top, *body = (line for line in lines if len(line.split()) == width)
    if width < 2 or 2 * len(body) + 1 < len(lines) or all(any(readings(x)) for x in body):
        return False  # 3 May 2020 is one cell.
    if "\t" in body[-1] and (top.count("\t") == body[-1].count("\t") or "\t" not in top):
        return bool(re.search(r"\d\.?  +[-\d]", body[-1]))  # Tabs are enough, but for this.
    figures = min(sum(map(is_number, line.split())) for line in body)
    if figures == 1 < width - 1 and not re.search(r'  |"', top + body[-1]):
        raise LessonsError(
            f"{body[-1][:40]!r} could be one value or {width}. Pass sep=' ' to split each line at "
            "its spaces, or sep=',' to keep it whole."
        )
    return figures > ("  " not in top + body[-1]) or top.startswith('"" "')
