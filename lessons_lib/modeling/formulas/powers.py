"""Recognise the products and powers in a factor's code."""

import ast
from collections import Counter

# A product as its parts and their powers: I(x**2 * z) is {"x": 2, "z": 1}.
Powers = Counter[str]


def read_powers(code: str, width: int) -> list[Powers]:
    """Return the factor as one product, or as one for each of a raw poly's `width` columns."""
    match node := ast.parse(code, mode="eval").body:
        case ast.Call(ast.Name("poly"), [x, *rest], options) if any(
            ast.unparse(part) in ("True", "raw=True") for part in [*rest, *options]
        ):
            return [_raised(_product(x), k) for k in range(1, width + 1)]
    return [_product(node)]


def _product(node: ast.expr) -> Powers:
    """Return the powers that the code multiplies together. Constants only change the units."""
    match node:
        case ast.Call(ast.Name("I"), [inner]) | ast.BinOp(inner, ast.Div(), ast.Constant()):
            return _product(inner)
        case ast.Constant(int(number) | float(number)) if number:
            return Powers()
        case ast.BinOp(left, ast.Mult(), right):
            return _product(left) + _product(right)
        case ast.Call(ast.Attribute(ast.Name("np"), "square"), [base]):
            return _raised(_product(base), 2)
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(k) | float(k))) | ast.Call(
            ast.Attribute(ast.Name("np"), "power"), [base, ast.Constant(int(k) | float(k))]
        ) if k and k % 1 == 0:
            return _raised(_product(base), int(k))
    return Powers([ast.unparse(node)])


def _raised(powers: Powers, k: int) -> Powers:
    return Powers({code: power * k for code, power in powers.items()})
