"""Each student's feedback, made from their result alone: as a page, and packed for upload."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from lessons_lib.archives import zip_bytes
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.handout import notebook_of
from lessons_lib.grading.marking import listed
from lessons_lib.grading.pages import filled, page
from lessons_lib.grading.platforms import Origin, moodle_folder
from lessons_lib.grading.records import digest
from lessons_lib.grading.results import WHOLE, Result
from lessons_lib.grading.spreadsheets import number_text
from lessons_lib.notebook_file import Cell, notebook_bytes

# All that a student hears of their flags. A flag's own detail may name a classmate.
_TOLD = {
    "no-notebook": "No notebook was among your files. Only the `.ipynb` file can be marked.",
    "unreadable": "Your file could not be read.",
    "wrong-assignment": "Your notebook is not this assignment.",
    "no-outputs": "Your notebook was saved without its outputs, which are what is marked.",
    "student-blank": "`STUDENT` was blank.",
    "student-differs": "`STUDENT` was not your login.",
    "student-classmate": "`STUDENT` was not your login.",
    "several-files": "You handed in more than one notebook. The latest with answers was marked.",
    "edited": "A cell was edited after it was last run.",
}
# A name that every disk takes as it is. Windows keeps a few for devices.
_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)[\w@.-]+", re.ASCII | re.IGNORECASE)


def addresses_of(results: list[Result]) -> dict[str, str]:
    """A page's path by each student's key. Names that a disk could confuse get a digest."""
    stems = {
        result.student.key: re.sub(r"[^\w@.-]+", "-", result.student.label).strip("-.")[:60]
        for result in results
        if result.submission.files
    }
    taken = Counter(stem.casefold() for stem in stems.values())
    return {
        key: f"feedback/{stem}.html"
        if taken[stem.casefold()] == 1 and _PLAIN_NAME.fullmatch(stem)
        else f"feedback/{stem.replace('.', '-')}_{digest(key)}.html"
        for key, stem in stems.items()
    }


def feedback_files(
    assignment: Assignment, results: list[Result], addresses: dict[str, str]
) -> dict[str, bytes]:
    """The page at each address, and the zips of them that the platforms take."""
    pages = {}
    uploads: dict[str, dict[str, bytes]] = defaultdict(dict)
    for result in (result for result in results if result.student.key in addresses):
        body = _body(assignment, result)
        pages[addresses[result.student.key]] = html = page(assignment.title, body)
        if origin := result.submission.origin:
            name = f"{assignment.name}-feedback.html"
            uploads[f"{origin.platform}-feedback.zip"] |= _upload(origin, name, html, body)
    return pages | {name: zip_bytes(files) for name, files in uploads.items() if files}


def _upload(origin: Origin, name: str, html: bytes, body: str) -> dict[str, bytes]:
    if origin.platform == "moodle":
        return {f"{moodle_folder(origin)}/{name}": html}
    # Canvas hands a file back under the name of the one handed in, so it must be of that kind.
    if origin.given_as.lower().endswith(".zip"):
        return {origin.given_as: zip_bytes({name: html})}
    if origin.given_as.lower().endswith(".ipynb"):
        cell: Cell = {
            "cell_type": "code",
            "metadata": {},
            "execution_count": None,
            "source": "# Your feedback is below. Running this cell would clear it.",
            "outputs": [
                {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
            ],
        }
        return {origin.given_as: notebook_bytes(notebook_of([cell]))}
    return {}


def _body(assignment: Assignment, result: Result) -> str:
    told: dict[str, list[str]] = defaultdict(list)  # By item, with "" for the whole
    for flag in result.flags:
        if flag.kind in _TOLD and _TOLD[flag.kind] not in told[flag.item]:
            told[flag.item].append(_TOLD[flag.kind])
    rows = [
        {"heading": assignment.headings[name], **_row(item, result)}
        for name, item in assignment.items.items()
        if name in result.marks or name in result.entries
    ]
    whole = result.entry(WHOLE)
    return filled(
        "feedback.html", assignment=assignment, result=result, whole=whole, told=told, rows=rows
    )


def _row(item: Item, result: Result) -> dict[str, Any]:
    points, most = result.points(item.name), number_text(item.points)
    if points is None or item.name in result.awaited:
        score, look = f"not marked yet, out of {most}", ""
    else:
        score = f"{number_text(points)} of {most}"
        look = "full" if points == item.points else "short"
    return {
        "name": item.name,
        "score": score,
        "look": look,
        "prompt": item.task.prompt if isinstance(item.task, Question) else "",
        "answer": result.answer_text(item),
        "said": list(filter(None, _reasons(item, result))),
        "comment": result.entry(item.name).comment,
        "revisit": item.revisit,
    }


def _reasons(item: Item, result: Result) -> Iterator[str]:
    """Why an item has its points."""
    task, mark, entered = item.task, result.marks.get(item.name), result.entry(item.name).points
    if entered is not None and isinstance(task, Written):
        yield f"The points were for: {' '.join(task.points)}"
    elif entered not in (None, result.automatic(item.name)):
        yield "A marker gave these points."
    if mark is None or mark.state == "cannot be marked" or (entered or 0) > (mark.points or 0):
        return  # There is no verdict, or a marker has found it too harsh.
    if mark.state == "right":
        yield f"Right. {mark.message}"
    elif mark.state != "undecided" or entered is None:
        yield mark.message
    if mark.state == "no record":
        yield from (f.detail for f in result.flags if (f.kind, f.item) == ("not-run", item.name))
    if mark.after:
        yield f"This was marked as going on from your {listed(mark.after)}."
    if mark.state in ("wrong", "blank") and not mark.mistake and isinstance(task, Exercise):
        yield from (f"Hint: {hint}" for hint in task.hints.all[:1])
