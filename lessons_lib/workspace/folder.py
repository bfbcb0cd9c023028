"""The work folder: plain notebooks that are the student's, and one hidden folder that is ours.

.lessons/work.json    its format, and where the course came from
.lessons/course/      the course as delivered, whose practice modules the notebooks use
.lessons/delivered/   for each edition of each lesson, what its cells were
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from lessons_lib.course import COURSE_FILE, IN_WORK_FOLDER, UPGRADE, Course, read_course
from lessons_lib.errors import LessonsError
from lessons_lib.files import content_of, shipped, write_atomically
from lessons_lib.notebook_file import Notebook, parse_notebook, read_notebook
from lessons_lib.workspace.merge import Delivered, as_delivered
from lessons_lib.workspace.package import EDITION, PACKAGED, Files

FORMAT = 2  # Format 1 is plain notebooks, with no hidden folder.
_DEFAULT = Path("my-lessons")


class WorkFolder:
    """A student's folder, which need not exist yet."""

    def __init__(self, named: Path | None) -> None:
        self.path = named or _unnamed()
        self.course_copy = self.path / IN_WORK_FOLDER
        self._state = self.course_copy.parent / "work.json"
        # A Path has lost the second slash of an address.
        if re.match(r"https?:|.*\.zip$", str(self.path), re.IGNORECASE) and not self.path.is_dir():
            raise LessonsError("A zip or an address is a course. Put --course before it.")
        if (self.path / COURSE_FILE).exists():
            raise LessonsError(
                f"{self.path} is a course, not a place to work in. Put --course before it."
            )

    @property
    def source(self) -> str | None:
        """Where its course came from, or None if it has none yet."""
        if not self._state.exists():
            return PACKAGED if self._is_format_1() else None
        try:
            state = json.loads(self._state.read_bytes())
            if state["format"] == FORMAT:
                return str(state["source"])
        except (ValueError, KeyError, TypeError):
            raise LessonsError(
                f"{self._state} is damaged. Delete it, and run `lessons start` with the --course "
                "that you first used. Your work is not in that file."
            ) from None
        raise LessonsError(f"{self.path} is in format {state['format']}, not {FORMAT}. {UPGRADE}")

    @property
    def course(self) -> Course | None:
        """Its course, as delivered."""
        if (self.course_copy / COURSE_FILE).exists():
            return read_course(self.course_copy)
        return read_course(shipped("notebooks")) if self._is_format_1() else None

    def add_what_is_missing(self, course: Course, files: Files, source: str) -> dict[str, str]:
        """Copy each lesson and data file that it lacks, from the course's files, and change none.

        Returns the name that each was given, by its name in the course.
        """
        shown, lessons = visible(course), {lesson.name for lesson in course.lessons}
        added = {name: name for name in shown if not os.path.lexists(self.path / name)}
        unheld = {name for name in files if not (self.course_copy / name).exists()}
        for name in unheld.intersection(shown) - lessons - added.keys():
            is_anothers = content_of(self.path / name) != files[name]
            if is_anothers and not os.path.lexists(self.path / beside(name)):
                added[name] = beside(name)
                # At once, since the hidden copy will say that it has been delivered.
                write_atomically(self.path / beside(name), files[name])

        # The other lessons keep the practice that matches them, until an update.
        to_keep = unheld | added.keys()
        if lessons & added.keys():
            waiting = {module_of(name) for name in lessons - added.keys()}
            to_keep |= files.keys() - set(shown) - waiting
        _write_if_new(self._state, json.dumps({"format": FORMAT, "source": source}).encode())
        self.keep_copies({name: files[name] for name in to_keep})
        for name, given in added.items():
            if name in lessons:
                self.record_edition(name, files[name])
            _write_if_new(self.path / given, files[name])
        return added

    def keep_copies(self, files: Files) -> None:
        """Put files in the hidden copy. `course.toml`, which lists them, goes last."""
        for name in sorted(files, key=lambda name: name == COURSE_FILE):
            _write_if_new(self.course_copy / name, files[name])

    def record_edition(self, lesson: str, content: bytes) -> None:
        """Note what a lesson's cells are, before any notebook is marked as of this edition."""
        notebook = parse_notebook(content, Path(lesson))
        record = {"format": FORMAT, "cells": as_delivered(notebook["cells"])}
        path = self._editions_folder(lesson) / f"{notebook['metadata'][EDITION]}.json"
        _write_if_new(path, json.dumps(record).encode())

    def editions(self, lesson: str) -> dict[str, Delivered]:
        """Each edition of a lesson that was delivered, if its record can still be read."""
        editions = {}
        for path in sorted(self._editions_folder(lesson).glob("*.json")):
            with suppress(ValueError, KeyError, TypeError):
                editions[path.stem] = json.loads(path.read_bytes())["cells"]
        return editions

    def notebooks(self, course: Course) -> dict[Path, str]:
        """The student's notebooks that are lessons, under any name, and the lesson of each."""
        names = [lesson.name for lesson in course.lessons]
        found = {self.path / name: name for name in names if (self.path / name).is_file()}
        for path in sorted(self.path.glob("[!.]*.ipynb")):
            # One that was delivered under this name, and is not listed now, was dropped.
            if not (path in found or (self.course_copy / path.name).exists()):
                with suppress(LessonsError, StopIteration):
                    notebook = read_notebook(path)
                    found[path] = next(name for name in names if self._is_copy_of(name, notebook))
        return found

    def last_worked_on(self, course: Course) -> Path | None:
        """The lesson that was saved last, of those that are no longer as delivered."""
        worked_on = [
            path
            for path, lesson in self.notebooks(course).items()
            if path.read_bytes() != content_of(self.course_copy / lesson)
        ]
        return max(worked_on, key=lambda path: path.stat().st_mtime_ns, default=None)

    def _editions_folder(self, lesson: str) -> Path:
        return self.course_copy.parent / "delivered" / Path(lesson).stem

    def _is_copy_of(self, lesson: str, notebook: Notebook) -> bool:
        """A copy that has lost half of its lesson's cells has become the student's own work."""
        delivered = self.editions(lesson).get(str(notebook["metadata"].get(EDITION)), {})
        kept = delivered.keys() & {cell.get("id") for cell in notebook["cells"]}
        return 2 * len(kept) > len(delivered)

    def _is_format_1(self) -> bool:
        names = (lesson.name for lesson in shipped("notebooks").glob("*.ipynb"))
        return any((self.path / name).exists() for name in names)


def visible(course: Course) -> list[str]:
    """The course's files that a student sees: its lessons, and the data and pictures they use."""
    ours = (COURSE_FILE, "practice", "stored")
    return [name for name in course.handed_out() if name.partition("/")[0] not in ours]


def module_of(lesson: str) -> str:
    """The path of a lesson's practice module within its course."""
    return f"practice/{Path(lesson).stem}.py"


def beside(name: str) -> str:
    """What the course's file is called where the student's own has its name."""
    path = PurePosixPath(name)
    return str(path.with_stem(f"{path.stem}.from-course"))


def _unnamed() -> Path:
    """The work folder that this is, or has under the usual name, or lies within."""
    around = (Path.cwd(), _DEFAULT, *Path.cwd().parents)
    return next((each for each in around if os.access(each / IN_WORK_FOLDER, os.R_OK)), _DEFAULT)


def _write_if_new(path: Path, content: bytes) -> None:
    if content_of(path) != content:
        write_atomically(path, content)
