"""The pages around the lessons' text, from the theme's templates."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from lessons_lib.course import Course
from lessons_lib.decks.look import look_of
from lessons_lib.render.cache import digest
from lessons_lib.render.context import cells_css
from lessons_lib.render.frames import explorer_script
from lessons_lib.site.glossary import Entry, glossary
from lessons_lib.site.names import plain
from lessons_lib.site.pictures import Pictures
from lessons_lib.site.pieces import Pieces, stamps
from lessons_lib.site.reading import Lesson
from lessons_lib.site.search import Passage, search_index

if TYPE_CHECKING:
    from jinja2 import Environment

_THEME = Path(__file__).parent / "theme"
_TEXT = "<!-- The lesson's text -->"
_ON_A_CARD = ("file", "number", "title", "lead", "minutes", "picture", "right")


def add_pages(course: Course, lessons: dict[Path, Lesson], wheel: str, pieces: Pieces) -> None:
    """Add the home page, each lesson's page, the glossary, search and the page on running."""
    readings = [lesson.reading for lesson in lessons.values()]
    terms = glossary(readings)

    def parts(*fields: str) -> list[dict[str, Any]]:
        about = {path: {**lesson.reading, **lesson.links} for path, lesson in lessons.items()}
        return [
            {"title": p.title, "lessons": [{f: about[n][f] for f in fields} for n in p.lessons]}
            for p in course.parts
        ]

    site = {
        name: getattr(course, name)
        for name in ("title", "description", "teacher", "institution", "address", "credits")
    }
    site |= pieces.piece("look", [course.accent, stamps(filter(None, [course.logo]))],
                         lambda: _look(course, pieces))  # fmt: skip
    site |= {"has_glossary": bool(terms), "parts": parts("file", "number", "title")}

    same_site = digest(site)

    def page(file: str, template: str, lesson: Lesson | None = None, **values: object) -> None:
        """Most edits leave all around a lesson's text as it was, and so need no template."""
        if lesson:
            values |= {"lesson": {**lesson.reading, "digest": ""}, "links": lesson.links}
        inputs = digest([same_site, values])

        def add() -> None:
            render = partial(_rendered, template, site=site, file=file, **values)
            around = pieces.piece(f"around {file}", inputs, render)
            html = around.replace(_TEXT, lesson.body()) if lesson else around
            pieces.add(unquote(file), html.encode(errors="replace"))

        pieces.piece(f"page {file}", [inputs, lesson and lesson.reading["digest"]], add)

    names = [None, *(card for part in site["parts"] for card in part["lessons"]), None]
    for (path, lesson), before, after in zip(lessons.items(), names, names[2:], strict=False):
        part = next(part.title for part in course.parts if path in part.lessons)
        page(lesson.reading["file"], "lesson.html", lesson, part=part, before=before, after=after)
    counts = {
        "lesson": len(readings),
        "explorer": sum(reading["explorers"] for reading in readings),
        "question": sum(len(reading["right"]) for reading in readings),
        "exercise": sum(reading["exercises"] for reading in readings),
    }
    taste = next((reading["explorer"] for reading in readings if reading["explorer"]), "")
    page("index.html", "home.html", parts=parts(*_ON_A_CARD), counts=counts, explorer=taste)
    page("run.html", "run.html", wheel=wheel, in_colab=lessons[course.lessons[0]].links["in_colab"],
         parts=parts("number", "title", "for_colab", "in_colab"))  # fmt: skip
    if terms:
        page("glossary.html", "glossary.html", terms=terms)

    # Each page has a search index of its own, so that an edit indexes only that page again.
    index = pieces.piece(
        "index", terms, lambda: pieces.asset(".js", search_index(_meanings(terms)))
    )
    page("search.html", "search.html", indexes=[index, *(lesson["index"] for lesson in readings)])


def _rendered(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader(_THEME), bytecode_cache=FileSystemBytecodeCache(),
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    templates.filters["plain"] = plain
    return templates


def _meanings(terms: list[Entry]) -> list[Passage]:
    found = []
    for entry in terms:
        meaning = " ".join(plain(text) for text, lessons in entry["meanings"] if lessons)
        if meaning:
            address = f"glossary.html#{entry['id']}"
            found.append(Passage(address, "Glossary", plain(entry["term"]), meaning))
    return found


def _look(course: Course, pieces: Pieces) -> dict[str, str]:
    from lessons_lib.site.typeface import typeface_css

    def theme(name: str) -> str:
        return (_THEME / name).read_text("utf-8")

    look = look_of(course)
    colours = f":root{{--course:{look.accent};--accent:{look.ink}}}"
    styles = [typeface_css(pieces), colours, cells_css(), theme("site.css")]
    icon = theme("icon.svg").replace("currentColor", look.ink)
    return {
        "style": pieces.asset(".css", "\n".join(styles).encode()),
        "script": pieces.asset(".js", f"{explorer_script()}\n{theme('site.js')}".encode()),
        "search": pieces.asset(".js", theme("search.js").encode()),
        "icon": pieces.asset(".svg", icon.encode()),
        "logo": Pictures(pieces).store(*look.logo) if look.logo else "",
        "logo_alt": look.logo_alt,
    }
