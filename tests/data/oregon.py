"""Lecture 2's model of Oregon, scored on days that it never saw."""

import numpy as np

from lessons_lib.data.covid import REGIONS, covid_table

OTHERS = [region for region in REGIONS if region != "OR"]
# R reaches rank 48 before the last four regions, and drops them.
MODELS = {
    "r_lm": OTHERS[:-4],
    "minimum_norm": OTHERS,
    "training_mean": [],
    "washington_only": ["WA"],
}


def error(predictors, scored):
    """The RMSE on `scored` of the least-squares fit to the lecture's 48 days."""

    def design(table):
        return np.column_stack([np.ones(len(table)), table[predictors]])

    seen = covid_table()
    coefficients = np.linalg.lstsq(design(seen), seen["OR"])[0]
    return np.sqrt(np.mean((design(scored) @ coefficients - scored["OR"]) ** 2))


def unseen_errors(first, last):
    """How many unseen days lie between two dates, and each model's RMSE on them."""
    cases = covid_table(days=None, until=last)
    unseen = cases[(cases["date"] >= first) & ~cases["date"].isin(covid_table()["date"])]
    return {"days": len(unseen)} | {name: error(used, unseen) for name, used in MODELS.items()}
