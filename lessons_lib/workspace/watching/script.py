"""A lesson as it was delivered, against which the cells that a kernel runs are recognised."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lessons_lib.course import Course
from lessons_lib.notebook_file import Activity, activity, read_notebook
from lessons_lib.workspace.watching.statements import Statement, bound_by, statements

_HEADING = re.compile(r"^#{2,3} +(.+)", re.MULTILINE)
_TELLING_LINES = 3  # Anyone might type a shorter cell that is the same as a lesson's.


@dataclass(frozen=True)
class Step:
    """One of a lesson's code cells."""

    position: int
    source: str
    heading: str
    is_settings: bool

    @cached_property
    def exercise(self) -> str | None:
        """The name of its exercise, if it is an exercise's cell."""
        return exercise_in(self.source)

    @property
    def statements(self) -> tuple[Statement, ...]:
        """The lesson's code in it. That of an exercise is the student's."""
        return () if self.exercise else statements(self.source)

    def writing(self, name: str) -> list[Statement]:
        """Those of its statements that assign this variable, or plainly alter it."""
        return [s for s in self.statements if name in s.writes]


class Script:
    """A lesson's code cells, in order."""

    def __init__(self, lesson: Path) -> None:
        self.lesson = lesson
        self.steps: list[Step] = []
        heading = ""
        for cell in read_notebook(lesson)["cells"]:
            if cell["cell_type"] == "code":
                is_settings = "settings" in cell["metadata"].get("tags", [])
                self.steps.append(Step(len(self.steps), cell["source"], heading, is_settings))
            else:
                heading = [heading, *_HEADING.findall(cell["source"])][-1]
        self.lines = {line for step in self.steps for line in _lines(step.source)}

    def recognise(self, source: str) -> tuple[Step | None, list[Statement]]:
        """The step that a cell is a version of, and those of its statements that are the lesson's.

        It goes by content, since only some front ends say which cell they run.
        """
        cell = statements(source)
        if name := exercise_in(source):
            return self.step_of(name), []
        for step in self.steps:
            if step.source == source:
                return step, list(cell)
        for step in (step for step in self.steps if step.is_settings):
            settings = bound_by(step.statements)
            if len(settings & bound_by(cell)) > len(settings) / 2:
                return step, list(cell)

        def shared(step: Step) -> list[Statement]:
            texts = {statement.text for statement in step.statements}
            return [statement for statement in cell if statement.text in texts]

        alike = filter(shared, self.steps)
        best = max(alike, key=lambda step: sum(len(s.text) for s in shared(step)), default=None)
        return best, shared(best) if best else []

    def step_of(self, exercise: str) -> Step | None:
        """An exercise's cell."""
        return next((step for step in self.steps if step.exercise == exercise), None)

    def writers(self, name: str) -> list[Step]:
        """The steps that write a variable."""
        return [step for step in self.steps if name in step.source and step.writing(name)]

    def writers_for(self, name: str, user: Step | None) -> list[Step]:
        """Those above a step that uses it, or if there are none, the first."""
        writers = self.writers(name)
        return [s for s in writers if user is None or s.position < user.position] or writers[:1]

    def needs(self, name: str, below: Step) -> bool:
        """Whether the lesson goes on to use the value that a variable has at this step."""
        for step in self.steps[below.position :]:
            for statement in step.statements if name in step.source else ():
                if name in statement.reads({}) | statement.binds:
                    return name in statement.reads({})
        return False


class Recogniser:
    """Works out which lesson a kernel is running, if it is running one."""

    def __init__(self, course: Course) -> None:
        self._scripts = list(map(Script, course.with_dropped))
        self._votes: Counter[Script] = Counter()
        self._seen: set[str] = set()
        self.is_sure = False  # A student's own notebook may share some lines with a lesson.

    def script_after(self, source: str) -> Script:
        """The lesson that has most in common with the cells so far, and this one."""
        lines = _lines(source)
        for script in self._scripts:
            self._votes[script] += len((lines - self._seen) & script.lines)
        self._seen |= lines
        script = max(self._scripts, key=self._votes.__getitem__)
        if not self.is_sure:
            is_whole = any(_lines(step.source) == lines for step in script.steps)
            is_telling = len(lines) >= _TELLING_LINES or _activity(source) is not None
            self.is_sure = (is_whole and is_telling) or bool(
                (name := exercise_in(source)) and script.step_of(name)
            )
        return script


def exercise_in(source: str) -> str | None:
    """The name of the exercise that a cell calls."""
    found = _activity(source)
    return found.name if found and found.kind == "exercise" else None


def _activity(source: str) -> Activity | None:
    return activity({"cell_type": "code", "source": source})


def _lines(source: str) -> set[str]:
    return set(filter(None, map(str.strip, source.splitlines())))
