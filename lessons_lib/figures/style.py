"""The house style: colour-blind-safe colours, and text that reads from the back of a room."""

from typing import Any

from cycler import cycler

BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#009e73"
PURPLE = "#aa4499"
GOLD = "#e69f00"
GREY = "#8c959f"
INK = "#1f2328"

# Keywords for `ax.plot`. Blue and orange mean training and test, and nothing else.
TRAIN: dict[str, Any] = {"color": BLUE, "linestyle": "--"}
TEST: dict[str, Any] = {"color": ORANGE, "linestyle": "-"}
# Keywords for `ax.scatter`: a cloud of observations that a model is drawn over.
POINTS: dict[str, Any] = {"color": GREY, "s": 14, "alpha": 0.55, "linewidths": 0}

HOUSE_STYLE: dict[Any, Any] = {
    "figure.figsize": (8, 4.2),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.titlesize": 15,
    "figure.titleweight": "bold",
    "font.size": 13,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=[GREEN, PURPLE, GOLD, INK, GREY]),
    "axes.titlesize": 14,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-5, 7),
    "grid.color": "#eaedf0",
    "lines.linewidth": 2.5,
    "legend.fontsize": 12,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "date.converter": "concise",
}
