"""Slides as one HTML file, with the theme, the fonts and the scripts inside it."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise
from string import Template

from lessons_lib.decks.look import STAND_IN, Look
from lessons_lib.decks.slides import Slide
from lessons_lib.files import shipped
from lessons_lib.render.context import Store, cells_css, embedded
from lessons_lib.render.fonts import font_css
from lessons_lib.render.frames import explorer_script

_SLIDE = """<section class="slide{passed}">
<div class="page{kind}">
  <div class="badges">{badges}</div>{logo}
  <div class="room"><div class="content"><{tag} class="title">{title}</{tag}>{steps}</div></div>
  <footer>{footer}<span class="number"></span></footer>
</div>{notes}</section>"""


def deck_html(slides: list[Slide], look: Look, store: Store = embedded) -> bytes:
    """The whole page. The first slide is the title slide. `store` takes the fonts and the logo."""

    def theme(name: str) -> str:
        return (shipped("slides") / name).read_text("utf-8")

    styles = [font_css(store), cells_css(), theme("theme.css")]
    styles.append(f":root {{ --brand: {look.accent}; --accent: {look.ink}; }}")
    if look.logo:
        styles.append(f'.logo {{ background-image: url("{store(*look.logo)}"); }}')
    scripts = [explorer_script(), *map(theme, ("fit.js", "deck.js", "speaker.js"))]
    page = Template(theme("deck.html")).substitute(
        beside="" if store is embedded else " 'self' file:",
        title=escape(slides[0].words),
        styles="\n".join(f"<style>{style}</style>" for style in styles),
        slides="\n".join(_sections(slides, look)),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )
    return page.encode(errors="replace")


def _sections(slides: list[Slide], look: Look) -> Iterator[str]:
    cover = slides[0]
    # The right arrow passes over homework, and over all but the first slide of an optional section.
    passed = [
        bool(slide.further or slide.is_homework) and slide.further in (before.further, 0)
        for before, slide in pairwise(slides)
    ]
    for slide, (is_passed, next_is) in zip(slides, pairwise([False, *passed, False]), strict=True):
        is_cover = slide is cover
        described = f' role="img" aria-label="{escape(look.logo_alt)}"' * is_cover
        yield _SLIDE.format(
            passed=" passed" * is_passed,
            kind=" cover" if is_cover else " opener" * (slide.level == 1),
            badges='<span class="badge further">Optional</span>' * bool(slide.further)
            + (
                slide.badge
                and f'<span class="badge" data-kind="{slide.badge}">{slide.badge}</span>'
            ),
            logo=f'<div class="logo"{described}></div>' if look.logo else "",
            tag="h1" if is_cover else "h2",
            title=slide.title,
            steps="".join(
                f'\n<div class="step{" fragment" * (number > 0)}">{step}</div>'
                for number, step in enumerate(slide.steps)
                if step
            ),
            footer=_footer(slide, cover, next_is_passed=next_is),
            notes=slide.notes and f'<aside class="notes">{slide.notes}</aside>',
        )


def _footer(slide: Slide, cover: Slide, *, next_is_passed: bool) -> str:
    if slide is cover:
        name, keys = "", "Space: next &ensp; S: speaker view"
    else:
        name = f"<span>{escape(cover.words)}</span>"
        keys = f"↓ {'continue' if slide.further else 'exercise'} &ensp; → skip" * next_is_passed
    if slide.stand_in:
        name = f'<span class="stand-in">{STAND_IN}</span>'
    return name + (keys and f'<span class="keys">{keys}</span>')
