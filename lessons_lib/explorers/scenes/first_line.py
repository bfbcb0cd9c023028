"""Tilt a line through the bikes, to see that explorers work."""

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.sources import BIKES
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GREEN, POINTS
from lessons_lib.modeling.metrics import mae


def stage(figure: Figure) -> Draw:
    bikes = bikes_table()
    year, price = bikes["year"].to_numpy(), bikes["selling_price"].to_numpy() / 1000
    ends = np.array([1995, 2021])
    ax = figure.subplots()
    ax.scatter(year, price, **POINTS)
    ax.set(title="A line is a rule for guessing the price", xlim=ends, ylim=(0, 200))
    ax.set(xlabel="Model year", ylabel="Price (thousand rupees)")

    def draw(slope: float) -> str:
        def guess(years: np.ndarray) -> np.ndarray:
            return np.asarray(np.median(price) + slope * (years - np.median(year)))

        ax.plot(ends, guess(ends), color=GREEN)
        miss = 1000 * mae(price, guess(year))
        return f"On average this line misses a bike's price by {miss:,.0f} rupees"

    return draw


SCENE = Scene(
    alt="Price against model year for the bikes, with a straight line that can be tilted. "
    "Newer bikes cost more, so a rising line follows the points better than a flat one.",
    controls={"slope": slider("Thousand rupees a year", range(-5, 16), start=0)},
    stage=stage,
    sources=(BIKES,),
)
