"""Practice for notebook 14: validation and learning curves, ensembles and searches."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    ShuffleSplit,
    cross_val_score,
    learning_curve,
    train_test_split,
    validation_curve,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from lessons_lib import RRandom, load_bikes, rmse
from lessons_lib.figures.style import INK, TEST, TRAIN
from lessons_lib.practice import Choice, Draw, Floats, Lesson, Mistake, slider

from .shared import remembered

# Most mistakes only read the same scores in another way.
validation_curve, learning_curve, cross_val_score = map(
    remembered, [validation_curve, learning_curve, cross_val_score]
)

METRIC = "neg_root_mean_squared_error"

lesson = Lesson(
    bikes=load_bikes,
    X_train=lambda split: split[0],
    y_train=lambda split: split[2],
    scoring=lambda: {"cv": KFold(5, shuffle=True, random_state=23), "scoring": METRIC},
    tree=lambda: DecisionTreeRegressor(random_state=0),
    ridge=lambda: make_pipeline(StandardScaler(), Ridge(alpha=1)),
    curved=lambda: make_pipeline(PolynomialFeatures(), StandardScaler(), Ridge()),
    leaf_sizes=lambda: [1, 2, 4, 8, 16, 32],
)


@lesson.given
@remembered
def all_rows(bikes: pd.DataFrame) -> tuple[Floats, Floats]:
    bikes = bikes.drop_duplicates()
    bikes = bikes.assign(age=2020 - bikes["year"], make=bikes["name"].str.split().str[0])
    X = pd.get_dummies(bikes[["log_km_driven", "age", "make"]], dtype=float).to_numpy()
    y = np.round(bikes["log_selling_price"].to_numpy() * 1024) / 1024
    return X, y


@lesson.given
def split(all_rows: tuple[Floats, Floats]) -> list[Floats]:
    """The training and test predictors, then the training and test responses."""
    return train_test_split(*all_rows, test_size=0.2, random_state=23)


def _leaf_slip(pick: Callable[..., Any], **other: Any) -> Callable[..., Any]:
    """The answer from `other` scoring, or from another `pick` of the mean scores."""

    def answer(tree: Any, split: Any, scoring: Any, leaf_sizes: list[int]) -> Any:
        settings = {"param_name": "min_samples_leaf", "param_range": leaf_sizes}
        both = validation_curve(tree, split[0], split[2], **settings | scoring | other)
        return pick(*(pd.Series(scores.mean(axis=1), leaf_sizes) for scores in both))

    return answer


NEGATED = "The choice is right, but that is scikit-learn's score. Turn the sign back."
ALL_ROWS = "That uses all of the rows, so the test set is open. Use `X_train` and `y_train`."
OTHER_FOLDS = "That comes from scikit-learn's default folds. Hand over ours, with `**scoring`."


def _best_fold(tree: Any, split: Any, scoring: Any, leaf_sizes: list[int]) -> Any:
    _, scores = validation_curve(
        tree, split[0], split[2], param_name="min_samples_leaf", param_range=leaf_sizes, **scoring
    )
    return leaf_sizes[scores.mean(axis=0).argmax()], -scores.mean(axis=0).max()


@lesson.exercise(
    "14-leaf-size",
    praise="Larger leaves make a tree stiffer, so this curve runs the other way from depth's. "
    "It does not get one tree down to ridge's error either.",
    hints=[
        "Call `validation_curve` as the lesson did, with another `param_name` and `param_range`.",
        "Its second result has a row for each size. `-scores.mean(axis=1)` gives the errors, and "
        "`.argmin()` the position of the lowest in `leaf_sizes`.",
    ],
    mistakes=[
        Mistake("negated", NEGATED, lambda right: (right[0], -right[1])),
        Mistake(
            "position",
            "The error is right, but that is the best size's position in the list. Give the size.",
            lambda right, leaf_sizes: (leaf_sizes.index(right[0]), right[1]),
        ),
        Mistake(
            "worst",
            "That is the worst size. The scores are negated errors, so the highest is best.",
            _leaf_slip(lambda _, test: (test.idxmin(), -test.min())),
            also=[_leaf_slip(lambda _, test: (test.idxmin(), test.min()))],
        ),
        Mistake(
            "training-error",
            "That is the training error, which favours the smallest leaves. Use the second array.",
            _leaf_slip(lambda train, _: (train.idxmax(), -train.max())),
        ),
        Mistake(
            "other-folds",
            OTHER_FOLDS,
            _leaf_slip(lambda _, test: (test.idxmax(), -test.max()), cv=5),
            slight=True,
        ),
        Mistake(
            "all-rows",
            ALL_ROWS,
            lambda tree, all_rows, scoring, leaf_sizes: leaf_size(
                tree, *all_rows, scoring, leaf_sizes
            ),
            slight=True,
        ),
        Mistake(
            "r-squared",
            "That comes from R², scikit-learn's default score. Hand over `**scoring`.",
            _leaf_slip(lambda _, test: (test.idxmax(), test.max()), scoring=None),
            also=[
                _leaf_slip(lambda _, test: (test.idxmax(), -test.max()), scoring=None),
                _leaf_slip(lambda _, test: (test.idxmax(), test.max()), scoring=None, cv=5),
                _leaf_slip(lambda _, test: (test.idxmax(), -test.max()), scoring=None, cv=5),
            ],
        ),
        Mistake(
            "other-setting",
            "That varies another of the tree's settings. Set `param_name` to `min_samples_leaf`.",
            _leaf_slip(lambda _, test: (test.idxmax(), -test.max()), param_name="max_depth"),
            also=[
                _leaf_slip(
                    lambda _, test: (test.idxmax(), -test.max()),
                    param_name="min_samples_split",
                    param_range=[2, 2, 4, 8, 16, 32],
                )
            ],
            slight=True,
        ),
        Mistake(
            "by-fold",
            "That averages over the sizes, and picks a fold. Average along each row, with "
            "`axis=1`.",
            _best_fold,
        ),
        Mistake(
            "test-set-opened",
            "That error is from the test set, which should still be shut. Give the "
            "cross-validated one.",
            lambda right, tree, split: (
                right[0],
                rmse(
                    split[3],
                    tree.set_params(min_samples_leaf=right[0])
                    .fit(split[0], split[2])
                    .predict(split[1]),
                ),
            ),
            slight=True,
        ),
    ],
    parts=("the size", "its error"),
)
def leaf_size(
    tree: Any, X_train: Floats, y_train: Floats, scoring: Any, leaf_sizes: list[int]
) -> tuple[int, float]:
    _, leaf_scores = validation_curve(
        tree, X_train, y_train, param_name="min_samples_leaf", param_range=leaf_sizes, **scoring
    )
    leaf_errors = -leaf_scores.mean(axis=1)
    best_leaf, best_leaf_error = leaf_sizes[leaf_errors.argmin()], leaf_errors.min()
    return best_leaf, best_leaf_error


lesson.question(
    "14-curves-have-met",
    "A model's training and cross-validated RMSE are both 8, as they already were with a "
    "quarter of the rows. You need an RMSE of 5. What is most worth trying?",
    Choice(
        "Collecting four times as many rows of the same kind.",
        "The last fourfold increase bought nothing, and there is no gap left to close.",
    ),
    Choice(
        "A more flexible model, or new predictors.",
        "What is left is bias or noise. Flexibility can cut the first; only new information can "
        "cut the second.",
        right=True,
    ),
    Choice(
        "A stronger penalty, to stop it from overfitting.",
        "An overfitted model does much better on its training rows. This one does not.",
    ),
    Choice(
        "Averaging many fits, each to a resample of the rows.",
        "Averaging lowers variance, and with no gap between the curves there is little to lower.",
    ),
    hints=[
        "What does a gap between the two errors tell you?",
        "Which of these changes could lower the training error?",
    ],
)

ROWS = [150, 300, 600]


def _rows_slip(part: int = 2, sign: int = -1, **other: Any) -> Callable[..., Any]:
    """The answer from `other` scoring, or from another part of `learning_curve`'s result."""

    def answer(ridge: Any, split: Any, scoring: Any) -> Floats:
        found = learning_curve(ridge, split[0], split[2], train_sizes=ROWS, **scoring | other)
        return sign * found[part].mean(axis=1)

    return answer


