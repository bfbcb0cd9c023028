"""Practice for notebook 12: resamples, percentile intervals, paired gaps and shuffles."""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from scipy import stats

from lessons_lib import RRandom, assign_folds, load_bikes
from lessons_lib.figures.style import GREEN, GREY, INK, PURPLE
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, slider

lesson = Lesson(
    bikes=load_bikes,
    x=lambda bikes: bikes["log_km_driven"].to_numpy(),
    y=lambda bikes: bikes["log_selling_price"].to_numpy(),
    resamples=lambda bikes: _resamples(len(bikes)).copy(),
    settings=lambda: {"n_resamples": 2000, "method": "percentile", "rng": 12},
    without_year=lambda bikes: _miss_sizes(bikes, ["log_km_driven"]),
    with_year=lambda bikes: _miss_sizes(bikes, ["log_km_driven", "year"]),
    serviced=lambda: np.array([52, 61, 48, 70]),
    neglected=lambda: np.array([45, 50, 38, 55]),
)


@cache
def _resamples(n: int) -> np.ndarray:
    return np.asarray(RRandom(12).integers(n, size=(2000, n)), order="C")


def _miss_sizes(bikes: pd.DataFrame, predictors: list[str]) -> Floats:
    distinct = bikes.drop_duplicates()
    locked = assign_folds(len(distinct), 5, RRandom(23)) == 1
    columns = np.column_stack([np.ones(len(distinct)), distinct[predictors]])
    prices = distinct["log_selling_price"].to_numpy()
    coefficients, *_ = np.linalg.lstsq(columns[~locked], prices[~locked])
    return np.asarray(np.abs(prices - columns @ coefficients)[locked])


def _times_drawn(resamples: np.ndarray) -> np.ndarray:
    """For each resample, how often it holds each row."""
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in resamples])


@lesson.exercise(
    "12-left-out",
    praise="Each draw misses a given row with chance 1 − 1/n, so all n miss it with a chance near "
    "1/e, or 0.368. Each tree of a random forest is grown on such a resample.",
    hints=[
        "Count the different bikes in each resample. The rest are missing from it.",
        "`len(np.unique(rows))` counts them for one resample. Average over all of them.",
    ],
    mistakes=[
        Mistake(
            "share-present",
            "That is the share of the bikes that a resample holds. How many does it lack?",
            lambda right: 1 - right,
        ),
        Mistake(
            "count",
            "That is the number of bikes left out. Divide by the number of bikes.",
            lambda right, bikes: right * len(bikes),
        ),
        Mistake(
            "percentage",
            "That is right as a percentage. Give it as a share, between 0 and 1.",
            lambda right: 100 * right,
        ),
        Mistake(
            "all-together",
            "Every bike is in some resample. Count within each resample, and then average.",
            lambda: 0.0,
        ),
        Mistake(
            "divided-by-resamples",
            "That divides by the number of resamples, which is `len(resamples)`. Divide by the "
            "number of bikes.",
            lambda right, bikes: 1 - (1 - right) * len(bikes) / 2000,
            also=[lambda right, bikes: right * len(bikes) / 2000],
        ),
        Mistake(
            "count-present",
            "That is the number of different bikes in a resample. What share of all the bikes "
            "does it lack?",
            lambda right, bikes: (1 - right) * len(bikes),
        ),
        Mistake(
            "one-resample",
            "That is the share for a single resample. Average over all of them.",
            lambda resamples: np.mean(_times_drawn(resamples[:1]) == 0),
            also=[lambda resamples: np.mean(_times_drawn(resamples[-1:]) == 0)],
            slight=True,
        ),
        Mistake(
            "down-the-columns",
            "That counts down the columns of `resamples`. Each resample is a row.",
            lambda resamples: (
                1 - np.mean([len(np.unique(column)) for column in resamples.T]) / resamples.shape[1]
            ),
        ),
        Mistake(
            "summed",
            "That is the total of the resamples' shares. Take their mean.",
            lambda right: 2000 * right,
        ),
    ],
    also=[lambda right: round(right, 2)],
    tolerance=0.003,  # Other resamples, and the formula, are as good.
)
def who_is_left_out(bikes: pd.DataFrame, resamples: np.ndarray) -> Any:
    different = [len(np.unique(rows)) for rows in resamples]
    share_left_out = 1 - np.mean(different) / len(bikes)
    return share_left_out


