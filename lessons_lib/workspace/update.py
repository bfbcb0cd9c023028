"""`lessons update`: a course's corrections, brought into a work folder."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lessons_lib.course import Course
from lessons_lib.errors import LessonsError
from lessons_lib.files import back_up, content_of, write_atomically
from lessons_lib.notebook_file import (
    WIDGET,
    Notebook,
    code_cells,
    notebook_bytes,
    parse_notebook,
    read_notebook,
)
from lessons_lib.workspace.folder import WorkFolder, beside, module_of, visible
from lessons_lib.workspace.merge import Delivered, NotTheLesson, as_delivered, digest, merge
from lessons_lib.workspace.package import EDITION, Files, contents

BACKUPS = "before-update"
# In a course: the cells of releases whose work folders kept no record of their own.
_RELEASED = "stored/released.json"
_CHANGES = {
    "corrected": "corrected",
    "added": "added",
    "removed": "removed",
    "moved": "moved",
    "kept": "of yours kept, with the course's new version below",
    "withdrawn": "of yours kept, though the course has dropped it",
}


def corrections_wait(work: WorkFolder, course: Course, files: Files) -> bool:
    """Whether an update from this course, with these files, would bring anything."""
    if any(content_of(work.course_copy / name) != content for name, content in files.items()):
        return True
    for path, lesson in work.notebooks(course).items():
        with suppress(LessonsError, NotTheLesson):
            if _merged(work, course, lesson, read_notebook(path), files[lesson])[1]:
                return True
    return False


def update(work: WorkFolder, course: Course, source: str) -> Iterator[str]:
    """Bring in the corrections, and yield a line for each file that changes.

    Each file is replaced whole, after its backup, and says which edition it is. So a run that is
    killed loses nothing, and the next one carries on.
    """
    files, shown = contents(course), visible(course)
    lessons = [lesson.name for lesson in course.lessons]
    unseen = {name: content for name, content in files.items() if name not in shown}
    practice_is_new = any(
        content_of(work.course_copy / name) not in (None, new) for name, new in unseen.items()
    )
    last, backups = work.last_worked_on(course), set((work.path / BACKUPS).glob("*"))
    held = [lesson.name for lesson in work.course.lessons] if work.course else []

    for name, given in work.add_what_is_missing(course, files, source).items():
        yield f"{name}: new." if given == name else name_was_taken(name)
    problems, data = [], {work.path / name: name for name in shown if name not in lessons}
    for path, name in (work.notebooks(course) | data).items():
        try:
            if name in lessons:
                line = _update_lesson(work, course, name, path, files[name])
            else:
                line = _update_data(work, name, files[name])
        except LessonsError as error:
            problems.append(str(error))
            continue
        work.keep_copies({key: files[key] for key in (module_of(name), name) if key in files})
        if line:
            yield f"{path.relative_to(work.path).as_posix()}: {line}."
    work.keep_copies(unseen)

    for name in held:
        if name not in lessons and (work.path / name).exists():
            yield f"{name}: no longer in the course. Your copy stays."
    if set((work.path / BACKUPS).glob("*")) != backups:
        yield f"The files as they were before are in {work.path / BACKUPS}."
        if last:
            last.touch()  # So that `lessons start` still opens it.
    if practice_is_new:
        yield "The exercises, explorers or course details are updated."
    if problems:
        raise LessonsError("\n".join([*problems, "The other notebooks are up to date."]))


def name_was_taken(name: str) -> str:
    """What to say of a new data file that could not have its own name."""
    return f"{name}: you already have a file of that name, so the course's is {beside(name)}."


def _update_data(work: WorkFolder, name: str, new: bytes) -> str | None:
    path = work.path / name
    old, delivered = content_of(path), content_of(work.course_copy / name)
    if old is None or new in (old, delivered):
        return None
    if old == delivered:
        _replace(work, path, old, new)
        return "corrected"
    courses = work.path / beside(name)
    _replace(work, courses, content_of(courses), new)
    return f"you had changed it, so it stays; the course's new one is {courses.name}"


def _update_lesson(
    work: WorkFolder, course: Course, lesson: str, path: Path, new: bytes
) -> str | None:
    old = path.read_bytes()
    theirs = parse_notebook(old, path)
    try:
        merged, changes = _merged(work, course, lesson, theirs, new)
    except NotTheLesson:
        raise LessonsError(
            f"{path} has none of its lesson's cells, so it stays. Rename it, and update again."
        ) from None
    if merged is theirs:
        return None
    work.record_edition(lesson, new)
    _replace(work, path, old, notebook_bytes(merged))
    counts = [(changes[kind], words) for kind, words in _CHANGES.items() if changes[kind]]
    lines = [f"{count} cell{'s' * (count > 1)} {words}" for count, words in counts]
    return "; ".join(lines) or "no cell's text has changed"


def _merged(
    work: WorkFolder, course: Course, name: str, theirs: Notebook, content: bytes
) -> tuple[Notebook, Counter[str]]:
    new = parse_notebook(content, Path(name))
    edition = new["metadata"][EDITION]
    if theirs["metadata"].get(EDITION) == edition:
        return theirs, Counter()
    delivered = _delivered(work, course, name, theirs, as_delivered(new["cells"]))
    cells, changes = merge(theirs["cells"], delivered, new["cells"])
    merged = {**theirs, "cells": cells, "metadata": {**theirs["metadata"], EDITION: edition}}
    merged["nbformat_minor"] = max(theirs.get("nbformat_minor", 0), 5)  # The first with ids
    if EDITION not in theirs["metadata"]:
        # Format 1's saved widgets show an error in place of the text or picture saved with them.
        for data in (o.get("data", {}) for cell in code_cells(merged) for o in cell["outputs"]):
            if data.keys() & {"text/html", "image/png"}:
                data.pop(WIDGET, None)
    return merged, changes


def _delivered(
    work: WorkFolder, course: Course, name: str, theirs: Notebook, new: Delivered
) -> Delivered:
    """The edition that the notebook says it is, or else the one that it is most like."""
    editions: dict[str, Delivered] = {}
    if released := content_of(course.folder / _RELEASED):
        editions |= json.loads(released)["lessons"].get(name, {})
    editions |= work.editions(name)
    if (own := str(theirs["metadata"].get(EDITION))) in editions:
        return editions[own]
    present = set(map(digest, theirs["cells"]))

    def likeness(edition: Delivered) -> tuple[int, int]:
        return len(present & set(edition.values())), -len(edition)

    # With no better guess, every cell counts as new: where theirs differs, both are shown.
    return max([*editions.values(), new], key=likeness) if editions else {}


def _replace(work: WorkFolder, path: Path, old: bytes | None, new: bytes) -> None:
    if old == new:
        return
    if old is not None:
        back_up(path, work.path / BACKUPS)
    if content_of(path) != old:
        raise LessonsError(f"{path} was saved during the update, so it is left alone. Try again.")
    write_atomically(path, new)
