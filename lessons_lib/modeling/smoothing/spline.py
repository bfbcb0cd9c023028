"""A natural cubic spline, described by its heights at the knots."""

import numpy as np

from lessons_lib.modeling.columns import Floats


def basis(x: Floats, knots: Floats) -> Floats:
    """Return the matrix that turns heights at the knots into heights at x."""
    gaps = np.diff(knots) / np.ptp(knots)
    curvature = np.zeros((len(knots), len(knots)))
    curvature[1:-1] = np.linalg.solve(*_bending(gaps))
    piece = np.searchsorted(knots[1:-1], x)
    along = (x - knots[piece]) / np.diff(knots)[piece]
    rows = np.arange(len(x))
    straight, bent = np.zeros((2, len(x), len(knots)))
    for knot, share in (piece, 1 - along), (piece + 1, along):
        straight[rows, knot] = share
        # Beyond an end knot, which has no curvature, its neighbour's share is negative: no cubic.
        inside = np.maximum(share, 0)
        bent[rows, knot] = (inside * inside * inside - share) * gaps[piece] ** 2 / 6
    return straight + bent @ curvature


def penalty_roots(knots: Floats) -> list[Floats]:
    """Return two matrices E, each making |E heights|² a penalty that mgcv's "cs" basis may use.

    The penalty is the curve's total squared bending. Straight lines do not bend, so mgcv charges
    one line a tenth of the gentlest bend's cost, and another a hundredth. Rounding error decides
    which is which.
    """
    position = (knots - knots[0]) / np.ptp(knots)
    b, d = _bending(np.diff(position))
    bending = np.linalg.solve(np.linalg.cholesky(b), d)
    gentlest = np.linalg.svd(bending, compute_uv=False)[-1]
    lines = np.linalg.qr(np.column_stack([position, np.ones(len(knots))])).Q.T
    shares = np.sqrt([[0.1], [0.01]])
    return [np.vstack([bending, gentlest * order * lines]) for order in (shares, shares[::-1])]


def _bending(gaps: Floats) -> tuple[Floats, Floats]:
    """Return B and D, where B (second derivatives at inner knots) = D (heights at all knots)."""
    beside = np.diag(gaps[1:-1], 1)
    b = np.diag(gaps[:-1] + gaps[1:]) / 3 + (beside + beside.T) / 6
    return b, np.diff(np.diff(np.eye(len(gaps) + 1), axis=0) / gaps[:, None], axis=0)
