"""Hiding formulas from Markdown, which would take their `-`, `=`, `_` and `*` for its own."""

import re
from html import escape

from lessons_lib.render.cache import cached, library_digest
from lessons_lib.render.context import Context
from lessons_lib.render.macros import expand

# A hidden formula is its source in hexadecimal, between two characters for private use.
_HIDDEN = re.compile("\ue000((?:[0-9a-f]{2})+)\ue001")
# As in JupyterLab, no formula runs past a blank line.
_BLANK_LINE = r"\n[ \t>]*\n"
_INSIDE = rf"(?:(?!{_BLANK_LINE})(?:\\[\s\S]|[^\\$`]))"
# Where Markdown shows its source, or needs it whole.
VERBATIM = rf"""
    ^[ \t>]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}})[\s\S]*?(?:^[ \t>]*(?P=fence)|\Z)
  | (?<!`)(?P<ticks>`+)(?!`)(?:(?!{_BLANK_LINE})[\s\S])+?(?<!`)(?P=ticks)(?!`)
  | <(?P<element>code|pre|script|style)\b[\s\S]*?</(?P=element)> | <!--[\s\S]*?-->
"""
_NEXT = re.compile(
    rf"""{VERBATIM}
  | <\w+(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|[^\s>]+))+\s*/?> | \]\([^\s)]*
  | (?P<formula>
        \$\$(?:(?!{_BLANK_LINE}|\$\$)[\s\S])+\$\$ | ^\$\$[ \t]*\n(?:(?!\$\$)[\s\S])+\$\$
      | \$(?:\\text\{{[^{{}}]*\}}|{_INSIDE})++\$
      | \\\\\((?:(?!{_BLANK_LINE})[\s\S])+?\\\\\) | \\\\\[(?:(?!{_BLANK_LINE})[\s\S])+?\\\\\]
    )
  | \\begin\{{(?P<environment>[a-zA-Z]+\*?)\}} | \\[\s\S]
    """,
    re.VERBOSE | re.MULTILINE,
)
_BRACKETED = re.compile(r"\\\([^\ue000]{1,2000}?\\\)|\\\[[^\ue000]{1,2000}?\\\]")
# "$5 or $6", and "$5 for each $x$".
_PROSE = r"(?:[^$\\^_=]|\\\$)*"
_PRICE = re.compile(rf"\$\d(?:{_PROSE}\$\d|(?={_PROSE}\b[a-zA-Z]{{2}}){_PROSE}\s\$)")


def hide(text: str) -> str:
    """The text with each formula as one word that means nothing to Markdown or HTML."""
    pieces, done, at = [], 0, 0
    while found := _NEXT.search(text, at):
        start, at = found.span()
        if found["environment"]:
            if not (end := _end_of(found["environment"], text, start)):
                continue
            at = end
        elif not found["formula"]:
            continue
        elif _PRICE.match(text, start):
            at = start + 1
            continue
        source = text[start:at]
        if text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">"):
            source = re.sub(r"\n[ \t]*>", "\n", source)  # Its lines are those of a quotation.
        pieces += [text[done:start], _hidden(source)]
        done = at
    return "".join([*pieces, text[done:]])


def restore(text: str) -> str:
    """The text with its hidden formulas as they were written."""
    return _HIDDEN.sub(_source, text)


def show(html: str, context: Context) -> str:
    """The HTML with its hidden formulas typeset."""

    def formula(hidden: re.Match[str]) -> str:
        source = _source(hidden)
        edge = next((len(e) for e in ("$$", "$", "\\\\(", "\\\\[") if source.startswith(e)), 0)
        tex = source[edge : len(source) - edge]
        tex = tex.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        inline = edge == 1 or source.startswith("\\\\(")
        return _typeset(tex.strip(), context, display=not inline)

    # In HTML, which Markdown leaves alone, a bracket needs only one backslash.
    html = _BRACKETED.sub(lambda found: _hidden(f"\\{found[0][:-1]}\\{found[0][-1]}"), html)
    return _HIDDEN.sub(formula, html)


def _typeset(tex: str, context: Context, *, display: bool) -> str:
    """A formula's HTML. TeX that cannot be typeset comes back as code, and is reported."""

    def draw() -> str:
        from lessons_lib.render.maths import formula_html

        return formula_html(plain, display=display)

    drawn_by = library_digest(
        ("render/maths.py", "render/tex.py", "render/breaking.py"),
        ("ziamath", "ziafont", "latex2mathml"),
    )
    try:
        plain = expand(tex, context.macros)
        return cached([drawn_by, plain, display], draw)
    except Exception:  # The parsers' errors share no narrower class.
        opening = " ".join(tex.split())[:200]
        context.warn(f"the formula {opening} cannot be typeset, so it is shown as written.")
        return f'<code class="notice" title="This cannot be typeset">{escape(tex)}</code>'


def _hidden(source: str) -> str:
    return f"\ue000{source.encode(errors='replace').hex()}\ue001"


def _source(hidden: re.Match[str]) -> str:
    return bytes.fromhex(hidden[1]).decode(errors="replace")


def _end_of(environment: str, text: str, start: int) -> int | None:
    depth = 0
    for edge in re.compile(rf"\\(begin|end)\{{{re.escape(environment)}\}}").finditer(text, start):
        depth += 1 if edge[1] == "begin" else -1
        if depth == 0:
            return edge.end()
    return None
