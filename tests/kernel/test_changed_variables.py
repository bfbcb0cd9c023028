"""A student's value stands, and the lesson's cell or check that then uses it says so."""

import random
from contextlib import contextmanager

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, writes

from lessons_lib import load_bikes
from lessons_lib.authoring.key import solved
from lessons_lib.notebook_file import activity
from tests.course import COURSE, NOTEBOOKS
from tests.kernel.sitting import lesson_named, notes_in, sitting_at

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")
BARGAINS = 'exercise("02-bargains").check(list(fit.resid.nsmallest(5).index))'
LOAD = "bikes = load_bikes()"


def names_in(text):
    return [line.split("`")[1] for line in notes_in(text)]


@pytest.fixture
def line():
    """Notebook 02, run to its end."""
    with sitting_at(lesson_named("02")) as sitting:
        sitting.run_through()
        yield sitting


@pytest.fixture
def other_file(tmp_path):
    path = tmp_path / "mine.csv"
    load_bikes().head(1055).to_csv(path, index=False)
    return f"bikes = load_bikes({str(path)!r})"


def test_a_table_changed_through_another_name(line):
    answer = """
typed = bikes{}
typed.loc[typed["km_driven"] > 100_000, "selling_price"] *= 10
exercise("02-extra-zero").check(typed["selling_price"].mean(), 0)"""
    assert names_in(line.run(answer.format(""))) == ["bikes"]
    said = line.run(answer.format(".copy()"))
    assert names_in(said) == ["bikes"] and f"that has `{LOAD}`" in said
    line.run(line.cell(LOAD))
    assert not notes_in(line.run(answer.format(".copy()")))


def test_a_new_model_under_the_lessons_name_and_then_an_answer_above(line):
    assert "Right." in line.run(BARGAINS)
    assert not notes_in(line.run('fit = smf.ols("log_selling_price ~ year", bikes).fit()'))
    assert names_in(line.run(BARGAINS)) == ["fit"]
    assert "year" in line.variables["fit"].params
    line.run(line.cell("fit = smf.ols("))
    assert not notes_in(line.run(BARGAINS))


def test_another_file_loaded_in_a_scratch_cell(line, other_file):
    line.run(other_file)
    assert names_in(line.run('exercise("02-one-price").check(1, 2)')) == ["bikes"]


def test_another_file_loaded_by_editing_the_lessons_cell_before_it_ever_ran(other_file):
    with sitting_at(lesson_named("02")) as sitting:
        sitting.cells = [source.replace(LOAD, other_file) for source in sitting.cells]
        said = sitting.run_through()
        assert "1,055 rows, not 1,061" in said[sitting.cell("fit = smf.ols(")]
        assert "`x` and `y` were made from it" in said[sitting.cell("dx, dy =")]
        assert not notes_in(said[sitting.cell("huber_loss =")])
        assert names_in(sitting.run(BARGAINS)) == ["bikes"]


@pytest.mark.parametrize(
    ("line", "edited", "user", "name"),
    [
        ("RRandom(23)", "RRandom(24)", "formulas = ", "rng"),
        ("len(train), 10, rng", "len(train), 9, rng", "formulas = ", "folds"),
        ('y = train["log_selling_price"]', 'y = train["selling_price"]', "tree = ", "y"),
        ("neg_root_mean_squared_error", "neg_mean_squared_error", "tree = ", "fold_rmses"),
        ("min_samples_leaf=5", "min_samples_leaf=50", "scores.mean()", "tree"),
    ],
)
def test_a_line_edited_before_it_ever_ran_is_named_until_it_is_put_back(line, edited, user, name):
    with sitting_at(lesson_named("08")) as sitting:
        cells = sitting.cells[: sitting.cells.index(sitting.cell(user)) + 1]
        *_, said = (sitting.run(source.replace(line, edited)) for source in cells)
        assert name in names_in(said) and "back" in said
        assert not notes_in([sitting.run(source) for source in cells][-1])


@contextmanager
def own_lesson(folder, monkeypatch, *sources, settings=None):
    """A sitting at a course of one lesson, with these cells after its set-up."""
    opening = "from lessons_lib import setup\nimport numpy as np\nsetup()"
    notebook = new_notebook(cells=list(map(new_code_cell, [opening, *sources])))
    for cell in notebook.cells:
        cell.metadata.tags = ["settings"] * (cell.source == settings)
    (folder / "one.ipynb").write_text(writes(notebook))
    course = 'title = "T"\n[[parts]]\nname = "p"\nlessons = ["one.ipynb"]'
    (folder / "course.toml").write_text(course)
    monkeypatch.setenv("LESSONS_COURSE", str(folder))
    monkeypatch.chdir(folder)
    with sitting_at(notebook) as sitting:
        sitting.run(opening)
        yield sitting


