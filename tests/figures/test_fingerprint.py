import numpy as np
import pytest
from matplotlib.figure import Figure

from lessons_lib.figures.fingerprint import fingerprint

Y = np.array([0.0, 0.5, 0.25, 1.0])
DRAWINGS = {
    "line": lambda ax, y, colour: ax.plot(y, color=colour),
    "points": lambda ax, y, colour: ax.scatter(range(4), y, color=colour),
    "bars": lambda ax, y, colour: ax.bar(range(4), y, color=colour),
    "band": lambda ax, y, colour: ax.fill_between(range(4), y, color=colour),
    "stems": lambda ax, y, colour: ax.vlines(range(4), 0, y, color=colour),
    "rule": lambda ax, y, colour: ax.axhline(y[1], color=colour),
    "slope": lambda ax, y, colour: ax.axline((0, 0), slope=y[1], color=colour),
    "span": lambda ax, y, colour: ax.axhspan(0, y[1], color=colour),
    "text": lambda ax, y, colour: ax.text(1, y[1], "here", color=colour),
    "note": lambda ax, y, colour: ax.annotate("here", (1, y[1]), (2, 1), color=colour),
    "steps": lambda ax, y, colour: ax.stairs(y, color=colour),
    "image": lambda ax, y, colour: ax.imshow([y], cmap=f"{colour.title()}s", aspect="auto"),
    "mesh": lambda ax, y, colour: ax.pcolormesh([y], cmap=f"{colour.title()}s"),
    "inset": lambda ax, y, colour: ax.inset_axes((0, 0, 0.5, 0.5)).plot(y, color=colour),
}
EDITS = {
    "title": lambda ax: ax.set_title("New", loc="left"),
    "label": lambda ax: ax.set_ylabel("New"),
    "limit": lambda ax: ax.set_xlim(right=4.1),
    "scale": lambda ax: ax.set_yscale("symlog"),
    "ticks": lambda ax: ax.set_xticks([0, 2], ["a", "b"]),
    "tick format": lambda ax: ax.yaxis.set_major_formatter("{x:.0%}"),
    "legend": lambda ax: ax.legend(["New"]),
    "dashes": lambda ax: ax.lines[0].set_linestyle("--"),
    "hidden": lambda ax: ax.lines[0].set_visible(False),
    "grid": lambda ax: ax.grid(),
    "size": lambda ax: ax.figure.set_figheight(3),
}


def printed(kind="line", y=Y, colour="red", edit=lambda ax: None):
    ax = Figure().subplots()
    DRAWINGS[kind](ax, y, colour)
    ax.set(xlim=(-1, 4), ylim=(-1, 2))
    edit(ax)
    return fingerprint(ax.figure)


@pytest.mark.parametrize("kind", DRAWINGS)
def test_it_sees_data_and_colour_but_not_rounding_noise(kind):
    assert printed(kind, y=Y + np.array([0, 0.01, 0, 0])) != printed(kind)
    assert printed(kind, colour="blue") != printed(kind)
    if kind not in ("image", "mesh"):  # There matplotlib itself rounds, to a colour.
        for noise in np.random.default_rng(1).normal(0, 1e-12, (3, 4)):
            assert printed(kind, y=Y + noise) == printed(kind)


@pytest.mark.parametrize("edit", EDITS)
def test_it_sees_each_edit(edit):
    assert printed(edit=EDITS[edit]) != printed()
