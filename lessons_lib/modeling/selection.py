"""Forward selection, without refitting.

Each chosen column is projected out of the response and of the other columns. A candidate then
lowers the sum of squares by (its product with the residuals)² / (its own sum of squares).
"""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, column_named, paired_floats, table_floats

# A variable with less than this share of its spread left is explained, but for rounding.
_EXPLAINED = 1e-7
# Gains this close, as a share, are a tie that rounding would settle differently on each machine.
_TIE = 1e-9


def forward_selection(X: pd.DataFrame | ArrayLike, y: ArrayLike, steps: int) -> list[Hashable]:
    """Return the first `steps` columns of X that forward selection adds, in order.

    It starts from an intercept, and each step adds the column that most lowers the least-squares
    training error. A DataFrame's columns come back as names, and an array's as positions. A tie
    goes to the earlier column. The list ends early if the fit is exact or the rest are redundant.
    """
    if np.ndim(X) != 2:
        raise LessonsError("X must be a table with a column for each candidate, even if only one.")
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asanyarray(X))
    if not isinstance(steps, int | np.integer) or not 0 <= steps <= table.shape[1]:
        raise LessonsError(
            f"steps must be a whole number from 0 to {table.shape[1]}, the number of columns, "
            f"not {steps!r}."
        )
    for name in table.columns[table.columns.duplicated()]:
        column_named(table, name)  # Refuses a name that would not say which column was chosen.
    rows = np.zeros(len(table))
    _, response = paired_floats(X=pd.Series(rows, table.index) if table is X else rows, y=y)
    candidates, residuals = _unit_length(table_floats(table)), _unit_length(response)

    chosen: list[int] = []
    while len(chosen) < steps and np.linalg.norm(residuals) > _EXPLAINED:
        lengths = np.sqrt(np.einsum("ij,ij->j", candidates, candidates))
        usable = np.flatnonzero(lengths > _EXPLAINED)
        if not len(usable):
            break
        gains = np.abs(residuals @ candidates)[usable] / lengths[usable]
        best = int(usable[np.argmax(gains >= gains.max() * (1 - _TIE))])
        direction = candidates[:, best] / lengths[best]
        residuals -= direction * (direction @ residuals)
        candidates -= np.outer(direction, direction @ candidates)
        chosen.append(best)
    return list(table.columns[chosen].tolist())


def _unit_length(values: Floats) -> Floats:
    """Return each column centred and at length 1, or as zeros if it is constant."""
    shifted = values - values[0]  # Exactly zero for a constant, as its distance from a mean is not.
    centred = shifted - shifted.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return np.asarray(centred / np.where(lengths > 0, lengths, 1))
