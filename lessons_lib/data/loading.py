"""What the two loaders share: finding a file's columns, and saying where a table came from."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lessons_lib.data.sources import stand_ins_in_use
from lessons_lib.errors import LessonsError


def label(table: pd.DataFrame, name: str, *, stand_in: bool = False) -> pd.DataFrame:
    """The table, with `source` and `stand_in` in its attrs."""
    if stand_in:
        stand_ins_in_use.add(name)
        name = f"Simulated stand-in for the {name}"
    table.attrs = {"source": name, "stand_in": stand_in}
    return table


def read_columns(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    """A user's table, with these columns spelled as here whatever their case and spacing."""
    from lessons_lib.data.tables import read_table

    table = read_table(path)
    headers = {column: _letters(column) for column in table.columns}
    renamed = {}
    for name in (*required, *optional):
        wanted = _letters(name)
        found = [column for column, letters in headers.items() if letters == wanted]
        if len(found) > 1:
            raise LessonsError(
                f"{path.name} has both {found[0]!r} and {found[1]!r}. Keep one {name} column."
            )
        if found:
            renamed[found[0]] = name
        elif name in required:
            raise LessonsError(
                f"{path.name} has no {name} column. It needs {', '.join(required)}, "
                f"and has {', '.join(map(str, table.columns[:20]))}."
            )
    return table.rename(columns=renamed)


def _letters(header: object) -> str:
    return re.sub(r"[\s_.-]", "", str(header)).casefold()
