"""Find the names of the columns, just above the body."""

import re
from collections.abc import Iterator
from itertools import accumulate, count, islice, pairwise
from typing import Literal

from lessons_lib.data.reading.lines import COMMENT, SAMPLE_ROWS, Row
from lessons_lib.data.reading.shape import Shape, has_figure, kind_of
from lessons_lib.errors import LessonsError

_UNIT = re.compile(r"[(\[].*[)\]]|[%°$€£].?|[kcmµ]?[gmsl](/\w+|[23²³])?|USD|EUR|GBP|in \w+|years")
_RESPONSE = {"Response", "Open-Ended Response"}  # In place of a blank, in SurveyMonkey's row 2


def find_header(
    filled: Iterator[Row], given: list[int] | Literal[False] | None
) -> tuple[Shape, list[Row], int]:
    """Return the body's shape, the rows that name its columns, and the last line above it."""
    comments: list[Row] = []
    for row in filled:  # Of the comments at the top, only the last may hold the names.
        comments = [*comments[-1:], row]
        if row.line >= min(given) if given else not COMMENT.match(row.text):
            break
    if not (rows := [*comments, *islice(filled, SAMPLE_ROWS)]):
        raise LessonsError("It is empty. Save or download it again.")
    if given:
        header = [row for row in rows if row.line in given]
        rows = [row for row in rows if row.line > max(given)]
        if len(header) < len(set(given)) or not rows:
            raise LessonsError("header= must give a line with names on it, and data below it.")
        return Shape(rows), header, max(given)
    shape = Shape(rows)
    if given is False:
        full = [row for row in rows if 2 * len(row.cells) > shape.width + (shape.width > 1)]
        return shape, [], next(filter(shape.fits, full), full[0]).line - 1
    return shape, *_names_above(shape)


def _names_above(shape: Shape) -> tuple[list[Row], int]:
    wide = [row for row in shape.rows if _spans(row, shape) or _are_units(shape, row)]
    top = _above_figures(shape, wide) if shape.figures else _above_words(shape, wide)
    if not top or (shape.fits(top[-1]) and not shape.could_be_names(top[-1])):
        return [], _above_bare_rows(shape, top[0] if top else next(filter(shape.fits, wide)))
    block = [top.pop()]  # The rows that stand together above the body, up to a gap or a title
    while top:
        upper, lower = top.pop(), block[0]
        is_second = _are_units(shape, lower) or _RESPONSE & {*lower.filled}
        apart, is_title = upper.line + 1 < lower.line and not is_second, _is_title(upper, lower)
        if not (apart or is_title):
            block.insert(0, upper)
            continue
        # Rows as wide as the names could be the names, or a list of details that they belong to.
        rival = (top and not apart and not upper.is_prose) if is_title else apart
        if rival and len(upper.filled) == len(lower.filled) > 1 and not shape.standing_out(lower):
            raise _either(upper, lower)
        break
    named = {i for row in block for i, cell in enumerate(row.cells) if cell}
    rows = [block[0], *(row for row in block[1:] if not _are_units(shape, row))]
    whole = [row for row in rows if len({*row.filled} - _RESPONSE) == len(named)]
    if len(whole) > 1 and shape.width < 3 and "?" not in whole[1].text:
        if not shape.standing_out(whole[-1]):  # A title could fill so few cells.
            raise _either(*whole[-2:])
        whole = whole[-1:]
    return whole[:1] or block[:2], block[-1].line


def join_names(header: list[Row]) -> list[str]:
    """Return a name for each column. A name in an upper row spans the blanks to its right."""
    columns = range(max(len(row.cells) for row in header))
    *upper, lowest = (list(map(row.cell, columns)) for row in header)
    spread = [_spread_right(cells) for cells in upper]
    lowest = ["" if upper and cell in _RESPONSE else cell for cell in lowest]
    names = [" ".join(dict.fromkeys(parts)) for parts in zip(*spread, lowest, strict=True)]
    names = [re.sub(r"^'(.+)'$|^# (?!of )", r"\1", " ".join(name.split())) for name in names]
    return [name * any(row.cell(i) for row in header) for i, name in enumerate(names)]


def _spread_right(cells: list[str]) -> Iterator[str]:
    return accumulate(cells, lambda left, cell: cell or left)


