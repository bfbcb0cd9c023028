"""How a figure appears in a notebook: fingerprinted, and marked if its data is made up."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from lessons_lib.figures.fingerprint import fingerprint
from lessons_lib.figures.style import INK

# Pictures are stored at this multiple of their size on screen, to stay sharp on a projector.
_SHARPNESS = 1.5
_MARGIN = 0.03  # inches
_MARK = "SIMULATED STAND-IN DATA"


def mark_as_stand_in(figure: Figure) -> None:
    """Write across the figure that its data is simulated."""
    if any(text.get_text() == _MARK for text in figure.texts):
        return
    figure.text(
        0.5, 0.5, _MARK, color=INK, alpha=0.22, fontsize=30, weight="bold",
        rotation=15, ha="center", va="center", in_layout=False,
    )  # fmt: skip


def rendered_picture(canvas: FigureCanvasAgg) -> Image.Image:
    """A copy of what the canvas shows now."""
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def picture_output(
    picture: Image.Image, text: str, alt: str, width: int
) -> tuple[dict[str, str], dict[str, Any]]:
    """The data and the metadata that display a picture with its fingerprint and alt text."""
    # The copy inside the PNG lets a test tell that a stored picture belongs to its fingerprint.
    info = PngInfo()
    info.add_text("Fingerprint", text, zip=True)
    png = io.BytesIO()
    picture.save(png, "png", pnginfo=info, compress_level=4)
    data = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": text}
    return data, {"image/png": {"alt": alt, "width": width}}


def show_figure(figure: Figure, *, stand_in: bool) -> None:
    """Display a figure as a picture, with its fingerprint."""
    if stand_in:
        mark_as_stand_in(figure)
    text = fingerprint(figure)
    titles = [figure.get_suptitle(), *(axes.get_title("left") for axes in figure.axes)]
    width = round(figure.bbox.width)
    alt = ". ".join(filter(None, titles))
    data, metadata = picture_output(_whole_picture(figure), text, alt, width)
    display(data, metadata=metadata, raw=True)


def _whole_picture(figure: Figure) -> Image.Image:
    """The figure, widened to take in a legend or words that lie beyond its edge."""
    dpi, canvas = figure.dpi, figure.canvas
    if not isinstance(canvas, FigureCanvasAgg):
        canvas = FigureCanvasAgg(figure)
    figure.set_dpi(dpi * _SHARPNESS)
    try:
        canvas.draw()  # One pass of the renderer, where `savefig` makes two.
        drawn, frame = figure.get_tightbbox(), figure.bbox_inches.padded(_MARGIN)
        if frame.count_contains(drawn.corners()) == 4:
            return rendered_picture(canvas)
        png = io.BytesIO()
        figure.savefig(png, dpi=figure.dpi, bbox_inches="tight", pad_inches=_MARGIN)
        return Image.open(png).convert("RGB")
    finally:
        figure.set_dpi(dpi)
