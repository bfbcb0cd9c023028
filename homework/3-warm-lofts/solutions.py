"""Warm lofts: the solutions, which students never get."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, lasso_path
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib import forward_selection, rmse
from lessons_lib.practice import Choice, Floats, Lesson, Mistake

lesson = Lesson()
Pair = tuple[float, float]
Columns = dict[str, Floats]
CONFOUNDERS = ["age", "area", "kind"]

# What else a student may hold fixed. Later steps go on from whichever gave their slope.
ADJUSTMENTS = {
    "mediator": (
        [*CONFOUNDERS, "roof_loss"],
        "With `roof_loss` held fixed, insulation has no way left to save gas. It is a mediator: "
        "leave it out.",
    ),
    "mediator-alone": (
        ["roof_loss"],
        "`roof_loss` is a mediator, and should be left out. Hold the three confounders fixed.",
    ),
    "age-alone": (["age"], "Age is not the only confounder. Hold area and kind fixed too."),
    "kind-left-out": (
        ["age", "area"],
        "`kind` is a confounder too. A formula can take it as text.",
    ),
    "area-left-out": (["age", "kind"], "`area` affects both insulation and gas. Hold it fixed."),
    "age-left-out": (["area", "kind"], "`age` affects both insulation and gas. Hold it fixed."),
}


@lesson.given
def columns(homes: pd.DataFrame) -> Columns:
    """Each variable as the one or two columns that it brings to a regression."""
    names = ["gas", "insulation", "age", "area", "roof_loss"]
    kinds = homes["kind"].to_numpy()[:, None] == np.array(["semi", "terrace"])
    return {name: homes[name].to_numpy(float) for name in names} | {"kind": kinds.astype(float)}


def design(columns: Columns, names: list[str]) -> Floats:
    return np.column_stack([np.ones(len(columns["gas"])), *(columns[name] for name in names)])


def effect(columns: Columns, held_fixed: list[str]) -> float:
    return np.linalg.lstsq(design(columns, ["insulation", *held_fixed]), columns["gas"])[0][1]


def adjusting_for(names: list[str]) -> Callable[[Pair, Columns], Pair]:
    return lambda right, columns: (right[0], effect(columns, names))


@lesson.given
def facts(homes: pd.DataFrame, survey: list[str]) -> pd.DataFrame:
    """A formula takes time over every column, used or not."""
    return homes.drop(columns=survey)


@lesson.given
def held_fixed(columns: Columns, slopes: Pair) -> list[str]:
    """What the student's own second regression held fixed."""
    choices = [CONFOUNDERS, *(names for names, _ in ADJUSTMENTS.values())]
    return min(choices, key=lambda names: abs(effect(columns, names) - slopes[1]))


@lesson.exercise(
    "two-slopes",
    praise="The sign turns over. Old homes got the most insulation, and burn the most gas anyway.",
    hints=["Hold fixed whatever affects both insulation and gas, and nothing that lies between."],
    parts=("the slope alone", "the whole effect"),
    mistakes=[
        Mistake(name, message, adjusting_for(names))
        for name, (names, message) in ADJUSTMENTS.items()
    ],
)
def slopes(homes: pd.DataFrame, survey: list[str]) -> Pair:
    facts = homes.drop(columns=survey)
    alone, _ = np.polyfit(homes["insulation"], homes["gas"], deg=1)
    held_fixed = ["age", "area", "kind"]  # The confounders, and not the mediator.
    adjusted = smf.ols("gas ~ insulation + " + " + ".join(held_fixed), facts).fit()
    slopes = (alone, adjusted.params["insulation"])
    return slopes


def slope_for_each_kind(columns: Columns, held_fixed: list[str]) -> tuple[float, ...]:
    products = columns | {"products": columns["kind"] * columns["insulation"][:, None]}
    table = design(products, ["insulation", "products", *held_fixed])
    base, *gaps = np.linalg.lstsq(table, columns["gas"])[0][1:4]
    return base, base + gaps[0], base + gaps[1]


