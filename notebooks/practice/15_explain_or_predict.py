"""Practice for notebook 15: tests after a search, importance, and conformal intervals."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy.special import stdtr
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import permutation_importance

from lessons_lib import RRandom, forward_selection, load_bikes, rmse
from lessons_lib.figures.style import INK, TEST, TRAIN
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, slider

from .shared import remembered

lesson = Lesson(
    adverts=load_bikes,
    predictors=lambda: ["log_km_driven", "age", "enfield"],
    response=lambda: "log_selling_price",
    first=lambda: slice(0, 50),
    second=lambda: slice(50, 100),
    prices=lambda bikes: bikes["log_selling_price"].iloc[:100],
    noise=lambda: pd.DataFrame(RRandom(12).normal(size=(100, 300))).add_prefix("z"),
    train=lambda bikes: bikes[:500],
    calibration=lambda bikes: bikes[500:750],
    test=lambda bikes: bikes[750:],
    order=lambda test: RRandom(3).permutation(len(test)),
)


@lesson.given
def bikes(adverts: pd.DataFrame) -> pd.DataFrame:
    unique = adverts.drop_duplicates()
    is_enfield = unique["name"].str.startswith("Royal Enfield")
    marked = unique.assign(age=2020 - unique["year"], enfield=is_enfield.astype(int))
    return marked.iloc[RRandom(15).permutation(len(marked))].reset_index(drop=True)


def regress(X: pd.DataFrame, y: Any) -> Any:
    return sm.OLS(y, sm.add_constant(X)).fit()


@lesson.given
def shuffles(prices: pd.Series) -> list[Floats]:
    shuffler = RRandom(7)
    return [shuffler.permutation(prices) for _ in range(19)]


def _searched(noise: pd.DataFrame, y: Any) -> pd.DataFrame:
    """The ten columns that forward selection picks."""
    return noise[forward_selection(noise, y, 10)]


def _without_new_search(noise: pd.DataFrame, prices: pd.Series, shuffles: list[Floats]) -> Floats:
    columns = _searched(noise, prices)
    return np.array([regress(columns, shuffled).rsquared for shuffled in shuffles])


@lesson.exercise(
    "15-search-in-nothing",
    praise="Set these beside `searched.rsquared`. A search fits about as well when the prices are "
    "shuffled, so our impressive R² is no evidence of anything.",
    hints=[
        "Each shuffled copy needs a search of its own, and then a fit of its own.",
        "In a loop over `shuffles`, pass the copy to `forward_selection(noise, ..., 10)`. "
        "Give those columns and the same copy to `regress`, and keep its `.rsquared`.",
    ],
    mistakes=[
        Mistake(
            "no-new-search",
            "Those fits all use the columns that were chosen for the real prices. "
            "Repeat the search for each shuffled copy.",
            _without_new_search,
        ),
        Mistake(
            "fitted-real-prices",
            "You search with each shuffled copy, but then fit the real prices. Fit that copy.",
            lambda noise, shuffles, prices: np.array(
                [regress(_searched(noise, shuffled), prices).rsquared for shuffled in shuffles]
            ),
        ),
        Mistake(
            "adjusted",
            "Those are adjusted R². Give the plain `.rsquared`.",
            lambda right: 1 - (1 - right) * 99 / 89,
        ),
        Mistake(
            "no-intercept",
            "Those fits have no intercept, so their R² is measured from zero. Use `regress`.",
            lambda noise, shuffles: np.array(
                [sm.OLS(y, _searched(noise, y)).fit().rsquared for y in shuffles]
            ),
        ),
        Mistake(
            "no-search",
            "Those fits use the first ten columns. Let forward selection pick them.",
            lambda noise, shuffles: np.array(
                [regress(noise.iloc[:, :10], y).rsquared for y in shuffles]
            ),
        ),
        Mistake(
            "all-columns",
            "Each R² is 1, as when every column is fitted. Fit only the ten that are picked.",
            lambda right: np.ones_like(right),
        ),
        Mistake(
            "one-response",
            "Every value is the same. Does each round use its own shuffled copy?",
            lambda right: np.full_like(right, right[0]),
            when=lambda answer: np.ptp(answer) < 1e-9,
        ),
        Mistake(
            "p-values",
            "Those look like p-values. Keep each fit's `.rsquared`.",
            lambda right: right * 1e-6,
            when=lambda answer: answer.max() < 1e-4,
        ),
    ],
    also=[lambda right: np.sort(right)],
)
def search_in_nothing(noise: pd.DataFrame, shuffles: list[Floats]) -> Floats:
    chance_r_squared = []
    for shuffled in shuffles:
        winners = forward_selection(noise, shuffled, 10)
        chance_r_squared.append(regress(noise[winners], shuffled).rsquared)
    return np.array(chance_r_squared)


def _tested(noise: pd.DataFrame, prices: pd.Series, choose: slice, test: slice) -> Any:
    """The fit to the `test` rows, of the ten columns that the `choose` rows pick."""
    columns = forward_selection(noise[choose], prices[choose], 10)
    return regress(noise[columns][test], prices[test])


@lesson.exercise(
    "15-swap-the-halves",
    praise="Either half can do the choosing, provided that the other does the testing. "
    "But decide which beforehand: reporting the better of the two would be a search too.",
    hints=[
        "Only `second` goes into `forward_selection`, and only `first` into `regress`.",
        "`noise[second]` and `prices[second]` are one half's rows. A fit keeps its overall "
        "p-value in `.f_pvalue`.",
    ],
    mistakes=[
        Mistake(
            "not-swapped",
            "That chooses on the first half and tests on the second, as the lesson did.",
            lambda noise, prices, first, second: _tested(noise, prices, first, second).f_pvalue,
        ),
        Mistake(
            "same-rows",
            "So tiny a p-value is not from a fair test. "
            "Did the same rows choose the columns and test them, or is the intercept missing?",
            lambda noise, prices, second: _tested(noise, prices, second, second).f_pvalue,
        ),
        Mistake(
            "tested-on-all",
            "That tests on all the rows, and half of them chose the columns.",
            lambda noise, prices, second: _tested(noise, prices, second, slice(None)).f_pvalue,
        ),
        Mistake(
            "chosen-on-all",
            "Those columns were chosen on all the rows, so the first half had a say.",
            lambda noise, prices, first: _tested(noise, prices, slice(None), first).f_pvalue,
        ),
        Mistake(
            "f-statistic",
            "That is the F statistic. Its p-value is `.f_pvalue`.",
            lambda noise, prices, first, second: _tested(noise, prices, second, first).fvalue,
        ),
        Mistake(
            "r-squared",
            "That is R². Give the overall p-value, `.f_pvalue`.",
            lambda noise, prices, first, second: _tested(noise, prices, second, first).rsquared,
        ),
        Mistake(
            "one-slope",
            "That is the smallest of the slopes' own p-values. The overall one is `.f_pvalue`.",
            lambda noise, prices, first, second: (
                _tested(noise, prices, second, first).pvalues.drop("const").min()
            ),
        ),
    ],
)
def swap_the_halves(noise: pd.DataFrame, prices: pd.Series, first: slice, second: slice) -> float:
    winners = forward_selection(noise[second], prices[second], 10)
    swapped_p = regress(noise[winners][first], prices[first]).f_pvalue
    return float(swapped_p)


STUDIES, ROWS, MOST_KEPT = 30, 100, 10
CANDIDATES = (10, 20, 50, 100, 200, 500)
SMALLEST_P = 1e-6


def _p_values(X: Floats, y: Floats) -> Floats:
    """The slopes' p-values in many regressions at once. X is [study, row, column]."""
    X, y = X - X.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    inverse = np.linalg.inv(X.mT @ X)
    slopes = inverse @ (X.mT @ y[..., None])
    df = X.shape[1] - X.shape[2] - 1
    scale = ((y - (X @ slopes)[..., 0]) ** 2).sum(axis=1, keepdims=True) / df
    t = slopes[..., 0] / np.sqrt(scale * inverse.diagonal(axis1=1, axis2=2))
    return np.asarray(2 * stdtr(df, -np.abs(t)))


