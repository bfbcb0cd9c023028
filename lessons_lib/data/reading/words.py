"""A column of text as its distinct words, so that each is tidied and judged only once."""

import unicodedata
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})


class Words:
    """`words[positions]` is the column without padding, with "" for what pandas found missing."""

    def __init__(self, cells: pd.Series) -> None:
        self._cells = cells
        values = np.ascontiguousarray(cells, object)
        # pandas gives equal cells one object, and addresses are far quicker to compare than text.
        addresses = np.frombuffer(values.data, np.intp)
        self.positions: NDArray[np.integer]
        if len(set(addresses[:1000].tolist())) < 0.99 * len(addresses[:1000]):
            codes, distinct = pd.factorize(addresses)
            self.positions = codes.astype(np.min_scalar_type(len(distinct)))
            seen = np.maximum.accumulate(codes, out=codes)  # Codes count up as words first appear.
            values = values[seen.searchsorted(np.arange(len(distinct)))]
        else:  # IDs, which hardly repeat
            self.positions = np.arange(len(values))
        self.words: list[str] = values.tolist()
        self._has_gaps = False
        try:
            self.typed = "\0".join(self.words)  # One long string is quicker than many short ones.
        except TypeError:
            self._has_gaps = True
            self.words = [word if isinstance(word, str) else "" for word in self.words]
            self.typed = "\0".join(self.words)
        text = unicodedata.normalize("NFC", self.typed).replace("\xa0", " ").replace("\u202f", " ")
        text = text.replace("\r\n", "\n") if "\r" in text else text
        padded = any(pad in text and (pad + "\0" in text or "\0" + pad in text) for pad in " \t\n")
        self._untidy = padded or text.strip() != self.typed
        if self._untidy:
            self.words = [word.strip() for word in text.split("\0")]

    def column(self, values: NDArray[Any]) -> pd.Series:
        """Return the column that has these values in place of the words."""
        distinct = pd.array(values, "str") if values.dtype == object else values
        return pd.Series(distinct.take(self.positions), copy=False)

    def as_text(self, na_is_a_gap: bool) -> pd.Series:
        """Return the column as text, or as truth values if it holds nothing else."""
        if all(word.lower() in ("true", "false") for word in self.words):
            return self.column(np.array([word.lower() == "true" for word in self.words]))
        if not (self._untidy or self._has_gaps or "NA" in self.typed):
            return self._cells.astype("str")
        gaps = MISSING if na_is_a_gap else gap_words(self.words)
        return self.column(np.array([None if w in gaps else w for w in self.words], object))


def gap_words(cells: Collection[str]) -> frozenset[str]:
    """Return what marks a gap among these cells. Among codes such as EU and AS, NA is one more."""
    words = (cell for cell in cells if cell not in MISSING)
    initials = all(len(word) == 2 and word.isalpha() and word.isupper() for word in words)
    return MISSING - {"NA"} if initials else MISSING