def separate_fits(columns: Columns, held_fixed: list[str]) -> tuple[float, ...]:
    kind = columns["kind"] @ [1, 2]
    names = [name for name in held_fixed if name != "kind"]
    return tuple(effect({n: c[kind == k] for n, c in columns.items()}, names) for k in range(3))


@lesson.exercise(
    "by-kind",
    praise="Bungalows, which have the most roof for their size, gain more than terraces.",
    hints=["Use `insulation * kind`. Each interaction is a gap from the baseline kind's slope."],
    parts=("the bungalows' slope", "the semis' slope", "the terraces' slope"),
    tolerance=1e-5,
    mistakes=[
        Mistake(
            "gaps",
            "The last two are gaps from the bungalows' slope. Add that slope to each.",
            lambda right: (right[0], right[1] - right[0], right[2] - right[0]),
        ),
        Mistake(
            "separate-fits",
            "Those come from three separate regressions, in which the other slopes vary with the "
            "kind too. Fit one model, with one interaction.",
            separate_fits,
        ),
        Mistake(
            "confounders-dropped",
            "That model has only insulation and kind. Keep the rest of your regression.",
            lambda columns: slope_for_each_kind(columns, ["kind"]),
        ),
        Mistake(
            "kind-dropped",
            "That model has the products without `kind` itself, so the three lines must meet at "
            "zero insulation. `*` keeps both parts.",
            lambda columns, held_fixed: slope_for_each_kind(
                columns, [name for name in held_fixed if name != "kind"]
            ),
        ),
    ],
)
def kind_slopes(facts: pd.DataFrame, held_fixed: list[str]) -> tuple[float, ...]:
    crossed = smf.ols("gas ~ insulation * kind + " + " + ".join(held_fixed), facts).fit().params
    base = crossed["insulation"]
    gaps = crossed["insulation:kind[T.semi]"], crossed["insulation:kind[T.terrace]"]
    kind_slopes = (base, base + gaps[0], base + gaps[1])
    return kind_slopes


def vif(columns: Columns, name: str, rest: list[str]) -> float:
    x = columns[name]
    return len(x) * x.var() / np.linalg.lstsq(design(columns, rest), x)[1][0]


@lesson.exercise(
    "overlap",
    praise="The other three account for much of insulation, which leaves less to measure it by.",
    hints=["Regress `insulation` on the other three predictors, and take 1 / (1 − R²)."],
    mistakes=[
        Mistake(
            "r-squared",
            "That is the R² of insulation on the others. The VIF is 1 / (1 − R²).",
            lambda right: 1 - 1 / right,
        ),
        Mistake(
            "response-used",
            "That uses the R² of the model of `gas`. The response plays no part in a VIF.",
            lambda columns: vif(columns, "gas", ["insulation", "age", "area", "roof_loss"]),
        ),
        Mistake(
            "kind-included",
            "That has `kind` among the other predictors. The colleague's model does not.",
            lambda columns: vif(columns, "insulation", [*CONFOUNDERS, "roof_loss"]),
        ),
        Mistake(
            "one-other",
            "That uses `roof_loss` alone. Regress insulation on all three of the others.",
            lambda columns: vif(columns, "insulation", ["roof_loss"]),
        ),
    ],
)
def insulation_vif(homes: pd.DataFrame) -> float:
    rest = sm.add_constant(homes[["age", "area", "roof_loss"]].to_numpy())
    insulation_vif = 1 / (1 - sm.OLS(homes["insulation"].to_numpy(), rest).fit().rsquared)
    return float(insulation_vif)