@lesson.explorer(
    "wider-search",
    alt="Two panels. On the left, the p-values of the noise columns that each of thirty studies "
    "kept: mostly below 0.05 on the rows that chose them, and mostly above it on other rows. On "
    "the right, as more candidates are searched, the share that is significant climbs towards "
    "100% on the rows that chose, and stays near 5% on other rows.",
    controls={
        "candidates": slider("Candidates searched", CANDIDATES, start=100),
        "kept": slider("Columns kept", (1, 2, 5, MOST_KEPT), start=MOST_KEPT),
    },
)
def wider_search(figure: Figure) -> Draw:
    # The studies share their columns, and each has a response of its own.
    rng = RRandom(2)
    X = rng.normal(size=(2, ROWS, max(CANDIDATES)))
    y = rng.normal(size=(2, STUDIES, ROWS))
    paths = {
        m: np.array([forward_selection(X[0, :, :m], one, MOST_KEPT) for one in y[0]])
        for m in CANDIDATES
    }

    @cache
    def tests(m: int, kept: int) -> Floats:
        """p-values by [the rows that chose or the others, study, column]."""
        columns = paths[m][:, :kept]
        return np.array([_p_values(X[half][:, columns].swapaxes(0, 1), y[half]) for half in (0, 1)])

    dots, shares = figure.subplots(ncols=2)
    dots.set(title="Each kept column", xlabel="p-value", ylabel=f"{STUDIES} studies")
    dots.set(xlim=(np.log10(SMALLEST_P) - 0.2, 0.2), ylim=(0, STUDIES + 1), yticks=[])
    dots.set_xticks(np.log10([SMALLEST_P, 1e-3, 0.05, 1]), ["≤ 1e-6", "0.001", "0.05", "1"])
    dots.axvline(np.log10(0.05), color=INK, linestyle=":", linewidth=1.5)
    shares.set(title="False discoveries", xlabel="Candidates searched", ylim=(-3, 104))
    shares.set(ylabel="Share with p < 0.05 (%)", xlim=(0.9, 2.8))
    shares.set_xticks(np.log10(CANDIDATES), map(str, CANDIDATES))
    shares.axhline(5, color=INK, linestyle=":", linewidth=1.5)
    shares.plot([], [], **TRAIN, marker="s", label="Tested on the rows that chose")
    shares.plot([], [], **TEST, marker="o", label="Tested on other rows")
    figure.legend(loc="outside upper center", ncols=2)

    def draw(candidates: int, kept: int) -> str:
        so_far = CANDIDATES[: CANDIDATES.index(candidates) + 1]
        passed = np.array([100 * (tests(m, kept) < 0.05).mean(axis=(1, 2)) for m in so_far])
        p = tests(candidates, kept)
        study = np.arange(1, STUDIES + 1).repeat(kept)
        for half, (style, marker) in enumerate([(TRAIN, "s"), (TEST, "o")]):
            places = np.log10(p[half].ravel().clip(SMALLEST_P))
            dots.plot(places, study, marker, color=style["color"], markersize=3.5)
            shares.plot(np.log10(so_far), passed[:, half], **style, marker=marker, markevery=[-1])
        same, other = (p < 0.05).sum(axis=(1, 2))
        return f"Of {p[0].size} kept columns, {same} pass on the rows that chose, {other} on others"

    return draw


