"""Loading a course's practice modules, and finding what they declare by name."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import ModuleType

from lessons_lib.course import Course
from lessons_lib.errors import LessonsError
from lessons_lib.explorers.scene import Scene
from lessons_lib.practice.lesson import Item, Lesson


def practice(course: Course, lesson: Path) -> Lesson:
    """What one lesson declares. Its module is read again whenever it has been edited."""
    module = course.practice_of(lesson).resolve()
    return load_module(module, module.read_bytes()) if module.exists() else Lesson()


def find_item(course: Course, name: str) -> Item:
    """The exercise, question or written answer of this name."""
    if item := lesson_with(course, name).items.get(name):
        return item
    raise LessonsError(f"Use `explore` for {name!r}.")


def find_scene(course: Course, name: str) -> Scene:
    """The explorer of this name."""
    if scene := lesson_with(course, name).scenes.get(name):
        return scene
    raise LessonsError(f"Use `exercise` or `question` for {name!r}.")


def lesson_with(course: Course, name: str) -> Lesson:
    """The practice that declares this name."""
    known: list[str] = []
    for declared in _likeliest_first(course, str(name)):
        known += [*declared.items, *declared.scenes]
        if name in known:
            return declared
    close = get_close_matches(str(name), known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "Is this notebook in its work folder?"
    raise LessonsError(
        f'There is no exercise, question or explorer {name!r} in "{course.title}". {advice}'
    )


def _likeliest_first(course: Course, name: str) -> Iterator[Lesson]:
    """Loading a module can take seconds, so start with one that spells the name out."""

    def is_silent(lesson: Path) -> bool:
        module = course.practice_of(lesson)
        source = module.read_bytes() if module.exists() else b""
        return not any(f"{quote}{name}{quote}".encode() in source for quote in "\"'")

    return (practice(course, lesson) for lesson in sorted(course.with_dropped, key=is_silent))


@cache
def load_module(path: Path, source: bytes) -> Lesson:
    """What the practice module at this path, with this source, declares."""
    # Each practice folder is a package of its own, so that its modules can share one another.
    package = ModuleType(f"practice_{hashlib.sha256(bytes(path.parent)).hexdigest()[:8]}")
    package.__path__ = [str(path.parent)]
    module = ModuleType(f"{package.__name__}.{path.stem}")
    module.__file__, module.__package__ = str(path), package.__name__
    sys.modules.setdefault(package.__name__, package)
    sys.modules[module.__name__] = module
    try:
        with chdir(path.parent.parent):
            exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        where = f" at line {lines[-1]}" if lines else ""
        raise LessonsError(f"{path} fails{where}. {type(error).__name__}: {error}") from error
    if not isinstance(lesson := vars(module).get("lesson"), Lesson):
        raise LessonsError(f"{path} needs a line such as `lesson = Lesson()`.")
    lesson.givens.folder = path.parent.parent
    return lesson
