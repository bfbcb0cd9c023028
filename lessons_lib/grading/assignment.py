"""Reading an assignment: a folder with `assignment.toml`, a notebook and a module of solutions."""

import inspect
import re
import textwrap
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any

from lessons_lib.course import ASSIGNMENT_FILE, UPGRADE
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.givens import TakesGivens
from lessons_lib.exercises.written import Written
from lessons_lib.grading.cells import assigned, items_in, statements
from lessons_lib.notebook_file import Notebook, code_cells, read_notebook
from lessons_lib.practice.catalog import load_module
from lessons_lib.practice.lesson import Item as Task
from lessons_lib.practice.lesson import Lesson

FORMAT = 1
NOTEBOOK, SOLUTIONS = "assignment.ipynb", "solutions.py"
_START = "Homework(STUDENT)"
_METHODS = {Exercise: "record", Question: "choose", Written: "write"}
_SETTINGS = {"format": int, "name": str, "title": str, "seed": int, "items": dict}
_COLUMNS = ("student", "total", "flags")  # marks.csv has these beside the items.


@dataclass(frozen=True)
class Item:
    """An exercise, question or written answer, with its points and the lesson to revisit."""

    task: Task
    points: float
    revisit: str

    @property
    def name(self) -> str:
        """What the hand-out and the marks call it."""
        return self.task.name


@dataclass(frozen=True)
class Assignment:
    """An assignment, with its items in the notebook's order."""

    folder: Path
    name: str
    title: str
    seed: int
    items: dict[str, Item]
    lesson: Lesson
    notebook: Notebook

    @property
    def points(self) -> float:
        """Full marks."""
        return sum(item.points for item in self.items.values())

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """The coding items."""
        return {n: item.task for n, item in self.items.items() if isinstance(item.task, Exercise)}

    @cached_property
    def headings(self) -> dict[str, str]:
        """For each item, the last heading between it and the item before, or else its name."""
        found, heading = {}, None
        for cell in self.notebook["cells"]:
            if cell["cell_type"] == "markdown":
                heading = [heading, *re.findall(r"(?m)^#{2,} +(.+)", cell["source"])][-1]
            for name in items_in(cell):
                found[name], heading = heading or name, None
        return found

    @cached_property
    def data_cell(self) -> int:
        """The position of the cell that draws a student's data."""
        cells = enumerate(self.notebook["cells"])
        return next(n for n, c in cells if c["cell_type"] == "code" and _START in c["source"])

    @cached_property
    def data_source(self) -> str:
        """That cell as the hand-out has it."""
        listed = " ".join(f'"{name}",' for name in self.items)
        names = textwrap.indent(textwrap.fill(listed, 80, break_on_hyphens=False), " " * 8)
        call = (
            f'Homework(\n    STUDENT,\n    assignment="{self.name}",\n    seed={self.seed},\n'
            f"    items=[\n{names}\n    ],\n)"
        )
        return str(self.notebook["cells"][self.data_cell]["source"]).replace(_START, call)

    @cached_property
    def data_code(self) -> CodeType:
        """That cell, ready to run for any student."""
        return compile(self.data_source, f"{self.folder / NOTEBOOK} (data cell)", "exec")

    @cached_property
    def givens(self) -> dict[str, TakesGivens]:
        """The module's givens, and each solution under its function's name."""
        solutions = {task.solve.__name__: task.solve for task in self.exercises.values()}
        return solutions | self.lesson.givens

    @cached_property
    def made_from(self) -> dict[str, set[str]]:
        """For each given, the names that it asks for, however far back."""
        return {name: self._asked_for(make) for name, make in self.givens.items()}

    @cached_property
    def builds_on(self) -> dict[str, list[str]]:
        """For each coding item, the earlier ones that its solution uses, however far back."""
        found: dict[str, list[str]] = {}
        for name, task in self.exercises.items():
            used = self._asked_for(task.solve, *task.also, *filter(None, [task.judge, task.trials]))
            found[name] = [step for step in found if self.exercises[step].solve.__name__ in used]
        return found

    def _asked_for(self, *functions: TakesGivens) -> set[str]:
        used: set[str] = set()
        waiting = list(functions)
        while waiting:
            new = inspect.signature(waiting.pop()).parameters.keys() - used
            used |= new
            waiting += [self.givens[given] for given in new if given in self.givens]
        return used