@lesson.exercise(
    "14-more-adverts",
    praise="Each doubling takes only a few per cent off the error. More adverts would probably "
    "help ridge a little, but not much.",
    hints=[
        "`learning_curve` takes the three numbers of rows as `train_sizes`.",
        "It returns the sizes, the training scores and the held-out scores. Average the last "
        "along each row, and turn the sign back.",
    ],
    mistakes=[
        Mistake("negated", "Those are scores. Turn the sign back.", lambda right: -right),
        Mistake(
            "training-error",
            "Those are training errors. The held-out scores are the last of the three results.",
            _rows_slip(part=1),
        ),
        Mistake(
            "r-squared",
            "Those are values of R², scikit-learn's default. Hand over `**scoring`.",
            _rows_slip(sign=1, scoring=None),
            also=[
                _rows_slip(scoring=None),
                _rows_slip(scoring=None, cv=5),
                _rows_slip(sign=1, scoring=None, cv=5),
            ],
        ),
        Mistake("other-folds", OTHER_FOLDS, _rows_slip(cv=5), slight=True),
        Mistake(
            "table-cut-first",
            "That cuts the table before dealing the folds, so each size is scored on other bikes "
            "and fitted to fewer. Cut only each round's training rows.",
            lambda ridge, split, scoring: np.array(
                [
                    -cross_val_score(ridge, split[0][:n], split[2][:n], **scoring).mean()
                    for n in ROWS
                ]
            ),
        ),
        Mistake(
            "all-rows",
            ALL_ROWS,
            lambda ridge, all_rows, scoring: more_adverts(ridge, *all_rows, scoring),
            slight=True,
        ),
        Mistake(
            "other-model",
            "Those are the full tree's errors. Hand over `ridge`.",
            lambda tree, split, scoring: more_adverts(tree, split[0], split[2], scoring),
        ),
        Mistake(
            "by-fold",
            "That gives a mean for each fold. Average along each row, with `axis=1`.",
            lambda ridge, split, scoring: (
                -learning_curve(ridge, split[0], split[2], train_sizes=ROWS, **scoring)[2].mean(
                    axis=0
                )
            ),
        ),
        Mistake(
            "test-set-opened",
            "Those errors are from the test set, which should still be shut. Score on the "
            "held-out folds.",
            lambda ridge, split: np.array(
                [
                    rmse(split[3], ridge.fit(split[0][:n], split[2][:n]).predict(split[1]))
                    for n in ROWS
                ]
            ),
        ),
        Mistake(
            "gains",
            "Those are the gains from each doubling. Give the three RMSEs themselves.",
            lambda right: -np.diff(right),
        ),
    ],
)
def more_adverts(ridge: Any, X_train: Floats, y_train: Floats, scoring: Any) -> Floats:
    _, _, ridge_scores = learning_curve(
        ridge, X_train, y_train, train_sizes=[150, 300, 600], **scoring
    )
    ridge_errors = -ridge_scores.mean(axis=1)
    return ridge_errors


