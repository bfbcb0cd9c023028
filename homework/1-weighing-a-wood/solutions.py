"""Weighing a wood: the solutions, which students never get."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

from lessons_lib import mae, rmse
from lessons_lib.practice import Choice, Floats, Lesson, Mistake

lesson = Lesson()
Pair = tuple[float, float]
NAMES = ["log_girth", "log_mass"]


def least_squares(x: Any, y: Any) -> Pair:
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    return np.mean(y) - slope * np.mean(x), slope


def typical_kg(line: Pair, trees: pd.DataFrame) -> Floats:
    return np.exp(line[0] + line[1] * np.log(trees["girth_cm"].to_numpy()))


def as_printed(line: Pair) -> Pair:
    """The coefficients as a student would copy them from a regression report."""
    return round(line[0], 4), round(line[1], 4)


@lesson.given
def x(logs: pd.DataFrame) -> Floats:
    return logs["log_girth"].to_numpy()


@lesson.given
def y(logs: pd.DataFrame) -> Floats:
    return logs["log_mass"].to_numpy()


@lesson.given
def weighed(felled: pd.DataFrame) -> pd.DataFrame:
    return felled.dropna()


@lesson.given
def residuals(x: Floats, y: Floats, line: Pair) -> Floats:
    return y - line[0] - line[1] * x


@lesson.given
def fit_to_logs(logs: pd.DataFrame) -> Any:
    return smf.ols("log_mass ~ log_girth", logs).fit()


@lesson.given
def fit(logs: pd.DataFrame, weighed: pd.DataFrame, line: Pair, fit_to_logs: Any) -> Any:
    """The regression that gave the student's line, so that a slip in it is followed through."""
    for table in (logs.iloc[:, ::-1], weighed):
        if np.allclose(least_squares(*table.to_numpy().T), line, rtol=5e-3):
            return smf.ols("log_mass ~ log_girth", table.set_axis(NAMES, axis="columns")).fit()
    return fit_to_logs


@lesson.exercise(
    "logs",
    praise="On the log scale the curve is straight, and the scatter is even.",
    hints=["`dropna` leaves out the rows with a gap, and `np.log` takes natural logs."],
    mistakes=[
        Mistake(
            "base-ten",
            "Those are logs to base 10. `np.log` is the natural log.",
            lambda right: right / np.log(10),
        ),
        Mistake(
            "gaps-kept",
            "The trees with no mass are still there. They would spoil any sum or count by hand.",
            lambda felled: np.log(felled).set_axis(NAMES, axis="columns"),
        ),
        Mistake(
            "gaps-filled",
            "The missing masses were filled in with the mean. That invents trees far from the "
            "line: leave those rows out.",
            lambda felled: np.log(felled.fillna(felled.mean())).set_axis(NAMES, axis="columns"),
        ),
    ],
)
def logs(felled: pd.DataFrame) -> pd.DataFrame:
    weighed = felled.dropna()
    logs = pd.DataFrame(
        {"log_girth": np.log(weighed["girth_cm"]), "log_mass": np.log(weighed["mass_kg"])}
    )
    return logs


@lesson.exercise(
    "line",
    praise="A line through the logs says that mass goes as a power of girth. The slope is that "
    "power.",
    hints=["In a formula the response comes first: `log_mass ~ log_girth`."],
    parts=("the intercept", "the slope"),
    mistakes=[
        Mistake(
            "other-way-round",
            "That line predicts girth from mass. The response goes on the left of `~`.",
            lambda x, y: least_squares(y, x),
        ),
        Mistake(
            "no-logs",
            "That line is for kilograms and centimetres. Fit it to the columns of `logs`.",
            lambda weighed: least_squares(weighed["girth_cm"], weighed["mass_kg"]),
        ),
        Mistake(
            "slope-first",
            "The slope and intercept have changed places. `np.polyfit` gives the slope first.",
            lambda right: right[::-1],
        ),
    ],
)
def line(logs: pd.DataFrame) -> Pair:
    fit = smf.ols("log_mass ~ log_girth", logs).fit()
    line = (fit.params["Intercept"], fit.params["log_girth"])
    return line


ASKED = np.array([100, 500])