@pytest.mark.parametrize(
    ("line", "can_be_told"),
    [
        ("made = open('file', 'w').write('x')", False),
        ("made = np.savetxt('file', [1])", False),
        ("made = Path('file').touch()", False),
        ("made = np.random.normal()", False),
        ("made = np.random.permutation(9).sum()", True),
        ("made = kept.pop()", True),
        ("made = rng.normal()", True),
    ],
)
def test_finding_the_lessons_value_touches_nothing(tmp_path, monkeypatch, line, can_be_told):
    first = "from pathlib import Path\nkept = [1, 2]\nrng = np.random.default_rng(1)"
    with own_lesson(tmp_path, monkeypatch, first, line, "print(made)") as sitting:
        sitting.run(first)
        sitting.run("np.random.seed(1)\nmade = 5")
        said = sitting.run("print(made)")
        assert bool(notes_in(said)) == can_be_told
        variables = sitting.variables
        assert (variables["made"], variables["kept"]) == (5, [1, 2])
        assert variables["rng"].normal() == np.random.default_rng(1).normal()
        assert np.random.normal() == np.random.RandomState(1).normal()
        assert not (tmp_path / "file").exists()


def test_what_was_made_from_a_changed_variable_is_named_until_it_is_made_again(line):
    line.run("bikes = bikes.head(50)")
    line.run(line.cell("fit = smf.ols("))
    line.run(line.cell(LOAD))
    assert "`fit` was made while `bikes` was not" in line.run(BARGAINS)
    line.run(line.cell("fit = smf.ols("))
    assert not notes_in(line.run(BARGAINS))


@pytest.mark.parametrize(
    "code",
    [
        "bikes.iloc[700, 1] += 1",
        "bikes['mine'] = 1",
        "bikes.sort_values('year', inplace=True)",
        "bikes.columns = list(bikes.columns[:-1]) + ['other']",
        "def spoil(table):\n    table.loc[3, 'owner'] = 'nobody'\nspoil(bikes)",
        "def spoil():\n    global bikes\n    bikes = bikes.head(99)\nspoil()",
        "%time bikes = bikes.head(99)",
        "for bikes in [bikes.head(99)]: pass",
        "bikes = bikes.head(99)\n1 / 0",
        "del bikes",
    ],
)
def test_any_change_is_noticed(code):
    with sitting_at(lesson_named("02")) as sitting:
        sitting.run_through(LOAD)
        sitting.run(code, may_fail=True)
        assert names_in(sitting.run(sitting.cell("fit = smf.ols("), may_fail=True)) == ["bikes"]


def test_looking_copying_and_rewriting_change_nothing(line):
    for code in [
        "fit.summary(); fit.get_influence(); bikes.describe(); fit.model.fit()",
        "bikes = bikes.copy()",
        "slope = fit.params['log_km_driven']",
        "x = bikes.log_km_driven.rename('mine')",
        "def f(bikes):\n    x = 3\n[y for y in range(3)]",
        "fig, ax = plt.subplots(); tried = 7",
        "bikes = (",
        "kept = bikes; bikes = None",
        "bikes = kept",
    ]:
        line.run(code, may_fail=True)
    start = line.cells.index(line.cell(LOAD)) + 1
    assert not [note for source in line.cells[:start:-1] for note in notes_in(line.run(source))]


def test_rows_dropped_in_place_and_a_value_repaired_in_the_answer():
    with sitting_at(lesson_named("03")) as sitting:
        sitting.run_through("se = sigma_hat")
        sitting.run("se = 99")
        said = sitting.run('exercise("03-adverts-needed").check(n * (se / 0.01) ** 2)')
        assert "`se` is no longer the lesson's: it is 99" in said
        repaired = 'se = fit.bse["log_km_driven"]\nexercise("03-adverts-needed").check(n * se)'
        assert not notes_in(sitting.run(repaired))
        assert not notes_in(sitting.run(sitting.cell("t = (slope")))

        sitting.run("bikes.drop(bikes.index[:200], inplace=True)")
        said = sitting.run(sitting.cell("with_owner ="), may_fail=True)
        assert "861 rows, not 1,061" in said and "`bikes.drop(bikes.index[:200]" in said


