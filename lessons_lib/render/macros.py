"""TeX's macros, written out: an author's own, and those that only MathJax knows."""

import re

# For each command, its number of arguments, its first one's default, and its body.
Macros = dict[str, tuple[int, str | None, str]]

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_DEFINES = re.compile(
    r"""\\(?:(?:re)?newcommand|providecommand|def|let|(?P<operator>DeclareMathOperator))\*?\s*
    \{?\s*(?P<name>\\[a-zA-Z]+)\s*[}=]?\s*
    (?:\[(?P<count>\d)\](?:\[(?P<default>[^]]*)\])?|(?:\#(?P<last>\d))+)?""",
    re.VERBOSE,
)
_SPELT_OTHERWISE: Macros = {
    **dict.fromkeys(
        (r"\nonumber", r"\notag", r"\strut", r"\mathstrut", r"\allowbreak"), (0, None, " ")
    ),
    **dict.fromkeys((r"\label", r"\require", r"\vspace", r"\vphantom"), (1, None, " ")),
    **dict.fromkeys(
        (r"\smash", r"\mathclap", r"\mathllap", r"\mathrlap", r"\mathrel", r"\mathbin"),
        (1, None, "{#1}"),
    ),
    **dict.fromkeys((r"\tag", r"\eqref"), (1, None, r"\quad\text{(#1)}")),
    **dict.fromkeys((r"\bm", r"\pmb"), (1, None, r"\boldsymbol{#1}")),
    **dict.fromkeys((r"\textnormal", r"\textup", r"\mbox", r"\hbox"), (1, None, r"\text{#1}")),
    r"\textcolor": (2, None, r"{\color{#1}{#2}}"),
    r"\colorbox": (2, None, r"\boxed{\text{#2}}"),
    r"\bbox": (2, "", r"\boxed{#2}"),
    r"\bmod": (0, None, r"\;\text{mod}\;"),
    r"\intercal": (0, None, r"\top"),
    r"\hspace": (1, None, r"\quad "),
    r"\cr": (0, None, r"\\"),
    r"\newline": (0, None, r"\\"),
}
_MOST_EXPANSIONS = 2000
_MOST_CHARACTERS = 10_000


def expand(tex: str, macros: Macros) -> str:
    """The formula with its macros written out. Those that it defines are added to `macros`."""
    at = expansions = 0
    while token := TOKEN.match(tex, at):
        if defined := _DEFINES.match(tex, at):
            body, end = _argument(tex, defined.end())
            body = rf"\operatorname{{{body}}}" if defined["operator"] else body
            count = int(defined["count"] or defined["last"] or 0)
            macros[defined["name"]] = (count, defined["default"], body)
            tex = tex[:at] + tex[end:]
        elif macro := macros.get(token[0]) or _SPELT_OTHERWISE.get(token[0]):
            tex = tex[:at] + _applied(macro, tex[token.end() :].removeprefix("*" * macro[0]))
            expansions += 1
        else:
            at = token.end()
        if expansions > _MOST_EXPANSIONS or len(tex) > _MOST_CHARACTERS:
            raise ValueError("It is too long, or a macro calls itself.")
    return tex


def _applied(macro: tuple[int, str | None, str], rest: str) -> str:
    """The macro's body with the arguments that begin `rest`, and then what follows them."""
    count, default, body = macro
    arguments, end = [], 0
    if default is not None:
        given = re.match(r"\s*\[([^]]*)\]", rest)
        arguments, end = ([given[1]], given.end()) if given else ([default], 0)
    while len(arguments) < count:
        argument, end = _argument(rest, end)
        arguments.append(argument)
    filled = re.sub(r"#(\d)", lambda number: arguments[int(number[1]) - 1], body) if count else body
    return f"{filled} {rest[end:]}"


def _argument(tex: str, start: int) -> tuple[str, int]:
    """The token or the group in braces that comes next, and where it ends."""
    depth = 0
    for token in TOKEN.finditer(tex, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0 and not token[0].isspace():
            whole = tex[start : token.end()].strip()
            return whole[1:-1] if token[0] == "}" else whole, token.end()
    raise ValueError("A brace is not closed.")
