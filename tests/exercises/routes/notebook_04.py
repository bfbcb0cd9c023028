"""Other ways to the answers of notebook 04."""

import math

import numpy as np
from scipy import stats


def _line(bikes):
    """The intercept, the slope and the residual standard error."""
    x, y = bikes["log_km_driven"], bikes["log_selling_price"]
    slope, intercept = np.polyfit(x, y, 1)
    return intercept, slope, np.std(y - intercept - slope * x, ddof=2)


def stock_value(bikes):
    # The mean of a log-normal price, in place of the mean ratio.
    intercept, slope, sigma = _line(bikes)
    distances = (3_000, 8_000, 20_000, 45_000, 90_000)
    return sum(stats.lognorm.mean(sigma, scale=math.exp(intercept) * km**slope) for km in distances)


def price_range(bikes):
    intercept, slope, sigma = _line(bikes)
    x, n, at = bikes["log_km_driven"], len(bikes), math.log(40_000)
    spread = sigma * math.sqrt(1 + 1 / n + (at - x.mean()) ** 2 / ((n - 1) * x.var()))
    return tuple(map(math.exp, stats.t.interval(0.8, n - 2, intercept + slope * at, spread)))


def rmse_in_rupees(log_actual, log_predicted):
    distance = math.dist(map(math.exp, log_actual), map(math.exp, log_predicted))
    return distance / math.sqrt(len(log_actual))


def error_with_year(train, test):
    def design(rows):
        return np.column_stack([np.ones(len(rows)), rows["log_km_driven"], rows["year"]])

    coefficients = np.linalg.lstsq(design(train), train["log_selling_price"])[0]
    misses = test["log_selling_price"] - design(test) @ coefficients
    return np.linalg.norm(misses) / math.sqrt(len(test))


ROUTES = {
    "04-stock-value": stock_value,
    "04-price-range": price_range,
    "04-rmse-in-rupees": lambda: rmse_in_rupees,
    "04-test-error": error_with_year,
}
