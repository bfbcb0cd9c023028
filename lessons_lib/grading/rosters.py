"""A class list: Canvas's gradebook, Moodle's grading worksheet, or a column of logins."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from lessons_lib.errors import LessonsError
from lessons_lib.grading.platforms import Platform
from lessons_lib.grading.records import plain_id
from lessons_lib.grading.spreadsheets import Rows, read_sheets

# The columns that a student may type as STUDENT, with the best label first.
_LOGINS = ["sis login id", "username", "login", "email address", "email", "sis user id"]
_LOGINS += ["id number", "integration id"]
_NAMES = ["full name", "name", "firstname", "lastname"]
_MOODLE_NEEDS = ["Identifier", "Grade", "Maximum Grade", "Last modified (grade)"]

Row = dict[str, str]  # By the headings, as the file spells them


@dataclass(frozen=True)
class Student:
    """Someone who gets a row of marks.

    key: what a marker's entries are filed under: the platform's ID, or else the login.
    label: what the marks call them.
    logins: the values of STUDENT that are theirs. Empty if nothing says which those are.
    """

    key: str
    label: str
    name: str = ""
    logins: tuple[str, ...] = ()
    late: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.label})" if self.name not in self.label else self.label


@dataclass(frozen=True)
class Roster:
    """The file's students, each with their row, and what is needed to write the file back."""

    path: Path
    platform: Platform | None
    header: list[str]
    rows: dict[Student, Row]
    possible: Row  # Canvas's row of each assignment's points

    def heading(self, name: str) -> str:
        """A column's heading, as this file spells it."""
        return next(heading for heading in self.header if plain_id(heading) == plain_id(name))


def read_roster(path: Path) -> Roster:
    """The roster, as the platform gave it or as a spreadsheet program saved it again."""
    for rows in read_sheets(path).values():
        for number, row in enumerate(rows):
            headings = {plain_id(cell) for cell in row}
            if {"id", "section"} <= headings and headings & {"student", "lastname"}:
                return _roster(path, "canvas", rows[number:])
            if {"identifier", "grade"} <= headings:
                return _roster(path, "moodle", rows[number:])
            if headings & {"student", "login"}:
                return _roster(path, None, rows[number:])
    raise LessonsError(
        f"{path} is not a roster. Give Canvas's gradebook export, Moodle's grading worksheet "
        "in English, or a table with the logins in a column `student`."
    )


def _roster(path: Path, platform: Platform | None, rows: Rows) -> Roster:
    header, *body = ([cell.strip() for cell in row] for row in rows)
    headings = {plain_id(cell) for cell in header}
    needed = _MOODLE_NEEDS if platform == "moodle" else []
    if lacking := [heading for heading in needed if plain_id(heading) not in headings]:
        raise LessonsError(
            f"{path} has no column {lacking[0]}. Download the worksheet again, from an "
            "assignment that is graded in points."
        )
    students: dict[str, tuple[Student, Row]] = {}
    possible: Row = {}
    for cells in body:
        # Of two columns with one heading, the first counts.
        row = dict(reversed([*zip_longest(header, cells[: len(header)], fillvalue="")]))
        if "points possible" in map(plain_id, cells):
            possible = row
            continue
        student = None if cells == header else _student(platform, row, path)
        if student and students.setdefault(student.key, (student, row))[0] != student:
            raise LessonsError(f"{path} has {student} twice, with one ID. Mend or remove one.")
    if not students:
        raise LessonsError(f"{path} lists no students. Download it again.")
    return Roster(path, platform, header, dict(students.values()), possible)


def _student(platform: Platform | None, row: Row, path: Path) -> Student | None:
    """The student in a row. Canvas has rows of settings too, which name nobody."""
    row = {plain_id(heading): cell for heading, cell in row.items()}
    columns = _LOGINS if platform else ["student", *_LOGINS, "id"]
    logins = [plain_id(row[column]) for column in columns if row.get(column)]
    # A spreadsheet program turns a long number into 1.23E+11, which is nobody's.
    logins = [login for login in logins if not re.fullmatch(r"\d[.,]\d+e\+\d+", login)]
    names = ["student", *_NAMES] if platform else _NAMES
    name = " ".join(row[column] for column in names if row.get(column))
    given = row["id" if platform == "canvas" else "identifier"] if platform else ""
    if not (given or logins or name):
        return None
    number = re.fullmatch(r"(?:\D*\s)?(\d+)(?:[.,]0+)?", given)
    if not (number if platform else logins):
        raise LessonsError(
            f"{path} has {given!r} for the ID of {name or 'a student'}. "
            "Download it again, and do not save it in a spreadsheet program."
        )
    logins += [login.partition("@")[0] for login in logins if "@" in login]
    if number is None:
        return Student(logins[0], logins[0], name, tuple(logins))
    label = logins[0] if logins else f"{name or 'Participant'} ({number[1]})"
    logins += [number[1]] if logins and platform == "canvas" else []
    late = bool(re.search(r"\blate\b", row.get("status", "")))
    return Student(f"{platform}:{int(number[1])}", label, name, tuple(logins), late)
