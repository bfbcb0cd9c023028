from pathlib import Path

import openpyxl
import pytest

from lessons_lib.errors import LessonsError
from lessons_lib.grading.spreadsheets import read_sheets
from tests.course import files_under, replace_in
from tests.grading.classroom import canvas_roster, rows_of, table, worked

SHEET = Path("marked/marking.xlsx")
CLASS = [("Ann", "1", "ann"), ("Bo", "2", "bo")]


def cells_for(book, student, item):
    for tab in book:
        rows = [row for row in tab.iter_rows() if len(row) > 2]
        header = next((row for row in rows if row[0].value == "student"), None)
        for row in rows if header else []:
            if row[1].value == item and student in row[0].value:
                return {name.value: cell for name, cell in zip(header, row, strict=True)}
    raise LookupError(student, item)


def enter(student, item, **values):
    book = openpyxl.load_workbook(SHEET)
    for column, value in values.items():
        cells_for(book, student, item)[column].value = value
    book.save(SHEET)


def shown(student, item):
    return {n: c.value for n, c in cells_for(openpyxl.load_workbook(SHEET), student, item).items()}


@pytest.fixture
def files(marking):
    files = {"ann.ipynb": worked("ann"), "bo.ipynb": worked("bo", {"line": "line = 1, 2"})}
    marking(files)
    return files


def test_entries_count_and_outlive_every_later_run(marking, files):
    enter("ann", "why-logs", points="1,5", comment="- Clear, but <why> logs?")
    enter("bo", "half-life", points=2)
    entered = SHEET.read_bytes()
    for _ in range(2):
        marks = marking(files)
        assert (marks["ann"]["why-logs"], marks["ann"]["total"]) == ("1.5", "9.5")
        assert (marks["bo"]["half-life"], marks["bo"]["total"]) == ("2", "6")
    assert "- Clear, but &lt;why&gt; logs?" in Path("marked/feedback/ann.html").read_text("utf-8")
    assert "Follow-through for" not in Path("marked/class.html").read_text("utf-8")
    assert [path.read_bytes() for path in Path("marked").glob("*.backup-*")] == [entered]


def test_a_far_off_cell_in_the_sheet_is_refused_before_memory_is_set_aside(marking, files):
    book = openpyxl.load_workbook(SHEET)
    book["Students"]["XFD1048576"] = " "
    book.save(SHEET)
    with pytest.raises(LessonsError, match="'Students' reaches column XFD"):
        read_sheets(SHEET)


def test_an_entry_on_work_that_has_changed_is_flagged_until_it_is_looked_at(marking, files):
    enter("ann", "why-logs", points=1)
    enter("ann", "line", points=0)
    files["ann.ipynb"] = worked("ann", {"why-logs": "A better answer."})
    for _ in range(2):
        row = marking(files)["ann"]
        assert (row["why-logs"], row["line"], row["flags"]) == ("1", "0", "resubmitted:why-logs")
    assert shown("ann", "why-logs")["answer"].startswith("A better answer.")
    enter("ann", "why-logs", points=2, changed=None)
    row = marking(files)["ann"]
    assert (row["why-logs"], row["flags"]) == ("2", "")


def test_entries_wait_for_work_that_is_not_in_this_run(marking, files):
    enter("ann", "why-logs", points=2, comment="Good.")
    assert list(marking({"bo.ipynb": files["bo.ipynb"]})) == ["bo"]
    assert not Path("marked/feedback/ann.html").exists()
    Path("roster.csv").write_bytes(table(canvas_roster(CLASS)))
    for _ in range(2):
        row = marking(files, "--roster", "roster.csv")["ann"]
        assert (row["total"], row["flags"]) == ("10", "")
    marking(files)
    assert not Path("marked/canvas-marks.csv").exists()