lesson.question(
    "14-more-trees",
    "A random forest and a boosted model each have 200 trees. You give each 2,000, and change "
    "nothing else. Which is in danger of overfitting more than before?",
    Choice(
        "Both of the models.",
        "A forest's new trees add leaves, but they only make the same average steadier.",
    ),
    Choice(
        "Only the random forest.",
        "Each tree overfits, but no more than the first 200 did, and they are only averaged.",
    ),
    Choice(
        "Neither of the two models.",
        "Averaging more trees is safe. Boosting adds its trees up, and each chases what is left.",
    ),
    Choice(
        "Only the boosted model.",
        "Each tree fits the residuals, and in time those are mostly noise. So tune its number of "
        "trees; for a forest, take as many as you can wait for.",
        right=True,
    ),
    hints=[
        "In which method does a new tree depend on the ones before it?",
        "Whose training error keeps falling as trees are added?",
    ],
)


def _bags() -> list[tuple[Floats, Any]]:
    """Guesses and samples, in which every bike is both drawn and left out."""
    rng, trials = RRandom(14), []
    for trees, bikes in ((6, 4), (5, 5)):
        drawn = rng.uniform(size=(trees, bikes)) < 0.5
        drawn[0], drawn[1] = np.arange(bikes) % 2 == 0, np.arange(bikes) % 2 == 1
        trials.append((rng.normal(10, 1, (trees, bikes)).round(1), drawn))
    return trials


