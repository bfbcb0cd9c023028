"""Rerun notebooks 13 to 15 with twenty other seeds, and count how often each claim holds.

python -m tests.long.cures_on_other_seeds [13] [14] [15]

Oregon has no seed, so each run trains on another pair of days in the month.
"""

import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd

from lessons_lib.notebook_file import activity, code_cells, read_notebook
from tests.course import NOTEBOOKS
from tests.notebooks.in_process import run_cells

DAYS = [(day, day + 14) for day in range(2, 15)] + [(day, day + 10) for day in range(1, 8)]


def rerun(number, changes):
    """The notebook's variables, after its own code has run with these changes."""
    path = next(path for path in NOTEBOOKS if path.name.startswith(number))
    cells = [cell for cell in code_cells(read_notebook(path)) if not activity(cell)][:-1]
    for old, new in changes.items():
        assert any(old in cell["source"] for cell in cells), old
        cells = [cell | {"source": cell["source"].replace(old, new)} for cell in cells]
    cells[0]["source"] += "\nprint = lambda *_: None"
    return SimpleNamespace(**run_cells({"cells": cells}))


def shrinkage(seed):
    seeds = {"RRandom(23)": f"RRandom({seed})", "RRandom(24)": f"RRandom({1000 + seed})"}
    v = rerun("13", seeds | {"load_covid()": f"load_covid(days={DAYS[seed - 1]})"})
    kept, stopped = v.stops["columns kept"], v.stops["test RMSE"]
    simulated, oregon = v.simulated["test RMSE"], v.oregon["test RMSE"]
    scaled, plain = (v.test_error(v.models[name], 100) for name in ("Scaler, then ridge", "Ridge"))
    return {
        "the real predictors come first": set(v.chosen[:2]) == {"x1", "x2"},
        "cross-validation stops at two": kept["cross-validated"] == 2,
        "and within 0.05 of the truth": stopped["cross-validated"] < v.truth + 0.05,
        "AIC runs to the last step": kept["AIC"] == 30,
        "BIC keeps noise": kept["BIC"] > 2,
        "BIC keeps fewer than ten": kept["BIC"] < 10,
        "BIC predicts worse than cross-validation": stopped["BIC"] > stopped["cross-validated"],
        "new units double unscaled ridge's error": plain > 2 * scaled,
        "the lasso is within 0.05 of the truth": simulated["Lasso"] < v.truth + 0.05,
        "the lasso keeps noise": v.simulated.loc["Lasso", "columns used"] > 2,
        "ridge gains under 0.1": simulated["Ridge"] > simulated["Least squares"] - 0.1,
        "Oregon: both beat the exact fit": oregon.max() < v.exact_error,
        "Oregon: both beat the constant": oregon.max() < v.constant_error,
        "Oregon: ridge beats the lasso": oregon["Ridge"] < oregon["Lasso"],
        "Oregon: the exact fit is below 2,544": v.exact_error < 2544,
        "Oregon: the halves share under half": len(v.kept[0] & v.kept[1])
        < len(v.kept[0] | v.kept[1]) / 2,
    }


