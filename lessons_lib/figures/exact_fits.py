"""Curves through four points, with too few coefficients, just enough, and one to spare."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial import Polynomial

from lessons_lib.figures.style import GOLD, GREEN, INK, PURPLE


def plot_exact_fits() -> None:
    """Draw three panels, in which the same points have no exact fit, one, and many."""
    x, y = np.array([1, 2, 4, 5]), np.array([2, 4, 3, 5])
    cubic = Polynomial.fit(x, y, 3).convert()
    # This quartic is zero at every x, so adding any multiple of it keeps a fit exact.
    spare = Polynomial.fromroots(x)
    panels = {
        "2 coefficients: none": [Polynomial.fit(x, y, 1)],
        "4 coefficients: one": [cubic],
        "5 coefficients: many": [cubic + amount * spare for amount in (0.25, -0.6, 0.7)],
    }
    grid = np.linspace(0.5, 5.5, 100)
    figure, axes = plt.subplots(ncols=3, sharey=True)
    for ax, (title, curves) in zip(axes, panels.items(), strict=True):
        for curve, colour in zip(curves, (GREEN, PURPLE, GOLD), strict=False):
            ax.plot(grid, curve(grid), color=colour)
        ax.plot(x, y, "o", color=INK, markersize=8)
        ax.set(xlabel="x", xticks=range(1, 6), ylim=(0, 7))
        ax.set_title(title, fontweight="normal")
    axes[0].set_ylabel("y")
    figure.suptitle("How many curves pass through all four points?", x=0.01, ha="left")