@lesson.exercise(
    "14-out-of-bag",
    praise="Scoring these gives a test error with no folds and no refitting. A forest makes them "
    "when you pass `oob_score=True`.",
    hints=[
        "For each bike, add up the guesses where `drawn` is False, and divide by their number.",
        "`~drawn` marks those guesses. `(guesses * ~drawn).sum(axis=0)` adds them for each bike.",
    ],
    mistakes=[
        Mistake(
            "every-tree",
            "That averages every tree, including those that were fitted to the bike.",
            lambda: lambda guesses, drawn: guesses.mean(axis=0),
        ),
        Mistake(
            "in-bag",
            "That averages the trees that did see the bike. Use the others.",
            lambda: lambda guesses, drawn: guesses.mean(axis=0, where=drawn),
        ),
        Mistake(
            "divided-by-all",
            "Those are the right guesses, divided by the number of all the trees. Divide by the "
            "number that never saw each bike.",
            lambda: lambda guesses, drawn: (guesses * ~drawn).mean(axis=0),
        ),
        Mistake(
            "summed",
            "Those are the right guesses, added up. Take their mean.",
            lambda: lambda guesses, drawn: guesses.sum(axis=0, where=~drawn),
        ),
        Mistake(
            "by-tree",
            "That gives a mean for each tree. Average down each bike's column, with `axis=0`.",
            lambda: lambda guesses, drawn: guesses.mean(axis=1, where=~drawn),
        ),
        Mistake(
            "one-mean",
            "That is one mean for all the bikes together. Give one for each bike's column.",
            lambda: lambda guesses, drawn: guesses[~drawn].mean(),
            also=[lambda right: lambda guesses, drawn: right(guesses, drawn).mean()],
        ),
        Mistake(
            "divided-by-drawn",
            "That divides by the number of trees that saw each bike. Count those that did not.",
            lambda: lambda guesses, drawn: guesses.sum(axis=0, where=~drawn) / drawn.sum(axis=0),
        ),
        Mistake(
            "one-count",
            "That divides by one count for the whole table. Count for each bike, with `axis=0`.",
            lambda: lambda guesses, drawn: guesses.sum(axis=0, where=~drawn) / (~drawn).sum(),
        ),
        Mistake(
            "every-guess-summed",
            "That adds up every tree's guess. Leave out those where `drawn` is True.",
            lambda: lambda guesses, drawn: guesses.sum(axis=0) / (~drawn).sum(axis=0),
        ),
        Mistake(
            "not-averaged",
            "Those are the right guesses, in one long row. Average them for each bike.",
            lambda: lambda guesses, drawn: guesses[~drawn],
        ),
    ],
    trials=_bags,
)
def out_of_bag_guesses() -> Callable[..., Floats]:
    def out_of_bag(guesses: Floats, drawn: Any) -> Floats:
        left_out = ~drawn
        return (guesses * left_out).sum(axis=0) / left_out.sum(axis=0)

    return out_of_bag


def _winner_scored(score: Callable[..., float]) -> Callable[..., Any]:
    """The right settings, with some other score for them."""

    def answer(right: Any, curved: Any, split: Any, scoring: Any) -> Any:
        curved.set_params(polynomialfeatures__degree=right[0], ridge__alpha=right[1])
        return *right[:2], score(curved.fit(split[0], split[2]), *split, scoring["cv"])

    return answer


@remembered
def _worst_setting(curved: Any, split: Any, scoring: Any) -> Any:
    """The worst settings, and their score."""
    grid = {"polynomialfeatures__degree": [1, 2], "ridge__alpha": [1, 100, 10_000]}
    results = GridSearchCV(curved, grid, refit=False, **scoring).fit(split[0], split[2]).cv_results_
    worst = results["mean_test_score"].argmin()
    return *results["params"][worst].values(), results["mean_test_score"][worst]


def _worst_error(curved: Any, split: Any, scoring: Any) -> Any:
    *settings, score = _worst_setting(curved=curved, split=split, scoring=scoring)
    return *settings, -score


