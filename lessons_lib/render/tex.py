"""TeX as MathML. What JupyterLab's MathJax knows and latex2mathml does not is rewritten first."""

import re
from collections import Counter
from html import unescape
from unicodedata import normalize
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from lessons_lib.render.macros import TOKEN

# Each becomes an array with these columns.
_COLUMNS = {
    **dict.fromkeys(("align", "aligned", "alignat", "alignedat", "flalign", "split"), "rl" * 6),
    **dict.fromkeys(("gather", "gathered", "multline"), "c"),
    "eqnarray": "rcl",
}
_SWITCH = re.compile(r"\\(color|\w+style|rm|bf|it|cal|sf|tt|[lL]arge|small)")
# Patterns that the converter reads wrongly, and what it reads rightly.
_REWRITTEN = {
    r"(?<!\\)%.*": "",
    r"(?<=\\\\)\[[\d.-]+[a-z]{2}\]|\\(begin|end)\{(equation|displaymath)\*?\}": "",
    r"\\m?(kern|skip)\s*[\d.-]+[a-z]{2}": r"\\,",
    r"\\math(bb|bbm|ds)\s*(1|\{1\})": "𝟙",
    r"\\not\s*=": r"\\neq ",
    r"\\(math(?:bb|bf|cal|rm)|boldsymbol)\s*(\w|\\[a-zA-Z]+)": r"\\\1{\2}",
    r"\\operatorname\*?\s*\{(\w+)\s*\\[,;! ]\s*(\w+)\}": r"\\operatorname{\1\2}",
    r"\\operatorname\*": r"\\operatorname",
}


def to_mathml(tex: str, *, display: bool) -> Element:
    """A formula, free of macros, as a `math` element. Raises rather than lose a symbol."""
    tex = _simplified(tex)
    if (tokens := TOKEN.findall(tex)).count("{") != tokens.count("}"):
        raise ValueError("The braces do not match.")
    math = convert_to_element(tex, display="block" if display else "inline")
    del math.attrib["xmlns"]
    for element in math.iter():
        _mend(element)
    _check_nothing_is_lost(tex, math)
    return math


def _simplified(tex: str) -> str:
    for pattern, replacement in _REWRITTEN.items():
        tex = re.sub(pattern, replacement, tex)
    # An environment takes a subscript only as a group.
    tex = re.sub(r"\\begin\{(\w+)\*?\}(?:(?<=at\})\{\d+\}|(?<=at\*\})\{\d+\})?", _opening, tex)
    tex = re.sub(r"(?:\\\\\s*)?\\end\{(\w+)\*?\}", _closing, tex).strip()
    tex = tex.removesuffix("\\\\")
    if "\\\\" in tex and "\\begin" not in tex and "\\substack" not in tex:
        tex = rf"\begin{{array}}{{c}}{tex}\end{{array}}"
    # In words, `$` switches back to maths.
    tex = re.sub(
        r"\\text\{([^{}]*\$[^{}]*)\}",
        lambda words: r"\text{" + re.sub(r"(?<!\\)\$(.*?)\$", r"}\1\\text{", words[1]) + "}",
        tex,
    )
    return _with_switches_ended(tex.replace(r"\text{}", "{}"))


def _with_switches_ended(tex: str) -> str:
    """Put braces round all that a switch such as `\\color` governs, which ends with its cell."""
    written, open_switches = [], [0]  # How many, at each depth
    for token in TOKEN.findall(tex):
        if token in ("}", "&", "\\\\", r"\end", r"\right"):
            written.append("}" * open_switches.pop())
            if token in ("&", "\\\\") or not open_switches:
                open_switches.append(0)
        elif token in ("{", r"\begin", r"\left"):
            open_switches.append(0)
        elif _SWITCH.fullmatch(token):
            written.append("{")
            open_switches[-1] += 1
        written.append(token)
    return "".join(written) + "}" * open_switches[-1]


def _opening(match: re.Match[str]) -> str:
    if columns := _COLUMNS.get(match[1]):
        return rf"{{\displaystyle\begin{{array}}{{{columns}}}"
    return rf"{{\begin{{{'cases' if match[1] == 'dcases' else match[1]}}}"


def _closing(match: re.Match[str]) -> str:
    name = "array" if match[1] in _COLUMNS else "cases" if match[1] == "dcases" else match[1]
    return rf"\end{{{name}}}}}"


def _mend(element: Element) -> None:
    if element.tag in ("mi", "mn", "mo", "mtext") and len(element):
        element.tag = "mrow"  # Or what it holds would not be drawn.
    if not element.text:
        return
    text = unescape(element.text) if element.text.startswith("&#") else element.text
    if element.tag == "mtext":
        text = re.sub(r"\\([_%#$&{}\s])", r"\1", unescape(text))
    if text.startswith("\\") and len(text) > 1:
        raise ValueError(f"{text} is unknown.")
    if element.tag == "mi" and text in ("~", "∼", "±", "∓"):  # They need an operator's spaces.
        element.tag, text = "mo", text.replace("~", "∼")
    element.text = text


def _check_nothing_is_lost(tex: str, math: Element) -> None:
    settings = r"\\begin\{array\}\s*\{[^}]*\}|\\(begin|end|color)\s*\{[^}]*\}"
    written = re.findall(r"[A-Za-z0-9+=<>−-]", re.sub(rf"{settings}|\\[a-zA-Z]+|\\.", "", tex))
    shown = normalize("NFKC", "".join(math.itertext())).replace("−", "-")
    if lost := Counter("".join(written).replace("−", "-")) - Counter(shown):
        raise ValueError(f"{''.join(lost)} would be lost.")