@lesson.exercise(
    "quadratic",
    praise="At 100 cm the data hold any curve in place. At 500 cm there are no trees, and the "
    "answer rests on the shape that you chose.",
    hints=["Add `I(log_girth**2)` to the formula. Logs go in, and `np.exp` undoes what comes out."],
    parts=("the mass at 100 cm", "the mass at 500 cm"),
    mistakes=[
        Mistake(
            "still-a-line",
            "Those are the straight line's masses. Without `I(...)`, a formula reads "
            "`log_girth**2` as plain `log_girth`.",
            lambda line: tuple(np.exp(line[0] + line[1] * np.log(ASKED))),
        ),
        Mistake(
            "left-in-logs",
            "Those are log masses. `np.exp` turns them into kilograms.",
            lambda right: tuple(np.log(right)),
        ),
        Mistake(
            "square-alone",
            "That model has only the square. A quadratic keeps `log_girth` as well.",
            lambda x, y: tuple(np.exp(np.polyval(np.polyfit(x**2, y, 1), np.log(ASKED) ** 2))),
        ),
        Mistake(
            "no-logs",
            "That quadratic is for kilograms and centimetres. Fit it to the columns of `logs`.",
            lambda weighed: tuple(np.polyval(np.polyfit(*weighed.to_numpy().T, 2), ASKED)),
        ),
    ],
)
def bent_masses(logs: pd.DataFrame) -> Pair:
    known = logs.dropna()  # A formula would pass over a gap, but `polyfit` cannot.
    quadratic = np.polyfit(known["log_girth"], known["log_mass"], deg=2)
    bent_masses = tuple(np.exp(np.polyval(quadratic, np.log([100, 500]))))
    return bent_masses


@lesson.exercise(
    "cube-line",
    praise="Whatever its slope, the best line passes through the point of means.",
    hints=["With the slope fixed, squared loss is least when the residuals add up to zero."],
    tolerance=1e-5,  # A search finds it too.
    mistakes=[
        Mistake(
            "own-intercept",
            "That is your own line's intercept. A steeper line needs a lower one, or it floats "
            "above the trees.",
            lambda line: line[0],
        ),
        Mistake(
            "median",
            "The median gives the least absolute loss. For squared loss, take the mean.",
            lambda x, y: np.median(y - 3 * x),
        ),
        Mistake(
            "slope-left-out",
            "That is the best flat line. Take 3 times the log girth off each log mass first.",
            lambda y: y.mean(),
        ),
        Mistake(
            "log-of-mean",
            "That is the log of a mean, and the line needs a mean of logs.",
            lambda x, y: np.log(np.exp(y - 3 * x).mean()),
        ),
    ],
)
def cube_intercept(logs: pd.DataFrame) -> float:
    cube_intercept = logs["log_mass"].mean() - 3 * logs["log_girth"].mean()
    return float(cube_intercept)


@lesson.given
def both_misses(x: Floats, y: Floats, residuals: Floats, cube_intercept: float) -> Floats:
    return np.array([residuals, y - cube_intercept - 3 * x])


@lesson.exercise(
    "losses",
    praise="Your line had to win, since least squares could have chosen a slope of 3 and did not.",
    hints=["For each line, subtract its height from each log mass, square, and add up."],
    parts=("your line's loss", "the cube law's loss"),
    tolerance=1e-5,  # A loss hardly moves when its line's coefficients are rounded.
    mistakes=[
        Mistake(
            "mean",
            "Those are mean squared errors. The loss asked for is the sum.",
            lambda both_misses: tuple(np.mean(both_misses**2, axis=1)),
        ),
        Mistake(
            "absolute",
            "Those are absolute losses. Square each residual.",
            lambda both_misses: tuple(np.abs(both_misses).sum(axis=1)),
        ),
        Mistake(
            "squared-last",
            "The residuals were added up before any squaring, so they cancelled.",
            lambda: (0.0, 0.0),
        ),
        Mistake(
            "one-intercept",
            "The cube law's line was given your line's intercept. It has one of its own.",
            lambda right, x, y, line: (right[0], np.sum((y - line[0] - 3 * x) ** 2)),
        ),
    ],
)
def losses(logs: pd.DataFrame, line: Pair, cube_intercept: float) -> Pair:
    losses = tuple(
        ((logs["log_mass"] - intercept - slope * logs["log_girth"]) ** 2).sum()
        for intercept, slope in [line, (cube_intercept, 3)]
    )
    return losses


