"""Fit nearest neighbours to many samples from one known curve, and split the error in two."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.data.r_random import Floats, RRandom
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GOLD, GREEN, GREY, INK, PURPLE

ROWS, SAMPLES, SHOWN = 100, 200, 8
NEIGHBOURS = np.array([1, 2, 3, 4, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50])
GRID = np.linspace(0, 10, 60)
TRUTH = np.sin(GRID)


@cache
def _averages() -> tuple[Floats, Floats]:
    """The neighbours' mean signal and mean unit noise, each indexed [k, sample, grid point]."""
    rng = RRandom(8)
    x, noise = rng.uniform(0, 10, (SAMPLES, 1, ROWS)), rng.normal(size=(SAMPLES, 1, ROWS))
    nearest_first = np.abs(x - GRID[:, None]).argsort()

    def average(values: Floats) -> Floats:
        sums = np.take_along_axis(values, nearest_first, axis=-1).cumsum(axis=-1)
        return np.array([sums[..., k - 1] / k for k in NEIGHBOURS])

    return average(np.sin(x)), average(noise)


@cache
def _fits(sigma: float) -> tuple[Floats, Floats, Floats, Floats]:
    """For each k: the first few fits, the average fit, the squared bias and the variance."""
    signal, noise = _averages()
    fits = signal + sigma * noise
    average = fits.mean(axis=1)
    squared_bias = ((average - TRUTH) ** 2).mean(axis=1)
    return fits[:, :SHOWN].copy(), average, squared_bias, fits.var(axis=1).mean(axis=1)


def stage(figure: Figure) -> Draw:
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.plot(GRID, TRUTH, color=INK, linestyle=":", label="Truth")
    left.plot([], [], color=GREY, linewidth=1, label="Fits")
    left.plot([], [], color=GREEN, label="Average fit")
    left.set(title="Each sample gives another fit", xlabel="x", ylabel="y")
    left.set(xlim=(0, 10), ylim=(-3.2, 4.2), yticks=[-2, 0, 2])
    left.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1.4)

    right.plot([], [], color=PURPLE, linestyle="--", label="Bias²")
    right.plot([], [], color=GOLD, linestyle="-.", label="Variance")
    right.plot([], [], color=INK, label="Sum")
    right.set(title="One falls, one rises", xlabel="Neighbours, k", ylabel="Squared units of y")
    right.set(xscale="log", xlim=(0.9, 55), ylim=(0, 0.7))
    right.set_xticks([1, 3, 10, 30], ["1", "3", "10", "30"])
    right.minorticks_off()
    right.legend(loc="upper center", handlelength=1.4, borderaxespad=0)

    def draw(neighbours: int, sigma: float) -> str:
        fits, average, squared_bias, variance = _fits(sigma)
        total = squared_bias + variance
        at = NEIGHBOURS.searchsorted(neighbours)
        # One line with gaps draws much faster than several lines.
        gapped = np.column_stack([fits[at], np.full(SHOWN, np.nan)]).ravel()
        left.plot(np.tile([*GRID, np.nan], SHOWN), gapped, color=GREY, linewidth=0.7, alpha=0.7)
        left.plot(GRID, average[at], color=GREEN, alpha=0.8)
        right.plot(NEIGHBOURS, squared_bias, color=PURPLE, linestyle="--")
        right.plot(NEIGHBOURS, variance, color=GOLD, linestyle="-.")
        right.plot(NEIGHBOURS, total, "o-", color=INK, linewidth=1.5, markersize=9, markevery=[at])
        return (
            f"Bias² {squared_bias[at]:.3f} + variance {variance[at]:.3f} "
            f"+ noise {sigma**2:.3f} = test MSE {total[at] + sigma**2:.3f}"
        )

    return draw


SCENE = Scene(
    alt="Left: nearest-neighbour fits to several samples from one wavy curve, and their average. "
    "Right: as neighbours are added, variance falls and squared bias rises, so that their sum "
    "is lowest in between.",
    controls={
        "neighbours": slider("Neighbours, k", NEIGHBOURS.tolist(), start=2),
        "sigma": slider("Noise, σ", np.arange(1, 9) / 10, start=0.6),
    },
    stage=stage,
)
