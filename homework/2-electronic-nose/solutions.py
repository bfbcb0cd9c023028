"""The electronic nose: the solutions, which students never get."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.linalg import lstsq

from lessons_lib import error_curve, rmse
from lessons_lib.practice import Choice, Floats, Lesson, Mistake

lesson = Lesson()
Pair = tuple[float, float]
Round = Callable[[Floats, Floats, Any], Pair]
Rows = tuple[Floats, Floats]
NO_INTERCEPT = "The fit has no intercept. `sm.OLS` and `lstsq` need a column of ones."


def kit(table: pd.DataFrame, m: int) -> Rows:
    """The first m sensors, and the scores."""
    values = table.to_numpy()
    return values[:, 1 : m + 1], values[:, 0]


def misses(train: Rows, test: Rows | None = None, *, intercept: bool = True) -> Floats:
    """The misses of a least-squares fit to `train`, on `test` or else on its own rows."""

    def design(X: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), X]) if intercept else X

    X, y = test or train
    return y - design(X) @ lstsq(design(train[0]), train[1], lapack_driver="gelsy")[0]


def error(train: Rows, test: Rows | None = None, *, intercept: bool = True) -> float:
    return float(np.sqrt(np.mean(misses(train, test, intercept=intercept) ** 2)))


def split(X: Floats, y: Floats, is_test: Any) -> tuple[Rows, Rows]:
    return (X[~is_test], y[~is_test]), (X[is_test], y[is_test])


DEMO_SIZES = np.array([4, 15, 30])


@lesson.exercise(
    "smaller-kits",
    praise="Each kit contains the one before, so no sensor, however useless, adds to the error.",
    hints=["The kit of size m is `demo[sensors[:m]]`. Add an intercept, and score the same rows."],
    mistakes=[
        Mistake(
            "no-intercept",
            NO_INTERCEPT,
            lambda demo: [error(kit(demo, m), intercept=False) for m in DEMO_SIZES],
        ),
        Mistake(
            "residual-se",
            "Those are residual standard errors, which divide by the degrees of freedom. An RMSE "
            "divides by the number of rows.",
            lambda right, demo: right * np.sqrt(len(demo) / (len(demo) - DEMO_SIZES - 1)),
        ),
        Mistake(
            "one-short",
            "Each kit is one sensor short. `sensors[:m]` holds m names, but `range(1, m)` stops "
            "before m.",
            lambda demo: [error(kit(demo, m - 1)) for m in DEMO_SIZES],
        ),
        Mistake(
            "score-as-predictor",
            "The score is the table's first column, and has become a predictor of itself. Choose "
            "the columns by name.",
            lambda: np.zeros(3),
        ),
    ],
)
def demo_errors(demo: pd.DataFrame, sensors: list[str]) -> list[float]:
    demo_errors = []
    for m in [4, 15, 30]:
        fit = sm.OLS(demo["score"], sm.add_constant(demo[sensors[:m]].to_numpy())).fit()
        demo_errors.append(np.sqrt(np.mean(fit.resid**2)))
    return demo_errors


def first_of_full_rank(columns: Floats) -> int:
    n = len(columns)
    return next(m for m in range(n, 2 * n) if np.linalg.matrix_rank(columns[:, :m]) == n)


@lesson.exercise(
    "sure-size",
    praise="With 40 batches, 39 working sensors could not fail. The brochure shows nothing.",
    hints=["Put a column of ones first. Add sensors until the rank equals the number of rows."],
    trials=lambda kit_trials: kit_trials,
    mistakes=[
        Mistake(
            "columns-counted",
            "One fewer than the rows is enough only if no sensor is redundant. Use the rank.",
            lambda: lambda readings: len(readings) - 1,
        ),
        Mistake(
            "rows-counted",
            "That is the number of rows. The intercept saves one sensor, and each redundant sensor "
            "costs one: use the rank.",
            lambda: len,
        ),
        Mistake(
            "no-intercept",
            "The rank leaves out the intercept. Its column of ones counts too.",
            lambda: first_of_full_rank,
        ),
        Mistake(
            "intercept-as-sensor",
            "That counts the intercept as a sensor, and so is one too many.",
            lambda right: lambda readings: right(readings) + 1,
        ),
    ],
)
def sure_size() -> Callable[[Floats], int]:
    def sure_size(readings: Floats) -> int:
        n = len(readings)
        columns = np.column_stack([np.ones(n), readings])
        m = n - 1  # No smaller kit has enough coefficients.
        while np.linalg.matrix_rank(columns[:, : m + 1]) < n:
            m += 1
        return m

    return sure_size


@lesson.exercise(
    "other-batches",
    praise="The perfect model loses to a rule that ignores the machine.",
    hints=["Fit to `demo` only, and predict `batches`. The baseline's mean comes from `demo` too."],
    parts=("the brochure's error", "the baseline's error"),
    also=[
        lambda right, demo, batches: (
            right[0],
            np.sqrt(np.mean((batches["score"] - round(demo["score"].mean(), 2)) ** 2)),
        )
    ],
    mistakes=[
        Mistake(
            "refitted",
            "The kit was refitted to the roastery's batches, so that is a training error. Keep the "
            "coefficients from `demo`.",
            lambda right, batches: (error(kit(batches, 39)), right[1]),
        ),
        Mistake(
            "baseline-peeks",
            "The baseline uses the mean of the batches that it is tested on. Like the model, it "
            "may learn only from `demo`.",
            lambda right, batches: (right[0], batches["score"].std(ddof=0)),
        ),
        Mistake(
            "scored-on-demo",
            "Those are the errors on `demo` itself. Score both on `batches`.",
            lambda demo: (0.0, demo["score"].std(ddof=0)),
        ),
        Mistake(
            "all-sixty",
            "That model has all 60 sensors. The brochure's has the first 39.",
            lambda right, demo, batches: (error(kit(demo, 60), kit(batches, 60)), right[1]),
        ),
    ],
)
def trial_errors(demo: pd.DataFrame, batches: pd.DataFrame, sensors: list[str]) -> Pair:
    seen, unseen = (sm.add_constant(rows[sensors[:39]].to_numpy()) for rows in (demo, batches))
    exact = sm.OLS(demo["score"], seen).fit()
    trial_errors = (
        rmse(batches["score"], exact.predict(unseen)),
        rmse(batches["score"], np.full(len(batches), demo["score"].mean())),
    )
    return trial_errors


lesson.question(
    "bigger-demo",
    "A firm's regression on 39 sensors matches a taster's scores for 40 batches exactly. A buyer "
    "is not convinced. Which further demonstration would be real evidence that the sensors work?",
    Choice(
        "Fit 99 sensors to 100 new batches, and match those exactly too.",
        "An intercept and 99 sensors can match any 100 scores. The test still cannot be failed.",
    ),
    Choice(
        "Keep the coefficients, and come close on 20 new batches.",
        "Nothing was fitted to those scores, so useless sensors would miss them. Being close here "
        "is worth more than being exact before.",
        right=True,
    ),
    Choice(
        "Refit the 39 sensors to a second taster's scores, and match those exactly too.",
        "At full rank the model matches any response, even scores drawn from a hat.",
    ),
    Choice(
        "Drop each sensor in turn, and show that the error on the 40 batches rises.",
        "Dropping even a column of noise from an exact fit would raise its training error.",
    ),
)


@lesson.given
def true_mean(batches: pd.DataFrame) -> Floats:
    return (75 + 2 * batches["s1"] - 1.5 * batches["s3"]).to_numpy()


@lesson.exercise(
    "simulate",
    praise="Each score is a signal that two sensors determine, plus noise that none can predict.",
    hints=["A standard normal number times σ has standard deviation σ. Add that to the rule."],
    mistakes=[
        Mistake(
            "unscaled-noise",
            "That noise has standard deviation 1. Multiply `draws` by σ.",
            lambda true_mean, draws: true_mean + draws,
        ),
        Mistake(
            "variance-for-sd",
            "`draws` was multiplied by the variance, 9. Multiply by the standard deviation.",
            lambda true_mean, draws: true_mean + 9 * draws,
        ),
        Mistake(
            "no-noise",
            "That is the true mean of each score. Its noise is still to be added.",
            lambda true_mean: true_mean,
        ),
        Mistake(
            "second-sensor",
            "That uses `s2`. The rule's other sensor is `s3`.",
            lambda right, batches: right + 1.5 * (batches["s3"] - batches["s2"]).to_numpy(),
        ),
    ],
)
def made_up(batches: pd.DataFrame, draws: Floats) -> Floats:
    true_mean = (75 + 2 * batches["s1"] - 1.5 * batches["s3"]).to_numpy()
    made_up = true_mean + 3 * draws
    return made_up


@lesson.exercise(
    "beat-the-truth",
    praise="The kit beats the rule that made the scores, which it can do only by fitting noise.",
    hints=["The true rule's predictions are the scores without their noise. Fit only the kit."],
    parts=("the true rule's error", "the full kit's error"),
    mistakes=[
        Mistake(
            "truth-refitted",
            "The first is the error of a fit to `s1` and `s3`. The true rule has its own "
            "coefficients, and needs no fitting.",
            lambda right, batches, made_up: (
                error((batches[["s1", "s3"]].to_numpy(), made_up)),
                right[1],
            ),
        ),
        Mistake(
            "real-scores",
            "The kit was fitted to the real taster's `score`. Fit it to `made_up`.",
            lambda right, batches: (right[0], error(kit(batches, 60))),
        ),
        Mistake(
            "no-intercept",
            NO_INTERCEPT,
            lambda right, batches, made_up: (
                right[0],
                error((kit(batches, 60)[0], made_up), intercept=False),
            ),
        ),
        Mistake(
            "residual-se",
            "The second is a residual standard error, which divides by the degrees of freedom. An "
            "RMSE divides by the number of rows.",
            lambda right: (right[0], right[1] * np.sqrt(150 / (150 - 61))),
        ),
    ],
)
def made_up_errors(
    batches: pd.DataFrame, sensors: list[str], true_mean: Floats, made_up: Floats
) -> Pair:
    full = sm.OLS(made_up, sm.add_constant(batches[sensors].to_numpy())).fit()
    made_up_errors = (rmse(made_up, true_mean), rmse(made_up, full.fittedvalues))
    return made_up_errors


lesson.question(
    "fresh-scores",
    "Scores are simulated from a known rule, plus noise. On those rows, a regression with many "
    "useless sensors has a lower RMSE than the rule itself. The noise is now drawn afresh for the "
    "same rows, and nothing is refitted. What should you expect?",
    Choice(
        "The regression stays ahead, since the sensors' readings have not changed.",
        "Its lead came from matching the old noise, and that has gone.",
    ),
    Choice(
        "The two draw level, since useless sensors have no effect on the scores.",
        "They have none on the scores, but their coefficients are not zero. They still move the "
        "predictions.",
    ),
    Choice(
        "Both get much worse, since neither has seen the new noise.",
        "The rule never saw the old noise either. Its error stays near σ.",
    ),
    Choice(
        "The rule does about as well as before, and the regression falls behind it.",
        "The part of the old noise that the regression copied is now one more source of error, "
        "on top of the new noise.",
        right=True,
    ),
)


def round_of(errors: Callable[[Rows, Rows, Rows], Pair]) -> Callable[[], Round]:
    """A mistaken `one_round`, from what it does with the training rows, the test rows and all."""
    return lambda: lambda X, y, is_test: errors(*split(X, y, is_test), (X, y))


@lesson.exercise(
    "one-round",
    praise="One fit is scored twice: on the rows that it saw, and on those that it did not.",
    hints=["Fit once, to `X[~is_test]` with a column of ones. Then score each group of rows."],
    parts=("the training error", "the test error"),
    trials=lambda split_trials: split_trials,
    mistakes=[
        Mistake(
            "fitted-to-all",
            "The fit saw the test rows too. Fit it only to the rows where `is_test` is false.",
            round_of(lambda train, test, every: (error(every, train), error(every, test))),
        ),
        Mistake(
            "refitted",
            "The test rows got a fit of their own, so both are training errors. Predict them from "
            "the first fit.",
            round_of(lambda train, test, every: (error(train), error(test))),
        ),
        Mistake(
            "wrong-rows",
            "That fits the rows that were to be put aside. `~is_test` picks the others.",
            round_of(lambda train, test, every: (error(test), error(test, train))),
        ),
        Mistake(
            "training-on-all",
            "The training error is scored on every row. Score only those that the fit saw.",
            round_of(lambda train, test, every: (error(train, every), error(train, test))),
        ),
        Mistake(
            "no-intercept",
            NO_INTERCEPT,
            round_of(
                lambda train, test, every: (
                    error(train, intercept=False),
                    error(train, test, intercept=False),
                )
            ),
        ),
        Mistake(
            "no-root",
            "Those are mean squared errors, in squared points. One step is left.",
            round_of(lambda train, test, every: (error(train) ** 2, error(train, test) ** 2)),
        ),
        Mistake(
            "test-first",
            "The two errors have changed places. The training error comes first.",
            round_of(lambda train, test, every: (error(train, test), error(train))),
        ),
    ],
)
def one_round() -> Round:
    def one_round(X: Floats, y: Floats, is_test: Any) -> Pair:
        columns = np.column_stack([np.ones(len(X)), X])
        coefficients = np.linalg.lstsq(columns[~is_test], y[~is_test])[0]
        squares = (y - columns @ coefficients) ** 2
        return np.sqrt(squares[~is_test].mean()), np.sqrt(squares[is_test].mean())

    return one_round


def rounds(one_round: Round, rows: Rows, folds: Any) -> Floats:
    """A row for each fold, with its training error and its test error."""
    return np.array([one_round(*rows, folds == k) for k in np.unique(folds)])


@lesson.exercise(
    "five-rounds",
    praise="The same kit gets five different scores. Their mean is steadier than any one of them.",
    hints=[
        "For each k from 1 to 5, put aside the rows where `folds == k`, and keep the test error."
    ],
    mistakes=[
        Mistake(
            "training-errors",
            "Those are the five training errors. Keep the second result of each round.",
            lambda one_round, batches, folds: rounds(one_round, kit(batches, 30), folds)[:, 0],
        ),
        Mistake(
            "four-rounds",
            "Fold 5 never had its turn. `range(1, 5)` stops at 4.",
            lambda right: right[:4],
        ),
        Mistake(
            "own-folds",
            "Those folds are five runs of neighbouring rows. Use the labels in `folds`.",
            lambda one_round, batches, folds: rounds(one_round, kit(batches, 30), np.sort(folds))[
                :, 1
            ],
        ),
        Mistake(
            "all-sixty",
            "That is the full kit. Use only the first 30 sensors.",
            lambda one_round, batches, folds: rounds(one_round, kit(batches, 60), folds)[:, 1],
        ),
    ],
)
def fold_scores(
    batches: pd.DataFrame, sensors: list[str], folds: Any, one_round: Round
) -> list[float]:
    X, y = batches[sensors].to_numpy(), batches["score"].to_numpy()
    fold_scores = [one_round(X[:, :30], y, folds == k)[1] for k in range(1, 6)]
    return fold_scores


@lesson.given
def every_round(one_round: Round, batches: pd.DataFrame, folds: Any, sizes: list[int]) -> Floats:
    return np.array([rounds(one_round, kit(batches, m), folds) for m in sizes])


def like(curve: pd.DataFrame, values: Any) -> pd.DataFrame:
    return pd.DataFrame(np.asarray(values), curve.index, curve.columns)


@lesson.exercise(
    "every-kit",
    praise="Training error falls all the way. Test error dips early, and then climbs.",
    hints=["For each size, run all five rounds, and take the mean of each of the two errors."],
    parts=("the training errors", "the test errors"),
    mistakes=[
        Mistake(
            "last-round",
            "Those are the errors of fold 5 alone. Keep every round's, and take their mean.",
            lambda right, every_round: like(right, every_round[:, -1]),
        ),
        Mistake(
            "list-not-emptied",
            "Each row also averages the smaller kits' rounds. Start a new list for each size.",
            lambda right: right.expanding().mean(),
        ),
        Mistake(
            "training-on-all",
            "The training errors come from one fit to all the batches. Average the five rounds'.",
            lambda right, batches, sizes: right.assign(
                train_error=error_curve(batches, "score").loc[sizes, "train_error"]
            ),
        ),
        Mistake(
            "pooled",
            "Those average the squared errors and then take a root. That is a fair measure, but "
            "each entry was to be the mean of the five RMSEs.",
            lambda right, every_round: like(right, np.sqrt(np.mean(every_round**2, axis=1))),
        ),
        Mistake(
            "by-position",
            "Those are the kits of size 0 to 7, which are the first rows of the whole curve. "
            "Choose the rows whose labels are in `sizes`.",
            lambda right, batches, folds: like(right, error_curve(batches, "score", folds)[:8]),
        ),
    ],
)
def curve(
    batches: pd.DataFrame, sensors: list[str], folds: Any, sizes: list[int], one_round: Round
) -> pd.DataFrame:
    X, y = batches[sensors].to_numpy(), batches["score"].to_numpy()
    means = [np.mean([one_round(X[:, :m], y, folds == k) for k in range(1, 6)], 0) for m in sizes]
    curve = pd.DataFrame(means, index=sizes, columns=["train_error", "test_error"])
    return curve


@lesson.exercise(
    "wrong-pick",
    praise="Training error picks the largest kit, which costs the most and predicts worse.",
    hints=["`idxmin` finds each column's pick. Compare the `test_error` of those two rows."],
    mistakes=[
        Mistake(
            "wrong-base",
            "That is a percentage of the worse kit's error. Divide by the better kit's.",
            lambda right: right / (1 + right / 100),
        ),
        Mistake(
            "ratio",
            "That is one error as a percentage of the other. Take off 100 to get the excess.",
            lambda right: right + 100,
        ),
        Mistake(
            "own-training-error",
            "That compares the largest kit's two errors with each other. Compare the "
            "cross-validated errors of two kits.",
            lambda curve: 100 * (curve["test_error"] / curve["train_error"] - 1).iloc[-1],
        ),
    ],
)
def percent_worse(curve: pd.DataFrame) -> float:
    flattered = curve.loc[curve["train_error"].idxmin(), "test_error"]
    percent_worse = 100 * (flattered / curve["test_error"].min() - 1)
    return float(percent_worse)


lesson.question(
    "left-of-the-dip",
    "On the same folds, a model with 1 sensor has training error 2.5 and cross-validated error "
    "2.5. With 6 sensors the errors are 1.9 and 2.1, and with 60 they are 1.4 and 2.9. What is "
    "wrong with the model with 1 sensor?",
    Choice(
        "Nothing: its two errors agree, so it is the one to use.",
        "Agreement shows that its training error is honest, and not that it is low. Six sensors "
        "predict better.",
    ),
    Choice(
        "It overfits, since its cross-validated error is above the lowest.",
        "An overfitted model is beaten by a simpler one. This is beaten by a larger one.",
    ),
    Choice(
        "It leaves out sensors that carry real information.",
        "Adding five lowers the error on unseen rows too, which columns of noise would not be "
        "expected to do.",
        right=True,
    ),
    Choice(
        "Its test rows must have leaked into its fit, or the errors would differ.",
        "Two coefficients can fit very little noise, so the two errors should be close.",
    ),
)


@lesson.given
def both_deals(
    one_round: Round, batches: pd.DataFrame, two_folds: Any, ten_folds: Any
) -> list[Floats]:
    return [rounds(one_round, kit(batches, 60), deal) for deal in (two_folds, ten_folds)]


@lesson.exercise(
    "two-or-ten",
    praise="With two folds, 61 coefficients come from 75 rows. With ten, they come from 135.",
    hints=["Loop over each set of labels in full: 1 and 2, and then 1 to 10. Average the RMSEs."],
    parts=("the error with two folds", "the error with ten"),
    # Notebook 07 advises pooling when folds are small.
    also=[lambda both_deals: tuple(np.sqrt(np.mean(deal[:, 1] ** 2)) for deal in both_deals)],
    mistakes=[
        Mistake(
            "five-of-ten",
            "Only the first five of the ten folds had their turn.",
            lambda right, both_deals: (right[0], both_deals[1][:5, 1].mean()),
        ),
        Mistake(
            "last-fold-missed",
            "The last fold of each never had its turn. `range(1, K)` stops before K.",
            lambda both_deals: tuple(deal[:-1, 1].mean() for deal in both_deals),
        ),
        Mistake(
            "training-errors",
            "Those are the mean training errors. The cross-validated error is from the test rows.",
            lambda both_deals: tuple(deal[:, 0].mean() for deal in both_deals),
        ),
        Mistake(
            "both-errors-averaged",
            "Each mean takes in the training errors too. Average only the test errors.",
            lambda both_deals: tuple(deal.mean() for deal in both_deals),
        ),
    ],
)
def by_folds(
    batches: pd.DataFrame, sensors: list[str], two_folds: Any, ten_folds: Any, one_round: Round
) -> Pair:
    X, y = batches[sensors].to_numpy(), batches["score"].to_numpy()
    by_folds = tuple(
        np.mean([one_round(X, y, labels == k)[1] for k in np.unique(labels)])
        for labels in (two_folds, ten_folds)
    )
    return by_folds


lesson.question(
    "which-estimate",
    "A model with 61 coefficients will be fitted to all of 150 rows, and then used. Two-fold "
    "cross-validation gives an error of 4.8, and ten-fold gives 2.7. Which is the better guide to "
    "its error in use?",
    Choice(
        "Ten-fold, because its fits see nearly as many rows as the final fit will.",
        "Cross-validation scores a fit to fewer rows. With so many coefficients, 75 rows give a "
        "far worse fit than 135 or 150.",
        right=True,
    ),
    Choice(
        "Two-fold, because its larger test sets give a more reliable score.",
        "Both test each of the 150 rows once. They differ in how many rows each fit sees.",
    ),
    Choice(
        "Ten-fold, because the lower of two estimates is the more accurate.",
        "Being lower is no merit: the training error is lower still, and is the worst guide.",
    ),
    Choice(
        "Two-fold, because with ten folds a fit has already seen most of its test rows.",
        "No fit sees any of its own test rows, however many folds there are.",
    ),
)


@lesson.given
def two_sizes(curve: pd.DataFrame) -> list[int]:
    return [int(curve["test_error"].idxmin()), 60]


@lesson.exercise(
    "next-month",
    praise="The smaller kit wins on batches that had no say in the fit, or in the choice.",
    hints=["Cross-validation chooses only the size. Refit that kit to all 150 batches."],
    parts=("the chosen kit's error", "the full kit's error"),
    mistakes=[
        Mistake(
            "fitted-to-next-month",
            "Both kits were fitted to `next_month`, so those are training errors.",
            lambda next_month, two_sizes: tuple(error(kit(next_month, m)) for m in two_sizes),
        ),
        Mistake(
            "last-round-kept",
            "Those are the fits of the last round, which saw only four folds. Once the size is "
            "chosen, refit to all the batches.",
            lambda batches, next_month, folds, two_sizes: tuple(
                error(kit(batches[folds != 5], m), kit(next_month, m)) for m in two_sizes
            ),
        ),
        Mistake(
            "training-errors",
            "Those are the errors on `batches`, which the fits have seen. Score `next_month`.",
            lambda batches, two_sizes: tuple(error(kit(batches, m)) for m in two_sizes),
        ),
        Mistake(
            "no-intercept",
            NO_INTERCEPT,
            lambda batches, next_month, two_sizes: tuple(
                error(kit(batches, m), kit(next_month, m), intercept=False) for m in two_sizes
            ),
        ),
    ],
)
def final_errors(
    batches: pd.DataFrame,
    next_month: pd.DataFrame,
    sensors: list[str],
    curve: pd.DataFrame,
    one_round: Round,
) -> Pair:
    both = pd.concat([batches, next_month])
    X, y = both[sensors].to_numpy(), both["score"].to_numpy()
    is_new = np.arange(len(both)) >= len(batches)
    chosen = curve["test_error"].idxmin()
    final_errors = tuple(one_round(X[:, :m], y, is_new)[1] for m in (chosen, 60))
    return final_errors


lesson.written(
    "to-the-roastery",
    model="(Your own numbers will differ.) "
    "The demonstration could not have failed: an intercept and 39 sensors match any 40 "
    "scores, and on our own batches that model did worse than guessing the mean. The error that "
    "fell in our trial is a training error, which falls with every sensor, even a useless one. On "
    "batches that a fit had not seen, the error was lowest for a small kit, and clearly higher for "
    "all 60, whose extra coefficients follow the noise. I would buy the small kit, and expect it "
    "to miss the taster by about 2 points, as it did on next month's batches.",
    points=[
        "The exact fit was guaranteed by having as many coefficients as batches.",
        "Training error cannot rise as sensors are added, so its fall is no evidence.",
        "Names the kit that the student's own cross-validation chose, and why all 60 do worse.",
        "Quotes an error from unseen batches, in points, and not a training error.",
    ],
)
