"""Add states to the model of Oregon, and watch it on the days that it never saw."""

import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter, YearLocator, date2num
from matplotlib.figure import Figure

from lessons_lib.data.covid import REGIONS, covid_table
from lessons_lib.data.sources import COVID
from lessons_lib.explorers.scene import Draw, Scene, slider
from lessons_lib.figures.style import GREY, INK, ORANGE, TEST, TRAIN

OTHERS = [region for region in REGIONS if region != "OR"]
LOWEST, HIGHEST = -7_000, 19_000


def _design(days: pd.DataFrame) -> np.ndarray:
    return np.column_stack([np.ones(len(days)), days[OTHERS]])


def stage(figure: Figure) -> Draw:
    seen, every_day = covid_table(), covid_table(days=None)
    unseen = every_day[every_day["date"] >= seen["date"].min()]
    unseen = unseen[~unseen["date"].isin(seen["date"])]
    seen_x, unseen_x, dates = _design(seen), _design(unseen), date2num(unseen["date"].to_numpy())

    # Column m holds the fit on m states. Of many exact fits, pinv picks the one statsmodels does.
    sizes = np.arange(len(OTHERS) + 1)
    coefficients = np.zeros((len(sizes), len(sizes)))
    for m in sizes:
        coefficients[: m + 1, m] = np.linalg.pinv(seen_x[:, : m + 1]) @ seen["OR"].to_numpy()
    predicted = unseen_x @ coefficients
    train = np.sqrt(np.mean((seen[["OR"]].to_numpy() - seen_x @ coefficients) ** 2, axis=0))
    test = np.sqrt(np.mean((unseen[["OR"]].to_numpy() - predicted) ** 2, axis=0))

    days, errors = figure.subplots(ncols=2)
    days.plot(dates, unseen["OR"], ".", color=INK, markersize=3, label="Reported")
    days.plot([], [], ".", color=ORANGE, markersize=3, label="Predicted")
    days.axhline(0, color=GREY, linewidth=1)
    days.set(title="The unseen days", xlabel="Date", ylabel="New cases in Oregon")
    days.set_ylim(LOWEST, HIGHEST)
    days.xaxis.set(major_locator=YearLocator(), major_formatter=DateFormatter("%b %Y"))
    days.yaxis.set_major_formatter("{x:,.0f}")

    errors.plot([], [], **TRAIN, label="Training")
    errors.plot([], [], **TEST, label="Test")
    errors.set_yscale("symlog", linthresh=100, linscale=0.5)
    errors.set(title="The error so far", xlabel="States in the model", xlim=(-2, 53))
    errors.set(ylabel="RMSE (cases, log scale)", ylim=(-15, 30_000))
    errors.set_yticks([0, 100, 1_000, 10_000])
    errors.yaxis.set_major_formatter("{x:,.0f}")
    figure.legend(loc="outside upper center", ncols=4, markerscale=3)

    def draw(m: int) -> str:
        days.plot(dates, predicted[:, m], ".", color=ORANGE, markersize=3)
        for curve, style in ((train, TRAIN), (test, TEST)):
            errors.plot(sizes[: m + 1], curve[: m + 1], **style, marker="o", markevery=[m])
        caption = f"Training RMSE {train[m]:,.1f}, test RMSE {test[m]:,.0f}"
        hidden = np.sum((predicted[:, m] < LOWEST) | (predicted[:, m] > HIGHEST))
        return f"{caption} (predictions off the scale: {hidden})" if hidden else caption

    return draw


SCENE = Scene(
    alt="Two panels. On the left, Oregon's reported and predicted cases on the unseen days. "
    "On the right, training and test error against the number of states: training error falls "
    "to zero, while test error ends far above its lowest point.",
    controls={"m": slider("States", [0, 1, *range(2, 40, 2), *range(40, 52)], start=4)},
    stage=stage,
    sources=(COVID,),
)
