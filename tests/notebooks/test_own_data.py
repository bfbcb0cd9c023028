"""Notebook 10 on other tables, with nothing changed but its settings."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn import datasets
from statsmodels import datasets as sm_datasets

from lessons_lib.errors import LessonsError
from tests.notebooks import made_up
from tests.notebooks.own_data import NOTEBOOK, WIN, cells_with, run, tagged

# A warning would be shown to the student.
# These two are between Colab's older libraries, and Python hides them by default.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:scipy.optimize:DeprecationWarning",
    "ignore:datetime.datetime.utcnow:DeprecationWarning",
)


def made(kind, signal, seed=0):
    return kind(np.random.default_rng(seed), signal).reset_index(drop=True)


def houses(n=150, seed=0):
    """The best possible RMSE is 5, and the baseline's is about 23."""
    rng = np.random.default_rng(seed)
    area, town = rng.normal(100, 20, n).round(2), rng.choice(["Agra", "Pune", "Goa"], n)
    price = area + 20 * (town == "Goa") + rng.normal(0, 5, n)
    return pd.DataFrame({"area": area, "town": town, "price": price.round(2)})


def noise(n, m, seed):
    values = np.random.default_rng(seed).normal(size=(n, m + 1)).round(4)
    return pd.DataFrame(values, columns=["y", *(f"z{j}" for j in range(m))])


def test_the_first_settings_cell_holds_the_three_settings_alone():
    first, second = (cell["source"] for cell in tagged("settings"))
    assert re.fullmatch(r"FILE = None\nRESPONSE = .*\nPREDICTORS = .*", first)
    assert re.findall(r"(\w+) = None", second) == ["GROUP", "TIME", "KIND"]


def test_the_prose_quotes_no_result():
    texts = [c["source"] for c in NOTEBOOK["cells"] if c["cell_type"] == "markdown"]
    texts += [cell["metadata"].get("alt", "") for cell in NOTEBOOK["cells"]]
    allowed = r"# 10 ·|about \d+ minutes|[Nn]otebook \d\d|95% confidence|-999|Next: .*"
    assert not re.findall(r"\d+|rupee", re.sub(allowed, "", " ".join(texts)))


def test_what_it_shows_on_the_paths_that_the_bikes_do_not_take(stored):
    """The notebook's stored outputs show a numeric response, and a model that clearly wins."""
    shown = (
        run(houses(), "town", whole=True).printed + run(noise(60, 3, 0), "y", whole=True).printed
    )
    assert shown.splitlines() == stored("own-data", shown.splitlines())


SHIPPED_TABLES = {
    "diabetes": (lambda: datasets.load_diabetes(as_frame=True).frame, "target"),
    "cancer": (lambda: datasets.load_breast_cancer(as_frame=True).frame, "target"),
    "grunfeld": (lambda: sm_datasets.grunfeld.load_pandas().data, "invest"),
    "longley": (lambda: sm_datasets.longley.load_pandas().data, "TOTEMP"),
    "statecrime": (lambda: sm_datasets.statecrime.load_pandas().data.reset_index(), "murder"),
    "firms": (lambda: sm_datasets.grunfeld.load_pandas().data, "firm"),
}


@pytest.mark.parametrize("name", SHIPPED_TABLES)
def test_it_runs_on_tables_that_it_was_not_written_for(name):
    load, response = SHIPPED_TABLES[name]
    table = load()
    done = run(table, response)
    assert len({*done.train.index, *done.test.index}) + done.unused == len(table)
    assert done.errors.notna().all(axis=None)
    assert done.test_error < done.baseline_error
    actual = table.loc[done.test.index, response]
    if done.classes:
        assert f"error rate of {np.mean(actual.astype(str) != done.predicted):.1%}" in done.result
    else:
        quoted = re.search(r"RMSE of ([\d,.]+) in", done.result)[1].replace(",", "")
        expected = np.sqrt(np.mean((actual - done.predicted) ** 2))
        assert float(quoted) == pytest.approx(expected, rel=0.005)


def test_the_irises_need_no_question_about_their_petals():
    done = run(datasets.load_iris(as_frame=True).frame, "target", KIND="classes")
    assert "clearly beats the baseline, provided that 'petal" in done.conclusion


