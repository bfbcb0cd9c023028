import numpy as np
import pandas as pd
import pytest
from scipy.special import huber as huber_loss
from sklearn import metrics

from lessons_lib import huber, mae, mse, rmse
from lessons_lib.errors import LessonsError

each_metric = pytest.mark.parametrize("metric", [rmse, mse, mae, huber])


def test_values_by_hand():
    actual, predicted = [1, 2, 3, 4], [1.5, 2, 0, 6]
    assert mse(actual, predicted) == 13.25 / 4
    assert rmse(actual, predicted) == (13.25 / 4) ** 0.5
    assert mae(actual, predicted) == 5.5 / 4
    assert huber(actual, predicted) == (0.125 + 2.5 + 1.5) / 4
    assert huber(actual, predicted, delta=np.inf) == 13.25 / 8


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn_and_scipy(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.standard_t(3, size=(2, rng.integers(1, 500)))
    delta = rng.uniform(0.1, 3)
    assert [rmse(a, b), mse(a, b), mae(a, b), huber(a, b, delta)] == pytest.approx(
        [
            metrics.root_mean_squared_error(a, b),
            metrics.mean_squared_error(a, b),
            metrics.mean_absolute_error(a, b),
            huber_loss(delta, a - b).mean(),
        ],
        rel=1e-12,
    )


@each_metric
@pytest.mark.parametrize("dtype", ["uint8", "Int64", "Float32", object, bool, "boolean"])
def test_any_numeric_type_gives_the_same_float(metric, dtype):
    actual = pd.Series([0, 1, 1], index=[7, 7, 2]).astype(dtype)
    result = metric(actual, np.uint8([1, 1, 0]))
    assert type(result) is float
    assert result == metric([0.0, 1.0, 1.0], (1.0, 1.0, 0.0))


def test_integers_do_not_overflow():
    assert mse(np.array([10**10]), np.array([0])) == 1e20


def test_series_with_one_index_are_paired_and_left_unchanged():
    actual, predicted = pd.Series([1.0, 5.0], index=[9, 3]), pd.Series([4.0, 1.0], index=[9, 3])
    assert mae(actual, predicted) == 3.5
    assert (actual.tolist(), predicted.tolist()) == ([1, 5], [4, 1])


@each_metric
@pytest.mark.parametrize(
    ("actual", "predicted", "message"),
    [
        ([1, 2], [[1], [2]], r"'predicted' has the shape \(2, 1\)"),
        (pd.DataFrame({"y": [1, 2]}), [1, 2], r"'actual' has the shape \(2, 1\)"),
        ([1, 2, 3], [1, 2], "different lengths, 3 and 2"),
        ([1, 2], 1.5, "different lengths, 2 and 1"),
        ([], [], "empty"),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[1, 2]), "different indexes"),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0]), "different indexes"),
        ([1, np.nan, np.nan], [1, 2, 3], "'actual' is missing in 2 rows, first in row 1"),
        ([1, 2], [1, None], r"'predicted' is missing in 1 row \(row 1\)"),
        (pd.Series([1, None], [4, 8], "Int64", "price"), [1, 2], "'price' is missing.*row 8"),
        (pd.Series([1, None]), [1, 2], "'actual' is missing"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], "'actual' is missing"),
        ([1, 2], [1, -np.inf], "'predicted' is infinite in 1 row"),
        (["a", "b"], [1, 2], "'actual' must be numeric.*row 0 has 'a'"),
    ],
)
def test_bad_input_is_an_error(metric, actual, predicted, message):
    with pytest.raises(LessonsError, match=message):
        metric(actual, predicted)


@pytest.mark.parametrize("delta", [0, -1, np.nan])
def test_huber_needs_a_positive_delta(delta):
    with pytest.raises(LessonsError, match="delta"):
        huber([1], [2], delta)
