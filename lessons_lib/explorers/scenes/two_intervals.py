"""A confidence and a prediction interval, in rupees: more rows shrink only the first."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Polygon
from scipy.special import stdtrit

from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.r_random import Floats, RRandom
from lessons_lib.data.sources import BIKES
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GREEN, GREY, INK, PURPLE

DISTANCES = (1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300)  # thousand km
SIZES = (10, 20, 50, 100, 200, 500, 1061)
TOP = 500  # thousand rupees
# The thin band goes over the points, and the wide one under them.
BANDS: dict[str, Any] = {GREEN: {"alpha": 0.55, "zorder": 3}, PURPLE: {"alpha": 0.18, "zorder": 1}}


def intervals(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats, Floats]:
    """The line's height at `at`, and the margins of its 95% confidence and prediction intervals."""
    n, centred = len(x), x - x.mean()
    slope = centred @ y / (centred @ centred)
    variance = np.sum((y - y.mean() - slope * centred) ** 2) / (n - 2)
    line_variance = variance * (1 / n + (at - x.mean()) ** 2 / (centred @ centred))
    multiplier = stdtrit(n - 2, 0.975)
    return (
        y.mean() + slope * (at - x.mean()),
        multiplier * np.sqrt(line_variance),
        multiplier * np.sqrt(line_variance + variance),
    )


def stage(figure: Figure) -> Draw:
    bikes = bikes_table()
    shuffled = bikes.iloc[RRandom(9).permutation(len(bikes))]
    x, y = shuffled["log_km_driven"].to_numpy(), shuffled["log_selling_price"].to_numpy()
    grid = np.linspace(5.5, 14, 24)

    cloud, bars = figure.subplots(1, 2, width_ratios=(2.3, 1))
    cloud.set(title="On log scales", xlim=grid[[0, -1]], ylim=(7.8, 14.2))
    cloud.set(xlabel="Distance (km)", ylabel="Price (thousand rupees)")
    cloud.set_xticks(np.log([1e3, 1e4, 1e5]), ["1,000", "10,000", "100,000"])
    cloud.set_yticks(np.log([1e4, 1e5, 1e6]), ["10", "100", "1,000"])
    bars.set(title="At this distance", ylabel="Price (thousand rupees)")
    bars.set(xlim=(-0.6, 1.6), ylim=(0, TOP))
    bars.set_xticks([0, 1], ["Typical", "One bike"])
    keys = [
        Patch(color=GREEN, label="95% confidence interval"),
        Patch(color=PURPLE, label="95% prediction interval"),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=2)

    def draw(km: float, n: int) -> str:
        at = np.append(grid, np.log(km))
        height, confidence, prediction = intervals(x[:n], y[:n], at)
        cloud.plot(x[:n], y[:n], ".", color=GREY, markersize=10 if n < 200 else 5, mew=0)
        cloud.plot([at[-1]] * 2, cloud.get_ylim(), color=INK, linewidth=1.2)
        ranges = []
        for place, (margin, colour) in enumerate([(confidence, GREEN), (prediction, PURPLE)]):
            lower, upper = height - margin, height + margin
            outline = np.column_stack([np.r_[grid, grid[::-1]], np.r_[lower[:-1], upper[-2::-1]]])
            cloud.add_artist(Polygon(outline, facecolor=colour, **BANDS[colour]))
            low, high = np.exp([lower[-1], upper[-1]])
            bar = np.array([low, high]) / 1000
            bars.plot([place] * 2, bar, color=colour, linewidth=36, solid_capstyle="butt")
            ranges.append(f"{round(low, -2):,.0f}–{round(high, -2):,.0f}")
        bars.plot([-0.6, 1.6], [np.exp(height[-1]) / 1000] * 2, ":", color=INK, linewidth=1)
        off_scale = " (off the scale)" if high > 1000 * TOP else ""
        return f"Typical {ranges[0]} rupees; one bike {ranges[1]}{off_scale}"

    return draw


SCENE = Scene(
    alt="The bikes with a thin confidence band and a wide prediction band, and beside them both "
    "intervals in rupees at one distance. The interval for the typical price is a sliver, while "
    "the interval for one bike runs from about a third of that price to about three times it.",
    controls={
        "km": slider("Distance (km)", (round(1000 * d) for d in DISTANCES), start=10_000),
        "n": slider("Bikes in the fit", SIZES, start=max(SIZES)),
    },
    stage=stage,
    sources=(BIKES,),
)
