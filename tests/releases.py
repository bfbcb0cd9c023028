"""Work folders as earlier releases made them, from this repository's history."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from lessons_lib import __version__
from lessons_lib.authoring.running import run_notebooks
from lessons_lib.notebook_file import (
    activity,
    code_cells,
    notebook_bytes,
    read_notebook,
    stub_and_check,
)
from lessons_lib.workspace.merge import as_delivered
from tests.course import COURSE

COMMITS = {"0.1.0": "7d28c33", "0.2.0": "1455b15", "format 2": "68f055f"}
RELEASED = COURSE.folder / "stored" / "released.json"
# Run by the earlier release, in its work folder: each question is answered, and each solution read.
STUDENT = """
import json, sys
from lessons_lib import exercise, question
names = json.load(sys.stdin)
for item in map(question, names["question"]):
    for letter, choice in zip("abcdefg", getattr(item, "choices", [])):
        if choice.right:
            item.check(letter)
for name in names["exercise"]:
    exercise(name).solution()
print(json.dumps({name: exercise(name).code for name in names["exercise"]}))
"""
_scratch = TemporaryDirectory()


@cache
def checkout(release):
    command = ["git", "archive", "--format=zip", COMMITS[release]]
    try:
        archive = subprocess.check_output(command, cwd=Path(__file__).parent.parent)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs the repository's history")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder := Path(_scratch.name, release))
    return folder


def old_work_folder(release, folder):
    """As that release made it, with everything answered in its way, and a setting changed."""
    return shutil.copytree(_worked_in(release), folder)


@cache
def _worked_in(release):
    def run(*words, given=""):
        environment = os.environ | {"PYTHONPATH": str(checkout(release)), "LESSONS_OFFLINE": "1"}
        command = [sys.executable, "-c", *words]
        return subprocess.check_output(command, input=given, cwd=folder, env=environment, text=True)

    (folder := checkout(release) / "work").mkdir()
    run("from lessons_lib.cli import main; main()", "start", ".", "--no-lab")
    notebooks = {path: read_notebook(path) for path in folder.glob("*.ipynb")}
    cells = [cell for notebook in notebooks.values() for cell in code_cells(notebook)]
    names = defaultdict(list)
    for kind, name in filter(None, map(activity, cells)):
        names[kind].append(name)
    answers = json.loads(run(STUDENT, given=json.dumps(names)).splitlines()[-1])
    for cell in cells:
        if (found := activity(cell)) and found.kind == "exercise":
            cell["source"] = f"# Mine\n{answers[found.name]}\n{stub_and_check(cell['source'])[1]}"
        elif "FILE = None" in cell["source"]:
            cell["source"] += "\n# Mine"
    for path, notebook in notebooks.items():
        path.write_bytes(notebook_bytes(notebook))
    return folder


def tally_in(folder):
    """What today's release counts in a work folder: a line for the course, and for each lesson."""
    command = [sys.executable, "-c", "from lessons_lib import tally; tally(whole_course=True)"]
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()


def run_and_count(paths):
    """Run each notebook, and give the number of its exercises that are not told "Right"."""
    refused = {}

    def count(path, notebook):
        cells = [c for c in code_cells(notebook) if (activity(c) or [""])[0] == "exercise"]
        assert cells
        refused[path.name] = sum(
            "'Right. " not in str(c["outputs"]).replace('"', "'") for c in cells
        )

    run_notebooks({path: read_notebook(path) for path in paths}, count, lessons=True)
    return refused


def record_this_release():
    lessons = json.loads(RELEASED.read_bytes())["lessons"]
    for lesson in COURSE.lessons:
        cells = as_delivered(read_notebook(lesson)["cells"])
        lessons.setdefault(lesson.name, {})[__version__] = cells
    lines = ",\n".join(
        f"{json.dumps(name)}: {json.dumps(cells)}" for name, cells in lessons.items()
    )
    RELEASED.write_text(f'{{"format": 1, "lessons": {{\n{lines}\n}}}}\n', "utf-8")


if __name__ == "__main__":
    record_this_release()