def test_an_untidy_table_is_accounted_for_and_still_predicted():
    table = houses().assign(
        id=np.arange(150) * 7,
        owner=[f"person {i}" for i in range(150)],
        country="India",
        notes=None,
        built=pd.date_range("2021-01-01", periods=150),
        garden=[True, False, None] * 50,
        agent=["007", "012"] * 75,
        style=[f"odd {i}" if i % 3 else "plain" for i in range(150)],
        plot=[1.5, 2.5] + [None] * 148,
    )
    table.loc[3:9, "price"] = None
    table.loc[8:11, "area"] = None
    done = run(table, "price")
    assert "Rows left out because 'price' is missing: 7 of 150" in done.printed
    assert "'area' is missing in 2\n" in done.printed
    assert len(done.train) + len(done.test) == 143
    left_out = set(done.roles.index[done.roles.str.startswith("left out")])
    assert left_out - {"plot"} == {"id", "owner", "country", "notes", "built"}
    assert done.categorical == ["town", "garden", "agent", "style"]
    assert set(done.train["agent"]) == {"007", "012"}
    assert set(done.test["style"]) - set(done.train["style"])
    assert done.test_error < 9 and "clearly beats" in done.result


@pytest.mark.parametrize("classes", [False, True])
def test_names_are_neither_code_nor_maths(classes):
    response = "Price (INR) in $_$ or $\\oops$"
    table = houses(60).set_axis(["exit()", "class", response], axis="columns")
    table['it\'s "big" {0}'] = table["exit()"] > 100
    if classes:
        table[response] = np.where(table[response] > 105, "$^$ dear" + " indeed" * 30, "cheap")
    done = run(table, response, PREDICTORS=["exit()", "class", 'it\'s "big" {0}'], whole=True)
    assert done.numeric == ["exit()"] and done.categorical == ["class", 'it\'s "big" {0}']
    assert done.classes == classes and repr(response) in done.result
    assert done.test_error < done.baseline_error


def test_an_answer_typed_in_several_ways_is_one_class():
    table = houses(120)
    yes, no = ["Yes", "Yes", "yes", "YES", "Y"] * 24, ["No", "No", "no", "NO", "n"] * 24
    table["dear"] = np.where(table.pop("price") > 105, yes, no)
    table["garden"] = ["No", "No", "NO", "Maybe", "yes", "yes", "YES", None] * 15
    table["genes"] = ["AA", "Aa", "aa"] * 40
    table.loc[::7, "town"] = table["town"].str.upper()
    done = run(table, "dear")
    assert set(done.y_train) == {"Yes", "No"} and done.test_error < 0.25
    assert "'dear': 8 spellings are read as 2 values" in done.printed
    assert set(done.picked["town"]) == {"Agra", "Pune", "Goa"}
    assert done.picked["garden"].value_counts().to_dict() == {"No": 45, "yes": 45, "Maybe": 15}
    assert set(done.picked["genes"]) == {"AA", "Aa", "aa"} and "'genes':" not in done.printed


def test_the_row_numbers_of_r_are_no_predictor():
    table = houses(40).sort_values("price").set_axis(range(1, 41))
    table.loc[5, "price"] = None
    done = run(table.to_csv(na_rep="NA", quoting=2, lineterminator="\n"), "price")
    assert list(done.roles.index) == ["area", "town"] and done.lost == 1


def test_more_predictors_than_rows():
    table = noise(50, 120, seed=0)
    table.iloc[:, 1:] += table[["y"]].to_numpy() / 2
    done = run(table, "y")
    assert len(done.numeric) == 120 and done.test_error < done.baseline_error / 2


@pytest.mark.parametrize(
    ("text", "response", "predictors", "message"),
    [
        ("x,y\n1,2\n2,4\n3,five\n4,4\n5,5\n", "y", None, "'y'.*row 3 holds 'five'"),
        ("x,y\n1,2\n2,4\n3,5\nfour,4\n5,5\n", "y", None, "'x'.*row 4 holds 'four'"),
        ("x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n", "y", None, "Too few rows.*has 5"),
        ("area,y\n1,2\n2,4\n", "y", ["aera"], "Did you mean 'area'"),
        ("x,y\n1,2\n2,4\n", "y", ["x", "y"], "'y' is the response"),
    ],
)
def test_bad_input_gets_one_message(text, response, predictors, message):
    with pytest.raises(LessonsError, match=message):
        run(text, response, PREDICTORS=predictors)


@pytest.mark.parametrize(("rows", "columns", "copies"), [(200, 5, 1), (80, 300, 1), (80, 5, 4)])
def test_noise_cross_validates_no_better_than_the_baseline(rows, columns, copies):
    done = run(pd.concat([noise(rows, columns, seed=1)] * copies), "y")
    assert (done.errors.mean() > 0.97 * done.errors["baseline"].mean()).all()
    assert "clearly beats" not in done.result
    assert done.train.merge(done.test).empty


def test_the_sentence_admits_it_when_the_baseline_wins():
    # Each group has the same responses, so the group tells nothing.
    table = pd.DataFrame({"y": [*range(30)] * 2, "group": ["a"] * 30 + ["b"] * 30})
    done = run(table, "y")
    assert done.chosen == "baseline" and "No model clearly beat it" in done.result


