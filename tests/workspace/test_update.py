"""`lessons update`, as a whole command."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from lessons_lib.course import course_around
from lessons_lib.notebook_file import notebook_bytes, read_notebook
from lessons_lib.practice.catalog import find_item
from lessons_lib.workspace import lab
from tests.course import files_under, replace_in

WORK = Path("my-lessons")
LESSON = WORK / "cooling_tea.ipynb"


@pytest.fixture
def corrected(lessons, teacher):
    """A student has answered, and the teacher has since changed a little of everything."""
    lessons("start", "--course", teacher, "--no-lab")
    replace_in(LESSON, "largest_fall = ...", "largest_fall = 11.7  # é")
    replace_in(teacher / "cooling_tea.ipynb", "The readings here", "These readings")
    replace_in(teacher / "practice/cooling_tea.py", "It comes at the start", "It comes first")
    replace_in(teacher / "data/tea.csv", "\n30,", "\n31,")
    shutil.copy(teacher / "cooling_tea.ipynb", teacher / "second.ipynb")
    replace_in(
        teacher / "course.toml", '"cooling_tea.ipynb"', '"cooling_tea.ipynb", "second.ipynb"'
    )


def test_it_says_what_changed_and_a_second_run_changes_nothing(lessons, corrected, capsys):
    old = LESSON.read_bytes()
    capsys.readouterr()
    assert lessons("update") == 0
    said = capsys.readouterr().out
    for line in ("second.ipynb: new", "cooling_tea.ipynb: 1 cell corrected", "tea.csv: corrected"):
        assert line in said
    assert "These readings" in LESSON.read_text("utf-8") and "11.7  # é" in LESSON.read_text(
        "utf-8"
    )
    assert (WORK / "before-update/cooling_tea.backup-1.ipynb").read_bytes() == old
    assert find_item(course_around(WORK), "largest-fall").praise.startswith("It comes first")
    before = files_under(WORK)
    assert lessons("update") == lessons("start", "--no-lab") == 0
    said = capsys.readouterr().out
    assert files_under(WORK) == before and "up to date" in said and "waiting" not in said


def test_until_the_update_a_lesson_keeps_its_own_practice(lessons, corrected):
    lessons("start", "--no-lab")
    assert (WORK / "second.ipynb").exists()
    assert find_item(course_around(WORK), "largest-fall").praise.startswith("It comes at")


def test_killed_at_any_write_it_loses_nothing_and_can_be_finished(lessons, corrected, monkeypatch):
    def current(folder):
        return {
            p: c for p, c in files_under(Path(folder)).items() if "before-update" not in p.parts
        }

    shutil.copytree(WORK, "whole")
    lessons("update", "whole")
    replace = Path.replace
    for last in count():
        writes, folder = count(), shutil.copytree(WORK, f"killed-{last}")

        def dies(old, new, writes=writes, last=last):
            if next(writes) == last:
                raise KeyboardInterrupt
            return replace(old, new)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dies)
            if lessons("update", folder) == 0:
                break
        assert "11.7" in Path(folder, LESSON.name).read_text("utf-8")
        assert find_item(course_around(Path(folder)), "largest-fall")
        assert lessons("update", folder) == 0
        assert current(folder) == current("whole")
    assert last > 8


def test_a_copy_that_was_open_and_is_saved_over_the_update_is_updated_again(lessons, corrected):
    stale = LESSON.read_bytes()
    lessons("update")
    updated = LESSON.read_bytes()
    LESSON.write_bytes(stale)
    lessons("update")
    assert LESSON.read_bytes() == updated != stale


def test_a_data_file_that_the_student_changed_stays(lessons, corrected):
    (WORK / "data/tea.csv").write_bytes(b"mine")
    lessons("update")
    assert (WORK / "data/tea.csv").read_bytes() == b"mine"
    assert b"\n31," in (WORK / "data/tea.from-course.csv").read_bytes()


def test_a_new_data_file_does_not_hide_behind_the_students_own(lessons, corrected, teacher, capsys):
    (WORK / "data/milk.csv").write_bytes(b"mine")
    (teacher / "data/milk.csv").write_bytes(b"the course's")
    lessons("start", "--no-lab")
    assert "the course's is data/milk.from-course.csv" in capsys.readouterr().out
    lessons("update")
    assert (WORK / "data/milk.csv").read_bytes() == b"mine"
    assert (WORK / "data/milk.from-course.csv").read_bytes() == b"the course's"


def test_a_renamed_lesson_is_opened_and_corrected_but_not_a_project_that_began_as_one(
    lessons, corrected, monkeypatch, capsys
):
    opened = []
    monkeypatch.setattr(lab, "open_lab", lambda notebook, _: opened.append(notebook))
    notebook = read_notebook(mine := LESSON.rename(WORK / "tea, by me.ipynb"))
    project = notebook_bytes(notebook | {"cells": notebook["cells"][:3]})
    (WORK / "project.ipynb").write_bytes(project)
    (WORK / "broken.ipynb").write_bytes(b"{")
    lessons("start")
    assert opened == [mine] and "Corrections are waiting" in capsys.readouterr().out
    assert lessons("update") == 0
    assert b"These readings" in mine.read_bytes() and b"11.7" in mine.read_bytes()
    assert (WORK / "project.ipynb").read_bytes() == project


def test_a_damaged_notebook_is_named_and_the_rest_is_updated(lessons, corrected):
    LESSON.write_bytes(b"{")
    assert "cooling_tea.ipynb is not valid JSON" in lessons("update")
    assert LESSON.read_bytes() == b"{" and b"\n31," in (WORK / "data/tea.csv").read_bytes()


def test_a_lesson_that_the_course_drops_still_has_its_exercises(lessons, corrected, teacher):
    replace_in(teacher / "course.toml", '"cooling_tea.ipynb", ', "")
    assert lessons("update") == 0
    assert find_item(course_around(WORK), "largest-fall") and LESSON.exists()


def test_start_opens_the_notebook_last_worked_on(lessons, corrected, teacher, monkeypatch):
    opened = []
    monkeypatch.setattr(lab, "open_lab", lambda notebook, _: opened.append(notebook.name))
    lessons("start")
    os.utime(LESSON, (0, 0))
    replace_in(WORK / "second.ipynb", "largest_fall = ...", "largest_fall = 1")
    lessons("start")
    lessons("update")
    monkeypatch.chdir(WORK)
    lessons("start")
    assert opened == ["cooling_tea.ipynb", "second.ipynb", "second.ipynb"]


def test_a_command_typed_below_a_work_folder_uses_it(lessons, corrected, monkeypatch):
    monkeypatch.chdir(WORK / "data")
    assert lessons("start", "--no-lab") == lessons("update") == 0
    assert not WORK.exists() and b"These readings" in Path("..", LESSON.name).read_bytes()


def test_a_text_cell_that_an_editor_left_outputs_in_is_kept(lessons, corrected):
    notebook = json.loads(LESSON.read_bytes())
    notebook["cells"][2]["outputs"] = left = [{"output_type": "stream", "text": ["1\n", "2"]}]
    LESSON.write_text(json.dumps(notebook))
    assert lessons("update") == 0 and json.loads(LESSON.read_bytes())["cells"][2]["outputs"] == left


def test_a_folder_that_is_no_work_folder_or_is_too_new_is_refused(lessons, corrected):
    assert "not a work folder" in lessons("update", "elsewhere")
    replace_in(WORK / ".lessons/work.json", '"format": 2', '"format": 3')
    assert "format 3" in lessons("update")


def test_it_names_a_dropped_lesson_and_speaks_only_of_backups_that_it_made(
    lessons, corrected, teacher, capsys
):
    lessons("update")
    assert "before-update" in capsys.readouterr().out
    replace_in(teacher / "course.toml", ', "second.ipynb"', "")
    lessons("update")
    said = capsys.readouterr().out
    assert "second.ipynb: no longer in the course" in said and "before-update" not in said


def test_the_command_that_start_gives_works_where_lessons_is_not_on_the_path(
    lessons, corrected, capsys, monkeypatch
):
    shutil.move(WORK, "l'été à moi")
    monkeypatch.setenv("PATH", "")
    lessons("start", "l'été à moi", "--no-lab")
    command = capsys.readouterr().out.split("`")[1]
    assert b"1 cell corrected" in subprocess.check_output(command, shell=True)
