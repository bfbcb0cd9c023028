"""Cross-validate a small simulated table with any number of folds, beside its true error."""

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.data.r_random import RRandom
from lessons_lib.data.simulation import simulate
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import INK, TEST, TRAIN
from lessons_lib.modeling.curve import error_curve
from lessons_lib.modeling.folds import assign_folds
from lessons_lib.modeling.least_squares import nested_errors

ROWS, FRESH_ROWS, PREDICTORS = 200, 4000, 80
TOP = 3.0


def stage(figure: Figure) -> Draw:
    everything = simulate(RRandom(23), n=ROWS + FRESH_ROWS, spurious=PREDICTORS - 2)
    data = everything.iloc[:ROWS].copy()
    fresh = np.arange(len(everything)) >= ROWS
    response_last = everything[[*everything.columns.drop("y"), "y"]].to_numpy().T
    true_error = nested_errors(response_last, [fresh])[0, 2:, 1]
    sizes = np.arange(2, PREDICTORS + 1)

    ax = figure.subplots()
    ax.plot([], [], **TEST, label="Cross-validated error")
    ax.plot(sizes, true_error, color=INK, linestyle=":", label=f"True error, fit to {ROWS} rows")
    ax.plot([], [], **TRAIN, label="Training error")
    ax.set(title="With few folds, cross-validation overstates the error")
    ax.set(xlabel="Number of predictors, m", ylabel="RMSE (units of y)")
    ax.set(xlim=(0, PREDICTORS), ylim=(0, TOP))
    ax.legend(loc="upper left")

    def draw(folds: int, shuffle: int) -> str:
        curve = error_curve(data, "y", assign_folds(ROWS, folds, RRandom(shuffle)))
        train_error, test_error = curve.to_numpy()[2:].T
        ax.plot(sizes, train_error, **TRAIN)
        ax.plot(sizes, test_error, **TEST)
        off_scale = " (off the scale)" if test_error[-1] > TOP else ""
        return (
            f"Fits use {1 - 1 / folds:.0%} of rows. At m = {PREDICTORS}: "
            f"estimate {test_error[-1]:.2f}{off_scale}, truth {true_error[-1]:.2f}"
        )

    return draw


SCENE = Scene(
    alt="Training, cross-validated and true error against the number of predictors. "
    "The cross-validated curve lies above the true one for large models, far above with two "
    "folds and close to it with twenty.",
    controls={
        "folds": slider("Folds, K", range(2, 21), start=5),
        "shuffle": slider("Shuffle", range(1, 11), start=1),
    },
    stage=stage,
)
