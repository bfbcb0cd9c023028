"""Drawing a scene quickly: the backdrop is rendered once, and each frame is painted over it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image, ImageDraw, ImageFont

from lessons_lib.data.sources import noting_stand_ins
from lessons_lib.explorers.scene import Scene
from lessons_lib.figures.fingerprint import fingerprint
from lessons_lib.figures.notebook import mark_as_stand_in, rendered_picture
from lessons_lib.figures.style import HOUSE_STYLE, INK

WIDTH, HEIGHT = 880, 480
_DPI = 110
_CAPTION_HEIGHT = 40


class Canvas:
    """A scene, ready to be drawn at any values of its controls."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.caption = ""
        # Pillow sets a line of text several times faster than matplotlib does.
        self.font = ImageFont.truetype(
            str(findfont("DejaVu Sans")), 19, layout_engine=ImageFont.Layout.BASIC
        )
        strip = _CAPTION_HEIGHT / HEIGHT
        with mpl.rc_context(HOUSE_STYLE):
            layout = ConstrainedLayoutEngine(rect=(0, strip, 1, 1 - strip))
            self.figure = Figure((WIDTH / _DPI, HEIGHT / _DPI), _DPI, layout=layout)
            self._agg = FigureCanvasAgg(self.figure)
            with noting_stand_ins() as stand_ins:
                self._draw = scene.stage(self.figure)
            if stand_ins:
                mark_as_stand_in(self.figure)
            for axes in self.figure.axes:
                axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        self._backdrop: Any = None

    def fingerprint(self, **values: object) -> str:
        """The frame as text. Take it before any picture, since layout depends on fonts."""
        with self._frame(values):
            return f"{fingerprint(self.figure)}\n  {self.caption}"

    def picture(self, **values: object) -> Image.Image:
        """The frame at these values. A control that is not named is at its start."""
        if self._backdrop is None:
            with mpl.rc_context(HOUSE_STYLE):
                self._agg.draw()
            self._backdrop = self._agg.copy_from_bbox(self.figure.bbox)
        self._agg.restore_region(self._backdrop)
        with self._frame(values) as artists:
            for artist in sorted(artists, key=Artist.get_zorder):
                self.figure.draw_artist(artist)
        picture = rendered_picture(self._agg)
        middle = (WIDTH / 2, HEIGHT - _CAPTION_HEIGHT / 2)
        ImageDraw.Draw(picture).text(middle, self.caption, INK, self.font, anchor="mm")
        return picture

    @contextmanager
    def _frame(self, values: dict[str, object]) -> Iterator[list[Artist]]:
        """Add one frame's artists to the figure, and take them out again."""
        backdrop = set(self._artists())
        try:
            with _house_style():
                self.caption = self._draw(**{**self.scene.start, **values})
                yield [artist for artist in self._artists() if artist not in backdrop]
        finally:
            for artist in set(self._artists()) - backdrop:
                artist.remove()
            for axes in self.figure.axes:
                axes.containers.clear()

    def _artists(self) -> list[Artist]:
        return [artist for axes in self.figure.axes for artist in axes.get_children()]


@contextmanager
def _house_style() -> Iterator[None]:
    """As `rc_context`, which copies every setting and so takes a quarter of a frame's time."""
    before = {name: mpl.rcParams[name] for name in HOUSE_STYLE}
    try:
        mpl.rcParams.update(HOUSE_STYLE)
        yield
    finally:
        mpl.rcParams.update(before)
