"""A figure as a few lines of text, which change whenever the picture does.

nbval ignores pictures, since their pixels differ between machines. It does compare this text.
"""

import hashlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection, QuadMesh
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.spines import Spine
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

# Positions are kept to this many steps across a panel, which is finer than a pixel.
_STEPS = 4000
# Rounding here, not at one half, keeps round numbers and noise around zero off every boundary.
_BOUNDARY = 1 / math.pi
_STYLES = (
    "alpha", "zorder", "linewidth", "linestyle", "drawstyle", "marker", "markersize", "hatch",
    "fontsize", "fontweight", "rotation", "horizontalalignment", "verticalalignment",
)  # fmt: skip
_COLOURS = ("color", "facecolor", "edgecolor", "markerfacecolor", "markeredgecolor")


def fingerprint(figure: Figure) -> str:
    """The figure's words and limits, then a digest of everything drawn. Call before drawing."""
    lines = _words(figure)
    marks: list[object] = [figure.get_size_inches().tolist()]
    for axes in figure.axes:
        lines += _words(axes)
        lines.append(f"limits: {_limits(*axes.get_xlim())}; {_limits(*axes.get_ylim())}")
        marks += [axes.axison, _rounded(axes.get_position().bounds)]
    marks += _marks(figure, figure.transFigure)
    digest = hashlib.sha256(repr([lines, marks]).encode()).hexdigest()[:12]
    return "\n".join([f"Figure {digest}", *(f"  {line}" for line in lines)])


def _words(panel: Figure | Axes) -> list[str]:
    children = panel.get_children()
    words = [child.get_text() for child in children if isinstance(child, Text)]
    if isinstance(panel, Axes):
        words += [panel.get_xlabel(), panel.get_ylabel()]
    for legend in (child for child in children if isinstance(child, Legend)):
        words += [text.get_text() for text in legend.get_texts()]
    return [" ".join(word.split()) for word in words if word]


def _limits(low: float, high: float) -> str:
    step = 10 ** math.floor(math.log10(abs(high - low)) + _BOUNDARY) / 1000
    return " to ".join(f"{math.floor(end / step + _BOUNDARY) * step:.8g}" for end in (low, high))


def _rounded(values: ArrayLike) -> bytes:
    # arcsinh leaves the panel as it is, and blunts the rounding noise of points far outside it.
    steps = np.floor(np.arcsinh(np.asarray(values, float)) * _STEPS + _BOUNDARY)
    return np.where(np.isfinite(steps), steps, -1e8).astype("<i4").tobytes()


def _marks(artist: Artist, panel: Transform) -> Iterator[object]:
    """What one artist draws, with positions as fractions of its panel."""

    def placed(points: ArrayLike, transform: Transform) -> bytes:
        return _rounded((transform - panel).transform(np.reshape(points, (-1, 2))))

    if not artist.get_visible():
        return
    match artist:
        case Figure() | Axes():
            inner = artist.transAxes if isinstance(artist, Axes) else panel
            for child in artist.get_children():
                yield from _marks(child, inner)
            return
        case Axis():
            yield artist.get_scale(), artist.label.get_text(), _style(artist.label)
            yield [(label.get_text(), _style(label)) for label in artist.get_ticklabels()]
            yield [_style(line) for line in artist.get_gridlines()[:1] if line.get_visible()]
        case Legend():
            yield [text.get_text() for text in (artist.get_title(), *artist.get_texts())]
            # Colours are enough to tell which artist each entry stands for.
            yield [_style(handle)[1] for handle in artist.legend_handles if handle]
            yield vars(artist).get("_loc_real")
        case Spine():
            yield artist.spine_type
        case Text():
            if not artist.get_text():
                return
            yield artist.get_text()
            if isinstance(artist, Annotation):
                x, y = artist.xy
                yield _rounded([artist.convert_xunits(x), artist.convert_yunits(y)])
                yield _rounded(artist.get_unitless_position())
                yield artist.arrow_patch and _style(artist.arrow_patch)
            else:
                yield placed(artist.get_unitless_position(), artist.get_transform())
        case Line2D():
            yield placed(artist.get_xydata(), artist.get_transform())
        case Patch():
            yield placed(artist.get_path().vertices, artist.get_transform())
        case QuadMesh():  # Its corners all at once, since it may have a million cells.
            artist.update_scalarmappable()
            yield placed(artist.get_coordinates(), artist.get_transform())
        case Collection():
            artist.update_scalarmappable()
            if hasattr(artist, "get_sizes") and len(artist.get_sizes()):
                yield placed(artist.get_offsets(), artist.get_offset_transform())
                yield (
                    _rounded(artist.get_sizes()),
                    [_rounded(p.vertices) for p in artist.get_paths()],
                )
            else:
                yield [placed(p.vertices, artist.get_transform()) for p in artist.get_paths()]
        case AxesImage():
            yield _rounded(artist.get_extent())
            yield _rounded(artist.to_rgba(np.ma.asarray(artist.get_array())))
    yield _style(artist)


def _style(artist: Artist) -> list[object]:
    def read(names: tuple[str, ...]) -> list[Any]:
        return [
            getattr(artist, f"get_{name}")() for name in names if hasattr(artist, f"get_{name}")
        ]

    return [_plain(read(_STYLES)), [_rounded(to_rgba_array(colour)) for colour in read(_COLOURS)]]


def _plain(value: object) -> object:
    """The value without NumPy's types, whose text differs between releases."""
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    return f"{value:.4g}" if isinstance(value, int | float | np.number) else str(value)