lesson.question(
    "lower-loss",
    "A theory says that a line's slope is 3. On a sample of trees, the least-squares line has a "
    "smaller squared loss than any line of slope 3. By itself, what does that show?",
    Choice(
        "That the theory is wrong.",
        "Even if the true slope were 3, chance would tilt the sample's best line a little.",
    ),
    Choice(
        "That the least-squares line will predict new trees better.",
        "It won on the trees that it was fitted to. If the theory is right, it should lose on new "
        "ones.",
    ),
    Choice(
        "Next to nothing, as this would happen even if the theory were right.",
        "No line can beat least squares on its own rows. It takes a standard error to say whether "
        "the gap is more than luck.",
        right=True,
    ),
    Choice(
        "That the least-squares line has the smaller absolute loss too.",
        "It is best under squared loss only. Another loss may prefer another line.",
    ),
)


@lesson.given
def sigma_hat(residuals: Floats) -> float:
    return float(np.sqrt(np.sum(residuals**2) / (len(residuals) - 2)))


@lesson.exercise(
    "slope-se",
    praise="Another sample of trees would move the slope by about this much.",
    hints=["A fitted model keeps its standard errors in `bse`, one for each coefficient."],
    mistakes=[
        Mistake(
            "of-the-intercept",
            "That is the standard error of the intercept.",
            lambda right, x: right * np.sqrt(np.mean(x**2)),
        ),
        Mistake(
            "residual-se",
            "That is the residual standard error, the scatter of single trees. The slope's "
            "divides it by the root of the sum of squares of log girth about its mean.",
            lambda sigma_hat: sigma_hat,
        ),
        Mistake(
            "divided-by-n",
            "The residuals' sum of squares was divided by n. Two parameters were estimated, so "
            "divide by n − 2.",
            lambda right, x: right * np.sqrt((len(x) - 2) / len(x)),
        ),
        Mistake(
            "divided-by-n-less-one",
            "The residuals' sum of squares was divided by n − 1, as `std` does. Two parameters "
            "were estimated, so divide by n − 2.",
            lambda right, x: right * np.sqrt((len(x) - 2) / (len(x) - 1)),
        ),
        Mistake(
            "unweighed-counted",
            "The degrees of freedom count trees that were never weighed. Use the rows of `logs`.",
            lambda right, x, felled: right * np.sqrt((len(x) - 2) / (len(felled) - 2)),
        ),
    ],
)
def slope_se(fit: Any) -> float:
    slope_se = fit.bse["log_girth"]
    return float(slope_se)


@lesson.exercise(
    "p-value",
    praise="Your slope is several standard errors below 3, so the cube law is rejected.",
    hints=["Count the standard errors from `null` to the estimate, and take both tails of t."],
    trials=lambda p_trials: p_trials,
    mistakes=[
        Mistake(
            "one-tail",
            "That is one tail. A slope as far off on the other side counts too, so double it.",
            lambda: lambda estimate, se, null, df: stats.t.sf(abs(estimate - null) / se, df),
        ),
        Mistake(
            "null-ignored",
            "That tests a slope of zero. Subtract `null` from the estimate first.",
            lambda: lambda estimate, se, null, df: 2 * stats.t.sf(abs(estimate) / se, df),
        ),
        Mistake(
            "sign-kept",
            "For an estimate below `null`, that gives a p-value above 1. Take the size of t.",
            lambda: lambda estimate, se, null, df: 2 * stats.t.sf((estimate - null) / se, df),
        ),
        Mistake(
            "normal-curve",
            "That uses the normal curve, which gives too small a p-value in a small sample. Use "
            "the t distribution with `df`.",
            lambda: lambda estimate, se, null, df: 2 * stats.norm.sf(abs(estimate - null) / se),
        ),
    ],
)
def p_value() -> Callable[[float, float, float, int], float]:
    def p_value(estimate: float, se: float, null: float, df: int) -> float:
        return 2 * stats.t.sf(abs(estimate - null) / se, df)

    return p_value


SIDES = np.array([-1, 1])


