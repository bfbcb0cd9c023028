"""What can be said of any wrong answer: where it is wrong, and how it relates to the right one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.exercises.compare import agrees, conform, matches
from lessons_lib.exercises.mistakes import Mistake, general

# What a slip does to the right value. Each reply states only what the numbers show.
_SLIPS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "sign": (np.negative, "the size is right, but the sign is wrong."),
    "times-100": (lambda v: v * 100, "the value is 100 times too large, as a percentage would be."),
    "over-100": (lambda v: v / 100, "the value is 100 times too small. Is a percentage wanted?"),
    "times-1000": (lambda v: v * 1000, "the value is 1,000 times too large. Check the units."),
    "over-1000": (lambda v: v / 1000, "the value is 1,000 times too small. Check the units."),
    "doubled": (lambda v: v * 2, "the value is twice what it should be."),
    "halved": (lambda v: v / 2, "the value is half of what it should be."),
    "squared": (np.square, "the value is the square of the right one. Is a root missing?"),
    "rooted": (np.sqrt, "the value is the square root of the right one."),
    "log": (np.log, "the value is the log of the right one. Is an `exp` missing?"),
    "exp": (np.exp, "the value is `exp` of the right one. It should be on the log scale."),
    "complement": (lambda v: 1 - v, "the value is one minus the right one."),
    "reciprocal": (lambda v: 1 / v, "the value is one over the right one. Is a ratio upside down?"),
}
_ORDER = general("order", "The values are right, but they are in the wrong order.")
_OPPOSITE = general("opposite", "That gives the opposite of the right answer every time.")
_CONSTANT = general(
    "constant",
    "Your function returns the same whatever it is given. "
    "Does it use its own arguments, and not the notebook's variables?",
)


def pieces(value: Any, parts: Sequence[str] = ()) -> dict[str, Any]:
    """A conformed answer's parts, columns, entries or few values, by name; or else all of it."""
    if isinstance(value, pd.DataFrame):
        named = {f"the column `{name}`": value[name] for name in value}
    elif isinstance(value, dict):
        named = {f"`{key}`": entry for key, entry in value.items()}
    elif isinstance(value, tuple) or (np.ndim(value) == 1 and len(value) <= max(3, len(parts))):
        named = {f"value {n}": piece for n, piece in enumerate(value, start=1)}
    else:
        return {"it": value}
    return dict(zip(parts, named.values(), strict=True)) if parts else named


def slip(
    results: Sequence[Any], expected: Sequence[Any], parts: Sequence[str], tolerance: float
) -> Mistake | None:
    """The general slip that accounts for all that is wrong, on every trial, if there is one."""
    if _is_reordered(results, expected, tolerance):
        return _ORDER
    answers = list(map(conform, results, expected))
    if len(answers) > 1 and _all_alike(results) and not _all_alike(expected):
        return _CONSTANT
    if all(isinstance(value, bool | np.bool_) for value in expected):
        return _OPPOSITE if np.array_equal(answers, np.logical_not(expected)) else None
    wrong = _wrong_pieces(answers, expected, parts, tolerance)
    for kind, (change, words) in _SLIPS.items():
        with suppress(TypeError, ValueError), np.errstate(all="ignore"):  # Names have no square.
            changed = [(given, change(np.asarray(wanted, float))) for _, given, wanted in wrong]
            if all(
                np.isfinite(c).all() and agrees(g, c, tolerance, rounded=True) for g, c in changed
            ):
                names = list(dict.fromkeys(name for name, *_ in wrong))
                whole = len(names) == len(pieces(expected[0], parts))
                return general(kind, _sentence(words if whole else f"in {_and(names)}, {words}"))
    return None


def place(
    results: Sequence[Any],
    expected: Sequence[Any],
    parts: Sequence[str],
    tolerance: float,
    close: float,
) -> Mistake | None:
    """Which parts, columns or values are wrong, if others are right.

    A part is said to stay only if it is `close`: within `tolerance`, it may be there by chance.
    """
    answers = list(map(conform, results, expected))
    wrong = _wrong_pieces(answers, expected, parts, tolerance)
    bad = list(dict.fromkeys(name for name, *_ in wrong))
    if good := [name for name in pieces(expected[0], parts) if name not in bad]:
        if any(name in good for name, *_ in _wrong_pieces(answers, expected, parts, close)):
            return general("which-part", f"Look again at {_and(bad)}.")
        stays = _and(good) if len(good) <= 3 else "the rest"
        return general("which-part", _sentence(f"{stays} can stay, but look again at {_and(bad)}."))
    if len(answers) > 1:
        return None
    (given,), (wanted,) = answers, expected
    if isinstance(wanted, set):
        shared = f"{len(given & wanted)} of your {len(given)} are right, of {len(wanted)} in all."
        return general("which-values", shared) if given & wanted else None
    if isinstance(wanted, tuple | dict) or np.size(wanted) > 200:
        return None
    unit = "row" if isinstance(wanted, pd.DataFrame) else "value"
    pairs = list(zip(np.atleast_1d(given), np.atleast_1d(wanted), strict=True))
    misses = [n for n, pair in enumerate(pairs, 1) if not agrees(*pair, tolerance, rounded=True)]
    if 0 < len(misses) <= len(pairs) / 2:
        where = _and([f"{unit} {n}" for n in misses])
        return general(
            "which-values", f"Counting from 1, look again at {where}. The rest can stay."
        )
    return None


def _wrong_pieces(
    answers: Sequence[Any], expected: Sequence[Any], parts: Sequence[str], tolerance: float
) -> list[tuple[str, Any, Any]]:
    """Each trial's name, given value and right value, of the pieces that are wrong on any."""
    every = [
        (name, given, wanted)
        for answer, right in zip(answers, expected, strict=True)
        for (name, given), wanted in zip(
            pieces(answer, parts).items(), pieces(right, parts).values(), strict=True
        )
    ]
    wrong = {name for name, *pair in every if not agrees(pair[0], pair[1], tolerance, rounded=True)}
    return [piece for piece in every if piece[0] in wrong]


def _is_reordered(results: Sequence[Any], expected: Sequence[Any], tolerance: float) -> bool:
    fits = partial(matches, tolerance=tolerance, digits=3)

    def reordered(result: Any, right: Any) -> bool:
        if isinstance(right, tuple):
            return len(right) <= 4 and any(fits(result, other) for other in permutations(right))
        if np.ndim(right) == 0:
            return False
        given, wanted = (np.asarray(v) for v in (conform(result, right), right))
        with suppress(TypeError):  # A table of names and numbers cannot be sorted as one.
            return fits(np.sort(given, axis=None), np.sort(wanted, axis=None))
        return False

    return all(map(reordered, results, expected))


def _all_alike(results: Sequence[Any]) -> bool:
    return all(matches(result, results[0], 0) for result in results[1:])


def _and(names: Sequence[str]) -> str:
    *first, last = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"]
    return f"{', '.join(first)} and {last}" if first else last


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]
