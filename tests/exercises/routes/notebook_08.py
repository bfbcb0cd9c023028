import statistics

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def neighbours(x, y, new_x, k):
    return KNeighborsRegressor(k).fit(x[:, None], y).predict([[new_x]])


def simplest(table):
    best = min(table, key=lambda name: sum(table[name]))
    limit = statistics.mean(table[best]) + np.std(table[best].to_numpy()) / len(table) ** 0.5
    return next(name for name in table if statistics.mean(table[name]) <= limit)


def kind_errors(y, kind, folds):
    prices, kinds = y.to_numpy(), kind.to_numpy()
    squares = {k: [] for k in range(1, 11)}
    for price, name, k in zip(prices, kinds, folds, strict=True):
        alike = prices[(folds != k) & (kinds == name)]
        guess = alike.mean() if len(alike) else prices[folds != k].mean()
        squares[k].append((price - guess) ** 2)
    return [statistics.fmean(values) ** 0.5 for values in squares.values()]


def gain(train, y, folds):
    x = np.column_stack(
        [train["log_km_driven"], train["year"], ["Enfield" in name for name in train["name"]]]
    )
    options = {"cv": PredefinedSplit(folds), "scoring": "neg_root_mean_squared_error"}
    old, new = (cross_val_score(LinearRegression(), x[:, :m], y, **options) for m in (2, 3))
    return [new.mean() - old.mean(), stats.sem(new - old)]


ROUTES = {
    "08-neighbours": lambda: neighbours,
    "08-one-se-rule": lambda: simplest,
    "08-mend-the-leak": kind_errors,
    "08-beat-it": gain,
}