lesson.question(
    "15-after-the-lasso",
    "The lasso picks 8 of 5,000 genes. A least-squares fit of those 8, to the same patients, "
    "gives each p < 0.01. Which step would give p-values that can be trusted?",
    Choice(
        "Refit the 8 with robust standard errors, on the same patients.",
        "Those allow for unequal spread. They know nothing of the 4,992 genes that lost.",
    ),
    Choice(
        "Split these patients in two now, and refit the 8 to one half.",
        "Too late: both halves helped to pick the 8. The split must come before the search.",
    ),
    Choice(
        "Refit the 8 to patients who played no part in the search.",
        "For those patients the 8 genes are named in advance, which is what the tests assume.",
        right=True,
    ),
    Choice(
        "Choose the lasso's penalty by cross-validation, then refit.",
        "That tunes the search for prediction. The same patients still choose and then test.",
    ),
    hints=[
        "A p-value assumes that the model was named before its rows were seen.",
        "In which choice did the tested patients have no say in which genes were picked?",
    ],
)


@lesson.given
@cache
def fits() -> pd.DataFrame:
    """The notebook's table, less the test errors, which no exercise needs."""
    rng = RRandom(2)

    def draw_rows(n: int) -> tuple[Floats, Floats]:
        x = np.sqrt(0.5) * (rng.normal(size=(n, 6)) + rng.normal(size=(n, 1)))
        y = x[:, 0] + 0.1 * x[:, 1:].sum(axis=1) + rng.normal(size=n)
        return np.column_stack([np.ones(n), x]), y

    draw_rows(5000)  # The fresh rows come first in the stream.
    records = [
        [len(y), name, np.linalg.lstsq(X[:, :width], y)[0][1]]
        for X, y in map(draw_rows, np.repeat([15, 30, 60, 120, 240], 300).tolist())
        for name, width in {"small": 2, "true": 7}.items()
    ]
    return pd.DataFrame(records, columns=["rows", "model", "slope"])


