"""Fit one family of curves to each half of the bikes, to see what flexibility buys and costs."""

import numpy as np
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.sources import BIKES
from lessons_lib.explorers.scene import Draw, Scene, menu, slider
from lessons_lib.figures.style import GREEN, POINTS, PURPLE
from lessons_lib.modeling.columns import Floats
from lessons_lib.modeling.metrics import mae
from lessons_lib.modeling.smoothing.spline import basis

LOWEST, HIGHEST = 8, 14
LOOKS = {"even rows": (GREEN, "-"), "odd rows": (PURPLE, "--")}


def polynomial(x: Floats, y: Floats, parameters: int, at: Floats) -> Floats:
    # Chebyshev's basis gives the same curve as plain powers, without their rounding errors.
    return np.asarray(np.polynomial.Chebyshev.fit(x, y, parameters - 1)(at))


def spline(x: Floats, y: Floats, knots: int, at: Floats) -> Floats:
    places = np.quantile(np.unique(x), np.linspace(0, 1, knots))
    return np.asarray(basis(at, places) @ np.linalg.lstsq(basis(x, places), y)[0])


def tree(x: Floats, y: Floats, leaves: int, at: Floats) -> Floats:
    model = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0)
    return np.asarray(model.fit(x[:, None], y).predict(at[:, None]))


FAMILIES = {
    "polynomial": (polynomial, "parameters"),
    "spline": (spline, "knots"),
    "tree": (tree, "leaves"),
}


def stage(figure: Figure) -> Draw:
    bikes = bikes_table()
    x, y = bikes["log_km_driven"].to_numpy(), bikes["log_selling_price"].to_numpy()
    grid = np.linspace(x.min(), x.max(), 400)
    ax = figure.subplots()
    ax.scatter(x, y, **{**POINTS, "alpha": 0.3})
    ax.set(title="The same model, fitted to each half of the bikes", ylim=(LOWEST, HIGHEST))
    ax.set(xlabel="log(km driven)", ylabel="log(price in rupees)")
    for label, (colour, style) in LOOKS.items():
        ax.plot([], [], style, color=colour, label=label)
    figure.legend(loc="outside right upper", title="Fitted to")

    def draw(family: str, flexibility: int) -> str:
        fit, unit = FAMILIES[family]
        at_bikes, fitted, off_scale = np.empty((2, len(x))), np.empty(len(x)), False
        for half, (colour, style) in enumerate(LOOKS.values()):
            own = slice(half, None, 2)
            heights = fit(x[own], y[own], flexibility, np.concatenate([grid, x]))
            curve, at_bikes[half] = np.split(heights, [len(grid)])
            fitted[own] = at_bikes[half, own]
            off_scale |= curve.min() < LOWEST or curve.max() > HIGHEST
            ax.plot(grid, curve.clip(LOWEST - 1, HIGHEST + 1), style, color=colour)
        gap = np.abs(at_bikes[0] - at_bikes[1]).mean()
        caption = f"{flexibility} {unit}: average miss {mae(y, fitted):.3f}, average gap {gap:.2f}"
        return caption + (" (off the scale)" if off_scale else "")

    return draw


SCENE = Scene(
    alt="Log price against log distance, with one curve fitted to the even rows and one to the odd "
    "rows. Stiff curves nearly coincide. Flexible ones part, most of all where bikes are few.",
    controls={
        "family": menu("Family", FAMILIES),
        "flexibility": slider("Flexibility", range(2, 17), start=2),
    },
    stage=stage,
    sources=(BIKES,),
)
