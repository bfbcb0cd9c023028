"""Whole commands, and each notebook's Run All."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from nbformat.v4 import new_code_cell, new_notebook

from lessons_lib.authoring.running import run_notebooks
from lessons_lib.notebook_file import read_notebook
from tests.benchmarks.timing import side_by_side
from tests.course import NOTEBOOKS, SMALL_COURSE
from tests.lab import LESSONS

BARE_NOTEBOOK = """import matplotlib.pyplot as plt, pandas as pd, statsmodels.formula.api as smf
plt.plot([1, 2, 3])
plt.show()"""


def command(*words, cwd=None):
    return partial(subprocess.run, words, cwd=cwd, check=True, capture_output=True)


def time_commands():
    pandas = {"import pandas": command(sys.executable, "-c", "import pandas")}
    with tempfile.TemporaryDirectory() as scratch:
        for words in ("--help", "data", "start --no-lab", "update", "pack"):
            ours = {f"lessons {words}": command(*LESSONS, *words.split(), cwd=scratch)}
            side_by_side("A command's whole time", ours | pandas, repeats=9)

        copy = shutil.copy(NOTEBOOKS[4], scratch)
        execute = [sys.executable, "-m", "nbconvert", "--execute", "--to", "notebook", "--inplace"]
        contenders = {
            "lessons refresh": command(*LESSONS, "refresh", copy),
            "nbconvert --execute": command(*execute, copy),
        }
        side_by_side(f"Storing the outputs of {Path(copy).name}", contenders, repeats=3)

        copies = [shutil.copy(path, scratch) for path in NOTEBOOKS]
        contenders = {
            "lessons key": command(*LESSONS, "key", cwd=scratch),
            "nbconvert --execute, on unsolved notebooks": command(*execute, *copies),
        }
        side_by_side("Running the whole course", contenders, repeats=1)


def time_large_course():
    with tempfile.TemporaryDirectory() as scratch:
        course = shutil.copytree(SMALL_COURSE, Path(scratch, "large"))
        for number in range(4000):
            (course / "data" / f"{number}.csv").write_text(os.urandom(18_000).hex())
        contenders = {
            f"lessons {words}": command(*LESSONS, *words.split(), "--course", course, cwd=scratch)
            for words in ("start --no-lab", "update", "pack")
        }
        zipping = {"shutil.make_archive": partial(shutil.make_archive, course, "zip", course)}
        side_by_side("A course of 4,000 files and 144 MB", contenders | zipping, repeats=1)


def run_notebook(notebook, path):
    """Run one notebook on a kernel with the settings that a student's has."""
    run_notebooks({path: notebook}, lambda *_: None, lessons=False)


def time_run_all():
    bare = new_notebook(cells=[new_code_cell(BARE_NOTEBOOK)])
    runs = {"three imports and one plot": partial(run_notebook, bare, NOTEBOOKS[0])}
    runs |= {path.stem: partial(run_notebook, read_notebook(path), path) for path in NOTEBOOKS}
    floor, *seconds = side_by_side("Run All, with the kernel's start", runs, repeats=3).values()
    print(f"  median notebook: {median(seconds) / floor:.2f} ×")


if __name__ == "__main__":
    time_commands()
    time_large_course()
    time_run_all()
