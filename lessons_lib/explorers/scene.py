"""What an explorer is made of: controls, and a drawing that depends on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from matplotlib.figure import Figure

from lessons_lib.errors import LessonsError

# Takes each control's value by name, adds that frame's artists, and returns a one-line caption.
Draw = Callable[..., str]


@dataclass(frozen=True)
class Control:
    """A slider over numbers, or a menu of words."""

    label: str
    values: tuple[Any, ...]
    start: Any
    format: str = "{}"
    keep: tuple[Any, ...] = ()  # Values that a deck keeps when it has no room for all

    def __post_init__(self) -> None:
        for value in (self.start, *self.keep):
            if value not in self.values:
                raise LessonsError(f"{value!r} is not among the values of {self.label!r}. Add it.")

    def text(self, value: object) -> str:
        """The value as the reader sees it."""
        return self.format.format(value)


def slider(
    label: str,
    values: Iterable[float],
    start: float,
    format: str = "{:,g}",
    keep: Iterable[float] = (),
) -> Control:
    """A control that steps through `values`, one of which is `start`."""

    def plain(value: float) -> float:
        return int(value) if isinstance(value, Integral) else round(float(value), 10)

    return Control(label, tuple(map(plain, values)), plain(start), format, tuple(map(plain, keep)))


def menu(label: str, options: Iterable[str]) -> Control:
    """A control that picks one of `options`, and starts on the first."""
    words = tuple(options)
    return Control(label, words, words[0])


@dataclass(frozen=True)
class Scene:
    """An explorer.

    `stage` draws all that stays still, axis limits and legend included, and returns the
    function that draws the rest. Whatever that function adds is removed before its next call.
    """

    alt: str
    controls: dict[str, Control]
    stage: Callable[[Figure], Draw]

    @property
    def start(self) -> dict[str, Any]:
        """Each control's first value, by name."""
        return {name: control.start for name, control in self.controls.items()}
