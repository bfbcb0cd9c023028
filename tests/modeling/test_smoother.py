import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from lessons_lib import fit_smoother
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.smoothing.reml import Reml, starting_weight
from lessons_lib.modeling.smoothing.spline import basis
from tests.modeling.tables import R_ANSWERS, scatter

each_case = pytest.mark.parametrize(
    "case", R_ANSWERS["smoothers"], ids=lambda case: "{n}-{spread}-{truth}".format(**case)
)


@each_case
def test_agrees_with_mgcv(case):
    """mgcv has two answers. Expect their average when they are close, and else the likelier."""
    x, y, at = scatter(**case)
    sd = y.std(ddof=1)
    fits = np.array([case["fit"], case["other_fit"]])
    variances = np.square([case["se"], case["other_se"]])
    close = np.ptp(fits[:, 1:-1], axis=0).max() < 0.1 * sd
    shares = np.full(2, 0.5) if close else np.eye(2)[np.argmin(case["score"])]
    smoother = fit_smoother(x, y)
    assert_allclose(smoother.predict(at), shares @ fits, atol=3e-4 * sd)
    assert_allclose(smoother.standard_error(at), np.sqrt(shares @ variances), rtol=2e-3)
    assert smoother.edf == pytest.approx(shares @ case["edf"], abs=2e-3)


@each_case
def test_row_order_units_and_origin_change_nothing(case):
    """Each of these changes the rounding errors, as another machine would."""
    x, y, at = scatter(**case)
    order = np.random.default_rng(0).permutation(len(x))
    first, second = fit_smoother(x, y), fit_smoother(3.7 * x[order] + 5, 1e6 * y[order] - 1e7)
    assert_allclose((second.predict(3.7 * at + 5) + 1e7) / 1e6, first.predict(at), atol=1e-9)
    assert_allclose(second.standard_error(3.7 * at + 5) / 1e6, first.standard_error(at), 1e-9)
    assert second.edf == pytest.approx(first.edf, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_basis_is_a_natural_spline_that_goes_on_straight(seed):
    rng = np.random.default_rng(seed)
    knots, heights = np.sort(rng.normal(size=10)), rng.normal(size=10)
    x = np.linspace(-5, 5, 101)
    spline, nearest = CubicSpline(knots, heights, bc_type="natural"), x.clip(knots[0], knots[-1])
    expected = spline(nearest) + spline(nearest, 1) * (x - nearest)
    assert_allclose(basis(x, knots) @ heights, expected, rtol=1e-9)


def test_the_search_starts_where_the_data_count_for_40_percent_or_just_more():
    assert starting_weight(np.array([1.0, 19.0]), np.array([1.0, 1.0])) == pytest.approx(1)
    assert starting_weight(np.array([3.0, 5.0]), np.array([2.0, 2.0])) == pytest.approx(2)
    assert starting_weight(np.array([4.0, 16.0]), np.array([1.0, 1.0])) == pytest.approx(10)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_follows_the_scores_true_derivatives(seed):
    rng = np.random.default_rng(seed)
    reml = Reml(30, rng.lognormal(size=9), rng.lognormal(size=9), 5.0)
    point, steps = rng.normal(size=2), 1e-5 * np.eye(2)
    gradient, hessian = reml._derivatives(point)
    assert_allclose(gradient, (reml.score(point + steps) - reml.score(point - steps)) / 2e-5, 1e-6)
    changes = [reml._derivatives(point + s)[0] - reml._derivatives(point - s)[0] for s in steps]
    assert_allclose(hessian, np.array(changes) / 2e-5, rtol=1e-6)


@pytest.mark.parametrize("slope", [0, 2])
def test_noiseless_data_are_followed_exactly(slope):
    x = np.arange(20)
    smoother = fit_smoother(x, 0.1 + slope * x)
    assert_allclose(smoother.predict([-5, 3.5, 30]), 0.1 + slope * np.array([-5, 3.5, 30]))
    assert smoother.standard_error(x).max() < 1e-8


def test_results_are_plain_arrays_and_a_float():
    x = pd.Series(range(10), index=range(5, 15), dtype="Int64")
    smoother = fit_smoother(x, x % 3)
    assert type(smoother.edf) is float
    for method in smoother.predict, smoother.standard_error:
        assert type(method(x)) is np.ndarray
        assert_allclose(method(4), method(x)[4:5], strict=True)
        with pytest.raises(LessonsError, match="'x' is missing"):
            method([1, np.nan])


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (list(range(9)) * 5, range(45), "ten distinct x values, and x has 9"),
        (range(12), range(11), "different lengths"),
        (range(12), [*range(11), np.nan], "'y' is missing"),
        (pd.Series(range(12)), pd.Series(range(12))[::-1], "different indexes"),
    ],
)
def test_bad_input_is_an_error(x, y, message):
    with pytest.raises(LessonsError, match=message):
        fit_smoother(x, y)
