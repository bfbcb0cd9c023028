"""Bringing a lesson's corrections into a student's copy of it, cell by cell."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection
from copy import deepcopy
from difflib import SequenceMatcher
from typing import TypeVar

from lessons_lib.notebook_file import Cell, activity

# What each cell was when it was delivered: its digest by its id, in order.
Delivered = dict[str, str]
# A cell of the course and the student's own cells below it, which stay together.
_Groups = dict[str, list[Cell]]
_Match = TypeVar("_Match")

_TOP = ""  # The group above the first of the course's cells
_BOTH_CHANGED = (
    "**The course has corrected the cell above.** You had changed it, so yours stays. "
    "This is the course's version; delete this note when you have taken what you need."
)
_WITHDRAWN = (
    "**The course no longer has the cell above.** It holds your work, so it stays. "
    "If it now fails, Run All carries on past it."
)


class NotTheLesson(Exception):
    """The notebook shares no cell with the lesson of its name."""


def digest(cell: Cell) -> str:
    """A short text that changes when a cell's content does."""
    content = [cell["cell_type"], cell["source"].rstrip(), cell.get("attachments") or {}]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def as_delivered(cells: list[Cell]) -> Delivered:
    """What a later update needs to know of these cells."""
    return {cell["id"]: digest(cell) for cell in cells}


def merge(
    theirs: list[Cell], delivered: Delivered, course: list[Cell]
) -> tuple[list[Cell], Counter[str]]:
    """The student's cells with the course's corrections, and a count of each kind of change."""
    new = {cell["id"]: cell for cell in deepcopy(course)}
    theirs, delivered = _under_new_ids(theirs, delivered, new)
    groups = _grouped(theirs, delivered, new)
    had = {activity(cell) for cell in theirs if cell["id"] in delivered}
    changes: Counter[str] = Counter()
    for key, group in groups.items():
        if key != _TOP and (change := _correct(group, delivered.get(key), new.get(key))):
            changes[change] += 1

    order = list(groups)
    alike = SequenceMatcher(None, list(delivered), list(new), autojunk=False).get_matching_blocks()
    in_place = {key for _, start, size in alike for key in list(new)[start : start + size]}
    above = _TOP
    for key, cell in new.items():
        if key not in groups:
            if delivered.get(key) == digest(cell):
                continue  # The student deleted it, and there is nothing new in it.
            groups[key] = [cell]
            order.insert(order.index(above) + 1, key)
            changes["added"] += 1
        elif key not in in_place and order[order.index(key) - 1] != above:
            order.remove(key)
            order.insert(order.index(above) + 1, key)
            changes["moved"] += 1
        above = key

    cells = [cell for key in order for cell in groups[key]]
    # A hint or a second try may call an exercise that the course has dropped or renamed.
    dropped = had - {None, *map(activity, course)}
    for cell in cells:
        if activity(cell) in dropped:
            _let_fail(cell)
    return cells, +changes


def _under_new_ids(
    theirs: list[Cell], delivered: Delivered, new: dict[str, Cell]
) -> tuple[list[Cell], Delivered]:
    """Copies that follow the course's changes of id, which pasting or converting a cell makes."""
    calls = {cell.get("id"): activity(cell) for cell in theirs}
    fresh = {key: digest(new[key]) for key in new if key not in delivered and key not in calls}
    ids = _paired(
        [key for key in delivered if key not in new],
        fresh,
        lambda old, key: delivered[old] == fresh[key],
        lambda old, key: calls.get(old) and calls[old] == activity(new[key]),
    )
    cells = [cell | {"id": ids[cell["id"]]} if cell.get("id") in ids else cell for cell in theirs]
    return deepcopy(cells), {ids.get(key, key): was for key, was in delivered.items()}


def _correct(group: list[Cell], was: str | None, new: Cell | None) -> str | None:
    """Bring the first cell of a group up to date, and name the change."""
    cell = group[0]
    untouched = digest(cell) == was
    if new is None or digest(new) != was:  # An earlier update's note is now out of date.
        group[1:] = [below for below in group[1:] if not _is_note_on(cell, below)]
    if new is None:
        if untouched:
            del group[0]
            return "removed"
        _let_fail(cell)
        _add_note(group, _WITHDRAWN)
        return "withdrawn"
    if untouched and digest(new) != was:
        group[0] = new
        return "corrected"
    tags = [*new["metadata"].get("tags", []), *cell["metadata"].get("tags", [])]
    cell["metadata"] |= new["metadata"] | ({"tags": list(dict.fromkeys(tags))} if tags else {})
    if digest(new) in (was, digest(cell)):
        return None
    text = new["source"]
    if new["cell_type"] != "markdown":
        fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
        text = f"{fence}python\n{text}\n{fence}"
    _add_note(group, f"{_BOTH_CHANGED}\n\n{text}", new.get("attachments"))
    return "kept"


def _add_note(group: list[Cell], text: str, attachments: object = None) -> None:
    key = _note_id(group[0], text)
    if all(cell["id"] != key for cell in group):
        note = {"cell_type": "markdown", "id": key, "metadata": {}, "source": text}
        group.insert(1, note | ({"attachments": attachments} if attachments else {}))


def _note_id(cell: Cell, text: str) -> str:
    return "note-" + hashlib.sha256(f"{cell['id']}{text}".encode()).hexdigest()[:12]


def _is_note_on(cell: Cell, other: Cell) -> bool:
    """Whether the other is an update's note on this cell, in which the student wrote nothing."""
    return bool(other["id"] == _note_id(cell, other["source"]))


def _let_fail(cell: Cell) -> None:
    """Have Jupyter's Run All carry on if this cell raises an error."""
    if cell["cell_type"] == "code" and "raises-exception" not in cell["metadata"].get("tags", []):
        cell["metadata"].setdefault("tags", []).append("raises-exception")


def _grouped(cells: list[Cell], delivered: Delivered, new: dict[str, Cell]) -> _Groups:
    """The student's cells in groups, each cell with an id of its own."""
    known = as_delivered(list(new.values())) | delivered
    digests, calls = list(map(digest, cells)), list(map(activity, cells))
    ids_lost = not any(cell.get("id") in known for cell in cells)
    # Copying a cell can repeat its id, and some editors lose the ids.
    places = _paired(
        known,
        range(len(cells)),
        lambda key, at: cells[at].get("id") == key and digests[at] == known[key],
        lambda key, at: cells[at].get("id") == key,
        lambda key, at: key in delivered and digests[at] == known[key],
        lambda key, at: ids_lost and key in new and calls[at] and calls[at] == activity(new[key]),
    )
    if not places:
        raise NotTheLesson

    keys = {at: key for key, at in places.items()}
    groups: _Groups = {_TOP: []}
    group, taken = groups[_TOP], {None, *known}
    for at, cell in enumerate(cells):
        if at in keys:
            cell["id"], group = keys[at], groups.setdefault(keys[at], [])
        elif cell.get("id") in taken:
            cell["id"] = os.urandom(4).hex()
        taken.add(cell["id"])
        group.append(cell)
    return groups


def _paired(
    keys: Collection[str], candidates: Collection[_Match], *signs: Callable[[str, _Match], object]
) -> dict[str, _Match]:
    """A candidate of its own for each key that has one, by the signs in turn: the surest first."""
    pairs: dict[str, _Match] = {}
    free = list(candidates)
    for sign in signs:
        for key in [key for key in keys if key not in pairs]:
            if (match := next((each for each in free if sign(key, each)), None)) is not None:
                pairs[key] = match
                free.remove(match)
    return pairs
