import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import GaussianNB


def price_by_search(fit):
    def excess(price):
        bike = pd.DataFrame({"log_selling_price": [np.log(price)], "year": [2015]})
        return fit.predict(bike).iloc[0] - 0.8

    return round(optimize.brentq(excess, 1e3, 1e7))


def precision_from_odds(recall, alarm_rate, positives):
    odds = positives / (1 - positives) * recall / alarm_rate
    return odds / (1 + odds)


def naive_bayes(train):
    model = GaussianNB().fit(train[["log_selling_price", "year"]].to_numpy(), train["enfield"])
    return model.predict_proba([[np.log(100_000), 2018]])[:, 1]


def cheapest(y, p, thresholds, miss_cost):
    costs = [[0, 1], [miss_cost, 0]]
    return min(thresholds, key=lambda cut: (confusion_matrix(y, p >= cut) * costs).sum())


def owners(train, X, folds):
    first = (train["owner"] == "1st owner").to_numpy()
    design, p = sm.add_constant(X.to_numpy()), np.empty(len(first))
    for k in set(folds):
        fit = sm.Logit(first[folds != k], design[folds != k]).fit(disp=False)
        p[folds == k] = fit.predict(design[folds == k])
    wins = stats.mannwhitneyu(p[first], p[~first]).statistic
    return [first.mean(), (p.round() == first).mean(), wins / first.sum() / (~first).sum()]


ROUTES = {
    "09-backwards": price_by_search,
    "09-rarer": lambda: precision_from_odds,
    "09-naive-bayes": naive_bayes,
    "09-cheapest": lambda: cheapest,
    "09-second-hand": owners,
}
