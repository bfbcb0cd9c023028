"""Counting what is solved, in one notebook and across the course."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from lessons_lib.course import Course
from lessons_lib.exercises.progress import solution_opened, state_of
from lessons_lib.exercises.replies import Reply
from lessons_lib.files import content_of
from lessons_lib.notebook_file import activity, read_notebook, title_of

_WRITTEN = re.compile(rb"""\.written\(\s*(?:name\s*=\s*)?["']([^"']+)""")
_NOTHING_YET = "Nothing is recorded yet. Once you have checked an answer, this lists each notebook."


def notebook_tally(names: Iterable[str]) -> Reply:
    """How many of these exercises and questions are solved, and which are not."""
    states = {name: state_of(name) for name in names}
    if not states:
        return Reply("note", "Nothing to count yet. Run an exercise or a question above first.")
    lists = {
        wanted.capitalize(): [name for name, state in states.items() if state == wanted]
        for wanted in ("not right yet", "not attempted")
    } | {"Solution opened": list(filter(solution_opened, states))}
    lines = [f"Solved: {list(states.values()).count('solved')} of {len(states)}."]
    lines += [f"{title}: `{'`, `'.join(listed)}`." for title, listed in lists.items() if listed]
    return Reply("note", "\n".join(lines))


@dataclass(frozen=True)
class _Row:
    title: str
    file: str
    total: int
    solved: int
    wrong: int
    opened: int

    def __str__(self) -> str:
        counts = {"not right yet": self.wrong, "with the solution opened": self.opened}
        more = [f"{count} {words}" for words, count in counts.items() if count]
        return ", ".join([f"{self.solved} of {self.total}", *more])

    def html(self) -> str:
        link = f'<a href="{quote(self.file)}">{escape(self.title)}</a>'
        bar = f'<progress aria-hidden="true" value="{self.solved}" max="{self.total}"></progress>'
        cells = (f'<td style="text-align: left">{cell}</td>' for cell in (link, bar, self))
        return f"<tr>{''.join(cells)}</tr>"


@dataclass(frozen=True)
class _Table(Reply):
    rows: list[_Row]

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"{row.title}: {row}" for row in self.rows)])

    def html(self) -> str:
        rows = "".join(row.html() for row in self.rows)
        return f'{Reply("note", self.message).html()}<table style="font-size: 1em">{rows}</table>'


def course_tally(course: Course) -> Reply:
    """A line for each lesson that has something to solve."""
    rows = [row for lesson in course.lessons if (row := _row(course, lesson)).total]
    if not any(row.solved or row.wrong or row.opened for row in rows):
        return Reply("note", _NOTHING_YET)
    solved, total = sum(row.solved for row in rows), sum(row.total for row in rows)
    return _Table("note", f"Solved in the whole course: {solved} of {total}.", rows)


def _row(course: Course, lesson: Path) -> _Row:
    # From the files' text, since loading every practice module would take seconds.
    notebook, module = read_notebook(lesson), content_of(course.practice_of(lesson)) or b""
    calls = filter(None, map(activity, notebook["cells"]))
    names = {call.name for call in calls if call.kind != "explorer"}
    names -= {name.decode() for name in _WRITTEN.findall(module)}  # No check can solve those.
    title = title_of(notebook) or lesson.stem
    states = list(map(state_of, names))
    solved, wrong = states.count("solved"), states.count("not right yet")
    return _Row(title, lesson.name, len(names), solved, wrong, sum(map(solution_opened, names)))