def test_changing_the_test_rows_changes_no_fitted_model():
    table = houses().assign(spare=1.0)
    table.loc[::9, "area"] = None
    before = run(table, "price", GROUP=False)  # The search for subjects sees every row.
    changed, held_out = table.copy(), before.test.index
    changed.loc[held_out, "price"] *= -1
    changed.loc[held_out, "area"] += 1000
    changed.loc[held_out, "town"] = "Kochi"
    changed.loc[held_out, "spare"] = np.arange(len(held_out))
    after = run(changed, "price", GROUP=False)

    assert after.test.index.equals(held_out) and after.test_error > 10 * before.test_error
    assert after.roles.equals(before.roles) and after.chosen == before.chosen
    assert after.errors.equals(before.errors)
    probes = pd.concat([table, changed]).drop(columns="price")
    for name in (before.chosen, "baseline"):
        old, new = (done.models[name].predict(probes) for done in (before, after))
        np.testing.assert_array_equal(old, new)
    assert "clearly beats" in before.result and "does not beat" in after.result


def test_a_random_diagnosis_is_no_win_for_new_patients():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    traits = rng.normal(100, 15, (60, 2)).round()[patient]
    table = pd.DataFrame({"who": patient, "age": traits[:, 0], "height": traits[:, 1]})
    table = table.assign(pulse=rng.normal(size=480), y=rng.choice(["ill", "well"], 60)[patient])
    table["who"] = table["who"].mask(table.index % 40 == 0)
    done = run(table, "y", PREDICTORS=["age", "height"])
    assert "Rows left out for having no subject: 12\n" in done.printed
    assert not set(patient[done.train.index]) & set(patient[done.test.index])
    for fit, held in done.folds:
        assert not set(patient[done.train.index[fit]]) & set(patient[done.train.index[held]])
    assert "clearly beats" not in done.conclusion and "new subjects ('who')" in done.conclusion
    assert "known subjects, cross-validation gives at best an error rate of 0.0%" in done.conclusion


def test_a_random_diagnosis_is_no_win_when_nothing_names_the_patients():
    rng, patient = np.random.default_rng(0), np.arange(300) % 50
    table = made_up.frame(rng.normal(size=(50, 2))[patient] + rng.normal(0, 0.03, (300, 2)))
    done = run(table.assign(y=rng.choice(["ill", "well"], 50)[patient]), "y")
    assert "clearly beats" not in done.conclusion and "subjects are a guess" in done.conclusion


def test_columns_that_give_the_answer_only_together_earn_no_plain_win():
    table = noise(300, 2, 0) > 0
    done = run(table.assign(z1=table["y"] ^ table["z0"], z2=noise(300, 0, 1)["y"]), "y")
    assert "check that each predictor is known in time" in done.conclusion


def test_random_walks_are_tested_on_later_days_against_the_last_value():
    days = pd.date_range("2021-01-01", periods=200)
    table = noise(200, 3, 0).add(0.3).cumsum().assign(date=days.strftime("%d/%m/%Y"))
    done = run(table.sample(frac=1, random_state=0), "y")
    assert done.train["date"].max() < done.test["date"].min()
    assert done.last_error == pytest.approx(np.sqrt(table["y"].diff().tail(66).pow(2).mean()))
    assert done.test_error < done.baseline_error / 2 and "clearly beats" not in done.conclusion
    assert "no better than repeating the last known value" in done.conclusion


def test_steady_growth_is_a_win_and_later_dates_can_be_predicted():
    table = noise(90, 1, 0).assign(date=pd.date_range("2021-01-01", periods=90))
    done = run(table.assign(y=table["y"] + np.arange(90) / 2), "y", whole=True)
    assert WIN in done.conclusion and done.importance.index[0] == "date"
    later = done.order.with_days(pd.DataFrame({"z0": [0], "date": ["2021-04-11"]}))
    assert done.final.predict(later) == pytest.approx([50], abs=1)


def test_a_suspect_is_asked_about_and_either_answer_is_taken():
    table = noise(80, 2, 0).assign(euros=lambda table: (table["y"] * 1.17).round(2))
    for settings in ({}, {"PREDICTORS": ["euros"]}):
        with pytest.raises(
            LessonsError, match=r"(?s)Is 'euros' known.*KNOWN_BEFOREHAND.*LEAVE_OUT"
        ):
            run(table, "y", **settings)
    assert "clearly beats" not in run(table, "y", LEAVE_OUT=["euros"]).conclusion
    fair = run(table, "y", KNOWN_BEFOREHAND=["euros"]).conclusion
    assert "clearly beats the baseline, provided that 'euros'" in fair