@lesson.exercise(
    "14-tune-a-pipeline",
    praise="The scaler was refitted inside every round, along with the rest of the pipeline. "
    "Compare the winner with tuned boosting: a linear model can bend too, given the columns.",
    hints=[
        "The grid is a dictionary, with each setting's name as a key and a list of its values.",
        "Give `GridSearchCV` the pipeline, that dictionary, and `**scoring`. After "
        "`.fit`, read `best_params_` and `best_score_`.",
    ],
    mistakes=[
        Mistake("negated", NEGATED, lambda right: (*right[:2], -right[2])),
        Mistake(
            "training-error",
            "The settings are right, but that is the refitted winner's training error. "
            "Use `best_score_`.",
            _winner_scored(lambda fit, X, _, y, *rest: rmse(y, fit.predict(X))),
        ),
        Mistake(
            "test-set-opened",
            "The settings are right, but that error is from the test set, which should still be "
            "shut. Use `best_score_`.",
            _winner_scored(lambda fit, _, X, __, y, folds: rmse(y, fit.predict(X))),
        ),
        Mistake(
            "r-squared",
            "That score is R², scikit-learn's default. Hand over `**scoring`.",
            _winner_scored(lambda fit, X, _, y, __, cv: cross_val_score(fit, X, y, cv=cv).mean()),
            also=[
                _winner_scored(
                    lambda fit, X, _, y, __, cv: -cross_val_score(fit, X, y, cv=cv).mean()
                ),
                _winner_scored(lambda fit, X, _, y, *rest: cross_val_score(fit, X, y).mean()),
                _winner_scored(lambda fit, X, _, y, *rest: -cross_val_score(fit, X, y).mean()),
            ],
        ),
        Mistake(
            "other-folds",
            OTHER_FOLDS,
            _winner_scored(
                lambda fit, X, _, y, *rest: -cross_val_score(fit, X, y, scoring=METRIC).mean()
            ),
            slight=True,
        ),
        Mistake(
            "all-rows",
            ALL_ROWS,
            lambda curved, all_rows, scoring: tune_a_pipeline(curved, *all_rows, scoring),
            slight=True,
        ),
        Mistake(
            "worst",
            "That is the worst combination. The scores are negated errors, so the highest is best.",
            _worst_error,
            also=[_worst_setting],
        ),
    ],
    parts=("the degree", "the penalty", "the error"),
)
def tune_a_pipeline(
    curved: Any, X_train: Floats, y_train: Floats, scoring: Any
) -> tuple[int, int, float]:
    curved_grid = {"polynomialfeatures__degree": [1, 2], "ridge__alpha": [1, 100, 10_000]}
    curved_search = GridSearchCV(curved, curved_grid, **scoring).fit(X_train, y_train)
    best_degree = curved_search.best_params_["polynomialfeatures__degree"]
    best_alpha = curved_search.best_params_["ridge__alpha"]
    best_error = -curved_search.best_score_
    return best_degree, best_alpha, best_error


def _small_search() -> list[tuple[Any, ...]]:
    """A search whose winner changes from round to round."""
    rng = RRandom(1)
    X = rng.normal(size=(30, 6))
    y = X[:, 0] + rng.normal(size=30)
    search = GridSearchCV(Ridge(), {"alpha": [1, 30]}, cv=2, scoring=METRIC)
    return [(search, X, y, KFold(3, shuffle=True, random_state=0))]


def _each_round(error: Callable[..., float]) -> Callable[..., Any]:
    """A function that gives this `error(search, X, y, seen, held_out)` for each outer fold."""
    return lambda: (
        lambda search, X, y, outer: [error(search, X, y, *rows) for rows in outer.split(X)]
    )


def _searched_first(search: Any, X: Floats, y: Floats, outer: Any) -> Floats:
    return -cross_val_score(search.fit(X, y).best_estimator_, X, y, cv=outer, scoring=METRIC)


def _fitted_once(search: Any, X: Floats, y: Floats, outer: Any) -> list[float]:
    fitted = search.fit(X, y).predict(X)
    return [rmse(y[held_out], fitted[held_out]) for _, held_out in outer.split(X)]