def test_a_setting_changed_as_an_exercise_says():
    with sitting_at(lesson_named("06")) as sitting:
        sitting.run_through("fresh = simulate")
        sitting.run('sigma = 3\nexercise("06-simulate").check(...)')
        assert "it is 3, not 1" in sitting.run(sitting.cell("added = "))
        assert sitting.variables["sigma"] == 3


def test_a_reused_split_a_used_generator_and_a_function_that_reads_a_variable():
    with sitting_at(lesson_named("08")) as sitting:
        sitting.run_through("def fold_rmses")
        sitting.run("train, test = bikes.iloc[:500], bikes.iloc[500:]")
        assert sorted(names_in(sitting.run(sitting.cell("final = ")))) == ["test", "train"]
        sitting.run(sitting.cell("locked = "))
        assert not notes_in(sitting.run(sitting.cell("final = ")))
        sitting.run("rng.normal()")
        assert names_in(sitting.run(sitting.cell("nudged = "))) == ["rng"]
        sitting.run("cross_val_score = lambda *a, **k: np.zeros(10)")
        assert names_in(sitting.run(sitting.cell("def fold_rmses"))) == ["cross_val_score"]
        sitting.run(sitting.cell("formulas = "))
        assert "cross_val_score" in names_in(sitting.run(sitting.cell("tree = ")))


def test_a_table_filled_from_a_changed_variable_is_named_until_it_is_filled_again():
    with sitting_at(lesson_named("08")) as sitting:
        sitting.run_through("formulas = ")
        sitting.run("kept = distance; distance = distance + np.sin(distance * 99)")
        sitting.run(sitting.cell("tree = "))
        assert "`scores` was made from it" in sitting.run(sitting.cell("scores.mean()"))
        sitting.run("distance = kept")
        assert names_in(sitting.run(sitting.cell("scores.mean()"))) == ["scores"]
        assert not notes_in(sitting.run(sitting.cell("tree = ")))
        assert not notes_in(sitting.run(sitting.cell("scores.mean()")))


def test_a_wrong_answer_is_not_blamed_on_names_that_the_student_chose_for_it(line):
    assert not notes_in(line.run('means = 1\nexercise("02-one-price").check(means, 2)'))
    assert not notes_in(line.run('exercise("02-extra-zero").check(means, 2)'))


def test_edited_settings_are_the_lessons_but_a_scratch_value_is_not(tmp_path, monkeypatch):
    sources = "A, B = 1, 2", "print(A + B)"
    with own_lesson(tmp_path, monkeypatch, *sources, settings=sources[0]) as sitting:
        sitting.run_through()
        sitting.run("A = 5\nB = 6")
        assert not notes_in(sitting.run(sources[1]))
        sitting.run("A = 7")
        assert "it is 7, not 5" in sitting.run(sources[1])


def test_a_notebook_of_ones_own_gets_no_notes():
    with sitting_at(lesson_named("02")) as sitting:
        sitting.run("import statsmodels.formula.api as smf\nfrom lessons_lib import *\nsetup()")
        sitting.run(LOAD)
        sitting.run("bikes = bikes.dropna()")
        assert not notes_in(sitting.run(sitting.cell("fit = smf.ols(")))


def test_a_commands_kernel_gets_no_notes(monkeypatch):
    monkeypatch.setenv("LESSONS_NO_PROGRESS", "1")
    with sitting_at(lesson_named("02")) as sitting:
        sitting.run_through(LOAD)
        sitting.run("bikes = bikes.head(99)")
        assert not notes_in(sitting.run(sitting.cell("fit = smf.ols(")))


def test_reruns_in_any_order_get_no_notes(line):
    for source in random.Random(0).choices(line.cells, k=80):
        assert not notes_in(line.run(source, may_fail=True))


def test_cells_rewritten_to_do_the_same_get_no_notes():
    """As in a folder from an earlier release, or where a student has added a line to a loop."""
    for start in range(3):
        with sitting_at(lesson_named("03")) as sitting:
            for n, source in enumerate(sitting.cells):
                if n % 3 == start and not activity({"cell_type": "code", "source": source}):
                    source = "if True:\n    " + source.replace("\n", "\n    ")
                assert not notes_in(sitting.run(source))


@pytest.mark.parametrize("lesson", [NOTEBOOKS[n] for n in (3, 7)], ids=lambda path: path.stem)
def test_a_solved_lesson_gets_no_notes(lesson):
    """tests/long/false_notes.py tries every lesson, and the earlier releases."""
    with sitting_at(solved(COURSE, lesson)) as sitting:
        assert not notes_in("\n".join(sitting.run_through().values()))