lesson.question(
    "held-fixed",
    "A hospital finds that a drug, given at random, shortens stays. An analyst adds each patient's "
    "temperature on the day after the drug to the regression. R² rises, and the drug's coefficient "
    "falls to nearly zero. Which reading fits all of that?",
    Choice(
        "Temperature is a confounder, and the drug does not work.",
        "A confounder would have to affect who got the drug. Chance alone decided that.",
    ),
    Choice(
        "The drug works, and mostly by way of lowering the temperature.",
        "The new coefficient compares patients whose temperatures ended up alike. That shuts the "
        "route by which the drug acts.",
        right=True,
    ),
    Choice(
        "The first result was luck, since the model with the higher R² is the truer one.",
        "R² says how well a model fits. It cannot say which coefficient is an effect.",
    ),
    Choice(
        "The two predictors are collinear, which biases a coefficient towards zero.",
        "Collinearity widens an interval, and adds no bias. The coefficient moved because it now "
        "answers another question.",
    ),
)


def weighted_slopes(columns: Columns, held_fixed: list[str], weights: Floats) -> Floats:
    """The slope of insulation for each row of weights."""
    table = design(columns, ["insulation", *held_fixed])
    weighted = table.T * weights[:, None, :]
    return np.linalg.solve(weighted @ table, weighted @ columns["gas"][:, None])[:, 1, 0]


@lesson.given
def counts(resamples: Any) -> Floats:
    """How often each home is in each resample."""
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in resamples], float)


@lesson.exercise(
    "bootstrap",
    praise="They centre on your own estimate, and their spread is its standard error.",
    hints=["`homes.iloc[rows]` is one resample. Fit your regression to it, and keep one slope."],
    mistakes=[
        Mistake(
            "unadjusted",
            "Those are slopes of insulation alone. Refit the regression that holds the others "
            "fixed.",
            lambda columns, counts: weighted_slopes(columns, [], counts),
        ),
        Mistake(
            "repeats-dropped",
            "A home that was drawn twice was used only once. `iloc` keeps the repeats, and `isin` "
            "does not.",
            lambda columns, held_fixed, counts: weighted_slopes(columns, held_fixed, counts > 0),
        ),
        Mistake(
            "response-alone",
            "Only `gas` was resampled, which breaks its link with the predictors. A home's values "
            "must travel together.",
            lambda columns, held_fixed, resamples: effect(
                columns | {"gas": columns["gas"][resamples].T}, held_fixed
            ),
        ),
        Mistake(
            "never-resampled",
            "Every fit used `homes` itself, so all the slopes are the same.",
            lambda columns, held_fixed, right: np.full(len(right), effect(columns, held_fixed)),
        ),
    ],
)
def boot_slopes(homes: pd.DataFrame, held_fixed: list[str], resamples: Any) -> Floats:
    # A formula for each resample gives the same slopes, more slowly.
    table = pd.get_dummies(homes[["insulation", *held_fixed]], drop_first=True, dtype=float)
    A, gas = np.column_stack([table, np.ones(len(homes))]), homes["gas"].to_numpy()
    boot_slopes = np.array([np.linalg.lstsq(A[rows], gas[rows])[0][0] for rows in resamples])
    return boot_slopes


def limits(boot_slopes: Floats, tail: float) -> Pair:
    return tuple(np.quantile(-15 * boot_slopes, [tail, 1 - tail]))


