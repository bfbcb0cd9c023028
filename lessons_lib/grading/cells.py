"""What can be told from the source of a hand-out's cell, without running it."""

import ast
import re
import warnings

from lessons_lib.notebook_file import Cell

_ANSWER = re.compile(
    r"""^[^#\n]{0,200}?\bhomework\.(record|choose|write)\(\s*["']([\w-]+)["']""", re.MULTILINE
)
_MOST_PARSED = 100_000


def items_in(cell: Cell) -> dict[str, str]:
    """The items that a cell answers, each with its method: record, choose or write."""
    return items_in_code(cell["source"]) if cell["cell_type"] == "code" else {}


def items_in_code(source: str) -> dict[str, str]:
    """What `items_in` gives for a code cell with this source."""
    return {item: method for method, item in _ANSWER.findall(source)}


def stub_and_call(source: str) -> tuple[str, str]:
    """An answer cell in two parts: the student's code, and the statement that records it."""
    *_, call = _ANSWER.finditer(source)
    return source[: call.start()].rstrip(), source[call.start() :]


def statements(source: str) -> list[ast.stmt]:
    """The cell's statements, or none if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body if len(source) <= _MOST_PARSED else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def names_in(source: str) -> set[str]:
    """The variables that this code sets or uses, and the functions that it defines."""
    nodes = [node for statement in statements(source) for node in ast.walk(statement)]
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return defined | {node.id for node in nodes if isinstance(node, ast.Name)}


def assigned(source: str, variable: str) -> str | None:
    """The text or number that the cell last gives a variable, if it is typed out there."""
    values = [
        node.value
        for node in statements(source if variable in source else "")
        if isinstance(node, ast.Assign) and [variable] == [_name(name) for name in node.targets]
    ]
    return _constant(values[-1]) if values else None


def typed_answer(source: str, item: str) -> str | None:
    """The choice or the words that the cell gives for an item, if they are typed out there."""
    for node in reversed(statements(source)):
        match node:
            case ast.Expr(ast.Call(args=[ast.Constant(name), answer])) if name == item:
                variable = _name(answer)
                return assigned(source, variable) if variable else _constant(answer)
    return None


def _name(node: ast.expr) -> str | None:
    return node.id if isinstance(node, ast.Name) else None


def _constant(node: ast.expr) -> str | None:
    match node:
        case ast.Constant(str(value)):
            return value
        case ast.Constant(int(number)) if number < 10**30:
            return str(number)
    return None
