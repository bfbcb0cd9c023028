"""Practice for notebook 02: losses, and the least-squares line."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lessons_lib import RRandom, load_bikes
from lessons_lib.figures.style import GOLD, GREEN, GREY, INK, POINTS, PURPLE
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, menu, slider

from .shared import smf, straight_line

lesson = Lesson(bikes=load_bikes, fit=straight_line)
FORMULA = "log_selling_price ~ log_km_driven"
GUESSES = range(20_000, 100_001, 1_000)


lesson.question(
    "02-line-of-averages",
    "Suppose that E(Y | x) = 15 − 0.5x is exactly right. What does it say of bikes with x = 10?",
    Choice(
        "Every one of them has a log price of 10.",
        "That would leave no scatter. The E stands for an average.",
    ),
    Choice(
        "Their log prices average 10.",
        "The line fixes the average at each x. It says nothing of how widely bikes spread.",
        right=True,
    ),
    Choice(
        "Most have a log price close to 10.",
        "They may do, but the equation does not say so. Half at 8 and half at 12 would satisfy it.",
    ),
    Choice(
        "Exactly half have a log price below 10.",
        "That describes the median, which can differ from the mean when the scatter is lopsided.",
    ),
    hints=["What does the E stand for?", "Does anything in the equation describe the spread?"],
)

lesson.question(
    "02-two-losses",
    "On four bikes, line P has residuals 2, −2, 2, −2, and line Q has 0, 0, 0, 5. "
    "Which line is better?",
    Choice(
        "P, under both losses.",
        "Work out the absolute loss, and remember that the signs do not cancel.",
    ),
    Choice(
        "Q, under both losses.",
        "Three perfect hits are not enough for squared loss. What does the miss of 5 cost?",
    ),
    Choice(
        "Q under squared loss, and P under absolute loss.",
        "It is squared loss that most dislikes one large miss, and Q has the large miss.",
    ),
    Choice(
        "P under squared loss, and Q under absolute loss.",
        "Squared loss is 16 against 25, and absolute loss is 8 against 5. The loss is part of "
        "what you mean by better.",
        right=True,
    ),
    hints=[
        "There are four totals to work out: two lines, under two losses.",
        "For P, squared loss is 4 + 4 + 4 + 4, and absolute loss is 2 + 2 + 2 + 2.",
    ],
)


def _losses(bikes: pd.DataFrame, column: str = "selling_price") -> Floats:
    """Each guess's summed squared loss, and below it its summed absolute loss."""
    misses = bikes[[column]].to_numpy() - np.array(GUESSES)
    return np.array([(misses**2).sum(axis=0), np.abs(misses).sum(axis=0)], float)