@lesson.exercise(
    "saving",
    praise="The whole interval is above zero. It allows for luck, not for a missed confounder.",
    hints=["Turn each slope into a saving for 15 cm. Then cut off 5% of them at each end."],
    parts=("the lower limit", "the upper limit"),
    # Sorting, and counting ten in from each end, in any of the usual ways.
    also=[
        lambda boot_slopes: tuple(np.sort(-15 * boot_slopes)[[9, 189]]),
        lambda boot_slopes: tuple(np.sort(-15 * boot_slopes)[[10, 190]]),
        lambda boot_slopes: tuple(np.sort(-15 * boot_slopes)[[9, 190]]),
        lambda boot_slopes: tuple(np.sort(-15 * boot_slopes)[[10, 189]]),
    ],
    mistakes=[
        Mistake(
            "ninety-five",
            "That is a 95% interval. For 90%, cut off 5% at each end.",
            lambda boot_slopes: limits(boot_slopes, 0.025),
        ),
        Mistake(
            "ten-percent-a-tail",
            "That cuts off 10% at each end, and so is an 80% interval.",
            lambda boot_slopes: limits(boot_slopes, 0.1),
        ),
        Mistake(
            "change-not-saving",
            "Those limits are for the change in gas, which is negative. A saving is its opposite.",
            lambda right: (-right[1], -right[0]),
        ),
        Mistake(
            "one-centimetre",
            "That is the saving for one centimetre. The top-up is 15.",
            lambda right: (right[0] / 15, right[1] / 15),
        ),
        Mistake(
            "percent-for-share",
            "`np.percentile` takes percentages, so 0.05 and 0.95 are both at the very bottom. Use "
            "5 and 95, or `np.quantile`.",
            lambda boot_slopes: tuple(np.percentile(-15 * boot_slopes, [0.05, 0.95])),
        ),
    ],
)
def saving(boot_slopes: Floats) -> Pair:
    saving = tuple(np.quantile(-15 * boot_slopes, [0.05, 0.95]))
    return saving


FIRST, LAST = slice(0, 120), slice(120, 240)


@lesson.given
def answers(homes: pd.DataFrame, survey: list[str]) -> Floats:
    return homes[survey].to_numpy()


@lesson.given
def gas(homes: pd.DataFrame) -> Floats:
    return homes["gas"].to_numpy()


def searched(answers: Floats, gas: Floats, choose_on: slice, test_on: slice) -> Any:
    chosen = forward_selection(answers[choose_on], gas[choose_on], 5)
    return sm.OLS(gas[test_on], sm.add_constant(answers[test_on, chosen])).fit()


@lesson.exercise(
    "search",
    praise="The first p-value is small because the columns were picked to make it so. Only the "
    "second is a fair test.",
    hints=["Select once, on the first 120 rows. Fit the same five columns afresh to each half."],
    parts=("the p-value on the first rows", "the p-value on the last rows"),
    mistakes=[
        Mistake(
            "chosen-again",
            "The last rows chose five columns of their own, so their test is spoilt too. Carry "
            "over the first rows' choice.",
            lambda right, answers, gas: (right[0], searched(answers, gas, LAST, LAST).f_pvalue),
        ),
        Mistake(
            "chosen-on-all",
            "The columns were chosen on all 240 homes, so both halves had a say.",
            lambda answers, gas: tuple(
                searched(answers, gas, slice(None), half).f_pvalue for half in (FIRST, LAST)
            ),
        ),
        Mistake(
            "f-statistic",
            "Those are the F statistics. Their p-values are in `f_pvalue`.",
            lambda answers, gas: tuple(
                searched(answers, gas, FIRST, half).fvalue for half in (FIRST, LAST)
            ),
        ),
    ],
)
def overall_p(homes: pd.DataFrame, survey: list[str]) -> Pair:
    answers, gas = homes[survey].to_numpy(), homes["gas"].to_numpy()
    chosen = forward_selection(answers[:120], gas[:120], 5)
    overall_p = tuple(
        sm.OLS(gas[half], sm.add_constant(answers[half, chosen])).fit().f_pvalue
        for half in (slice(0, 120), slice(120, 240))
    )
    return overall_p


lesson.question(
    "false-alarms",
    "Each of 200 analysts has a different table, with 100 predictors of pure noise. Each picks "
    "the best five on one half of the rows, and makes one F test of those five on the other half. "
    "About how many will get p below 0.05?",
    Choice(
        "None",
        "Splitting makes the test fair, and a fair test still gives false alarms at its own rate.",
    ),
    Choice(
        "10",
        "The other half had no say in the choice, so each test has its usual 5% chance.",
        right=True,
    ),
    Choice(
        "45",
        "That is about how many would find at least one of five separate tests significant. Each "
        "analyst makes a single test.",
    ),
    Choice(
        "Nearly all 200",
        "That would happen on the half that chose the columns. Their luck does not carry over.",
    ),
)