def read_assignment(folder: Path) -> Assignment:
    """The assignment in this folder. Whatever does not fit together is named."""
    folder = folder.parent if folder.name in (ASSIGNMENT_FILE, NOTEBOOK, SOLUTIONS) else folder
    for name in (ASSIGNMENT_FILE, NOTEBOOK, SOLUTIONS):
        if not (folder / name).is_file():
            raise LessonsError(
                f"{folder} has no {name}, so it is not an assignment. Name one such as "
                "homework/example."
            )
    settings, notebook = _settings(folder / ASSIGNMENT_FILE), read_notebook(folder / NOTEBOOK)
    module = (folder / SOLUTIONS).resolve()
    lesson = load_module(module, module.read_bytes())
    try:
        _require_frame(notebook)
        items = {
            name: _item(lesson.items[name], settings["items"][name])
            for name in _answered_in(notebook, lesson, settings["items"])
        }
    except LessonsError as error:
        raise LessonsError(f"{folder}: {error}") from None
    name, title, seed = settings["name"], settings["title"], settings["seed"]
    return Assignment(folder, name, title, seed, items, lesson, notebook)


def _settings(file: Path) -> dict[str, Any]:
    try:
        given = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise LessonsError(f"{file} is not TOML in UTF-8: {error}. Mend it there.") from None
    if given.get("format", FORMAT) != FORMAT:
        raise LessonsError(f"{file}: its format is {given['format']!r}, not {FORMAT}. {UPGRADE}")
    for name in [*given, *_SETTINGS]:
        if type(given.get(name)) is not _SETTINGS.get(name):
            raise LessonsError(
                f"{file}: `{name}` is missing, unknown or of the wrong kind. It needs format = 1, "
                'name = "text", title = "text", seed = a whole number, and an [items] section.'
            )
    if not re.fullmatch(r"\w[\w-]*", given["name"]):
        raise LessonsError(f'{file}: `name` names files, so make it such as "homework-1".')
    return given


def _item(task: Task, given: Any) -> Item:
    match given:
        case {"points": int(points) | float(points), "revisit": str(revisit), **others} if (
            0 < points < 10**6 and revisit and not others
        ):
            return Item(task, points, revisit)
    raise LessonsError(
        f"in {ASSIGNMENT_FILE}, write {task.name} = "
        '{ points = 2, revisit = "The lesson\'s title" }, with more than 0 points.'
    )


def _require_frame(notebook: Notebook) -> None:
    sources = [cell["source"] for cell in code_cells(notebook)]
    starts = [source for source in sources if _START in source]
    if not any(assigned(source, "STUDENT") is not None for source in sources):
        raise LessonsError(f'{NOTEBOOK} needs a first code cell with `STUDENT = ""`.')
    if len(starts) != 1 or assigned(starts[0], "STUDENT") is not None:
        raise LessonsError(
            f"{NOTEBOOK} needs one cell, below that of STUDENT, with `homework = {_START}`."
        )
    if not statements(starts[0]):
        raise LessonsError(f"the data cell of {NOTEBOOK} must be plain Python. Mend its syntax.")
    if not any("homework.summary()" in source for source in sources):
        raise LessonsError(f"{NOTEBOOK} needs a last code cell with `homework.summary()`.")


def _answered_in(notebook: Notebook, lesson: Lesson, listed: dict[str, Any]) -> list[str]:
    """The items in the notebook's order, once all three files agree on them."""
    cells = [found for found in map(items_in, notebook["cells"]) if found]
    calls = [call for found in cells for call in found.items()]
    names = [name for name, _ in calls]
    homes = {NOTEBOOK: names, SOLUTIONS: lesson.items, ASSIGNMENT_FILE: listed}
    for name in [*names, *lesson.items, *listed]:
        if lacking := [file for file, held in homes.items() if name not in held]:
            raise LessonsError(
                f"{lacking[0]} lacks the item {name}. Add it, or remove it from all."
            )
        if name in _COLUMNS:
            raise LessonsError(f"the marks have a column `{name}` already. Rename that item.")
    if not names or len(cells) != len(set(names)) or len(cells) != len(names):
        raise LessonsError(f"{NOTEBOOK} needs one cell for each item, and one item in each cell.")
    for name, method in calls:
        if method != (wanted := _METHODS[type(lesson.items[name])]):
            raise LessonsError(f'the cell for {name} must call `homework.{wanted}("{name}", ...)`.')
    solutions = [t.solve.__name__ for t in lesson.items.values() if isinstance(t, Exercise)]
    if twice := [name for name in solutions if solutions.count(name) > 1]:
        raise LessonsError(
            f"two solutions are called {twice[0]}. Later steps ask for them by name."
        )
    return names
