"""Images, formulas and explorers as pictures that PowerPoint can hold."""

import json
from base64 import b64decode
from collections.abc import Iterator
from io import BytesIO
from itertools import zip_longest

from bs4 import Tag
from PIL import Image
from resvg_py import svg_to_bytes

from lessons_lib.decks.powerpoint.blocks import Picture
from lessons_lib.render.fonts import SANS, font_file

_MOST_FRAMES = 4
_UNITS_PER_EM, _WIDEST_LINE = 100, 3000
_PIXELS_PER_EM = 30


def picture_of(kind: str, content: bytes, alt: str) -> Picture:
    """A picture whose width is what it would be on an HTML slide. Raises if it is unreadable."""
    zoom = 1
    if "svg" in kind:
        zoom, fonts = 3, [str(font_file(SANS))]
        content = svg_to_bytes(content.decode(), zoom=zoom, dpi=96, font_files=fonts)
    image = Image.open(BytesIO(content))
    if image.format not in ("PNG", "JPEG", "GIF"):
        content = _png(image.convert("RGBA"))
    return Picture(content, alt, image.width / image.height, image.width / zoom / _PIXELS_PER_EM)


def decoded(address: object) -> tuple[str, bytes]:
    """The type and the content of a `data:` address."""
    kind, _, content = str(address).partition(",")
    return kind, b64decode(content)


def formula_pictures(formula: Tag, alt: str) -> Iterator[Picture]:
    """One picture for each line of a displayed formula, on white so that any template suits."""
    lines: list[list[Tag]] = [[]]
    for svg in formula("svg"):
        is_full = sum(_box(term)[2] for term in [*lines[-1], svg]) > _WIDEST_LINE
        if lines[-1] and (is_full or svg.find_previous_sibling("br")):
            lines.append([])
        lines[-1].append(svg)
    for line in lines:
        boxes, drawn, width = list(map(_box, line)), "", 10.0
        for svg, (left, _, its_width, _) in zip(line, boxes, strict=True):
            drawn += f'<g transform="translate({width - left})">{svg.decode_contents()}</g>'
            width += its_width
        top = min(box[1] for box in boxes) - 10
        width, height = width + 10, max(box[1] + box[3] for box in boxes) + 10 - top
        whole = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {top} {width} {height}">'
        png = svg_to_bytes(f"{whole}{drawn}</svg>", background="white", skip_system_fonts=True)
        yield Picture(png, alt, width / height, width / _UNITS_PER_EM)


def telling_frames(explorer: Tag) -> Iterator[tuple[str, Picture]]:
    """An explorer's start, and a few frames with one control moved, each with its settings."""
    sliders, image = explorer("input"), explorer("img")[0]
    texts = [json.loads(str(slider["data-texts"])) for slider in sliders]
    start = [int(str(slider["value"])) for slider in sliders]

    def moves_of(n: int) -> list[tuple[int, ...]]:
        """One control at the furthest value that its author keeps, and then at each end."""
        keep, ends = (
            sorted(places, key=lambda at: -abs(at - start[n]))
            for places in (json.loads(str(sliders[n]["data-keep"])), (0, len(texts[n]) - 1))
        )
        return [(*start[:n], at, *start[n + 1 :]) for at in keep[:1] + ends]

    moves = map(moves_of, range(len(sliders)))
    in_turn = [move for round_ in zip_longest(*moves) for move in round_ if move]
    frames = json.loads(explorer("script")[0].string or "")
    first = Image.open(BytesIO(decoded(image["src"])[1])).convert("RGBA")
    labels = [label.get_text() for label in explorer.select("label > span")]
    _, *moved = list(dict.fromkeys([tuple(start), *in_turn]))[:_MOST_FRAMES]
    for positions in [tuple(start), *sorted(moved)]:
        index = 0
        for at, values in zip(positions, texts, strict=True):
            index = index * len(values) + at
        address, caption = frames[index]
        changes = Image.open(BytesIO(decoded(address)[1])).convert("RGBA")
        shown = zip(labels, texts, positions, strict=True)
        settings = "  ·  ".join(f"{label}: {values[at]}" for label, values, at in shown)
        png = _png(Image.alpha_composite(first, changes).convert("RGB"))
        yield settings, Picture(png, f"{image['alt']} {caption}", first.width / first.height)


def _box(svg: Tag) -> list[float]:
    return [float(number) for number in str(svg["viewbox"]).split()]


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
