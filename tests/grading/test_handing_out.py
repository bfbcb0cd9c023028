import hashlib
import json
import shutil
from pathlib import Path

import nbformat
import pytest

from lessons_lib.archives import read_zip
from lessons_lib.errors import LessonsError
from lessons_lib.grading import soundness
from lessons_lib.grading.assignment import read_assignment
from lessons_lib.grading.variant import Variant
from lessons_lib.notebook_file import code_cells, read_notebook
from tests.course import SMALL_COURSE, files_under, replace_in
from tests.grading.classroom import (
    EXAMPLE,
    EXAMPLE_FOLDER,
    HOMEWORK,
    cell_of,
    marks_in,
    run,
    worked,
)


def said(cell):
    return cell["outputs"][0]["data"]["text/plain"]


@pytest.fixture
def no_kernels(monkeypatch):
    monkeypatch.setattr(soundness, "run", lambda _, books: {n: run(b) for n, b in books.items()})


def test_a_key_from_a_real_kernel_earns_every_point(lessons):
    assert lessons("homework", EXAMPLE_FOLDER, "--key", "Ab123") == 0
    (key,) = Path("answer-key").glob("*.ipynb")
    assert "Missing: nothing" in said(code_cells(read_notebook(key))[-1])
    assert Path("answer-key/.gitignore").exists()
    assert lessons("grade", EXAMPLE_FOLDER, key) == 0
    row = marks_in()["ab123"]
    assert (row["total"], row["flags"]) == ("8", "")
    assert "is a key" in lessons("homework", EXAMPLE_FOLDER, "--out", "answer-key")


def test_the_hand_out_gives_nothing_away(lessons, copy, no_kernels):
    tried = json.loads((copy / "assignment.ipynb").read_bytes())
    tried["metadata"]["note"] = tried["cells"][5]["metadata"]["note"] = "SECRET"
    tried["cells"][1]["source"] = 'STUDENT = "SECRET"'
    tried["cells"][5]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]
    tried["cells"][13]["source"] = 'homework.choose("hotter-start", "c")  # SECRET'
    tried["cells"][15]["source"] = 'homework.write("why-logs", "SECRET")'
    (copy / "assignment.ipynb").write_text(json.dumps(tried))
    assert lessons("homework", copy, "--logins", 3) == 0
    written = Path("hand-outs/example.ipynb")
    nbformat.validate(nbformat.read(written, 4))
    text = written.read_text("utf-8")
    question, words = (EXAMPLE.items[name].task for name in ("hotter-start", "why-logs"))
    secrets = ["SECRET", "polyfit", "np.sqrt", '\\"c\\"', words.model, *words.points]
    secrets += [choice.why for choice in question.choices]
    secrets += [m.message for task in EXAMPLE.exercises.values() for m in task.mistakes]
    assert [secret for secret in secrets if secret in text] == []
    assert all(choice.text in text for choice in question.choices)
    assert "is a hand-out" in lessons("homework", copy, "--key", "a", "--out", "hand-outs")
    assert "own folder" in lessons("homework", copy, "--out", copy)


def test_no_solution_reaches_a_packed_course_a_work_folder_or_the_wheel(lessons, stand_ins):
    assert lessons("new", ".") == lessons("pack") == 0
    assert lessons("start", "work", "--course", "course.zip", "--no-lab") == 0
    given = [*files_under(Path("work")).values()]
    given += read_zip(Path("course.zip").read_bytes(), "").values()
    wheel = read_zip(next(Path("engine").glob("*.whl")).read_bytes(), "").values()

    def holds(files, folder):
        tasks = read_assignment(folder).exercises.values()
        openings = [f"def {task.solve.__name__}(".encode() for task in tasks]
        return any(all(opening in content for opening in openings) for content in files)

    assert holds(wheel, EXAMPLE_FOLDER)  # `lessons new` needs it, and this shows the search works.
    assert not any(holds(given, folder) for folder in (EXAMPLE_FOLDER, *HOMEWORK))
    assert not any(holds(wheel, folder) for folder in HOMEWORK)


def test_a_published_courses_hand_out_can_install_the_engine(lessons, no_kernels):
    shutil.copytree(SMALL_COURSE, "course")
    replace_in(Path("course/course.toml"), 'address = ""', 'address = "https://example.org/stats"')
    assert lessons("homework", EXAMPLE_FOLDER, "--course", "course", "--logins", 2) == 0
    first = read_notebook(Path("hand-outs/example.ipynb"))["cells"][0]
    assert "https://example.org/stats/" in first["source"]