def _correlations(x: Floats, y: Floats, resamples: np.ndarray) -> Floats:
    """Each resample's correlation, from sums that are weighted by how often each row is drawn."""
    terms = np.column_stack([x, y, x * x, y * y, x * y])
    mx, my, xx, yy, xy = (_times_drawn(resamples) @ terms).T / len(x)
    return np.asarray((xy - mx * my) / np.sqrt((xx - mx**2) * (yy - my**2)))


def _slopes(x: Floats, y: Floats) -> Any:
    """The slope of y on x, along the last axis."""
    centred = x - x.mean(axis=-1, keepdims=True)
    return (centred * y).sum(axis=-1) / (centred**2).sum(axis=-1)


def _r_squared(x: Floats, y: Floats, axis: int = -1) -> Any:
    return _slopes(x, y) ** 2 * x.var(axis=axis) / y.var(axis=axis)


@lesson.exercise(
    "12-r-squared-se",
    praise="R² is an estimate like any other, and its second decimal place is in doubt.",
    hints=[
        "Copy the line that made `slopes`, with R² in place of the slope. Then take the standard "
        "deviation.",
        "With one predictor, R² is the squared correlation: `np.corrcoef(x[rows], y[rows])[0, 1] "
        "** 2`. That is far quicker than 2,000 calls of `smf.ols`.",
    ],
    mistakes=[
        Mistake(
            "divided-again",
            "You divided by the root of the number of resamples. Their standard deviation is "
            "already the standard error.",
            lambda right, resamples: right / np.sqrt(len(resamples)),
        ),
        Mistake(
            "divided-by-rows",
            "You divided by the root of the number of bikes. The resamples' standard deviation is "
            "already the standard error.",
            lambda right, bikes: right / np.sqrt(len(bikes)),
        ),
        Mistake("variance", "That is the variance. One step is left.", lambda right: right**2),
        Mistake(
            "mean",
            "That is the resamples' mean R². A standard error measures their spread.",
            lambda x, y, resamples: np.mean(_correlations(x, y, resamples) ** 2),
        ),
        Mistake(
            "correlation",
            "That is the standard error of the correlation. Square each correlation first.",
            lambda x, y, resamples: _correlations(x, y, resamples).std(ddof=1),
        ),
        Mistake(
            "not-paired",
            "That parts each bike's distance from its price. Take the same rows of both: "
            "`x[rows]` and `y[rows]`.",
            lambda x, y, resamples: _r_squared(x[resamples], y).std(ddof=1),
            also=[
                lambda x, y, resamples: _r_squared(x, y[resamples]).std(ddof=1),
                lambda x, y, settings: (
                    stats.bootstrap((x, y), _r_squared, **settings).standard_error
                ),
            ],
        ),
        Mistake(
            "slope",
            "That is the standard error of the slope. Work out R² on each resample.",
            lambda x, y, resamples: _slopes(x[resamples], y[resamples]).std(ddof=1),
            slight=True,
        ),
        Mistake(
            "squared-slope",
            "That squares each slope. R² is the square of the correlation.",
            lambda x, y, resamples: np.std(_slopes(x[resamples], y[resamples]) ** 2, ddof=1),
            slight=True,
        ),
        Mistake(
            "squared-too-late",
            "That squares the correlations' standard deviation. Square each correlation first.",
            lambda x, y, resamples: _correlations(x, y, resamples).var(ddof=1),
        ),
        Mistake(
            "estimate",
            "That is R² itself. Its standard error is its spread over the resamples.",
            lambda x, y: _r_squared(x, y),
        ),
        Mistake(
            "not-resampled",
            "That is zero, as if every resample gave the same R². Fit to `x[rows]` and `y[rows]`.",
            lambda: 0.0,
        ),
    ],
    also=[lambda right: round(right, 3)],
    tolerance=0.05,  # Allows `ddof=0`, and resamples of the student's own.
)
def r_squared_error(x: Floats, y: Floats, resamples: np.ndarray) -> Any:
    r_squareds = [np.corrcoef(x[rows], y[rows])[0, 1] ** 2 for rows in resamples]
    r_squared_se = np.std(r_squareds, ddof=1)
    return r_squared_se


COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
SIZES = (30, 100, 400)


@lesson.explorer(
    "resamples",
    alt="On the left, a sample of bikes with the latest resample's line. A dot's size shows how "
    "often that resample drew the bike, and crosses mark the bikes left out. On the right, the "
    "resamples' slopes build up a histogram. More resamples smooth it, and more bikes narrow it.",
    controls={
        "count": slider("Resamples", COUNTS, start=5),
        "n": slider("Bikes in the sample", SIZES, start=30),
    },
)
def building_up(figure: Figure, x: Floats, y: Floats) -> Draw:
    rng = RRandom(2)
    order = rng.permutation(len(x))
    x, y = x[order], y[order]
    drawn, lines = {}, {}
    for n in SIZES:
        drawn[n] = rng.integers(n, size=(max(COUNTS), n))
        xs, ys = x[drawn[n]], y[drawn[n]]
        slopes = _slopes(xs, ys)
        lines[n] = np.column_stack([slopes, ys.mean(axis=1) - slopes * xs.mean(axis=1)])
    edges = np.linspace(-1.1, 0.3, 71)
    ends = np.array([5.5, 14])

    left, right = figure.subplots(1, 2)
    left.set(title="The latest resample", xlabel="log(km driven)", ylabel="log(price in rupees)")
    left.set(xlim=ends, ylim=(8, 14))
    right.set(title="All the slopes so far", xlabel="Slope", xlim=edges[[0, -1]])
    right.set_xticks([-1, -0.5, 0])
    right.set(ylabel="Relative count", ylim=(0, 1.15), yticks=[0, 0.5, 1])
    left.plot([], [], "o", color=INK, label="Drawn")
    left.plot([], [], "x", color=GREY, label="Left out")
    left.plot([], [], color=PURPLE, marker="v", label="Latest slope")
    right.axvline(np.polyfit(x, y, 1)[0], color=INK, linestyle=":", lw=1.5, label="All the bikes")
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1, handletextpad=0.4)

    def draw(count: int, n: int) -> str:
        times = np.bincount(drawn[n][count - 1], minlength=n)
        scale = 25 / n**0.4
        left.plot(x[:n][times == 0], y[:n][times == 0], "x", color=GREY, markersize=0.8 * scale)
        for often in np.unique(times[times > 0]):
            size = 0.8 * scale * np.sqrt(often)
            chosen = times == often
            left.plot(x[:n][chosen], y[:n][chosen], "o", color=INK, ms=size, mew=0, alpha=0.6)
        left.plot(ends, np.polyval(lines[n][count - 1], ends), color=PURPLE)

        slopes = lines[n][:count, 0]
        heights, _ = np.histogram(slopes.clip(edges[0], edges[-1]), edges)
        tops = np.r_[0, heights.repeat(2) / max(heights.max(), 1), 0]
        outline = np.column_stack([edges.repeat(2), tops])  # `fill` would double a frame's time.
        right.add_artist(Polygon(outline, color=GREEN, alpha=0.7, linewidth=0))
        right.plot(slopes[-1], 1.07, "v", color=PURPLE, markersize=10)
        if count == 1:
            return "One resample gives one slope, and no standard error"
        return f"Bootstrap standard error {slopes.std(ddof=1):.3f}, from {count:,} resamples"

    return draw


lesson.question(
    "12-more-resamples",
    "With 1,000 resamples of 50 rows, a bootstrap standard error is 2.0. About what will it be "
    "with 100,000 resamples of the same rows?",
    Choice(
        "0.02, since there are a hundred times as many resamples.",
        "Resamples bring no new information about the market. They all come from the same 50 rows.",
    ),
    Choice(
        "0.2, since a standard error falls with the square root.",
        "It falls with the square root of the number of rows, and there are still 50.",
    ),
    Choice(
        "4.0, since more of the extreme resamples will turn up.",
        "More ordinary ones turn up too. The shares stay the same, and so does the spread.",
    ),
    Choice(
        "2.0, since it depends on the rows that were sampled.",
        "More resamples only take the luck out of its last digits.",
        right=True,
    ),
    hints=[
        "The standard error is the width of the histogram. What did the first slider do to it?",
        "Could a faster computer make a small survey as good as a large one?",
    ],
)


