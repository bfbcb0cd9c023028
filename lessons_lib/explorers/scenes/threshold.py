"""Slide a threshold through held-out probabilities, and trade misses for false alarms."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_curve
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib.data.bike_split import split_bikes
from lessons_lib.data.r_random import Floats, RRandom
from lessons_lib.data.sources import BIKES
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GOLD, GREY, INK, PURPLE


def held_out_probabilities() -> tuple[np.ndarray, Floats]:
    """Notebook 09's `y` and `p`: which training bikes are Enfields, and the logistic guesses."""
    train, folds, X = split_bikes()
    y, plan = train["enfield"].to_numpy(bool), PredefinedSplit(folds)
    regression = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-8)
    model = make_pipeline(StandardScaler(), regression)
    return y, cross_val_predict(model, X, y, cv=plan, method="predict_proba")[:, 1]


def stage(figure: Figure) -> Draw:
    y, p = held_out_probabilities()
    height = y + RRandom(9).uniform(-0.36, 0.36, len(y))

    left, right = figure.subplots(1, 2, width_ratios=(5, 3))
    left.plot(p, height, ".", color=GREY, markersize=5, label="Correct")
    left.plot([], [], "v", color=PURPLE, label="Miss")
    left.plot([], [], "s", color=GOLD, label="False alarm")
    left.set(title="Right of the line, we say yes", xlabel="Held-out probability of an Enfield")
    left.set(xlim=(-0.03, 1.03), ylim=(-0.5, 1.9))
    left.set_yticks([0, 1], ["Other makes", "Enfields"], rotation=90, va="center")
    left.legend(loc="upper center", ncols=3, columnspacing=1, handletextpad=0, borderaxespad=0)

    alarm_rates, recalls, _ = roc_curve(y, p, drop_intermediate=False)
    right.plot(alarm_rates, recalls, color=GREY, linewidth=2, label="All thresholds")
    right.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.5, label="Blind guessing")
    right.set(title="The ROC curve", xlim=(-0.05, 1.05), ylim=(-0.05, 1.05))
    right.set(xlabel="Share of others flagged", ylabel="Share of Enfields found")
    right.legend(loc="lower right", handlelength=1, borderaxespad=0, fontsize=11)

    @cache
    def scores(threshold: float) -> str:
        yes = p >= threshold
        return f"accuracy {accuracy_score(y, yes):.3f}, F1 {f1_score(y, yes):.3f}"

    def draw(threshold: float) -> str:
        yes = p >= threshold
        missed, alarms = y & ~yes, ~y & yes
        left.plot(p[missed], height[missed], "v", color=PURPLE, markersize=6)
        left.plot(p[alarms], height[alarms], "s", color=GOLD, markersize=4.5)
        left.plot([threshold, threshold], [-0.5, 1.5], color=INK)
        right.plot(yes[~y].mean(), yes[y].mean(), "o", color=INK, markersize=10)
        found = f"Found {yes[y].sum()} of {y.sum()}, false alarms {alarms.sum()}"
        return f"{found}: {scores(threshold)}"

    return draw


SCENE = Scene(
    alt="Left: each bike's probability of being an Enfield, in one row for Enfields and one for "
    "other makes, cut by a threshold. Lowering it turns misses into finds and adds false alarms. "
    "Right: the same threshold as a point on the ROC curve.",
    controls={"threshold": slider("Threshold", np.arange(21) / 20, start=0.5, format="{:.2f}")},
    stage=stage,
    sources=(BIKES,),
)
