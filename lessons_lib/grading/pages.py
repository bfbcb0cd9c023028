"""What the feedback and the teacher's page share: their templates, and their frame."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from lessons_lib.exercises.replies import as_html
from lessons_lib.grading.spreadsheets import number_text

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
_PAGES.filters.update(
    number=number_text,
    prose=lambda text: Markup(as_html(text)),
    lines=lambda text: Markup("<br>").join(map(escape, text.splitlines())),
)


def filled(template: str, **values: object) -> str:
    """A template's HTML. Half of a character, which a damaged file may hold, becomes "?"."""
    return _PAGES.get_template(template).render(values).encode(errors="replace").decode()


def page(title: str, body: str) -> bytes:
    """A whole page, which fetches nothing and can run nothing."""
    return filled("page.html", title=title, body=Markup(body)).encode()
