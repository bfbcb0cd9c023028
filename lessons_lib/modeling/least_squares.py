"""The errors of nested least-squares models, all from one triangular factor.

A table holds the predictors and then the response. Write its training rows as QR, with Q's columns
orthonormal and R upper triangular. The first m columns of Q span the first m predictors, and R's
last column holds the response's coordinate along each. So running sums give every model's errors.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, lapack, qr_delete

from lessons_lib.modeling.columns import Floats, Mask
from lessons_lib.modeling.threads import one_thread

# Cross-products lose as many digits as the variance inflation has. This leaves about ten.
_MAX_INFLATION = 1e6
# Rounding error, as a share of a stored value and of a column's spread once it is factorised.
_STORAGE_ERROR = np.finfo(float).eps
_ARITHMETIC_ERROR = 1e-14


def nested_errors(table: Floats, held_out: Iterable[Mask], intercept: bool = True) -> Floats:
    """Return RMSEs by [fold, m, training or test], for models on the table's first m columns.

    Each mask in held_out marks one fold's test rows. A fold with none has a test error of 0.
    """
    errors = []
    with one_thread():
        scaled, _, scale = _standardised(table, slice(None), intercept)
        all_products = blas.dsyrk(1.0, scaled.T)
        for test in held_out:
            # The quick way: take the test rows out of the cross-products, which equal R'R.
            test_rows = scaled[test]
            r = _cholesky(all_products, test_rows)
            if r is not None:
                kept, unit = np.arange(len(r) - 1), scale[-1]
            else:
                rescaled, noise, fold_scale = _standardised(table, ~test, intercept)
                r, kept = _qr_without_aliases(rescaled[~test], noise)
                test_rows, unit = rescaled[test][:, [*kept, -1]], fold_scale[-1]
            rows = np.array([len(table) - len(test_rows), max(len(test_rows), 1)])
            # A dropped column repeats the errors of the model before it.
            sizes = np.searchsorted(kept, np.arange(table.shape[1]), side="right")
            errors.append(unit * np.sqrt(_squared_errors(r, test_rows)[sizes] / rows))
    return np.array(errors)


def _standardised(
    table: Floats, train: Mask | slice, intercept: bool
) -> tuple[Floats, Floats, Floats]:
    """Return the table behind an intercept column, each column's rounding error, and its scale.

    Columns are centred, and have length 1 on the training rows. No intercept is a column of zeros.
    """
    scaled = np.empty((len(table), table.shape[1] + 1))
    centre = table[train].mean(axis=0) * intercept
    scaled[:, 0] = intercept
    np.subtract(table, centre, out=scaled[:, 1:])
    rows = scaled[train]
    scale = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    scale[scale == 0] = 1
    scaled /= scale
    offset = np.abs(np.append(0, centre)) * np.sqrt(len(rows)) / scale
    return scaled, _ARITHMETIC_ERROR + _STORAGE_ERROR * offset, scale


def _cholesky(all_products: Floats, test_rows: Floats) -> Floats | None:
    """Return R for the training rows, or None if their cross-products cannot give it accurately."""
    products = blas.dsyrk(-1.0, test_rows.T, 1.0, all_products) if len(test_rows) else all_products
    r, failed = lapack.dpotrf(products)
    return None if failed or lapack.dpocon(r, 1.0)[0] < 1 / _MAX_INFLATION else r


def _qr_without_aliases(rows: Floats, noise: Floats) -> tuple[Floats, np.ndarray]:
    """Return R and the predictors in it. Like lm, drop any that the earlier ones determine."""
    width = rows.shape[1]
    r = np.zeros((width, width))
    r[: len(rows)] = np.triu(lapack.dgeqrt(min(32, *rows.shape), rows)[0][:width])
    kept = np.arange(width - 1)
    j = 0
    while j < len(kept):
        # Column j is aliased if rounding, in it and in the earlier columns, explains what is new.
        slopes = blas.dtrsv(r[:j, :j], r[:j, j]) if j else np.empty(0)
        if abs(r[j, j]) > noise[kept[j]] + np.abs(slopes) @ noise[kept[:j]]:
            j += 1
        else:
            r = qr_delete(np.eye(len(r)), r, j, which="col", check_finite=False)[1][:-1]
            kept = np.delete(kept, j)
    return r, kept


def _squared_errors(r: Floats, test_rows: Floats) -> Floats:
    """Return the training and test sums of squares, for 0, 1, 2, ... of R's predictors."""
    coordinates = r[:, -1]
    train = np.cumsum(coordinates[::-1] ** 2)[::-1]
    steps = np.empty(test_rows.shape, order="F")
    steps[:, 0] = test_rows[:, -1]
    steps[:, 1:] = blas.dtrsm(-1.0, r[:-1, :-1], test_rows[:, :-1], side=1) * coordinates[:-1]
    residuals = np.cumsum(steps, axis=1, out=steps)
    return np.column_stack([train, np.einsum("ij,ij->j", residuals, residuals)])
