"""The hand-out that a whole class gets, and one student's key."""

import inspect
from copy import deepcopy
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from lessons_lib.course import ASSIGNMENT_FILE, Course
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.files import OutputFolder
from lessons_lib.grading.assignment import NOTEBOOK, Assignment, Item
from lessons_lib.grading.cells import assigned, items_in, names_in, stub_and_call
from lessons_lib.grading.records import PLACEHOLDER
from lessons_lib.grading.values import counted
from lessons_lib.notebook_file import Cell, Notebook, notebook_bytes
from lessons_lib.workspace.colab import first_cell

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_ESCAPES = str.maketrans({"$": r"\\$", "<": "&lt;", "*": r"\*", "_": r"\_"})
_HAND_OUT, _KEY = b'"homework_hand_out": true', b'"answer_key": true'


def hand_out(assignment: Assignment) -> Notebook:
    """The source notebook with its questions and points, and with nothing left of trying it out."""
    return _filled(assignment, "", solved=False)


def key(assignment: Assignment, student: str) -> Notebook:
    """This student's copy with every answer filled in, but not yet run."""
    return _filled(assignment, student, solved=True)


def run(assignment: Assignment, notebooks: dict[str, Notebook]) -> dict[str, Notebook]:
    """The notebooks by name with their outputs, run in an empty folder as a student's may be."""
    from lessons_lib.authoring.running import run_notebooks

    done: dict[str, Notebook] = {}
    with TemporaryDirectory() as scratch:
        paths = {Path(scratch, name): notebook for name, notebook in notebooks.items()}
        try:
            run_notebooks(paths, lambda path, ran: done.update({path.name: ran}), lessons=True)
        except LessonsError as error:
            cause = str(error).splitlines()[0].removeprefix(scratch)[1:]
            raise LessonsError(
                f"{assignment.folder}: {cause}\nMend {NOTEBOOK}, or the solution. A solution "
                "can use only what the notebook has imported or made above it."
            ) from None
    return done


def folder_for(out: Path, *, keys: bool) -> OutputFolder:
    """Where to write hand-outs or keys. A folder that is given to students must hold no answers."""
    other, called = (_HAND_OUT, "a hand-out") if keys else (_KEY, "a key")
    if (out / ASSIGNMENT_FILE).exists():
        raise LessonsError(f"{out} is an assignment's own folder. Choose another --out.")
    for path in out.glob("*.ipynb"):
        if other in path.read_bytes():
            raise LessonsError(f"{path} is {called}, and the two stay apart. Choose another --out.")
    return OutputFolder(out, private=keys)


def write(folder: OutputFolder, name: str, notebook: Notebook, course: Course) -> Path:
    """Write a hand-out or a key, and give its path. A published course can install on Colab."""
    cells = [*filter(None, [first_cell(course, with_files=False)]), *notebook["cells"]]
    return folder.write({name: notebook_bytes({**notebook, "cells": cells})})[0]


def notebook_of(cells: list[Cell], **metadata: object) -> Notebook:
    """A new notebook of these cells."""
    return {
        "cells": [cell | {"id": f"cell-{n}"} for n, cell in enumerate(cells, start=1)],
        "metadata": {"kernelspec": _KERNEL, **metadata},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _filled(assignment: Assignment, student: str, *, solved: bool) -> Notebook:
    cells: list[Cell] = []
    for position, source in enumerate(assignment.notebook["cells"]):
        cell = {key: deepcopy(source[key]) for key in source.keys() & {"source", "attachments"}}
        cell |= {"cell_type": source["cell_type"], "metadata": {}}
        if source["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
            if position == assignment.data_cell:
                cell["source"] = assignment.data_source
            elif assigned(cell["source"], "STUDENT") is not None:
                cell["source"] = _with_student(cell["source"], student)
        for item in (assignment.items[name] for name in items_in(cell)):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": _lead_in(item)})
            cell["source"] = _answer_cell(item, cell["source"], solved)
        cells.append(cell)
    return notebook_of(cells, **{"answer_key" if solved else "homework_hand_out": True})


def _with_student(source: str, student: str) -> str:
    typed = f"STUDENT = {student!r}" if student else 'STUDENT = ""  # Between the quotes'
    lines = source.splitlines()
    return "\n".join(typed if assigned(line, "STUDENT") is not None else line for line in lines)


def _lead_in(item: Item) -> str:
    worth = f"*{counted(item.points, 'point')}*"
    if not isinstance(item.task, Question):
        return worth
    choices = zip(ascii_lowercase, item.task.choices, strict=False)
    lines = (f"**({letter})** {_as_markdown(choice.text)}" for letter, choice in choices)
    return "\n\n".join([_as_markdown(item.task.prompt), *lines, worth])


def _as_markdown(text: str) -> str:
    """A question is plain text but for its `code`, so a dollar is a dollar and a star a star."""
    parts = text.split("`")
    parts[::2] = [part.translate(_ESCAPES) for part in parts[::2]]
    return "`".join(parts)


def _answer_cell(item: Item, source: str, solved: bool) -> str:
    match item.task:
        case Exercise() as exercise:
            return _solved(exercise, stub_and_call(source)[1]) if solved else source
        case Question(right_letter=letter):
            shown = letter if solved else ""
            return f'homework.choose("{item.name}", "{shown}")  # Your letter goes in the quotes'
        case written:
            words = written.model if solved else PLACEHOLDER
            return f'answer = r"""\n{words}\n"""\n\nhomework.write("{item.name}", answer)'


def _solved(exercise: Exercise, call: str) -> str:
    """The solution's body, above the call. What it returns gets its name, if only the call has."""
    name, body = exercise.solve.__name__, exercise.code
    if name in names_in(call) - names_in(body):
        returned = inspect.getsource(exercise.solve).rpartition("return ")[2].strip()
        body = f"{body}\n{name} = {returned}".strip()
    return f"{body}\n\n{call}"
