"""Which questions make a quiz: those of a part of the course, or of an assignment."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lessons_lib.course import Course
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.concept import Choice, Question
from lessons_lib.grading.assignment import read_assignment
from lessons_lib.practice.catalog import practice

# "None of the above", "as in (a)", or "Both A and B".
_NAMES_A_PLACE = re.compile(
    r"\b(of the (above|below)|(all|both|none|neither) (of these|above)|(choice|option) [a-h])\b"
    r"|(?<![\w)])\([a-h]\)|^(both |neither |only )?([a-h],? )+(and|or|nor) [a-h]( only)?\.?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    """A question as a quiz asks it."""

    name: str
    prompt: str
    choices: tuple[Choice, ...]
    hints: tuple[str, ...]
    points: float

    @property
    def right(self) -> int:
        """The position of the right choice."""
        return next(n for n, choice in enumerate(self.choices) if choice.right)

    @property
    def can_shuffle(self) -> bool:
        """Whether its words would still hold with the choices in another order."""
        explained = (words for choice in self.choices for words in (choice.text, choice.why))
        return not any(map(_NAMES_A_PLACE.search, [self.prompt, *self.hints, *explained]))


@dataclass(frozen=True)
class Quiz:
    """Questions that are set together.

    name: names its folder and files.
    course: the title of its course, or "" for an assignment's.
    """

    name: str
    title: str
    course: str
    entries: tuple[Entry, ...]

    @property
    def points(self) -> float:
        """Full marks."""
        return sum(entry.points for entry in self.entries)


def of_course(course: Course, names: Sequence[str] = ()) -> list[Quiz]:
    """A quiz for each of the named parts, or else for each part that has a question."""
    parts = {part.name: part for part in course.parts}
    if unknown := [name for name in names if name not in parts]:
        raise LessonsError(
            f"The course has no part {unknown[0]!r}. Choose from {', '.join(parts)}."
        )
    quizzes = []
    for name in dict.fromkeys(names or parts):
        items = [
            i for lesson in parts[name].lessons for i in practice(course, lesson).items.values()
        ]
        if entries := _entries((item, 1) for item in items):
            quizzes.append(Quiz(name, parts[name].title, course.title, entries))
        elif names:
            raise _no_questions(f"The part {name}")
    if not quizzes:
        raise _no_questions(str(course.folder))
    return quizzes


def of_assignment(folder: Path) -> Quiz:
    """An assignment's concept questions, each with its points."""
    assignment = read_assignment(folder)
    entries = _entries((item.task, item.points) for item in assignment.items.values())
    if not entries:
        raise _no_questions(str(folder))
    return Quiz(assignment.name, assignment.title, "", entries)


def digest(*facts: object) -> str:
    """Hex digits that depend on these numbers and words alone, on any machine."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


def _entries(tasks: Iterable[tuple[object, float]]) -> tuple[Entry, ...]:
    questions = ((task, points) for task, points in tasks if isinstance(task, Question))
    return tuple(Entry(q.name, q.prompt, q.choices, q.hints.all, points) for q, points in questions)


def _no_questions(where: str) -> LessonsError:
    return LessonsError(f"{where} has no concept questions. Declare some with `lesson.question`.")
