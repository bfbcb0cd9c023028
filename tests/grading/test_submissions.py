import io
import json
import zipfile
from html import escape, unescape
from pathlib import Path

import openpyxl
import pytest

from lessons_lib.archives import zip_bytes
from lessons_lib.grading import submissions
from lessons_lib.grading.handout import hand_out
from tests.course import replace_in
from tests.grading.classroom import (
    EXAMPLE,
    EXAMPLE_FOLDER,
    canvas_roster,
    cell_of,
    marks_in,
    moodle_roster,
    rows_of,
    run,
    saved,
    table,
    worked,
)

CLASS = [("Ann", "1", "ann"), ("Bo", "2", "bo"), ("Cy", "3", "cy")]
FROM_CANVAS = {"ann_1_11_a.ipynb": worked("ann")}


def flags(marks):
    return {student: row["flags"] for student, row in marks.items()}


@pytest.mark.parametrize(
    "pattern",
    ["{}.ipynb", "{}/example.ipynb", "week 1/{}_hw (1).IPYNB", "{}.ipynb.json", "hw_1_20_{}.ipynb"],
)
def test_files_named_after_their_students(marking, pattern):
    typed = {"ann": "ann", "bo": "bo", "cy": "cy", "di": "di", "ed": "ann"}
    marks = flags(marking({pattern.format(name): worked(typed[name]) for name in typed}))
    assert [marks.pop(name) for name in ("ann", "bo", "cy", "di")] == [""] * 4
    ((name, flag),) = marks.items()
    assert "ed" in name and flag == "student-classmate"


def test_files_whose_names_say_nothing(marking):
    typed = ["ann", "bo", "ann", ""]
    files = {f"example ({n}).ipynb": worked(login) for n, login in enumerate(typed)}
    assert flags(marking(files)) == {
        "ann": "several-files student-shared",
        "bo": "",
        "example (3)": "student-blank",
    }


def test_an_untouched_hand_out_that_came_later_hides_no_work(marking):
    tables = worked("ann", {"first-gap": "first_gap = cup"})
    untouched = run(json.loads(saved(hand_out(EXAMPLE)).replace(b'= \\"\\"', b"= 'ann'")))
    row = marking({"ann_1_11_a.ipynb": tables, "ann_1_12_a.ipynb": untouched})["ann (1)"]
    assert (row["total"], row["flags"]) == ("7", "several-files wrong-form:first-gap")


def test_without_a_roster_a_shared_login_is_flagged_for_both(marking, capsys):
    marks = marking(FROM_CANVAS | {"bo_2_12_a.ipynb": worked("ann")})
    assert flags(marks) == {"ann (1)": "student-shared", "bo (2)": "student-shared"}
    assert "no --roster to check STUDENT against" in capsys.readouterr().out


def test_a_notebook_sent_by_hand_joins_the_platforms(marking):
    Path("r.csv").write_bytes(table(canvas_roster(CLASS)))
    files = FROM_CANVAS | {"emailed.ipynb": worked("bo"), "di_4_14_a.ipynb": worked("di")}
    assert flags(marking(files, "--roster", "r.csv")) == {
        "ann": "",
        "bo": "",
        "cy": "no-submission",
        "di (4)": "not-on-roster",
    }


def test_two_downloads_side_by_side_are_one_submission(marking):
    (name, notebook), *_ = FROM_CANVAS.items()
    files = {f"monday/{name}": notebook, f"friday/{name}": notebook}
    assert flags(marking(files)) == {"ann (1)": ""}


@pytest.mark.parametrize("kind, start", [("markdown", ""), ("code", "# ")])
def test_words_outside_their_quotes_reach_the_marker(marking, kind, start):
    notebook = worked("ann", {"why-logs": "See below."})
    cell, words = cell_of(notebook, "why-logs"), f"{start}Logs make the curve straight."
    if kind == "code":
        cell["source"] += f"\n{words}"
    else:
        notebook["cells"].insert(-1, {"cell_type": kind, "metadata": {}, "source": words})
    assert flags(marking({"ann.ipynb": notebook})) == {"ann": "text-elsewhere:why-logs"}
    page = Path("marked/feedback/ann.html").read_text("utf-8")
    assert f"See below.<br>{words}</blockquote>" in page