def _estimates() -> list[tuple[Floats, float]]:
    """Skewed estimates, with ties at each cut, so that every rule for a quantile agrees."""
    values = np.round(10 * np.exp(stats.norm.ppf(np.arange(0.5, 143) / 143)), 2)
    estimates = RRandom(1).permutation(values.repeat(7))
    return [(estimates, 0.9), (50 - estimates, 0.8), (estimates / 10, 0.95)]


def _cut_at(shares: Callable[[float], list[float]]) -> Callable[..., Any]:
    return lambda estimates, level: np.quantile(estimates, shares(level))


def _tails(level: float) -> list[float]:
    return [(1 - level) / 2, (1 + level) / 2]


@lesson.exercise(
    "12-percentile-interval",
    praise="It need not be symmetric about the estimate: it follows the resamples' own shape.",
    hints=[
        "What share of the estimates lies outside the interval? Half of it goes in each tail.",
        "For a level of 0.9, the limits are `np.quantile(estimates, [0.05, 0.95])`.",
    ],
    mistakes=[
        Mistake(
            "tails-doubled",
            "That cuts 1 − level from each end. The two tails must share it.",
            lambda: _cut_at(lambda level: [1 - level, level]),
        ),
        Mistake(
            "level-ignored",
            "That gives the same level every time. Work out the two tails from `level`.",
            lambda: _cut_at(lambda level: _tails(0.95)),
            also=[lambda: _cut_at(lambda level: _tails(0.9))],
        ),
        Mistake(
            "percentile-of-shares",
            "`np.percentile` counts from 0 to 100. For shares, use `np.quantile`.",
            lambda: lambda estimates, level: np.percentile(estimates, _tails(level)),
        ),
        Mistake(
            "swapped",
            "Those are the right limits. Give the lower one first.",
            lambda: _cut_at(lambda level: _tails(level)[::-1]),
        ),
        Mistake(
            "level-as-alpha",
            "That leaves `level` of the estimates outside. It should be the share inside.",
            lambda: _cut_at(lambda level: _tails(1 - level)),
            also=[lambda: _cut_at(lambda level: _tails(1 - level)[::-1])],
        ),
        Mistake(
            "upper-at-level",
            "The lower limit is right, but the upper one is cut at `level`. It should leave out "
            "the same share as the lower.",
            lambda: _cut_at(lambda level: [(1 - level) / 2, level]),
        ),
        Mistake(
            "one-tail",
            "That leaves the whole of 1 − level in one tail. Put half of it in each.",
            lambda: _cut_at(lambda level: [0, level]),
            also=[lambda: _cut_at(lambda level: [1 - level, 1])],
        ),
        Mistake(
            "normal",
            "That is the mean, give or take some standard deviations. A percentile interval cuts "
            "the estimates themselves, with `np.quantile`.",
            lambda: (
                lambda estimates, level: stats.norm.interval(
                    level, estimates.mean(), estimates.std(ddof=1)
                )
            ),
            also=[
                lambda: (
                    lambda estimates, level: stats.norm.interval(
                        level, estimates.mean(), estimates.std()
                    )
                ),
                lambda: (
                    lambda estimates, level: stats.norm.interval(
                        0.95, estimates.mean(), estimates.std(ddof=1)
                    )
                ),
            ],
            when=lambda answer, inputs: np.isclose(np.mean(answer), inputs[0].mean()),
        ),
        Mistake(
            "shares",
            "Those are the shares at which to cut. Return the estimates that lie there.",
            lambda: lambda estimates, level: _tails(level),
        ),
        Mistake(
            "not-sorted",
            "That counts along the estimates in the order given. Sort them first, or use "
            "`np.quantile`.",
            lambda: (
                lambda estimates, level: estimates[
                    (len(estimates) * np.array(_tails(level))).astype(int)
                ]
            ),
        ),
        Mistake(
            "lesson-slopes",
            "That is an interval for the lesson's `slopes`. Use the argument, `estimates`.",
            lambda x, y, resamples: (
                lambda estimates, level: np.quantile(
                    _slopes(x[resamples], y[resamples]), _tails(level)
                )
            ),
        ),
    ],
    parts=("the lower limit", "the upper limit"),
    trials=_estimates,
)
def any_level() -> Callable[..., Any]:
    def percentile_interval(estimates: Floats, level: float) -> tuple[float, float]:
        tail = (1 - level) / 2
        low, high = np.quantile(estimates, [tail, 1 - tail])
        return low, high

    return percentile_interval


