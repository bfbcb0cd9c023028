"""Whatever names an answer takes, the lesson below it shows what it showed before."""

from symtable import symtable

import pytest

from lessons_lib.authoring.key import solved
from lessons_lib.authoring.notebook_file import activity, code_cells, read_notebook
from lessons_lib.authoring.running import run_notebooks
from lessons_lib.exercises.guard import used_after
from tests.notebooks.rules import NOTEBOOKS

# Replaces every variable, a builtin too, and then fails before it reaches the check.
TAKE_EVERY_NAME = """\
globals().update({name: None for name in [*globals(), "len"] if name.islower() and name[0] != "_"})
1 / 0
"""


def texts(cell):
    return [out.get("text") or out["data"]["text/plain"] for out in cell["outputs"]]


def is_exercise(cell):
    return (activity(cell) or [None])[0] == "exercise"


@pytest.mark.real_data
@pytest.mark.parametrize("path", NOTEBOOKS[1::4], ids=lambda path: path.stem)
def test_an_answer_that_takes_every_name_changes_no_later_output(path):
    notebook = read_notebook(path)
    for cell in filter(is_exercise, code_cells(notebook)):
        cell["source"] = TAKE_EVERY_NAME + cell["source"]
        cell["metadata"]["tags"].append("raises-exception")
    ran = {}
    run_notebooks({path: notebook}, ran.__setitem__, lessons=True)
    for before, after in zip(code_cells(notebook)[:-1], code_cells(ran[path]), strict=False):
        if is_exercise(before):
            assert "had to be put back" in after["outputs"][-1]["data"]["text/plain"]
        else:
            assert texts(after) == texts(before)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_solution_takes_a_name_that_the_lesson_needs(path):
    for cell in filter(is_exercise, code_cells(solved(read_notebook(path)))):
        assigned = symtable(cell["source"], "solution", "exec").get_symbols()
        names = {symbol.get_name() for symbol in assigned if symbol.is_assigned()}
        assert not names & used_after(activity(cell)[1], path.name[:2])
