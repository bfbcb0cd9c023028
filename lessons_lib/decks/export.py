"""`lessons slides`: notebooks in, decks out."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from lessons_lib.decks.contents import deck_slides
from lessons_lib.decks.freshness import with_outputs
from lessons_lib.decks.look import Look, look_of
from lessons_lib.decks.page import deck_html
from lessons_lib.decks.pdf import print_pdf
from lessons_lib.decks.plan import Deck
from lessons_lib.decks.slides import Slide
from lessons_lib.errors import LessonsError
from lessons_lib.files import OutputFolder, back_up
from lessons_lib.options import runnable

# Release 0.2.0 kept no record of what it wrote, and gave every edition the same name.
_OLD_DECK = re.compile(rb'<!-- This file includes reveal\.js.*<div class="page cover">', re.DOTALL)


def export_decks(
    decks: list[Deck],
    out: Path,
    *,
    pdf: bool = False,
    pptx: bool = False,
    template: Path | None = None,
    execute: bool = False,
) -> Iterator[Path]:
    """Write the decks to `out`, and yield each file. All are built before any is replaced."""
    makers = {".html": deck_html} | ({".pptx": _powerpoint(template)} if pptx or template else {})
    folder = OutputFolder(
        out,
        private=any(deck.edition.answers for deck in decks),
        mixed=True,
        unrecorded=lambda old: bool(_OLD_DECK.search(old)),
    )
    old_pdfs = [out / f"{deck.name}.pdf" for deck in decks if _has_an_old_pdf(out, deck)]
    names = [deck.name + kind for deck in decks for kind in [*makers, *[".pdf"] * pdf]]
    folder.claim(name for name in names if out / name not in old_pdfs)
    looks = [look_of(deck.course) for deck in decks]
    courses = {path: deck.course for deck in decks for path in deck.notebooks}
    are_lessons = all(deck.title for deck in decks)
    notebooks = with_outputs(courses, _warn_of_stale, execute=execute, lessons=are_lessons)
    files: dict[str, bytes] = {}
    for deck, look in zip(decks, looks, strict=True):
        slides = deck_slides(deck, notebooks)
        files |= {deck.name + kind: make(slides, look) for kind, make in makers.items()}
    for path in old_pdfs:
        print(f"{path} may hold answers, so it is now {back_up(path)}")
        path.unlink()
    yield from folder.write(files)
    for deck in decks:
        if pdf:
            yield from folder.write({f"{deck.name}.pdf": print_pdf(out / f"{deck.name}.html")})
        for kind, option in ((".pdf", "--pdf"), (".pptx", "--pptx")):
            other, page = out / (deck.name + kind), out / f"{deck.name}.html"
            left = other.name not in names and other.exists()
            if left and other.stat().st_mtime < page.stat().st_mtime - 1:
                print(f"{other} is older than its deck. Add {option} to renew it.", file=sys.stderr)


def _powerpoint(template: Path | None) -> Callable[[list[Slide], Look], bytes]:
    try:
        from lessons_lib.decks.powerpoint.presentation import powerpoint_maker
    except ModuleNotFoundError as error:
        raise LessonsError(
            f"PowerPoint files need the extra `pptx`, and {error.name} is missing.\n"
            "Start with `uv run --extra pptx lessons`, or run `pip install python-pptx resvg-py`."
        ) from None
    return powerpoint_maker(template)


def _has_an_old_pdf(out: Path, deck: Deck) -> bool:
    """Whether the PDF of this name was printed by 0.2.0: by Chromium, from a deck that is here."""
    page, pdf = out / f"{deck.name}.html", out / f"{deck.name}.pdf"
    if not (page.is_file() and pdf.is_file() and _OLD_DECK.search(page.read_bytes())):
        return False
    return all(sign in pdf.read_bytes() for sign in (b"Skia/PDF", b"/MediaBox [0 0 960 540]"))


def _warn_of_stale(problem: str) -> None:
    remedy = runnable("Export with --execute, or run `lessons refresh` on it.")
    print(problem, remedy, file=sys.stderr)
