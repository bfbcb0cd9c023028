"""`lessons site`: a course in, a folder of static files out."""

import io
import sys
from contextlib import redirect_stderr
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from lessons_lib.course import COURSE_FILE, Course, files_in
from lessons_lib.decks.contents import deck_slides
from lessons_lib.decks.freshness import with_outputs
from lessons_lib.decks.look import look_of
from lessons_lib.decks.page import deck_html
from lessons_lib.decks.plan import Deck, Edition
from lessons_lib.decks.slides import Media
from lessons_lib.errors import LessonsError
from lessons_lib.files import RECORD, shipped
from lessons_lib.notebook_file import Notebook, activity, read_notebook
from lessons_lib.options import runnable
from lessons_lib.render.cache import LIBRARY, digest, stamp
from lessons_lib.render.practice import practice_key
from lessons_lib.site.handing_out import hand_out, ways_to_run
from lessons_lib.site.lesson import LessonPage, images_named
from lessons_lib.site.names import page_of
from lessons_lib.site.pages import add_pages
from lessons_lib.site.pictures import Pictures
from lessons_lib.site.pieces import Pieces, stamps
from lessons_lib.site.reading import Lesson, Reading
from lessons_lib.workspace.folder import visible

# It stops GitHub Pages from dropping files that begin with an underscore.
_MARKER = ".nojekyll"


def build_site(course: Course, out: Path, repository: str = "") -> None:
    """Write the site to `out`. All of it is made before any file is replaced.

    repository: the one on GitHub from which Colab opens the notebooks, if there is one.
    """
    _require_a_folder_of_its_own(course, out)
    theme = [path for path in shipped("slides").iterdir() if path.is_file()]
    pieces = Pieces(out, stamps([*files_in(LIBRARY), *theme]))
    pieces.add(_MARKER, b"")
    shown = visible(course)
    wheel = hand_out(course, shown, pieces)
    places = {name: f"notebooks/{name}" for name in shown}
    places |= {lesson.name: page_of(lesson) for lesson in course.lessons}
    links = {path: ways_to_run(course, path, repository) for path in course.lessons}
    for part in course.parts:
        for path in part.lessons:
            links[path]["deck"] = quote(_deck_of(path)) if part.deck else ""
    everything = practice_key(course, "")
    lessons = {
        path: _lesson(course, path, links[path], pieces, everything, places) for path in links
    }
    for problem in (p for lesson in lessons.values() for p in lesson.reading["problems"]):
        print(problem, file=sys.stderr)
    add_pages(course, lessons, wheel, pieces)
    pieces.write()


def _require_a_folder_of_its_own(course: Course, out: Path) -> None:
    if any(out.resolve().is_relative_to(listed.resolve()) for listed in course.files):
        raise LessonsError(f"{out} is among the `files` in {COURSE_FILE}. Choose another --out.")
    is_anothers = (out / RECORD).exists() and _MARKER.encode() not in (out / RECORD).read_bytes()
    if is_anothers or course.folder.resolve().is_relative_to(out.resolve()):
        raise LessonsError(
            f"{out} holds the course or another command's files, and all of it would be "
            "published. Choose another --out."
        )


def _lesson(
    course: Course, path: Path, links: dict[str, str], pieces: Pieces, practice: object,
    places: dict[str, str],
) -> Lesson:  # fmt: skip
    """Set the lesson and its deck, unless nothing that they depend on has changed."""

    def needs() -> tuple[list[str], list[str]]:
        """A digest of the practice that it uses, and the image files that it may show."""
        notebook = read_notebook(path)
        used = {found.name for found in map(activity, notebook["cells"]) if found}
        return sorted(digest(practice_key(course, name)) for name in used), images_named(notebook)

    @cache
    def make() -> tuple[Reading, str]:
        if sys.stderr.isatty():
            print(f"Setting {path.name}", file=sys.stderr)
        stale: list[str] = []
        notebook = with_outputs({path: course}, stale.append)[path]
        page = LessonPage(course, path, notebook, pieces, places, _where_to_run(links))
        reading, body = page.reading()
        reading["problems"] += [
            f"{why} {runnable('Run `lessons refresh` on it.')}" for why in stale
        ]
        if links["deck"]:
            pieces.add(_deck_of(path), _deck(course, path, notebook, pieces))
        return reading, body

    used, images = pieces.piece(f"needs {path.name}", [stamp(path), practice], needs)
    settings = [course.folder / COURSE_FILE, *filter(None, [course.logo])]
    sources = stamps([path, *settings, *(course.folder / image for image in images)])
    reading = pieces.piece(f"lesson {path.name}", [sources, used, links, places], lambda: make()[0])
    return Lesson(reading, links, body=lambda: make()[1])


def _deck_of(lesson: Path) -> str:
    return f"slides/{lesson.stem}.html"


def _deck(course: Course, path: Path, notebook: Notebook, pieces: Pieces) -> bytes:
    """The students' edition of a lesson's slides, which shares its page's pictures and frames."""
    part = next(part for part in course.parts if path in part.lessons)
    deck = Deck(path.stem, (path,), Edition(handout=True), course, part)
    pictures = Pictures(pieces, home="../")
    with redirect_stderr(io.StringIO()):  # The page has reported the same problems.
        slides = deck_slides(deck, {path: notebook}, Media(pictures.store, pictures.explorer))
    return deck_html(slides, look_of(course), pictures.store)


def _where_to_run(links: dict[str, str]) -> str:
    colab = links["in_colab"] or (links["for_colab"] and "run.html#colab")
    return (
        '<p class="where">To solve it and have it checked, run this lesson '
        + (colab and f'<a href="{escape(colab)}">in Colab</a> or ')
        + '<a href="run.html#own-computer">on your own computer</a>.</p>'
    )
