"""Tilt and lift a line through the bikes, and watch its summed loss."""

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.sources import BIKES
from lessons_lib.explorers.scene import Draw, Scene, menu, slider
from lessons_lib.figures.style import GREEN, GREY, INK, POINTS, PURPLE

LOSSES = {"squared": np.square, "absolute": np.abs, "raw": np.positive}
SLOPE = slider("Slope", np.arange(-24, 9) / 20, start=0.2, format="{:.2f}")


def stage(figure: Figure) -> Draw:
    bikes = bikes_table()
    x, y = bikes["log_km_driven"].to_numpy(), bikes["log_selling_price"].to_numpy()
    ends, slopes = np.array([x.min(), x.max()]), np.array(SLOPE.values)
    # One row for each slope: the residuals of the line through the point of means.
    unlifted = (y - y.mean()) - np.outer(slopes, x - x.mean())
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.scatter(x, y, **{**POINTS, "alpha": 0.3})
    left.plot(x.mean(), y.mean(), "+", color=INK, markersize=18, markeredgewidth=2)
    left.set(title="Your line (+ marks the means)", ylim=(8, 14))
    left.set(xlabel="log(km driven)", ylabel="log(price in rupees)")
    right.axhline(0, color=GREY, linewidth=1)
    right.set(title="Its loss, by slope", xlim=(-1.3, 0.5), ylim=(-600, 1450))
    right.set(xlabel="Slope", ylabel="Summed loss")

    def draw(slope: float, lift: float, loss: str) -> str:
        intercept = y.mean() + lift - slope * x.mean()
        left.plot(ends, intercept + slope * ends, color=GREEN)
        # Raw residuals cancel to rounding noise, which should read as plain zero.
        totals = LOSSES[loss](unlifted - lift).sum(axis=1).round(6) + 0.0
        total = totals[SLOPE.values.index(slope)]
        right.plot(slopes, totals, color=PURPLE)
        right.plot(slope, total, "o", color=GREEN, markersize=11)
        line = f"ŷ = {intercept:.2f} {'-' if slope < 0 else '+'} {abs(slope):.2f} x"
        score = "raw sum" if loss == "raw" else f"summed {loss} loss"
        return f"{line} has a {score} of {total:,.1f}".replace("-", "−")

    return draw


SCENE = Scene(
    alt="On the left, a line that can be tilted and lifted over the bikes. On the right, its "
    "score at every slope: a valley for squared and absolute loss, and flat for the raw sum.",
    controls={
        "slope": SLOPE,
        "lift": slider("Lift above the +", np.arange(-5, 6) / 10, start=0.3, format="{:.1f}"),
        "loss": menu("Loss", LOSSES),
    },
    stage=stage,
    sources=(BIKES,),
)