def test_codes_units_and_a_read_option_together():
    table = houses().assign(area=lambda table: table["area"].astype(str) + " m2")
    table["price"] = pd.cut(table["price"], [0, 95, 115, 999], labels=[2, 0, 1]).astype(int)
    table.loc[::15, "price"] = -99
    settings = {"READ_OPTIONS": {"sep": ";"}}
    text = table.to_csv(sep=";", index=False)
    with pytest.raises(LessonsError, match=r"UNKNOWN = \{'price': \[-99\]\}"):
        run(text, "price", **settings)
    with pytest.raises(LessonsError, match="KIND = 'classes'"):
        run(text, "price", UNKNOWN={"price": [-99]}, **settings)
    done = run(text, "price", UNKNOWN={"price": [-99]}, KIND="classes", **settings)
    assert set(done.y_train) == {"0", "1", "2"} and done.lost == 10 and done.numeric == ["area"]
    assert "error rate" in done.conclusion and WIN in done.conclusion


def test_a_rare_class_is_judged_by_its_ranking():
    table = noise(1500, 2, 0)
    table["y"] = 1 * (table["y"] + table["z0"] > 3)
    done = run(table, "y", whole=True)
    assert WIN in done.conclusion and "AUC" in done.conclusion and done.baseline_error == 0.5
    assert done.losses(done.predicted).mean() == pytest.approx(done.test_error)
    assert done.importance.index[0] == "z0"


def test_hundreds_of_towns_are_a_win_only_for_those_towns():
    rng = np.random.default_rng(0)
    town = rng.integers(200, size=2000)
    y = rng.normal(0, 10, 200)[town] + rng.normal(size=2000)
    done = run(pd.DataFrame({"town": [f"t{n}" for n in town], "y": y}), "y")
    assert done.test_error < 1.2 and done.other.mean().min() > 9
    assert "but only for a 'town' that it has met" in done.conclusion


def test_subjects_with_no_other_predictor_still_get_both_scores():
    rng, town = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    y = rng.normal(0, 10, 40)[town] + rng.normal(size=400)
    done = run(pd.DataFrame({"town": [f"t{n}" for n in town], "y": y}), "y")
    assert done.by_subject and "clearly beats" not in done.conclusion
    assert done.other.mean().min() < 1.3


def test_settings_overrule_the_guesses():
    table = made(made_up.panel, 0, seed=1).head(240).assign(batch=np.arange(240) % 12)
    free = run(table, "y", GROUP=False, TIME=False)
    assert free.order is None and free.groups.is_unique and "takes your word" in free.conclusion
    both = run(table, "y", GROUP="batch", TIME=True)
    assert both.train.index.max() < both.test.index.min() and both.unused
    assert not set(both.train["batch"]) & set(both.test["batch"])


def test_a_long_table_is_sampled_and_says_so(monkeypatch):
    (cell,) = (cell for cell in NOTEBOOK["cells"] if "MOST_ROWS = " in cell["source"])
    smaller = cell["source"].replace("100_000", "200").replace("200_000", "400")
    monkeypatch.setitem(cell, "source", smaller)
    done = run(houses(500), "price")
    assert len(done.train) + len(done.test) == 200 and "Cross-validating the tree" in done.printed
    assert "a random sample of 200 of the 500 rows" in done.conclusion


def test_after_an_error_no_cell_shows_the_last_result(tmp_path):
    """In a kernel, with every later cell run regardless, as Shift+Enter does."""
    file = tmp_path / "houses.csv"
    houses(60).to_csv(file, index=False)
    good = {"FILE": str(file), "RESPONSE": "price"}
    first = [cell["source"] for cell in cells_with(good, whole=False)]
    start = next(n for n, source in enumerate(first) if "GROUP = None" in source)
    later = [cell["source"] for cell in cells_with(good, whole=True)][start + 1 :]
    slips = ["FILE = towns.csv", f"FILE = {str(tmp_path / 'huoses.csv')!r}"]
    sources = [*first, slips[0], *later, *first, slips[1], *later]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute()

    half = len(sources) // 2
    for cells in (notebook.cells[:half], notebook.cells[half:]):
        assert WIN in " ".join(cells[len(first) - 1].outputs[0].text.split())
        shown = [output for cell in cells[len(first) :] for output in cell.outputs]
        # A figure's cell may leave empty axes behind.
        texts = [out.get("text") or out.data["text/plain"] for out in shown if "ename" not in out]
        texts = [text for text in texts if "is no longer the lesson's" not in text]
        assert all(text.startswith("Figure") and "price" not in text for text in texts), texts
    assert "Did you mean" in str(notebook.cells[half + len(first) :])
