"""The fonts that a page carries, so that it is laid out alike on every machine."""

from importlib.util import find_spec
from pathlib import Path

from lessons_lib.errors import LessonsError
from lessons_lib.render.context import Store

SANS, ITALIC, MONO = "sans", "italic", "mono"
# Each face's package, file and CSS. Arimo has the widths of Arial.
_FACES = {
    SANS: ("fontpkg_arimo", "files/Arimo[wght].ttf", '"Lessons Sans";font-weight:400 700'),
    ITALIC: (
        "fontpkg_arimo",
        "files/Arimo-Italic[wght].ttf",
        '"Lessons Sans";font-weight:400 700;font-style:italic',
    ),
    MONO: ("matplotlib", "mpl-data/fonts/ttf/DejaVuSansMono.ttf", '"Lessons Mono"'),
}
_LICENCES = (("fontpkg_arimo", "LICENSE"), ("matplotlib", "mpl-data/fonts/ttf/LICENSE_DEJAVU"))


def font_css(store: Store) -> str:
    """CSS that declares "Lessons Sans" and "Lessons Mono", after their licences in a comment."""
    licences = "\n".join(_in_package(*place).read_text("utf-8") for place in _LICENCES)
    rules = [f"/* The fonts are Arimo and DejaVu Sans Mono.\n\n{licences}*/"]
    for face, (_, _, css) in _FACES.items():
        address = store("font/ttf", font_file(face).read_bytes())
        rules.append(f'@font-face{{font-family:{css};src:url("{address}")}}')
    return "\n".join(rules)


def font_file(face: str) -> Path:
    """Where the file of `SANS`, `ITALIC` or `MONO` is."""
    return _in_package(*_FACES[face][:2])


def _in_package(package: str, name: str) -> Path:
    found = find_spec(package)  # Not imported, which would take half a second.
    if found is None or found.origin is None:
        raise LessonsError(f"A font is missing. Install it with: pip install {package}")
    return Path(found.origin).parent / name