def test_the_platforms_zip_inside_another(lessons):
    inner = zip_bytes({name: saved(notebook) for name, notebook in FROM_CANVAS.items()})
    Path("in.zip").write_bytes(zip_bytes({"Downloads/submissions.zip": inner}))
    assert lessons("grade", EXAMPLE_FOLDER, "in.zip") == 0
    assert flags(marks_in()) == {"ann (1)": ""}


def test_one_bad_file_in_a_zip_stops_no_other(lessons, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 100_000)
    good, zipped = saved(worked("ann")), io.BytesIO()
    nested = zip_bytes({"a.zip": zip_bytes({"a.zip": zip_bytes({"a.ipynb": good})})})
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("ann_1_11_a.ipynb", good)
        archive.writestr("../outside_2_12_a.ipynb", good)
        archive.writestr("swells_3_13_a.zip", zip_bytes({"a.ipynb": b" " * 100_001}))
        archive.writestr("nested_4_14_a.zip", nested)
        archive.writestr("empty_5_15_a.zip", zip_bytes({}))
        archive.writestr("bzip_6_16_a.ipynb", good, zipfile.ZIP_BZIP2)
        archive.writestr("corrupt_7_17_a.ipynb", b"will not match its checksum")
    Path("in.zip").write_bytes(zipped.getvalue().replace(b"will not", b"does not"))
    assert lessons("grade", EXAMPLE_FOLDER, "in.zip") == 0
    marks = marks_in()
    assert marks.pop("ann (1)")["total"] == "8"
    assert [(row["total"], row["flags"]) for row in marks.values()] == [("", "unreadable")] * 6


def test_a_link_out_of_the_folder_is_not_followed(lessons):
    Path("in").mkdir()
    Path("key.ipynb").write_bytes(saved(worked("ann")))
    Path("in/ann.ipynb").symlink_to(Path("key.ipynb").resolve())
    assert lessons("grade", EXAMPLE_FOLDER, "in") == 0
    assert flags(marks_in()) == {"ann": "unreadable"}


def test_no_damage_to_a_notebook_stops_the_run(marking):
    """Each part of a notebook, and of a record, gives way in turn to other JSON."""

    def places(holder):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from places(holder[key])

    notebook, files = worked("ann"), {}
    others = [None, 1e400, "\ud800", [[]], {"table": 1}, 10**400]
    for item in ("line", "hotter-start"):
        cell = cell_of(notebook, item)
        data = cell["outputs"][0]["data"]
        record = json.loads(unescape(data["text/html"].split('record="')[1].split('"')[0]))
        for holder, key in [*places(cell), *places(record)]:
            kept = holder[key]
            for other in others:
                holder[key] = other
                if holder is not data:
                    data["text/html"] = f'data-homework-record="{escape(json.dumps(record))}"'
                files[f"s_{len(files)}_{len(files)}_a.ipynb"] = saved(notebook)
            holder[key] = kept
    assert len(marking(files)) == len(files) > 200


def test_a_record_in_format_1_is_marked_by_every_later_release(marking):
    record = {
        "format": 1, "assignment": "example", "edition": "c29d5ce2e60f", "student": "ab123",
        "item": "line", "code": "05576423ba81", "at": 1.8e9, "failure": "",
        "results": [{"tuple": [-0.04928108, 4.25335838]}],
    }  # fmt: skip
    html = f'<span data-homework-record="{escape(json.dumps(record))}"></span>'
    cell = {"cell_type": "code", "source": 'homework.record("line", line)'}
    row = marking({"a.ipynb": {"cells": [{**cell, "outputs": [{"data": {"text/html": html}}]}]}})
    assert row["ab123"]["line"] == "2"
    assert {flag.split(":")[0] for flag in row["ab123"]["flags"].split()} == {"cell-deleted"}


