"""Progress lasts, in a student's work folder and nowhere else."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import ipywidgets as widgets
import pytest

from lessons_lib import course, exercise, question, tally
from lessons_lib.exercises import concept, progress
from lessons_lib.workspace import in_notebook, progress_files
from lessons_lib.workspace.folder import WorkFolder
from lessons_lib.workspace.package import contents
from lessons_lib.workspace.progress_files import SavedRecord
from tests.course import COURSE

QUESTION, EXERCISE = "00-fair-test", "00-typical-price"


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Starts a new kernel in `tmp_path`, as far as progress can tell."""

    def start():
        monkeypatch.setattr(progress, "record", progress.Record())
        monkeypatch.setattr(in_notebook, "_counted", {})
        monkeypatch.setattr(in_notebook, "_saved_record", cache(SavedRecord))

    monkeypatch.setattr(course, "STARTED_IN", tmp_path)
    start()
    return start


@pytest.fixture
def saved(tmp_path, restart):
    """Makes `tmp_path` a work folder, and gives the folder that its progress goes in."""
    WorkFolder(tmp_path).add_what_is_missing(COURSE, contents(COURSE), "anywhere")
    return tmp_path / ".lessons" / "progress"


@pytest.fixture
def count(capsys):
    def run(**scope):
        capsys.readouterr()
        tally(**scope)
        return capsys.readouterr().out

    return run


@pytest.fixture
def shown(monkeypatch):
    """Shows a question, and gives its choices, its Check button and its reply."""
    boxes = []
    monkeypatch.setattr(concept, "show_live", lambda box, *_: boxes.append(box))

    def show(item):
        item._ipython_display_()
        _, choices, buttons, reply = boxes[-1].children
        assert isinstance(choices, widgets.RadioButtons)
        return choices, buttons.children[0], reply

    return show


def solve():
    price = exercise(EXERCISE)
    price.check(price.givens.call(price.solve))


def test_the_tally_follows_the_latest_checks_in_any_order(restart, count, tmp_path):
    assert "Nothing to count" in count()
    question(QUESTION).check("b")
    question(QUESTION).check("B")
    assert count() == "Solved: 1 of 2.\nNot attempted: `00-typical-price`.\n"
    solve()
    question(QUESTION)
    assert count() == "Solved: 2 of 2.\n"
    exercise(EXERCISE).check(1)
    assert count() == "Solved: 1 of 2.\nNot right yet: `00-typical-price`.\n"
    assert not list(tmp_path.iterdir())


def test_verdicts_and_opened_solutions_outlast_a_restart_and_run_all(saved, restart, count):
    solve()
    exercise(EXERCISE).solution()
    question(QUESTION).check("a")
    restart()
    exercise(EXERCISE).check(...)
    assert count() == (
        "Solved: 1 of 2.\nNot right yet: `00-fair-test`.\nSolution opened: `00-typical-price`.\n"
    )
    restart()
    whole = count(whole_course=True)
    assert "00 · Start here: 1 of 2, 1 not right yet, 1 with the solution opened" in whole
    assert len(whole.splitlines()) == 1 + len(COURSE.lessons)


def test_a_question_shows_the_earlier_choice_and_only_its_own_reply(saved, restart, shown):
    choices, check, reply = shown(question(QUESTION))
    choices.value = "b"
    check.click()
    restart()
    choices, _, reply = shown(question(QUESTION))
    assert choices.value == "b" and "Right." in reply.value
    choices.value = "a"
    assert reply.value == ""
    restart()
    choices, _, reply = shown(question(QUESTION))
    assert (choices.value, reply.value) == ("a", "")


def test_a_corrected_question_never_turns_a_choice_into_another(saved, shown):
    old = question(QUESTION)
    old.check("b")
    a, b, c = old.choices
    choices, _, reply = shown(replace(old, choices=(b, c, a)))
    assert choices.value == "a" and "Right." in reply.value

    choices, _, reply = shown(
        replace(old, choices=(replace(a, right=True), replace(b, right=False)))
    )
    assert "Not yet." in reply.value and progress.state_of(QUESTION) == "not right yet"

    choices, _, reply = shown(replace(old, choices=(a, replace(b, text="Other words."), c)))
    assert choices.value is None and b.text in reply.value
    assert progress.state_of(QUESTION) == "not attempted"


def test_looking_and_commands_record_nothing(saved, restart, shown, count, monkeypatch):
    shown(question(QUESTION))
    exercise(EXERCISE).check(...)
    exercise(EXERCISE).verdict(1)
    assert "Nothing is recorded yet" in count(whole_course=True)
    restart()
    monkeypatch.setenv("LESSONS_NO_PROGRESS", "1")
    solve()
    assert "Solved: 1 of 2" in count() and not saved.exists()


def test_kernels_at_once_lose_nothing(tmp_path):
    def work(kind):
        record = SavedRecord(tmp_path)
        for n in range(60):
            record.write(f"item-{n}", kind, {"choice": kind})

    kinds = ["check", "pick", "solution", "check"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, kinds))
    later = SavedRecord(tmp_path)
    assert all(later.read(f"item-{n}", k) == {"choice": k} for n in range(60) for k in kinds)


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": 1, "sta', b"\xff\x00\xfe", b"[]", b'{"format": 1, "state": 3}']
)
def test_a_damaged_file_is_set_aside_and_reported(saved, restart, capsys, count, damage):
    solve()
    question(QUESTION).check("b")
    (saved / f"{EXERCISE}.check.json").write_bytes(damage)
    restart()
    solve()
    (aside,) = saved.glob("*.damaged-*")
    assert aside.read_bytes() == damage and aside.name in capsys.readouterr().out
    assert count() == "Solved: 2 of 2.\n"


def test_a_newer_file_is_left_as_it_is(saved, capsys, count):
    saved.mkdir()
    newer = saved / f"{EXERCISE}.check.json"
    newer.write_text(content := json.dumps({"format": 2, "state": ["new"]}))
    solve()
    assert "newer release" in capsys.readouterr().out
    assert "Solved: 1 of 2" in count() and newer.read_text() == content


def test_where_nothing_can_be_written_it_lasts_as_long_as_the_kernel(
    saved, capsys, count, monkeypatch
):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(progress_files, "write_atomically", refuse)
    solve()
    question(QUESTION).check("b")
    assert capsys.readouterr().out.count("Read-only file system") == 1
    assert count() == "Solved: 2 of 2.\n"
