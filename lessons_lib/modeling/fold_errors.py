"""Cross-validate one formula."""

import numpy as np
import pandas as pd
from formulaic import model_matrix
from numpy.typing import ArrayLike

from lessons_lib.modeling.columns import cleaned, column
from lessons_lib.modeling.folds import read_folds
from lessons_lib.modeling.formula import ALIAS, parse
from lessons_lib.modeling.least_squares import nested_errors


def fold_errors(data: pd.DataFrame, formula: str, folds: ArrayLike) -> pd.DataFrame:
    """Return each fold's train_error and test_error: RMSEs of a fit to the other folds' rows."""
    labels, fold = read_folds(folds, len(data))
    model = parse(formula, data)
    terms = [str(int(model.intercept)), *(":".join(term) for term in model.terms)]
    code = f"{model.response} ~ {' + '.join(terms)}"
    used = pd.DataFrame(
        {
            f"_c{i}_": cleaned(column(data, data.columns[int(i)])).reset_index(drop=True)
            for i in ALIAS.findall(code)
        }
    )
    errors = []
    for k in range(len(labels)):
        fitted = model_matrix(code, used[fold != k], context={}, na_action="raise")
        y, x = fitted.model_spec.get_model_matrix(used)
        table = np.column_stack([x, y]).astype(float)[:, int(model.intercept) :]
        errors.append(nested_errors(table, [fold == k], model.intercept)[0, -1])
    return pd.DataFrame(errors, index=labels, columns=["train_error", "test_error"])
