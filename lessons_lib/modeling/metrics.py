"""One number for how far predictions fall from the truth."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, paired


def mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean squared error, which divides by n."""
    errors = _errors(actual, predicted)
    return float(errors @ errors / len(errors))


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the root mean squared error, in the response's units."""
    return float(np.sqrt(mse(actual, predicted)))


def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean absolute error, in the response's units."""
    return float(np.mean(np.abs(_errors(actual, predicted))))


def huber(actual: ArrayLike, predicted: ArrayLike, delta: float = 1.0) -> float:
    """Return the mean Huber loss: e²/2 for an error e up to delta, then delta (|e| − delta/2)."""
    if not delta > 0:
        raise LessonsError(f"delta must be above 0, not {delta}.")
    size = np.abs(_errors(actual, predicted))
    capped = np.minimum(size, delta)
    return float((capped @ size - capped @ capped / 2) / len(size))


def _errors(actual: ArrayLike, predicted: ArrayLike) -> Floats:
    actual, predicted = paired(actual=actual, predicted=predicted)
    return actual - predicted
