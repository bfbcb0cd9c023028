"""Slides as one HTML file, with the theme, the fonts and the scripts inside it."""

from itertools import pairwise

from lessons_lib.decks.look import STAND_IN, Look
from lessons_lib.decks.slides import Slide
from lessons_lib.files import shipped
from lessons_lib.render.context import Store, cells_css, embedded
from lessons_lib.render.fonts import font_css
from lessons_lib.render.frames import explorer_script
from lessons_lib.render.templates import templates_in


def deck_html(slides: list[Slide], look: Look, store: Store = embedded) -> bytes:
    """The whole page. The first slide is the title slide. `store` takes the fonts and the logo."""
    # The right arrow passes over homework, and over all but the first slide of an optional section.
    passed = [
        bool(slide.further or slide.is_homework) and slide.further in (before.further, 0)
        for before, slide in pairwise(slides)
    ]
    theme = shipped("slides")
    scripts = [(theme / f"{name}.js").read_text("utf-8") for name in ("fit", "deck", "speaker")]
    template = templates_in(theme).get_template("deck.html")
    page = template.render(
        slides=slides,
        passed=[False, *passed, False],
        look=look,
        logo=look.logo and store(*look.logo),
        beside="" if store is embedded else " 'self' file:",
        stand_in=STAND_IN,
        styles=[font_css(store), cells_css(), (theme / "theme.css").read_text("utf-8")],
        scripts=[explorer_script(), *scripts],
    )
    return page.encode(errors="replace")