def distinct(names: list[str]) -> list[str]:
    """Return the names, with a number in place of a blank and after a repeat."""
    labels: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        label = stem = name or f"column_{position}"
        suffixes = count(2)
        while label in labels or (label != name and label in names):
            label = f"{stem}_{next(suffixes)}"
        labels[label] = None
    return list(labels)


def _above_figures(shape: Shape, wide: list[Row]) -> list[Row]:
    """Return the rows above a body with figures, which may begin with gaps or remarks for them."""
    full = [row for row in wide if shape.fits(row) and len(row.filled) >= shape.width]
    runs = (a for a, b in pairwise(full) if b.line <= a.line + 2 and not shape.could_be_names(a))
    start = next(runs, shape.rows[-1])
    top = [row for row in wide if row.line < start.line]
    top = [row for row in top if not COMMENT.match(row.text) or len(row.cells) == len(start.cells)]
    while len(top) > 1 and not all(_is_title(row, top[-1]) for row in top[:-1]):
        row, words = top[-1], shape.words(top[-1])
        is_data = shape.is_remark(row) if words else bool(row.cell(0) or not start.cell(0))
        if shape.fits(row):
            is_data = bool(words) or not shape.could_be_names(row)
        above = top[-2]
        if shape.fits(above) and not shape.could_be_names(above) and above.line + 1 == row.line:
            is_data |= len(above.filled) >= len(row.filled)
        if not is_data or _are_units(shape, row):
            break
        top.pop()
    return top


def _above_words(shape: Shape, wide: list[Row]) -> list[Row]:
    """Return the rows above a body of words: up to the first that is not set apart as a title."""
    listed = len(shape.rows[0].cells) == 1 < len(wide) and all(row.is_prose for row in wide)
    if listed and not shape.standing_out(wide[0]):  # Name, above Smith, John
        raise LessonsError(
            f"Line {shape.rows[0]} could be a title, or the name of one column. Pass "
            f"header={wide[0].line} for a title, or sep=';' to keep each line whole."
        )
    stops = sum(row.filled[-1][-1] in ".!?:" and len(row.text.split()) > 2 for row in shape.rows)
    if 2 * stops > len(shape.rows) and (shape.width < 2 or shape.rows[0].is_prose):
        raise LessonsError("It holds sentences, not a table. Choose another, or pass header=1.")
    for row, later in pairwise(wide):
        if not later.cell(0) and all(other.cell(0) for other in shape.below(later)):
            return wide[: wide.index(later) + 1]
        if len(row.cells) >= len(later.cells) and not COMMENT.match(row.text):
            short = len(row.filled) + (not row.cell(0)) < shape.width
            if not (short or _is_title(row, later) or later.line > row.line + 1):
                return [row]
            if shape.standing_out(row) > shape.standing_out(later):
                return [row]
            if not shape.standing_out(later):
                raise _either(row, later)
    return wide[-1:]


def _spans(row: Row, shape: Shape) -> bool:
    """Return whether a row is wide enough for names. A first column of row names needs none."""
    return len(row.filled) > 1 or shape.width <= 1 + bool(row.cell(1))


def _is_title(row: Row, later: Row) -> bool:
    """Return whether a row is a title or a detail, such as Year,2021, beside a later one."""
    loose = row.is_prose and not later.is_prose
    return loose or (len(row.filled) < 3 and (has_figure(row) or len(row.cells) < len(later.cells)))


def _are_units(shape: Shape, row: Row) -> bool:
    cells = [row.cell(column) for column in shape.figures if row.cell(column)]
    return not shape.fits(row) and 2 * len([*filter(_UNIT.fullmatch, cells)]) >= len(cells) > 0


def _either(row: Row, later: Row) -> LessonsError:
    return LessonsError(
        f"Line {row} could be a title or the column names, and so could line {later}. Pass the "
        f"line of the names, such as header={later.line}, or header=False if there are none."
    )


def _above_bare_rows(shape: Shape, first: Row) -> int:
    """Return the last line above a body with no names, or raise an error if it may have some."""
    seen = {cell for row in shape.below(first) for cell in row.cells}
    alike = all(kind_of(c) != "word" or re.search(r"\d", c) or c in seen for c in first.cells)
    if not alike or any(r.line < first.line and not COMMENT.match(r.text) for r in shape.rows):
        raise LessonsError(
            f"Line {first} could be column names or a row of data. Pass header={first.line} if it "
            "is names, or header=False if the columns have none."
        )
    return first.line - 1
