"""The marking sheet: a workbook in which a marker enters points, comments and confirmations.

It is no CSV file, which a spreadsheet program would save again with other IDs, accents and numbers.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]

from lessons_lib.course import UPGRADE
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import Assignment
from lessons_lib.grading.flags import Flag
from lessons_lib.grading.records import plain_id
from lessons_lib.grading.results import WHOLE, Entries, Entry, Result
from lessons_lib.grading.spreadsheets import Rows, number_in, read_sheets
from lessons_lib.grading.values import in_brief

SHEET = "marking.xlsx"
FORMAT = 1
_ABOUT, _STUDENTS = "Read me", "Students"
_WIDTHS = {
    "student": 26, "item": 16, "answer": 70, "automatic": 11, "out of": 8, "points": 8,
    "comment": 40, "confirm": 9, "changed": 16, "id": 14, "work": 15,
}  # fmt: skip
_ENTERED = ("points", "comment", "confirm")
_WRAPPED = ("student", "answer", "comment")
_LINE, _TALLEST = 15, 409  # In points
_CHANGED = "Resubmitted"
_YES, _NO = ("yes", "y", "x", "true", "1"), ("", "no", "n", "false", "0")
_MINUS = ("-", "\N{MINUS SIGN}")
# A mark typed over the automatic one would be lost, so the spreadsheet program turns it down.
_NOT_HERE = {"validate": "custom", "value": "=FALSE", "error_message": "Type in a yellow column."}
_INSTRUCTIONS = [
    "Type in the yellow columns, save and close, and run the same `lessons grade` again.",
    "Each written question has a tab. Enter points, and a comment if you like. Students see both.",
    "Students: type yes under `confirm` to let a held mark into the gradebook. "
    "Points such as -2 come off the total, as for lateness. Any others replace it.",
    "Items: points there overrule the automatic mark. Those that need a look come first.",
    "If work changes after you have marked it, your entry stays and `changed` says so. "
    "Clear that cell when you have looked again.",
    "You may sort, filter, and add columns or tabs, whose formulas are kept as their values.",
]
_Row = dict[str, str | float | None]


@dataclass(frozen=True)
class Sheet:
    """All that markers have put in the sheet."""

    entries: Entries = field(default_factory=dict)
    own_tabs: dict[str, Rows] = field(default_factory=dict)


def read_sheet(path: Path, assignment: Assignment) -> Sheet:
    """The sheet, if there is one yet. An entry that cannot be meant is an error."""
    sheet = Sheet()
    if not path.exists():
        return sheet
    tabs = read_sheets(path)
    _require_ours(tabs.pop(_ABOUT, []), path, assignment)
    for tab, rows in tabs.items():
        top = next((n for n, row in enumerate(rows) if _is_header(row)), None)
        if top is None:
            sheet.own_tabs[tab] = rows
            continue
        headings = _headings(rows[top], f"{path}, tab {tab!r}")
        for number, cells in enumerate(rows[top + 1 :], start=top + 2):
            where = f"{path}, tab {tab!r}, row {number}"
            row = dict(zip(headings, map(str.strip, cells), strict=True))
            entry = _entry(row, assignment, where)
            if entry and sheet.entries.setdefault((row["id"], row["item"]), entry) != entry:
                raise LessonsError(f"{where} is a second entry for that answer. Delete one.")
    return sheet


def _require_ours(rows: Rows, path: Path, assignment: Assignment) -> None:
    about = {row[0]: row[1] for row in rows if len(row) > 1}
    if (found := about.get("sheet format")) is None:
        raise LessonsError(
            f"{path} lacks the tab {_ABOUT!r} as it was written, so it may not be a marking sheet. "
            "Restore it, or choose another --out."
        )
    if found != str(FORMAT):
        raise LessonsError(f"{path} has the format {found}, not {FORMAT}. {UPGRADE}")
    if about.get("assignment") != assignment.name:
        raise LessonsError(
            f"{path.parent} holds the marks for {about.get('assignment')}. "
            f"Keep these apart, with --out {path.parent / assignment.name}."
        )


def _is_header(row: list[str]) -> bool:
    return 2 * sum(cell.strip().lower() in _WIDTHS for cell in row) >= len(_WIDTHS)


def _headings(header: list[str], where: str) -> list[str]:
    headings = [
        plain_id(cell) if plain_id(cell) in _WIDTHS else cell or f"column {number}"
        for number, cell in enumerate(header, start=1)
    ]
    if lacking := [name for name in (*_ENTERED, "item", "id", "work") if name not in headings]:
        raise LessonsError(f"{where} has lost its column `{lacking[0]}`. Undo that, and save.")
    if twice := [name for name in headings if headings.count(name) > 1]:
        raise LessonsError(f"{where} has two columns `{twice[0]}`. Rename the one that you added.")
    return headings


def _entry(row: dict[str, str], assignment: Assignment, where: str) -> Entry | None:
    extra = {heading: cell for heading, cell in row.items() if cell and heading not in _WIDTHS}
    if not (extra or any(row[name] for name in _ENTERED)):
        return None
    if not (row["id"] and row["item"]):
        raise LessonsError(f"{where} has an entry, but no `id` or `item`. Move it, or delete it.")
    item = assignment.items.get(row["item"])
    most = item.points if item else assignment.points
    is_whole = row["item"] == WHOLE
    is_deduction = is_whole and row["points"].startswith(_MINUS)
    points = number_in(row["points"][1:] if is_deduction else row["points"])
    if row["points"] and (points is None or points > most):
        other = ", or such as -2 to take points off" if is_whole else ""
        raise LessonsError(f"{where} has {row['points']!r} for points. Enter 0 to {most:g}{other}.")
    if plain_id(row["confirm"]) not in _YES + _NO:
        raise LessonsError(
            f"{where} has {row['confirm']!r} under `confirm`. Enter yes, or nothing."
        )
    return Entry(
        student=row.get("student", ""),
        points=None if is_deduction else points,
        deduction=points if is_deduction and points else 0,
        comment=row["comment"],
        confirmed=plain_id(row["confirm"]) in _YES,
        work=row["work"],
        stale=bool(row.get("changed")),
        extra=extra,
    )


def sheet_bytes(
    assignment: Assignment, results: list[Result], unused: Entries, own_tabs: dict[str, Rows]
) -> bytes:
    """The sheet for these results. `unused` are entries for students or items that are not here."""
    written = {n: i.task for n, i in assignment.items.items() if isinstance(i.task, Written)}
    present = [result for result in results if result.submission.files or result.entries]
    book = _Book()
    about = [["assignment", assignment.name], ["sheet format", str(FORMAT)], []]
    book.add_plain(_ABOUT, [*about, *(["", line] for line in _INSTRUCTIONS)])
    for number, (name, task) in enumerate(written.items(), start=1):
        guide = [f"Model answer: {task.model}", "Points for: " + " | ".join(task.points)]
        book.add(f"{number} {name}", [_row(assignment, result, name) for result in present], guide)
    in_order = sorted(results, key=lambda result: -max(map(_urgency, result.flags), default=0))
    book.add(_STUDENTS, [_row(assignment, result, WHOLE) for result in in_order])
    pairs = [
        (result, name) for name in assignment.items if name not in written for result in present
    ]
    pairs.sort(key=lambda pair: all(flag.item != pair[1] for flag in pair[0].flags))
    book.add("Items", [_row(assignment, *pair) for pair in pairs])
    if unused:
        rows = [{"id": key, "item": item, **_cells(entry)} for (key, item), entry in unused.items()]
        book.add("Not in this run", rows, ["These entries come back when their work does."])
    for name, cells in own_tabs.items():
        book.add_plain(name, cells)
    return book.close()


def _urgency(flag: Flag) -> int:
    return ["note", "look", "holds"].index(flag.weight)


def _cells(entry: Entry) -> _Row:
    return {
        **{heading: _value(cell) for heading, cell in entry.extra.items()},
        "student": entry.student,
        "points": -entry.deduction or entry.points,
        "comment": entry.comment,
        "confirm": "yes" if entry.confirmed else "",
        "changed": _CHANGED if entry.stale else "",
        "work": entry.work,
    }


def _row(assignment: Assignment, result: Result, name: str) -> _Row:
    item = assignment.items.get(name)
    flags = [flag for flag in result.flags if item is None or flag.item == name]
    lines = [result.answer_text(item)] if item else []
    if mark := result.marks.get(name):
        lines += [f"[right] {in_brief(mark.expected)}"] if mark.expected else []
        lines += [f"[mistake] {mark.message}"] if mark.state == "mistake" else []
    lines += [f"[{flag}] {flag.detail or flag.title}" for flag in flags]
    automatic = [result.automatic(each) for each in ([name] if item else assignment.items)]
    return _cells(result.entry(name)) | {
        "student": str(result.student),
        "item": name,
        "answer": "\n".join(filter(None, lines)),
        "automatic": None if set(automatic) == {None} else sum(filter(None, automatic)),
        "out of": item.points if item else assignment.points,
        "id": result.student.key,
        "work": result.work_digest(name),
    }


class _Book:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._book = xlsxwriter.Workbook(self._file, {"in_memory": True})
        self._book.set_properties({"created": datetime(2000, 1, 1)})  # Equal marks, equal files
        wrapped = {"text_wrap": True, "valign": "top"}
        entered = wrapped | {"bg_color": "#fff8dc", "border": 1, "border_color": "#d0d7de"}
        as_text = {"num_format": "@"}  # So that a comment may begin with "-" or "="
        self._plain = self._book.add_format(wrapped)
        self._bold = self._book.add_format({"bold": True, "bottom": 1})
        self._formats = {
            "answer": self._book.add_format(wrapped | as_text),
            "points": self._book.add_format(entered),
            **dict.fromkeys(["comment", "confirm"], self._book.add_format(entered | as_text)),
            "changed": self._book.add_format({"valign": "top", "font_color": "#b33c00"}),
            **dict.fromkeys(["id", "work"], self._book.add_format({"font_color": "#8c959f"})),
        }

    def add_plain(self, name: str, rows: Rows) -> None:
        tab = self._new_tab(name)
        tab.set_column(0, 0, 14)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                _put(tab, number, column, _value(cell))

    def add(self, name: str, rows: list[_Row], guide: Sequence[str] = ()) -> None:
        tab, top = self._new_tab(name), len(guide)
        for number, line in enumerate(guide):
            tab.merge_range(number, 0, number, 6, "", self._plain)
            _put(tab, number, 0, line, self._plain)
            tab.set_row(number, _LINE * (1 + len(line) // 170) + 4)
        # As text, "-10%" off a total is refused. As a number, it would pass for a tenth of a point.
        formats = self._formats | (
            {"points": self._formats["comment"]} if name == _STUDENTS else {}
        )
        headings = list(dict.fromkeys([*_WIDTHS, *(heading for row in rows for heading in row)]))
        for column, heading in enumerate(headings):
            is_idle = heading == "confirm" and name != _STUDENTS
            tab.set_column(column, column, _WIDTHS.get(heading, 20), None, {"hidden": is_idle})
            if heading in _WIDTHS and heading not in (*_ENTERED, "changed"):
                tab.data_validation(top, column, top + len(rows), column, _NOT_HERE)
            _put(tab, top, column, heading, self._bold)
            for number, row in enumerate(rows, start=top + 1):
                _put(tab, number, column, row.get(heading), formats.get(heading, self._plain))
        for number, row in enumerate(rows, start=top + 1):
            # Not every program fits a row to its text.
            if (lines := max(_lines(row, heading) for heading in _WRAPPED)) > 1:
                tab.set_row(number, min(_LINE * lines + 4, _TALLEST))
        tab.autofilter(top, 0, top + len(rows), len(headings) - 1)
        tab.freeze_panes(top + 1, 1)

    def close(self) -> bytes:
        self._book.close()
        return self._file.getvalue()

    def _new_tab(self, name: str) -> Any:
        taken = {tab.name.lower() for tab in self._book.worksheets()}
        return self._book.add_worksheet(None if name[:31].lower() in taken else name[:31])


def _lines(row: _Row, heading: str) -> int:
    lines = str(row.get(heading) or "").split("\n")
    return sum(1 + len(line) // _WIDTHS[heading] for line in lines)


def _value(cell: str) -> str | float:
    """A marker's own cell, with a number as a number again. "007" is not one."""
    return float(cell) if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", cell, re.ASCII) else cell


def _put(tab: Any, row: int, column: int, cell: str | float | None, style: Any = None) -> None:
    if not (isinstance(cell, str) and cell):
        tab.write(row, column, cell, style)
        return
    text = cell if len(cell) < 32_000 else f"{cell[:32_000]}\n[The feedback page has the rest.]"
    # XlsxWriter would take `<r>...</r>` for markup of its own.
    text = re.sub(r"^(?=<r>)", " ", text.encode(errors="replace").decode())
    tab.write_string(row, column, text, style)
