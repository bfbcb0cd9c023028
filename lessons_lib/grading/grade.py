"""`lessons grade`: from a pile of submissions to the folder of marks."""

import json
from pathlib import Path

from lessons_lib.errors import LessonsError
from lessons_lib.files import OutputFolder
from lessons_lib.grading.assignment import Assignment
from lessons_lib.grading.class_page import CLASS_PAGE, class_page, open_flags
from lessons_lib.grading.feedback import addresses_of, feedback_files
from lessons_lib.grading.gradebook import gradebook_for
from lessons_lib.grading.owners import gather
from lessons_lib.grading.results import WHOLE, Entries, Result, apply_entries, mark_class
from lessons_lib.grading.rosters import Roster, read_roster
from lessons_lib.grading.sheet import SHEET, read_sheet, sheet_bytes
from lessons_lib.grading.spreadsheets import csv_bytes, number_text
from lessons_lib.grading.submissions import read_submissions
from lessons_lib.grading.values import counted
from lessons_lib.modeling.threads import one_thread

FORMAT = 1
# An earlier run's files that could be taken for this one's
_OUTDATED = r"feedback/.*|(canvas|moodle)-(marks\.csv|feedback\.zip)"


def grade(
    assignment: Assignment, source: Path, roster_file: Path | None, column: str | None, out: Path
) -> list[str]:
    """Mark the submissions, and write it all to `out`. Returns the lines to tell the teacher."""
    if out.resolve() == source.resolve():
        raise LessonsError(f"{out} holds the submissions. Choose another --out.")
    roster = read_roster(roster_file) if roster_file else None
    gradebook = gradebook_for(roster, assignment, column)
    sheet = read_sheet(out / SHEET, assignment)
    folder = OutputFolder(out, private=True, merged=[SHEET])
    folder.claim(["marks.csv", "marks.json", CLASS_PAGE])

    handed_in, clutter = read_submissions(source, assignment)
    if roster:
        handed_in = [f for f in handed_in if (source / f.path).resolve() != roster.path.resolve()]
    with one_thread():
        results = mark_class(assignment, gather(handed_in, roster, assignment.name))
    unused = apply_entries(results, sheet.entries, assignment)

    news = _news(results, roster, unused) + (gradebook.notes if gradebook else [])
    addresses = addresses_of(results)
    files = {
        SHEET: sheet_bytes(assignment, results, unused, sheet.own_tabs),
        "marks.csv": _marks_csv(assignment, results),
        "marks.json": _marks_json(assignment, results),
        CLASS_PAGE: class_page(assignment, results, news, addresses, clutter),
        **feedback_files(assignment, results, addresses),
        **({gradebook.name: gradebook.filled(results)} if gradebook else {}),
    }
    if read_sheet(out / SHEET, assignment) != sheet:
        raise LessonsError(f"{out / SHEET} was saved during the marking. Run this again.")
    folder.write(files)  # The sheet goes first. If it is open and locked, nothing else has changed.
    folder.remove_all_but(files, among=_OUTDATED)

    groups = open_flags(results)
    to_look_at = groups["holds"] | groups["look"]
    listed = [f"  {len(found):>4}  {title}" for title, found in to_look_at.items()]
    written = ", ".join(sorted({Path(name).parts[0] for name in files}))
    return [
        *news,
        *(["What needs a look:", *listed] if listed else []),
        f"Wrote to {out}: {written}. Begin with {out / CLASS_PAGE}.",
    ]


def _news(results: list[Result], roster: Roster | None, unused: Entries) -> list[str]:
    marked = [result for result in results if result.marks]
    news = [f"Marked {len(marked):,} of {counted(len(results), 'student')}."]
    if held := sum(result.is_held for result in results):
        news.append(f"Held back from the gradebook until you confirm: {counted(held, 'student')}.")
    if awaited := sum(len(result.awaited) for result in results):
        news.append(
            f"Waiting for a marker in {SHEET}: {counted(awaited, 'answer')}. "
            "Until then, the totals leave those points out."
        )
    if unchecked := sum(not result.student.logins for result in marked):
        lack = "The roster has no logins" if roster else "There is no --roster"
        news.append(f"{lack} to check STUDENT against, for {counted(unchecked, 'student')}.")
    if unused:
        rows = counted(len(unused), "row")
        news.append(f"Kept in {SHEET}, for work that is not in this run: {rows}.")
    return news


def _marks_csv(assignment: Assignment, results: list[Result]) -> bytes:
    rows = [
        [
            result.student.label,
            *(number_text(result.points(item)) for item in assignment.items),
            number_text(result.total),
            " ".join(dict.fromkeys(map(str, result.flags))),
        ]
        for result in results
    ]
    return csv_bytes([["student", *assignment.items, "total", "flags"], *rows])


def _marks_json(assignment: Assignment, results: list[Result]) -> bytes:
    students = [
        {
            "student": result.student.label,
            "id": result.student.key,
            "name": result.student.name,
            "file": result.submission.marked and result.submission.marked.path,
            "total": result.total,
            "deduction": result.entry(WHOLE).deduction,
            "held": result.is_held,
            "comment": result.entry(WHOLE).comment,
            "flags": [vars(flag) for flag in result.flags],
            "items": {
                item: {
                    "points": result.points(item),
                    "state": result.marks[item].state if result.marks else "no record",
                    "mistake": result.marks[item].mistake if result.marks else None,
                    "comment": result.entry(item).comment,
                }
                for item in assignment.items
            },
        }
        for result in results
    ]
    points = {name: item.points for name, item in assignment.items.items()}
    marks = {
        "format": FORMAT,
        "assignment": assignment.name,
        "points": points,
        "students": students,
    }
    return json.dumps(marks, indent=1).encode()