@lesson.given
def slope_limits(line: Pair, slope_se: float, x: Floats) -> Callable[[float], Floats]:
    """The slope's limits, for the share that is left in each tail."""
    return lambda tail: line[1] + SIDES * stats.t.isf(tail, len(x) - 2) * slope_se


@lesson.exercise(
    "doubling",
    praise="The whole interval is below 8. A thick tree is lighter than a scaled-up thin one.",
    hints=["Find the slope's 99% limits. Twice the girth multiplies the mass by `2 ** slope`."],
    parts=("the lower limit", "the upper limit"),
    tolerance=1e-4,  # For numbers copied from a report.
    also=[
        lambda line, slope_se: tuple(2 ** (line[1] + SIDES * 2.576 * slope_se)),
        lambda line, slope_se: tuple(2 ** (line[1] + SIDES * 2.58 * slope_se)),
        lambda slope_limits: tuple(2 ** slope_limits(0.005).round(3)),
    ],
    mistakes=[
        Mistake(
            "ninety-five",
            "That is a 95% interval. For 99%, `alpha` is 0.01.",
            lambda slope_limits: tuple(2 ** slope_limits(0.025)),
        ),
        Mistake(
            "one-percent-a-tail",
            "That leaves 1% in each tail, and so is a 98% interval.",
            lambda slope_limits: tuple(2 ** slope_limits(0.01)),
        ),
        Mistake(
            "alpha-slip",
            "That is a 1% interval. `alpha` is the share of misses, so it should be 0.01.",
            lambda slope_limits: tuple(2 ** slope_limits(0.495)),
        ),
        Mistake(
            "slope-limits",
            "Those are the limits of the slope. Turn each into a factor: `2 ** slope`.",
            lambda slope_limits: tuple(slope_limits(0.005)),
        ),
        Mistake(
            "slope-doubled",
            "That doubles the slope. Doubling the girth adds log 2 to its log, which multiplies "
            "the mass by `2 ** slope`.",
            lambda slope_limits: tuple(2 * slope_limits(0.005)),
        ),
        Mistake(
            "exp-of-slope",
            "`np.exp(slope)` is the factor for 2.72 times the girth. For twice, use `2 ** slope`.",
            lambda slope_limits: tuple(np.exp(slope_limits(0.005))),
        ),
    ],
)
def doubling(logs: pd.DataFrame, line: Pair, slope_se: float) -> Pair:
    reach = stats.t.ppf(0.995, len(logs) - 2) * slope_se
    doubling = (2 ** (line[1] - reach), 2 ** (line[1] + reach))
    return doubling


lesson.question(
    "not-rejected",
    "In one wood, 100 trees give a slope of 2.4, and a slope of 3 is firmly rejected. In another, "
    "eight trees give 2.4 as well, with a 95% interval from 1.6 to 3.2. What do the eight show?",
    Choice(
        "That the true slope in their wood is 3, since the test does not reject it.",
        "A test would not reject 2 either. Failing to rule a value out is not showing it true.",
    ),
    Choice(
        "That they are too few to tell a slope of 3 from one of 2.4.",
        "Their interval holds both. The woods' results differ in precision, and in nothing else.",
        right=True,
    ),
    Choice(
        "That the two woods have different slopes, since only one of them rejects 3.",
        "The two estimates are the same. A difference in verdicts is not a difference in slopes.",
    ),
    Choice(
        "That 95% of the trees in their wood have a slope between 1.6 and 3.2.",
        "The slope belongs to the wood's line, and not to single trees. The interval shows our "
        "doubt about that one number.",
    ),
)


class Roadside(NamedTuple):
    """What an interval for the tree by the road is made from, in log mass."""

    height: float
    se: float
    sigma: float
    df: int

    def limits(self, spread: float, tail: float = 0.05) -> Pair:
        return tuple(np.exp(self.height + SIDES * stats.t.isf(tail, self.df) * spread))

    @property
    def spread(self) -> float:
        return float(np.hypot(self.se, self.sigma))


@lesson.given
def tree(x: Floats, line: Pair, sigma_hat: float, roadside_girth: int) -> Roadside:
    at = np.log(roadside_girth)
    se = sigma_hat * np.sqrt(1 / len(x) + (at - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2))
    return Roadside(line[0] + line[1] * at, se, sigma_hat, len(x) - 2)