@lesson.exercise(
    "02-one-price",
    praise="Compare them with the mean and the median price. Squared loss aims at the mean, which "
    "a few costly bikes pull upwards, and absolute loss aims at the median.",
    hints=[
        "For one guess, the misses are the whole price column minus that guess. Score them, and "
        "repeat for every guess.",
        "With a list `losses` that holds one total for each guess, `guesses[np.argmin(losses)]` is "
        "the winner.",
    ],
    mistakes=[
        Mistake(
            "swapped",
            "The two are swapped. Which loss is pulled further by the few very costly bikes?",
            lambda right: right[::-1],
        ),
        Mistake(
            "losses",
            "Those are the least losses. Which guesses achieve them?",
            lambda bikes: _losses(bikes).min(axis=1),
            also=[lambda bikes: _losses(bikes).min(axis=1) / len(bikes)],
        ),
        Mistake(
            "positions",
            "Those are positions in `guesses`. Give the prices that stand there.",
            lambda right: tuple(GUESSES.index(guess) for guess in right),
        ),
        Mistake(
            "same-winner",
            "The second is the winner under squared loss again. "
            "Absolute loss takes each miss's size, before adding them up.",
            lambda right: (right[0], right[0]),
        ),
        Mistake(
            "signed-misses",
            "A guess at one end wins when misses keep their signs. "
            "Absolute loss takes their sizes.",
            lambda right: (right[0], GUESSES[-1]),
            also=[lambda right: (right[0], GUESSES[0])],
        ),
        Mistake(
            "mean-and-median",
            "The mean and the median are the right idea. Now confirm it: which of `guesses` win?",
            lambda bikes: (bikes["selling_price"].mean(), bikes["selling_price"].median()),
        ),
        Mistake(
            "log-prices",
            "Both are the lowest guess. Did you score against log prices, and not rupees?",
            lambda: (GUESSES[0], GUESSES[0]),
        ),
        Mistake(
            "both-highest",
            "Both are the highest guess. "
            "Do you look for the largest loss, or let the misses keep their signs?",
            lambda: (GUESSES[-1], GUESSES[-1]),
        ),
        Mistake(
            "distances",
            "Those guesses suit `km_driven`. Score them against `selling_price`.",
            lambda bikes: np.take(GUESSES, _losses(bikes, "km_driven").argmin(axis=1)),
        ),
    ],
    parts=("the guess under squared loss", "the guess under absolute loss"),
)
def one_price(bikes: pd.DataFrame) -> tuple[int, int]:
    guesses = range(20_000, 100_001, 1_000)
    price = bikes["selling_price"]
    best_squared = min(guesses, key=lambda guess: ((price - guess) ** 2).sum())
    best_absolute = min(guesses, key=lambda guess: (price - guess).abs().sum())
    return best_squared, best_absolute


lesson.question(
    "02-what-best-means",
    "You fit a least-squares line to some points. Which of these is certain?",
    Choice(
        "No line has a smaller squared loss on these points.",
        "That is the whole promise: one family, one loss, these rows.",
        right=True,
    ),
    Choice(
        "No line will have a smaller squared loss on new points.",
        "The line is tuned to these points, luck included. On new ones another may do better.",
    ),
    Choice(
        "As many points lie above the line as below it.",
        "The residuals sum to zero, but one large one above can balance many small ones below.",
    ),
    Choice(
        "The residuals sum to zero, so a line is the right shape.",
        "They do sum to zero, but they would even if the points lay on a circle.",
    ),
    hints=[
        "What exactly was made as small as possible?",
        "Try each claim on points that follow a curve, or that include one wild value.",
    ],
)


def _line_with(
    slope_of: Callable[..., float] = lambda sd_x, sd_y, r: r * sd_y / sd_x,
    intercept_of: Callable[..., float] = lambda mean_x, mean_y, slope: mean_y - slope * mean_x,
) -> Callable[..., Any]:
    def line(mean_x: float, mean_y: float, sd_x: float, sd_y: float, r: float) -> Any:
        slope = slope_of(sd_x, sd_y, r)
        return intercept_of(mean_x, mean_y, slope), slope

    return line


