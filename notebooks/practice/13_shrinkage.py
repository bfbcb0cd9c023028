"""Practice for notebook 13: selection, information criteria, ridge and the lasso."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import LassoCV, LinearRegression, Ridge, RidgeCV, lars_path
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib import RRandom, assign_folds, forward_selection, load_covid, rmse, simulate
from lessons_lib.figures.style import GREEN, GREY, INK, TEST, TRAIN
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, menu, slider

lesson = Lesson(covid=load_covid, oregon_penalties=lambda: np.logspace(0, 3, 13))


@lesson.given
def data() -> pd.DataFrame:
    return simulate(RRandom(23))


@lesson.given
def X(data: pd.DataFrame) -> pd.DataFrame:
    return data.drop(columns="y")


@lesson.given
def lasso(X: pd.DataFrame, data: pd.DataFrame) -> Any:
    rng = RRandom(23)
    simulate(rng)  # The notebook deals its folds after drawing the table.
    folds = PredefinedSplit(assign_folds(len(X), 5, rng))
    # Smaller penalties are slow to fit, and do not win.
    search = LassoCV(alphas=np.logspace(-1.25, 2, 14), cv=folds, tol=1e-8)
    return make_pipeline(StandardScaler(), search).fit(X, data["y"])


@lesson.given
def unseen(covid: pd.DataFrame) -> pd.DataFrame:
    all_days = load_covid(days=None)
    return all_days[(all_days["date"] >= "2020-02-01") & ~all_days["date"].isin(covid["date"])]


def _training_error(table: pd.DataFrame, response: pd.Series, intercept: bool = True) -> float:
    fit = LinearRegression(fit_intercept=intercept).fit(table, response)
    return rmse(response, fit.predict(table))


def _errors_without(table: pd.DataFrame, response: pd.Series, intercept: bool = True) -> pd.Series:
    rest = {name: table.drop(columns=name) for name in table}
    return pd.Series({name: _training_error(rest[name], response, intercept) for name in table})


def _awkward_tables() -> list[tuple[pd.DataFrame, pd.Series]]:
    """Tables whose weakest column is neither the least correlated nor the smallest in slope."""
    rng, trials = RRandom(13), []
    for names, order in (("abcde", [0, 1, 2, 3, 4]), ("pqrst", [3, 2, 4, 0, 1])):
        strong, wide, faint, echo, hidden = rng.normal(size=(5, 200))
        response = 50 + 5 * strong + 2 * wide + 0.5 * faint + 2 * hidden + rng.normal(0, 0.3, 200)
        # The echo adds nothing, unless as an intercept. The last column helps only in company.
        last = hidden - 0.4 * strong
        columns = np.array([strong, 1000 * wide, faint, 40 + strong + echo / 2, last])
        trials.append((pd.DataFrame(columns[order].T, columns=list(names)), pd.Series(response)))
    return trials


@lesson.exercise(
    "13-step-backwards",
    praise="In these tables the weakest column is strongly correlated with the response. It goes "
    "because another column brings the same news.",
    hints=[
        "Fit once for each column, with that column left out, and note the training RMSE.",
        "`table.drop(columns=name)` leaves one out. The weakest column is the one whose absence "
        "leaves the lowest error: `min(errors, key=errors.get)` finds it in a dictionary.",
    ],
    mistakes=[
        Mistake(
            "most-missed",
            "That is the column whose removal raises the error most. Find the least missed.",
            lambda: lambda table, response: _errors_without(table, response).idxmax(),
        ),
        Mistake(
            "smallest-slope",
            "That is the column with the smallest slope, which depends on its units. "
            "Compare the errors without each column.",
            lambda: (
                lambda table, response: table.columns[
                    np.abs(LinearRegression().fit(table, response).coef_).argmin()
                ]
            ),
        ),
        Mistake(
            "judged-alone",
            "That is the column that does least by itself. Which adds least to all the others?",
            lambda: lambda table, response: table.corrwith(response).abs().idxmin(),
        ),
        Mistake(
            "no-intercept",
            "That is the weakest column in fits with no intercept. Give each fit one.",
            lambda: lambda table, response: _errors_without(table, response, False).idxmin(),
        ),
        Mistake(
            "position",
            "That is the right column's position. Return its name.",
            lambda right: lambda table, response: table.columns.get_loc(right(table, response)),
        ),
        Mistake(
            "error",
            "That is the lowest error. Return the name of the column that was left out to get it.",
            lambda: lambda table, response: _errors_without(table, response).min(),
        ),
    ],
    trials=_awkward_tables,
)
def step_backwards() -> Callable[..., str]:
    def weakest(table: pd.DataFrame, response: pd.Series) -> str:
        errors = {}
        for name in table.columns:
            rest = table.drop(columns=name)
            errors[name] = rmse(response, LinearRegression().fit(rest, response).predict(rest))
        return min(errors, key=errors.get)

    return weakest


def _misfit(data: pd.DataFrame, width: int, scored: pd.DataFrame | None = None) -> float:
    """n log(MSE) for the first so many predictors, on the training rows or on those `scored`."""
    names, scored = data.columns.drop("y")[:width], data if scored is None else scored
    fit = LinearRegression().fit(data[names], data["y"])
    return len(data) * np.log(rmse(scored["y"], fit.predict(scored[names])) ** 2)


@lesson.given
def misfit_change(data: pd.DataFrame) -> float:
    """The change in n log(MSE) when the ten noise columns join the real two."""
    return _misfit(data, 12) - _misfit(data, 2)


def _criteria(misfit: float, added: int = 10, charge: float = np.log(500)) -> tuple[float, float]:
    return misfit + 2 * added, misfit + charge * added


def _charged_for(changes: tuple[float, float]) -> float:
    """The number of added coefficients that the gap between the two changes implies."""
    return round((changes[1] - changes[0]) / (np.log(500) - 2), 2)


def _selected_columns(data: pd.DataFrame, X: pd.DataFrame) -> tuple[float, float]:
    chosen = data[["y", *forward_selection(X, data["y"], 12)]]
    return _criteria(_misfit(chosen, 12) - _misfit(chosen, 2))


def _on_fresh_rows(data: pd.DataFrame) -> tuple[float, float]:
    fresh = simulate(RRandom(24), n=5000)
    return _criteria(_misfit(data, 12, fresh) - _misfit(data, 2, fresh))


@lesson.exercise(
    "13-criteria",
    praise="Both scores rise, so both reject the ten columns. Unlike those that forward "
    "selection found, these were not picked for their luck.",
    hints=[
        "Find each model's training MSE, and count its coefficients with the intercept.",
        "`error_of(names, data, data)` is a training RMSE, so square it. The models have 3 and 13 "
        "coefficients.",
    ],
    mistakes=[
        Mistake(
            "sign-reversed",
            "The signs are reversed. Take the larger model's score minus the smaller's.",
            lambda right: (-right[0], -right[1]),
        ),
        Mistake(
            "swapped", "Those are right, but swapped. AIC comes first.", lambda right: right[::-1]
        ),
        Mistake(
            "rmse-for-mse",
            "That takes the log of the RMSE. The formulas need the MSE.",
            lambda misfit_change: _criteria(misfit_change / 2),
        ),
        Mistake(
            "base-ten",
            "Those logs are to base 10. The formulas use natural logs, `np.log`.",
            lambda misfit_change: _criteria(misfit_change / np.log(10), charge=np.log10(500)),
        ),
        Mistake(
            "no-charge",
            "That is the change in n log(MSE) alone. The larger model has more coefficients to "
            "pay for.",
            lambda misfit_change: _criteria(misfit_change, added=0),
        ),
        Mistake(
            "residual-variance",
            "That divides the squared errors by the residual degrees of freedom. This MSE "
            "divides by n.",
            lambda misfit_change: _criteria(misfit_change + 500 * np.log(497 / 487)),
        ),
        Mistake(
            "selected-columns",
            "That compares the columns that forward selection chose. Add `z1` to `z10`, which "
            "were named in advance.",
            _selected_columns,
        ),
        Mistake(
            "test-error",
            "That uses the errors on `fresh`. AIC and BIC start from the training MSE.",
            _on_fresh_rows,
        ),
        Mistake(
            "one-model",
            "Those are one model's scores. Take the larger model's minus the smaller's.",
            lambda data: _criteria(_misfit(data, 12), added=13),
            also=[
                lambda data: _criteria(_misfit(data, 12), added=12),
                lambda data: _criteria(_misfit(data, 2), added=3),
            ],
        ),
        Mistake(
            "charge-only",
            "Those are the charges alone. The ten columns also lower n log(MSE).",
            lambda: _criteria(0.0),
        ),
        Mistake(
            "n-left-out",
            "The log of the MSE has not been multiplied by n.",
            lambda misfit_change: _criteria(misfit_change / 500),
        ),
        Mistake(
            "columns-miscounted",
            "Your two changes differ by the charge for some other number of coefficients than "
            "ten. Check that the larger model has `x1`, `x2` and all of `z1` to `z10`.",
            lambda data: _criteria(_misfit(data, 11) - _misfit(data, 2), added=9),
            when=lambda answer: _charged_for(answer) in {7, 8, 9, 11, 12, 13},
        ),
        Mistake(
            "other-errors",
            "The charges are right, but the change in n log(MSE) is not. Fit both models to "
            "`data`, each with an intercept, and score them on the same rows.",
            lambda data: _criteria(_misfit(data.drop(columns="z1"), 12) - _misfit(data, 2)),
            when=lambda answer: _charged_for(answer) == 10,
            slight=True,
        ),
    ],
    also=[lambda misfit_change: _criteria(misfit_change, charge=6.2)],
    parts=("the change in AIC", "the change in BIC"),
)
def criteria(data: pd.DataFrame) -> tuple[float, float]:
    def both_scores(names: list[str]) -> Floats:
        rows, coefficients = len(data), len(names) + 1
        fitted = LinearRegression().fit(data[names], data["y"]).predict(data[names])
        charges = np.array([2, np.log(rows)])
        return rows * np.log(rmse(data["y"], fitted) ** 2) + charges * coefficients

    ten = [f"z{j}" for j in range(1, 11)]
    aic_change, bic_change = both_scores(["x1", "x2", *ten]) - both_scores(["x1", "x2"])
    return aic_change, bic_change


lesson.question(
    "13-training-error",
    "You refit a ridge regression to the same rows with ever larger penalties, starting from "
    "zero. What does its training RMSE do?",
    Choice(
        "It falls at first and then rises, as the test RMSE often does.",
        "At zero the fit is least squares, and no other slopes have a lower training error.",
    ),
    Choice(
        "It falls steadily, since the fit has less and less variance.",
        "Less variance helps on new rows. On the training rows, following the noise pays.",
    ),
    Choice(
        "It rises, towards the RMSE of guessing the mean.",
        "Each increase trades some fit for smaller slopes, until only the intercept is left. "
        "So training error can never choose the penalty.",
        right=True,
    ),
    Choice(
        "It rises, towards the RMSE of guessing zero.",
        "The intercept pays no penalty. With every slope at zero, it is the mean response.",
    ),
    hints=[
        "Which slopes give the lowest possible training error?",
        "What does the model predict once every slope is zero?",
    ],
)

lesson.question(
    "13-units",
    "A ridge regression uses weight in kilograms, with no scaler. You refit with weight in grams, "
    "and the same penalty. What happens to weight's part in the predictions?",
    Choice(
        "It is held back less than before.",
        "The slope for a gram is a thousandth of that for a kilogram, so it costs almost nothing.",
        right=True,
    ),
    Choice(
        "It is held back more than before.",
        "The column's numbers grow, but the penalty is on its slope, which gets smaller.",
    ),
    Choice(
        "It stays exactly as it was before.",
        "That is true of least squares, and of ridge after a scaler. A bare penalty sees units.",
    ),
    Choice(
        "It becomes a thousand times as large.",
        "The slope adjusts to the new unit. Only the share that the penalty takes can change.",
    ),
    hints=[
        "If a kilogram adds 5 to the response, what does a gram add?",
        "Which of those two slopes pays the larger penalty?",
    ],
)


@lesson.exercise(
    "13-lasso-rule",
    praise="That rule is called soft thresholding. `Lasso` applies it to one column after "
    "another, until the slopes stop changing.",
    hints=[
        "Move the slope towards zero by `alpha`, but never past zero.",
        "Shrink its size, `abs(slope)`, with `max(..., 0)`. Then put back `np.sign(slope)`.",
    ],
    mistakes=[
        Mistake(
            "overshoots",
            "A small slope overshoots, and changes sign. It should stop at zero.",
            lambda: lambda slope, alpha: slope - np.sign(slope) * alpha,
        ),
        Mistake(
            "negative-zeroed",
            "Every negative slope becomes zero. A large one should move up by `alpha`.",
            lambda: lambda slope, alpha: max(slope - alpha, 0),
        ),
        Mistake(
            "sign-lost",
            "The size is right, but a negative slope has lost its sign.",
            lambda: lambda slope, alpha: max(abs(slope) - alpha, 0),
        ),
        Mistake(
            "large-untouched",
            "That drops small slopes and leaves large ones whole. The lasso shrinks those too.",
            lambda: lambda slope, alpha: slope * (abs(slope) > alpha),
        ),
        Mistake(
            "always-down",
            "A large negative slope moves away from zero. It should move towards it.",
            lambda: lambda slope, alpha: (slope - alpha) * (abs(slope) > alpha),
        ),
        Mistake(
            "in-proportion",
            "That shrinks in proportion, as ridge does. The lasso takes off a fixed amount.",
            lambda: lambda slope, alpha: slope / (1 + alpha),
            also=[
                lambda: lambda slope, alpha: slope * 500 / (500 + alpha),
                lambda: lambda slope, alpha: slope * (1 - alpha),
            ],
        ),
        Mistake(
            "sign-ignored",
            "That subtracts `alpha` from every slope. Move each one towards zero, and stop there.",
            lambda: lambda slope, alpha: slope - alpha,
        ),
        Mistake(
            "wrong-amount",
            "The shape is right, but not the amount. With scikit-learn's loss, a slope moves by "
            "`alpha` itself.",
            lambda: lambda slope, alpha: np.sign(slope) * max(abs(slope) - alpha / 2, 0),
            also=[lambda: lambda slope, alpha: np.sign(slope) * max(abs(slope) - 2 * alpha, 0)],
        ),
        Mistake(
            "fixed-amount",
            "That always moves the slope by one, as in the figure. Use `alpha`.",
            lambda: lambda slope, alpha: np.sign(slope) * max(abs(slope) - 1, 0),
        ),
        Mistake(
            "min-for-max",
            "That keeps the overshoot and drops the rest. Take the larger of the shrunk size and "
            "zero.",
            lambda: lambda slope, alpha: np.sign(slope) * min(abs(slope) - alpha, 0),
        ),
        Mistake(
            "times-the-slope",
            "That multiplies the shrunk size by the slope. Multiply it by the slope's sign.",
            lambda: lambda slope, alpha: slope * max(abs(slope) - alpha, 0),
        ),
        Mistake(
            "bracket",
            "That takes the size after subtracting `alpha`. Take the size first.",
            lambda: lambda slope, alpha: np.sign(slope) * abs(slope - alpha),
        ),
    ],
    trials=lambda: [(3.0, 1.0), (-2.5, 0.75), (0.4, 1.5), (-0.2, 0.5), (1.25, 0.0)],
)
def lasso_rule() -> Callable[..., float]:
    def shrink(slope: float, alpha: float) -> float:
        return np.sign(slope) * max(abs(slope) - alpha, 0)

    return shrink


def _spreads(X: pd.DataFrame, ddof: int = 0) -> Floats:
    return X[["x1", "x2"]].std(ddof=ddof).to_numpy()


@lesson.exercise(
    "13-own-units",
    praise="Both are a little nearer zero than the true 7 and −8. That is the bias which the "
    "lasso accepted in return for dropping most of the noise.",
    hints=[
        "A standardised slope is the change in y for one standard deviation of the column. How "
        "many standard deviations make one unit?",
        "`lasso[0].scale_` holds the standard deviations, in the same order as `lasso[-1].coef_`. "
        "`x1` and `x2` come first.",
    ],
    mistakes=[
        Mistake(
            "still-standardised",
            "Those are the slopes for one standard deviation. Convert them to one unit.",
            lambda right, X: tuple(right * _spreads(X)),
        ),
        Mistake(
            "multiplied",
            "That multiplies by the standard deviation. The scaler divided the column by it, so "
            "divide the slope by it too.",
            lambda right, X: tuple(right * _spreads(X) ** 2),
            also=[lambda right, X: tuple(right * _spreads(X) * _spreads(X, ddof=1))],
        ),
        Mistake(
            "by-variance",
            "That divides by the variance. The scaler used the standard deviation.",
            lambda right, X: tuple(right / _spreads(X)),
            also=[lambda right, X: tuple(right * _spreads(X) / _spreads(X, ddof=1) ** 2)],
        ),
        Mistake(
            "inverse-transform",
            "`inverse_transform` turns standardised rows back into data. A slope converts the "
            "other way, and no mean is added.",
            lambda right, X: tuple(right * _spreads(X) ** 2 + X[["x1", "x2"]].mean()),
        ),
        Mistake(
            "least-squares",
            "Those are least-squares slopes of `x1` and `x2`. Start from the lasso's.",
            lambda data: tuple(LinearRegression().fit(data[["x1", "x2"]], data["y"]).coef_),
            also=[lambda X, data: tuple(LinearRegression().fit(X, data["y"]).coef_[:2])],
        ),
        Mistake(
            "true-slopes",
            "Those are the true slopes. Give the lasso's, with their decimals.",
            lambda: (7.0, -8.0),
        ),
        Mistake(
            "mean-subtracted",
            "That subtracts each column's mean. A shift changes only the intercept.",
            lambda right, X: tuple(np.array(right) - X[["x1", "x2"]].mean() / _spreads(X)),
        ),
        Mistake(
            "divided-by-mean",
            "That divides by each column's mean. Divide by its standard deviation.",
            lambda right, X: tuple(right * _spreads(X) / X[["x1", "x2"]].mean()),
        ),
        Mistake(
            "response-scaled",
            "That also multiplies by the standard deviation of `y`, which was never scaled.",
            lambda right, data: tuple(np.multiply(right, data["y"].std())),
            also=[lambda right, data: tuple(np.multiply(right, data["y"].std(ddof=0)))],
        ),
        Mistake(
            "one-spread",
            "That divides both slopes by the standard deviation of `x1`. Each column has its own.",
            lambda right, X: tuple(right * _spreads(X) / _spreads(X)[0]),
            slight=True,
        ),
        Mistake(
            "counted-from-one",
            "Your slope for `x1` is that of `x2`. `coef_` has no intercept, so `x1` is at "
            "position 0.",
            lambda right: (right[1], 0.0),
            when=lambda answer, right: np.isclose(answer[0], right[1], rtol=2e-3),
        ),
    ],
    also=[lambda right, X: tuple(right * _spreads(X) / _spreads(X, ddof=1))],
    parts=("the slope of x1", "the slope of x2"),
    tolerance=1e-4,
)
def own_units(lasso: Any) -> tuple[float, float]:
    x1_slope, x2_slope = (lasso[-1].coef_ / lasso[0].scale_)[:2]
    return x1_slope, x2_slope


lesson.question(
    "13-which-method",
    "You have 100 patients and 5,000 genes. Biologists expect a handful of the genes to affect "
    "the response strongly, and the rest not at all. Which is likeliest to predict best?",
    Choice(
        "Least squares, since it is the only one with no bias.",
        "It has infinitely many exact fits here. And a low bias is no use with a huge variance.",
    ),
    Choice(
        "Ridge, since it keeps every gene and so loses nothing.",
        "Every useless gene that it keeps adds noise, and quietening them shrinks the real ones.",
    ),
    Choice(
        "Ridge, since the lasso needs more rows than columns.",
        "Both work with more columns than rows, as they did for Oregon.",
    ),
    Choice(
        "The lasso, since it can drop most of the genes.",
        "The truth is expected to be sparse. Were it thousands of small effects, try ridge first.",
        right=True,
    ),
    hints=[
        "Is this more like the simulation, or more like Oregon?",
        "Which method can silence a useless column and leave a strong one nearly whole?",
    ],
)


def _washington(
    covid: pd.DataFrame,
    scored: pd.DataFrame,
    *steps: Any,
    without: tuple[str, ...] = ("WA",),
) -> float:
    """The RMSE of a pipeline with these steps, on every state but those named."""
    states = covid.columns.drop(["date", *without])
    fit = make_pipeline(*steps).fit(covid[states], covid["WA"])
    return rmse(scored["WA"], fit.predict(scored[states]))


def _variant(*, scaled: bool = True, stretch: float = 1, **columns: Any) -> Callable[..., Any]:
    """The answer with a right constant, and a ridge that differs in one way."""

    def answer(right: Any, covid: Any, unseen: Any, oregon_penalties: Floats) -> Any:
        model = RidgeCV(alphas=stretch * oregon_penalties)
        scaler = StandardScaler() if scaled else None
        return _washington(covid, unseen, scaler, model, **columns), right[1]

    return answer


def _constant_error(days: pd.DataFrame, guess: float) -> float:
    return rmse(days["WA"], np.full(len(days), guess))


def _scaled_apart(
    right: Any, covid: pd.DataFrame, unseen: pd.DataFrame, oregon_penalties: Floats
) -> Any:
    seen, new = (
        StandardScaler().fit_transform(days.drop(columns=["date", "WA"]))
        for days in (covid, unseen)
    )
    fit = RidgeCV(alphas=oregon_penalties).fit(seen, covid["WA"])
    return rmse(unseen["WA"], fit.predict(new)), right[1]


@lesson.exercise(
    "13-washington",
    praise="Ridge beats the constant here too, with no change to the recipe.",
    hints=[
        "The predictors are all of `covid`'s columns but `date` and `WA`. `others` will not do: "
        "it has `WA` and lacks `OR`.",
        "Fit `make_pipeline(StandardScaler(), RidgeCV(alphas=oregon_penalties))` to `covid`, and "
        'predict `unseen`. The constant is `covid["WA"].mean()`.',
    ],
    mistakes=[
        Mistake(
            "predicts-itself",
            "`WA` is among its own predictors: `others` was made for Oregon.",
            _variant(without=("OR",)),
        ),
        Mistake(
            "response-kept",
            "`WA` is still among the predictors. Drop it along with `date`.",
            _variant(without=()),
        ),
        Mistake(
            "oregon-left-out",
            "Oregon is missing from the predictors.",
            _variant(without=("OR", "WA")),
        ),
        Mistake(
            "not-scaled",
            "That ridge was given the raw counts. Put a `StandardScaler` before it.",
            _variant(scaled=False),
        ),
        Mistake(
            "training-error",
            "Those are the errors on the training days. Score both on `unseen`.",
            lambda covid, oregon_penalties: (
                _washington(covid, covid, StandardScaler(), RidgeCV(alphas=oregon_penalties)),
                _constant_error(covid, covid["WA"].mean()),
            ),
        ),
        Mistake(
            "test-mean",
            "Ridge's error is right, but that constant is the mean of the unseen days. It must "
            "come from the training days.",
            lambda right, unseen: (right[0], _constant_error(unseen, unseen["WA"].mean())),
        ),
        Mistake(
            "squared",
            "Those are mean squared errors. One step is left.",
            lambda right: (right[0] ** 2, right[1] ** 2),
        ),
        Mistake(
            "fitted-to-unseen",
            "That ridge was fitted to the unseen days. Fit it to `covid`.",
            lambda right, unseen, oregon_penalties: (
                _washington(unseen, unseen, StandardScaler(), RidgeCV(alphas=oregon_penalties)),
                right[1],
            ),
        ),
        Mistake(
            "ridge-training-error",
            "That is ridge's error on the training days. Score it on `unseen`.",
            lambda right, covid, oregon_penalties: (
                _washington(covid, covid, StandardScaler(), RidgeCV(alphas=oregon_penalties)),
                right[1],
            ),
        ),
        Mistake(
            "scaled-apart",
            "The unseen days were standardised by their own means and spreads. Use those of the "
            "training days, as a pipeline does.",
            _scaled_apart,
            slight=True,
        ),
        Mistake(
            "oregons-constant",
            "That constant is Oregon's mean. Use Washington's, and score it on Washington.",
            lambda right, covid, unseen: (right[0], _constant_error(unseen, covid["OR"].mean())),
            also=[
                lambda right, covid, unseen: (
                    right[0],
                    _constant_error(unseen.assign(WA=unseen["OR"]), covid["OR"].mean()),
                )
            ],
        ),
        Mistake(
            "constant-training-error",
            "That is the constant's error on the training days. Score it on `unseen`.",
            lambda right, covid: (right[0], _constant_error(covid, covid["WA"].mean())),
        ),
        Mistake(
            "constant-itself",
            "That is the constant itself. Give the RMSE of guessing it on every unseen day.",
            lambda right, covid: (right[0], covid["WA"].mean()),
        ),
    ],
    also=[
        lambda right, covid, unseen: (right[0], _constant_error(unseen, round(covid["WA"].mean()))),
        _variant(
            stretch=48 / 47
        ),  # The same as standardising with pandas' std, which divides by 47
    ],
    parts=("ridge's error", "the constant's error"),
)
def washington(
    covid: pd.DataFrame, unseen: pd.DataFrame, oregon_penalties: Floats
) -> tuple[float, float]:
    states = covid.columns.drop(["date", "WA"])
    washington_fit = make_pipeline(StandardScaler(), RidgeCV(alphas=oregon_penalties))
    washington_fit.fit(covid[states], covid["WA"])
    washington_ridge = rmse(unseen["WA"], washington_fit.predict(unseen[states]))
    washington_constant = rmse(unseen["WA"], np.full(len(unseen), covid["WA"].mean()))
    return washington_ridge, washington_constant


lesson.written(
    "13-in-words",
    model="Ridge is least squares with a charge for large slopes, so it shrinks every slope and "
    "drops none. Oregon's exact fit had large slopes that cancelled only on the training days, "
    "and since many states report much the same waves, small slopes spread over all of them "
    "predict well. In the simulation two large slopes are real and the rest are noise, so any "
    "penalty strong enough to quieten the noise also spoils the two that matter.",
    points=[
        "Says what ridge does: it shrinks all the slopes, and sets none to zero.",
        "Says that many states each carry some of the same signal, so small slopes lose little.",
        "Says that the simulation's signal is in two large slopes, which shrink with the noise.",
        "Puts the difference down to the data, and does not call either method better in general.",
    ],
)

lesson.question(
    "13-zero-slope",
    "A cross-validated lasso predicts blood pressure. It keeps waist size, and gives body weight "
    "a slope of exactly zero. What does that show about weight?",
    Choice(
        "It is not correlated with blood pressure in these patients.",
        "It may be strongly correlated. If waist size brings the same news, weight can be dropped.",
    ),
    Choice(
        "It added too little here, beside the columns that were kept.",
        "That is all. In another sample, the lasso might keep weight and drop waist size.",
        right=True,
    ),
    Choice(
        "Its slope is not significantly different from zero at the 5% level.",
        "The lasso makes no test. Its penalty was chosen to predict well, and has no such level.",
    ),
    Choice(
        "Losing weight would leave a patient's blood pressure as it is.",
        "No slope here shows what a change would cause, and losing weight changes the waist too.",
    ),
    hints=[
        "Waist size and weight are closely related. Does a model need both?",
        "Think of the states that the lasso kept from one half of the days and not the other.",
    ],
)

PENALTIES = np.array([*(step * 10.0**power for power in range(-3, 5) for step in (1, 3)), 1e5])


def _slopes(columns: Floats, response: Floats) -> dict[str, Floats]:
    """Each method's slopes, by [penalty, column], for centred columns and a centred response."""
    ridge = Ridge(PENALTIES).fit(columns, np.tile(response[:, None], len(PENALTIES))).coef_
    # The lasso's path is straight between its corners, which LARS finds exactly.
    corners, _, path = lars_path(columns, response, method="lasso", alpha_min=PENALTIES[0])
    lasso = [np.interp(PENALTIES, corners[::-1], slopes[::-1]) for slopes in path]
    return {"Ridge": ridge, "Lasso": np.transpose(lasso)}