@lesson.exercise(
    "14-nested",
    praise="That is all that `cross_val_score(search, ...)` does. The inner loop is hidden in "
    "`search.fit`.",
    hints=[
        "`for seen, held_out in outer.split(X):` gives the positions of each round's rows.",
        "In each round, fit `search` to `X[seen]` and `y[seen]`. Then score "
        "`search.predict(X[held_out])`.",
    ],
    mistakes=[
        Mistake(
            "negated",
            "Those are scores. Turn the sign back.",
            lambda right: lambda *inputs: np.negative(right(*inputs)),
        ),
        Mistake(
            "inner-score",
            "Those are the searches' own best scores, which are too kind. Score each winner on "
            "the outer fold.",
            _each_round(lambda search, X, y, seen, _: -search.fit(X[seen], y[seen]).best_score_),
        ),
        Mistake(
            "searched-first",
            "That searches once, on all the rows, and then cross-validates the winner. The outer "
            "folds helped to choose it. Search again in each round.",
            lambda: _searched_first,
        ),
        Mistake(
            "fitted-to-all",
            "The search was fitted to every row, including those that score it. Fit it to each "
            "round's training rows.",
            lambda: _fitted_once,
        ),
        Mistake(
            "training-error",
            "Those are errors on each round's training rows. Score the fold that was held out.",
            _each_round(
                lambda search, X, y, seen, _: -search.fit(X[seen], y[seen]).score(X[seen], y[seen])
            ),
        ),
        Mistake(
            "averaged",
            "That is the mean of the right errors. Return one for each outer fold.",
            lambda right: lambda *inputs: np.mean(right(*inputs)),
        ),
        Mistake(
            "one-round",
            "That is one round's error. Collect them all in a list, and return it after the loop.",
            lambda right: lambda *inputs: right(*inputs)[:1],
            also=[lambda right: lambda *inputs: right(*inputs)[-1:]],
        ),
        Mistake(
            "not-searched",
            "That fits the bare model, with no search. Fit `search` itself in each round.",
            _each_round(
                lambda search, X, y, seen, held_out: rmse(
                    y[held_out], search.estimator.fit(X[seen], y[seen]).predict(X[held_out])
                )
            ),
        ),
        Mistake(
            "parts-swapped",
            "That fits to the held-out fold. `outer.split` gives the training rows first.",
            _each_round(
                lambda search, X, y, seen, held_out: (
                    -search.fit(X[held_out], y[held_out]).score(X[seen], y[seen])
                )
            ),
            also=[
                _each_round(
                    lambda search, X, y, seen, held_out: (
                        -search.fit(X[held_out], y[held_out]).score(X[held_out], y[held_out])
                    )
                )
            ],
        ),
        Mistake(
            "lesson-folds",
            "Those come from the lesson's five `folds`. Split with `outer`.",
            lambda right, scoring: lambda search, X, y, outer: right(search, X, y, scoring["cv"]),
        ),
    ],
    trials=_small_search,
)
def nested() -> Callable[..., list[float]]:
    def nested_errors(search: Any, X: Floats, y: Floats, outer: Any) -> list[float]:
        found = []
        for seen, held_out in outer.split(X):
            search.fit(X[seen], y[seen])
            found.append(rmse(y[held_out], search.predict(X[held_out])))
        return found

    return nested_errors


lesson.question(
    "14-bigger-grid",
    "You add 500 combinations to a grid of 10, and search again on the same rows and folds, with "
    "the same seeds. What is certain?",
    Choice(
        "The best cross-validated error is no higher than before.",
        "The old winner is still there, with its old score. So a fall proves little: it may be "
        "only the luck of more tries.",
        right=True,
    ),
    Choice(
        "The winner's error on new rows is no higher than before.",
        "A worse model can win by luck, and more candidates give luck more chances.",
    ),
    Choice(
        "The nested cross-validated error is no higher than before.",
        "The outer folds take no part in the choice, so their verdict can move either way.",
    ),
    Choice(
        "The winner's training error is no higher than before.",
        "The search does not choose by training error. A stiffer model may now win.",
    ),
    hints=[
        "Which number does the search choose by?",
        "Can the lowest number in a list rise when you add to the list?",
    ],
)

lesson.question(
    "14-different-winners",
    "In nested cross-validation, the five outer rounds choose depths 3, 5, 3, 4 and 5. The round "
    "that chose 4 has the lowest outer error. How do you get the model to use?",
    Choice(
        "Take depth 4, since it did best on its outer fold.",
        "Each round was scored on other rows, so it may just have had the easiest fold. And "
        "choosing by the outer folds spoils them as judges.",
    ),
    Choice(
        "Reshuffle the folds until all five rounds agree.",
        "The disagreement only shows that these depths are close. A lucky shuffle would hide that.",
    ),
    Choice(
        "Run the search once more, on all of the rows.",
        "That is the recipe which the outer folds scored. Report their mean error beside it.",
        right=True,
    ),
    Choice(
        "You cannot, since the search has proved unreliable.",
        "Near ties are usual, and then the winner matters little. The outer error allows for it.",
    ),
    hints=[
        "Does nested cross-validation score one setting, or a way of choosing one?",
        "What did each round do with the rows that it was given?",
    ],
)