def _bias_and_variance(fits: pd.DataFrame, which: str) -> tuple[Any, Any]:
    slopes = fits.query(which)["slope"]
    return (slopes.mean() - 1) ** 2, slopes.var()


@lesson.exercise(
    "15-slope-bias",
    praise="Nearly all of this slope's error is bias. More rows would shrink only the variance, "
    "so its confidence interval would close in on a value that is not the true slope.",
    hints=[
        "Keep the 300 estimates for that model and size. Bias is their mean, less the truth.",
        "`fits.query(\"model == 'small' and rows == 240\")` has the rows. Average the slopes "
        "first, then subtract 1, and square last. `.var()` gives the variance.",
    ],
    parts=("the squared bias", "the variance"),
    mistakes=[
        Mistake(
            "not-squared",
            "The first number is the bias itself. Square it.",
            lambda right: (np.sqrt(right[0]), right[1]),
        ),
        Mistake(
            "mean-squared-error",
            "The first number is the mean squared error, which includes the variance. "
            "Average the slopes before you square.",
            lambda right: (right[0] + right[1] * 299 / 300, right[1]),
        ),
        Mistake(
            "standard-deviation",
            "The second number is the standard deviation. The variance is its square.",
            lambda right: (right[0], np.sqrt(right[1])),
        ),
        Mistake(
            "every-size",
            "That pools the samples of every size. Keep only those with 240 rows.",
            lambda fits: _bias_and_variance(fits, "model == 'small'"),
        ),
        Mistake(
            "both-models",
            "That pools both models' slopes. Keep only the small model's.",
            lambda fits: _bias_and_variance(fits, "rows == 240"),
        ),
        Mistake(
            "true-model",
            "Those are for the true model. Take the rows whose `model` is `small`.",
            lambda fits: _bias_and_variance(fits, "model == 'true' and rows == 240"),
        ),
        Mistake(
            "other-size",
            "Those are for another sample size. Keep the fits with 240 rows.",
            lambda fits: _bias_and_variance(fits, "model == 'small' and rows == 15"),
        ),
        Mistake(
            "truth-not-subtracted",
            "The first number squares the mean slope. Subtract the true slope before you square.",
            lambda right: ((np.sqrt(right[0]) + 1) ** 2, right[1]),
            also=[lambda right: ((np.sqrt(right[0]) + 1) ** 2 - 1, right[1])],
        ),
        Mistake(
            "variance-about-truth",
            "The second number measures the spread about the true slope. "
            "Variance is about the estimates' own mean.",
            lambda right: (right[0], right[0] + right[1] * 299 / 300),
        ),
        Mistake(
            "variance-of-mean",
            "The second number is the variance of the slopes' mean. "
            "Give that of the slopes themselves.",
            lambda right: (right[0], right[1] / 300),
        ),
    ],
    also=[
        lambda right: (right[0], right[1] * 299 / 300),
        # From the mean slope as the lesson prints it.
        lambda right: (round(np.sqrt(right[0]), 2) ** 2, right[1]),
        lambda right: (round(np.sqrt(right[0]), 2) ** 2, right[1] * 299 / 300),
    ],
)
def slope_bias(fits: pd.DataFrame) -> tuple[Any, Any]:
    slopes = fits.query("model == 'small' and rows == 240")["slope"]
    squared_bias = (slopes.mean() - 1) ** 2
    variance = slopes.var()
    return squared_bias, variance


