"""Practice for notebook 11: adjusting, categories, interactions, collinearity and causes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

from lessons_lib import RRandom, load_bikes
from lessons_lib.figures.style import GREEN, GREY, INK, ORANGE, PURPLE
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, slider

lesson = Lesson()


@lesson.given
def bikes() -> pd.DataFrame:
    table = load_bikes()
    makes = table["name"].str.extract("^(Bajaj|Hero|Honda|Royal Enfield|Yamaha)", expand=False)
    return table.assign(
        age=2020 - table["year"],
        enfield=(makes == "Royal Enfield").astype(int),
        make=makes.fillna("Other"),
    )


@lesson.given
def by_make(bikes: pd.DataFrame) -> Any:
    return smf.ols("log_selling_price ~ log_km_driven + age + make", bikes).fit()


@lesson.given
def crossed(bikes: pd.DataFrame) -> Any:
    return smf.ols("log_selling_price ~ log_km_driven + age * enfield", bikes).fit()


@lesson.given
def market() -> pd.DataFrame:
    rng, n = RRandom(11), 2000
    age = rng.normal(0, 1, n)
    distance = 0.6 * age + rng.normal(0, 0.8, n)
    wear = 0.8 * distance + rng.normal(0, 0.6, n)
    price = -0.4 * age - 0.1 * distance - 0.25 * wear + rng.normal(0, 0.3, n)
    fee = price + rng.normal(0, 0.2, n)
    columns = {"age": age, "distance": distance, "wear": wear, "price": price, "fee": fee}
    return pd.DataFrame(columns)


lesson.question(
    "11-held-fixed",
    "House prices are regressed on floor area and the number of bedrooms. The slope of bedrooms "
    "is negative. What does that say?",
    Choice(
        "Houses with more bedrooms tend to sell for less than those with fewer.",
        "That would be the slope of bedrooms alone, which may well be positive: such houses are "
        "larger.",
    ),
    Choice(
        "Adding a bedroom on to the back of a house would lower its price.",
        "An extension adds floor area, which this slope holds fixed. Nor is a slope an effect.",
    ),
    Choice(
        "At a given area, houses with more bedrooms tend to sell for less.",
        "With the area fixed, more bedrooms means smaller rooms. The slope makes that comparison.",
        right=True,
    ),
    Choice(
        "The fit is faulty, since a second predictor cannot change a sign.",
        "It can. The slope alone includes what bedrooms borrow from area, which may be far larger.",
    ),
    hints=[
        "Which houses does the slope of bedrooms compare?",
        "Picture two houses with the same floor area, one with two bedrooms and one with five.",
    ],
)


def _slope(y: Floats, x: Floats) -> float:
    return float(np.polyfit(x, y, deg=1)[0])


def _left(values: Floats, z: Floats) -> Floats:
    """What a line on z leaves of the values."""
    return np.asarray(values - np.polyval(np.polyfit(z, values, deg=1), z))


def _three_columns() -> list[tuple[Floats, Floats, Floats]]:
    rng, tables = RRandom(3), []
    for rows, link in [(12, 0.8), (30, -1.5)]:
        z = rng.normal(5, 2, rows)
        x = 3 + link * z + rng.normal(0, 1, rows)
        tables.append((1 + 2 * x - 3 * z + rng.normal(0, 2, rows), x, z))
    return tables


def _left_of_reversed(values: Floats, z: Floats) -> Floats:
    return np.asarray(values - np.polyval(np.polyfit(values, z, deg=1), z))


def _by_residuals(left: Callable[..., Floats]) -> Callable[..., float]:
    return lambda y, x, z: _slope(left(y, z), left(x, z))


@lesson.exercise(
    "11-adjusted-slope",
    praise="Straight lines alone give the multiple regression's slope, to the last digit.",
    hints=[
        "Fit a line of `x` on `z`, and one of `y` on `z`. Then fit one set of residuals on the "
        "other.",
        "`np.polyfit(z, x, deg=1)` gives the slope and intercept of `x` on `z`: the predictor "
        "comes first. `np.polyval(line, z)` gives that line's fitted values.",
    ],
    mistakes=[
        Mistake(
            "not-adjusted",
            "That is the slope of `y` on `x` alone. `z` has not been taken out.",
            lambda: lambda y, x, z: _slope(y, x),
        ),
        Mistake(
            "response-only",
            "You took `z` out of `y`, but not out of `x`. It must come out of the predictor too.",
            lambda: lambda y, x, z: _slope(_left(y, z), x),
        ),
        Mistake(
            "other-way-round",
            "The residuals are right, but that is the slope of `x` on `y`. `np.polyfit` takes "
            "the predictor first.",
            lambda: lambda y, x, z: _slope(_left(x, z), _left(y, z)),
        ),
        Mistake(
            "other-predictor",
            "That is the slope of `z` with `x` held fixed. Swap their parts.",
            lambda: lambda y, x, z: _slope(_left(y, x), _left(z, x)),
        ),
        Mistake(
            "fitted-values",
            "That uses the two lines' fitted values. You need what the lines leave: the residuals.",
            lambda: lambda y, x, z: _slope(y, z) / _slope(x, z),
        ),
        Mistake(
            "whole-line",
            "The first of those two numbers is right. Return the slope without the intercept.",
            lambda: lambda y, x, z: np.polyfit(_left(x, z), _left(y, z), deg=1),
        ),
        Mistake(
            "predictor-second",
            "The lines on `z` are fitted the wrong way round. Unlike a formula, `np.polyfit` "
            "takes the predictor first.",
            lambda: _by_residuals(_left_of_reversed),
            also=[lambda: lambda y, x, z: _slope(_left_of_reversed(x, z), _left_of_reversed(y, z))],
        ),
        Mistake(
            "residuals-of-z",
            "Those are the residuals of `z`, on `x` and on `y`. You need those of `x` and `y`, on "
            "`z`.",
            lambda: _by_residuals(lambda values, z: _left(z, values)),
        ),
        Mistake(
            "intercept-first",
            "The lines' slopes and intercepts are swapped. `np.polyfit` gives the slope first.",
            lambda: _by_residuals(
                lambda values, z: values - np.polyval(np.polyfit(z, values, 1)[::-1], z)
            ),
        ),
        Mistake(
            "z-subtracted",
            "That subtracts `z` itself. Subtract the fitted values of a line on `z`.",
            lambda: _by_residuals(np.subtract),
        ),
        Mistake(
            "slopes-subtracted",
            "That takes one simple slope from another. Take `z` out of the columns, and then fit.",
            lambda: lambda y, x, z: _slope(y, x) - _slope(y, z),
        ),
        Mistake(
            "correlation",
            "That is the correlation of the two sets of residuals. Return the slope.",
            lambda: lambda y, x, z: np.corrcoef(_left(x, z), _left(y, z))[0, 1],
        ),
        Mistake(
            "zero",
            "That is always zero, as the residuals' intercept is, and their slope on `z`. Return "
            "the first number from the fit of one set of residuals on the other.",
            lambda: lambda y, x, z: 0.0,
        ),
    ],
    trials=_three_columns,
)
def adjust_by_hand() -> Callable[..., float]:
    def adjusted_slope(y: Floats, x: Floats, z: Floats) -> Any:
        x_left = x - np.polyval(np.polyfit(z, x, deg=1), z)
        y_left = y - np.polyval(np.polyfit(z, y, deg=1), z)
        return np.polyfit(x_left, y_left, deg=1)[0]

    return adjusted_slope


lesson.written(
    "11-in-words",
    model="Among these adverts, a Royal Enfield's typical price is about 2.5 times that of another "
    "make of the same age and distance. The 0.90 is a gap in log price, so it means more than "
    "double, not 90% more. It compares different bikes, which also differ in engine and in price "
    "when new, so it does not say what a badge would do to one scooter.",
    points=[
        "You turned 0.90 into a factor of about 2.5, and not into a rise of 90%.",
        "You named the comparison: with other makes, at the same age and distance.",
        "You said that it need not be the badge's effect, since Enfields differ in other ways.",
    ],
)

lesson.question(
    "11-baseline",
    "A model has a predictor with four regions, and North is the baseline category. You refit it "
    "with South as the baseline. What changes?",
    Choice(
        "The regions' coefficients and p-values, but no prediction.",
        "Each coefficient is now a gap from South, and its test asks about that gap. The model is "
        "the same one, written another way.",
        right=True,
    ),
    Choice(
        "The regions' coefficients, but no p-value or prediction.",
        "East's p-value tested its gap from North. Now it tests another gap, from South.",
    ),
    Choice(
        "The predictions for North and South, but for no other region.",
        "Every region still gets a level of its own. The baseline's is in the intercept.",
    ),
    Choice(
        "The R², which is highest when the baseline has the most rows.",
        "The fitted values are the same for any baseline, and so R² is too.",
    ),
    hints=[
        "Can the new model give each region the level that the old one gave it?",
        "What null hypothesis does East's p-value test, before and after?",
    ],
)


@lesson.given
def make_gaps(by_make: Any) -> Floats:
    """Yamaha's coefficient and Honda's."""
    return np.asarray(by_make.params[["make[T.Yamaha]", "make[T.Honda]"]])


def _percent(log_gap: Any) -> Any:
    return 100 * np.expm1(log_gap)


def _from_gaps(slip: Callable[..., Any]) -> dict[str, Any]:
    """A slip's examples, from the two coefficients in full and as printed."""
    return {
        "example": lambda make_gaps: slip(*make_gaps),
        "also": [lambda make_gaps: slip(*make_gaps.round(3))],
    }