@lesson.exercise(
    "one-tree",
    praise="The range is wide, however well the line is known. Hire the crane for the upper one.",
    hints=[
        "One tree needs the prediction interval, `obs_ci`, with `alpha=0.1`. Then undo the log."
    ],
    parts=("the lower limit", "the upper limit"),
    tolerance=3e-4,  # For coefficients copied from a report.
    also=[
        lambda tree: tuple(np.exp(tree.height + SIDES * 1.645 * tree.spread)),
        lambda tree: tuple(np.exp(tree.height + SIDES * 1.66 * tree.spread)),
    ],
    mistakes=[
        Mistake(
            "confidence-interval",
            "That is the confidence interval, for the typical mass at this girth. One tree also "
            "scatters about the line: use `obs_ci`.",
            lambda tree: tree.limits(tree.se),
        ),
        Mistake(
            "ninety-five",
            "That is a 95% interval. For 90%, `alpha` is 0.1.",
            lambda tree: tree.limits(tree.spread, 0.025),
        ),
        Mistake(
            "alpha-slip",
            "That is a 10% interval. `alpha` is the share of misses, so it should be 0.1.",
            lambda tree: tree.limits(tree.spread, 0.45),
        ),
        Mistake(
            "line-taken-as-known",
            "That allows for the tree's scatter, and leaves out the doubt about the line. The two "
            "variances add.",
            lambda tree: tree.limits(tree.sigma),
        ),
        Mistake(
            "left-in-logs",
            "Those are log masses. `np.exp` turns them into kilograms.",
            lambda right: tuple(np.log(right)),
        ),
    ],
)
def roadside_range(fit: Any, roadside_girth: int) -> Pair:
    new = pd.DataFrame({"log_girth": [np.log(roadside_girth)]})
    limits = fit.get_prediction(new).conf_int(obs=True, alpha=0.1)
    roadside_range = tuple(np.exp(limits[0]))
    return roadside_range


lesson.question(
    "narrower-range",
    "A line fitted to over 100 trees predicts mass from girth. Its 90% prediction interval for one "
    "tree of ordinary girth is too wide to be of use. Which step could narrow it a great deal, and "
    "keep its 90%?",
    Choice(
        "Weigh ten times as many trees, and refit the line.",
        "That pins down the line, which is already well known. Trees scatter about it as before.",
    ),
    Choice(
        "Quote the confidence interval in its place.",
        "It is narrower, but it is for the line. It would hold far fewer than 90% of trees.",
    ),
    Choice(
        "Drop the trees with the largest residuals, and refit the line.",
        "The interval would shrink, but such trees still grow. It would no longer hold 90%.",
    ),
    Choice(
        "Measure the trees' heights too, and add height to the model.",
        "Nearly all of the width is scatter among trees of one girth. Only a predictor that "
        "accounts for some of that can remove it.",
        right=True,
    ),
)


def middles(values: Floats) -> Pair:
    return np.median(values), np.mean(values)


@lesson.exercise(
    "mean-ratio",
    praise="The mean is above 1. Twice the typical mass and half of it balance only in logs.",
    hints=["A typical mass is `np.exp` of the line's height. Divide first, and then summarise."],
    parts=("the median ratio", "the mean ratio"),
    also=[
        lambda logs, line: ratios(logs, as_printed(line)),
        lambda residuals: (np.exp(np.median(residuals)), np.exp(residuals).mean()),
    ],
    mistakes=[
        Mistake(
            "upside-down",
            "Those ratios are predicted over real. Divide the real mass by the predicted one.",
            lambda residuals: middles(np.exp(-residuals)),
        ),
        Mistake(
            "mean-first",
            "`np.exp` of the mean residual is always 1. Make the ratios, and then their mean.",
            lambda residuals: tuple(np.exp(middles(residuals))),
        ),
        Mistake(
            "ratio-of-logs",
            "Those are ratios of log masses. Turn both into kilograms before you divide.",
            lambda y, residuals: middles(y / (y - residuals)),
        ),
    ],
)
def ratios(logs: pd.DataFrame, line: Pair) -> Pair:
    each = np.exp(logs["log_mass"]) / np.exp(line[0] + line[1] * logs["log_girth"])
    mean_ratio = each.mean()
    ratios = (each.median(), mean_ratio)
    return ratios