@lesson.exercise(
    "02-from-summaries",
    praise="The slope is the correlation, put into the data's units. Five summaries fix the line, "
    "so very different clouds can share one: always look at the plot too.",
    hints=[
        "The two sums in the slope's formula also appear in r and in the variance of x. Solve "
        "for each sum.",
        "The top is (n − 1) × r × sd_x × sd_y, and the bottom is (n − 1) × sd_x². Much cancels.",
        "With the slope in hand, choose the intercept that puts the line through the means.",
    ],
    trials=lambda: [
        (10.0, 11.0, 2.0, 0.5, -0.6),
        (3.0, 40.0, 1.5, 12.0, 0.8),
        (-2.0, 1.0, 4.0, 3.0, 0.1),
    ],
    mistakes=[
        Mistake(
            "correlation",
            "The correlation has no units, and a slope is in units of y for each unit of x. "
            "Bring in the standard deviations.",
            lambda: _line_with(lambda sd_x, sd_y, r: r),
        ),
        Mistake(
            "upside-down",
            "Your ratio is upside down. A slope is in units of y for each unit of x.",
            lambda: _line_with(lambda sd_x, sd_y, r: r * sd_x / sd_y),
        ),
        Mistake(
            "no-correlation",
            "That would be the slope of a perfect correlation. Where does `r` come in?",
            lambda: _line_with(lambda sd_x, sd_y, r: sd_y / sd_x),
        ),
        Mistake(
            "covariance",
            "Your slope is the covariance, which is only the top of the fraction.",
            lambda: _line_with(lambda sd_x, sd_y, r: r * sd_x * sd_y),
        ),
        Mistake(
            "intercept-sign",
            "The slope is right. Check the sign in your intercept: does the line meet the means?",
            lambda: _line_with(intercept_of=lambda mean_x, mean_y, slope: mean_y + slope * mean_x),
        ),
        Mistake(
            "swapped",
            "The numbers are right, but the intercept should come first.",
            lambda right: lambda *summaries: right(*summaries)[::-1],
        ),
        Mistake(
            "variances",
            "Your slope has a variance where it needs a standard deviation. One `sd_x` cancels.",
            lambda: _line_with(lambda sd_x, sd_y, r: r * sd_y / sd_x**2),
            also=[lambda: _line_with(lambda sd_x, sd_y, r: r * (sd_y / sd_x) ** 2)],
        ),
        Mistake(
            "r-squared",
            "Your slope uses r², which loses the sign. Use `r` itself.",
            lambda: _line_with(lambda sd_x, sd_y, r: r**2 * sd_y / sd_x),
        ),
        Mistake(
            "means-swapped",
            "The slope is right, but the two means have changed places in your intercept.",
            lambda: _line_with(intercept_of=lambda mean_x, mean_y, slope: mean_x - slope * mean_y),
        ),
        Mistake(
            "mean-as-intercept",
            "The slope is right. But `mean_y` is the line's height at `mean_x`, and the intercept "
            "is its height at zero.",
            lambda: _line_with(intercept_of=lambda mean_x, mean_y, slope: mean_y),
        ),
    ],
    parts=("the intercept", "the slope"),
)
def from_summaries() -> Callable[..., Any]:
    def line_from_summaries(
        mean_x: float, mean_y: float, sd_x: float, sd_y: float, r: float
    ) -> tuple[float, float]:
        slope = r * sd_y / sd_x
        return mean_y - slope * mean_x, slope

    return line_from_summaries


def _lowest_five(values: Any) -> set[int]:
    return set(values.nsmallest(5).index)


@lesson.exercise(
    "02-bargains",
    praise="Now look at them with `bikes.loc[list(bargains)]` before you buy. A residual holds all "
    "that the model leaves out, such as age and make, so cheap for its distance may be no bargain.",
    hints=[
        "The log of a fraction is a difference of logs. Which difference does `fit` already hold?",
        "A Series has `.nsmallest(5)`, and the result keeps its labels in `.index`.",
    ],
    mistakes=[
        Mistake(
            "dearest",
            "Those lie furthest above the line, so they are the costliest for their distance.",
            lambda fit: _lowest_five(-fit.resid),
        ),
        Mistake(
            "cheapest",
            "Those are simply the cheapest bikes. "
            "Compare each price with the line's price, in rupees, for that distance.",
            lambda bikes: _lowest_five(bikes["selling_price"]),
            also=[lambda bikes, fit: _lowest_five(bikes["selling_price"] / fit.fittedvalues)],
        ),
        Mistake(
            "rupees-saved",
            "Those save the most rupees. The question asks for the smallest fraction.",
            lambda bikes, fit: _lowest_five(bikes["selling_price"] - np.exp(fit.fittedvalues)),
        ),
        Mistake(
            "closest",
            "Those lie closest to the line. A bargain lies far below it.",
            lambda fit: _lowest_five(fit.resid.abs()),
        ),
        Mistake(
            "table",
            "That is a table. Give only the labels of its rows.",
            lambda bikes: set(bikes),
        ),
        Mistake(
            "ratio-of-logs",
            "You divided one log by another. The fraction is one price over another.",
            lambda bikes, fit: _lowest_five(bikes["log_selling_price"] / fit.fittedvalues),
        ),
        Mistake(
            "values",
            "Those are values from the five rows. Give the rows' labels, from `.index`.",
            lambda fit: set(fit.resid.nsmallest(5)),
            also=[
                lambda bikes, right: set(bikes["selling_price"][list(right)]),
                lambda bikes, right: set(bikes["name"][list(right)]),
            ],
            when=lambda answer: all(isinstance(value, float) and value % 1 for value in answer),
        ),
        Mistake(
            "price-per-km",
            "Those are the most driven bikes, and the cheapest for each kilometre. "
            "Compare each price with what the line expects.",
            lambda bikes: _lowest_five(bikes["selling_price"] / bikes["km_driven"]),
        ),
        Mistake(
            "furthest",
            "Those lie furthest from the line, on either side. A bargain lies below it.",
            lambda fit: _lowest_five(-fit.resid.abs()),
        ),
        Mistake(
            "first-rows",
            "Those are the table's first five labels. "
            "Sort before you take five, and keep the labels.",
            lambda bikes: set(bikes.index[:5]),
        ),
    ],
)
def bargains(fit: Any) -> set[int]:
    # A residual is log(price / line's price), so the lowest are the smallest fractions.
    bargains = fit.resid.nsmallest(5).index
    return set(bargains)


