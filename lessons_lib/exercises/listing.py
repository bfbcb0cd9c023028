"""A solution's source, as a student would type it."""

import ast
import inspect
import textwrap
from collections.abc import Callable


def listing(solve: Callable[..., object]) -> str:
    """The function's body, without its last `return` and without type annotations."""
    source = textwrap.dedent(inspect.getsource(solve))
    outer, *inner = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef))
    lines = [f"{line}\n" for line in source.splitlines()]
    for function in inner:
        for argument in ast.walk(function.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        first, *rest = _header(function, lines)
        lines[first] = (
            f"{' ' * function.col_offset}def {function.name}({ast.unparse(function.args)}):\n"
        )
        for number in rest:
            lines[number] = ""
    for node in ast.walk(outer):
        if isinstance(node, ast.AnnAssign):
            annotation = f": {ast.unparse(node.annotation)}"
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(annotation, "", 1)
    body = lines[_header(outer, lines).stop : outer.body[-1].lineno - 1]
    return textwrap.dedent("".join(body)).strip()


def _header(function: ast.FunctionDef, lines: list[str]) -> range:
    """The positions of the lines from `def` to its colon."""
    first = function.lineno - 1
    code = [line.partition("#")[0].rstrip() for line in lines]
    last = next(n for n in range(first, len(lines)) if code[n].endswith(":"))
    return range(first, last + 1)
