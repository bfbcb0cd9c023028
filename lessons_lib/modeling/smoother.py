"""The curve that ggplot2 draws for mgcv's gam(y ~ s(x, bs = "cs"), method = "REML")."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, paired, vector

_KNOTS = 10


@dataclass(frozen=True, eq=False)
class Smoother:
    """A fitted curve. edf is its effective degrees of freedom, counting the intercept."""

    edf: float
    _knots: Floats = field(repr=False)
    _heights: Floats = field(repr=False)
    _covariance_root: Floats = field(repr=False)

    def predict(self, x: ArrayLike) -> Floats:
        """Return the curve's height at each x. Beyond the data it goes on in a straight line."""
        return np.asarray(_basis(vector(x, "x"), self._knots) @ self._heights)

    def standard_error(self, x: ArrayLike) -> Floats:
        """Return the standard error of the curve's height at each x."""
        spread = _basis(vector(x, "x"), self._knots) @ self._covariance_root
        return np.sqrt(np.sum(spread**2, axis=1))


def fit_smoother(x: ArrayLike, y: ArrayLike) -> Smoother:
    """Return a natural cubic spline with ten knots, as wiggly as REML finds the data to be."""
    x, y = paired(x=x, y=y)
    distinct = np.unique(x)
    if len(distinct) < _KNOTS:
        raise LessonsError(
            f"The smoother needs ten distinct x values, and x has {len(distinct)}. "
            "Fit a line or a low polynomial instead."
        )
    n = len(x)
    knots = np.quantile(distinct, np.linspace(0, 1, _KNOTS))
    basis = _basis(x, knots)
    # The intercept carries the mean, so the spline is confined to curves that average zero.
    centred = np.linalg.qr(basis.mean(axis=0)[:, None], mode="complete").Q[:, 1:]
    penalty = np.linalg.qr(_penalty_root(knots) @ centred, mode="r")
    r = np.asarray(np.linalg.qr(np.column_stack([basis @ centred, y - y.mean()]), mode="r"))
    # In these directions the fit is nine separate slopes, each shrunk by its own factor.
    left, singular, right = np.linalg.svd(r[:-1, :-1] @ np.linalg.inv(penalty))
    directions = centred @ np.linalg.solve(penalty, right.T)
    signal, unexplained = left.T @ r[:-1, -1], r[-1, -1] ** 2

    grid = np.arange(np.log(singular[-1] ** 2) - 20, np.log(singular[0] ** 2) + 20, 0.02)
    lam = np.exp(grid)[:, None]
    score = (n - 1) * np.log(
        unexplained + (signal**2 * lam / (lam + singular**2)).sum(axis=1)
    ) + np.log1p(singular**2 / lam).sum(axis=1)
    weight = lam[score.argmin(), 0]

    kept = singular**2 / (singular**2 + weight)
    variance = (unexplained + np.sum((signal * (1 - kept)) ** 2)) / (n - 1 - kept.sum())
    heights = y.mean() + directions @ (signal * singular / (singular**2 + weight))
    root = np.column_stack([np.full(_KNOTS, n**-0.5), directions / np.sqrt(singular**2 + weight)])
    return Smoother(float(1 + kept.sum()), knots, heights, np.sqrt(variance) * root)


def _bending(gaps: Floats) -> tuple[Floats, Floats]:
    """Return B and D, where B (second derivatives at inner knots) = D (heights at all knots)."""
    beside = np.diag(gaps[1:-1], 1)
    b = np.diag(gaps[:-1] + gaps[1:]) / 3 + (beside + beside.T) / 6
    return b, np.diff(np.diff(np.eye(_KNOTS), axis=0) / gaps[:, None], axis=0)


def _basis(x: Floats, knots: Floats) -> Floats:
    """Return the matrix that turns a natural spline's heights at the knots into heights at x."""
    span = knots[-1] - knots[0]
    gaps = np.diff(knots) / span
    curvature = np.pad(np.linalg.solve(*_bending(gaps)), ((1, 1), (0, 0)))
    piece = np.searchsorted(knots[1:-1], x)
    along = (x - knots[piece]) / np.diff(knots)[piece]
    inside = np.clip(along, 0, 1)
    basis = np.zeros((len(x), _KNOTS))
    for knot, share, inner in (piece, 1 - along, 1 - inside), (piece + 1, along, inside):
        # This is share³ − share between the knots, and its tangent beyond them.
        bend = inner**3 - share + 3 * inner**2 * (share - inner)
        basis += (bend * gaps[piece] ** 2 / 6)[:, None] * curvature[knot]
        basis[np.arange(len(x)), knot] += share
    return basis


def _penalty_root(knots: Floats) -> Floats:
    """Return E, where |E (heights)|² is the curve's squared bending, plus a little shrinkage."""
    position = (knots - knots[0]) / (knots[-1] - knots[0])
    b, d = _bending(np.diff(position))
    bending = np.linalg.solve(np.linalg.cholesky(b), d)
    straight = np.linalg.qr(np.column_stack([np.ones(_KNOTS), position])).Q.T
    weakest = np.linalg.svd(bending, compute_uv=False)[-1]
    return np.vstack([bending, np.sqrt(0.055) * weakest * straight])