def _solved_for_x(fit: Any) -> Any:
    return (np.log(20_000) - fit.params.iloc[0]) / fit.params.iloc[1]


def _reversed(bikes: pd.DataFrame) -> Floats:
    """The slope and intercept of log distance on log price."""
    return np.polyfit(bikes["log_selling_price"], bikes["log_km_driven"], 1)


@lesson.exercise(
    "02-other-way-round",
    praise="Solving the first line for x gives a far larger distance. That line makes the misses "
    "in price small, and this one the misses in distance, so the two sides of `~` cannot be "
    "swapped by algebra.",
    hints=[
        "Which column is the response now? Least squares makes the misses in that column small.",
        "Fit a new formula with the two sides swapped. Hand it the log of the price, and undo the "
        "log of its answer.",
    ],
    mistakes=[
        Mistake(
            "line-inverted",
            "You solved the old line for x. That line keeps the misses in price small, and now it "
            "is the misses in distance that matter.",
            lambda fit: np.exp(_solved_for_x(fit)),
        ),
        Mistake(
            "line-inverted-log",
            "That is the old line solved for log distance. "
            "Distance is the response now, and it needs a fit of its own.",
            _solved_for_x,
        ),
        Mistake(
            "log-distance",
            "That is the log of the distance. One step is left.",
            lambda right: np.log(right),
        ),
        Mistake(
            "plain-columns",
            "That comes from a line through plain rupees and kilometres. Use the log columns.",
            lambda bikes: np.polyval(
                np.polyfit(bikes["selling_price"], bikes["km_driven"], 1), 20_000
            ),
        ),
        Mistake(
            "price-not-logged",
            "The line was handed rupees, and it expects the natural log of the price.",
            lambda bikes: np.exp(np.polyval(_reversed(bikes), 20_000)),
            also=[lambda bikes: np.polyval(_reversed(bikes), 20_000)],
        ),
        Mistake(
            "base-ten",
            "That mixes base ten with the table's natural logs. Use `np.log` and `np.exp`.",
            lambda bikes: np.exp(np.polyval(_reversed(bikes), np.log10(20_000))),
            also=[
                lambda right: 10 ** np.log(right),
                lambda bikes: 10 ** np.polyval(_reversed(bikes), np.log10(20_000)),
            ],
        ),
        Mistake(
            "price-at-distance",
            "That is the old line's price for a bike at 20,000 km. "
            "Now the price is known, and the distance is the response.",
            lambda fit: np.exp(fit.params @ [1, np.log(20_000)]),
        ),
    ],
    # From coefficients as they are printed.
    also=[
        lambda bikes, places=places: np.exp(
            np.polyval(_reversed(bikes).round(places), np.log(20_000))
        )
        for places in (3, 4)
    ],
    tolerance=2e-3,
)
def other_way_round(bikes: pd.DataFrame) -> float:
    reverse = smf.ols("log_km_driven ~ log_selling_price", data=bikes).fit()
    advert = pd.DataFrame({"log_selling_price": [np.log(20_000)]})
    predicted_km = np.exp(reverse.predict(advert)).item()
    return float(predicted_km)