@lesson.given
def mean_ratio(ratios: Pair) -> float:
    return ratios[1]


@lesson.given
def normal_ratio(sigma_hat: float) -> float:
    """The textbook's correction for normal errors, which does the mean ratio's job."""
    return float(np.exp(sigma_hat**2 / 2))


@lesson.exercise(
    "whole-wood",
    praise="Each tree gets its own prediction, and the mean ratio turns typical into average.",
    hints=["Add up the typical masses of all the standing trees, and multiply by the mean ratio."],
    also=[
        lambda standing, line, normal_ratio: wood_tonnes(standing, line, normal_ratio),
        lambda standing, line, mean_ratio: wood_tonnes(standing, as_printed(line), mean_ratio),
    ],
    mistakes=[
        Mistake(
            "typical-masses",
            "That adds up typical masses, which fall short on average. Multiply by the mean ratio.",
            lambda right, mean_ratio: right / mean_ratio,
        ),
        Mistake(
            "average-tree",
            "That gives every tree the mean girth. Mass curves upwards, so the big trees add more "
            "than the small ones take away: predict each tree, and then add.",
            lambda standing, line, mean_ratio: wood_tonnes(
                standing.assign(girth_cm=standing["girth_cm"].mean()), line, mean_ratio
            ),
        ),
        Mistake(
            "felled-trees",
            "That is the total for the felled trees. Predict those in `standing`.",
            lambda weighed, line, mean_ratio: wood_tonnes(weighed, line, mean_ratio),
        ),
        Mistake("kilograms", "That is in kilograms. Divide by 1,000.", lambda right: right * 1000),
    ],
)
def wood_tonnes(standing: pd.DataFrame, line: Pair, mean_ratio: float) -> float:
    typical = np.exp(line[0] + line[1] * np.log(standing["girth_cm"]))
    wood_tonnes = typical.sum() * mean_ratio / 1000
    return float(wood_tonnes)


def scores(actual: Any, predicted: Any) -> Pair:
    misses = np.asarray(actual) - np.asarray(predicted)
    return np.sqrt(np.mean(misses**2)), np.abs(misses).mean()


@lesson.exercise(
    "test-scores",
    praise="The RMSE is well above the MAE, because a few big trees are missed by a great deal.",
    hints=["Turn the line's predictions into kilograms first. Then compare them with `mass_kg`."],
    parts=("the RMSE", "the MAE"),
    also=[lambda sawmill, line: scores(sawmill["mass_kg"], typical_kg(as_printed(line), sawmill))],
    mistakes=[
        Mistake(
            "left-in-logs",
            "Those are errors in log mass. Turn the predictions into kilograms, and then score.",
            lambda sawmill, line: scores(
                np.log(sawmill["mass_kg"]), np.log(typical_kg(line, sawmill))
            ),
        ),
        Mistake(
            "exp-of-scores",
            "`np.exp` of an error in logs is a factor, and not a mass. Undo the logs first.",
            lambda sawmill, line: tuple(
                np.exp(scores(np.log(sawmill["mass_kg"]), np.log(typical_kg(line, sawmill))))
            ),
        ),
        Mistake(
            "training-error",
            "Those are training errors, from the felled trees. Score the trees in `sawmill`.",
            lambda weighed, line: scores(weighed["mass_kg"], typical_kg(line, weighed)),
        ),
        Mistake(
            "refitted",
            "The line was refitted to the sawmill's trees, so they are no longer a test of it.",
            lambda sawmill: scores(
                sawmill["mass_kg"],
                typical_kg(least_squares(*np.log(sawmill.to_numpy()).T), sawmill),
            ),
        ),
        Mistake(
            "ratio-applied",
            "Those predictions were multiplied by the mean ratio. Here each tree was to get its "
            "typical mass.",
            lambda sawmill, line, mean_ratio: scores(
                sawmill["mass_kg"], mean_ratio * typical_kg(line, sawmill)
            ),
        ),
    ],
)
def test_scores(sawmill: pd.DataFrame, line: Pair) -> Pair:
    predicted = np.exp(line[0] + line[1] * np.log(sawmill["girth_cm"]))
    test_scores = (rmse(sawmill["mass_kg"], predicted), mae(sawmill["mass_kg"], predicted))
    return test_scores


