"""Count in a table's bytes what pandas could lose, in a fraction of its reading time."""

import numpy as np
from numpy.typing import NDArray

from lessons_lib.data.reading.layout import Layout
from lessons_lib.data.reading.lines import Bytes
from lessons_lib.data.reading.words import Words

BLOCK_BYTES = 2**19  # Small enough to stay in the processor's cache


def survey_rows(data: Bytes, layout: Layout) -> tuple[int, int]:
    """Return the number of leading zeros, and of lines if a quotation mark could swallow some."""
    zeros = lines = 0
    has_quotes = data.find(b'"', layout.start) >= 0
    start = layout.start
    while start < layout.end:
        stop = data.find(b"\n", start + BLOCK_BYTES, layout.end) + 1 or layout.end
        block, start = data[start:stop], stop
        zeros += int(np.count_nonzero(_leading_zeros(block, layout.separator)))
        if has_quotes:
            line_end = ord("\n" if b"\n" in block else "\r")
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8)[:-1] == line_end)) + 1
    return zeros, lines


def zeros_in(column: Words, separator: str) -> int:
    """Return the number of leading zeros in all of a column's rows."""
    text = column.typed.encode()
    found = np.flatnonzero(_leading_zeros(text, separator))
    if not len(found):
        return 0
    word = np.searchsorted(np.flatnonzero(np.frombuffer(text, np.uint8) == 0), found)
    return int(np.bincount(column.positions)[word].sum())


def _leading_zeros(text: bytes, separator: str) -> NDArray[np.bool_]:
    """Return where a word starts with a 0 that more digits or letters follow, as 007 does."""
    byte = np.frombuffer(text, np.uint8)
    found = byte[:-1] == ord("0")
    found &= byte[1:] >= ord("0")
    # Line ends, tabs and spaces all come before the quotation mark, and that before the comma.
    breaks = byte <= ord("," if separator == "," else '"')
    if ord(separator) > ord(","):
        breaks |= byte == ord(separator)
        found &= ~breaks[1:]
    found[1:] &= breaks[:-2]
    return np.asarray(found)
