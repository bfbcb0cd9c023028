"""`lessons check`: every check, for any course."""

import os
import shutil
import signal
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib as mpl
from tqdm import tqdm

from lessons_lib.authoring.checks import practice as checks
from lessons_lib.authoring.checks.outputs import changed_outputs, refused_solutions
from lessons_lib.authoring.checks.prose import ledger, stale_numbers
from lessons_lib.authoring.checks.rules import broken_rules
from lessons_lib.authoring.checks.stored import Record
from lessons_lib.authoring.key import solved
from lessons_lib.authoring.running import run_notebooks
from lessons_lib.course import Course
from lessons_lib.data.sources import locate, sources_named, why_missing
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.coding import Exercise
from lessons_lib.explorers.canvas import Canvas
from lessons_lib.notebook_file import Notebook, read_notebook
from lessons_lib.practice.catalog import practice

Problems = dict[Path, list[str]]


def check_course(course: Course, named: Sequence[Path] = (), *, store: bool = False) -> Problems:
    """What to mend in each of the named lessons, or in all. `store` first records each anew."""
    lessons = [_listed(course, path) for path in named] or course.lessons
    for source in sources_named(course.downloads):
        if locate(source, progress=True) is None:
            raise LessonsError(
                f"Outputs cannot be checked without the {source.name}: {why_missing(source)}. "
                "Run `lessons data` with a network."
            )
    # Reading takes about as long as running, so two other processes do it meanwhile.
    # Ctrl-C ends them at once, with no traceback.
    stoppable = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(2, get_context("spawn"), stoppable) as readers:
        reading = readers.map(partial(reading_problems, course, store=store), lessons)
        running = running_problems(course, lessons)
        read = tqdm(reading, "Reading", len(lessons), unit="lesson", leave=False, disable=None)
        problems = {one: lines + running[one] for one, lines in zip(lessons, read, strict=True)}
    if not named and (lines := list(naming_problems(course))):
        problems[course.folder / "course.toml"] = lines
    return problems


def reading_problems(course: Course, lesson: Path, *, store: bool = False) -> list[str]:
    """What can be found without running the notebook."""
    mpl.use("agg")
    problems: list[str] = []
    with _reported(problems, "its practice module", course):
        notebook, declared = read_notebook(lesson), practice(course, lesson)
        exercises = [item for item in declared.items.values() if isinstance(item, Exercise)]
        solutions = {exercise.name: exercise.code for exercise in exercises}
        problems += broken_rules(course, notebook)
        problems += stale_numbers(notebook, solutions)
        problems += checks.not_shown(declared, notebook)
        if course.practice_of(lesson).exists():
            problems += checks.private_imports(course.practice_of(lesson))
        record = Record(ledger(notebook, solutions))
        for exercise in exercises:
            with _reported(problems, f"the exercise {exercise.name}", course):
                record.solutions[exercise.name] = float(f"{checks.solution_total(exercise):.12g}")
                problems += checks.unfair_verdicts(exercise)
        for name, scene in declared.scenes.items():
            with _reported(problems, f"the explorer {name}", course):
                canvas = Canvas(scene)
                record.explorers[name] = checks.drawings(canvas)
                problems += (f"the explorer {name} {line}" for line in checks.bad_frames(canvas))
        if store:
            record.write(course.stored_for(lesson))
        problems += record.differences(course.stored_for(lesson))
    return problems


def running_problems(course: Course, lessons: Sequence[Path], *, unsolved: bool = True) -> Problems:
    """What running finds: each lesson with its solutions, and if `unsolved`, also as it is."""
    found: dict[Path, list[str]] = {}
    stored: dict[Path, Notebook] = {}
    to_run: dict[Path, Notebook] = {}

    def compare(path: Path, rerun: Notebook) -> None:
        compared = refused_solutions if path.parent.name == "solved" else changed_outputs
        found[path] = list(compared(stored[path], rerun))

    def failed(path: Path, error: LessonsError) -> None:
        message = str(error).replace(str(path), f"the {path.parent.name} notebook")
        found[path] = [" ".join(message.replace(f"{path.parent}{os.sep}", "").splitlines())]
        if "FileNotFoundError" in message or "ModuleNotFoundError" in message:
            found[path][0] += " Students get only the files that course.toml lists."

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        plain, answered = (_copy(course, Path(scratch, name)) for name in ("unsolved", "solved"))
        for lesson in lessons:
            try:
                notebook, key = read_notebook(lesson), solved(course, lesson)
            except LessonsError:
                continue  # `reading_problems` has named it.
            if unsolved:
                to_run[plain / lesson.name] = stored[plain / lesson.name] = notebook
            if key["cells"] != notebook["cells"]:
                to_run[answered / lesson.name], stored[answered / lesson.name] = key, notebook
        run_notebooks(to_run, compare, lessons=True, failed=failed)
    # What is wrong in the plain run would be listed again for the solved one.
    return {
        lesson: found.get(plain / lesson.name) or found.get(answered / lesson.name, [])
        for lesson in lessons
    }


def naming_problems(course: Course) -> Iterator[str]:
    """What only the whole course shows."""
    homes: dict[str, Path] = {}
    for lesson in course.lessons:
        try:
            declared = practice(course, lesson)
        except LessonsError:
            return  # `reading_problems` has named it.
        for name in (*declared.items, *declared.scenes):
            if homes.setdefault(name, lesson) != lesson:
                yield f"{homes[name].name} and {lesson.name} both declare {name}. Rename one."
    for part in course.parts:
        if strays := [name for name in part.ask if homes.get(name) not in part.lessons]:
            yield f"no lesson of {part.name} has {', '.join(strays)}. Take that out of its `ask`."
    for name, path in course.handed_out().items():
        if (
            name.startswith("practice/")
            and path.suffix == ".py"
            and path not in map(course.practice_of, course.lessons)
        ):
            yield from checks.private_imports(path)


def _listed(course: Course, path: Path) -> Path:
    for lesson in course.lessons:
        if lesson.resolve() in (path.resolve(), (course.folder / path).resolve()):
            return lesson
    raise LessonsError(f"{path} is not a lesson of {course.folder}. List it in course.toml.")


def _copy(course: Course, folder: Path) -> Path:
    for name, path in course.handed_out().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    return folder


@contextmanager
def _reported(problems: list[str], what: str, course: Course) -> Iterator[None]:
    """Turn a failure in the author's code into a line that says where it is."""
    try:
        yield
    except LessonsError as error:
        problems.append(str(error))
    except Exception as error:
        folder = (course.folder / "practice").resolve()
        own = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if Path(f.filename).parent == folder
        ]
        where = f" in practice/{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
        problems.append(f"{what} fails{where}. {type(error).__name__}: {error}")
