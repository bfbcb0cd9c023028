import json
import re
from pathlib import Path

import nbformat
import openpyxl
import pytest

from lessons_lib.archives import read_zip, zip_bytes
from lessons_lib.grading.grade import grade
from tests.grading.class_of_300 import MARKUP, TROUBLE, a_class, canvas_files, moodle_files
from tests.grading.classroom import (
    CANVAS_HEADER,
    EXAMPLE,
    MOODLE_HEADER,
    canvas_roster,
    marks_in,
    moodle_roster,
    rows_of,
    table,
)


@pytest.fixture(scope="module")
def students():
    return a_class()


@pytest.fixture(scope="module")
def canvas(students, tmp_path_factory):
    """The folder of marks, from a roster that Excel has saved again."""
    folder = tmp_path_factory.mktemp("canvas")
    rows = canvas_roster([student[:3] for student in students], points="10,00")
    (folder / "roster.csv").write_bytes(table(rows, ";", "cp1252"))
    (folder / "submissions.zip").write_bytes(zip_bytes(canvas_files(students)))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("HOME", str(folder))
        grade(EXAMPLE, Path("submissions.zip"), Path("roster.csv"), None, Path("marked"))
    return folder / "marked"


def total_of(case):
    cells = case.marks.split()
    return "" if cells[0] == "-" else f"{sum(float(cell) for cell in cells if cell != '-'):g}"


def expected_row(case, label):
    cells = [cell.strip("-") for cell in case.marks.split()]
    return [label, *cells, total_of(case), case.flags]


def test_every_mark_and_flag_is_the_expected_one(canvas, students):
    header, *rows = rows_of(canvas / "marks.csv")
    assert header == ["student", *EXAMPLE.items, "total", "flags"]
    assert len(rows) == 300
    for row, (_, _, login, case, _) in zip(rows, students, strict=True):
        assert row == expected_row(case, login)


def test_every_mistake_is_named(canvas, students):
    stored = json.loads((canvas / "marks.json").read_bytes())
    assert stored["format"] == 1
    for found, (*_, case, _) in zip(stored["students"], students, strict=True):
        named = {item: mark["mistake"] for item, mark in found["items"].items() if mark["mistake"]}
        assert named == case.mistakes, found["student"]
    page = (canvas / "feedback" / "user205.html").read_text("utf-8")
    assert "Subtract <code>room</code> first" in page and "One step is left" in page
    assert "How fast does tea cool?" in page
    pages = [path.read_text("utf-8") for path in (canvas / "feedback").iterdir()]
    assert sum("It stopped at NameError" in page for page in pages) == 1


def test_no_submission_leaves_a_trace(canvas):
    assert {path.name for path in canvas.parent.iterdir()} == {
        "roster.csv",
        "submissions.zip",
        "marked",
    }
    assert not [*canvas.parents[1].rglob("TRACE*"), *canvas.parents[2].glob("TRACE*")]
    assert (canvas / ".gitignore").read_text() == "*\n"


def test_canvas_gets_this_assignments_column_and_no_held_mark(canvas, students):
    header, possible, *rows = rows_of(canvas / "canvas-marks.csv")
    assert header == [*CANVAS_HEADER, f"{EXAMPLE.title} (71)"]
    assert possible == ["Points Possible", "", "", "", "", "10"]
    assert students[0][3].flags == "no-submission"  # A blank would erase a mark given elsewhere.
    for row, (name, id, login, case, _) in zip(rows, students[1:], strict=True):
        mark = "" if case.held else total_of(case)
        assert row == ["'" * name.startswith("=") + name, id, f"00{id}7", login, "A", mark]


def test_canvas_gets_feedback_under_the_names_that_it_gave(canvas, students):
    files = read_zip((canvas / "canvas-feedback.zip").read_bytes(), "It")
    assert files.keys() <= canvas_files(students).keys()
    assert len(files) == 298  # One handed in nothing, and one a PDF.
    for name, content in files.items():
        user_id = next(part for part in name.split("_") if part.isdecimal())
        if name.endswith(".zip"):
            (content,) = read_zip(content, name).values()
        assert f"(user{int(user_id) - 5000})".encode() in content
    nbformat.validate(nbformat.reads(content.decode(), 4))


def test_a_page_holds_one_students_work_and_names_nobody_else(canvas, students):
    pages = {path.stem: path.read_text("utf-8") for path in (canvas / "feedback").iterdir()}
    assert len(pages) == 299
    for login, page in pages.items():
        assert set(re.findall(r"user\d+", page)) == {login}
        assert "exercise(" not in page and "np.sqrt" not in page
    assert sum("alert(1)" in page for page in pages.values()) == 1


def test_what_students_type_stays_text(canvas):
    for path in canvas.rglob("*.html"):
        assert not re.search("<(script|img|i>|b>Bold)", path.read_text("utf-8")), path
    cells = [
        cell
        for tab in openpyxl.load_workbook(canvas / "marking.xlsx")
        for row in tab.iter_rows()
        for cell in row
    ]
    assert {"=1+1", MARKUP} <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_the_teacher_sees_all_that_needs_a_look(canvas, students):
    page = (canvas / "class.html").read_text("utf-8")
    listed = set(re.findall(r"\((user\d+)\)</a>|Number 0 \((user0)", page.split('id="look"')[1]))
    assert {a or b for a, b in listed} == {login for _, _, login, case, _ in students if case.flags}
    assert "right for the data of Student, Number 201 (user201)" in page
    assert "__MACOSX/._submissions" in page
    hardest = re.findall(r'<code class="name">([\w-]+)</code>', page.split("hardest first")[1])
    assert hardest[:2] == ["line", "half-life"]


def test_moodle(students, tmp_path):
    students = students[: len(TROUBLE) + 8]
    late = [id for _, id, _, case, _ in students if case.late]
    roster = moodle_roster([student[:3] for student in students], late)
    (tmp_path / "roster.csv").write_bytes(table(roster, encoding="utf-8-sig"))
    (tmp_path / "in.zip").write_bytes(zip_bytes(moodle_files(students)))
    out = tmp_path / "marked"
    grade(EXAMPLE, tmp_path / "in.zip", tmp_path / "roster.csv", None, out)

    marks = marks_in(out)
    header, *rows = rows_of(out / "moodle-marks.csv")
    assert header == MOODLE_HEADER
    for row, given, (_, _, login, case, _) in zip(rows, roster[1:], students, strict=True):
        expected = expected_row(case, f"{login}@example.edu")
        if login == "user31":  # Their classmate is not in this part of the class.
            expected[-1] = "follow-through:half-life"
        if login == "user30":
            expected[-1] = "student-differs"
        assert list(marks[expected[0]].values()) == expected
        assert row[4] == ("" if case.held else f"{10 * float(total_of(case)):g}")
        assert [row[0], *row[2:4], *row[5:]] == [given[0], *given[2:4], *given[5:]]
    files = read_zip((out / "moodle-feedback.zip").read_bytes(), "It")
    assert len(files) == len(students) - 1
    for path, content in files.items():
        _, id, *plugin = path.split("_")[:4]
        assert plugin == ["assignsubmission", "file"]
        assert f"(user{int(id) - 5000}@".encode() in content
