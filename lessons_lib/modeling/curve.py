"""Training and test error as predictors join a model one at a time."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessons_lib.modeling.columns import Floats, column_named, require_rows, table_floats
from lessons_lib.modeling.folds import read_folds
from lessons_lib.modeling.least_squares import nested_errors


def error_curve(
    data: pd.DataFrame, response: Hashable, folds: ArrayLike | None = None
) -> pd.DataFrame:
    """Return the RMSE of each model with an intercept and the first m other columns, from m = 0.

    Without folds, train_error comes from a fit to every row. With a fold label for each row,
    train_error and test_error are each the mean of the folds' RMSEs.
    """
    variables = _response_last(data, response)
    if folds is None:
        errors = {"train_error": nested_errors(variables, [np.zeros(len(data), bool)])[0, :, 0]}
    else:
        held_out = read_folds(folds, data.index).held_out()
        train, test = nested_errors(variables, held_out).mean(axis=0).T
        errors = {"train_error": train, "test_error": test}
    return pd.DataFrame(errors, index=pd.RangeIndex(len(variables), name="m"))


def _response_last(data: pd.DataFrame, response: Hashable) -> Floats:
    require_rows(data)
    column_named(data, response)
    is_response = np.arange(data.shape[1]) == data.columns.get_loc(response)
    return table_floats(data).T[np.argsort(is_response, kind="stable")]