lesson.question(
    "02-worse-typo",
    "A mistyped price lies far above both the least-squares line and the least absolute line. "
    "Now it gains another zero. What happens to the lines?",
    Choice(
        "Both move, and by about the same amount.",
        "Under absolute loss, a point pulls no harder for being further away.",
    ),
    Choice(
        "Neither moves, as one point is outvoted by the rest.",
        "Many points dilute its effect on least squares, but that effect still grows with the "
        "miss, without limit.",
    ),
    Choice(
        "The least-squares line moves, and the other stays put.",
        "The least absolute line is like a median: it matters which side a point is on, and not "
        "how far away. The least-squares line is like a mean.",
        right=True,
    ),
    Choice(
        "The least absolute line moves, and the other stays put.",
        "It is squared loss that grows ever steeper, so that a distant point pulls ever harder.",
    ),
    hints=[
        "Raise the largest of five numbers. What happens to their mean, and to their median?",
        "Which loss aims at the mean, and which at the median?",
    ],
)


def _spoilt(
    bikes: pd.DataFrame,
    typo: Callable[[Any], Any] = lambda logs: logs + np.log(10),
    rows: str = "km_driven > 100_000",
    column: str = "log_selling_price",
) -> pd.DataFrame:
    return bikes.assign(**{column: bikes[column].mask(bikes.eval(rows), typo(bikes[column]))})


def _last_spared(bikes: pd.DataFrame) -> Any:
    """The longest distance that keeps its price. Stand-in data may have none at the very limit."""
    return bikes.query("km_driven <= 100_000")["km_driven"].max()


def _slopes(table: pd.DataFrame, formula: str = FORMULA, term: int = 1) -> tuple[float, float]:
    fits = smf.ols(formula, table).fit(), smf.quantreg(formula, table).fit(q=0.5)
    return fits[0].params.iloc[term], fits[1].params.iloc[term]


@lesson.exercise(
    "02-extra-zero",
    praise="Set them beside the slopes of the clean table. A few bad rows flatten the "
    "least-squares line more than the least absolute one, though that moves too.",
    hints=[
        "The formula reads `log_selling_price`, so that is the column that has to change.",
        "Multiplying a price by ten adds `np.log(10)` to its log. `typed.loc[rows, column] += ...` "
        "changes some rows of the copy `typed`.",
    ],
    tolerance=2e-3,
    mistakes=[
        Mistake(
            "clean-table",
            "Those are the slopes of the clean table. "
            "Did the log column change along with the price, and did you fit the copy?",
            lambda bikes: _slopes(bikes),
        ),
        Mistake(
            "log-times-ten",
            "You multiplied the log by ten. It is the price that gains a zero.",
            lambda bikes: _slopes(_spoilt(bikes, lambda logs: 10 * logs)),
        ),
        Mistake(
            "base-ten",
            "An extra zero adds one to a log in base ten, but these are natural logs.",
            lambda bikes: _slopes(_spoilt(bikes, lambda logs: logs + 1)),
        ),
        Mistake("swapped", "The two slopes are swapped.", lambda right: right[::-1]),
        Mistake(
            "at-the-limit",
            "Nearly: a bike at exactly 100,000 km keeps its price.",
            lambda bikes: _slopes(_spoilt(bikes, rows=f"km_driven >= {_last_spared(bikes)}")),
        ),
        Mistake(
            "wrong-bikes",
            "That is not an extra zero for the bikes over 100,000 km. "
            "Check which rows you pick, and that you multiply.",
            lambda bikes: _slopes(_spoilt(bikes, rows="km_driven <= 100_000")),
            also=[
                lambda bikes, rows=rows: _slopes(_spoilt(bikes, rows=rows))
                for rows in ("km_driven < 100_000", "km_driven > 10_000", "selling_price > 100_000")
            ],
        ),
        Mistake(
            "ten-added",
            "You added 10 to the log. An extra zero adds `np.log(10)`.",
            lambda bikes: _slopes(_spoilt(bikes, lambda logs: logs + 10)),
        ),
        Mistake(
            "distance-changed",
            "You gave the distance the extra zero. It is the price that was mistyped.",
            lambda bikes: _slopes(_spoilt(bikes, column="log_km_driven")),
        ),
        Mistake(
            "huber",
            "The first slope is right. The second is under Huber loss: "
            "absolute loss is `smf.quantreg`.",
            lambda right, bikes: (right[0], smf.rlm(FORMULA, _spoilt(bikes)).fit().params.iloc[1]),
        ),
        Mistake(
            "intercepts",
            "Those are the intercepts. The slope is the coefficient of `log_km_driven`.",
            lambda bikes: _slopes(_spoilt(bikes), term=0),
        ),
    ],
    parts=("the slope under squared loss", "the slope under absolute loss"),
)
def extra_zero(bikes: pd.DataFrame) -> tuple[float, float]:
    typed = bikes.copy()
    typed.loc[typed["km_driven"] > 100_000, "log_selling_price"] += np.log(10)
    model = "log_selling_price ~ log_km_driven"
    squared_slope = smf.ols(model, data=typed).fit().params["log_km_driven"]
    absolute_slope = smf.quantreg(model, data=typed).fit(q=0.5).params["log_km_driven"]
    return squared_slope, absolute_slope