lesson.question(
    "15-dropped",
    "In a study of 40 patients, a model of recovery time cross-validates better without age than "
    "with it. What does that show?",
    Choice(
        "A slope for age, fitted to so few rows, did not help to predict.",
        "That is all it shows. A real but modest slope can add more variance than it removes bias.",
        right=True,
    ),
    Choice(
        "Age has no effect on recovery time, at least in patients like these.",
        "The lesson's small model won at 15 rows, though the five that it left out all mattered.",
    ),
    Choice(
        "The other slopes will be less biased if age is left out of the model.",
        "Predictors that move with age would take the credit for it, which can add bias.",
    ),
    Choice(
        "Age would not help to predict recovery time in a larger study either.",
        "More rows pin a slope down, so a weak predictor can start to pay its way.",
    ),
    hints=[
        "Did the five predictors that the small model left out have no effect?",
        "What does one more estimated slope do to a model's variance?",
    ],
)


@lesson.given
@remembered
def model(train: pd.DataFrame, predictors: list[str], response: str) -> Any:
    trees = GradientBoostingRegressor(max_depth=2, min_samples_leaf=10, random_state=0)
    return trees.fit(train[predictors], train[response])


@lesson.given
def error_after(model: Any, test: pd.DataFrame, order: np.ndarray) -> Callable[..., float]:
    """The test RMSE once the named columns are reordered."""

    def error(*columns: str) -> float:
        spoilt = test.assign(**{name: test[name].to_numpy()[order] for name in columns})
        return rmse(test["log_selling_price"], model.predict(spoilt[model.feature_names_in_]))

    return error


PAIR = ("age", "log_km_driven")


def _sum_of_importances(
    model: Any, test: pd.DataFrame, predictors: list[str], response: str
) -> Any:
    """From the notebook's `plain`."""
    metric = "neg_root_mean_squared_error"
    found = permutation_importance(
        model, test[predictors], test[response], scoring=metric, n_repeats=10, random_state=0
    )
    return found.importances_mean[:2].sum()


@lesson.exercise(
    "15-shuffle-together",
    praise="That is the importance of the pair, and each age keeps a distance that suits it. "
    "It is not the sum of the two single rises: importances are not shares of a whole.",
    hints=[
        "Copy `test[predictors]`, replace both columns, and predict. Subtract `test_error` last.",
        "`test[pair].to_numpy()[order]` reorders the rows of a list of columns, `pair`.",
    ],
    mistakes=[
        Mistake(
            "nothing-moved",
            "The error has not moved. If you assigned a shuffled table, pandas matched its row "
            "labels and put every value back: use `.to_numpy()`.",
            lambda: 0.0,
        ),
        Mistake(
            "not-the-rise",
            "That is the RMSE after the shuffle. Subtract the RMSE before it.",
            lambda error_after: error_after(*PAIR),
        ),
        Mistake(
            "added-up",
            "That adds up two separate shuffles. Reorder both columns, then predict once.",
            lambda error_after: sum(error_after(name) - error_after() for name in PAIR),
            also=[_sum_of_importances],
        ),
        Mistake(
            "every-column",
            "That reorders `enfield` too. Leave it with its own bike.",
            lambda error_after: error_after(*PAIR, "enfield") - error_after(),
        ),
        Mistake(
            "sign",
            "The sign is reversed. The rise is the new error minus the old one.",
            lambda right: -right,
        ),
        Mistake(
            "one-column",
            "That reorders only one of the two columns. Reorder both in the same copy.",
            lambda error_after: error_after("age") - error_after(),
            also=[lambda error_after: error_after("log_km_driven") - error_after()],
        ),
        Mistake(
            "relative",
            "That compares the errors by dividing. Give the rise itself, in log price.",
            lambda error_after: error_after(*PAIR) / error_after(),
            also=[
                lambda right, error_after: right / error_after(),
                lambda right, error_after: 100 * right / error_after(),
            ],
        ),
        Mistake(
            "squared",
            "That is the rise in the mean squared error. Compare the RMSEs.",
            lambda error_after: error_after(*PAIR) ** 2 - error_after() ** 2,
        ),
    ],
    # With the error before the shuffle as the lesson prints it.
    also=[
        lambda error_after: error_after(*PAIR) - round(error_after(), 2),
    ],
)
def shuffle_together(
    model: Any, test: pd.DataFrame, order: np.ndarray, predictors: list[str], response: str
) -> float:
    pair = ["age", "log_km_driven"]
    reordered = test[predictors].copy()
    reordered[pair] = test[pair].to_numpy()[order]
    before = rmse(test[response], model.predict(test[predictors]))
    joint_rise = rmse(test[response], model.predict(reordered)) - before
    return joint_rise


