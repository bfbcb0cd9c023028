"""Finding exercises and questions by name, and counting what is solved."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

from IPython.core.getipython import get_ipython

from lessons_lib import exercises
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.guard import guard_the_lesson
from lessons_lib.exercises.lesson import Lesson
from lessons_lib.exercises.replies import Reply, progress

Item = TypeVar("Item", Exercise, Question)

if shell := get_ipython():
    guard_the_lesson(shell)


def exercise(name: str) -> Exercise:
    """A coding exercise, with `.check(...)`, `.hint()` and `.solution()`."""
    return _find(name, Exercise)


def question(name: str) -> Question:
    """A concept question. It shows itself, and has `.check("a")`, `.hint()` and `.solution()`."""
    return _find(name, Question)


def tally() -> None:
    """Show what is solved in this notebook, by the latest check of each exercise and question."""
    numbers = sorted({_number(name) for name in progress})
    states = {
        name: progress.get(name, "not attempted") for n in numbers for name in lesson(n).items
    }
    if not states:
        Reply("note", "Nothing to count yet. Run an exercise or a question above first.").show()
        return
    lines = [f"Solved: {list(states.values()).count('solved')} of {len(states)}."]
    for wanted in ("not right yet", "not attempted"):
        if names := [f"`{name}`" for name, state in states.items() if state == wanted]:
            lines.append(f"{wanted.capitalize()}: {', '.join(names)}.")
    Reply("note", "\n".join(lines)).show()


def lesson_numbers() -> list[str]:
    """The number of each notebook that has practice, such as "04"."""
    modules = (module.name for module in iter_modules(exercises.__path__))
    return [name.removeprefix("notebook_") for name in modules if name.startswith("notebook_")]


def lesson(number: str) -> Lesson:
    """The practice of one notebook."""
    found: Lesson = import_module(f"{exercises.__name__}.notebook_{number}").lesson
    return found


def _number(name: str) -> str:
    return str(name).partition("-")[0]


def _find(name: str, kind: type[Item]) -> Item:
    items = lesson(_number(name)).items if _number(name) in lesson_numbers() else {}
    item = items.get(name)
    if not isinstance(item, kind):
        known = ", ".join(key for key, other in items.items() if isinstance(other, kind))
        advice = (
            f"That notebook has: {known}." if known else "Names start with a notebook's number."
        )
        raise LessonsError(f"There is no {kind.__name__.lower()} {name!r}. {advice}")
    progress.setdefault(name, "not attempted")
    return item