def test_replies_speak_only_of_form():
    right = worked("ann")
    wrong = worked(
        "ann", {"line": "line = 1, 2", "hotter-start": "a", "first-gap": "first_gap=..."}
    )
    assert said(cell_of(right, "line")) == said(cell_of(wrong, "line")) == "Recorded: 2 numbers."
    last = said(code_cells(wrong)[-1])
    assert "Recorded, 5 of 6" in last and "Missing: `first-gap`." in last and "save" in last
    assert "`STUDENT` is blank" in said(cell_of(worked(" "), "line"))


def test_an_answer_whose_cell_has_since_failed_is_listed_as_missing():
    notebook = worked("ann")
    failing = {**cell_of(notebook, "line"), "source": '1 / 0\nhomework.record("line", line)'}
    notebook["cells"].insert(-1, failing)
    assert "Missing: `line`." in said(code_cells(run(notebook))[-1])


def test_a_students_data_is_the_same_on_every_release_and_every_numpy():
    """Notebooks that were handed in last term must still be marked on their own data."""
    data = Variant(EXAMPLE, " AB123").data
    text = f"{data['room']:.12f} {data['cup']['celsius'].tolist()}"
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "a02e8da9d899"
    assert Variant(EXAMPLE, "ab124").data["room"] != data["room"]


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("assignment.ipynb", "homework.random()", "np.random.default_rng()", "key loses points"),
        ("assignment.ipynb", "homework.random()", "np.random.default_rng(1)", "a classmate's"),
        (
            "assignment.ipynb",
            "first_gap = ...",
            "first_gap = cup.celsius[0] - room",
            "as it stands",
        ),
        (
            "assignment.ipynb",
            "cup.head()",
            "first_gap = cup['celsius'].iloc[0] - room",
            "last step",
        ),
        ("assignment.ipynb", ", trials=miss_trials", ", trials=miss_trials[:1]", "key loses"),
        (
            "solutions.py",
            "-0.5 / line[0]",
            "-np.log(2) / line[0]",
            "half-for-log-two for the right",
        ),
        ("solutions.py", "-0.5 / line[0]", "np.log(2) / line[0]", "half-for-log-two for negative"),
        (
            "solutions.py",
            "float(half_life)",
            "half_life if line[0] < -0.05 else np.nan",
            "half-life",
        ),
    ],
)
def test_a_broken_assignment_is_named_and_not_handed_out(
    lessons, copy, no_kernels, capsys, file, old, new, problem
):
    replace_in(copy / file, old, new)
    status = lessons("homework", copy, "--logins", 8)
    assert "to mend" in status and not Path("hand-outs").exists()
    assert problem in capsys.readouterr().out


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("assignment.toml", "format = 1", "format = 2", "newer release"),
        ("assignment.toml", "seed =", "sead =", "`sead` is missing, unknown"),
        ("assignment.toml", "line = {", "lime = {", "assignment.toml lacks the item line"),
        ("assignment.toml", "points = 2", 'points = "2"', "write line = { points"),
        ("assignment.ipynb", "homework.summary()", "", "last code cell"),
        ("assignment.ipynb", "homework.choose", "homework.record", "must call `homework.choose"),
        ("solutions.py", "def half_life(", "def line(", "two solutions are called line"),
    ],
)
def test_files_that_do_not_fit_together(copy, file, old, new, message):
    replace_in(copy / file, old, new)
    with pytest.raises(LessonsError) as error:
        read_assignment(copy)
    assert message in str(error.value)


def test_a_solution_of_one_line_and_an_empty_last_cell(lessons, copy, no_kernels):
    long = "half_life = -np.log(2) / line[0]\n    return float(half_life)"
    replace_in(copy / "solutions.py", long, "return -np.log(2) / line[0]")
    notebook = json.loads((copy / "assignment.ipynb").read_bytes())
    notebook["cells"].append(nbformat.v4.new_code_cell())
    (copy / "assignment.ipynb").write_text(json.dumps(notebook))
    assert lessons("homework", copy, "--logins", 2) == 0


def test_the_example_is_sound():
    findings = soundness.check_variants(EXAMPLE, 40)
    assert findings.problems == [] and len(findings.copied) == 39
