"""Move one stray point among a dozen simulated bikes, and see which fitted lines follow it."""

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.data.r_random import RRandom
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GOLD, GREEN, INK, POINTS, PURPLE
from lessons_lib.modeling.columns import Floats

DELTA = 0.4  # Where Huber loss turns from a parabola into a straight line.


def least_squares(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """The intercept and slope with the least (weighted) squared loss."""
    x_mean, y_mean = np.average([x, y], axis=1, weights=weights)
    across = (x - x_mean) * (1 if weights is None else weights)
    slope = across @ (y - y_mean) / (across @ (x - x_mean))
    return np.array([y_mean - slope * x_mean, slope])


def least_absolute(x: Floats, y: Floats) -> Floats:
    """The same for absolute loss. A best line passes through two points, so try every pair."""
    i, j = np.nonzero(x[:, None] < x)
    slopes = (y[j] - y[i]) / (x[j] - x[i])
    intercepts = y[i] - slopes * x[i]
    best = np.abs(y - intercepts[:, None] - np.outer(slopes, x)).sum(axis=1).argmin()
    return np.array([intercepts[best], slopes[best]])


def least_huber(x: Floats, y: Floats) -> Floats:
    """The same for Huber loss: least squares again and again, with less weight on large misses."""
    line = least_squares(x, y)
    for _ in range(200):
        misses = np.abs(y - line[0] - line[1] * x)
        line, previous = least_squares(x, y, DELTA / np.maximum(misses, DELTA)), line
        if np.abs(line - previous).max() < 1e-5:
            break
    return line


FITS = {
    "squared": (least_squares, GREEN, "-"),
    "Huber": (least_huber, GOLD, "-."),
    "absolute": (least_absolute, PURPLE, "--"),
}


def stage(figure: Figure) -> Draw:
    rng = RRandom(4)
    x = np.linspace(9, 11.5, 12) + rng.uniform(-0.1, 0.1, 12)
    y = 14.6 - 0.4 * x + rng.normal(0, 0.2, 12)
    ends = np.array([3.5, 12])
    ax = figure.subplots()
    ax.scatter(x, y, **{**POINTS, "s": 45, "alpha": 1})
    ax.set(title="Twelve simulated bikes and one stray advert", xlim=ends, ylim=(6.5, 14.5))
    ax.set(xlabel="log(km driven)", ylabel="log(price in rupees)")
    for loss, (_, colour, style) in FITS.items():
        ax.plot([], [], style, color=colour, label=loss)
    figure.legend(loc="outside right upper", title="Loss")

    def draw(log_price: float, log_km: float) -> str:
        slopes = []
        for loss, (fit, colour, style) in FITS.items():
            intercept, slope = fit(np.append(x, log_km), np.append(y, log_price))
            ax.plot(ends, intercept + slope * ends, style, color=colour)
            slopes.append(f"{loss} {round(slope, 2) + 0.0:.2f}".replace("-", "−"))
        ax.plot(log_km, log_price, "*", color=INK, markersize=17)
        return f"Slope under each loss: {', '.join(slopes)}"

    return draw


SCENE = Scene(
    alt="Twelve points near a falling line, one stray point that can be moved, and the lines "
    "fitted under squared, Huber and absolute loss. The squared-loss line follows the stray most.",
    controls={
        "log_price": slider("Stray's log price", np.arange(14, 29) / 2, start=8, format="{:.1f}"),
        "log_km": slider("Stray's log km", range(4, 12), start=9),
    },
    stage=stage,
)