def fold_misses(
    table: Floats, gas: Floats, folds: Any, penalties: list[int], *, scale: bool
) -> Floats:
    """The RMSE for each fold and penalty, of a lasso that may scale inside each round."""
    errors = []
    for k in np.unique(folds):
        seen = folds != k
        Z = (table - table[seen].mean(axis=0)) / (table[seen].std(axis=0) if scale else 1)
        y = gas - gas[seen].mean()
        slopes = lasso_path(Z[seen], y[seen], alphas=penalties, tol=1e-9, max_iter=100_000)[1]
        misses = y[~seen, None] - Z[~seen] @ slopes[:, ::-1]  # The path starts at the largest.
        errors.append(np.sqrt(np.mean(misses**2, axis=0)))
    return np.array(errors)


@lesson.given
def errors_by_fold(X: pd.DataFrame, gas: Floats, folds: Any, penalties: list[int]) -> Floats:
    return fold_misses(X.to_numpy(float), gas, folds, penalties, scale=True)


@lesson.given
def errors_unscaled(X: pd.DataFrame, gas: Floats, folds: Any, penalties: list[int]) -> Floats:
    return fold_misses(X.to_numpy(float), gas, folds, penalties, scale=False)


@lesson.given
def errors_scaled_once(X: pd.DataFrame, gas: Floats, folds: Any, penalties: list[int]) -> Floats:
    table = X.to_numpy(float)
    return fold_misses(table / table.std(axis=0), gas, folds, penalties, scale=False)


@lesson.exercise(
    "tune",
    praise="A small penalty lets the questionnaire in, and a large one holds back the rest too.",
    hints=[
        "Give `GridSearchCV` the pipeline, `cv=PredefinedSplit(folds)` and "
        '`scoring="neg_root_mean_squared_error"`. Then read `mean_test_score` in `cv_results_`.'
    ],
    tolerance=1e-4,  # For a lasso that stops at its default precision.
    mistakes=[
        Mistake(
            "scores",
            "Those are scikit-learn's scores, which are errors with a minus sign. Turn it back.",
            lambda right: -np.array(right),
        ),
        Mistake(
            "unscaled",
            "The columns were not standardised, so each slope's charge depends on its units.",
            lambda errors_unscaled: errors_unscaled.mean(axis=0),
        ),
        Mistake(
            "scaled-once",
            "The scaler saw all the homes before the folds were dealt. Put it in the pipeline that "
            "each round fits.",
            lambda errors_scaled_once: errors_scaled_once.mean(axis=0),
        ),
        Mistake(
            "pooled",
            "Those average the squared errors and then take a root. Average the four RMSEs.",
            lambda errors_by_fold: np.sqrt(np.mean(errors_by_fold**2, axis=0)),
        ),
        Mistake(
            "r-squared",
            "Those are values of R², which is how scikit-learn scores unless told otherwise.",
            lambda errors_by_fold, gas, folds: np.mean(
                [1 - errors_by_fold[k - 1] ** 2 / gas[folds == k].var() for k in range(1, 5)], 0
            ),
        ),
    ],
)
def cv_errors(
    homes: pd.DataFrame, X: pd.DataFrame, folds: Any, penalties: list[int], precise: Any
) -> Floats:
    # GridSearchCV on the pipeline, with cv=PredefinedSplit(folds), runs this same loop.
    table, gas, rounds = X.to_numpy(float), homes["gas"].to_numpy(), []
    for k in range(1, 5):
        seen, unseen = folds != k, folds == k
        Z = (table - table[seen].mean(axis=0)) / table[seen].std(axis=0)
        fits = [Lasso(alpha, **precise).fit(Z[seen], gas[seen]) for alpha in penalties]
        rounds.append([rmse(gas[unseen], fit.predict(Z[unseen])) for fit in fits])
    cv_errors = np.mean(rounds, axis=0)
    return cv_errors