lesson.question(
    "12-what-it-covers",
    "A website shows only its dearest adverts. From 500 of them, you bootstrap a narrow 95% "
    "interval for the median price. What does it tell you?",
    Choice(
        "Where the median of adverts chosen in that way lies.",
        "Resamples imitate the way the sample was drawn, faults and all. The interval allows for "
        "luck, and for nothing else.",
        right=True,
    ),
    Choice(
        "Where the median of all the website's adverts lies.",
        "No resample holds a cheap advert. The bootstrap cannot see what the sample left out.",
    ),
    Choice(
        "Where 95% of the prices of the dearest adverts lie.",
        "It is an interval for their median. Single prices scatter far more widely.",
    ),
    Choice(
        "Nothing, unless those 500 prices are close to normal.",
        "The bootstrap does not assume a normal distribution. That is one of its attractions.",
    ),
    hints=[
        "The sample stands in for a population. Which one does it resemble?",
        "Could a cheap advert ever turn up in a resample?",
    ],
)


@lesson.given
def interval_of(
    without_year: Floats, with_year: Floats, settings: dict[str, Any]
) -> Callable[..., Any]:
    """The interval for a statistic of both models' misses, with any other options for SciPy."""

    def interval(statistic: Callable[..., Any], **options: Any) -> Any:
        options = {"paired": True, **settings, **options}
        result = stats.bootstrap((without_year, with_year), statistic, **options)
        return tuple(result.confidence_interval)

    return interval


@lesson.given
def gap_interval(interval_of: Callable[..., Any]) -> Callable[..., Any]:
    """The same, for the gap in a score."""
    return lambda score, **options: interval_of(
        lambda first, second, axis: score(first, axis=axis) - score(second, axis=axis), **options
    )


def _mse(sizes: Floats, axis: int) -> Any:
    return np.mean(sizes**2, axis=axis)


def _rmse(sizes: Floats, axis: int) -> Any:
    return np.sqrt(_mse(sizes, axis))