def _raw_percent(bikes: pd.DataFrame, typical: Any) -> Any:
    prices = bikes.groupby("make")["selling_price"].agg(typical)
    return 100 * (prices["Yamaha"] / prices["Honda"] - 1)


@lesson.exercise(
    "11-yamaha-honda",
    praise="The baseline cancels, so any two categories can be compared by subtracting.",
    hints=[
        "Both coefficients are gaps from Bajaj. What is the gap between the two makes?",
        'Subtract `by_make.params["make[T.Honda]"]` from Yamaha\'s. `np.exp` of that is a factor, '
        "and a factor of 1.125 is 12.5% dearer.",
    ],
    mistakes=[
        Mistake(
            "against-baseline",
            "That compares a Yamaha with a Bajaj, the baseline. Honda has a coefficient too.",
            **_from_gaps(lambda yamaha, honda: _percent(yamaha)),
        ),
        Mistake(
            "log-gap",
            "That is the gap in log price. Take `np.exp`, and turn the factor into a percentage.",
            **_from_gaps(lambda yamaha, honda: yamaha - honda),
        ),
        Mistake(
            "log-gap-as-percent",
            "That is 100 times the gap in log price, a short cut for small gaps. Take `np.exp`.",
            **_from_gaps(lambda yamaha, honda: 100 * (yamaha - honda)),
        ),
        Mistake(
            "factor",
            "That is the right factor. By what percentage is it above one?",
            lambda right: 1 + right / 100,
        ),
        Mistake(
            "fraction",
            "That is right as a fraction. Multiply by 100 for a percentage.",
            lambda right: right / 100,
        ),
        Mistake(
            "percent-of",
            "That is a Yamaha's price as a percentage of a Honda's. By how much is it dearer?",
            lambda right: 100 + right,
        ),
        Mistake(
            "other-way-round",
            "That compares a Honda with a Yamaha. Subtract the other way round.",
            **_from_gaps(lambda yamaha, honda: _percent(honda - yamaha)),
        ),
        Mistake(
            "percentages-subtracted",
            "Both of those percentages are of a Bajaj's price. Subtract in logs, and then convert.",
            **_from_gaps(lambda yamaha, honda: _percent(yamaha) - _percent(honda)),
        ),
        Mistake(
            "percent-cheaper",
            "That is how much cheaper a Honda is, as a percentage of a Yamaha's price. Take "
            "Honda's price as the base.",
            **_from_gaps(lambda yamaha, honda: -_percent(honda - yamaha)),
        ),
        Mistake(
            "added",
            "That adds the two coefficients. Subtract Honda's, with its sign.",
            **_from_gaps(lambda yamaha, honda: _percent(yamaha + honda)),
        ),
        Mistake(
            "coefficients-divided",
            "That divides by a coefficient. They are logs, so a ratio of prices is their "
            "difference.",
            **_from_gaps(lambda yamaha, honda: 100 * (yamaha / honda - 1)),
        ),
        Mistake(
            "base-ten",
            "These logs are natural. Undo them with `np.exp`, not with a power of ten.",
            **_from_gaps(lambda yamaha, honda: 100 * (10 ** (yamaha - honda) - 1)),
        ),
        Mistake(
            "not-adjusted",
            "That compares the two makes' prices as they stand, with age and distance not held "
            "fixed. Use the coefficients of `by_make`.",
            lambda bikes: _raw_percent(bikes, "median"),
            also=[
                lambda bikes: _raw_percent(bikes, "mean"),
                lambda bikes: _raw_percent(bikes, lambda prices: np.exp(np.log(prices).mean())),
            ],
            slight=True,
        ),
    ],
    also=[
        lambda right: round(right),
        lambda make_gaps: _percent(make_gaps.round(3) @ [1, -1]),
        # The table of gaps from Hero is rounded in other places.
        lambda make_gaps, by_make: _percent(
            (make_gaps - by_make.params["make[T.Hero]"]).round(3) @ [1, -1]
        ),
    ],
)
def yamaha_against_honda(by_make: Any) -> Any:
    log_gap = by_make.params["make[T.Yamaha]"] - by_make.params["make[T.Honda]"]
    percent_dearer = 100 * (np.exp(log_gap) - 1)
    return percent_dearer


