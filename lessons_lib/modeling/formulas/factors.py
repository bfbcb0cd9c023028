"""Turn one factor of a formula into numbers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, Mask, numbers
from lessons_lib.modeling.folds import Folds
from lessons_lib.modeling.formulas.evaluator import Evaluator


class Factor(NamedTuple):
    """A factor's values by [variable, observation]. A category has a dummy for every level."""

    variables: Floats
    categorical: bool
    learnt: bool  # Whether other training rows could give other values.


def make_factor(code: str, data: pd.DataFrame, folds: Folds, train: Mask) -> Factor:
    """Return a predictor. As in R, True and False are categories, and dates count in days."""
    evaluator = Evaluator(data, train)
    values = evaluator.evaluate(code)
    if isinstance(values, np.ndarray):
        return Factor(values.T, False, evaluator.learnt)
    if values.dtype.kind in "bO":
        return Factor(_dummies(values, folds), True, evaluator.learnt)
    if values.dtype.kind == "M":
        values = values - pd.Timestamp(0, tz=values.dt.tz)
    if values.dtype.kind == "m":
        values = values.dt.total_seconds() / pd.Timedelta(days=1).total_seconds()
    return Factor(numbers(values)[None], False, evaluator.learnt)


def make_response(code: str, data: pd.DataFrame, train: Mask) -> Factor:
    """Return the response, which is one column of numbers."""
    evaluator = Evaluator(data, train)
    values = evaluator.evaluate(code)
    if isinstance(values, np.ndarray):
        raise LessonsError("The response has several columns. Use one at a time.")
    return Factor(numbers(values)[None], False, evaluator.learnt)


def _dummies(values: pd.Series, folds: Folds) -> Floats:
    codes, levels = values.factorize(sort=True)
    a_fold_with = np.empty(len(levels), int)
    a_fold_with[codes] = folds.of_row
    in_one_fold = np.bincount(codes, folds.of_row != a_fold_with[codes]) == 0
    if in_one_fold.any():
        level = int(in_one_fold.argmax())
        raise LessonsError(
            f"{values.name!r} has the level {levels.tolist()[level]!r} only in fold "
            f"{folds.labels[a_fold_with[level]]}, so a fit to the other folds cannot predict it. "
            "Merge rare levels, or leave the column out."
        )
    return np.asarray(codes == np.arange(len(levels))[:, None], float)