def as_for_the_wood(
    sawmill: pd.DataFrame, standing: pd.DataFrame, line: Pair, mean_ratio: float, wood_tonnes: float
) -> float:
    """The miss by whichever method gave the student's own total, so that a slip costs once."""

    def by_each_method(trees: pd.DataFrame) -> Floats:
        total = typical_kg(line, trees).sum()
        of_average_trees = np.exp(line[0]) * trees["girth_cm"].mean() ** line[1] * len(trees)
        return np.array([total * mean_ratio, total, of_average_trees * mean_ratio])

    method = np.argmin(np.abs(by_each_method(standing) / 1000 - wood_tonnes))
    return 100 * (by_each_method(sawmill)[method] / sawmill["mass_kg"].sum() - 1)


# Its solution names `wood_tonnes` only to say that this step follows from that one.
@lesson.exercise(
    "whole-load",
    praise="That is less than the miss for a single tree. In a total, the misses mostly cancel.",
    hints=["Find your estimate minus the real total, as a percentage of the real total."],
    also=[
        lambda sawmill, line, normal_ratio: load_miss(sawmill, line, normal_ratio),
        lambda sawmill, line, mean_ratio: load_miss(sawmill, as_printed(line), mean_ratio),
        as_for_the_wood,
    ],
    mistakes=[
        Mistake(
            "typical-masses",
            "That estimate adds up typical masses. Multiply by the mean ratio.",
            lambda sawmill, line: load_miss(sawmill, line, 1),
        ),
        Mistake(
            "share-of-estimate",
            "That is a percentage of your estimate. Divide by the real total.",
            lambda right: right / (1 + right / 100),
        ),
        Mistake(
            "tree-by-tree",
            "That averages each tree's own percentage. Add up the masses first, and then compare.",
            lambda sawmill, line, mean_ratio: (
                100 * np.mean(mean_ratio * typical_kg(line, sawmill) / sawmill["mass_kg"] - 1)
            ),
        ),
    ],
)
def load_miss(
    sawmill: pd.DataFrame, line: Pair, mean_ratio: float, wood_tonnes: float = 0
) -> float:
    estimate = np.exp(line[0] + line[1] * np.log(sawmill["girth_cm"])).sum() * mean_ratio
    load_miss = 100 * (estimate / sawmill["mass_kg"].sum() - 1)
    return float(load_miss)


lesson.question(
    "big-misses",
    "A line predicts log mass from log girth, and its residuals have the same spread at every "
    "girth. Its predictions are turned into kilograms. How do the misses for big trees compare "
    "with those for small trees?",
    Choice(
        "They are larger in kilograms, and about the same as a share of the tree's mass.",
        "Equal steps in logs are equal ratios. So an RMSE in kilograms is set mostly by the big "
        "trees, and describes neither kind well.",
        right=True,
    ),
    Choice(
        "They are about the same in kilograms, and smaller as a share of the tree's mass.",
        "That would be so if the spread were even in kilograms. Here it is even in logs.",
    ),
    Choice(
        "They are larger in kilograms, and larger as a share of the tree's mass.",
        "A share is a gap in logs, and those gaps have the same spread at every girth.",
    ),
    Choice(
        "They are about the same in kilograms, and as a share of the tree's mass.",
        "Both cannot hold. The same share of a heavier tree is more kilograms.",
    ),
)

lesson.written(
    "to-the-owners",
    model="(Your own numbers will differ.) "
    "Twice the girth goes with about five times the mass, and my 99% interval stops well "
    "short of 8. That shows that we know the line well, and not that trees lie close to it. One "
    "tree's 90% range spans a factor of over two, and at the sawmill the line missed a tree by "
    "about a fifth of the mean mass, so single trees should be weighed. The total is safer: "
    "misses above and below mostly cancel, and the whole load was off by a much smaller share. It "
    "does need the mean ratio, and any error in the line itself does not cancel.",
    points=[
        "Being sure of the slope is about the line, and says little of the scatter around it.",
        "Single trees are missed widely, with the student's own range, MAE or RMSE as evidence.",
        "The total is the safer, with the student's own miss for the load as evidence.",
        "The reason: in a sum, the trees' own errors mostly cancel.",
    ],
)
