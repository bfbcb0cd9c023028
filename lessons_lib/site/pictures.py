"""What a page shows from files of their own: pictures, small and of known size, and frames."""

import hashlib
import mimetypes
import re
from io import BytesIO

from lessons_lib.course import Course
from lessons_lib.render.frames import light_explorer_html
from lessons_lib.render.practice import practice_key
from lessons_lib.site.pieces import Pieces

_THUMBNAIL = (560, 560)
# Python does not know these on every system.
_SUFFIXES = {"image/webp": ".webp", "font/ttf": ".ttf", "text/javascript": ".js"}


class Pictures:
    """Keeps the pictures of one page. `home` leads from that page to the top of the site."""

    def __init__(self, pieces: Pieces, home: str = "") -> None:
        self._pieces, self._home = pieces, home
        self._sizes: dict[str, str] = {}

    def store(self, kind: str, content: bytes) -> str:
        """The `Store` for a page of the site. A PNG becomes a WebP with the same pixels."""

        def convert() -> tuple[str, str]:
            if kind == "image/png" and (smaller := _webp(content)):
                return self._pieces.asset(".webp", smaller[0]), smaller[1]
            suffix = _SUFFIXES.get(kind) or mimetypes.guess_extension(kind) or ""
            return self._pieces.asset(suffix, content), ""

        address, size = self._pieces.piece(hashlib.sha256(content).hexdigest(), kind, convert)
        self._sizes[address] = size
        return self._home + address

    def explorer(self, course: Course, name: str) -> str:
        """An explorer's HTML."""
        return self._pieces.piece(
            f"explorer {self._home}{name}",
            practice_key(course, name),
            lambda: self.with_sizes(light_explorer_html(course, name, self.store)),
        )

    def with_sizes(self, html: str) -> str:
        """The HTML with each figure's size, so that the text does not jump as they load."""
        return re.sub(
            r'(?<=<div class="figure"><img )src="([^"]*)"',
            lambda source: source[0] + self._sizes.get(source[1], ""),
            html,
        )

    def thumbnail(self, address: str) -> str:
        """The address of a small copy of a stored picture, or "" if there can be none."""

        def shrink() -> str:
            small = _webp(self._pieces.content(address), _THUMBNAIL)
            return self._pieces.asset(".webp", small[0]) if small else ""

        return self._pieces.piece(f"small {address}", None, shrink)


def _webp(content: bytes, within: tuple[int, int] | None = None) -> tuple[bytes, str] | None:
    """The picture as WebP, and its size as attributes. None for one that is best left alone."""
    from PIL import Image

    try:
        picture, file = Image.open(BytesIO(content)).convert("RGBA"), BytesIO()
        if within:
            picture.thumbnail(within, Image.Resampling.LANCZOS)
        picture.save(file, "WEBP", lossless=not within, quality=85 if within else 10, method=2)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return file.getvalue(), f' width="{picture.width}" height="{picture.height}"'
