"""Finding and reading a course: a folder that holds `course.toml`."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any

from lessons_lib import __version__
from lessons_lib.errors import LessonsError
from lessons_lib.files import RECORD, STARTED_IN, shipped

COURSE_FILE = "course.toml"
FORMAT = 1
# A work folder's own copy of the course that it came from.
IN_WORK_FOLDER = Path(".lessons", "course")
ASSIGNMENT_FILE = "assignment.toml"

# Each setting's default, which also gives its type.
_SETTINGS: dict[str, Any] = {
    "format": FORMAT, "engine": "0", "title": "", "description": "", "teacher": "",
    "institution": "", "address": "", "credits": [], "downloads": [], "files": [], "look": {},
    "parts": [],
}  # fmt: skip
_LOOK: dict[str, Any] = {"accent": "#00598c", "logo": ""}
_PART: dict[str, Any] = {
    "name": "", "title": "", "credits": [], "lessons": [], "ask": [], "deck": True,
}  # fmt: skip
_KINDS = {str: '"text"', list: '["a", "list"]', bool: "true or false", int: "a whole number"}
UPGRADE = "Get the newer release of the software that you installed, and install it again."


@dataclass(frozen=True)
class Part:
    """Lessons that belong together, and make one deck."""

    name: str
    title: str
    credits: tuple[str, ...]
    lessons: tuple[Path, ...]
    ask: tuple[str, ...]  # The questions that its lecture puts to the class
    deck: bool


@dataclass(frozen=True)
class Course:
    """What `course.toml` says. A lesson is the path of its notebook."""

    folder: Path
    title: str
    description: str
    teacher: str
    institution: str
    address: str  # Where its website is published, ending in a slash, or ""
    credits: tuple[str, ...]
    downloads: tuple[str, ...]
    files: tuple[Path, ...]
    accent: str
    logo: Path | None
    parts: tuple[Part, ...]

    @property
    def lessons(self) -> list[Path]:
        """Every lesson, in order."""
        return [lesson for part in self.parts for lesson in part.lessons]

    @property
    def is_in_work_folder(self) -> bool:
        """Whether this is a work folder's own copy of its course."""
        return self.folder.parts[-2:] == IN_WORK_FOLDER.parts

    @property
    def with_dropped(self) -> list[Path]:
        """The lessons, and in a work folder also those that were delivered and later dropped."""
        delivered = self.folder.glob("*.ipynb") if self.is_in_work_folder else []
        return list(dict.fromkeys([*self.lessons, *delivered]))

    def practice_of(self, lesson: Path) -> Path:
        """Where a lesson's practice module is, if it has one."""
        return self.folder / "practice" / f"{lesson.stem}.py"

    def stored_for(self, lesson: Path) -> Path:
        """Where `lessons check --store` records what a lesson's author has reread."""
        return self.folder / "stored" / f"{lesson.stem}.json"

    def handed_out(self) -> dict[str, Path]:
        """All that students get, by its path within the course. Nothing else ever leaves it."""
        modules = [path for path in map(self.practice_of, self.lessons) if path.exists()]
        listed = [self.folder / COURSE_FILE, *self.lessons, *modules, *self.files]
        paths = [file for path in [*listed, *filter(None, [self.logo])] for file in files_in(path)]
        around = {self.folder.resolve(), *self.folder.resolve().parents}
        for real, path in {path.resolve().parent: path for path in paths}.items():
            if any(map(_is_private, {real, *real.parents} - around)):
                raise LessonsError(
                    f"{path} is among homework, keys or marks, which must stay private. "
                    f"Move it, or take it out of `files` in {COURSE_FILE}."
                )
        return {path.relative_to(self.folder).as_posix(): path for path in paths}


def find_course(named: Path | None = None, *, quietly: bool = False) -> Course:
    """A command's course: the one named, else one here or in `./notebooks`, else the packaged.

    quietly: do not say that it is the packaged one, which a teacher seldom means.
    """
    here = named or Path()
    for folder in (here.parent if here.name == COURSE_FILE else here, here / "notebooks"):
        if (folder / COURSE_FILE).is_file():
            return read_course(folder)
    if named:
        raise LessonsError(f"{named} has no {COURSE_FILE}, so it is not a course. Check the name.")
    if not quietly:
        print(
            f"There is no {COURSE_FILE} here, so this uses the packaged course. "
            "For your own, go to its folder or give --course.",
            file=sys.stderr,
        )
    return read_course(shipped("notebooks"))


def course_around(folder: Path) -> Course:
    """A notebook's course: that of the nearest work folder or course, else the packaged one."""
    for above in (folder.resolve(), *folder.resolve().parents):
        for candidate in (above / IN_WORK_FOLDER, above):
            if os.path.isfile(candidate / COURSE_FILE):  # noqa: PTH113  (It may be unreadable.)
                return read_course(candidate)
    return read_course(shipped("notebooks"))


