"""Filling in the templates: feedback, the teacher's page, and quizzes."""

import re
from pathlib import Path
from string import ascii_lowercase

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from lessons_lib.exercises.replies import as_html
from lessons_lib.grading.spreadsheets import number_text
from lessons_lib.grading.values import counted

# Control codes, and the half of a character that a damaged file may hold
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    number=number_text,
    counted=counted,
    letter=ascii_lowercase.__getitem__,
    html=as_html,  # An XML file holds it as text, and so escapes it once more.
    prose=lambda text: Markup(as_html(text)),
    lines=lambda text: Markup("<br>").join(map(escape, text.splitlines())),
)


def filled(template: str, **values: object) -> str:
    """A template's HTML or XML."""
    return _NOT_IN_XML.sub("\ufffd", _TEMPLATES.get_template(template).render(values))


def page(title: str, body: str) -> bytes:
    """A whole page, which fetches nothing and can run nothing."""
    return filled("page.html", title=title, body=Markup(body)).encode()