LOSSES = {"squared": np.square, "absolute": np.abs, "raw": np.positive}
SLOPE = slider("Slope", np.arange(-24, 9) / 20, start=0.2, format="{:.2f}")


@lesson.explorer(
    "move-a-line",
    alt="On the left, a line that can be tilted and lifted over the bikes. On the right, its "
    "score at every slope: a valley for squared and absolute loss, and flat for the raw sum.",
    controls={
        "slope": SLOPE,
        "lift": slider("Lift above the +", np.arange(-5, 6) / 10, start=0.3, format="{:.1f}"),
        "loss": menu("Loss", LOSSES),
    },
)
def move_a_line(figure: Figure, bikes: pd.DataFrame) -> Draw:
    """Tilt and lift a line through the bikes, and watch its summed loss."""
    x, y = bikes["log_km_driven"].to_numpy(), bikes["log_selling_price"].to_numpy()
    ends, slopes = np.array([x.min(), x.max()]), np.array(SLOPE.values)
    # One row for each slope: the residuals of the line through the point of means.
    unlifted = (y - y.mean()) - np.outer(slopes, x - x.mean())
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.scatter(x, y, **{**POINTS, "alpha": 0.3})
    left.plot(x.mean(), y.mean(), "+", color=INK, markersize=18, markeredgewidth=2)
    left.set(title="Your line (+ marks the means)", ylim=(8, 14))
    left.set(xlabel="log(km driven)", ylabel="log(price in rupees)")
    right.axhline(0, color=GREY, linewidth=1)
    right.set(title="Its loss, by slope", xlim=(-1.3, 0.5), ylim=(-600, 1450))
    right.set(xlabel="Slope", ylabel="Summed loss")

    def draw(slope: float, lift: float, loss: str) -> str:
        intercept = y.mean() + lift - slope * x.mean()
        left.plot(ends, intercept + slope * ends, color=GREEN)
        # Raw residuals cancel to rounding noise, which should read as plain zero.
        totals = LOSSES[loss](unlifted - lift).sum(axis=1).round(6) + 0.0
        total = totals[SLOPE.values.index(slope)]
        right.plot(slopes, totals, color=PURPLE)
        right.plot(slope, total, "o", color=GREEN, markersize=11)
        line = f"ŷ = {intercept:.2f} {'-' if slope < 0 else '+'} {abs(slope):.2f} x"
        score = "raw sum" if loss == "raw" else f"summed {loss} loss"
        return f"{line} has a {score} of {total:,.1f}".replace("-", "−")

    return draw


DELTA = 0.4  # Where Huber loss turns from a parabola into a straight line.


