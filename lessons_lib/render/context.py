"""What rendering needs to know beyond a cell: where it is, and where its pictures and links go."""

import sys
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path

from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import Cell
from lessons_lib.render.macros import Macros

# Takes a MIME type and a file's content, and gives the address at which a page finds it.
Store = Callable[[str, bytes], str]


def embedded(kind: str, content: bytes) -> str:
    """The `Store` for a page that is one file: a `data:` address."""
    return f"data:{kind};base64,{b64encode(content).decode()}"


def stored_picture(content: str | list[str]) -> bytes:
    """A picture as a notebook keeps it: SVG as it is, or anything in base 64."""
    text = content if isinstance(content, str) else "".join(content)
    return text.encode(errors="replace") if text.lstrip().startswith("<") else b64decode(text)


def _on_terminal(line: str) -> None:
    print(line, file=sys.stderr)


@dataclass(frozen=True)
class Context:
    """Make one for each notebook, and call `at` for each cell, in order.

    link: takes a link that is not to the web, such as `next.ipynb#Top`, and gives its new address,
        or None to leave plain text.
    report: is told whatever could not be shown.
    """

    notebook: Path
    store: Store = embedded
    link: Callable[[str], str | None] = lambda _: None
    report: Callable[[str], object] = _on_terminal
    number: int = 0
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    # TeX's macros, shared by all cells, as in JupyterLab.
    macros: Macros = field(default_factory=dict)

    def at(self, number: int, cell: Cell) -> "Context":
        """The context of one cell. The first has the number 1."""
        return replace(self, number=number, attachments=cell.get("attachments") or {})

    def __str__(self) -> str:
        return f"{self.notebook}, cell {self.number}"

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Put this cell's place before the message of any error within."""
        try:
            yield
        except LessonsError as error:
            raise LessonsError(f"{self}: {error}") from error

    def warn(self, problem: str) -> None:
        """Report a problem with this cell."""
        self.report(f"{self}: {problem}")

    def notice(self, missing: str, remedy: str = "") -> str:
        """HTML that says what is not shown. It is reported too, with the remedy."""
        self.warn(f"{missing[0].lower()}{missing[1:]} {remedy}".strip())
        return f'<span class="notice">{escape(missing)}</span>'


def cells_css() -> str:
    """The style sheet for formulas, notices and code."""
    return (Path(__file__).parent / "cells.css").read_text("utf-8")