@lesson.exercise(
    "12-rmse-gap",
    praise="Squaring gives a few large misses more say, so a gap in RMSE tends to be the less "
    "certain one. With another split, this interval can reach zero.",
    hints=[
        "Write a function like `mae_gap`. The arrays hold the sizes of misses, so an RMSE is the "
        "root of their mean square.",
        "Hand your function to `stats.bootstrap`, with `paired=True` and `**settings`, and take "
        "the result's `.confidence_interval`.",
    ],
    mistakes=[
        Mistake(
            "unpaired",
            "That resamples each model's misses separately, and so is too wide. They belong to "
            "the same bikes: use `paired=True`.",
            lambda gap_interval: gap_interval(_rmse, paired=False),
            also=[lambda gap_interval: gap_interval(_rmse, paired=False, method="BCa")],
        ),
        Mistake(
            "sign",
            "The sign is reversed. Take the error with the year from the error without it.",
            lambda right: (-right[1], -right[0]),
        ),
        Mistake(
            "swapped",
            "Those are the right limits. Give the lower one first.",
            lambda right: right[::-1],
        ),
        Mistake(
            "mse",
            "That is the gap in mean squared error. Take each model's root before you subtract.",
            lambda gap_interval: gap_interval(_mse),
        ),
        Mistake(
            "mae",
            "That is still the gap in MAE. Square the misses before you average them.",
            lambda gap_interval: gap_interval(np.mean),
        ),
        Mistake(
            "rmse-of-differences",
            "That is the RMSE of the differences between the misses. Find each model's RMSE, and "
            "then subtract.",
            lambda interval_of: interval_of(
                lambda first, second, axis: _rmse(first - second, axis)
            ),
        ),
        Mistake(
            "root-of-gap",
            "That subtracts before it takes the root. Take each model's root first.",
            lambda interval_of: interval_of(
                lambda first, second, axis: np.sqrt(np.abs(_mse(first, axis) - _mse(second, axis)))
            ),
        ),
        Mistake(
            "not-squared",
            "That takes the root of each MAE. Square the misses before you average them.",
            lambda gap_interval: gap_interval(lambda sizes, axis: np.sqrt(sizes.mean(axis))),
        ),
        Mistake(
            "summed",
            "That adds up the squared misses. An RMSE is the root of their mean.",
            lambda gap_interval: gap_interval(np.linalg.norm),
        ),
        Mistake(
            "standard-deviation",
            "That is the gap in the sizes' standard deviations. An RMSE does not subtract their "
            "mean.",
            lambda gap_interval: gap_interval(np.std),
            slight=True,
        ),
        Mistake(
            "one-model",
            "That is the interval for one model's RMSE. Bootstrap the gap between the two.",
            lambda interval_of: interval_of(lambda first, second, axis: _rmse(second, axis)),
            also=[lambda interval_of: interval_of(lambda first, second, axis: _rmse(first, axis))],
        ),
        Mistake(
            "limits-subtracted",
            "That subtracts the limits of two separate intervals. Take the gap within each "
            "resample.",
            lambda interval_of: tuple(
                np.subtract(
                    interval_of(lambda first, second, axis: _rmse(first, axis)),
                    interval_of(lambda first, second, axis: _rmse(second, axis)),
                )
            ),
            slight=True,
        ),
    ],
    also=[
        lambda right: tuple(np.round(right, 2)),
        lambda gap_interval: gap_interval(_rmse, method="BCa"),
        lambda gap_interval: gap_interval(_rmse, n_resamples=6000),
    ],
    parts=("the lower limit", "the upper limit"),
    tolerance=0.06,  # Wide enough for another seed.
)
def gap_in_rmse(without_year: Floats, with_year: Floats, settings: dict[str, Any]) -> Any:
    def rmse_gap(first: Floats, second: Floats) -> Any:
        return np.sqrt(np.mean(first**2)) - np.sqrt(np.mean(second**2))

    resampled = stats.bootstrap((without_year, with_year), rmse_gap, paired=True, **settings)
    rmse_gap_interval = tuple(resampled.confidence_interval)
    return rmse_gap_interval


lesson.written(
    "12-in-words",
    model="On 211 test bikes, the year lowered the average miss by 0.078 in log price, with a 95% "
    "interval of about 0.05 to 0.11. I resampled the test bikes and scored both models on each "
    "resample, and the interval is well clear of zero, so a lucky choice of test bikes is a poor "
    "explanation. It leaves out how the two fits would change with other training rows, and it "
    "speaks only of adverts like these.",
    points=[
        "You gave the size of the gap and its interval, and not only a verdict.",
        "You judged by the gap's interval, and not by whether the models' own overlap.",
        "You said that test bikes were resampled, the same ones for both models.",
        "You named a limit, such as other training rows or another market.",
    ],
)

lesson.question(
    "12-shuffle-or-resample",
    "To get an interval for a slope, a student shuffles `y` 2,000 times, refits each time, and "
    "takes the middle 95% of the slopes. What has the student found?",
    Choice(
        "A confidence interval for the slope, just as resampling would give.",
        "Resampling keeps each row whole. Shuffling one column cuts every link between the two.",
    ),
    Choice(
        "The slopes that chance would give if `x` and `y` were unrelated.",
        "They centre on zero, whatever the real slope. That makes a test, and not an interval for "
        "the slope.",
        right=True,
    ),
    Choice(
        "One slope 2,000 times over, since the same values are always used.",
        "That would happen if whole rows were shuffled. Here each `y` meets another `x`.",
    ),
    Choice(
        "A range that should hold the slopes of 95% of all future samples.",
        "Future samples keep the link between `x` and `y`, and the shuffles have lost it.",
    ),
    hints=[
        "After a shuffle, does a row's `y` have anything to do with its `x`?",
        "Around what value will the shuffled slopes centre?",
    ],
)


@lesson.given
def excess(serviced: Floats, neglected: Floats) -> Floats:
    """For each deal, how far its first group's total is above the real one's."""
    prices = np.r_[serviced, neglected]
    sums = np.array([sum(group) for group in combinations(prices, len(serviced))])
    return np.asarray(sums - sums[0])


