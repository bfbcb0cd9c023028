"""Each solution, put where the student would type it, passes its check."""

import pytest

from lessons_lib.authoring.key import solved
from lessons_lib.authoring.notebook_file import code_cells, read_notebook
from lessons_lib.exercises.catalog import lesson
from lessons_lib.exercises.replies import progress
from tests.notebooks.in_process import run_cells
from tests.notebooks.rules import NOTEBOOKS
from tests.plugin import LOADERS


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_key_solves_everything(path, either_data, capsys):
    notebook = read_notebook(path)
    progress.clear()
    run_cells(solved(notebook))
    printed = capsys.readouterr().out
    assert progress == dict.fromkeys(lesson(path.name[:2]).items, "solved"), printed
    code = "".join(cell["source"] for cell in code_cells(notebook))
    needs_data = any(loader in code for loader in LOADERS.values())
    assert ("SIMULATED STAND-IN" in printed) == (needs_data and either_data == "stand_ins")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_stubs_are_not_attempted(path):
    for cell in code_cells(read_notebook(path)):
        if "exercise" in cell["metadata"].get("tags", []):
            assert cell["outputs"][-1]["data"]["text/plain"].startswith("Not attempted yet")