def fitted(table: pd.DataFrame, gas: Floats, alpha: float, *, scale: bool = True) -> Any:
    steps = StandardScaler(with_std=scale), Lasso(alpha, tol=1e-9, max_iter=100_000)
    return make_pipeline(*steps).fit(table.to_numpy(float), gas)


@lesson.given
def mistaken_models(
    X: pd.DataFrame,
    X_others: pd.DataFrame,
    gas: Floats,
    others: pd.DataFrame,
    penalties: list[int],
    cv_errors: Floats,
) -> dict[str, Any]:
    best, worst = penalties[np.argmin(cv_errors)], penalties[np.argmax(cv_errors)]
    return {
        "unscaled": fitted(X, gas, best, scale=False),
        "worst-penalty": fitted(X, gas, worst),
        "default-penalty": fitted(X, gas, 1),
        "fitted-to-others": fitted(X_others, others["gas"].to_numpy(), best),
    }


def predicted_by(name: str) -> Callable[[dict[str, Any], pd.DataFrame], Floats]:
    return lambda mistaken_models, X_others: mistaken_models[name].predict(X_others.to_numpy(float))


def as_tuned(
    predictions: Floats,
    X: pd.DataFrame,
    X_others: pd.DataFrame,
    gas: Floats,
    folds: Any,
    penalties: list[int],
    cv_errors: Floats,
) -> Floats:
    """A student who lost the tuning's points for want of a scaler does not lose these too."""
    unscaled = fold_misses(X.to_numpy(float), gas, folds, penalties[-1:], scale=False).mean()
    if not np.isclose(unscaled, cv_errors[-1], rtol=1e-3):
        return predictions
    best = penalties[np.argmin(cv_errors)]
    return fitted(X, gas, best, scale=False).predict(X_others.to_numpy(float))


@lesson.exercise(
    "predict",
    praise="The lasso has set most of the questionnaire's slopes to zero, without being told to.",
    hints=["Take the penalty with the lowest error. Fit to `X`, and predict `X_others`."],
    tolerance=1e-4,
    also=[as_tuned],
    mistakes=[
        Mistake(
            "unscaled",
            "That lasso has no scaler before it. The penalty was tuned for standardised columns.",
            predicted_by("unscaled"),
        ),
        Mistake(
            "worst-penalty",
            "That penalty has the highest error. Take the lowest.",
            predicted_by("worst-penalty"),
        ),
        Mistake(
            "default-penalty",
            "That lasso has the default penalty of 1. Give it the one that you chose.",
            predicted_by("default-penalty"),
        ),
        Mistake(
            "fitted-to-others",
            "The model was fitted to `others`, which then cannot test it. Fit it to `homes`.",
            predicted_by("fitted-to-others"),
        ),
    ],
)
def predictions(
    homes: pd.DataFrame,
    X: pd.DataFrame,
    X_others: pd.DataFrame,
    penalties: list[int],
    precise: Any,
    cv_errors: Floats,
) -> Floats:
    best = penalties[np.argmin(cv_errors)]
    model = make_pipeline(StandardScaler(), Lasso(best, **precise))
    predictions = model.fit(X.to_numpy(float), homes["gas"]).predict(X_others.to_numpy(float))
    return predictions


lesson.question(
    "more-homes",
    "A lasso has a training RMSE of 920 and a cross-validated RMSE of 980. Boosted trees have "
    "300 and 1,150, on the same folds. You may get ten times as many rows. What is the fair "
    "forecast?",
    Choice(
        "Both errors will fall by about the same share.",
        "What more rows can gain depends on the gap between the two errors, and these gaps differ.",
    ),
    Choice(
        "The trees' cross-validated error will come down to about 300.",
        "Their training error will rise as rows are added. The two errors meet somewhere between.",
    ),
    Choice(
        "The lasso will gain more, since it is already the better model.",
        "Its two errors have nearly met, so it has about 60 left to gain at the most.",
    ),
    Choice(
        "The lasso will gain little, and the trees may or may not overtake it.",
        "The gap is about the most that more rows can gain. The trees have room, but nothing says "
        "where in it they will settle.",
        right=True,
    ),
)


