import numpy as np
from scipy import stats
from sklearn.linear_model import QuantileRegressor


def line_through_invented_points(mean_x, mean_y, sd_x, sd_y, r):
    across, other = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    y = mean_y + sd_y * (r * across + np.sqrt(1 - r**2) * other)
    return np.polyfit(mean_x + sd_x * across, y, 1)[::-1]


def smallest_fractions(bikes):
    slope, intercept = np.polyfit(bikes["log_km_driven"], bikes["log_selling_price"], 1)
    expected = np.exp(intercept) * bikes["km_driven"] ** slope
    return np.argsort((bikes["selling_price"] / expected).to_numpy())[:5]


def km_from_price(bikes):
    line = stats.linregress(bikes["log_selling_price"], bikes["log_km_driven"])
    return np.exp(line.intercept) * 20_000**line.slope


def slopes_with_typos(bikes):
    x = bikes[["log_km_driven"]].to_numpy()
    y = np.log(bikes["selling_price"] * np.where(bikes["km_driven"] > 1e5, 10, 1))
    return [np.polyfit(x[:, 0], y, 1)[0], QuantileRegressor(alpha=0).fit(x, y).coef_[0]]


ROUTES = {
    "02-one-price": lambda bikes: bikes["selling_price"].agg(["mean", "median"]).round(-3).tolist(),
    "02-from-summaries": lambda: line_through_invented_points,
    "02-bargains": smallest_fractions,
    "02-other-way-round": km_from_price,
    "02-extra-zero": slopes_with_typos,
}
