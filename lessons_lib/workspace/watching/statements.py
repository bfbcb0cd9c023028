"""A cell's statements, and the variables that each reads and writes."""

import ast
import dis
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from types import CodeType, FunctionType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

Variables = dict[str, Any]

_ALTERING_METHODS = {
    "add", "append", "clear", "extend", "fit", "fit_transform", "insert", "pop", "remove",
    "reverse", "set_params", "setdefault", "sort", "update",
}  # fmt: skip
_TIMING = re.compile(r"^(%%time\b.*|%time +)", re.MULTILINE)


class Statement:
    """A statement at the top level of a cell. Those that differ only in layout share a `text`."""

    def __init__(self, node: ast.stmt, first_line: str) -> None:
        self._node = node
        self.text = ast.unparse(node)
        self.first_line = first_line

    @cached_property
    def binds(self) -> set[str]:
        """The variables that it assigns or deletes."""
        return {name for action, name in self._accesses if action != "LOAD"}

    @cached_property
    def alters(self) -> set[str]:
        """The variables that it plainly changes in place. A call may change others."""
        inside = () if self._defines else ast.walk(self._node)
        return {name for node in inside if (name := _root(_altered_by(node)))}

    @property
    def writes(self) -> set[str]:
        """The variables that it binds or alters."""
        return self.binds | self.alters

    @cached_property
    def code(self) -> CodeType:
        """It, compiled. One that cannot be, such as a stray `return`, does nothing."""
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.Module([self._node], [])
                code: CodeType = compile(module, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                return code
        except SyntaxError:
            return compile("", "", "exec")

    @cached_property
    def attributes(self) -> set[str]:
        """The names that it has after a dot."""
        return {node.attr for node in ast.walk(self._node) if isinstance(node, ast.Attribute)}

    def reads(self, variables: Variables) -> set[str]:
        """The variables whose earlier value it uses, itself or through the notebook's functions."""
        first = {name: action for action, name in reversed(self._accesses)}
        waiting = [name for name, action in first.items() if action == "LOAD"]
        found = set(waiting)
        while waiting:
            value = variables.get(waiting.pop())
            if isinstance(value, FunctionType) and value.__globals__ is variables:
                used = {name for _, name in _accesses(value.__code__, "GLOBAL")}
                waiting += used - found
                found |= used
        return found

    @property
    def _defines(self) -> bool:
        return isinstance(self._node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @cached_property
    def _accesses(self) -> list[tuple[str, str]]:
        # The compiler has already worked out scopes, and the order of evaluation.
        return list(_accesses(self.code, "NAME|GLOBAL", nested=not self._defines))


@cache
def statements(source: str) -> tuple[Statement, ...]:
    """A cell's statements. It has none if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(_TIMING.sub("", source))
            lines = python.split("\n")
            return tuple(Statement(n, lines[n.lineno - 1]) for n in ast.parse(python).body)
    except (SyntaxError, ValueError, RuntimeError, IndexError):
        return ()


def bound_by(cell: Iterable[Statement]) -> set[str]:
    """The variables that any of these statements assigns."""
    return {name for statement in cell for name in statement.binds}


def _accesses(code: CodeType, scopes: str, nested: bool = True) -> Iterator[tuple[str, str]]:
    for instruction in dis.get_instructions(code):
        if access := re.fullmatch(f"(LOAD|STORE|DELETE)_({scopes})", instruction.opname):
            yield access[1], instruction.argval
        elif nested and isinstance(instruction.argval, CodeType):
            yield from _accesses(instruction.argval, "GLOBAL")


def _altered_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            return node.value
        case ast.Call(func=ast.Attribute(value=target, attr=method), keywords=keywords):
            if method in _ALTERING_METHODS or any(word.arg == "inplace" for word in keywords):
                return target
    return None


def _root(node: ast.expr | None) -> str | None:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