def test_a_sorted_sheet_with_a_column_of_the_markers_own(marking, files):
    enter("ann", "why-logs", points=2)
    book = openpyxl.load_workbook(SHEET)
    tab = book.worksheets[1]
    tab.move_range("A4:K4", rows=3)
    tab["L3"], tab["L7"] = "second marker", "agreed"
    book.save(SHEET)
    assert marking(files)["ann"]["why-logs"] == "2"
    assert shown("ann", "why-logs")["second marker"] == "agreed"


def test_a_tab_of_the_markers_own_is_kept(marking, files):
    book = openpyxl.load_workbook(SHEET)
    book.create_sheet("Extensions").append(["007", 2, "until Friday"])
    book.save(SHEET)
    marking(files)
    assert list(openpyxl.load_workbook(SHEET)["Extensions"].values) == [("007", 2, "until Friday")]


def test_points_off_for_lateness_outlast_later_marking(marking):
    files = {"ann_LATE_1_11_a.ipynb": worked("ann")}
    marking(files)
    enter("ann", "total", points="-1.5")
    assert marking(files)["ann (1)"]["total"] == "6.5"
    enter("ann", "why-logs", points=2)
    assert marking(files)["ann (1)"]["total"] == "8.5"
    assert "Handed in late" not in Path("marked/class.html").read_text("utf-8")
    enter("ann", "total", points="-10%")
    assert "'-10%' for points" in marking(files)


def test_marking_one_late_file_touches_nobody_else(marking, files):
    Path("roster.csv").write_bytes(table(canvas_roster(CLASS)))
    enter("ann", "why-logs", points=2)
    marks = marking({"bo.ipynb": files["bo.ipynb"]}, "--roster", "roster.csv")
    assert marks["ann"]["flags"] == "no-submission"
    assert [row[0] for row in rows_of("marked/canvas-marks.csv")[2:]] == ["Bo"]
    row = marking(files, "--roster", "roster.csv")["ann"]
    assert (row["total"], row["flags"]) == ("10", "")


def test_a_held_mark_reaches_the_gradebook_only_for_the_work_that_was_confirmed(marking):
    def gradebook(typed):
        marking({"ann_1_11_a.ipynb": worked(typed), "bo_2_12_a.pdf": b""}, "--roster", "roster.csv")
        return [row[-1] for row in rows_of("marked/canvas-marks.csv")[2:]]

    Path("roster.csv").write_bytes(table(canvas_roster(CLASS)))
    assert gradebook("anne") == ["", ""]
    enter("ann", "total", confirm="Yes")
    enter("bo", "total", points=6.5)
    assert gradebook("anne") == ["8", "6.5"]
    assert gradebook("bo") == ["", "6.5"]


@pytest.mark.parametrize(
    "cell", [{"points": 20}, {"points": -1}, {"points": "1/2"}, {"confirm": "hm"}]
)
def test_an_entry_that_cannot_be_meant_stops_the_run_and_nothing_is_lost(marking, files, cell):
    enter("bo", "why-logs", **cell)
    before = files_under(Path("marked"))
    assert "tab '1 why-logs', row 5" in marking(files)
    assert files_under(Path("marked")) == before


def test_a_damaged_or_newer_sheet_or_another_assignments_is_never_replaced(marking, files, copy):
    replace_in(copy / "assignment.toml", 'name = "example"', 'name = "next"')
    assert "holds the marks for example" in marking(files, assignment=copy)
    book = openpyxl.load_workbook(SHEET)
    book["Read me"]["B2"] = 2
    book.save(SHEET)
    assert "the format 2" in marking(files)
    SHEET.write_bytes(damaged := SHEET.read_bytes()[:500])
    assert "Cannot read" in marking(files)
    assert SHEET.read_bytes() == damaged


def test_marks_that_were_changed_by_hand_are_not_replaced(marking, files):
    replace_in(Path("marked/marks.csv"), "ann,1", "ann,0")
    assert "marks.csv was changed" in marking(files)
