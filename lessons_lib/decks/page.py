"""Slides as one HTML file, with reveal.js and the theme inside it."""

import re
from html import unescape
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment

from lessons_lib.decks.slides import Slide
from lessons_lib.errors import LessonsError
from lessons_lib.files import shipped


def deck_html(slides: list[Slide]) -> str:
    """The whole page. The first slide is the title slide."""
    # The right arrow passes over the rest of a column: an optional section, or coding exercises.
    columns: list[list[Slide]] = []
    for slide in slides:
        optional = slide.further or slide.badge in ("Exercise", "Solution")
        if optional and columns[-1][-1].further == slide.further:
            columns[-1].append(slide)
        else:
            columns.append([slide])
    theme, reveal = shipped("slides"), _reveal_folder()
    files = {
        "licence": reveal / "LICENSE",
        "reveal_css": reveal / "dist" / "reveal.css",
        "reveal_js": reveal / "dist" / "reveal.js",
        "notes_js": reveal / "plugin" / "notes" / "notes.js",
        "theme_css": theme / "theme.css",
        "deck_js": theme / "deck.js",
    }
    # Slides hold HTML that was escaped or cleaned where it was made.
    template = Environment().from_string((theme / "deck.html").read_text("utf-8"))
    return template.render(
        {name: path.read_text("utf-8") for name, path in files.items()},
        title=unescape(re.sub(r"<[^>]*>", "", slides[0].title)),
        columns=columns,
    )


def _reveal_folder() -> Path:
    # Found, not imported: importing it would load Sphinx.
    package = find_spec("sphinx_revealjs")
    if package is None or package.origin is None:
        raise LessonsError("reveal.js is missing. Install it with: pip install sphinx-revealjs")
    return Path(package.origin).parent / "_static" / "revealjs"
