"""Which notebooks make up which deck, and whom its title slide credits."""

import sys
from dataclasses import dataclass
from pathlib import Path

from lessons_lib.data.sources import BIKES, COVID
from lessons_lib.files import course_notebooks, shipped

_POST = "Justin Post, NC State University"
_SHORT = "Aidan W. Short, University of Oregon"
# Name, notebook numbers, title and credit.
_COURSE = (
    ("lecture-1", range(1, 5), "Inference versus prediction", f"After a lecture by {_POST}"),
    ("lecture-2", range(5, 8), "Overfitting and cross-validation", f"After a lecture by {_SHORT}"),
    ("going-further", range(8, 100), "Going further", f"After lectures by {_POST}, and {_SHORT}"),
)
_LOADERS = {"load_bikes()": BIKES, "load_covid(": COVID}


@dataclass(frozen=True)
class Deck:
    """A deck to be made. With no title, it takes its notebook's first heading."""

    name: str
    notebooks: list[Path]
    title: str = ""
    credit: str = ""


def plan_decks(notebooks: list[Path]) -> list[Deck]:
    """One deck for each notebook named, or with none named, the course's three."""
    if notebooks:
        return _one_each(notebooks)
    notebooks = course_notebooks()
    if not any(map(_is_the_courses, notebooks)):
        return _one_each(notebooks)
    for path in notebooks:
        if _number(path) is None:
            print(
                f"{path} has no number, so it is in no lecture. Name it to get a deck of its own.",
                file=sys.stderr,
            )
    decks = [
        Deck(name, [path for path in notebooks if _number(path) in numbers], title, credit)
        for name, numbers, title, credit in _COURSE
    ]
    return [deck for deck in decks if deck.notebooks]


def data_credits(code: str) -> list[str]:
    """A line for each of the course's data sets that the code loads."""
    return [f"Data: {source.credit}" for call, source in _LOADERS.items() if call in code]


def _one_each(notebooks: list[Path]) -> list[Deck]:
    decks: list[Deck] = []
    for path in {path.resolve(): path for path in notebooks}.values():
        name, copy = path.stem, 1
        # macOS and Windows ignore case in file names.
        while any(deck.name.casefold() == name.casefold() for deck in decks):
            copy += 1
            name = f"{path.stem}-{copy}"
        credits = [credit for _, numbers, _, credit in _COURSE if _number(path) in numbers]
        decks.append(Deck(name, [path], credit="".join(credits) if _is_the_courses(path) else ""))
    return decks


def _is_the_courses(path: Path) -> bool:
    return (shipped("notebooks") / path.name).is_file()


def _number(path: Path) -> int | None:
    return int(path.name[:2]) if path.name[:2].isdecimal() else None
