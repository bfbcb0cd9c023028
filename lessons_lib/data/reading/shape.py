"""The shape that a table's rows share, and how a row can differ from it."""

import re
from functools import lru_cache
from statistics import median_low

from lessons_lib.data.reading.lines import Row
from lessons_lib.modeling.number_columns import NUMBER_GAPS, is_number

YEAR = re.compile(r"(18|19|20)\d\d")
_DATE = re.compile(r"\d+[-/.:]\d[-\d/.:TZ+ ]*")
_SLIP = re.compile(r"(?i)[-–—*]+|[<>~≤≥].+|#\S+[!?]|n\.?/?[ad]\.?|absent|none|missing|unknown")


@lru_cache(4096)
def kind_of(cell: str) -> str:
    """Return "number", "date", "word", or "" for a gap or what people type in place of a number."""
    if cell in NUMBER_GAPS or _SLIP.fullmatch(cell):
        return ""
    return "number" if is_number(cell) else "date" if _DATE.fullmatch(cell) else "word"


def has_figure(row: Row) -> bool:
    return any(kind_of(cell) in ("number", "date") for cell in row.filled)


def _look(word: str) -> tuple[bool, bool, bool]:
    return word[0].islower(), "@" in word, any(map(str.isdigit, word))


class Shape:
    """How many cells the body's rows fill, and which columns hold figures: numbers or dates."""

    def __init__(self, rows: list[Row]) -> None:
        wide = [row for row in rows if len(row.filled) > 1]
        wide = wide if len(wide) > 1 or 2 * len(wide) >= len(rows) else rows
        marked = [i for i, row in enumerate(wide) if has_figure(row)] or range(len(wide))
        lower = wide[marked[len(marked) // 2] :][:30]  # Well below any title
        self.rows, self.figures = rows, dict[int, str]()
        for column in range(max(len(row.cells) for row in lower)):
            kinds = [kind for row in lower if (kind := kind_of(row.cell(column)))]
            for kind in ("date", "number"):
                if kinds and 2 * kinds.count(kind) >= len(kinds) + (lower[0] is wide[0]):
                    self.figures[column] = kind
        self.width = median_low(len(row.filled) for row in [*filter(self.fits, lower)] or lower)

    def below(self, row: Row) -> list[Row]:
        return [other for other in self.rows if other.line > row.line][:30]

    def fits(self, row: Row) -> bool:
        """Return whether a row has a figure where the body has them."""
        return any(kind_of(row.cell(column)) == kind for column, kind in self.figures.items())

    def words(self, row: Row) -> set[str]:
        """Return what a row has where the body has figures, apart from those and gaps."""
        cells = ((row.cell(column), kind) for column, kind in self.figures.items())
        return {cell for cell, kind in cells if kind_of(cell) not in ("", kind)}

    def could_be_names(self, row: Row) -> bool:
        """Return whether a row differs from the body as a header would."""
        if not self.fits(row):
            return bool(self.words(row)) if self.figures else not has_figure(row)
        numbers = {i: cell for i, cell in enumerate(row.cells) if is_number(cell)}
        beneath = [other.cell(i) for other in self.below(row)[:5] for i in numbers]
        cells = list(numbers.values())
        years = 0 < len({*filter(YEAR.fullmatch, cells)}) == len(cells)
        years = years and not any(map(YEAR.fullmatch, beneath)) and any(beneath)
        counted = cells == list(map(str, range(max(len(cells), 3 - ("." in "".join(beneath))))))
        return years or counted or (bool(self.words(row)) and kind_of(row.filled[0]) == "word")

    def is_remark(self, row: Row) -> bool:
        """Return whether a row is data with remarks for its figures, as Ann,York,ill is."""
        remarks = all(map(str.islower, self.words(row))) and row.filled[0][0].isupper()
        return bool(self.figures) and remarks and not self.standing_out(row)

    def standing_out(self, row: Row) -> int:
        """Return in how many columns of words a row is unlike all that follows, as names are."""
        count, below = 0, [*filter(self.fits, self.below(row))] or self.below(row)[-9:]
        for column, cell in enumerate(row.cells):
            beneath = [other.cell(column) for other in below if other.cell(column)]
            if cell and beneath and column not in self.figures and cell not in beneath:
                is_category = 3 * len(set(beneath)) <= len(beneath)
                count += is_category or (
                    _look(cell) not in (looks := {*map(_look, beneath)}) and len(looks) == 1
                )
        return count