lesson.written(
    "14-in-words",
    model="The best of 500 scores is likely to be too low, because the same folds both chose the "
    "winner and scored it, and with only 150 rows luck plays a large part. They should run the "
    "whole search inside each round of an outer cross-validation, and report the mean error on "
    "the outer folds. The model to use is still the winner of a search on all the rows.",
    points=[
        "Says which way the score errs: it is likely to be too low.",
        "Gives the reason: the winner was chosen partly for its luck on the rows that scored it.",
        "Notes that few rows, or many candidates, make this worse.",
        "Scores the search on rows that chose nothing: outer folds, or a test set kept aside.",
    ],
)

DEPTHS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16])
SIZES = np.array([25, 50, 100, 200, 300, 450, 675])
SHUFFLES = 20


def _errors_by_depth(X: Floats, y: Floats, seen: Any, held_out: Any) -> list[Floats]:
    """Training and test RMSE at each depth. A shallow tree is the top of a deep one."""
    tree = DecisionTreeRegressor(max_depth=DEPTHS[-1], random_state=0).fit(X[seen], y[seen])
    paths = tree.decision_path(X)  # Each row's nodes, from the root down.
    reached = np.minimum(paths.indptr[:-1] + DEPTHS[:, None], paths.indptr[1:] - 1)
    squares = (tree.tree_.value.ravel()[paths.indices[reached]] - y) ** 2
    return [np.sqrt(squares[:, rows].mean(axis=1)) for rows in (seen, held_out)]


@lesson.explorer(
    "learning-curve",
    alt="Two panels of a tree's training and test error. The left is against the number of "
    "training bikes, at the chosen depth. The right is against depth, for the chosen number of "
    "bikes. Deeper trees have a wider gap, and the best depth tends to grow with the bikes.",
    controls={
        "depth": slider("Depth", DEPTHS.tolist(), start=2),
        "bikes": slider("Training bikes", SIZES.tolist(), start=50),
    },
)
def depth_and_rows(figure: Figure, X_train: Floats, y_train: Floats) -> Draw:
    """Slice a tree's errors by the number of rows, and by depth."""
    shuffles = ShuffleSplit(SHUFFLES, train_size=int(SIZES[-1]), random_state=0).split(X_train)
    rounds = [
        [_errors_by_depth(X_train, y_train, seen[:n], held_out) for n in SIZES]
        for seen, held_out in shuffles
    ]
    train, test = np.mean(rounds, axis=0).transpose(1, 0, 2)  # Each is indexed [size, depth].

    by_rows, by_depth = figure.subplots(ncols=2, sharey=True)
    by_rows.plot([], [], **TRAIN, label="Training")
    by_rows.plot([], [], **TEST, label="Test")
    by_rows.plot(
        SIZES, test.min(axis=1), ":", color=INK, linewidth=1.5, label="Test, at best depth"
    )
    by_rows.set(title="Learning curve, at this depth", xlabel="Training bikes", xlim=(0, 700))
    by_rows.set(ylabel="RMSE (log price)", ylim=(-0.02, 0.75))
    by_depth.set(title="Validation curve, for these bikes", xlabel="Depth", xlim=(0.5, 16.5))
    by_depth.set_xticks([1, 4, 8, 12, 16])
    figure.legend(loc="outside upper center", ncols=3)

    def draw(depth: int, bikes: int) -> str:
        row, column = SIZES.searchsorted(bikes), DEPTHS.searchsorted(depth)
        for errors, style in ((train, TRAIN), (test, TEST)):
            by_rows.plot(SIZES, errors[:, column], **style, marker="o", markevery=[row])
            by_depth.plot(DEPTHS, errors[row], **style, marker="o", markevery=[column])
        return (
            f"Training RMSE {train[row, column]:.2f}, test RMSE {test[row, column]:.2f}. "
            f"The best depth for {bikes} bikes is {DEPTHS[test[row].argmin()]}"
        )

    return draw
