"""Every figure that R gave for the two lectures.

The tests are made from the reference file's keys, so a figure with no Python beside it fails.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.tree import DecisionTreeRegressor

from lessons_lib import (
    RRandom,
    assign_folds,
    error_curve,
    fit_smoother,
    fold_errors,
    load_bikes,
    mae,
    mse,
    rmse,
    simulate,
)

R_VALUES = json.loads((Path(__file__).parents[1] / "reference/r_values.json").read_text("utf-8"))
ABSOLUTE_TOLERANCES = {
    "smoother/edf": 0.1,
    "smoother/fit": 0.02,
    "smoother/se": 0.02,
    "tree/cuts": 1e-4,
    "tree/leaves_left_to_right": 1e-4,
    "huber": 1e-4,
    "least_absolute": 1e-4,
}


def flat(nested):
    return pd.json_normalize(nested, sep="/").iloc[0].to_dict()


def assert_reproduced(figures, lecture, key):
    ours, theirs = figures[key], flat(R_VALUES[lecture])[key]
    assert np.shape(ours) == np.shape(theirs)
    if key in ABSOLUTE_TOLERANCES:
        assert_allclose(ours, theirs, rtol=0, atol=ABSOLUTE_TOLERANCES[key])
    elif np.asarray(theirs).dtype.kind == "f":
        assert_allclose(ours, theirs, rtol=1e-8)
    else:
        assert list(ours) == theirs


def coefficient_table(fit):
    return {
        "term": [name.replace("Intercept", "(Intercept)") for name in fit.params.index],
        "estimate": fit.params,
        "std_error": fit.bse,
        "t": fit.tvalues,
        "p": fit.pvalues,
    }


def predictions(line, x):
    km = np.array([1000, 10_000, 100_000])
    at = line.get_prediction(pd.DataFrame({"x": np.log(km)})).summary_frame()
    return {
        "km": km,
        "se_fit": at.mean_se,
        "confidence": {"fit": at["mean"], "lwr": at.mean_ci_lower, "upr": at.mean_ci_upper},
        "prediction": {"fit": at["mean"], "lwr": at.obs_ci_lower, "upr": at.obs_ci_upper},
        "centred_term": line.params.x * (np.log(km) - x.mean()),
    }


def most_influential(line):
    influence = line.get_influence()
    rows = np.argsort(-influence.cooks_distance[0])[:3]
    return {
        "row_from_0": rows,
        "cooks": np.asarray(influence.cooks_distance[0])[rows],
        "leverage": influence.hat_matrix_diag[rows],
        "standardized_residual": np.asarray(influence.resid_studentized_internal)[rows],
    }


def sequential_p_values(data, line):
    # anova_lm would move owner in front of x, so compare the nested fits instead.
    fits = smf.ols("y ~ 1", data).fit(), line, smf.ols("y ~ x + owner", data).fit()
    table = sm.stats.anova_lm(*fits)[1:]
    return stats.f.sf(table.F, table.df_diff, fits[-1].df_resid)


def tree(x, y):
    fitted = DecisionTreeRegressor(
        min_samples_split=10, min_samples_leaf=5, min_impurity_decrease=0.01 * np.var(y)
    ).fit(x.to_numpy()[:, None], y)
    cuts = np.sort(fitted.tree_.threshold[fitted.tree_.feature == 0])
    inside_each_leaf = np.append(cuts - 0.01, x.max())
    return {"cuts": cuts, "leaves_left_to_right": fitted.predict(inside_each_leaf[:, None])}


@pytest.fixture(scope="module")
def lecture_1():
    bikes = load_bikes()
    x, y = np.log(bikes.km_driven), np.log(bikes.selling_price)
    data = pd.DataFrame({"x": x, "y": y, "owner": bikes.owner})
    line = smf.ols("y ~ x", data).fit()
    smoother, grid = fit_smoother(x, y), np.linspace(x.min(), x.max(), 20)
    basis = np.polynomial.chebyshev.chebvander(2 * (x - x.min()) / np.ptp(x) - 1, 12)
    powers = pd.DataFrame(basis[:, 1:]).assign(y=y.to_numpy())
    figures = {
        "coefficients": coefficient_table(line),
        "confint_95": {"2.5 %": line.conf_int()[0], "97.5 %": line.conf_int()[1]},
        "residual_quantiles": np.quantile(line.resid, [0, 0.25, 0.5, 0.75, 1]),
        "sigma": np.sqrt(line.scale),
        "r_squared": line.rsquared,
        "adj_r_squared": line.rsquared_adj,
        "f": line.fvalue,
        "anova_sum_sq": sm.stats.anova_lm(line).sum_sq,
        "anova_p_with_owner_second": sequential_p_values(data, line),
        "first_fitted": line.fittedvalues[:6],
        "mse": mse(y, line.fittedvalues),
        "mae": mae(y, line.fittedvalues),
        "rmse_of_mean": rmse(y, np.full(len(y), y.mean())),
        "smearing_factor": np.exp(line.resid).mean(),
        "at_km": predictions(line, x),
        "most_influential": most_influential(line),
        "quadratic": smf.ols("y ~ x + I(x**2)", data).fit().params,
        "cubic": smf.ols("y ~ x + I(x**2) + I(x**3)", data).fit().params,
        "training_rmse_degree_1_to_12": error_curve(powers, "y").train_error[1:],
        "smoother": {
            "edf": smoother.edf,
            "log_km": grid,
            "fit": smoother.predict(grid),
            "se": smoother.standard_error(grid),
        },
        "tree": tree(x, y),
        "huber": smf.rlm("y ~ x", data).fit().params,
        "least_absolute": smf.quantreg("y ~ x", data).fit().params,
    }
    return flat(figures)


@pytest.fixture(scope="module")
def lecture_2():
    rng = RRandom(23)
    data = simulate(rng)
    sizes = np.linspace(2, 299, 40).astype(int)
    printed_folds = assign_folds(500, 5, rng)
    # The lecture draws three more sets of folds on its way to the last figure.
    for _ in range(3):
        assign_folds(500, 5, rng)
    as_plotted = pd.DataFrame(
        error_curve(data.iloc[:, : m + 1], "y", assign_folds(500, 5, rng)).loc[m] for m in sizes
    )
    nine = data.columns.drop("y")[:9]
    figures = {
        "head": dict(data.iloc[:6, :10]),
        "last_cell_z298": data.z298.iloc[-1],
        "sizes": sizes,
        "coefficients_at_9": coefficient_table(smf.ols("y ~" + "+".join(nine), data).fit()),
        "training_rmse": error_curve(data, "y").train_error[sizes],
        "printed_folds": printed_folds,
        "curve_on_printed_folds": dict(error_curve(data, "y", printed_folds).loc[sizes]),
        "curve_as_plotted": dict(as_plotted),
    }
    return flat(figures)


@pytest.mark.real_data
@pytest.mark.parametrize("key", flat(R_VALUES["lecture_1"]))
def test_lecture_1(lecture_1, key):
    assert_reproduced(lecture_1, "lecture_1", key)


@pytest.mark.parametrize("key", flat(R_VALUES["lecture_2"]))
def test_lecture_2(lecture_2, key):
    assert_reproduced(lecture_2, "lecture_2", key)


def test_the_reference_file_has_no_other_sections():
    assert R_VALUES.keys() == {"made_with", "lecture_1", "lecture_2", "covid"}


@pytest.mark.parametrize("position", [0, 1, 20, 39])
def test_fold_errors_gives_the_lectures_curve_too(position):
    rng, figures = RRandom(23), R_VALUES["lecture_2"]
    data = simulate(rng).iloc[:, : figures["sizes"][position] + 1]
    errors = fold_errors(data, "y ~ .", assign_folds(500, 5, rng)).mean()
    for name, curve in figures["curve_on_printed_folds"].items():
        assert errors[name] == pytest.approx(curve[position], rel=1e-8)
