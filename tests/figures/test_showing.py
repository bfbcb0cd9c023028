"""What reaches the reader, of a figure or an explorer of their own."""

import io
from base64 import b64decode
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from lessons_lib.errors import LessonsError
from lessons_lib.explorers import live
from lessons_lib.figures import notebook
from lessons_lib.practice import Scene, slider


def shown(figure):
    with patch.object(notebook, "display") as display:
        notebook.show_figure(figure, stand_in=False)
    return Image.open(io.BytesIO(b64decode(display.call_args.args[0]["image/png"])))


@pytest.mark.parametrize(
    "add",
    [
        lambda figure: figure.suptitle("Above", y=1.1, color="red"),
        lambda figure: figure.text(0, -0.1, "Below", color="red"),
        lambda figure: figure.legend(
            ["Beside"], loc="upper left", bbox_to_anchor=(1, 1), labelcolor="red"
        ),
    ],
)
def test_what_lies_beyond_a_figures_edge_is_shown(add):
    figure = Figure((4, 3), dpi=100)
    figure.subplots().plot([1, 2])
    assert shown(figure).size == (600, 450)
    add(figure)
    red, green, _ = np.asarray(shown(figure), int).T
    assert (red - green > 100).any()
    assert figure.dpi == 100


def test_a_slider_keeps_whole_numbers_whole_and_starts_on_one_of_its_values():
    assert [type(value) for value in slider("n", np.arange(2), start=1).values] == [int, int]
    assert slider("x", np.linspace(0, 1, 4), start=1 / 3).start == 0.3333333333
    with pytest.raises(LessonsError, match="7 is not among the values of 'n'"):
        slider("n", range(3), start=7)


def test_an_explorer_that_fails_says_so_in_place_of_its_last_picture():
    scene = Scene("Words.", {"n": slider("n", range(3), start=1)}, lambda _: lambda n: f"{1 / n}")
    with patch.object(live, "show_live") as show_live:
        live.show_explorer(scene)
    control, failure, image, _ = show_live.call_args.args[0].children
    control.value = 0
    assert "ZeroDivisionError" in failure.value and image.layout.visibility == "hidden"
    control.value = 2
    assert failure.layout.display == "none" and image.layout.visibility is None