@lesson.exercise(
    "12-every-deal",
    praise="That is an exact p-value, which random shuffles only estimate. Among eight bikes, even "
    "so large a gap is weak evidence.",
    hints=[
        "Pool the eight prices. A deal is a choice of four of them for the first group, and the "
        "real deal is one of those choices.",
        "`itertools.combinations(prices, 4)` lists the choices. The other group's total is the "
        "grand total less this one's. Compare the gaps' absolute values, with `>=`.",
    ],
    mistakes=[
        Mistake(
            "one-sided",
            "That is half of the share. Do you count gaps in both directions, "
            "and compare each group with the four that it leaves?",
            lambda right: right / 2,
        ),
        Mistake(
            "strictly-larger",
            "That leaves out the deals that tie with the real one, itself included. Use `>=`.",
            lambda excess: 2 * np.mean(excess > 0),
        ),
        Mistake(
            "one-added",
            "The real deal is already among those that you listed, so there is no one to add.",
            lambda right, excess: (right * len(excess) + 1) / (len(excess) + 1),
            also=[lambda right, excess: right + 1 / len(excess)],
        ),
        Mistake(
            "count",
            "That is the number of such deals. Divide by the number of all deals.",
            lambda right, excess: right * len(excess),
        ),
        Mistake(
            "t-test",
            "That is the p-value of a t test, which assumes normal prices. Count the deals.",
            lambda serviced, neglected: stats.ttest_ind(serviced, neglected).pvalue,
            also=[
                lambda serviced, neglected: (
                    stats.ttest_ind(serviced, neglected, equal_var=False).pvalue
                )
            ],
        ),
        Mistake(
            "one-sided-strictly",
            "That counts only larger gaps, in one direction. Compare absolute values, with `>=`.",
            lambda excess: np.mean(excess > 0),
        ),
        Mistake(
            "smaller-gaps",
            "That is the share of the deals with a gap no larger than the real one. Turn the "
            "comparison round.",
            lambda excess: 1 - 2 * np.mean(excess > 0),
            also=[lambda excess: np.mean(excess <= 0)],
        ),
        Mistake(
            "the-gap",
            "That is the real gap. In what share of the deals is the gap as large?",
            lambda serviced, neglected: serviced.mean() - neglected.mean(),
        ),
        Mistake(
            "not-every-deal",
            "That is near, but it is no whole number of deals out of all of them. Random shuffles "
            "only estimate the share: list each deal once.",
            lambda excess: 2 * np.mean(excess[RRandom(1).integers(len(excess), size=1999)] >= 0),
            when=lambda answer, right, excess: (
                abs(answer - right) < 0.025
                and abs(answer * len(excess) - round(answer * len(excess))) > 0.01
            ),
        ),
    ],
    also=[lambda right: round(right, 2)],
)
def every_deal(serviced: Floats, neglected: Floats) -> Any:
    import itertools

    pooled = np.concatenate([serviced, neglected])
    totals = np.array([sum(group) for group in itertools.combinations(pooled, 4)])
    dealt_gaps = totals / 4 - (pooled.sum() - totals) / 4
    exact_p = np.mean(np.abs(dealt_gaps) >= abs(serviced.mean() - neglected.mean()))
    return exact_p


lesson.question(
    "12-patients",
    "Thirty patients each have their blood pressure taken on twenty visits. Patients differ far "
    "more than visits do. How should you bootstrap the mean pressure of such patients?",
    Choice(
        "Draw 600 visits with replacement, from all of the patients together.",
        "That treats 600 readings as independent, when they come from only 30 people.",
    ),
    Choice(
        "Keep every patient, and draw twenty of their visits with replacement.",
        "Every resample then has the same patients, so the main source of doubt is left out.",
    ),
    Choice(
        "Draw 30 patients with replacement, each with all twenty visits.",
        "A new study would have new patients. Resample whatever was sampled independently.",
        right=True,
    ),
    Choice(
        "Shuffle the 600 visits among the patients, twenty to each one.",
        "The same 600 readings have the same mean, however they are dealt.",
    ),
    hints=[
        "If the study were run again, what would be drawn afresh?",
        "Does a patient's twentieth visit tell you as much as a new patient would?",
    ],
)
