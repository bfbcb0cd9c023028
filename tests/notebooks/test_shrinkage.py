"""Notebook 13's own code, beside R's leaps and glmnet. See tests/reference/shrinkage.R."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lessons_lib import RRandom
from lessons_lib.notebook_file import activity, code_cells, read_notebook
from tests.course import COURSE
from tests.notebooks.in_process import run_cells

pytestmark = pytest.mark.filterwarnings("error")

R = json.loads((Path(__file__).parents[1] / "reference/shrinkage.json").read_text("utf-8"))
SIMULATED = SimpleNamespace(**R["simulated"])


@pytest.fixture(scope="module")
def notebook():
    """The variables of the simulated half, without its figures and practice."""
    cells = code_cells(read_notebook(COURSE.folder / "13_shrinkage.ipynb"))
    oregon = next(n for n, cell in enumerate(cells) if "load_covid()" in cell["source"])
    cells = [cell for cell in cells[:oregon] if not activity(cell)]
    return SimpleNamespace(**run_cells({"cells": [c for c in cells if "alt" not in c["metadata"]]}))


def test_forward_selection_by_hand_and_by_helper_is_leaps(notebook):
    order = [notebook.predictors[position] for position in SIMULATED.order]
    assert notebook.order == order
    assert notebook.chosen == order[:3]
    assert 500 * notebook.by_size["training"].to_numpy() ** 2 == pytest.approx(SIMULATED.rss)
    assert list(notebook.by_size["cross-validated"]) == pytest.approx(SIMULATED.cross_validated)


def test_the_criteria_are_rs(notebook):
    assert list(notebook.by_size["AIC"]) == pytest.approx(SIMULATED.aic)
    # leaps measures the squared errors as a share of the total.
    shift = 500 * np.log(notebook.y.var(ddof=0))
    assert list(notebook.by_size["BIC"] - shift) == pytest.approx(SIMULATED.bic)


def test_the_plotted_paths_are_glmnets(notebook):
    ridge = notebook.ridge_path.loc[[1, 100, 10_000]].iloc[:, :12]
    lasso = notebook.lasso_path.iloc[[8, 16, 24], :12]
    assert list(lasso.index) == pytest.approx([0.01, 0.1, 1])
    np.testing.assert_allclose(ridge, SIMULATED.ridge, atol=1e-7)
    np.testing.assert_allclose(lasso, SIMULATED.lasso, atol=1e-6)


def test_the_lassos_penalty_is_cv_glmnets(notebook):
    search = notebook.lasso[-1]
    np.testing.assert_allclose(search.mse_path_.mean(axis=1), SIMULATED.lasso_mse, rtol=1e-5)
    assert search.alpha_ == pytest.approx(SIMULATED.lasso_alpha)
    assert notebook.simulated.loc["Lasso", "columns used"] == SIMULATED.lasso_used


def test_paths_with_more_columns_than_rows_are_glmnets(notebook):
    rng = RRandom(13)
    wave = rng.normal(size=20)
    X = pd.DataFrame((wave + rng.normal(size=480).reshape(24, 20)).T * np.arange(1, 25))
    y = 3 * wave + rng.normal(size=20)
    ridge = notebook.path(notebook.Ridge(), [0.1, 10, 1000], X, y)
    lasso = notebook.path(notebook.Lasso(**notebook.precise), [0.01, 0.1, 1], X, y)
    np.testing.assert_allclose(ridge, R["wide"]["ridge"], atol=1e-7)
    np.testing.assert_allclose(lasso, R["wide"]["lasso"], atol=1e-5)
