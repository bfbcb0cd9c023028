"""A formula as SVG that needs no font or script, with MathML beside it for screen readers."""

from copy import deepcopy
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from lessons_lib.render.breaking import NEW_LINE, pieces
from lessons_lib.render.tex import to_mathml

# The formula's font looks small beside a sans serif of the same size, so draw it a tenth larger.
_FONT_SIZE, _UNITS_PER_EM = 110, 100
# In ems: a line at full size, and the most that a slide holds in its smallest type.
_LINE, _WIDEST, _TALLEST = 32, 54, 16
_BREAKS_BEFORE = set("=+−≤≥<>≈⇒")
# The accents that the font can place: over one letter, and over several.
_ACCENTS = {"^": "ˆ\u0302", "~": "\u0303\u0303"}


class _Picture(NamedTuple):
    svg: str
    width: float
    height: float


def formula_html(tex: str, *, display: bool) -> str:
    """The HTML for TeX whose macros have been written out."""
    if not tex.strip():  # It only defined macros.
        return ""
    math = to_mathml(tex, display=display)
    try:
        pictures = _pictures(deepcopy(math))
    except Exception:  # The browser then draws the MathML, in a font of its own.
        pictures = ""
    return (
        f'<span class="formula{" display" * display}" data-tex="{escape(tex.strip())}">'
        f"{pictures}{tostring(math, encoding='unicode')}</span>"
    )


def _pictures(math: Element) -> str:
    """One picture, or for a large formula one of each term, so that its line can break."""
    for element in math.iter():
        _for_the_font(element)
    whole = _drawn(math, list(math))
    if whole.width <= _LINE and whole.height <= _TALLEST:
        return whole.svg

    def fits(element: Element) -> bool:
        picture = _drawn(math, [element])
        return picture.width <= _WIDEST and picture.height <= _TALLEST

    def term_svg(term: list[Element]) -> str:
        """A term with no operator to break at is halved until it fits."""
        picture, half = _drawn(math, term), len(term) // 2
        if picture.width <= _LINE or not half:
            return picture.svg
        return f"{term_svg(term[:half])}<wbr>{term_svg(term[half:])}"

    elements = list(math)
    while len(elements) == 1 and elements[0].tag == "mrow":
        elements = list(elements[0])
    lines: list[list[list[Element]]] = [[[]]]
    for piece in (piece for element in elements for piece in pieces(element, fits)):
        if piece.tag == NEW_LINE:
            lines.append([[]])
            continue
        if piece.text in _BREAKS_BEFORE and lines[-1][-1]:
            lines[-1].append([Element("mspace", width="0.22em")])
            piece.set("form", "infix")
        lines[-1][-1].append(piece)
    return "<br>".join("<wbr>".join(map(term_svg, terms)) for terms in lines)


def _for_the_font(element: Element) -> None:
    if element.tag == "mover" and len(element) == 2:
        base, accent = element
        if accent.text in _ACCENTS:
            accent.text = _ACCENTS[accent.text][len("".join(base.itertext())) > 1]
    elif element.tag == "mfrac":
        for part in element:
            part.attrib.setdefault("displaystyle", "false")
    elif element.tag == "mtable":
        sides = [cell.get("columnalign") for cell in element.iter("mtd")]
        aligned = sides[:2] == ["right", "left"]
        element.attrib |= {"rowspacing": "0.45em", "columnspacing": "0em" if aligned else "0.8em"}
    elif element.text in ("↑", "↓", "⟨", "⟩", "/"):
        element.attrib.setdefault("stretchy", "false")


def _drawn(whole: Element, elements: list[Element]) -> _Picture:
    """Some of a formula's elements, as SVG that sits on the baseline of the text around it."""
    from ziamath.config import config
    from ziamath.zmath import Math

    config.svg2 = False  # Plain paths: shared glyphs vanish with the slide that has them.
    config.precision = 1
    math = Element("math", whole.attrib, mathcolor="currentColor")
    math.extend(elements)
    formula = Math(tostring(math, encoding="unicode"), size=_FONT_SIZE)
    svg, signs = formula.svgxml(), _signs(math)
    if not all(map(formula.font.glyphindex, signs)) or len(svg.findall(".//path")) < len(signs):
        raise ValueError("A character was not drawn.")
    box = svg.attrib["viewBox"]
    _, top, width, height = (float(number) / _UNITS_PER_EM for number in box.split())
    style = f"--ems:{width:.3f};width:{width:.3f}em;vertical-align:{-top - height:.3f}em"
    svg.attrib = {"viewBox": box, "style": style, "aria-hidden": "true"}
    return _Picture(tostring(svg, encoding="unicode"), width, height)


def _signs(element: Element) -> str:
    """The characters that should be seen."""
    if element.tag == "mphantom":
        return ""
    own = "".join(sign for sign in element.text or "" if sign.isprintable() and sign not in " ′")
    return own + "".join(map(_signs, element))
