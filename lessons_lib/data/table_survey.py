"""Scan a table's bytes for what pandas would pass over, in a fraction of its reading time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lessons_lib.data.table_layout import Bytes, Layout

BLOCK_BYTES = 2**18  # Small enough to stay in the processor's cache
SPACE, QUOTE, ZERO = b' "0'  # Tabs and line ends come before SPACE.


@dataclass
class Survey:
    zeros: int = 0  # Words that start as 007 does
    lines: int = 0  # Counted only if there are quotation marks, which can swallow lines
    indented: bool = False  # Whether a space follows a separator
    untidy: bool = False  # Whether text may be padded, or have odd spaces or separate accents


def blocks_of(data: Bytes, start: int, end: int) -> Iterator[bytes]:
    """Yield the bytes from `start` to `end` in blocks of whole lines."""
    while start < end:
        stop = data.find(b"\n", start + BLOCK_BYTES, end) + 1 or end
        yield data[start:stop]
        start = stop


def survey_rows(data: Bytes, layout: Layout) -> Survey:
    """Return what the bytes of the rows show."""
    survey = Survey()
    separator = ord(layout.separator)
    has_quotes = data.find(b'"', layout.start) >= 0
    for block in blocks_of(data, layout.start, layout.end):
        byte = np.frombuffer(block, np.uint8)
        survey.zeros += count_zeros(block, layout.separator)
        if has_quotes:
            line_end = ord("\n" if b"\n" in block else "\r")
            survey.lines += int(np.count_nonzero(byte[:-1] == line_end)) + 1
        if b" " in block:
            spaces = np.flatnonzero(byte == SPACE)
            before, after = byte[spaces - 1], byte.take(spaces + 1, mode="wrap")
            survey.indented |= bool(((before < SPACE) | (before == separator)).any())
            closing = (
                (after < SPACE) | (after == separator) | (after == QUOTE) & (before != separator)
            )
            survey.untidy |= bool((closing | (before == QUOTE)).any()) or block.endswith(b" ")
        # In UTF-8, CC begins a separate accent and C2 A0 is a no-break space.
        survey.untidy |= b"\xcc" in block or (b"\xa0" in block and b"\xc2\xa0" in block)
    return survey


def count_zeros(text: bytes, separator: str) -> int:
    """Return how many words start with a 0 that more digits or letters follow."""
    byte = np.frombuffer(text, np.uint8)
    breaks = byte <= (ord(",") if separator == "," else QUOTE)
    goes_on = byte[1:] >= ZERO
    if ord(separator) > ord(","):
        breaks |= byte == ord(separator)
        goes_on &= ~breaks[1:]
    goes_on &= byte[:-1] == ZERO
    goes_on[1:] &= breaks[:-2]
    return int(np.count_nonzero(goes_on))
