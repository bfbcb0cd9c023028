"""Which of a notebook's cells a page or a deck shows."""

import re
from collections.abc import Iterator

from lessons_lib.course import Course
from lessons_lib.notebook_file import Activity, Cell, Notebook
from lessons_lib.render.context import Context
from lessons_lib.render.practice import course_activity

_ASKS_FOR_HELP = re.compile(r"\.(hint|solution|check)\(")


def shown_cells(
    course: Course, notebook: Notebook, whole: Context
) -> Iterator[tuple[Cell, Context, Activity | None]]:
    """Each cell that is not blank, with its context, and the practice that it calls.

    Only the first mention of an exercise or a question asks it. A later one takes a hint or gives
    an answer, and is left out.
    """
    asked: set[Activity] = set()
    for number, cell in enumerate(notebook["cells"], 1):
        source, called = cell["source"], course_activity(course, notebook, cell)
        if called:
            is_help = called in asked
        else:
            is_help = bool(asked and cell["cell_type"] == "code" and _ASKS_FOR_HELP.search(source))
        if called and called.kind != "explorer":
            asked.add(called)
        if not is_help and (source.strip() or cell["cell_type"] == "markdown"):
            yield cell, whole.at(number, cell), called


def is_tagged(cell: Cell, tag: str) -> bool:
    """Whether the cell has this tag."""
    return tag in cell["metadata"].get("tags", [])