lesson.question(
    "11-main-effect",
    "In `growth ~ dose * treated`, `treated` is 0 or 1, and doses run from 10 to 50. The "
    "coefficient of `treated` is near zero, and that of `dose:treated` is large. What follows?",
    Choice(
        "The treatment makes little difference, averaged over the doses.",
        "The coefficient of `treated` is no average. It is the gap at one dose: zero.",
    ),
    Choice(
        "Dose makes little difference among those left untreated.",
        "That is a matter for the coefficient of `dose`, which we were not told.",
    ),
    Choice(
        "The two groups' lines are parallel, and lie very close together.",
        "The interaction is the gap between their slopes. Parallel lines would make it zero.",
    ),
    Choice(
        "The two groups' lines nearly meet at zero, and then draw apart.",
        "The gap is the coefficient of `treated`, plus the dose times the interaction's. At the "
        "doses that were used, it is large.",
        right=True,
    ),
    hints=[
        "Write the prediction for a treated case, and for an untreated one at the same dose.",
        "Subtract the two. At which dose is only the coefficient of `treated` left?",
    ],
)


def _factor(coefficients: pd.Series, enfield: int = 1, product: int = 10, age: int = 0) -> Any:
    """The factor on the price that these multiples of three coefficients give."""
    return np.exp(coefficients[["enfield", "age:enfield", "age"]] @ [enfield, product, age])


