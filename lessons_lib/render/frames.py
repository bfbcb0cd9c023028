"""An explorer without a kernel: a picture for each position on a coarser grid of its controls."""

import json
from base64 import b64decode
from html import escape
from pathlib import Path
from typing import Any

from lessons_lib.course import Course
from lessons_lib.errors import LessonsError
from lessons_lib.render.cache import cached, is_kept, library_digest
from lessons_lib.render.context import Store, embedded
from lessons_lib.render.outputs import figure_html
from lessons_lib.render.practice import practice_key

_PNG = embedded("image/png", b"")  # The frames are in base 64 already.


def explorer_html(course: Course, name: str) -> str:
    """The explorer's first picture, its sliders, and the frames that `explorer_script` shows."""
    drawn = explorer_data(course, name)
    frames = _frames_json(drawn).replace("<", "\\u003c")
    return _html(drawn, _PNG + drawn["first"], f'<script type="application/json">{frames}</script>')


def light_explorer_html(course: Course, name: str, store: Store) -> str:
    """The same, with the frames in a file that is fetched when a slider is first used."""
    drawn = explorer_data(course, name)
    # A script, since a page on a memory stick may fetch no other kind of data.
    script = f"document.currentScript.deliver({_frames_json(drawn)});"
    address = store("text/javascript", script.encode())
    caption = f'<p class="caption" role="status" data-frames="{address}"></p>'
    return _html(drawn, store("image/png", b64decode(drawn["first"])), caption)


def _frames_json(drawn: dict[str, Any]) -> str:
    return json.dumps([[_PNG + png, caption] for png, caption in drawn["frames"]])


def _html(drawn: dict[str, Any], first: str, frames: str) -> str:
    sliders = "".join(
        f"<label><span>{escape(control['label'])}</span>"
        f'<input type="range" min="0" max="{len(control["texts"]) - 1}" value="{control["start"]}"'
        f' data-keep="{control["keep"]}"'
        f' autocomplete="off" data-texts="{escape(json.dumps(control["texts"]))}">'
        f"<output>{escape(control['texts'][control['start']])}</output></label>"
        for control in drawn["controls"]
    )
    figure = figure_html(first, drawn["alt"])
    return f'<div class="explorer">{figure}<div class="sliders">{sliders}</div>{frames}</div>'


def explorer_data(course: Course, name: str) -> dict[str, Any]:
    """What `drawing.draw_frames` gives, from the cache while nothing behind it has changed."""

    def draw() -> dict[str, Any]:
        from lessons_lib.practice.catalog import find_scene
        from lessons_lib.render.drawing import draw_frames

        scene = find_scene(course, name)
        try:
            return draw_frames(scene, name)
        except LessonsError:
            raise
        except Exception as error:  # It is an author's code that draws.
            raise LessonsError(
                f"The explorer {name!r} cannot be drawn. {type(error).__name__}: {error}\n"
                "Mend it in its practice module. In the notebook, it shows where it fails."
            ) from error

    return cached(_key(course, name), draw)


def is_drawn(course: Course, name: str) -> bool:
    """Whether the explorer's frames are in the cache."""
    return is_kept(_key(course, name))


def _key(course: Course, name: str) -> list[object]:
    return [practice_key(course, name), library_digest(("render/drawing.py",), ())]


def explorer_script() -> str:
    """JavaScript that makes every explorer on a page follow its sliders. It goes after them."""
    return (Path(__file__).parent / "explorer.js").read_text("utf-8")
