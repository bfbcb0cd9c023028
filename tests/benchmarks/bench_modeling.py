"""The modelling helpers against scikit-learn and statsmodels, on small and large inputs."""

import tracemalloc
from functools import partial

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import huber as huber_loss
from sklearn import metrics
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from statsmodels.gam.api import BSplines, GLMGam

from lessons_lib import (
    RRandom,
    assign_folds,
    error_curve,
    fit_smoother,
    fold_errors,
    forward_selection,
    huber,
    mae,
    mse,
    rmse,
    simulate,
)
from tests.benchmarks.timing import side_by_side

LECTURE_SIZES = np.linspace(2, 299, 40).astype(int)


def table_and_folds(n, spurious=298, k=5):
    rng = RRandom(23)
    return simulate(rng, n, spurious), assign_folds(n, k, rng)


def root_mean_square(errors):
    return np.sqrt(np.mean(errors**2))


def with_scikit_learn(x, y):
    return LinearRegression().fit(x, y).predict


def with_statsmodels(x, y):
    return sm.OLS(y, x).fit().predict


def sweep(fit, x, y, folds, widths):
    errors = []
    for width in widths:
        for k in np.unique(folds):
            test = folds == k
            residuals = y - fit(x[~test, :width], y[~test])(x[:, :width])
            errors.append([root_mean_square(residuals[~test]), root_mean_square(residuals[test])])
    return np.reshape(errors, (len(widths), -1, 2)).mean(axis=1)


def time_sweep(title, data, folds, sizes):
    x, y = data.drop(columns="y").to_numpy(), data.y.to_numpy()
    contenders = {
        "error_curve, every size": partial(error_curve, data, "y", folds),
        "scikit-learn on arrays": partial(sweep, with_scikit_learn, x, y, folds, sizes),
        "statsmodels on arrays": partial(
            sweep, with_statsmodels, sm.add_constant(x), y, folds, sizes + 1
        ),
    }
    ours, *theirs = (run() for run in contenders.values())
    for errors in theirs:
        np.testing.assert_allclose(ours.loc[sizes], errors, rtol=1e-8)
    side_by_side(title, contenders, repeats=3)


def time_scaling():
    runs = {}
    for n in 500, 5000, 50_000:
        data, folds = table_and_folds(n)
        runs[f"{n:,} rows"] = partial(error_curve, data, "y", folds)
    side_by_side("error_curve: time as the rows grow", runs)
    print("\nerror_curve: peak memory as the rows grow")
    peaks = []
    for name, run in runs.items():
        tracemalloc.start()
        run()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        print(f"  {name:<44}{peaks[-1] / 1e6:>11.2f} MB{peaks[-1] / peaks[0]:>9.2f} ×")


def ols_loop(data, formula, folds):
    errors = []
    for k in np.unique(folds):
        fit, test = smf.ols(formula, data[folds != k]).fit(), data[folds == k]
        errors.append([root_mean_square(fit.resid), root_mean_square(test.y - fit.predict(test))])
    return errors


def time_fold_errors(n, spurious, formula):
    data, folds = table_and_folds(n, spurious)
    spelt_out = formula.replace(".", " + ".join(data.columns.drop("y")))
    if "group" in formula:
        data["group"] = np.resize(list("abcdefg"), n)
    ours = partial(fold_errors, data, formula, folds)
    theirs = partial(ols_loop, data, spelt_out, folds)
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-8)
    title = f"{formula}, {n:,} rows by {data.shape[1]} columns"
    side_by_side(title, {"fold_errors": ours, "a loop over smf.ols": theirs}, repeats=3)


def time_smoother(n):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=n)
    y = rng.normal(np.sin(6 * x))

    def with_glm_gam(choose_weight):
        model = partial(GLMGam, y, np.ones(n), smoother=BSplines(x, df=[10], degree=[3]))
        fit = model(alpha=0.01).fit()
        if choose_weight:
            fit = model(alpha=fit.model.select_penweight(method="minimize")[0]).fit()
        return fit.fittedvalues

    contenders = {
        "fit_smoother": lambda: fit_smoother(x, y).predict(x),
        "GLMGam, choosing its penalty weight": partial(with_glm_gam, True),
        "GLMGam, given its penalty weight": partial(with_glm_gam, False),
    }
    side_by_side(f"A smooth curve through {n:,} points", contenders, repeats=3)


def time_selection(n, spurious, steps=5):
    data, _ = table_and_folds(n, spurious)
    x, y = data.drop(columns="y").to_numpy(), data.y.to_numpy()
    every_row = [(np.arange(n), np.arange(n))]  # So it too scores the training error.
    selector = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=steps, cv=every_row
    )
    assert set(forward_selection(x, y, steps)) == set(selector.fit(x, y).get_support(indices=True))
    contenders = {
        "forward_selection": partial(forward_selection, x, y, steps),
        "SequentialFeatureSelector": partial(selector.fit, x, y),
    }
    side_by_side(f"{steps} of {x.shape[1]} columns, on {n:,} rows", contenders, repeats=3)


def time_metrics(n):
    actual, predicted = np.random.default_rng(0).normal(size=(2, n))
    rivals = {
        rmse: ("scikit-learn", metrics.root_mean_squared_error),
        mse: ("scikit-learn", metrics.mean_squared_error),
        mae: ("scikit-learn", metrics.mean_absolute_error),
        huber: ("SciPy, with no checks", lambda a, b: huber_loss(1.0, a - b).mean()),
    }
    for ours, (name, theirs) in rivals.items():
        contenders = {
            ours.__name__: partial(ours, actual, predicted),
            name: partial(theirs, actual, predicted),
        }
        side_by_side(f"{ours.__name__} of {n:,} values", contenders, repeats=21)


def time_folds(n):
    contenders = {
        "assign_folds": partial(assign_folds, n, 5, np.random.default_rng(0)),
        "KFold": lambda: list(KFold(5, shuffle=True, random_state=0).split(np.empty(n))),
    }
    side_by_side(f"Five folds for {n:,} rows", contenders, repeats=11)


def main():
    time_sweep("The lecture's sweep: 500 rows, 5 folds", *table_and_folds(500), LECTURE_SIZES)
    time_sweep("Ten sizes: 50 rows, 20 folds", *table_and_folds(50, 8, 20), np.arange(1, 11))
    time_scaling()
    for n in 50, 200_000:
        for formula in "y ~ x1", "y ~ x1 + I(x1**2) + I(x1**3)", "y ~ center(x1) * group":
            time_fold_errors(n, 0, formula)
    for n in 500, 5000:
        time_fold_errors(n, 298, "y ~ .")
    for n in 1000, 20_000:
        time_smoother(n)
    for n in 50, 20_000:
        time_selection(n, 28)
    for n in 1000, 1_000_000:
        time_metrics(n)
        time_folds(n)


if __name__ == "__main__":
    main()
