"""Count in a table's bytes what pandas could lose, in a fraction of its reading time."""

from collections.abc import Iterator

import numpy as np

from lessons_lib.data.table_layout import Bytes, Layout

BLOCK_BYTES = 2**19  # Small enough to stay in the processor's cache


def blocks_of(data: Bytes, start: int, end: int) -> Iterator[bytes]:
    """Yield the bytes from `start` to `end` in blocks of whole lines."""
    while start < end:
        stop = data.find(b"\n", start + BLOCK_BYTES, end) + 1 or end
        yield data[start:stop]
        start = stop


def survey_rows(data: Bytes, layout: Layout) -> tuple[int, int]:
    """Return the number of leading zeros, and of lines if a quotation mark could swallow some."""
    zeros = lines = 0
    has_quotes = data.find(b'"', layout.start) >= 0
    for block in blocks_of(data, layout.start, layout.end):
        zeros += count_zeros(block, layout.separator)
        if has_quotes:
            line_end = ord("\n" if b"\n" in block else "\r")
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8)[:-1] == line_end)) + 1
    return zeros, lines


def count_zeros(text: bytes, separator: str) -> int:
    """Return how many words start with a 0 that more digits or letters follow, as 007 does."""
    byte = np.frombuffer(text, np.uint8)
    found = byte[:-1] == ord("0")
    found &= byte[1:] >= ord("0")
    # Line ends, tabs and spaces all come before the quotation mark, and that before the comma.
    breaks = byte <= ord("," if separator == "," else '"')
    if ord(separator) > ord(","):
        breaks |= byte == ord(separator)
        found &= ~breaks[1:]
    found[1:] &= breaks[:-2]
    return int(np.count_nonzero(found))