def least_squares(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """The intercept and slope with the least (weighted) squared loss."""
    x_mean, y_mean = np.average([x, y], axis=1, weights=weights)
    across = (x - x_mean) * (1 if weights is None else weights)
    slope = across @ (y - y_mean) / (across @ (x - x_mean))
    return np.array([y_mean - slope * x_mean, slope])


def least_absolute(x: Floats, y: Floats) -> Floats:
    """The same for absolute loss. A best line passes through two points, so try every pair."""
    i, j = np.nonzero(x[:, None] < x)
    slopes = (y[j] - y[i]) / (x[j] - x[i])
    intercepts = y[i] - slopes * x[i]
    best = np.abs(y - intercepts[:, None] - np.outer(slopes, x)).sum(axis=1).argmin()
    return np.array([intercepts[best], slopes[best]])


def least_huber(x: Floats, y: Floats) -> Floats:
    """The same for Huber loss: least squares again and again, with less weight on large misses."""
    line = least_squares(x, y)
    for _ in range(200):
        misses = np.abs(y - line[0] - line[1] * x)
        line, previous = least_squares(x, y, DELTA / np.maximum(misses, DELTA)), line
        if np.abs(line - previous).max() < 1e-5:
            break
    return line


FITS = {
    "squared": (least_squares, GREEN, "-"),
    "Huber": (least_huber, GOLD, "-."),
    "absolute": (least_absolute, PURPLE, "--"),
}


@lesson.explorer(
    "one-outlier",
    alt="Twelve points near a falling line, one stray point that can be moved, and the lines "
    "fitted under squared, Huber and absolute loss. The squared-loss line follows the stray most.",
    controls={
        "log_price": slider("Stray's log price", np.arange(14, 29) / 2, start=8, format="{:.1f}"),
        "log_km": slider("Stray's log km", range(4, 12), start=9),
    },
)
def one_outlier(figure: Figure) -> Draw:
    """Move one stray point among a dozen simulated bikes, and see which fitted lines follow it."""
    rng = RRandom(4)
    x = np.linspace(9, 11.5, 12) + rng.uniform(-0.1, 0.1, 12)
    y = 14.6 - 0.4 * x + rng.normal(0, 0.2, 12)
    ends = np.array([3.5, 12])
    ax = figure.subplots()
    ax.scatter(x, y, **{**POINTS, "s": 45, "alpha": 1})
    ax.set(title="Twelve simulated bikes and one stray advert", xlim=ends, ylim=(6.5, 14.5))
    ax.set(xlabel="log(km driven)", ylabel="log(price in rupees)")
    for loss, (_, colour, style) in FITS.items():
        ax.plot([], [], style, color=colour, label=loss)
    figure.legend(loc="outside right upper", title="Loss")

    def draw(log_price: float, log_km: float) -> str:
        slopes = []
        for loss, (fit, colour, style) in FITS.items():
            intercept, slope = fit(np.append(x, log_km), np.append(y, log_price))
            ax.plot(ends, intercept + slope * ends, style, color=colour)
            slopes.append(f"{loss} {round(slope, 2) + 0.0:.2f}".replace("-", "−"))
        ax.plot(log_km, log_price, "*", color=INK, markersize=17)
        return f"Slope under each loss: {', '.join(slopes)}"

    return draw


lesson.written(
    "02-in-words",
    model="Among these adverts, one more unit of log distance goes with 0.39 less in average log "
    "price, so a bike with twice the distance of another typically costs 0.76 times as much, "
    "or about a quarter less. That compares different bikes, which also differ in age, so it "
    "need not be what more riding would do to one bike. The intercept is the line's log price at "
    "1 km, far below any distance in the data, and nothing shows that the line holds there.",
    points=[
        "You gave the slope on the right scale: 0.76 times the price, or about a quarter less, at "
        "twice the distance; or 0.41 times the price at ten times the distance.",
        "You spoke of an average or typical price, and not of every bike's.",
        "You said that the slope compares different bikes, and need not be the result of riding.",
        "You said that the intercept describes a distance far outside the data.",
    ],
)
