"""All the slides of one deck: its title slide, and those that its edition keeps."""

import re
from html import escape
from pathlib import Path

from lessons_lib.course import COURSE_FILE
from lessons_lib.decks.plan import Deck
from lessons_lib.decks.slides import IN_ONE_FILE, Media, Slide, notebook_slides
from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import Notebook, activity, code_cells, read_notebook

_STAND_IN_NOTICE = "SIMULATED STAND-IN"
# For a notebook that no course lists, by the helper that loads the data.
_DATA_CREDITS = {
    "load_bikes": "Listings from BikeWale, "
    'published on Kaggle as "Motorcycle Dataset" by Nehal Birla',
    "load_covid": "US CDC, "
    '"United States COVID-19 Cases and Deaths by State over Time", 22 May 2022',
}


def deck_slides(
    deck: Deck, notebooks: dict[Path, Notebook], media: Media = IN_ONE_FILE
) -> list[Slide]:
    """The deck's title slide, and then the slides of each of its notebooks."""
    edition = deck.edition
    slides: list[Slide] = []
    for path in deck.notebooks:
        own = notebook_slides(deck.course, notebooks[path], path, edition, media)
        stand_in = _ran_on_a_stand_in(notebooks[path])
        for slide in own:
            slide.stand_in = stand_in
        slides += own

    headed = next((slide for slide in slides if slide.level), slides[0])
    cover = Slide(escape(deck.title) or headed.title, level=0)
    cover.stand_in = any(slide.stand_in for slide in slides)
    cover.steps[0] += _cover_text(deck, notebooks[deck.notebooks[0]])
    if not deck.title and not any(slides[0].steps):  # The cover already says all that it does.
        cover.notes = slides.pop(0).notes
    return [cover, *(_lecture_plan(deck, slides) if edition.core else slides)]


def _lecture_plan(deck: Deck, slides: list[Slide]) -> list[Slide]:
    """No optional section, no homework, and of the questions those that the part asks."""
    ask = deck.part.ask if deck.part else ()
    if deck.part and ask:
        cells = (cell for path in deck.part.lessons for cell in read_notebook(path)["cells"])
        known = {found.name for found in map(activity, cells) if found}
        if unknown := [name for name in ask if name not in known]:
            raise LessonsError(
                f"`ask` in {COURSE_FILE} lists {unknown[0]!r}, which no lesson of "
                f"{deck.part.name} has. Mend the name, or remove it."
            )
    return [
        slide
        for slide in slides
        if slide.item in ask or not (slide.further or slide.is_homework or (slide.item and ask))
    ]


def _cover_text(deck: Deck, notebook: Notebook) -> str:
    course, authors = deck.course, notebook["metadata"].get("authors") or []
    authors = authors if isinstance(authors, list) else [authors]
    names = ", ".join(str(a.get("name", "") if isinstance(a, dict) else a) for a in authors)
    people = (course.teacher or names) if deck.part else (names or course.teacher)
    lines = [course.title if deck.part and course.title != deck.title else ""]
    lines += [", ".join(filter(None, [people, course.institution]))]
    if deck.part:
        credits = list(deck.part.credits or course.credits)
    else:
        code = "\n".join(cell["source"] for cell in code_cells(notebook))
        loaded = (loader for loader in _DATA_CREDITS if re.search(rf"\b{loader}\(", code))
        credits = [f"Data: {_DATA_CREDITS[loader]}" for loader in loaded]
    small_print = [*credits, *["With answers"] * deck.edition.answers]
    return "".join(
        [f"<p>{escape(line)}</p>" for line in lines if line]
        + [f"<p><small>{escape(line)}</small></p>" for line in small_print]
    )


def _ran_on_a_stand_in(notebook: Notebook) -> bool:
    return bool(notebook["metadata"].get("lessons", {}).get("stand_in")) or any(
        _STAND_IN_NOTICE in output.get("text", "")
        for cell in code_cells(notebook)
        for output in cell["outputs"]
    )
