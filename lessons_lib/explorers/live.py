"""An explorer as a widget in a notebook."""

import io
from html import escape

import ipywidgets as widgets
from PIL.Image import Image

from lessons_lib.explorers.canvas import Canvas
from lessons_lib.explorers.scene import Control, Scene
from lessons_lib.figures.live_output import show_live
from lessons_lib.figures.notebook import picture_output

_WIDTH_ON_SCREEN = 760


def show_explorer(scene: Scene) -> None:
    """Show an explorer. Where there is no kernel, a still picture shows in its place."""
    canvas = Canvas(scene)
    alt = canvas.scene.alt
    text = canvas.fingerprint()
    still = canvas.picture()
    controls = {key: control_widget(control) for key, control in canvas.scene.controls.items()}
    image = widgets.Image(value=_jpeg(still), format="jpeg", width=_WIDTH_ON_SCREEN)
    # The image widget takes no alt text, so screen readers get it from an invisible neighbour.
    described = widgets.HTML(f'<span role="img" aria-label="{escape(alt)}"></span>')

    failure = widgets.Label(layout={"display": "none"})

    # The browser holds back further moves until this returns, then sends only the latest.
    def redraw(_change: object) -> None:
        try:
            image.value = _jpeg(canvas.picture(**{key: w.value for key, w in controls.items()}))
            failure.value = ""
        except Exception as error:  # Jupyter would hide it, and leave the last picture showing.
            failure.value = f"This position cannot be drawn. {type(error).__name__}: {error}"
        failure.layout.display = None if failure.value else "none"
        image.layout.visibility = "hidden" if failure.value else None

    for control in controls.values():
        control.observe(redraw, "value")
    box = widgets.VBox([*controls.values(), failure, image, described])
    stored, metadata = picture_output(still, text, alt, _WIDTH_ON_SCREEN)
    source = f"data:image/png;base64,{stored['image/png']}"
    still_html = f'<img src="{source}" alt="{escape(alt)}" width="{_WIDTH_ON_SCREEN}">'
    show_live(box, still_html, "move this picture", stored, metadata)


def control_widget(control: Control) -> widgets.Widget:
    """The control as a labelled slider or menu."""
    kind = widgets.Dropdown if isinstance(control.start, str) else widgets.SelectionSlider
    return kind(
        options=[(control.text(value), value) for value in control.values],
        value=control.start,
        description=control.label,
        style={"description_width": "15em"},
        layout={"width": "95%", "max_width": "640px"},
    )


def _jpeg(picture: Image) -> bytes:
    # Several times quicker to encode than PNG, and at this quality it looks the same.
    encoded = io.BytesIO()
    picture.save(encoded, "jpeg", quality=92, subsampling=0)
    return encoded.getvalue()
