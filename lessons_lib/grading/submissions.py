"""The files in a folder or zip of submissions. Each is read once, in memory, and nothing is run."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from lessons_lib.archives import MOST_BYTES, MOST_FILES, Zip, reaches_outside
from lessons_lib.errors import LessonsError
from lessons_lib.files import RECORD
from lessons_lib.grading.assignment import Assignment
from lessons_lib.grading.work import DAMAGE, Work, read_work
from lessons_lib.notebook_file import parse_notebook

MOST_NOTEBOOK_BYTES = 25_000_000
_MOST_NESTED = 2
# What systems and editors leave behind: __MACOSX, ._x, .DS_Store, checkpoints and lock files.
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX|__pycache__|\.[^./][^/]*|~\$[^/]*|Thumbs\.db|desktop\.ini)(/|$)"
    r"|-checkpoint\.ipynb$"
)
# A browser may add .json or .txt to a notebook that it downloads.
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    """One file, by its path from the top, through any zips. It has work, a fault, or neither."""

    path: str
    work: Work | None = None
    fault: str = ""

    @property
    def name(self) -> str:
        """The last part of its path."""
        return self.path.rpartition("/")[2]

    def is_copy_of(self, other: "File") -> bool:
        """Whether it has the same name and answers."""
        ours, theirs = (file.work and file.work.digests for file in (self, other))
        return (self.name, self.fault, ours) == (other.name, other.fault, theirs)


def read_submissions(source: Path, assignment: Assignment) -> tuple[list[File], list[str]]:
    """Every file in a folder or a zip, or one notebook; and the paths of the clutter passed over.

    A bad file is kept, with its fault.
    """
    reader = _Reader(assignment)
    if source.is_dir():
        reader.take_all([_on_disk(path, source) for path in _walk(source)])
    elif not source.is_file():
        raise LessonsError(f"There is no {source}. Name the folder or the zip of submissions.")
    elif _NOTEBOOK.search(source.name):
        reader.take_all([(source.name, source.stat().st_size, source.read_bytes)])
    else:
        with Zip(source, str(source)) as archive:
            reader.take_all(_in_zip(archive, ""))
    if not reader.files:
        raise LessonsError(f"{source} holds no submissions. Download them again.")
    return reader.files, reader.clutter


# A path, a size, and how to read it. None stands for a path that leads outside.
_Entry = tuple[str, int, Callable[[], bytes] | None]


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or not path.is_dir():
            yield path
        elif not (path / RECORD).exists():  # Marks, hand-outs or keys that a command wrote
            yield from _walk(path)


def _on_disk(path: Path, top: Path) -> _Entry:
    name = os.fsencode(path.relative_to(top).as_posix()).decode(errors="replace")
    if not (path.is_file() and path.resolve().is_relative_to(top.resolve())):
        return name, 0, None
    return name, path.stat().st_size, path.read_bytes


def _in_zip(archive: Zip, prefix: str) -> list[_Entry]:
    return [
        (
            prefix + _spelt(name),
            size,
            None if reaches_outside(name) else partial(archive.read, name),
        )
        for name, size in sorted(archive.sizes.items())
    ]


def _spelt(name: str) -> str:
    """Many programs write a zip's names in UTF-8 without saying so."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name


class _Reader:
    def __init__(self, assignment: Assignment) -> None:
        self.files: list[File] = []
        self.clutter: list[str] = []
        self._assignment = assignment
        self._bytes_left = self._files_left = 0

    def take_all(self, entries: list[_Entry]) -> None:
        for entry in tqdm(entries, desc="Reading", unit="file", leave=False, disable=None):
            # What one file may unpack to, however many zips it is wrapped in.
            self._bytes_left, self._files_left = MOST_BYTES, MOST_FILES
            self._take(entry, depth=0)

    def _take(self, entry: _Entry, depth: int) -> None:
        path, size, read = unicodedata.normalize("NFC", entry[0]), *entry[1:]
        try:
            if _CLUTTER.search(path) and ".." not in path.split("/"):
                self.clutter.append(path)
            elif read is None:
                raise LessonsError("Its path leads outside the submissions, so it was not opened.")
            elif path.lower().endswith(".zip"):
                _require_under(size, MOST_BYTES)
                self._take_zip(path, read(), depth + 1)
            elif _NOTEBOOK.search(path):
                _require_under(size, MOST_NOTEBOOK_BYTES)
                self.files.append(File(path, self._work_in(read())))
            else:
                self.files.append(File(path))
        except LessonsError as error:
            self.files.append(File(path, fault=str(error)))
        except OSError as error:
            self.files.append(File(path, fault=f"It cannot be opened: {error.strerror}."))

    def _take_zip(self, path: str, content: bytes, depth: int) -> None:
        with Zip(content, "It") as archive:
            self._bytes_left -= sum(archive.sizes.values())
            self._files_left -= len(archive.sizes)
            if min(self._bytes_left, self._files_left, _MOST_NESTED - depth) < 0:
                raise LessonsError(
                    f"It unpacks to over {MOST_BYTES // 10**6} MB, {MOST_FILES:,} files or "
                    f"{_MOST_NESTED} zips deep, so it was not opened."
                )
            before = len(self.files)
            for entry in _in_zip(archive, f"{path}/"):
                self._take(entry, depth)
            if len(self.files) == before:
                raise LessonsError("It is an empty zip.")

    def _work_in(self, content: bytes) -> Work:
        try:
            notebook = parse_notebook(content, Path("It"))
            return read_work(notebook, self._assignment)
        except LessonsError:
            raise
        except DAMAGE:
            raise LessonsError("It is not a notebook, or is damaged.") from None


def _require_under(size: int, most: int) -> None:
    if size > most:
        raise LessonsError(f"It is over the limit of {most // 10**6} MB, so it was not opened.")
