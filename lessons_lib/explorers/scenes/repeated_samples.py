"""Many samples from one simulated market: more rows sharpen the slope, but not the predictions."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from lessons_lib.data.r_random import Floats, RRandom
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GREEN, GREY, INK, PURPLE

SAMPLES = 40
SIZES = (10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000)
SIGMA = 0.6  # As among the bikes, whose log distances also have a standard deviation near 1.


def fit_lines(x: Floats, noise: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row's miss of the true slope, its standard error, and its line's RMSE on new bikes.

    None of the three depends on the true line, so the noise alone is fitted.
    """
    centred = x - x.mean(axis=1, keepdims=True)
    spread = (centred**2).sum(axis=1)
    slope_miss = (centred * noise).sum(axis=1) / spread
    intercept_miss = noise.mean(axis=1) - slope_miss * x.mean(axis=1)
    residuals = noise - intercept_miss[:, None] - slope_miss[:, None] * x
    se = np.sqrt((residuals**2).sum(axis=1) / (x.shape[1] - 2) / spread)
    # Exact, because a new bike's x has mean 0 and variance 1.
    return slope_miss, se, np.sqrt(SIGMA**2 + intercept_miss**2 + slope_miss**2)


def squeezed(p: ArrayLike) -> Floats:
    """A p-value's place on an axis that has room for both 0.05 and 1e-100."""
    return np.asarray(-np.log1p(-np.log10(p)))


def stage(figure: Figure) -> Draw:
    rng = RRandom(9)
    x, noise = (rng.normal(0, sd, (SAMPLES, max(SIZES))) for sd in (1, SIGMA))
    fits = {n: fit_lines(x[:, :n], noise[:, :n]) for n in SIZES}
    rows = np.arange(1, SAMPLES + 1)

    left, middle, right = figure.subplots(1, 3, sharey=True, width_ratios=(1.25, 1.2, 1))
    left.set(title="95% interval", xlabel="Slope", xlim=(-1.6, 1.4), xticks=[-1, 0, 1])
    left.set(ylabel=f"{SAMPLES} samples", ylim=(0, SAMPLES + 1), yticks=[])
    middle.set(title="p-value", xlabel="For a slope of zero", xlim=(squeezed(1e-250), 0.2))
    middle.set_xticks(squeezed([1e-100, 1e-10, 0.05, 1]), ["1e-100", "1e-10", "0.05", "1"])
    middle.axvline(float(squeezed(0.05)), color=GREY, linewidth=1.5, linestyle=":")
    right.set(title="RMSE", xlabel="On new bikes", xlim=(0, 1.2), xticks=[0.2, SIGMA, 1])
    keys = [
        Line2D([], [], color=INK, linewidth=1.2, label="True slope"),
        Line2D([], [], color=GREEN, marker="o", label="Interval catches it"),
        Line2D([], [], color=PURPLE, marker="X", label="Interval misses it"),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=3)

    def draw(n: int, true_slope: float) -> str:
        slope_miss, se, rmse = fits[n]
        estimate, margin = true_slope + slope_miss, stdtrit(n - 2, 0.975) * se
        p = 2 * stdtr(n - 2, -np.abs(estimate / se))
        missed = np.abs(slope_miss) > margin
        bars = np.column_stack([estimate - margin, estimate + margin, np.full(SAMPLES, np.nan)])
        left.plot([true_slope] * 2, [0, SAMPLES + 1], color=INK, linewidth=1.2)
        for chosen, colour, marker, size in ((~missed, GREEN, "o", 5), (missed, PURPLE, "X", 8)):
            left.plot(bars[chosen].ravel(), rows[chosen].repeat(3), color=colour, linewidth=2.5)
            for ax, values in ((middle, squeezed(p)), (right, rmse)):
                ax.plot(values[chosen], rows[chosen], marker, color=colour, markersize=size)
        return (
            f"Median p {np.median(p):.1g}, median RMSE {np.median(rmse):.2f}; "
            f"p is below 0.05 in {np.sum(p < 0.05)} of {SAMPLES} samples"
        )

    return draw


SCENE = Scene(
    alt="Three panels with a row for each of forty simulated samples: the slope's confidence "
    "interval, its p-value, and the line's RMSE on new bikes. Larger samples give shorter "
    "intervals and far smaller p-values, while the RMSE stays near 0.6.",
    controls={
        "n": slider("Bikes in a sample", SIZES, start=20),
        "true_slope": slider("True slope", (-0.4, -0.3, -0.2, -0.1, -0.05, 0), start=-0.4),
    },
    stage=stage,
)