def test_a_record_from_a_newer_release_says_so(marking):
    newer = saved(worked("ann")).replace(b"format&quot;:1", b"format&quot;:2")
    assert flags(marking({"ann.ipynb": newer})) == {"ann": "unreadable"}
    assert "newer release" in Path("marked/class.html").read_text("utf-8")


def test_a_new_seed_after_the_hand_out_is_no_silent_zero(marking, copy):
    replace_in(copy / "assignment.toml", "2718", "2719")
    assert "other-data" in marking(FROM_CANVAS, assignment=copy)["ann (1)"]["flags"]


def test_a_harmless_line_in_the_data_cell_holds_nothing_back(marking):
    files = {
        "ann.ipynb": worked("ann"),
        "bo.ipynb": worked("bo", {"half-life": "half_life = 123.4"}),
    }
    for notebook in files.values():
        notebook["cells"][3]["source"] += "\nprint(room)"
        run(notebook)
    assert flags(marking(files)) == {"ann": "data-cell-changed", "bo": "changed-data:half-life"}


def test_the_wrong_zip_or_roster_is_refused(marking, copy):
    Path("r.csv").write_bytes(table(moodle_roster(CLASS)))
    assert "None of the submissions" in marking(FROM_CANVAS, "--roster", "r.csv")
    Path("r.csv").write_text("height,weight\n1,2\n")
    assert "is not a roster" in marking(FROM_CANVAS, "--roster", "r.csv")
    replace_in(copy / "assignment.toml", 'name = "example"', 'name = "next"')
    assert "submissions for 'example'" in marking(FROM_CANVAS, assignment=copy)
    assert not Path("marked").exists()


def test_a_workbook_that_lost_an_ids_zeros(marking):
    book = openpyxl.Workbook()
    for row in canvas_roster(CLASS):
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save("r.xlsx")
    assert flags(marking({"ann_1_11_a.ipynb": worked("0017")}, "--roster", "r.xlsx"))["ann"] == ""


def test_a_list_of_logins_is_a_roster(marking):
    Path("r.csv").write_text("student,name\nann,Ann\nbo,Bo\ncy,Cy\n")
    files = {"ann_2027_01_hw.ipynb": worked("ann"), "r.csv": Path("r.csv").read_bytes()}
    marks = marking(
        files | {"c.ipynb": worked("cy"), "d.ipynb": worked("di")}, "--roster", "in/r.csv"
    )
    assert flags(marks) == {"ann": "", "bo": "no-submission", "cy": "", "di": "not-on-roster"}


def test_a_gradebook_with_its_columns_moved_or_no_full_marks(marking):
    Path("r.csv").write_bytes(table(row[::-1] for row in canvas_roster(CLASS)))
    marking(FROM_CANVAS, "--roster", "r.csv")
    assert rows_of("marked/canvas-marks.csv")[2] == ["Ann", "1", "0017", "ann", "A", "8"]
    Path("r.csv").write_bytes(table(canvas_roster(CLASS, points="#REF!")))
    assert "'#REF!' for full marks" in marking(FROM_CANVAS, "--roster", "r.csv")


def test_choosing_canvass_column(marking, capsys):
    rows = canvas_roster(CLASS, title="HW 1", points="20")
    rows[4][6], rows[5][6] = "7", "EX"
    Path("r.csv").write_bytes(table(rows))
    files = FROM_CANVAS | {"bo_2_12_a.pdf": b"", "cy_3_13_a.ipynb": worked("cy")}

    def column(*words):
        marking(files, "--roster", "r.csv", *words)
        return [cell for row in rows_of("marked/canvas-marks.csv") for cell in row[5:]]

    assert column() == ["Homework: a cooling cup", "10", "8", "", "8"]
    assert "Canvas will ask" in capsys.readouterr().out
    assert column("--column", "hw 1") == ["HW 1 (71)", "20", "16", "7", "EX"]
    assert '"Quiz 1 (70)", "HW 1 (71)"' in marking(files, "--roster", "r.csv", "--column", "HW 2")
