"""What a notebook calls: `exercise`, `question`, `explore` and `tally`."""

import os
from functools import cache

from lessons_lib.course import Course, course_in_use
from lessons_lib.errors import LessonsError
from lessons_lib.exercises import progress
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.written import Written
from lessons_lib.explorers.scene import Scene
from lessons_lib.practice.catalog import find_item, find_scene, lesson_with
from lessons_lib.practice.lesson import Item
from lessons_lib.workspace.progress_files import SavedRecord
from lessons_lib.workspace.tallies import course_tally, notebook_tally

# What `tally` counts: the items of each lesson that this kernel has met.
_counted: dict[str, Exercise | Question] = {}
_saved_record = cache(SavedRecord)


def exercise(name: str) -> Exercise:
    """A coding exercise, with `.check(...)`, `.hint()` and `.solution()`."""
    if not isinstance(item := _meet(name), Exercise):
        raise LessonsError(f'There is no exercise {name!r}. Use `question("{name}")`.')
    return item


def question(name: str) -> Question | Written:
    """A question, which shows itself. One with choices has `.check("a")` and `.solution()`."""
    if isinstance(item := _meet(name), Exercise):
        raise LessonsError(f'There is no question {name!r}. Use `exercise("{name}")`.')
    return item


def explore(scene: str | Scene) -> None:
    """Show one of the course's explorers, by name, or a `Scene` of your own."""
    from lessons_lib.explorers.live import show_explorer

    show_explorer(scene if isinstance(scene, Scene) else find_scene(course_in_use(), scene))


def tally(*, whole_course: bool = False) -> None:
    """Show what is solved in this notebook or in the whole course, by each item's latest check."""
    course = _course_with_progress()
    for item in _counted.values():
        if isinstance(item, Question):
            item.follow_corrections()
    count = course_tally(course) if whole_course else notebook_tally(_counted)
    progress.show_problems()
    count.show()


def _meet(name: str) -> Item:
    course = _course_with_progress()
    items = lesson_with(course, name).items
    _counted.update({key: item for key, item in items.items() if not isinstance(item, Written)})
    return find_item(course, name)


def _course_with_progress() -> Course:
    """This kernel's course. In a student's work folder, progress is saved from here on."""
    course = course_in_use()
    if course.is_in_work_folder and not os.environ.get("LESSONS_NO_PROGRESS"):
        progress.record = _saved_record(course.folder.with_name("progress"))
    return course
