"""Gaps and stray words, as both helpers that take a table report them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lessons_lib import error_curve, fold_errors
from lessons_lib.errors import LessonsError
from tests.modeling.tables import five_rows


@pytest.mark.parametrize(
    ("helper", "model"),
    [
        (error_curve, "y"),
        (error_curve, "x"),
        (fold_errors, "y ~ ."),
        (fold_errors, "x ~ y"),
        (fold_errors, "y ~ np.exp(x)"),
        (fold_errors, "y ~ I(x > 2)"),
    ],
)
@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1, 2, np.nan, 4, np.nan], "'x' is missing in 2 rows, first in row c"),
        (pd.array([1, None, 3, 4, 5], "Int64"), r"'x' is missing in 1 row \(row b\)"),
        (["p", "q", "p", None, "q"], "'x' is missing.*row d"),
        ([1, 2, 3, 4, np.inf], "'x' is infinite.*row e"),
        (["1", "2", "oops", "4", "5"], "'x' holds numbers, but row c has 'oops'"),
        ([1, 2.5, 3, "n/a", 5], "'x'.*row d has 'n/a'"),
        (["1,200", "-", " 2,5", "?", "-1e-3"], "'x'.*row b has '-'"),
        (["5", "5", "€7", "5", "5"], "'x' holds numbers, but row c has '€7'"),
        (["$1", "$2", "$3", "$4", "free"], "'x'.*row e has 'free'"),
    ],
)
def test_the_error_names_the_column_and_the_row(helper, model, x, message):
    data = five_rows(x=x).set_axis(list("abcde"))
    with pytest.raises(LessonsError, match=message):
        helper(data, model, [1, 2, 3, 4, 5])


def two_folds_of(values):
    data = pd.DataFrame({"x": values * 2, "y": np.sqrt(np.arange(2 * len(values)))})
    return data, np.repeat([1, 2], len(values))


@pytest.mark.parametrize("values", [["1", "?"], ["1", "2", "3", *["?"] * 9]])
def test_half_the_rows_or_three_quarters_of_the_values_make_a_column_numeric(values):
    data, folds = two_folds_of(values)
    with pytest.raises(LessonsError, match=r"has '\?'"):
        fold_errors(data, "y ~ x", folds)


@pytest.mark.parametrize(
    ("values", "formula", "dtype"),
    [
        (["007", "112", "A12"], "y ~ x", str),
        (["1", "2", "3"], "y ~ x", str),
        (["1", "2", "none", "none", "none"], "y ~ x", str),
        (["1st", "2nd", "3"], "y ~ x", str),
        (["1", "2", "3+"], "y ~ C(x)", str),
        (["1", "2", "3+"], "y ~ x", "category"),
    ],
)
def test_labels_with_digits_are_categories(values, formula, dtype):
    data, folds = two_folds_of(values)
    lettered = data.assign(x="level " + data.x)
    result = fold_errors(data.astype({"x": dtype}), formula, folds)
    assert_allclose(result, fold_errors(lettered, "y ~ x", folds), atol=1e-12)


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ . - gaps"])
def test_gaps_in_an_unused_column_do_no_harm(formula):
    folds = [1, 2, 1, 2, 1]
    result = fold_errors(five_rows(gaps=np.nan), formula, folds)
    assert result.equals(fold_errors(five_rows(), "y ~ x", folds))
