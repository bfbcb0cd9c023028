"""The teacher's page: the spread of marks, the hardest items, and what needs a look."""

import math
from collections import Counter
from string import ascii_lowercase
from typing import Any

import numpy as np

from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.flags import KINDS, Flag
from lessons_lib.grading.pages import filled, page
from lessons_lib.grading.results import Result
from lessons_lib.grading.sheet import SHEET

CLASS_PAGE = "class.html"
_MOST_BARS, _MOST_MISTAKES = 16, 12


def class_page(
    assignment: Assignment,
    results: list[Result],
    news: list[str],
    addresses: dict[str, str],
    clutter: list[str],
) -> bytes:
    """The page. `addresses` has that of each student's feedback."""
    totals = [result.total for result in results if result.total is not None]
    items = [_difficulty(item, results) for item in assignment.items.values()]
    body = filled(
        "class.html",
        assignment=assignment,
        news=news,
        pages=addresses,
        clutter=clutter,
        sheet=SHEET,
        totals=totals,
        quartiles=np.percentile(totals or [0], [25, 50, 75]),
        bars=_bars(totals, assignment.points),
        items=sorted(items, key=lambda found: (not found[1], found[2])),
        mistakes=_commonest_mistakes(assignment, results),
        groups=open_flags(results),
        waiting=[result for result in results if result.awaited],
    )
    return page(assignment.title, body)


def open_flags(results: list[Result]) -> dict[str, dict[str, list[tuple[Result, Flag]]]]:
    """The flags that no marker has dealt with, by their weight and then by their title."""
    found = [(r, flag) for r in results for flag in r.flags if not r.is_settled(flag)]
    groups: dict[str, dict[str, list[tuple[Result, Flag]]]] = {"holds": {}, "look": {}, "note": {}}
    for result, flag in sorted(found, key=lambda pair: list(KINDS).index(pair[1].kind)):
        groups[flag.weight].setdefault(flag.title, []).append((result, flag))
    return groups


def _bars(totals: list[float], most: float) -> list[dict[str, Any]]:
    step = math.ceil((math.floor(most) + 1) / _MOST_BARS)
    counts = Counter(int(total // step) * step for total in totals)
    bars = []
    for start in range(0, math.floor(most) + 1, step):
        end = min(start + step - 1, math.floor(most))
        label = f"{start}–{end}" if end > start else str(start)
        bars.append({"start": start, "label": label, "count": counts[start]})
    return bars


def _difficulty(item: Item, results: list[Result]) -> tuple[Item, int, float]:
    """How many answers are marked, and their share of the points."""
    earned = [
        points
        for result in results
        if (points := result.points(item.name)) is not None and item.name not in result.awaited
    ]
    if isinstance(item.task, Written) and not any(r.entry(item.name).points for r in results):
        earned = []  # So far only the blanks have a mark.
    return item, len(earned), sum(earned) / item.points / max(len(earned), 1)


def _commonest_mistakes(
    assignment: Assignment, results: list[Result]
) -> list[tuple[Item, str, int]]:
    counts: Counter[tuple[str, str]] = Counter()
    messages: dict[tuple[str, str], str] = {}
    for name, mark in (pair for result in results for pair in result.marks.items()):
        if mark.mistake:
            counts[key := (name, mark.mistake)] += 1
            messages.setdefault(key, mark.message)
    common = []
    for (name, mistake), count in counts.most_common(_MOST_MISTAKES):
        task, message = assignment.items[name].task, messages[name, mistake]
        if isinstance(task, Question):
            message = f"Chose “{task.choices[ascii_lowercase.index(mistake[-1])].text}” {message}"
        common.append((assignment.items[name], message, count))
    return common
