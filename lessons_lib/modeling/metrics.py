"""One number for how far predictions fall from the truth."""

import math
from collections.abc import Callable
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, paired

_BLOCK = 8192  # Errors are summed in blocks that stay in the processor's cache.


def mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean squared error, which divides by n."""
    return _mean_loss(actual, predicted, lambda errors: errors @ errors)


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the root mean squared error, in the response's units."""
    return math.sqrt(mse(actual, predicted))


def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean absolute error, in the response's units."""
    return _mean_loss(actual, predicted, lambda errors: np.abs(errors).sum())


def huber(actual: ArrayLike, predicted: ArrayLike, delta: float = 1.0) -> float:
    """Return the mean Huber loss: e²/2 for an error e up to delta, then delta (|e| − delta/2)."""
    if not delta > 0:
        raise LessonsError(f"delta must be above 0, not {delta}.")

    def total_loss(errors: Floats) -> SupportsFloat:
        capped = errors.clip(-delta, delta)
        return float(capped @ errors - capped @ capped / 2)

    return _mean_loss(actual, predicted, total_loss)


@np.errstate(invalid="ignore")
def _mean_loss(
    actual: ArrayLike, predicted: ArrayLike, total_loss: Callable[[Floats], SupportsFloat]
) -> float:
    y, y_hat = paired(actual=actual, predicted=predicted, check_finite=False)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(y), _BLOCK))
    total = sum(float(total_loss(y[rows] - y_hat[rows])) for rows in blocks)
    if not math.isfinite(total):  # Only then is it worth looking for a missing or infinite value.
        paired(actual=actual, predicted=predicted)
    return total / len(y)
