"""`lessons grade` beside `nbgrader autograde`, in CPU time. Name assignments, or get them all.

NBGRADER names that command, in an environment of its own. Its kernel is this Python. Its test
cells only run each answer and compare nothing, which is in its favour.
"""

import json
import os
import random
import resource
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat.v4 import new_code_cell

from lessons_lib.archives import zip_bytes
from lessons_lib.exercises.running import quietly
from lessons_lib.grading import handout
from lessons_lib.grading.assignment import read_assignment
from lessons_lib.grading.cells import items_in, stub_and_call
from lessons_lib.grading.variant import Variant
from lessons_lib.modeling.threads import one_thread
from tests.grading.classroom import (
    EXAMPLE_FOLDER,
    HOMEWORK,
    canvas_roster,
    saved,
    table,
    worked,
    write_all,
)
from tests.lab import LESSONS

SMALL, LARGE, FOR_NBGRADER = 30, 300, 3
# Of the coding answers, these shares are a named mistake, and wrong in no known way.
MISTAKEN, WRONG = 0.2, 0.1
SPOIL = f"from {__spec__.name} import spoilt\n{{0}} = spoilt({{1!r}}, STUDENT, {{2!r}}, {{3}})"


def seconds(*words, cwd, **environment):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run(words, cwd=cwd, env=os.environ | environment, check=True, capture_output=True)
    return used() - before


@lru_cache(maxsize=4)
def variant_for(folder, login):
    return Variant(read_assignment(Path(folder)), login)


def spoilt(folder, login, item, mistake):
    """The answer that shows this mistake, or for None, the answer that is right for another."""
    if mistake is None:
        return variant_for(folder, "another").right(item)
    variant = variant_for(folder, login)
    exercise = variant.exercise(item)
    return exercise.givens.call(exercise.mistakes[mistake].example, right=variant.right(item))


def submission(assignment, login):
    rng, answers = random.Random(login), {}
    for item, exercise in assignment.exercises.items():
        if (draw := rng.random()) < MISTAKEN + WRONG:
            is_named = draw < MISTAKEN and exercise.mistakes
            mistake = rng.randrange(len(exercise.mistakes)) if is_named else None
            spoil = SPOIL.format(exercise.solve.__name__, str(assignment.folder), item, mistake)
            answers[item] = f"{exercise.code}\n{spoil}"
    with one_thread(), quietly():
        return saved(worked(login, answers, assignment))


def time_ours(assignment, scratch):
    students = [(f"Student {n}", str(n + 1), f"user{n}") for n in range(LARGE)]
    files = [(f"s_{id}_{id}_a.ipynb", submission(assignment, login)) for _, id, login in students]
    times = {}
    for size in (1, SMALL, LARGE):
        roster = table(canvas_roster(students[:size], assignment.title))
        write_all(scratch, {"in.zip": zip_bytes(dict(files[:size])), "roster.csv": roster})
        words = [assignment.folder, "in.zip", "--roster", "roster.csv", "--out", f"marked{size}"]
        times[size] = seconds(*LESSONS, "grade", *words, cwd=scratch)
    return times


def for_nbgrader(assignment, login):
    """The key, with each coding answer as a solution cell and a test cell."""

    def tagged(source, name, **kind):
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": plain | kind | {"grade_id": name}})

    notebook, cells = handout.key(assignment, login), []
    for cell in notebook["cells"]:
        item = next(iter(items_in(cell)), None)
        if item in assignment.exercises:
            code, call = stub_and_call(cell["source"])
            points = assignment.items[item].points
            cells.append(tagged(code, item, solution=True))
            cells.append(tagged(call, f"{item}-test", grade=True, locked=True, points=points))
        else:
            cells.append(cell)
    return saved({**notebook, "cells": cells})


def time_nbgrader(assignment, scratch, nbgrader):
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": argv, "display_name": "Python 3", "language": "python"}
    files = {
        "jupyter/kernels/python3/kernel.json": json.dumps(kernel).encode(),
        "nbgrader_config.py": b'c.CourseDirectory.course_id = "course"',
        "source/a/a.ipynb": for_nbgrader(assignment, "teacher"),
    }
    write_all(scratch, files)
    where = {"cwd": scratch, "JUPYTER_PATH": f"{scratch}/jupyter"}
    where["PATH"] = f"{Path(nbgrader).parent}{os.pathsep}{os.environ['PATH']}"  # For its alembic
    seconds(nbgrader, "generate_assignment", "a", **where)
    times = {}
    for size in (1, FOR_NBGRADER):
        logins = [f"user{size}{n}" for n in range(size)]
        write_all(
            scratch, {f"submitted/{s}/a/a.ipynb": for_nbgrader(assignment, s) for s in logins}
        )
        times[size] = seconds(nbgrader, "autograde", "a", "--student", f"user{size}*", **where)
    for path in Path(scratch).glob("autograded/*/a/a.ipynb"):
        assert b"Missing: nothing" in path.read_bytes() and b'"ename"' not in path.read_bytes()
    return times


def compare(assignment):
    with TemporaryDirectory() as scratch:
        ours = time_ours(assignment, scratch)
        print(f"\nMarking {assignment.name}")
        print(
            *(f"  lessons grade, {n:>3} students {time:>7.2f} s" for n, time in ours.items()),
            sep="\n",
        )
        if nbgrader := os.environ.get("NBGRADER"):
            theirs = time_nbgrader(assignment, scratch, nbgrader)
            each = (theirs[FOR_NBGRADER] - theirs[1]) / (FOR_NBGRADER - 1)
            ratio = each / (ours[LARGE] / LARGE)
            print(f"  nbgrader, each further student {each:.2f} s {ratio:>7.0f} ×", flush=True)


if __name__ == "__main__":
    for folder in sys.argv[1:] or [EXAMPLE_FOLDER, *HOMEWORK]:
        compare(read_assignment(Path(folder).resolve()))
