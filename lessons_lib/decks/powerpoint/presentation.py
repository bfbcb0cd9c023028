"""Slides as a PowerPoint file."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

from lessons_lib.decks.look import STAND_IN, Look
from lessons_lib.decks.powerpoint.blocks import Paragraph, Run
from lessons_lib.decks.powerpoint.layout import SMALLEST, Room, lay_out
from lessons_lib.decks.powerpoint.measuring import LINE, Type
from lessons_lib.decks.powerpoint.pictures import picture_of
from lessons_lib.decks.powerpoint.reading import blocks_of, paragraphs_of
from lessons_lib.decks.powerpoint.shapes import add_copy, add_picture, fill, write
from lessons_lib.decks.powerpoint.template import (
    CONTENTS,
    TITLES,
    Template,
    placeholder,
    plain_template,
    read_template,
)
from lessons_lib.decks.slides import Slide

_ANSWERS = ("Solution", "Answer", "Model answer")


def powerpoint_maker(template: Path | None) -> Callable[[list[Slide], Look], bytes]:
    """A function that makes a deck's file. A template brings its own colours and logo."""
    if template is None:
        return lambda slides, look: _file(slides, plain_template(look), look)
    read_template(template)  # Any fault in it is named before slow work begins.
    return lambda slides, _: _file(slides, read_template(template), None)


def _file(slides: list[Slide], template: Template, look: Look | None) -> bytes:
    presentation, (cover, *rest) = template.presentation, slides
    box = placeholder(template.content, CONTENTS)
    room = Room(box.width.pt, box.height.pt, presentation.slide_height.pt / 540, template.wider)

    first = _new_slide(template, template.cover, cover, room)
    subtitle = placeholder(first, CONTENTS)
    lines = paragraphs_of(_stand_in(cover) + "".join(cover.steps))
    if size := _fitting_size(subtitle, lines, 20 * room.scale, room):
        _fill_text(subtitle, lines, size)
    else:  # Such as a long list of credits, which is continued like any slide's text.
        rest.insert(0, replace(cover, notes=""))
    usual, optional = (_footer(template.content, tag + cover.words) for tag in ("", "Optional · "))
    for slide in rest:
        pages = lay_out(blocks_of(_stand_in(slide) + "".join(slide.steps)), room)
        for number, blocks in enumerate(pages):
            page = _new_slide(template, template.content, slide, room, continued=number > 0)
            fill(page, placeholder(page, CONTENTS), blocks)
            for element in optional if slide.further else usual:
                add_copy(page, element)
    for page in presentation.slides:
        for shape in list(page.placeholders):
            if (
                shape.has_text_frame
                and not shape.text_frame.text
                and not shape.element.xpath(".//a:fld")
            ):
                shape.element.getparent().remove(shape.element)
    if look and look.logo:
        _add_logo(presentation, look)
    presentation.core_properties.title = cover.words[:255]
    presentation.core_properties.last_modified_by = presentation.core_properties.comments = ""
    file = BytesIO()
    presentation.save(file)
    return file.getvalue()


def _stand_in(slide: Slide) -> str:
    return f"<p><b>{escape(STAND_IN)}</b></p>" * slide.stand_in


def _new_slide(
    template: Template, layout: Any, slide: Slide, room: Room, *, continued: bool = False
) -> Any:
    """A slide with its title and notes."""
    page = template.presentation.slides.add_slide(layout)
    unmarked = slide.badge in _ANSWERS and not slide.words.startswith(slide.badge)
    runs = [run for line in paragraphs_of(slide.title) for run in line.runs]
    title = Paragraph([Run(f"{slide.badge}: " * unmarked), *runs, Run(" (continued)" * continued)])
    styles = [
        placeholder(layout, TITLES).element,
        *layout.slide_master.element.xpath("//p:titleStyle"),
    ]
    sizes = [size for style in styles for size in style.xpath(".//*[local-name()='defRPr']/@sz")]
    shape, usual = placeholder(page, TITLES), int([*sizes, 4400][0]) / 100
    size = _fitting_size(shape, [title], usual, room) or SMALLEST * room.scale
    _fill_text(shape, [title], size if size < usual else None)
    if slide.notes and (frame := page.notes_slide.notes_text_frame) is not None:
        write(frame, paragraphs_of(slide.notes))
    return page


def _fitting_size(
    shape: Any, paragraphs: list[Paragraph], usual: float, room: Room
) -> float | None:
    """The largest size of type, up to the usual one, at which a placeholder holds this text."""
    layout = shape.part.slide_layout
    capitals = any(part.element.xpath("//*[@cap='all']") for part in (layout, layout.slide_master))

    def height(size: float) -> float:
        font, width = Type(size, room.wider), shape.width.pt - 16
        widest = (
            [
                replace(run, bold=True, text=run.text.upper() if capitals else run.text)
                for run in p.runs
            ]
            for p in paragraphs
        )
        lines = sum(len(font.lines(runs, width)) for runs in widest)
        return (lines * LINE + (len(paragraphs) - 1) / 2) * size + 8

    sizes = (usual - less for less in range(max(int(usual - SMALLEST * room.scale), 0) + 1))
    return next((size for size in sizes if height(size) <= shape.height.pt), None)


def _fill_text(shape: Any, paragraphs: list[Paragraph], size: float | None) -> None:
    shape.text_frame.auto_size = MSO_AUTO_SIZE.NONE
    kept = [replace(p, runs=[run for run in p.runs if run.text]) for p in paragraphs]
    write(shape.text_frame, kept, size)


def _footer(layout: Any, words: str) -> list[Any]:
    """The elements of the layout's footer and number, which a new slide does not get by itself."""
    elements = []
    for kind in (KIND.FOOTER, KIND.SLIDE_NUMBER):
        if (original := placeholder(layout, (kind,))) is not None:
            shape = type(original)(deepcopy(original.element), layout.shapes)
            # LibreOffice styles a footer wrongly unless it has a place of its own.
            shape.left, shape.top = original.left, original.top
            shape.width, shape.height = original.width, original.height
            if kind == KIND.FOOTER and not shape.text_frame.text:  # An institution's own stands.
                line = Type(SMALLEST, 1.2).lines([Run(words)], shape.width.pt - 16)[0]
                shown = "".join(run.text for run in line)
                shape.text_frame.text = shown if shown == words else f"{shown.strip()}…"
            elements.append(shape.element)
    return elements


def _add_logo(presentation: Any, look: Look) -> None:
    """On the plain template: large above the title, and then small in each slide's footer."""
    assert look.logo is not None
    logo = picture_of(*look.logo, look.logo_alt)
    for number, page in enumerate(presentation.slides):
        height = min(28, 180 / logo.aspect) if number else min(72, 320 / logo.aspect)
        left, top = (860 - height * logo.aspect, 506) if number else (79, 36)
        add_picture(
            page, logo, [Pt(length) for length in (left, top, height * logo.aspect, height)]
        )