class Linear:
    """The lasso that made some predictions. They are linear in the columns, which recovers it."""

    def __init__(self, table: Floats, predictions: Floats) -> None:
        solved = np.linalg.lstsq(np.column_stack([table, np.ones(len(table))]), predictions)[0]
        self.slopes, self.intercept = solved[:-1], solved[-1]

    def predict(self, table: Floats) -> Floats:
        return table @ self.slopes + self.intercept


@lesson.given
def model(X_others: pd.DataFrame, predictions: Floats) -> Linear:
    """The student's own model, so that a slip in fitting it is followed through."""
    return Linear(X_others.to_numpy(float), predictions)


@lesson.given
def spoilt_errors(others: pd.DataFrame, X_others: pd.DataFrame, model: Linear, order: Any) -> Any:
    """The RMSE with no column shuffled, and then as each joins those shuffled before it."""
    table = X_others.to_numpy(float, copy=True)
    errors = [rmse(others["gas"], model.predict(table))]
    for j in X_others.columns.get_indexer(["roof_loss", "age", "insulation"]):
        table[:, j] = table[order, j]
        errors.append(rmse(others["gas"], model.predict(table)))
    return np.array(errors)


@lesson.exercise(
    "importance",
    praise="The model hardly needs insulation, because `roof_loss` already tells it what "
    "insulation did.",
    hints=["For each column, start from a fresh copy of `X_others`, and do not refit the model."],
    tolerance=1e-4,
    mistakes=[
        Mistake(
            "labels-matched",
            "Nothing was shuffled: given a Series, pandas matches the row labels and puts every "
            "value back. Use `.to_numpy()[order]`.",
            lambda: np.zeros(3),
        ),
        Mistake(
            "not-put-back",
            "Each column stayed shuffled while the next was tried. Start from a fresh copy.",
            lambda spoilt_errors: spoilt_errors[1:] - spoilt_errors[0],
        ),
        Mistake(
            "errors-not-rises",
            "Those are the errors after shuffling. Take off the error from before.",
            lambda right, spoilt_errors: right + spoilt_errors[0],
        ),
        Mistake(
            "squared-errors",
            "Those are rises in the mean squared error. Take each root before you subtract.",
            lambda right, spoilt_errors: (right + spoilt_errors[0]) ** 2 - spoilt_errors[0] ** 2,
        ),
    ],
)
def rises(others: pd.DataFrame, X_others: pd.DataFrame, model: Any, order: Any) -> list[float]:
    table, rises = X_others.to_numpy(float), []
    before = rmse(others["gas"], model.predict(table))
    for j in X_others.columns.get_indexer(["roof_loss", "age", "insulation"]):
        spoilt = table.copy()
        spoilt[:, j] = table[order, j]
        rises.append(rmse(others["gas"], model.predict(spoilt)) - before)
    return rises


@lesson.given
def misses(others: pd.DataFrame, predictions: Floats) -> Floats:
    return others["gas"].to_numpy() - predictions