def _from_params(slip: Callable[[pd.Series], Any]) -> dict[str, Any]:
    """A slip's examples, from the coefficients in full and as printed."""
    return {
        "example": lambda crossed: slip(crossed.params),
        "also": [lambda crossed: slip(crossed.params.round(3))],
    }


def _ratio_of_logs(crossed: Any) -> Any:
    other, enfield = crossed.predict(
        pd.DataFrame({"enfield": [0, 1], "age": 10, "log_km_driven": 10})
    )
    return enfield / other


@lesson.exercise(
    "11-ten-years-on",
    praise="With an interaction there is no single premium: you must say at what age.",
    hints=[
        "Write out both bikes' log prices, and subtract. Which terms do not cancel?",
        '`crossed.params` has `"enfield"` and `"age:enfield"`. The second is for each year of '
        "age. Finish with `np.exp`.",
    ],
    mistakes=[
        Mistake(
            "log-gap",
            "That is the right gap in log price. One step turns it into a factor.",
            lambda right: np.log(right),
        ),
        Mistake(
            "age-zero",
            "That is the factor for new bikes. The gap changes with each year of age.",
            **_from_params(lambda params: _factor(params, product=0)),
        ),
        Mistake(
            "one-year",
            "That is the factor at one year old. The interaction counts once for each year.",
            **_from_params(lambda params: _factor(params, product=1)),
        ),
        Mistake(
            "interaction-only",
            "That is how much the factor grows in ten years. Add the gap at age zero.",
            **_from_params(lambda params: _factor(params, enfield=0)),
        ),
        Mistake(
            "against-new",
            "That counts the slope of `age` too, and so compares the old Enfield with a new bike. "
            "Both are ten, so `age` cancels.",
            **_from_params(lambda params: _factor(params, age=10)),
        ),
        Mistake(
            "other-way-round",
            "That is the other bike's price over the Enfield's. Divide the other way round.",
            lambda right: 1 / right,
        ),
        Mistake(
            "age-for-interaction",
            "That uses the slope of `age`, which both bikes share. The gap grows by `age:enfield`.",
            **_from_params(lambda params: _factor(params, product=0, age=10)),
        ),
        Mistake(
            "all-times-ten",
            "That multiplies both coefficients by ten. The gap at age zero counts only once.",
            **_from_params(lambda params: _factor(params, enfield=10)),
        ),
        Mistake(
            "interaction-subtracted",
            "That takes the interaction away. Add it, once for each year.",
            **_from_params(lambda params: _factor(params, product=-10)),
        ),
        Mistake(
            "factors-added",
            "That adds two factors. Add in logs, and take `np.exp` once.",
            **_from_params(lambda params: _factor(params, product=0) + _factor(params, enfield=0)),
        ),
        Mistake(
            "no-interaction",
            "That is the factor from `fit`, which is the same at every age. Use `crossed`.",
            lambda bikes: np.exp(
                smf.ols("log_selling_price ~ log_km_driven + age + enfield", bikes)
                .fit()
                .params["enfield"]
            ),
            slight=True,
        ),
        Mistake(
            "increase",
            "That is how much dearer the Enfield is. Give its price divided by the other's.",
            lambda right: right - 1,
            also=[lambda right: 100 * (right - 1)],
        ),
        Mistake(
            "logs-divided",
            "Your number is near one, as a ratio of two log prices would be. Subtract log prices, "
            "and take `np.exp`.",
            _ratio_of_logs,
            when=lambda answer, crossed: abs(answer - _ratio_of_logs(crossed)) < 0.007,
        ),
    ],
    also=[lambda right: round(right, 1), lambda crossed: _factor(crossed.params.round(3))],
)
def ten_years_on(crossed: Any) -> Any:
    log_gap = crossed.params["enfield"] + 10 * crossed.params["age:enfield"]
    times_the_price = np.exp(log_gap)
    return times_the_price


