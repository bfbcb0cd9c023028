"""Add columns of noise to a model, with more or fewer rows and more or less noise in y."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lessons_lib.data.r_random import RRandom
from lessons_lib.data.simulation import simulate
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import BLUE, GREY, INK, ORANGE, TEST, TRAIN

# The steps are closer around 49, 99 and 199, where a fit to 50, 100 or 200 rows becomes exact.
SIZES = (
    2, 10, 20, 30, 40, 49, 55, 60, 75, 90, 99, 110,
    125, 140, 160, 175, 185, 190, 199, 210, 225, 250, 275, 299,
)  # fmt: skip
LARGEST_RMSE, LARGEST_MISS = 10, 20
FRESH_SHOWN = 200


def _parts(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The model's columns, and y split into two columns: its signal and its noise."""
    signal = 2 + 7 * table["x1"] - 8 * table["x2"]
    columns = np.column_stack([np.ones(len(table)), table.drop(columns="y")])
    return columns, np.column_stack([signal, table["y"] - signal])


def stage(figure: Figure) -> Draw:
    seen_x, seen_y = _parts(simulate(RRandom(23)))
    fresh_x, fresh_y = _parts(simulate(RRandom(24), n=5000))
    jitter = RRandom(1).uniform(-0.3, 0.3, size=len(seen_x))

    @cache
    def misses(n: int) -> tuple[np.ndarray, np.ndarray]:
        """The training and the fresh rows' misses, by [size, row, signal or noise]."""
        coefficients = np.zeros((len(SIZES), seen_x.shape[1], 2))
        for j, m in enumerate(SIZES):
            # Of many exact fits, lstsq picks the one that statsmodels does.
            coefficients[j, : m + 1] = np.linalg.lstsq(seen_x[:n, : m + 1], seen_y[:n])[0]
        fitted, predicted = (
            np.tensordot(x, coefficients, (1, 1)).swapaxes(0, 1) for x in (seen_x[:n], fresh_x)
        )
        return seen_y[:n] - fitted, fresh_y - predicted

    strips, errors = figure.subplots(ncols=2, width_ratios=(2, 3))
    strips.set(title="Each row's miss", ylabel="y − ŷ (units of y)")
    strips.set(xlim=(-0.5, 1.5), ylim=(-LARGEST_MISS, LARGEST_MISS))
    strips.set_xticks([0, 1], ["Training\nrows", "Fresh\nrows"])
    errors.set(title="The error so far", xlabel="Predictors, m", ylabel="RMSE (units of y)")
    errors.set(xlim=(-5, 305), ylim=(-0.3, LARGEST_RMSE))
    errors.plot([], [], **TRAIN, label="Training")
    errors.plot([], [], **TEST, label="Test")
    errors.plot([], [], color=INK, linestyle=":", linewidth=1.5, label="Noise σ")
    errors.plot([], [], color=GREY, linewidth=1, label="m = n − 1")
    figure.legend(loc="outside upper right", ncols=4)

    def draw(m: int, n: int, sigma: float) -> str:
        # Least squares is linear in y, so the noise's share of a miss grows in step with sigma.
        seen, fresh = (parts[..., 0] + sigma * parts[..., 1] for parts in misses(n))
        train, test = (np.sqrt(np.mean(miss**2, axis=1)) for miss in (seen, fresh))
        j = SIZES.index(m)
        strips.plot(jitter[:n], seen[j], ".", color=BLUE, markersize=4)
        strips.plot(1 + jitter[:FRESH_SHOWN], fresh[j, :FRESH_SHOWN], ".", color=ORANGE, ms=4)
        errors.plot([-5, 305], [sigma, sigma], color=INK, linestyle=":", linewidth=1.5)
        errors.plot([n - 1, n - 1], [-1, LARGEST_RMSE], color=GREY, linewidth=1)
        for curve, style in ((test, TEST), (train, TRAIN)):
            errors.plot(SIZES[: j + 1], curve[: j + 1], **style, marker="o", markevery=[j])
        caption = f"Training RMSE {train[j]:.2f}, test RMSE {test[j]:.2f}"
        if test[j] > LARGEST_RMSE:
            return f"{caption} (off the scale)"
        hidden = np.abs(fresh[j, :FRESH_SHOWN]).max() > LARGEST_MISS
        return f"{caption} (some misses are off the scale)" if hidden else caption

    return draw


SCENE = Scene(
    alt="Two panels. On the left, the misses on the training rows beside the wider misses on fresh "
    "rows. On the right, as predictors are added, training error falls below the noise level and "
    "test error rises above it.",
    controls={
        "m": slider("Predictors, m", SIZES, start=60, keep=(49, 99, 199)),
        "n": slider("Rows, n", (50, 100, 200, 500), start=100),
        "sigma": slider("Noise, σ", (0, 1, 2), start=2),
    },
    stage=stage,
)