@lesson.exercise(
    "margin",
    praise="On average, at least 80% of homes like these lie within that of their prediction.",
    hints=["Sort the sizes of the 120 misses. Take the one at place 0.8 × 121, rounded up."],
    mistakes=[
        Mistake(
            "one-too-far",
            "That is the miss at place 98. Python counts from 0, so place 97 has the index 96.",
            lambda misses: np.sort(np.abs(misses[:120]))[97],
        ),
        Mistake(
            "one-too-few",
            "That is the miss at place 96. The place is 0.8 × (n + 1), rounded up.",
            lambda misses: np.sort(np.abs(misses[:120]))[95],
        ),
        Mistake(
            "plain-quantile",
            "That is the plain 80% quantile, which falls a little short. Take the miss at place "
            "0.8 × (n + 1), rounded up.",
            lambda misses: np.quantile(np.abs(misses[:120]), 0.8),
        ),
        Mistake(
            "signs-kept",
            "The misses kept their signs. Sort their sizes.",
            lambda misses: np.sort(misses[:120])[96],
        ),
    ],
)
def margin(others: pd.DataFrame, predictions: Floats) -> float:
    sizes = np.abs(others["gas"].to_numpy() - predictions)[:120]
    place = int(np.ceil(0.8 * (len(sizes) + 1)))
    margin = np.sort(sizes)[place - 1]
    return float(margin)


@lesson.given
def groups(others: pd.DataFrame) -> Any:
    area = others["area"].to_numpy()[120:]
    return np.array([area < 80, area > 120])


@lesson.exercise(
    "coverage",
    praise="The 80% is an average over all homes. Small ones get more than that, and large ones "
    "less.",
    hints=["A home is covered if the size of its miss is at most `margin`. Average that by group."],
    parts=("the share of small homes", "the share of large homes"),
    mistakes=[
        Mistake(
            "share-missed",
            "Those are the shares outside the interval.",
            lambda right: (1 - right[0], 1 - right[1]),
        ),
        Mistake(
            "share-of-all",
            "Those are shares of all 280 homes. Divide by the number in each group.",
            lambda right, groups: tuple(right * groups.mean(axis=1)),
        ),
        Mistake(
            "signs-kept",
            "A home that burns far less than predicted was counted as covered. Compare the size "
            "of its miss with the margin.",
            lambda misses, margin, groups: tuple(
                np.mean(misses[120:][g] <= margin) for g in groups
            ),
        ),
    ],
)
def covered(others: pd.DataFrame, predictions: Floats, margin: float) -> Pair:
    inside = (np.abs(others["gas"].to_numpy() - predictions) <= margin)[120:]
    area = others["area"].to_numpy()[120:]
    covered = (inside[area < 80].mean(), inside[area > 120].mean())
    return covered


lesson.question(
    "fair-range",
    "An 80% split conformal interval for gas use has one margin for all. It covers 80% of new "
    "homes, but only 60% of the large ones, whose use varies more. Which change would promise 80% "
    "for large homes too?",
    Choice(
        "Find the one margin from ten times as many calibration homes.",
        "That steadies the margin, but it is still the one that suits the mixture of homes.",
    ),
    Choice(
        "Refit the model with a smaller penalty, and find the one margin again.",
        "No fit can remove the extra scatter of large homes, and one margin still serves all.",
    ),
    Choice(
        "Find a margin for large homes from the large calibration homes alone.",
        "A new large home is exchangeable with those, so the usual argument holds within the "
        "group.",
        right=True,
    ),
    Choice(
        "Find a margin for large homes from the large training homes alone.",
        "Training misses tend to be too small, since the fit has seen those homes.",
    ),
)

lesson.written(
    "to-the-board",
    model="(Your own numbers will differ.) "
    "Homes with more insulation burn more gas because the oldest homes were given the most. "
    "Among homes of the same age, area and kind, the slope is negative. The lasso hardly uses "
    "insulation because it has the camera's score, which is the very thing that insulation lowers: "
    "importance shows what a model leans on, and not what would happen if we acted. I estimate "
    "that 15 cm more would save about 1,800 kWh a year in an average home, and my 90% "
    "interval is well clear of zero. That takes on trust that the surveyor has named every "
    "confounder, and that each further centimetre saves as much as the last.",
    points=[
        "The upward slope comes from confounding, chiefly by age, and turns over once adjusted.",
        "Insulation's low importance is because the model has its mediator. It is not an effect.",
        "Quotes the student's own saving or its interval, in kWh, from the adjusted regression.",
        "Names an assumption: no confounder missed, or a straight line for deeper insulation.",
    ],
)