lesson.question(
    "15-importance",
    "A model predicts the damage done by a fire. The number of fire engines sent has the highest "
    "permutation importance. What follows?",
    Choice(
        "Sending fewer engines to a fire would reduce the damage.",
        "Large fires bring both engines and damage. Shuffling a column changes no fire.",
    ),
    Choice(
        "Refitted without the engines, the model would do far worse.",
        "Nothing was refitted. A new fit might get the same news from, say, the area alight.",
    ),
    Choice(
        "The model predicts more damage when more engines are sent.",
        "It may well do, but importance has no direction, so that does not follow from it.",
    ),
    Choice(
        "The model's accuracy depends on the count of engines sent.",
        "Given the wrong counts, this fitted model does worse. That is all that was measured.",
        right=True,
    ),
    hints=[
        "What exactly is changed, and what is measured, when a column is shuffled?",
        "Would a negative slope give a negative importance?",
    ],
)


def _at_place(place: Callable[[int, float], Any], size: Any = np.abs) -> Callable[..., Any]:
    """A margin that takes the sorted `size` of the misses at `place(n, level)`, from 1."""
    return lambda misses, level: np.sort(size(misses))[int(place(len(misses), level)) - 1]


def _conformal_place(n: int, level: float) -> Any:
    return np.ceil(level * (n + 1))


def _calibration_misses() -> list[tuple[Floats, float]]:
    """Misses on which each likely slip picks another place than the rule does."""
    rng = RRandom(8)
    return [
        (rng.normal(-1, 3, n).round(2), level) for n, level in [(7, 0.6), (40, 0.9), (26, 0.75)]
    ]


@lesson.exercise(
    "15-conformal-margin",
    praise="That is all there is to it. The `+ 1` counts the new row among the others, "
    "and matters most when the calibration set is small.",
    hints=[
        "Take absolute values before you sort. The place is counted from 1, and an index from 0.",
        "`int(np.ceil(level * (len(misses) + 1)))` is the place.",
    ],
    mistakes=[
        Mistake(
            "signed",
            "That sorts the misses with their signs. A miss far below the prediction is large too.",
            lambda: _at_place(_conformal_place, size=np.asarray),
        ),
        Mistake(
            "one-too-far",
            "That is one place too far up the list. Python counts from 0.",
            lambda: _at_place(lambda n, level: _conformal_place(n, level) + 1),
        ),
        Mistake(
            "n-not-n-plus-one",
            "That uses n where the rule has n + 1. The new row takes a place too.",
            lambda: _at_place(lambda n, level: np.ceil(level * n)),
        ),
        Mistake(
            "rounded-down",
            "That is one place too low, as if the place were rounded down. Use `np.ceil`.",
            lambda: _at_place(lambda n, level: level * (n + 1)),
        ),
        Mistake(
            "plain-quantile",
            "That is the ordinary quantile, which can fall between two misses and cover too "
            "little. Take the miss at the rule's place.",
            lambda: lambda misses, level: np.quantile(np.abs(misses), level),
        ),
        Mistake(
            "sizes-after-sorting",
            "That sorts the misses with their signs, and takes the size afterwards. "
            "Take the sizes first.",
            lambda: (
                lambda misses, level: abs(
                    _at_place(_conformal_place, size=np.asarray)(misses, level)
                )
            ),
        ),
        Mistake(
            "unsorted",
            "That takes the miss at the right place of an unsorted list. Sort the sizes first.",
            lambda: (
                lambda misses, level: abs(misses[int(_conformal_place(len(misses), level)) - 1])
            ),
        ),
        Mistake(
            "largest-first",
            "That counts from the largest size. Count from the smallest.",
            lambda: _at_place(lambda n, level: n + 1 - _conformal_place(n, level)),
            also=[lambda: _at_place(lambda n, level: _conformal_place(n, 1 - level))],
        ),
        Mistake(
            "rounded-to-nearest",
            "That rounds the place to the nearest whole number. Always round it up.",
            lambda: _at_place(lambda n, level: round(level * (n + 1))),
        ),
        Mistake(
            "place",
            "That is the place. Return the size that stands there.",
            lambda: lambda misses, level: _conformal_place(len(misses), level),
        ),
    ],
    trials=_calibration_misses,
)
def margin_function() -> Callable[..., float]:
    def conformal_margin(misses: np.ndarray, level: float) -> float:
        place = int(np.ceil(level * (len(misses) + 1)))
        return float(np.sort(np.abs(misses))[place - 1])

    return conformal_margin


