"""Cross-validate one formula."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessons_lib.modeling.columns import Floats
from lessons_lib.modeling.design import Design
from lessons_lib.modeling.folds import read_folds
from lessons_lib.modeling.formula import parse
from lessons_lib.modeling.least_squares import nested_errors


def fold_errors(data: pd.DataFrame, formula: str, folds: ArrayLike) -> pd.DataFrame:
    """Return each fold's train_error and test_error: RMSEs of a fit to the other folds' rows."""
    labels, fold = read_folds(folds, len(data))
    design = Design(parse(formula, data.columns), data, labels, fold)
    errors: list[Floats] = []
    while (k := len(errors)) < len(labels):
        variables, intercept = design.build(train=fold != k)
        # Variables that learn nothing from the training rows serve every fold at once.
        served = [k] if design.learns else range(k, len(labels))
        errors.extend(nested_errors(variables, (fold == j for j in served), intercept)[:, -1])
    return pd.DataFrame(np.array(errors), index=labels, columns=["train_error", "test_error"])
