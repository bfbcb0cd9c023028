"""Set-up and mistakes that several lessons share."""

import pickle
import re
from collections.abc import Callable
from copy import deepcopy
from functools import wraps
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessons_lib import RRandom, assign_folds
from lessons_lib.practice import Mistake, Plot


class _Later:
    """A slow library, imported at its first use, since drawing an explorer seldom needs it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


sm, smf, stats = map(_Later, ["statsmodels.api", "statsmodels.formula.api", "scipy.stats"])


def remembered(slow: Callable[..., Any]) -> Callable[..., Any]:
    """Like `functools.cache`, for fits that several mistakes share: it takes tables and models."""
    results: dict[bytes, Any] = {}

    @wraps(slow)
    def recall(*arguments: Any, **keywords: Any) -> Any:
        key = pickle.dumps((arguments, keywords))
        if key not in results:
            results[key] = slow(*arguments, **keywords)
        return deepcopy(results[key])

    return recall


def straight_line(bikes: pd.DataFrame) -> Any:
    """The line through the bikes, of notebooks 01 to 04."""
    return smf.ols("log_selling_price ~ log_km_driven", data=bikes).fit()


class Split(NamedTuple):
    train: pd.DataFrame
    folds: np.ndarray
    nudged: pd.DataFrame  # Notebook 09's predictors, with their ties broken


def split_bikes(bikes: pd.DataFrame) -> Split:
    """What is left when repeats are dropped and a fifth is put aside, as in notebooks 08 and 09."""
    bikes, rng = bikes.drop_duplicates().copy(), RRandom(23)
    bikes["enfield"] = bikes["name"].str.startswith("Royal Enfield").astype(int)
    train = bikes[assign_folds(len(bikes), 5, rng) != 1]
    folds = assign_folds(len(train), 10, rng)
    nudges = rng.uniform(-1e-4, 1e-4, (len(train), 2))
    return Split(train, folds, train[["log_selling_price", "year"]] + nudges)


Score = Callable[[Any], Any]  # Turns a model's misses into one number


def root_mean_square(misses: Any) -> Any:
    return np.sqrt(np.mean(misses**2))


def other_scores(scored: Callable[[Score], Any], *, training: bool = False) -> list[Mistake]:
    """The usual slips in working out an RMSE. `scored(score)` makes the example of each.

    training: the misses are a fit's own residuals, whose mean is zero.
    """

    def slip(name: str, message: str, first: Score, *rest: Score, slight: bool = False) -> Mistake:
        return Mistake(name, message, scored(first), also=list(map(scored, rest)), slight=slight)

    cancelled = "That lets the misses cancel. Square each one before you average them."
    zero = "An error of zero comes from misses that cancel, or from a column compared with itself."
    return [
        slip(
            "mse",
            "That gives the mean squared error, in squared units. One step is left.",
            lambda misses: np.mean(misses**2),
        ),
        slip(
            "mae",
            "That gives the mean absolute error. The RMSE is the root of the mean square.",
            lambda misses: np.mean(np.abs(misses)),
        ),
        slip(
            "summed",
            "That adds up the squared misses. The RMSE is the root of their mean.",
            lambda misses: np.sqrt(np.sum(misses**2)),
            lambda misses: np.sum(misses**2),
        ),
        slip(
            "root-too-early",
            "That takes the root before it divides by the number of rows. The root comes last.",
            lambda misses: np.sqrt(np.sum(misses**2)) / len(misses),
        ),
        slip(
            "cancelled",
            zero if training else cancelled,
            lambda misses: abs(np.mean(misses)),
            np.mean,
        ),
        slip(
            "standard-deviation",
            "That gives the misses' standard deviation. The RMSE is the root of their mean square.",
            lambda misses: np.std(misses, ddof=1),
            np.std,
            slight=True,
        ),
        slip(
            "divides-by-less",
            "That divides by less than the number of rows, as a residual standard error does. "
            "The RMSE divides by n.",
            lambda misses: np.sqrt(np.sum(misses**2) / (len(misses) - 2)),
            lambda misses: np.sqrt(np.sum(misses**2) / (len(misses) - 1)),
            slight=True,
        ),
    ]


LABELS_SWAPPED = Mistake("labels-swapped", "The two axis labels have changed places.")
WRONG_X_LABEL = Mistake(
    "x-label", "The horizontal axis counts predictors. Its label should say so."
)
WRONG_Y_LABEL = Mistake(
    "y-label", "The vertical axis shows an RMSE, and its label names another score."
)


def says(pattern: str, words: str) -> bool:
    """Whether a label has this pattern, other than in a denial such as "not test error"."""
    return bool(
        re.search(pattern, re.sub(r"(\bnot?\b|n't\b|\bnever\b)[^,;:()]*", "", words.lower()))
    )


SEEN = r"train|in.sample|\bfit|\bseen"
UNSEEN = r"test|\bcv|valid|held|hold.?out|out.of|unseen|\bnew\b|fresh|generali[sz]"


def mislabelled(plot: Plot) -> Mistake | None:
    """What is wrong with the axis labels of a plot of RMSE against the number of predictors."""
    sizes = r"predictors|features|variables|columns|model size|^\W*m\W*$"
    if not says(sizes, plot.xlabel):
        if says("rmse|error", plot.xlabel) and says(sizes, plot.ylabel):
            return LABELS_SWAPPED
        if says("fold|rows|sample size|observations|rmse|error", plot.xlabel):
            return WRONG_X_LABEL
    other_score = says(r"\bmse|\bmae|mean.squared|r²|r.squared|accuracy", plot.ylabel)
    return WRONG_Y_LABEL if other_score and not says("rms|root|sqrt|√", plot.ylabel) else None