SAMPLES = 100
SIZES = (30, 100, 300)


@lesson.explorer(
    "correlated-predictors",
    alt="Three panels: one sample's two predictors; the two slopes fitted to each of a hundred "
    "samples; and those fits' errors on new rows. As the predictors close up along a rising line, "
    "the slopes spread along a falling one. The error stays level on rows like the training rows, "
    "and grows on rows where the predictors are unrelated.",
    controls={
        "r": slider("Correlation", (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98), start=0.5),
        "n": slider("Rows in a sample", SIZES, start=30),
    },
)
def correlated_predictors(figure: Figure) -> Draw:
    # The truth is y = x1 + x2 + noise, where x1 = u and x2 = r u + sqrt(1 - r²) v. A fit on u
    # and v is the same fit, so one regression of the noise on those two serves every r.
    rng = RRandom(11)
    u, v, noise = (rng.normal(size=(SAMPLES, max(SIZES))) for _ in range(3))
    columns = np.stack([np.ones_like(u), u, v], axis=2)
    misses = {n: (np.linalg.pinv(columns[:, :n]) @ noise[:, :n, None])[..., 0].T for n in SIZES}
    jitter = rng.uniform(-0.25, 0.25, SAMPLES)

    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.15, 1.1))
    left.set(title="One sample", xlabel="x₁", ylabel="x₂", xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
    middle.set(title=f"{SAMPLES} fits", xlabel="Slope of x₁", ylabel="Slope of x₂")
    middle.set(xlim=(-2.2, 4.2), ylim=(-2.2, 4.2), xticks=[-1, 1, 3], yticks=[-1, 1, 3])
    (truth,) = middle.plot(1, 1, "+", color=INK, markersize=14, markeredgewidth=2, label="Truth")
    middle.legend(handles=[truth], loc="upper right", handletextpad=0.2)
    right.set(title="On new rows", ylabel="Test RMSE", xlim=(-0.6, 1.6), ylim=(0, 4.5))
    right.set_xticks([0, 1], ["Same\npattern", "x₁ and x₂\nunrelated"])

    def draw(r: float, n: int) -> str:
        apart = np.sqrt(1 - r**2)
        intercept, along_u, along_v = misses[n]
        second = along_v / apart
        first = along_u - r * second
        # Exact, since the noise and both predictors have mean 0 and variance 1.
        alike = np.sqrt(1 + intercept**2 + along_u**2 + along_v**2)
        unrelated = np.sqrt(1 + intercept**2 + first**2 + second**2)

        left.plot(u[0, :n], r * u[0, :n] + apart * v[0, :n], ".", color=GREY)
        middle.plot(1 + first, 1 + second, ".", color=GREEN, alpha=0.6)
        middle.plot(1, 1, "+", color=INK, markersize=14, markeredgewidth=2)
        right.plot(jitter, alike, ".", color=ORANGE, alpha=0.6)
        right.plot(1 + jitter, unrelated, "x", color=PURPLE, markersize=4, alpha=0.6)
        return (
            f"VIF {1 / apart**2:.1f}; a slope's SE {first.std(ddof=1):.2f}; "
            f"mean RMSE {alike.mean():.2f}, or {unrelated.mean():.2f} if unrelated"
        )

    return draw


lesson.question(
    "11-two-large-p-values",
    "Height is regressed on the lengths of the left leg and the right leg. R² is 0.8, yet both "
    "slopes have large p-values. What should you conclude?",
    Choice(
        "Neither leg is related to height, so both should be dropped.",
        "Each test asks what one leg adds once the other is known. Drop both, and R² is zero.",
    ),
    Choice(
        "The fit cannot tell which leg should get the credit.",
        "Each is nearly a copy of the other, so neither slope can be pinned down. Together they "
        "predict well.",
        right=True,
    ),
    Choice(
        "The model will predict the heights of new people poorly.",
        "New people's legs match each other too, so the errors in the two slopes cancel.",
    ),
    Choice(
        "Both slopes are biased towards zero, which hides their size.",
        "Collinearity makes the slopes vary more from sample to sample. It does not bias them.",
    ),
    hints=[
        "What is held fixed in the test of the left leg's slope?",
        "How much does the left leg vary, among people whose right legs are equal?",
    ],
)


# Two slips give almost the same number, so one message must be true of both.
WRONG_COLUMNS = (
    "Check which columns you used. The fit needs `log_km_driven` as its response, and all three of "
    "the others as predictors. If you gave a position, the intercept's column counts as zero."
)


def _inflation(formula: str, bikes: pd.DataFrame) -> float:
    return float(1 / (1 - smf.ols(formula, bikes).fit().rsquared))


@lesson.exercise(
    "11-vif",
    praise="That is mild, although one column fixes the other exactly: a VIF sees only "
    "straight-line relations, and a log is a curve.",
    hints=[
        "Regress `log_km_driven` on the other three predictors. The price plays no part.",
        "Take that fit's `.rsquared`, and work out 1 / (1 − R²). Or fit the model of log price, "
        "and hand it to `vifs`.",
    ],
    mistakes=[
        Mistake(
            "r-squared", "That is the right R². One step is left.", lambda right: 1 - 1 / right
        ),
        Mistake(
            "not-inverted",
            "That is 1 − R², the share that is left. The factor is one over it.",
            lambda right: 1 / right,
        ),
        Mistake(
            "square-root",
            "That is the factor on the standard error. The VIF is the factor on the variance.",
            lambda right: np.sqrt(right),
        ),
        Mistake(
            "price-model",
            "That is from the R² of the price model. Regress the predictor on the others.",
            lambda bikes: _inflation(
                "log_selling_price ~ km_driven + log_km_driven + age + enfield", bikes
            ),
        ),
        Mistake(
            "one-other",
            WRONG_COLUMNS,
            lambda bikes: _inflation("log_km_driven ~ km_driven", bikes),
            also=[
                lambda bikes: _inflation("log_km_driven ~ km_driven + age", bikes),
                lambda bikes: _inflation("log_km_driven ~ km_driven + enfield", bikes),
            ],
            slight=True,
        ),
        Mistake(
            "other-column",
            WRONG_COLUMNS,
            lambda bikes: _inflation("km_driven ~ log_km_driven + age + enfield", bikes),
            also=[
                lambda bikes: _inflation("age ~ km_driven + log_km_driven + enfield", bikes),
                lambda bikes: _inflation("enfield ~ km_driven + log_km_driven + age", bikes),
            ],
        ),
        Mistake(
            "no-intercept",
            "The fit on the other predictors has lost its intercept. Keep the column of ones.",
            lambda bikes: _inflation("log_km_driven ~ 0 + km_driven + age + enfield", bikes),
        ),
        Mistake(
            "km-left-out",
            "That is its VIF in the lesson's model. This one has `km_driven` too.",
            lambda bikes: _inflation("log_km_driven ~ age + enfield", bikes),
        ),
        Mistake(
            "price-included",
            "That has the price among the other predictors. The response plays no part in a VIF.",
            lambda bikes: _inflation(
                "log_km_driven ~ km_driven + age + enfield + log_selling_price", bikes
            ),
            slight=True,
        ),
        Mistake(
            "squared-again",
            "That squares R² again. `.rsquared` is already the square.",
            lambda right: 1 / (1 - (1 - 1 / right) ** 2),
        ),
        Mistake(
            "not-squared",
            "That uses R, where the formula has R².",
            lambda right: 1 / (1 - np.sqrt(1 - 1 / right)),
        ),
        Mistake(
            "one-over-r-squared",
            "That is 1 / R². Divide by what is left, 1 − R².",
            lambda right: 1 / (1 - 1 / right),
        ),
    ],
    also=[lambda right: round(right, 1), lambda right: 1 / (1 - round(1 - 1 / right, 4))],
)
def distance_twice_over(bikes: pd.DataFrame) -> Any:
    on_the_others = smf.ols("log_km_driven ~ km_driven + age + enfield", bikes).fit()
    log_km_vif = 1 / (1 - on_the_others.rsquared)
    return log_km_vif


lesson.question(
    "11-mediator",
    "In a randomised trial, a drug prevents strokes, and does so only by lowering blood pressure. "
    "An analyst adjusts for blood pressure after treatment. What happens to the drug's "
    "coefficient?",
    Choice(
        "It gets closer to the whole effect, since a confounder is gone.",
        "Blood pressure after treatment did not decide who got the drug. It is a result of it.",
    ),
    Choice(
        "It stays as it was, since the drug was given out at random.",
        "Chance balances what came before the drug, and not what the drug went on to change.",
    ),
    Choice(
        "It shrinks towards zero, although the drug really does work.",
        "Blood pressure is a mediator. Among patients with the same pressure, the drug has no "
        "route left.",
        right=True,
    ),
    Choice(
        "It grows, since the model now accounts for more of the strokes.",
        "The fit may improve, but the credit moves from the drug to the blood pressure.",
    ),
    hints=[
        "Draw the arrows between the drug, blood pressure and strokes.",
        "Two patients end with the same pressure, and only one took the drug. Who is safer?",
    ],
)


def _slope_of_age(market: pd.DataFrame, *fixed: str) -> Any:
    return smf.ols(" + ".join(["price ~ age", *fixed]), market).fit().params["age"]


@lesson.exercise(
    "11-effect-of-age",
    praise="Nothing confounds age here, and distance is now a mediator. So the model that gave "
    "the whole effect of distance does not give that of age: each question needs its own.",
    hints=[
        "Follow the arrows. Does anything affect both age and price?",
        "Distance and wear lie on routes from age to price. Holding either fixed shuts a route.",
    ],
    mistakes=[
        Mistake(
            "distance-fixed",
            "That holds distance fixed. But older bikes have gone further because they are older: "
            "for age, distance is a mediator.",
            lambda market: _slope_of_age(market, "distance"),
        ),
        Mistake(
            "wear-fixed",
            "That holds wear fixed, which shuts one of the routes from age to price.",
            lambda market: _slope_of_age(market, "wear"),
        ),
        Mistake(
            "both-fixed",
            "That holds distance and wear fixed, and so leaves only the direct arrow.",
            lambda market: _slope_of_age(market, "distance", "wear"),
        ),
        Mistake(
            "fee-fixed",
            "That holds the fee fixed, which is a consequence of the price.",
            lambda market: _slope_of_age(market, "fee"),
            also=[
                lambda market: _slope_of_age(market, "distance", "fee"),
                lambda market: _slope_of_age(market, "wear", "fee"),
            ],
        ),
        Mistake(
            "all-fixed",
            "That holds the mediators and the fee fixed. Does any of them affect age?",
            lambda market: _slope_of_age(market, "distance", "wear", "fee"),
        ),
        Mistake(
            "other-way-round",
            "That is the slope of age on price. Price is the response: it comes first in a "
            "formula, and second in `np.polyfit`.",
            lambda market: _slope(market["age"], market["price"]),
        ),
        Mistake(
            "direct-arrow",
            "That is the direct arrow alone. Age also acts through distance and wear.",
            lambda: -0.4,
        ),
        Mistake(
            "slope-of-distance",
            "That is a slope of distance. The question is now about age.",
            lambda market: _slope(market["price"], market["distance"]),
            also=[
                lambda market: smf.ols("price ~ age + distance", market).fit().params["distance"]
            ],
            slight=True,
        ),
        Mistake(
            "correlation",
            "That is the correlation of age and price. Give the slope.",
            lambda market: market["age"].corr(market["price"]),
        ),
        Mistake(
            "intercept",
            "That is the line's intercept. Give its slope.",
            lambda market: np.polyfit(market["age"], market["price"], deg=1)[1],
        ),
        Mistake(
            "real-bikes",
            "That is from the real bikes. Use the invented `market`.",
            lambda bikes: _slope(bikes["log_selling_price"], bikes["age"]),
        ),
    ],
    # The second is the true effect, read from the simulation's own numbers.
    also=[lambda right: round(right, 2), lambda: -0.4 + 0.6 * -0.3],
)
def effect_of_age(market: pd.DataFrame) -> Any:
    age_effect = smf.ols("price ~ age", market).fit().params["age"]
    return age_effect
