import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_validate


def errors(practice, folds, m=32):
    scores = cross_validate(
        LinearRegression(),
        practice.iloc[:, :m],
        practice["y"],
        cv=PredefinedSplit(folds),
        scoring="neg_root_mean_squared_error",
        return_train_score=True,
    )
    return pd.DataFrame(
        {"test_error": -scores["test_score"], "train_error": -scores["train_score"]}
    )


def predictions(practice, my_folds):
    x, seen = practice.iloc[:, :32], my_folds != 1
    return list(LinearRegression().fit(x[seen], practice["y"][seen]).predict(x))


def percent_higher(practice, my_folds):
    test, train = errors(practice, my_folds).sum()
    return (test - train) / train * 100


def curve(practice, my_folds):
    return pd.DataFrame({2**j: errors(practice, my_folds, 2**j).mean() for j in range(7)}).T


def plot(practice, my_folds):
    table = curve(practice, my_folds)
    return table.plot(ax=plt.subplots()[1], logx=True, xlabel="m", ylabel="RMSE", ylim=(0, 5))


def pooled(errors, sizes):
    misses = np.repeat(errors, sizes)
    return math.hypot(*misses) / math.sqrt(len(misses))


ROUTES = {
    "07-step-1-folds": lambda: list(np.random.default_rng(5).permutation(150) * 4 // 150 + 1),
    "07-step-2-fit": predictions,
    "07-step-3-training-error": lambda practice, my_folds: errors(practice, my_folds).iloc[0, 1],
    "07-step-4-test-error": lambda practice, my_folds: errors(practice, my_folds).iloc[0, 0],
    "07-step-5-every-fold": lambda practice, my_folds: errors(practice, my_folds),
    "07-step-6-compare": percent_higher,
    "07-step-7-every-size": curve,
    "07-step-8-plot": plot,
    "07-pooled": lambda: pooled,
}
