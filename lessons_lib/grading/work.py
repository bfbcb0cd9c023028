"""A submitted notebook, read as data: its answers, and whatever is amiss with them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lessons_lib.errors import LessonsError
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.cells import assigned, items_in, items_in_code, typed_answer
from lessons_lib.grading.flags import Flag
from lessons_lib.grading.handout import hand_out
from lessons_lib.grading.records import (
    MOST_CHARACTERS,
    Record,
    chosen_letter,
    code_digest,
    digest,
    own_words,
    plain_id,
    records_in,
)
from lessons_lib.grading.values import decode, leaves
from lessons_lib.notebook_file import Cell, Notebook, code_cells

_NAMED = re.compile(r"""Homework\(\s*STUDENT,\s*assignment\s*=\s*["']([\w-]+)""")
_FEWEST_WORDS = 6  # A shorter written answer may only point to the real one.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Answer:
    """What was given for one item.

    student: whose data a coding answer was worked on.
    failure: why the student's kernel could record no results.
    digest: changes when the answer does.
    """

    results: list[Any]
    student: str = ""
    failure: str = ""
    digest: str = ""

    @property
    def is_blank(self) -> bool:
        """Whether it is as it was handed out."""
        found = list(leaves(self.results))
        return bool(found) and all(leaf is ... or leaf == "" for leaf in found)


@dataclass
class Work:
    """All that marking needs from one notebook."""

    assignments: set[str] = field(default_factory=set)  # Those that it says that it is
    typed: str | None = None  # STUDENT, as its cell has it
    logins: Counter[str] = field(default_factory=Counter)  # STUDENT, as the answers were run
    answers: dict[str, Answer] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    editions: set[str] = field(default_factory=set)
    last_run: float = 0

    def is_of(self, assignment: str) -> bool:
        """Whether it is this assignment: by its own word, or else by its answer cells."""
        return assignment in self.assignments if self.assignments else bool(self.answers)

    @property
    def students(self) -> list[str]:
        """Each value of STUDENT that answers were worked on, or else the one that is typed."""
        return [login for login, _ in self.logins.most_common()] or [plain_id(self.typed)]

    @property
    def digests(self) -> list[str]:
        """Changes when any answer does."""
        return [answer.digest for answer in self.answers.values()]


def read_work(notebook: Notebook, assignment: Assignment) -> Work:
    """The answers in a notebook. Cells are known by what they hold, and never by id or place."""
    work, cells = Work(), code_cells(notebook)
    recorded: dict[str, list[tuple[Record, Cell]]] = {}
    homes: dict[str, list[Cell]] = {}
    for cell in cells:
        work.assignments.update(_NAMED.findall(cell["source"]))
        if (typed := assigned(cell["source"], "STUDENT")) is not None:
            work.typed = typed
        for name in items_in(cell):
            homes.setdefault(name, []).append(cell)
        for record in _records(cell):
            work.assignments.add(record.assignment)
            if record.assignment == assignment.name and record.item in assignment.items:
                recorded.setdefault(record.item, []).append((record, cell))
                work.editions.add(record.edition)
                work.last_run = max(work.last_run, record.at)
    for name, item in assignment.items.items():
        read = _read_coding if isinstance(item.task, Exercise) else _read_typed
        runs = sorted(recorded.get(name, []), key=lambda run: run[0].at)
        if not runs and name not in homes:
            work.flags.append(Flag("cell-deleted", item=name))
            continue
        read(work, item, runs, homes.get(name, []))
        if max(len(homes.get(name, [])), len({id(cell) for _, cell in runs})) > 1:
            work.flags.append(Flag("cell-copied", "The answer that was run last is marked.", name))
    _add_words_from_elsewhere(work, notebook, assignment)
    if not recorded:
        work.flags = [flag for flag in work.flags if flag.kind != "not-run"]
        work.flags.append(Flag("no-outputs", "Ask for it again, run and then saved."))
    elif work.typed is not None and plain_id(work.typed) not in work.students:
        detail = f"STUDENT now reads {work.typed!r}, but it was run as {work.students[0]!r}."
        work.flags.append(Flag("edited", detail))
    return work


def _records(cell: Cell) -> list[Record]:
    found = []
    for output in cell["outputs"]:
        try:
            html = output.get("data", {}).get("text/html", "")
            found += records_in(html) if len(html) < 2 * MOST_CHARACTERS else []
        except LessonsError:
            raise
        except DAMAGE:
            continue  # The item is flagged as having no record.
    return found


def _read_coding(
    work: Work, item: Item, runs: list[tuple[Record, Cell]], homes: list[Cell]
) -> None:
    if not runs:
        errors = [o for c in homes for o in c["outputs"] if isinstance(o, dict) and "ename" in o]
        why = "It was never run, or its output was cleared or damaged."
        if errors:
            why = f"It stopped at {errors[0]['ename']}: {errors[0].get('evalue')}"[:200]
        work.flags.append(Flag("not-run", why, item.name))
        return
    # A spare copy of the untouched cell must not hide an answer.
    record, cell = max(reversed(runs), key=lambda run: run[0].results != [{"blank": 0}])
    try:
        results = decode(record.results)
    except DAMAGE:
        work.flags.append(Flag("not-run", "Its record is damaged.", item.name))
        return
    stamp = digest(json.dumps([record.student, record.results, record.failure, record.code]))
    work.answers[item.name] = Answer(results, plain_id(record.student), record.failure, stamp)
    work.logins[plain_id(record.student)] += 1
    if record.code != code_digest(cell["source"]):
        work.flags.append(Flag("edited", "What it recorded before the edit is marked.", item.name))


def _read_typed(work: Work, item: Item, runs: list[tuple[Record, Cell]], homes: list[Cell]) -> None:
    """A choice or words count as they are typed in the file, whether or not the cell was run."""
    tidy = chosen_letter if isinstance(item.task, Question) else own_words
    ran = {id(cell): tidy(record.results[0]) for record, cell in runs if record.results}
    never_ran = [cell for cell in homes if id(cell) not in ran]
    latest: tuple[str, Flag | None] = ("", None)
    for cell in [*never_ran, *(cell for _, cell in runs)]:
        typed, recorded = typed_answer(cell["source"], item.name), ran.get(id(cell))
        if typed is None and recorded is None:
            text = "" if isinstance(item.task, Question) else cell["source"]
            flag = Flag("not-run", "It has no output, and is not in the form given.", item.name)
        else:
            text, flag = (recorded or "") if typed is None else tidy(typed), None
            if text != (recorded or ""):
                kind = "not-run" if recorded is None else "edited"
                flag = Flag(kind, "What is typed in the cell is marked.", item.name)
        if text or not latest[0]:
            latest = text, flag
    work.answers[item.name] = Answer([latest[0]], digest=digest(latest[0]))
    work.flags += filter(None, [latest[1]])


def _add_words_from_elsewhere(work: Work, notebook: Notebook, assignment: Assignment) -> None:
    """A written answer that is blank, or "See below", may be in a text cell or in comments."""
    names = list(assignment.items)
    for position, name in enumerate(names):
        if not isinstance(assignment.items[name].task, Written):
            continue
        quoted = work.answers[name].results[0] if name in work.answers else ""
        if len(quoted.split()) >= _FEWEST_WORDS:
            continue
        before = names[position - 1] if position else None
        given = set(_text_around(hand_out(assignment), before, name))
        if own := [line for line in _text_around(notebook, before, name) if line not in given]:
            text = "\n".join([quoted, *own]).strip()
            work.answers[name] = Answer([text], digest=digest(text))
            work.flags.append(Flag("text-elsewhere", "The words around its cell are shown.", name))


def _text_around(notebook: Notebook, before: str | None, item: str) -> Iterator[str]:
    """The lines of text between an item's two neighbours, and the comments in its own cell."""
    last = None
    for cell in notebook["cells"]:
        answered = items_in_code(cell["source"])  # Its cell may have been turned into text.
        last = next(iter(answered), last)
        lines = filter(None, map(str.strip, cell["source"].splitlines()))
        if cell["cell_type"] != "code" and last in (before, item):
            yield from lines
        elif item in answered:
            yield from (line for line in lines if line.startswith("#"))
