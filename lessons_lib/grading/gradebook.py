"""The file that takes one assignment's marks back to Canvas or Moodle."""

import re
from dataclasses import dataclass

from lessons_lib.errors import LessonsError
from lessons_lib.grading.assignment import Assignment
from lessons_lib.grading.records import plain_id
from lessons_lib.grading.results import Result
from lessons_lib.grading.rosters import Roster, Row
from lessons_lib.grading.spreadsheets import csv_bytes, number_in, number_text
from lessons_lib.grading.values import counted

# In the order that Canvas's importer wants them.
_CANVAS_KEEPS = [
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
    "Root Account", "Section",
]  # fmt: skip
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)


@dataclass(frozen=True)
class Gradebook:
    """A platform's roster, and where the marks go in it.

    column: the heading of the marks' column, which Canvas's roster may not have yet.
    points, full_marks: what the assignment is out of, and what the platform has for that.
    """

    roster: Roster
    column: str
    points: float
    full_marks: float

    @property
    def name(self) -> str:
        """The file's name."""
        return f"{self.roster.platform}-marks.csv"

    @property
    def notes(self) -> list[str]:
        """What the teacher should know before importing it."""
        notes = []
        if self.column not in self.roster.header:
            notes.append(
                f'The gradebook has no "{self.column}", so Canvas will ask which assignment this '
                "is. To choose it here, use --column."
            )
        if self.full_marks not in (0, self.points):
            ours = counted(self.points, "point")
            notes.append(f"Marks are scaled from {ours} to the gradebook's {self.full_marks:g}.")
        return notes

    def filled(self, results: list[Result]) -> bytes:
        """The file to import. A held student keeps whatever the roster has for them."""
        header = self.roster.header
        results = [result for result in results if result.student in self.roster.rows]
        rows = []
        if self.roster.platform == "canvas":
            # Canvas takes every cell as the new grade, and a blank as none. So the file has no
            # other assignment, and no student of whom this run knows nothing.
            spelt = {plain_id(heading): heading for heading in header}
            header = [spelt[name] for name in map(plain_id, _CANVAS_KEEPS) if name in spelt]
            rows.append(
                ["Points Possible", *[""] * (len(header) - 1), number_text(self.full_marks)]
            )
            header.append(self.column)
            results = [result for result in results if result.submission.files or result.entries]
        rows += [[row[heading] for heading in header] for row in map(self._row, results)]
        return csv_bytes([header, *rows])

    def _row(self, result: Result) -> Row:
        row = {self.column: ""} | self.roster.rows[result.student]
        is_excused = row[self.column].upper() == "EX"
        if result.total is not None and not result.is_held and not is_excused:
            scale = (self.full_marks or self.points) / self.points
            row[self.column] = number_text(result.total * scale)
        return row


def gradebook_for(
    roster: Roster | None, assignment: Assignment, column: str | None
) -> Gradebook | None:
    """The gradebook, if the roster is a platform's. `column` names Canvas's column for it."""
    if roster and roster.platform == "canvas":
        column = _canvas_column(roster, assignment.title, column)
        stated = roster.possible.get(column, number_text(assignment.points))
    elif column:
        raise LessonsError("--column names a column of Canvas's gradebook. Give that as --roster.")
    elif roster and roster.platform == "moodle":
        column = roster.heading("Grade")
        stated = next(iter(roster.rows.values()))[roster.heading("Maximum Grade")]
    else:
        return None
    if (full_marks := number_in(stated)) is None:
        raise LessonsError(f"{roster.path} has {stated!r} for full marks. Download it again.")
    return Gradebook(roster, column, assignment.points, full_marks)


def _canvas_column(roster: Roster, title: str, column: str | None) -> str:
    """The heading that is named, or else that of this title, or else the title for a new one."""
    names = {
        heading: {plain_id(name) for name in (match[0], *match.groups())}
        for heading in roster.header
        if (match := _CANVAS_ASSIGNMENT.fullmatch(plain_id(heading)))
    }
    found = [heading for heading in names if plain_id(column or title) in names[heading]]
    if len(found) > 1 or (column and not found):
        choices = ", ".join(f'"{heading}"' for heading in found or names)
        raise LessonsError(
            f'{roster.path} has {len(found) or "no"} columns "{column or title}". '
            f"Name one with --column: {choices or 'it has no assignments'}."
        )
    return found[0] if found else title