def course_in_use() -> Course:
    """This kernel's course: the one that a command set, else the one around where it started."""
    chosen = os.environ.get("LESSONS_COURSE")
    return read_course(Path(chosen)) if chosen else course_around(STARTED_IN)


def read_course(folder: Path) -> Course:
    """The course in this folder. Whatever is wrong with its `course.toml` is named."""
    file = folder / COURSE_FILE
    try:
        given = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise LessonsError(f"{file} is not TOML in UTF-8: {error}. Mend it there.") from None
    try:
        return _course(folder, given)
    except LessonsError as error:
        raise LessonsError(f"{file}: {error}") from None


def _course(folder: Path, given: dict[str, Any]) -> Course:
    # First, since a newer course may have settings that are unknown here.
    if _release(given.get("engine", 0)) > _release(__version__):
        raise LessonsError(f"it needs version {given['engine']}, not {__version__}. {UPGRADE}")
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise LessonsError(f"its format is {given['format']!r}, not {FORMAT}. {UPGRADE}")
    settings = _with_defaults(given, _SETTINGS)
    look = _with_defaults(settings["look"], _LOOK)
    parts = tuple(_part(folder, _with_defaults(part, _PART)) for part in settings["parts"])
    lessons = [lesson for part in parts for lesson in part.lessons]
    if not (settings["title"] and lessons):
        raise LessonsError("it needs a `title`, and a [[parts]] section that lists `lessons`.")
    for names in ([lesson.name for lesson in lessons], [part.name for part in parts]):
        folded = [name.casefold() for name in names]
        if twice := [name for name in names if folded.count(name.casefold()) > 1]:
            raise LessonsError(f"{twice[0]} is there twice. Remove or rename one.")
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", look["accent"]):
        raise LessonsError(f'`accent` must be a colour such as "#00598c", not {look["accent"]!r}.')
    address = settings["address"]
    if address and not re.fullmatch(r"https?://[\w.:@%~+\[\]/-]+", address, re.ASCII):
        raise LessonsError(f"`address` must be a plain address with https://, not {address!r}.")
    return Course(
        folder=folder,
        title=settings["title"],
        description=settings["description"],
        teacher=settings["teacher"],
        institution=settings["institution"],
        address=address and address.rstrip("/") + "/",
        credits=tuple(settings["credits"]),
        downloads=tuple(settings["downloads"]),
        files=tuple(_inside(folder, name) for name in settings["files"]),
        accent=look["accent"],
        logo=_inside(folder, look["logo"]) if look["logo"] else None,
        parts=tuple(part for part in parts if part.lessons),
    )


def _part(folder: Path, given: dict[str, Any]) -> Part:
    if not re.fullmatch(r"\w[\w-]*", given["name"]):
        raise LessonsError('each part needs a `name` for its files, such as "week-1".')
    for name in given["lessons"]:
        if PurePosixPath(name).name != name or not name.endswith(".ipynb"):
            raise LessonsError(f"a lesson is an .ipynb file beside {COURSE_FILE}, not {name!r}.")
    return Part(
        name=given["name"],
        title=given["title"] or given["name"],
        credits=tuple(given["credits"]),
        lessons=tuple(_inside(folder, name) for name in given["lessons"]),
        ask=tuple(given["ask"]),
        deck=given["deck"],
    )


def _with_defaults(given: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    for name, value in given.items():
        if name not in defaults:
            close = get_close_matches(name, defaults, n=1) or defaults
            above = " It belongs above the first [section]." if name in _SETTINGS else ""
            advice = above or f" Did you mean {' or '.join(f'`{known}`' for known in close)}?"
            raise LessonsError(f"there is no setting `{name}` there.{advice}")
        kind, holds = type(defaults[name]), dict if name == "parts" else str
        if type(value) is not kind or (kind is list and {*map(type, value)} - {holds}):
            wanted = {"parts": "[[parts]] sections", "look": "a [look] section"}.get(name)
            raise LessonsError(f"`{name}` must be {wanted or _KINDS[kind]}, not {value!r}.")
    return defaults | given


def _inside(folder: Path, name: str) -> Path:
    """The listed file or folder, which must be one of the course's own."""
    parts = PurePosixPath(name).parts
    if not parts or re.search(r"^/|[\\:]", name) or any(part.startswith(".") for part in parts):
        raise LessonsError(f'{name!r} must be a path within the course, such as "data/rents.csv".')
    if not (folder / name).exists():
        raise LessonsError(f"it lists {name}, which is not there. Mend the name, or remove it.")
    return folder / name


def _is_private(folder: Path) -> bool:
    """Whether it is an assignment, or a folder that a command wrote keys or marks to."""
    holds_answers = (folder / RECORD).exists() and (folder / ".gitignore").exists()
    return holds_answers or (folder / ASSIGNMENT_FILE).exists()


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or all the files in a folder that are not hidden."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and child.name != "__pycache__":
            yield from files_in(child)


def _release(version: object) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(version))[:3]]
