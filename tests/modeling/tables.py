"""The tables that tests/reference/modeling.R draws, and R's answers for them."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd

from lessons_lib import RRandom, assign_folds

R_ANSWERS = json.loads((Path(__file__).parents[1] / "reference/modeling.json").read_text("utf-8"))


def five_rows(**more):
    return pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5], **more})


def mixed_table(seed=1, n=61, k=3, **_):
    rng = RRandom(seed)
    data = pd.DataFrame({"x": rng.normal(size=n), "z": rng.uniform(1, 9, n)})
    data["g"] = rng.permutation(np.resize(["a", "b", "c"], n))
    data["h"] = rng.permutation(np.resize(["p", "q"], n))
    data["flag"] = rng.uniform(size=n) < 0.5
    data["count"] = rng.permutation(np.resize([1, 2, 3, 4], n))
    data["date"] = pd.Timestamp("2020-01-02") + pd.to_timedelta(rng.permutation(np.arange(n)), "D")
    mean = 0.4 * data.x + 0.1 * data.z + 0.5 * (data.g == "b")
    data["y"] = np.exp(rng.normal(mean.to_numpy(), 0.3, n))
    return data, assign_folds(n, k, rng)


def in_python(formula):
    for r, python in {"^": "**", "TRUE": "True", "factor(": "C(", "log(": "np.log("}.items():
        formula = formula.replace(r, python)
    return formula


def aliased_table(seed, n, p, k, **_):
    rng = RRandom(seed)
    x = rng.normal(size=(n, p))
    x[:, 3] = x[:, 0] + x[:, 1]
    data = pd.DataFrame(x).assign(y=rng.normal(x[:, 0] - x[:, 2], 1, n))
    return data, assign_folds(n, k, rng)


def scatter(seed, n, spread, truth, sigma, **_):
    """Return x, y, and points from a little below the data to a little above."""
    rng = RRandom(seed)
    x = {
        "even": lambda: np.arange(1.0, n + 1),
        "uniform": lambda: rng.uniform(size=n),
        "skewed": lambda: np.exp(rng.normal(size=n)),
        "tied": lambda: np.resize(np.arange(1.0, 13), n),
    }[spread]()
    u = (x - x.min()) / np.ptp(x)
    mean = {
        "none": 0 * u,
        "line": 3 * u,
        "wave": np.sin(6 * u),
        "ripple": np.sin(20 * u),
        "both": 4 * u + 0.4 * np.sin(22 * u),
    }[truth]
    at = x.min() + np.ptp(x) * np.r_[-0.2, np.linspace(0, 1, 8), 1.2]
    return x, rng.normal(mean, sigma, n), at


def exact_errors(rows, y, test):
    """Return training and test RMSE from the normal equations, solved in exact fractions."""
    exact = np.vectorize(Fraction, otypes=[object])
    table = exact(np.column_stack([np.array(rows, object), np.array(y, object)]))
    system = table[~test, :-1].T @ table[~test]
    for i in range(len(system)):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    residuals = (table[:, -1] - table[:, :-1] @ system[:, -1]).astype(float)
    return [np.sqrt(np.mean(residuals[part] ** 2)) for part in (~test, test)]
