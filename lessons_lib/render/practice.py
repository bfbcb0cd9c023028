"""Exercises and questions as plain data: from the course, never from what a notebook recorded.

All of it is cached, so that a page can be made again without importing the practice.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from lessons_lib.course import Course, files_in
from lessons_lib.data.sources import locate, sources_at_hand, sources_named
from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import (
    Activity,
    Cell,
    Notebook,
    activity,
    code_cells,
    read_notebook,
    stub_and_check,
)
from lessons_lib.render.cache import cached, library_digest, stamp
from lessons_lib.render.code import printed
from lessons_lib.render.context import embedded, stored_picture
from lessons_lib.render.outputs import figure_html

_DECLARES = re.compile(r"""\.\w+\(\s*(?:name\s*=\s*)?["']([\w-]+)["']""")
_IMPORTS = re.compile(r"from \.(\w+ |\s*import (?:\([^)]*|.*))")
_RUNS_PRACTICE = ("data", "modeling", "figures", "explorers", "exercises", "practice")
_RUNS_WITH = (
    *("matplotlib", "pillow", "numpy", "scipy", "pandas"),
    *("statsmodels", "patsy", "formulaic", "scikit-learn"),
)


class ChoiceData(NamedTuple):
    """One of a question's choices."""

    text: str
    why: str
    right: bool


@dataclass(frozen=True)
class ExerciseData:
    """A coding exercise. `stub` is the course's blank one, or "" if it has none."""

    stub: str
    solution: str
    hints: list[str]
    praise: str


@dataclass(frozen=True)
class QuestionData:
    """A question with choices."""

    prompt: str
    choices: list[ChoiceData]
    hints: list[str]


@dataclass(frozen=True)
class WrittenData:
    """A question that is answered in words. Its prompt is a cell of the notebook."""

    model: str
    points: list[str]


def course_activity(course: Course, notebook: Notebook, cell: Cell) -> Activity | None:
    """The cell's call of the course's practice. An author's own `explore("x")` is not one."""
    if (found := activity(cell)) is None or _spelling_out(course, found.name):
        return found
    call = "explore" if found.kind == "explorer" else found.kind
    code = "\n".join(other["source"] for other in code_cells(notebook))
    imported = rf"from lessons_lib import (\([^)]*|[^\n]*)(\b{call}\b|\*)|lessons_lib\.{call}\("
    return found if re.search(imported, code) and f"def {call}(" not in code else None


def item_data(course: Course, name: str) -> ExerciseData | QuestionData | WrittenData:
    """The exercise, question or written answer of this name."""
    fields = cached([practice_key(course, name, data=False), "item"], lambda: _fields(course, name))
    if "solution" in fields:
        return ExerciseData(stub=_blank_stub(course, name), **fields)
    if "choices" in fields:
        choices = [ChoiceData(*choice) for choice in fields["choices"]]
        return QuestionData(fields["prompt"], choices, fields["hints"])
    return WrittenData(**fields)


def result_html(course: Course, name: str) -> str:
    """What an exercise's solution comes to: its values, or its plot."""

    def run() -> tuple[str, str]:
        from lessons_lib.authoring.results import result_of
        from lessons_lib.exercises.coding import Exercise
        from lessons_lib.practice.catalog import find_item

        exercise = find_item(course, name)
        assert isinstance(exercise, Exercise)
        return result_of(exercise)

    written_by = library_digest(("authoring/results.py",), ())
    text, picture = cached([practice_key(course, name), written_by, "result"], run)
    if picture:
        return figure_html(embedded("image/png", stored_picture(picture)), text)
    return printed(text) if text else ""


def prose_html(text: str) -> str:
    """The practice's plain text as HTML, with its `code` marked."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def practice_key(course: Course, name: str, *, data: bool = True) -> list[object]:
    """All that the practice of this name can depend on. Other lessons' modules are not in it."""
    modules = _modules(course)
    used = _spelling_out(course, name) or list(modules)
    for path in used:  # It grows, as each module brings those that it imports.
        used += [m for m in modules if m not in used and m.stem in modules[path].imports]
    listed = [path for path in _listed_files(course) if data or path.suffix == ".py"]
    files = [_content_digest(path, stamp(path)) for path in [*used, *listed]]
    sources = (*(f"{folder}/**/*.py" for folder in _RUNS_PRACTICE), "render/practice.py")
    real = _has_real_data(course) if data else []
    return [library_digest(sources, _RUNS_WITH), files, real, name]


def _has_real_data(course: Course) -> list[bool]:
    """For each file that the course downloads. Its checksum is left to whatever reads it."""
    at_hand = sources_at_hand()
    return [s.name in at_hand or locate(s) is not None for s in sources_named(course.downloads)]


class _Module(NamedTuple):
    """The names that a practice module's source seems to declare, and to import from."""

    declares: set[str]
    imports: set[str]


@cache
def _modules(course: Course) -> dict[Path, _Module]:
    found = {}
    for path in filter(Path.exists, map(course.practice_of, course.with_dropped)):
        source = path.read_text("utf-8", errors="replace")
        imported = re.findall(r"\w+", " ".join(_IMPORTS.findall(source)))
        found[path] = _Module(set(_DECLARES.findall(source)), set(imported))
    return found


def _spelling_out(course: Course, name: str) -> list[Path]:
    """The practice modules that declare this name in so many words."""
    return [path for path, module in _modules(course).items() if name in module.declares]


@cache
def _content_digest(path: Path, _as_of: object) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _listed_files(course: Course) -> list[Path]:
    return [file for listed in course.files for file in files_in(listed)]


def _fields(course: Course, name: str) -> dict[str, Any]:
    from lessons_lib.exercises.coding import Exercise
    from lessons_lib.exercises.concept import Question
    from lessons_lib.exercises.written import Written
    from lessons_lib.practice.catalog import find_item

    match find_item(course, name):
        case Exercise() as item:
            return {"solution": item.code, "hints": list(item.hints.all), "praise": item.praise}
        case Question() as item:
            choices = [[choice.text, choice.why, choice.right] for choice in item.choices]
            return {"prompt": item.prompt, "choices": choices, "hints": list(item.hints.all)}
        case Written() as item:
            return {"model": item.model, "points": list(item.points)}
    raise LessonsError(f"There is no exercise or question {name!r}.")


def _blank_stub(course: Course, name: str) -> str:
    """The course's own stub for an exercise, since the copy being shown may be solved."""
    declared = _spelling_out(course, name)
    for lesson in sorted(
        course.with_dropped, key=lambda path: course.practice_of(path) not in declared
    ):
        if (stub := _stubs(lesson, stamp(lesson)).get(name)) is not None:
            return stub if "..." in stub else ""  # Even this copy may have been filled in.
    return ""


@cache
def _stubs(lesson: Path, _as_of: object) -> dict[str, str]:
    """The code above each exercise's first check."""
    cells = reversed(code_cells(read_notebook(lesson)))
    return {
        found.name: stub_and_check(cell["source"])[0]
        for cell in cells
        if (found := activity(cell)) and found.kind == "exercise"
    }
