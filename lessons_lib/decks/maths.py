"""TeX as SVG that needs no font or script, and sits on the baseline of the text around it."""

import logging
from html import escape
from xml.etree.ElementTree import tostring

from lessons_lib.decks.cache import fingerprint, remembered

# The formula's font looks small beside a sans serif of the same size, so draw it a tenth larger.
_FONT_SIZE, _UNITS_PER_EM = 110, 100


def typeset(tex: str, *, display: bool, where: str) -> str:
    """A formula's HTML. TeX that cannot be typeset comes back as code, with a warning."""
    depends_on = fingerprint(("decks/maths.py",), ("ziamath", "ziafont", "latex2mathml"))
    svg = remembered([depends_on, tex, display], lambda: _draw(tex, display))
    if svg is None:
        logging.getLogger(__name__).warning(
            f"{where}: the formula {tex!r} cannot be typeset, so it is shown as written."
        )
        return f"<code>{escape(tex)}</code>"
    return f'<span class="formula{" display" if display else ""}">{svg}</span>'


def _draw(tex: str, display: bool) -> str | None:
    import ziamath

    ziamath.config.svg2 = False  # Plain paths: shared glyphs vanish with the slide that has them.
    ziamath.config.precision = 1
    try:
        formula = ziamath.Latex(tex, size=_FONT_SIZE, inline=not display, color="currentColor")
        svg = formula.svgxml()
    except Exception:  # The parser's errors share no narrower class.
        return None
    if any(text.startswith("\\") and len(text) > 1 for text in formula.mathml.itertext()):
        return None  # An unknown command, which ziamath would spell out.
    box = svg.attrib["viewBox"]
    _, top, width, height = (float(number) / _UNITS_PER_EM for number in box.split())
    # Styled here, because the speaker view shows notes without the theme.
    style = f"width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
    svg.attrib = {"viewBox": box, "style": style, "role": "img", "aria-label": tex}
    return tostring(svg, encoding="unicode")
