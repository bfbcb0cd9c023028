"""Every explorer, at the ends of its controls and between them."""

import itertools
import subprocess
import sys

import pytest

from lessons_lib.explorers.canvas import WIDTH, Canvas
from lessons_lib.explorers.catalog import scene, scene_names

each_scene = pytest.mark.parametrize("name", scene_names())
pytestmark = pytest.mark.filterwarnings("error")


def corners(name):
    """Every combination of each menu's options and each slider's ends and middle."""
    controls = scene(name).controls
    positions = [
        c.values
        if isinstance(c.start, str)
        else (c.values[0], c.values[len(c.values) // 2], c.values[-1])
        for c in controls.values()
    ]
    return [dict(zip(controls, values, strict=True)) for values in itertools.product(*positions)]


def still_parts(canvas):
    return [
        (axes.get_xlim(), axes.get_ylim(), axes.get_title("left"), axes.get_position().bounds)
        for axes in canvas.figure.axes
    ]


@each_scene
@pytest.mark.real_data
def test_its_drawings_are_the_stored_ones(name, stored):
    canvas = Canvas(scene(name))
    lines = [canvas.scene.alt]
    for values in corners(name):
        digest = canvas.fingerprint(**values).split()[1]
        lines.append(f"{digest}  {' '.join(map(str, values.values()))}: {canvas.caption}")
    assert lines == stored(f"scenes/{name}", lines)


@each_scene
def test_every_position_draws_on_still_axes(name):
    canvas = Canvas(scene(name))
    first = canvas.picture()
    before = still_parts(canvas)
    for key, control in canvas.scene.controls.items():
        assert control.start in control.values
        for value in control.values:
            canvas.picture(**{key: value})
            assert canvas.font.getlength(canvas.caption) < WIDTH - 10, canvas.caption
            assert not {"nan", "inf"} & set(canvas.caption.replace(",", " ").split())
    pictures = {canvas.picture(**values).tobytes() for values in corners(name)}
    assert len(pictures) > 1
    assert still_parts(canvas) == before
    assert canvas.picture() == first, "a frame depends on the frames before it"


def test_scenes_draw_on_the_stand_ins_and_say_so(stand_ins):
    # In a process of its own, since scenes keep the data that they have seen.
    subprocess.run([sys.executable, "-W", "error::RuntimeWarning", __file__], check=True)


if __name__ == "__main__":
    for name in scene_names():
        canvas = Canvas(scene(name))
        assert ("STAND-IN" in canvas.fingerprint()) == bool(canvas.scene.sources), name
        for values in corners(name):
            canvas.picture(**values)