def tuning(seed):
    v = rerun("14", {"random_state=23": f"random_state={seed}"})
    errors, by_depth = v.errors, v.by_depth["test"]
    stump, line, full = v.by_rows.values()
    grid = v.results.pivot(index="max_depth", columns="learning_rate", values="RMSE")
    boosting, ridge = (v.rmse(v.y_test, fit.predict(v.X_test)) for fit in (v.search, v.ridge))
    large_forest = v.forest.set_params(n_estimators=300)
    large_booster = v.booster.set_params(n_estimators=300, learning_rate=0.1, max_depth=2)
    lead = errors["Ridge"] - errors["Tuned boosting"]
    return {
        "the best depth is in between": by_depth.idxmin() not in (1, 16),
        "no depth matches ridge": by_depth.min() > errors["Ridge"],
        "the stump's curves meet, to 0.03": np.ptp(stump.loc[675]) < 0.03,
        "ridge's gap is under 0.1": np.ptp(line.loc[675]) < 0.1,
        "past 300 rows, ridge gains under 0.05": 0 < line["test"][300] - line["test"][675] < 0.05,
        "past 100 rows, the full tree gains more": full["test"][100] - full["test"][675]
        > stump["test"][100] - stump["test"][675],
        "bagging beats the full tree": v.bagged["test"][30] < errors["Full tree"],
        "bagging beats every single tree": v.bagged["test"][30] < by_depth.min(),
        "boosting beats every single tree": v.boosted["test"][30] < by_depth.min(),
        "deeper boosting overfits": v.deeper["test"][30] > v.deeper["test"][5],
        "the forest beats bagging": errors["Random forest"] < v.bagged["test"][30],
        "ridge beats the forest": errors["Ridge"] < errors["Random forest"],
        "and a forest of 300 trees": errors["Ridge"] < v.cv_error(large_forest),
        "deepest is best when slow": grid[0.05].idxmin() == 4,
        "deepest is worst when fast": grid[0.8].idxmax() == 4,
        "the same cell wins": v.search.best_params_ == {"max_depth": 2, "learning_rate": 0.5},
        "the lucky seed is not first elsewhere": v.place > 1,
        "nested error is above the best score": v.nested.mean() > -v.lottery.best_score_,
        "tuned boosting leads ridge": lead > 0,
        "300 boosted trees are within 0.02 of ridge": abs(
            errors["Ridge"] - v.cv_error(large_booster)
        )
        < 0.02,
        "tuned boosting leads on the test set": boosting < ridge,
        "its test error is below its best score": boosting < errors["Tuned boosting"],
        "the make gains more than boosting": v.without_make - errors["Ridge"] > 2 * abs(lead),
    }


def explaining(seed):
    seeds = {f"RRandom({old})": f"RRandom({100 * seed + old})" for old in (15, 12, 2, 3, 4, 5, 6)}
    v = rerun("15", seeds)
    confirmed = set(v.p_values.index[v.p_values < 0.05])
    errors, slopes = v.averages["test_rmse"], v.averages["slope"]
    with_premium, margins = v.both["With premium"], pd.DataFrame(v.results).loc["Mean margin"]
    test_days, later = (v.inside[days.index].mean() for days in (v.test_days, v.later))
    return {
        "all ten noise columns pass": (v.searched.pvalues[v.chosen] < 0.05).all(),
        "the overall p is under 1e-6": v.searched.f_pvalue < 1e-6,
        "on other rows, the overall test fails": v.other_rows.f_pvalue > 0.05,
        "on other rows, some column passes": (v.other_rows.pvalues[v.picked] < 0.05).any(),
        **{f"{name} survives the split": name in confirmed for name in v.predictors},
        "noise slips through the split": bool(confirmed - set(v.predictors)),
        "the small model wins at 15 rows": errors["small"][15] < errors["true"][15],
        "the true model wins at 240": errors["small"][240] > errors["true"][240],
        "the small model's slope stays over 1.15": slopes["small"].min() > 1.15,
        "age matters most, and distance least": v.plain.idxmax() == "age"
        and v.plain.idxmin() == "log_km_driven",
        "the premium matters most": with_premium.idxmax() == "premium",
        "age loses over half its importance": with_premium["age"] < v.plain["age"] / 2,
        "the bikes' coverage is within 5 points of 90%": abs(v.coverage - 0.9) < 0.05,
        "the mean has the widest margin": margins.astype(float).idxmax() == "The mean",
        "the test days' coverage is within 5 points": abs(test_days - 0.9) < 0.05,
        "the later days' coverage is under 75%": later < 0.75,
    }


if __name__ == "__main__":
    studies = {"13": shrinkage, "14": tuning, "15": explaining}
    for number in sys.argv[1:] or studies:
        held = pd.DataFrame([studies[number](seed) for seed in range(1, 21)])
        print(f"Notebook {number}, out of {len(held)}:\n{held.sum().to_string()}", flush=True)