@lesson.explorer(
    "penalty",
    alt="Two panels. On the left, a bar for each state's slope in the model of Oregon. On the "
    "right, training and test error against the penalty. As the penalty grows the bars shrink, "
    "training error rises, and test error falls to a wide valley before it rises again.",
    controls={
        "alpha": slider("Penalty, α", PENALTIES, start=0.001),
        "method": menu("Method", ["Ridge", "Lasso"]),
    },
)
def penalty(figure: Figure, covid: pd.DataFrame, unseen: pd.DataFrame) -> Draw:
    """Turn up the penalty on the model of Oregon, and watch its slopes and both errors."""
    states, mean = covid.columns.drop(["date", "OR"]), covid["OR"].mean()
    scaler = StandardScaler().fit(covid[states])
    tables = [(scaler.transform(d[states]), d["OR"].to_numpy() - mean) for d in (covid, unseen)]
    slopes = _slopes(*tables[0])
    errors = {
        method: [np.sqrt(np.mean((y - table @ x.T) ** 2, axis=1)) for x, y in tables]
        for method, table in slopes.items()
    }

    bars, curves = figure.subplots(ncols=2)
    bars.axhline(0, color=GREY, linewidth=1)
    bars.set(title="The slopes", xlabel="States, from AK to WY", xlim=(-4, 54), xticks=[])
    bars.set_yscale("symlog", linthresh=100)
    tallest = 2 * max(np.abs(table).max() for table in slopes.values())
    bars.set_yticks([-1000, -100, 0, 100, 1000])
    bars.set(ylabel="Cases per SD (log past 100)", ylim=(-tallest, tallest))
    bars.yaxis.set_major_formatter("{x:,.0f}")

    curves.plot([], [], **TRAIN, label="Training")
    curves.plot([], [], **TEST, label="Test")
    constant = np.sqrt(np.mean(tables[1][1] ** 2))
    curves.axhline(constant, color=INK, linestyle=":", linewidth=1.5, label="Test, for a constant")
    highest = 1.08 * np.max(list(errors.values()))
    curves.set(title="The error so far", xlabel="Penalty, α", xscale="log", xlim=(4e-4, 3e5))
    curves.set(ylabel="RMSE (cases)", ylim=(-0.03 * highest, highest))
    curves.set_xticks([0.01, 1, 100, 10_000], ["0.01", "1", "100", "10,000"])
    curves.yaxis.set_major_formatter("{x:,.0f}")
    curves.minorticks_off()
    figure.legend(loc="outside upper right", ncols=3)

    def draw(alpha: float, method: str) -> str:
        at = int(np.abs(PENALTIES - alpha).argmin())
        now, (train, test) = slopes[method][at], errors[method]
        # One line with gaps draws faster than a bar for each state.
        ends = np.outer(now, [0, 1, np.nan]).ravel()
        bars.plot(np.arange(len(ends)) // 3, ends, color=GREEN, linewidth=3, solid_capstyle="butt")
        for curve, style in ((train, TRAIN), (test, TEST)):
            curves.plot(PENALTIES[: at + 1], curve[: at + 1], **style, marker="o", markevery=[at])
        used = states[np.abs(now) > 1e-9]
        names = f" ({', '.join(used)})" if 0 < len(used) <= 5 else ""
        return (
            f"Training RMSE {train[at]:,.0f}, test RMSE {test[at]:,.0f}. "
            f"States used: {len(used)}{names}"
        )

    return draw
