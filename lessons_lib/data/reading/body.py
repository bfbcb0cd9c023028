"""Have pandas read the lines below the header."""

import io
import re
import warnings
from collections import Counter
from functools import cached_property
from typing import Any

import pandas as pd

from lessons_lib.data.reading.lines import Options, Row, rows_of
from lessons_lib.modeling.number_columns import NUMBER_GAPS, marks_in

_CODE = r"0\d++(?:\.\d+)?"


class Body:
    """`cells`, by line, has columns of plain numbers as numbers, and all else as it was typed."""

    cells: pd.DataFrame

    def __init__(self, text: str, options: Options, above: int, sample: list[list[str]]) -> None:
        self.text, self.sep, self.above, self.named = text, options.sep, above, len(sample)
        self.marks = sum(map(marks_in, sample), Counter[str]())
        commas = options.decimal == "," if options.decimal else "," in self.marks
        self.mark = "," if commas and self.sep != "," else "."
        number = re.compile(rf"[-+]?(?!0\d)\d*[{self.mark}]?\d*([eE][-+]?\d+)?")
        plain = {i for i, c in enumerate(sample) if all(map(number.fullmatch, {*c} - NUMBER_GAPS))}
        try:
            self._read(plain := plain - {*options.codes}, self.named)
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            self._read(plain, max(len(row.cells) for row in rows_of(text, self.sep)))
        lost = self._lost_codes({*range(self.named)} - plain)

        def is_misread(i: int) -> bool:
            """Whether a column that began plainly has words, lost digits or an unclear mark."""
            column = self.cells[i]
            if column.dtype not in ("int64", "float64") or (lost and column.isin(lost).any()):
                return True
            unclear = (self.sep == ";" or commas) and self.mark not in marks_in(sample[i])
            return column.dtype == "float64" and bool(unclear or column.abs().max() >= 2**53)

        if misread := set(filter(is_misread, plain)):
            self._read(plain - misread, self.cells.shape[1])
        self._last_line, self.left_out = self.cells.index[-1], list[str]()
        bare = self.cells[self.cells[0].isna()].isna().all(axis=1)
        self._drop([line for line in bare.index[bare] if not self.row(line).filled])  # Not NA,NA

    def row(self, line: int) -> Row:
        return next(rows_of(self._texts[line - 1] + "\n", self.sep, line))

    def leave_out(self, rows: list[Row], reason: str) -> None:
        """Drop these rows, and add a phrase that quotes each, or the first and last of many."""
        if len(rows) > 4:
            self.left_out.append(f"{len(rows):,} lines from {rows[0]} to {rows[-1]}, {reason}")
        elif rows:
            quoted = ", ".join(map(str, rows))
            self.left_out.append(f"line{'s' * (len(rows) > 1)} {quoted}, {reason}")
        self._drop([row.line for row in rows if row.line > self.above])

    def _lost_codes(self, as_typed: set[int]) -> set[float]:
        """Return what codes such as 007 became, apart from those in columns that are `as_typed`."""
        text = self.text if self.above else "\n" + self.text
        sep, found = re.escape(self.sep), Counter[str]()
        for lead in filter(text.__contains__, {self.sep, "\n", " ", '"'}):
            end = '"' if lead in '" ' else ""  # "1,007" ends in a quotation mark, and is no code.
            found.update(re.findall(rf"{re.escape(lead)}({_CODE})(?= *[{sep}\n{end}])", text))
        for i in as_typed if found else ():
            if self.cells[i].head(1000).isin(found).any():
                found.subtract(filter(found.__contains__, self.cells[i].tolist()))
        return set(map(float, +found))

    def _drop(self, lines: list[int]) -> None:
        if lines:  # Only they may have had gaps or decimals.
            kept = self.cells.drop(lines)
            whole = [i for i, c in kept.select_dtypes("float").items() if (c == c.round()).all()]
            self.cells = kept.astype(dict.fromkeys(whole, "int64"))

    def _read(self, plain: set[int], width: int) -> None:
        columns = range(max(width, self.named) + 1)  # A spare column shows long rows.
        gaps: Any = {i: NUMBER_GAPS if i in plain else [""] for i in columns}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            warnings.simplefilter("error", pd.errors.ParserWarning)  # It warns of lost cells.
            self.cells = pd.read_csv(
                io.BytesIO(self.text.encode()), sep=self.sep, skiprows=self.above, names=columns,
                dtype={i: object for i in range(self.named) if i not in plain} or None,
                index_col=False, skipinitialspace=True, skip_blank_lines=False, decimal=self.mark,
                keep_default_na=False, na_values=gaps,
            )  # fmt: skip
        self.cells.index += self.above + 1

    @cached_property
    def _texts(self) -> list[str]:
        if self.text.count("\n") > self._last_line:  # Some cells hold line breaks.
            return [row.text[:-1] for row in rows_of(self.text, self.sep)]
        return self.text.split("\n")
