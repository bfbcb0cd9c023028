"""How far the score of one fixed model moves from one test set to the next."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from lessons_lib.explorers.scene import Draw, Scene, menu, slider
from lessons_lib.figures.style import GREY, INK, ORANGE

TEST_SETS = 200
SIZES = (3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000)
SIGNAL, NOISE = 6, 8
EDGE = 20
ERRORS = ("bell-shaped", "a few are huge")


@cache
def scores(errors: str) -> tuple[np.ndarray, np.ndarray]:
    """The model's and the baseline's RMSE on each test set (row), at every size (column)."""
    rng = np.random.default_rng(10)
    shape = (TEST_SETS, max(SIZES))
    signal, noise = rng.normal(0, SIGNAL, shape), rng.normal(0, NOISE, shape)
    if errors == "a few are huge":
        # One error in fifty is eight times as large, and the variance stays as it was.
        noise *= np.where(rng.random(shape) < 0.02, 8, 1) / np.sqrt(0.98 + 0.02 * 8**2)
    rows = np.arange(1, max(SIZES) + 1)
    model, baseline = (np.sqrt((e**2).cumsum(axis=1) / rows) for e in (noise, signal + noise))
    return model, baseline


def stage(figure: Figure) -> Draw:
    jitter = np.linspace(-0.3, 0.3, TEST_SETS)
    ax = figure.subplots()
    truth = ax.vlines([NOISE, np.hypot(SIGNAL, NOISE)], [0.6, -0.4], [1.4, 0.4], color=INK)
    ax.set(title=f"One model and one baseline, scored on {TEST_SETS} test sets")
    ax.set(xlim=(0, EDGE + 0.3), ylim=(-0.5, 1.5), xticks=range(0, EDGE + 1, 2))
    ax.set_xlabel("Test RMSE (simulated units)")
    ax.set_yticks([0, 1], ["baseline", "model"])
    figure.legend([truth], ["true\nRMSE"], loc="outside right center")

    def draw(rows: int, errors: str) -> str:
        model, baseline = (table[:, rows - 1] for table in scores(errors))
        for height, values, colour in ((1, model, ORANGE), (0, baseline, GREY)):
            ax.plot(np.minimum(values, EDGE), height + jitter, "o", color=colour, ms=4, alpha=0.6)
        low, high = np.quantile(model, [0.05, 0.95])
        lost = np.sum(model > baseline)
        caption = f"Model loses {lost} of {TEST_SETS}; 90% of its scores: {low:.1f} to {high:.1f}"
        off_scale = max(model.max(), baseline.max()) > EDGE
        return caption + (f" (dots stop at {EDGE})" if off_scale else "")

    return draw


SCENE = Scene(
    alt="Two strips of dots show the test RMSE of a model and of a baseline on many simulated "
    "test sets. With few test rows the strips are wide and overlap; with many they narrow round "
    "the true values and part.",
    controls={"rows": slider("Test rows", SIZES, start=10), "errors": menu("Errors", ERRORS)},
    stage=stage,
)
