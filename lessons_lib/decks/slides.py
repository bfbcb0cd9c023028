"""A notebook's cells, arranged as slides."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple
from unicodedata import east_asian_width

from lessons_lib.course import Course
from lessons_lib.decks.answers import answered, asked
from lessons_lib.decks.plan import Edition
from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import Activity, Cell, Notebook
from lessons_lib.render.cells import is_tagged, shown_cells
from lessons_lib.render.code import highlight
from lessons_lib.render.context import Context, Store, embedded
from lessons_lib.render.frames import explorer_data, explorer_html, is_drawn
from lessons_lib.render.markdown import markdown_html, passages
from lessons_lib.render.meanwhile import meanwhile
from lessons_lib.render.outputs import outputs_html
from lessons_lib.render.practice import course_activity

_STARTS_A_SLIDE = ("slide", "subslide")
_LINES_IN_A_FIGURE, _LETTERS_IN_A_LINE, _LINES_IN_A_SLIDE = 10, 85, 20
_LONGEST_TITLE, _LETTERS_IN_A_TITLE_LINE = 140, 45


class Media(NamedTuple):
    """Where a deck keeps its pictures, and its explorers' frames."""

    store: Store
    explorer: Callable[[Course, str], str]


IN_ONE_FILE = Media(embedded, explorer_html)


@dataclass
class Slide:
    """One slide, in HTML. Its first step shows at once, and each later one is a fragment.

    What does not fit is continued when the slide is laid out.
    """

    title: str
    level: int = 2
    further: int = 0  # Which optional section it belongs to, from 1.
    badge: str = ""
    item: str = ""  # The exercise or question that it puts or answers.
    stand_in: bool = False
    steps: list[str] = field(default_factory=lambda: [""])
    notes: str = ""

    def __post_init__(self) -> None:
        """A title cannot be continued, so a long one keeps its start, and is given whole below."""
        letters = sum(1 + (east_asian_width(letter) in "WF") for letter in self.words)
        lines = len(re.findall(r"<(br|img|mtr|mfrac)\b", self.title))
        if letters + _LETTERS_IN_A_TITLE_LINE * lines > _LONGEST_TITLE:
            self.steps[0] = f"<div><b>{self.title}</b></div>{self.steps[0]}"
            self.title = escape(self.words[:_LETTERS_IN_A_TITLE_LINE].rsplit(" ", 1)[0]) + "…"

    @property
    def is_homework(self) -> bool:
        """Whether it is a coding exercise or a written answer, which a lecture passes over."""
        return self.badge in ("Exercise", "Solution", "In words", "Model answer")

    @property
    def words(self) -> str:
        """The title as plain text."""
        return " ".join(unescape(re.sub(r"<[^>]*>", "", self.title.replace("<br>", " "))).split())


@dataclass
class _Piece:
    """A code cell, or a Markdown cell's part from one heading to the next."""

    slide_type: str  # "" where the author chose none
    body: str = ""
    level: int = 0
    title: str = ""
    badge: str = ""
    item: str = ""


def notebook_slides(
    course: Course, notebook: Notebook, path: Path, edition: Edition, media: Media
) -> list[Slide]:
    """The notebook's slides in order."""
    _draw_ahead(course, notebook, path)
    pieces = list(_pieces(course, notebook, path, edition, media))
    _start_slides_at_headings(pieces)
    slides = [Slide(escape(path.stem), level=0)]
    answers_due: list[Slide] = []
    sections = further = 0
    skipping = False  # Whether notes now belong to something that is left out
    for piece in pieces:
        if 0 < piece.level <= 2 and piece.slide_type != "notes":
            is_further = piece.title.startswith("Further:")
            sections += is_further
            further = sections if is_further else 0
        slide, heading = slides[-1], f"<h3>{piece.title}</h3>" if piece.level else ""
        if piece.slide_type == "skip":
            skipping = skipping or bool(piece.level or piece.badge)
            continue
        if piece.slide_type == "notes":
            slide.notes += "" if skipping else heading + piece.body
            continue
        skipping = False
        if piece.slide_type in _STARTS_A_SLIDE or (piece.level and slide.level == 0):
            slide = Slide(piece.title or slide.title, piece.level or 3, further)
            slides += [*answers_due, slide]
            answers_due, heading = [], ""
        if piece.slide_type == "fragment":
            slide.steps.append("")
        slide.steps[-1] += heading + piece.body
        slide.badge, slide.item = piece.badge or slide.badge, piece.item or slide.item
        if edition.answers and piece.item:
            answers_due.append(_answer_to(slide, course))
    slides += answers_due
    if len(slides) > 1 and not any(slides[0].steps) and not slides[0].item:
        slides[1].notes = slides[0].notes + slides[1].notes
        del slides[0]
    return slides


