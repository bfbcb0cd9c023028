"""Whether a notebook's stored outputs come from the code that it now holds."""

import ast
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

from lessons_lib.authoring.remembered import refreshed_copy
from lessons_lib.course import Course
from lessons_lib.errors import LessonsError
from lessons_lib.files import shipped
from lessons_lib.notebook_file import Cell, Notebook, activity, parse_notebook, read_notebook
from lessons_lib.render.cache import cached, digest, keep


def with_outputs(
    courses: dict[Path, Course],
    warn: Callable[[str], object],
    *,
    execute: bool = False,
    lessons: bool = True,
) -> dict[Path, Notebook]:
    """Each of these notebooks, run in its course if need be. All are read before any runs.

    warn: is told of each notebook whose stored outputs may be older than its code.
    lessons: they are a course's own, which can run side by side.
    """
    ready = {path: read_notebook(path) for path in courses}
    to_run = {path: book for path, book in ready.items() if _needs_running(book, asked=execute)}
    for path, course in courses.items():
        if path not in to_run and (sign := _why_stale(course, ready[path], path)):
            warn(f"{path}: its stored outputs may be older than its code, since {sign}.")
    if to_run:
        from lessons_lib.authoring.running import run_notebooks

        with _in_the_course(courses.values()):
            run_notebooks(to_run, ready.__setitem__, lessons=lessons)
        for path in to_run:
            keep(_key(path, _run(ready[path])), list(_code(ready[path]).values()))
    return ready


@contextmanager
def _in_the_course(courses: Iterable[Course]) -> Iterator[None]:
    """Have kernels use the one course, which `--course` may put far from a notebook."""
    folder, *others = {course.folder.resolve() for course in courses}
    before = os.environ.get("LESSONS_COURSE", "")
    os.environ["LESSONS_COURSE"] = "" if others else str(folder)
    try:
        yield
    finally:
        os.environ["LESSONS_COURSE"] = before


def _needs_running(notebook: Notebook, *, asked: bool) -> bool:
    """Whether it has code, and a run was asked for, or it has no outputs or is mostly unrun."""
    cells = _written(notebook).values()
    silent = [cell for cell in cells if not cell["outputs"]]
    unrun = [cell for cell in silent if cell.get("execution_count") is None]
    return bool(cells) and (asked or len(silent) == len(cells) or 2 * len(unrun) > len(cells))


def _why_stale(course: Course, notebook: Notebook, path: Path) -> str | None:
    """The sign that the stored outputs are older than the code, if there is one.

    A notebook does not record which code made its outputs, so an edit is found by comparing it with
    an earlier copy that has the same outputs.
    """
    run = _run(notebook)

    def code_behind_the_outputs() -> list[str]:
        earlier = (copy for copy in _earlier_copies(course, path) if _run(copy) == run)
        return list(_code(next(earlier, notebook)).values())

    refreshed: list[str] = []
    with suppress(LessonsError):
        if _run(copy := read_notebook(refreshed_copy(path))) == run:
            refreshed = list(_code(copy).values())
    before = refreshed + cached(_key(path, run), lambda: refreshed or code_behind_the_outputs())
    retyped = {number: code for number, code in _code(notebook).items() if code not in before}
    if edited := [n for n, code in retyped.items() if _meaning(code) not in map(_meaning, before)]:
        return f"cell {edited[0]} was edited, but no output has changed"
    counts = {n: cell.get("execution_count") for n, cell in _written(notebook).items()}
    if unrun := [number for number, count in counts.items() if count is None]:
        return f"cell {unrun[0]} has not been run" if len(unrun) < len(counts) else None
    for (above, its_count), (below, count) in pairwise(counts.items()):
        if its_count > count:  # type: ignore[operator]
            return f"cell {above} was run after cell {below}"
    for number, cell in _written(notebook).items():
        if _cannot_have_made_its_outputs(cell):
            return f"the output of cell {number} does not match its code"
    return None


def _cannot_have_made_its_outputs(cell: Cell) -> bool:
    """Whether it has a result but ends in no expression, or prints words that are not there."""
    kinds = {output.get("output_type") for output in cell["outputs"]}
    if not kinds & {"execute_result", "stream"}:
        return False
    try:
        statements = ast.parse(cell["source"]).body
    except (SyntaxError, ValueError, RecursionError):
        return False
    if "execute_result" in kinds and not any(isinstance(s, ast.Expr) for s in statements[-1:]):
        return True
    said = "".join(output.get("text", "") for output in cell["outputs"])
    if not said or "error" in kinds or "clear_output" in cell["source"]:
        return False
    return any(word not in said for statement in statements for word in _words_printed(statement))


def _words_printed(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments, [])):
            for argument in arguments:
                for part in argument.values if isinstance(argument, ast.JoinedStr) else [argument]:
                    if isinstance(part, ast.Constant) and isinstance(part.value, str):
                        yield from part.value.split()


def _key(path: Path, run: str) -> list[str]:
    return ["sources behind outputs", str(path.resolve()), run]


def _written(notebook: Notebook) -> dict[int, Cell]:
    cells = enumerate(notebook["cells"], 1)
    return {n: cell for n, cell in cells if cell["cell_type"] == "code" and cell["source"].strip()}


def _run(notebook: Notebook) -> str:
    return digest([[c.get("execution_count"), c["outputs"]] for c in _written(notebook).values()])


def _code(notebook: Notebook) -> dict[int, str]:
    """Each cell's code, except the practice, since no slide shows an answer."""
    return {n: cell["source"] for n, cell in _written(notebook).items() if not activity(cell)}


@cache
def _meaning(code: str) -> str:
    """The code, less its comments and spacing."""
    try:
        return ast.dump(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError):
        return code


def _earlier_copies(course: Course, path: Path) -> Iterator[Notebook]:
    """The lessons that it may be a copy of, and Jupyter's checkpoint and its last commit."""
    import subprocess

    own = path.read_bytes()
    checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
    for lesson in [*course.lessons, shipped("notebooks") / path.name, checkpoint]:
        with suppress(OSError, LessonsError):
            content = lesson.read_bytes()
            # Only a file of much the same size can have the same outputs.
            if content != own and abs(len(content) - len(own)) < 0.2 * len(own) + 5000:
                yield parse_notebook(content, lesson)
    with suppress(OSError, subprocess.SubprocessError, LessonsError):
        command = ["git", "cat-file", "blob", f"HEAD:./{path.name}"]
        shown = subprocess.run(
            command, cwd=path.parent, capture_output=True, check=True, timeout=10
        )
        yield parse_notebook(shown.stdout, path)