@lesson.given
def priced(model: Any, bikes: pd.DataFrame, predictors: list[str]) -> pd.DataFrame:
    """Every bike, with its predicted price, its miss and the size of that, in rupees."""
    predicted = np.exp(model.predict(bikes[predictors]))
    signed = bikes["selling_price"] - predicted
    return bikes.assign(predicted=predicted, signed=signed, miss=signed.abs())


DEAR = "predicted > 70_000"


def _margin(rows: pd.DataFrame, of: str = "miss", shift: int = 0) -> Any:
    return np.sort(rows.eval(of))[int(_conformal_place(len(rows), 0.9)) - 1 + shift]


def _with_coverage(margin: float, priced: pd.DataFrame, which: str = DEAR) -> tuple[float, Any]:
    """The margin, and the share of some test bikes that it covers."""
    return margin, (priced[750:].query(which)["miss"] <= margin).mean()


@lesson.exercise(
    "15-which-bikes",
    praise="Dear bikes miss by more rupees, so one margin for all covers too few of them, and "
    "more than it need of the cheap ones. For a promise about one kind, calibrate on that kind.",
    hints=[
        "Find the size of each calibration miss in rupees, and take the margin as before. "
        "Then keep the test rows whose predicted price is high enough.",
        "For a table `rows`, the predicted prices are `np.exp(model.predict(rows[predictors]))`. "
        "The mean of a column of `True` and `False` is a share.",
    ],
    parts=("the margin", "its coverage"),
    mistakes=[
        Mistake(
            "every-bike",
            "The margin is right, but that is its coverage of all the test bikes.",
            lambda right, priced: _with_coverage(right[0], priced, "predicted > 0"),
        ),
        Mistake(
            "by-actual-price",
            "The margin is right, but that picks the bikes by their actual price. "
            "Pick by the predicted one, which is all that we know beforehand.",
            lambda right, priced: _with_coverage(right[0], priced, "selling_price > 70_000"),
        ),
        Mistake(
            "share-missed",
            "The margin is right, but that is the share of those bikes that it misses.",
            lambda right: (right[0], 1 - right[1]),
        ),
        Mistake(
            "training-misses",
            "That margin comes from the training rows. It must come from `calibration`.",
            lambda priced: _with_coverage(_margin(priced[:500]), priced),
        ),
        Mistake(
            "own-margin",
            "That margin comes from the dear bikes alone, which is the cure. "
            "First see what a margin from all of `calibration` does.",
            lambda priced: _with_coverage(_margin(priced[500:750].query(DEAR)), priced),
        ),
        Mistake(
            "plain-quantile",
            "That margin is the ordinary quantile. Take the miss at place 0.9 (n + 1), rounded up.",
            lambda priced: _with_coverage(priced[500:750]["miss"].quantile(0.9), priced),
        ),
        Mistake(
            "signed",
            "That margin comes from misses with their signs. Sort their sizes.",
            lambda priced: _with_coverage(_margin(priced[500:750], "signed"), priced),
        ),
        Mistake(
            "place-off-by-one",
            "That margin is one place off. Take place 0.9 (n + 1), rounded up and counted from 1.",
            lambda priced: _with_coverage(_margin(priced[500:750], shift=1), priced),
            also=[lambda priced: _with_coverage(_margin(priced[500:750], shift=-1), priced)],
        ),
        Mistake(
            "test-misses",
            "That margin comes from the test rows. It must come from `calibration`.",
            lambda priced: _with_coverage(_margin(priced[750:]), priced),
            also=[lambda priced: _with_coverage(np.sort(priced[750:]["miss"])[225], priced)],
        ),
        Mistake(
            "log-margin",
            "That margin is in log price, or is `exp` of it. "
            "Work out each miss in rupees, and then sort.",
            lambda priced: _with_coverage(
                _margin(priced[500:750], "abs(log(selling_price / predicted))"), priced
            ),
            when=lambda answer: 0 < answer[0] < 10,
        ),
        Mistake(
            "one-sided",
            "The margin is right, but that coverage lets any miss below the prediction pass. "
            "Compare the sizes.",
            lambda right, priced: (
                right[0],
                (priced[750:].query(DEAR)["signed"] <= right[0]).mean(),
            ),
        ),
        Mistake(
            "cheap-bikes",
            "The margin is right, but that is its coverage of the other bikes, predicted at "
            "70,000 or less.",
            lambda right, priced: _with_coverage(right[0], priced, f"not ({DEAR})"),
        ),
        Mistake(
            "calibration-coverage",
            "The margin is right, but that coverage is of the calibration bikes. Use `test`.",
            lambda right, priced: (
                right[0],
                (priced[500:750].query(DEAR)["miss"] <= right[0]).mean(),
            ),
        ),
        Mistake(
            "share-of-all",
            "The margin is right, but that divides by all the test bikes. Divide by the dear ones.",
            lambda right, priced: (right[0], right[1] * priced[750:].eval(DEAR).mean()),
        ),
    ],
)
def which_bikes(
    model: Any, calibration: pd.DataFrame, test: pd.DataFrame, predictors: list[str]
) -> tuple[Any, Any]:
    def in_rupees(rows: pd.DataFrame) -> pd.Series:
        return (rows["selling_price"] - np.exp(model.predict(rows[predictors]))).abs()

    its_place = int(np.ceil(0.9 * (len(calibration) + 1)))
    rupee_margin = np.sort(in_rupees(calibration))[its_place - 1]
    dear = test[np.exp(model.predict(test[predictors])) > 70_000]
    dear_coverage = (in_rupees(dear) <= rupee_margin).mean()
    return rupee_margin, dear_coverage


