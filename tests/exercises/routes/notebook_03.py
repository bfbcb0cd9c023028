"""Other ways to the answers of notebook 03."""

import math

import numpy as np
from scipy import stats


def _columns(bikes):
    return bikes["log_km_driven"].to_numpy(), bikes["log_selling_price"].to_numpy()


def adverts_needed(bikes):
    x, y = _columns(bikes)
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    return math.ceil(residuals.var() / x.var() / 0.005**2)


def dealers_rule(bikes):
    # If the dealer is right, no slope is left once the rule is taken out of y.
    x, y = _columns(bikes)
    return stats.pearsonr(x, y + 0.415 * x).pvalue


def tenfold_interval(bikes):
    line = stats.linregress(np.log10(bikes["km_driven"]), bikes["log_selling_price"])
    limits = stats.t.interval(0.99, len(bikes) - 2, line.slope, line.stderr)
    return tuple(sorted(-100 * np.expm1(limits)))


def r_squared_from(t, n):
    """Build rows whose slope has that t statistic, and square their correlation."""
    x = np.linspace(-1, 1, n)
    noise = x**2 - np.mean(x**2)
    y = t * x / np.linalg.norm(x) + np.sqrt(n - 2) * noise / np.linalg.norm(noise)
    return np.corrcoef(x, y)[0, 1] ** 2


def without_influential(bikes):
    # Cook's distance from its definition: leave each row out, and see how far the fit moves.
    x, y = _columns(bikes)
    whole = np.polyfit(x, y, 1)
    moves = [
        np.sum(np.polyval(whole - np.polyfit(np.delete(x, i), np.delete(y, i), 1), x) ** 2)
        for i in range(len(x))
    ]
    kept = np.argsort(moves)[:-10]
    return np.polyfit(x[kept], y[kept], 1)[0]


ROUTES = {
    "03-adverts-needed": adverts_needed,
    "03-dealers-rule": dealers_rule,
    "03-tenfold-interval": tenfold_interval,
    "03-r-squared-from-t": lambda: r_squared_from,
    "03-without-influential": without_influential,
}
