"""What a student takes from the site: the course's zip, the engine, and notebooks for Colab."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from lessons_lib.archives import require_small, zip_bytes
from lessons_lib.course import COURSE_FILE, Course
from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import notebook_bytes, parse_notebook
from lessons_lib.render.cache import stamp
from lessons_lib.site.pieces import Pieces, stamps
from lessons_lib.workspace.colab import REQUIREMENTS, first_cell, requirements
from lessons_lib.workspace.package import ZIP_NAME, contents

# Colab opens a notebook from GitHub, but from no other site.
COLAB_BRANCH = "notebooks-for-colab"


def repository_of(course: Course, named: str | None) -> str:
    """The GitHub repository that Colab's links use, or "". A Pages address names its own."""
    if named and not re.fullmatch(r"[\w-]+/[\w.-]+", named, re.ASCII):
        raise LessonsError(f"--github takes OWNER/REPOSITORY, not {named!r}.")
    if named is not None or not course.address:
        return (course.address and named) or ""
    address = urlsplit(course.address)
    host = address.netloc.lower()
    if not host.endswith(".github.io"):
        return ""
    return f"{host.partition('.')[0]}/{address.path.split('/')[1] or host}"


def ways_to_run(course: Course, lesson: Path, repository: str) -> dict[str, str]:
    """The addresses of a lesson's `notebook`, its copy `for_colab`, and that copy `in_colab`."""
    name = quote(lesson.name)
    opened = f"https://colab.research.google.com/github/{repository}/blob/{COLAB_BRANCH}/{name}"
    return {
        "notebook": f"notebooks/{name}",
        "for_colab": course.address and f"colab/{name}",
        "in_colab": repository and opened,
    }


def hand_out(course: Course, shown: list[str], pieces: Pieces) -> str:
    """Add the zip, the engine, and each of the files `shown`. Gives the engine's address."""
    files = course.handed_out()
    require_small(str(course.folder), [path.stat().st_size for path in files.values()])
    if downloaded := [path for path in files.values() if path.name in course.downloads]:
        raise LessonsError(
            f"{downloaded[0]} is downloaded from its owner, so the site must not hold it. "
            f"Move it, or take it out of `files` in {COURSE_FILE}."
        )
    for name in shown:
        inputs = [stamp(files[name]), course.address]
        pieces.piece(f"file {name}", inputs, lambda: _add(course, name, pieces))  # noqa: B023

    def pack() -> None:  # What `course_zip` gives, without stripping every lesson again.
        packed = {
            name: pieces.content(f"notebooks/{name}") if name in shown else path.read_bytes()
            for name, path in files.items()
        }
        pieces.add(ZIP_NAME, zip_bytes(packed))

    def engine() -> str:
        from lessons_lib.authoring.engine_wheel import engine_wheel

        name, wheel = engine_wheel(for_a_site=True)
        pieces.add(f"engine/{name}", wheel)
        if course.address:
            pieces.add(REQUIREMENTS, requirements(course, f"engine/{name}"))
        return f"engine/{name}"

    pieces.piece("zip", stamps(files.values()), pack)
    return pieces.piece("engine", course.address, engine)


def _add(course: Course, name: str, pieces: Pieces) -> None:
    path = course.folder / name
    if path not in course.lessons:
        pieces.add(f"notebooks/{name}", path.read_bytes())
        return
    alone = replace(course, files=(), parts=(replace(course.parts[0], lessons=(path,)),))
    unrun = contents(alone)[name]
    pieces.add(f"notebooks/{name}", unrun)
    if install := first_cell(course, with_files=True):
        notebook = parse_notebook(unrun, path)
        notebook["cells"].insert(0, install)
        pieces.add(f"colab/{name}", notebook_bytes(notebook))
