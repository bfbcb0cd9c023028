"""A course as students get it: packed in a zip, and fetched from a folder, a zip or an address."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from lessons_lib.archives import MOST_BYTES, read_zip, require_small, zip_bytes
from lessons_lib.course import COURSE_FILE, Course, find_course, read_course
from lessons_lib.errors import LessonsError
from lessons_lib.files import shipped, write_atomically
from lessons_lib.notebook_file import code_cells, has_unique_ids, notebook_bytes, read_notebook

ZIP_NAME = "course.zip"
# In a notebook's metadata: which edition of its lesson it was last brought up to.
EDITION = "lessons_edition"
PACKAGED = "packaged"

Files = dict[str, bytes]


def contents(course: Course) -> Files:
    """Each file that students get, by its path. Lessons come without outputs."""
    files, lessons = course.handed_out(), set(course.lessons)
    require_small(str(course.folder), [path.stat().st_size for path in files.values()])
    return {n: _unrun(path) if path in lessons else path.read_bytes() for n, path in files.items()}


def course_zip(course: Course) -> bytes:
    """The zip that `lessons start --course` takes."""
    return zip_bytes(contents(course))


def source_named(named: str | None) -> str:
    """`--course`, in the form that a work folder remembers: one that holds in any folder."""
    if named and _is_address(named):
        is_a_page = re.fullmatch(r"[^?#]*(/|\.html(\?.*)?)(#.*)?", named)
        return urljoin(named, ZIP_NAME) if is_a_page else named
    if named and not Path(named).is_dir():
        return str(Path(named).resolve())
    if named and Path(named, "index.html").exists() and Path(named, ZIP_NAME).exists():
        return str(Path(named, ZIP_NAME).resolve())  # A site, on a memory stick
    folder = find_course(Path(named) if named else None, quietly=True).folder.resolve()
    return PACKAGED if folder == shipped("notebooks").resolve() else str(folder)


@contextmanager
def fetched(source: str) -> Iterator[Course]:
    """The course that is now at a source."""
    if source == PACKAGED or Path(source).is_dir():
        yield read_course(shipped("notebooks") if source == PACKAGED else Path(source))
        return
    content = _download(source) if _is_address(source) else _read(Path(source))
    if _is_address(source) and not (content.startswith(b"PK") or re.search(r"\.zip|\?", source)):
        content = _download(f"{source}/{ZIP_NAME}")  # A site's address, less its last slash
    files = read_zip(content, source)
    # A zip that was made by hand has the course in a folder.
    homes = [path.parent for path in map(PurePosixPath, files) if path.name == COURSE_FILE]
    if not homes:
        raise LessonsError(
            f"{source} has no {COURSE_FILE}, so it is not a course. Ask for another."
        )
    with TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_atomically(Path(scratch, name), content)
        home = Path(scratch, min(homes, key=lambda folder: len(folder.parts)))
        try:
            yield read_course(home)
        except LessonsError as error:
            raise LessonsError(str(error).replace(str(home), source)) from None


def _unrun(lesson: Path) -> bytes:
    notebook = read_notebook(lesson)
    if not has_unique_ids(notebook):
        raise LessonsError(
            f"{lesson} has cells without ids of their own, so corrections could not find them. "
            "Its author should run `lessons refresh`."
        )
    for cell in code_cells(notebook):
        cell.update(outputs=[], execution_count=None)
        cell["metadata"].pop("execution", None)
    for key in (EDITION, "widgets"):
        notebook["metadata"].pop(key, None)
    edition = hashlib.sha256(notebook_bytes({"cells": notebook["cells"]})).hexdigest()[:16]
    return notebook_bytes({**notebook, "metadata": {**notebook["metadata"], EDITION: edition}})


def _is_address(source: str) -> bool:
    return bool(re.match("https?://", source, re.IGNORECASE))


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise LessonsError(
            f"There is no course at {path}. "
            "Give --course a folder, a zip, or an address that begins with https://."
        )
    require_small(str(path), [path.stat().st_size])
    return path.read_bytes()


def _download(address: str) -> bytes:
    from lessons_lib.data.download import DownloadError, download

    try:
        return download(address, None, progress=True, most_bytes=MOST_BYTES)
    except DownloadError as error:
        raise LessonsError(f"Cannot get {address}: {error}. Check it, and your network.") from None