def _draw_ahead(course: Course, notebook: Notebook, path: Path) -> None:
    """Fill the cache faster than in order: draw any explorers while the formulas are typeset."""
    shown = [cell for cell in notebook["cells"] if _slide_type(cell) != "skip"]
    called = filter(None, (course_activity(course, notebook, cell) for cell in shown))
    undrawn = [name for kind, name in called if kind == "explorer" and not is_drawn(course, name)]

    quietly = Context(path, report=lambda _: None)
    texts = [cell["source"] for cell in shown if cell["cell_type"] == "markdown"]

    def typeset(source: str) -> None:
        markdown_html(source, quietly)

    if undrawn:
        with meanwhile(typeset, texts), suppress(LessonsError):  # It is raised again at its cell.
            for name in undrawn:
                explorer_data(course, name)


def _answer_to(slide: Slide, course: Course) -> Slide:
    badge, body, notes = answered(course, slide.item)
    title = re.sub(f"^{slide.badge}:", f"{badge}:", slide.title)
    return Slide(title, 3, slide.further, badge, slide.item, steps=[body], notes=notes)


def _start_slides_at_headings(pieces: list[_Piece]) -> None:
    """A heading starts a slide if its cell has no type, or if its slide would be too long."""
    shown = [piece for piece in pieces if piece.slide_type not in ("skip", "notes")]
    typed = any(piece.slide_type in _STARTS_A_SLIDE for piece in shown)
    slides: list[list[_Piece]] = [[]]
    for piece in shown:
        if piece.level and not (typed and piece.slide_type):
            piece.slide_type = "slide"
        if piece.slide_type in _STARTS_A_SLIDE:
            slides.append([])
        slides[-1].append(piece)
    for slide in slides:
        if any(p.level for p in slide[1:]) and sum(map(_lines, slide)) > _LINES_IN_A_SLIDE:
            for piece in slide:
                piece.slide_type = "slide" if piece.level else piece.slide_type


def _lines(piece: _Piece) -> int:
    """Roughly how many lines the piece takes."""
    text = re.sub(r"<script.*?</script>|</t[dh]>\n|<[^>]*>", "", piece.body)
    lines = sum(1 + len(line) // _LETTERS_IN_A_LINE for line in text.splitlines() if line.strip())
    gaps = len(re.findall("<p>|<pre", piece.body))
    return lines + gaps + 2 * bool(piece.level) + _LINES_IN_A_FIGURE * piece.body.count("<img")


def _slide_type(cell: Cell) -> str:
    chosen = (cell["metadata"].get("slideshow") or {}).get("slide_type") or ""
    is_an_answer = cell["cell_type"] == "markdown" and is_tagged(cell, "answer")
    return "skip" if is_an_answer else str(chosen)


def _pieces(
    course: Course, notebook: Notebook, path: Path, edition: Edition, media: Media
) -> Iterator[_Piece]:
    language = (notebook["metadata"].get("language_info") or {}).get("name") or "python"
    for cell, context, called in shown_cells(course, notebook, Context(path, media.store)):
        source, slide_type = cell["source"], _slide_type(cell)
        if slide_type == "notes" and (edition.handout or called):
            continue
        if cell["cell_type"] == "markdown":
            yield from _text_pieces(source, slide_type, context)
        elif called:
            with context.named_in_errors():
                piece = _activity_piece(course, slide_type, called, media)
            yield piece
        elif slide_type == "skip":
            continue
        elif cell["cell_type"] == "code":
            code = "" if is_tagged(cell, "hide-input") else highlight(source, language)
            yield _Piece(slide_type, code + outputs_html(cell, context))
        elif not source.startswith("---"):  # Such a raw cell holds another tool's settings.
            notice = context.notice("A raw cell is left out.", "Make it Markdown, or Skip.")
            yield _Piece(slide_type, f"<p>{notice}</p>")


def _text_pieces(source: str, slide_type: str, context: Context) -> Iterator[_Piece]:
    if slide_type == "skip" and re.search(r"\\(\w*command|def|Declare)", source):
        markdown_html(source, replace(context, report=lambda _: None))  # For its macros.
    for passage in passages(source):
        if slide_type == "skip":  # Its heading still begins or ends an optional section.
            yield _Piece(slide_type, level=passage.level, title=passage.words)
            continue
        title, body = markdown_html(passage.title, context), markdown_html(passage.body, context)
        body = re.sub(r"<p>\s*</p>\s*", "", body)
        yield _Piece(slide_type, body, passage.level, title)
        slide_type = slide_type if slide_type in ("notes", "") else "-"


def _activity_piece(course: Course, slide_type: str, found: Activity, media: Media) -> _Piece:
    if slide_type == "skip":
        return _Piece(slide_type, badge=found.kind)
    if found.kind == "explorer":
        return _Piece(slide_type, media.explorer(course, found.name), badge="Explorer")
    badge, body, _ = asked(course, found.name)
    return _Piece(slide_type, body, badge=badge, item=found.name)
