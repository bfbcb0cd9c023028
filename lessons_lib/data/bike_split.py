"""The training rows of notebooks 08 and 09, for their exercises and their explorer."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.r_random import RRandom
from lessons_lib.modeling.folds import assign_folds


class Split(NamedTuple):
    train: pd.DataFrame
    folds: np.ndarray
    nudged: pd.DataFrame  # Notebook 09's predictors, with their ties broken


def split_bikes() -> Split:
    """What is left when repeats are dropped and a fifth is put aside, dealt as in the notebooks."""
    bikes, rng = bikes_table().drop_duplicates(), RRandom(23)
    bikes["enfield"] = bikes["name"].str.startswith("Royal Enfield").astype(int)
    train = bikes[assign_folds(len(bikes), 5, rng) != 1]
    folds = assign_folds(len(train), 10, rng)
    nudges = rng.uniform(-1e-4, 1e-4, (len(train), 2))
    return Split(train, folds, train[["log_selling_price", "year"]] + nudges)