lesson.question(
    "15-coverage",
    "A 90% split conformal interval for house prices is calibrated on a random sample of one "
    "city's sales this year. For which sales does its promise of 90% hold?",
    Choice(
        "The same city's sales over the next five years.",
        "Prices drift, so later sales are not exchangeable with this year's.",
    ),
    Choice(
        "Other sales drawn at random from that city and year.",
        "They are exchangeable with the calibration sales, and nothing more is needed.",
        right=True,
    ),
    Choice(
        "The sales of the largest houses in that city and year.",
        "The promise is an average over all kinds of house. One kind may be covered far less.",
    ),
    Choice(
        "None, unless the model's errors are close to normal.",
        "The margin comes from the order of the misses, whatever their distribution.",
    ),
    hints=[
        "What did the argument about places in a sorted list assume?",
        "Which sales could have been swapped with the calibration sales, and nobody could tell?",
    ],
)

lesson.question(
    "15-which-job",
    "A shop's model predicts well which customers will leave, and those who had a discount leave "
    "less often. The shop asks whether giving more discounts would keep customers. What would "
    "answer that best?",
    Choice(
        "Cross-validate the model with and without the discount column.",
        "That asks whether the column helps to predict. A mere sign of loyalty would help too.",
    ),
    Choice(
        "Test the discount's slope on rows that were kept out of the search.",
        "That can confirm an association. It may still be that loyal customers got the discounts.",
    ),
    Choice(
        "Give discounts to customers picked at random, and compare.",
        "The question is about an effect. Picking at random cuts the tie to every confounder.",
        right=True,
    ),
    Choice(
        "Find the discount's permutation importance on held-out rows.",
        "That says how much the model relies on the column, not what a discount does.",
    ),
    hints=[
        "Is the shop asking what will happen anyway, or what would happen if it acted?",
        "Who got the discounts so far, and might they have stayed in any case?",
    ],
)

lesson.written(
    "15-in-words",
    model="The model shows that the premium is a good guide to the price of bikes like these, and "
    "that its predictions rely on it. But the premium is worked out from the price, so paying "
    "more for insurance would change the prediction and not what a buyer pays. To test the plan, "
    "give dearer insurance to bikes picked at random, and compare their prices with the rest.",
    points=[
        "You describe importance as what the model relies on, and not as a cause.",
        "You say why the two go together: the price sets the premium, not the reverse.",
        "You propose a randomised experiment, not more rows, a smaller p-value or a better model.",
    ],
)
