"""What a check says, how that is shown, and the record of what is solved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from IPython.core.getipython import get_ipython
from IPython.display import display

State = Literal["solved", "not right yet", "not attempted", "note"]
_COLOURS = {"solved": "#009e73", "not right yet": "#d55e00"}

# The latest verdict on each exercise and question that this kernel has met.
progress: dict[str, State] = {}


@dataclass(frozen=True)
class Reply:
    """A verdict and its reason. In the text, `backticks` mark code."""

    state: State
    text: str

    def __str__(self) -> str:
        opening = {"solved": "Right. ", "not right yet": "Not yet. "}.get(self.state, "")
        return opening + self.text

    def html(self) -> str:
        """The reply as a box with a coloured edge."""
        colour = _COLOURS.get(self.state, "#8c959f")
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em; line-height: 1.5"
        return f'<div role="status" style="{style}">{as_html(str(self))}</div>'

    def show(self) -> None:
        """Display the reply under the running cell."""
        if get_ipython() is None:
            print(self)
        else:
            display({"text/plain": str(self), "text/html": self.html()}, raw=True)


def as_html(text: str) -> str:
    """Plain text as HTML, with its line breaks and its `code` marked."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


class Hints:
    """Hints that are given one more at a time."""

    def __init__(self, hints: Sequence[str]) -> None:
        self.all = tuple(hints)
        self._given = 0

    def more(self) -> Reply:
        """The hints given so far, and the next one."""
        self._given = min(self._given + 1, len(self.all))
        shown = enumerate(self.all[: self._given], start=1)
        return Reply("note", "\n".join(f"Hint {n} of {len(self.all)}: {hint}" for n, hint in shown))
