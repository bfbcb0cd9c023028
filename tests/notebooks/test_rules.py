import nbformat
import pytest

from lessons_lib.authoring.notebook_file import activity, read_notebook
from lessons_lib.exercises.catalog import lesson
from tests.notebooks.prose import broken_ties, ledger
from tests.notebooks.rules import NOTEBOOKS, RULES

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_notebook
@pytest.mark.parametrize("rule", RULES)
def test_rule(path, rule):
    broken = list(rule(read_notebook(path)))
    assert not broken, "\n".join(broken)


@each_notebook
def test_it_is_a_valid_notebook(path):
    assert nbformat.validator.isvalid(nbformat.read(path, as_version=4))


@each_notebook
def test_it_shows_each_of_its_exercises_and_questions_once(path):
    found = filter(None, map(activity, read_notebook(path)["cells"]))
    shown = [name for kind, name in found if kind != "explorer"]
    assert sorted(shown) == sorted(lesson(path.name[:2]).items)


@each_notebook
def test_quoted_numbers_stand_for_the_same_results(path, stored):
    notebook = read_notebook(path)
    broken = broken_ties(stored(f"quoted/{path.stem}", ledger(notebook)), notebook)
    assert not broken, f"Reread the sentences that quote {broken}, then run `pytest --store`."
