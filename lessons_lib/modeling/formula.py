"""Parse a formula into terms, and refuse the spellings that silently mean something else."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import column

# Columns go by aliases such as _c3_ while a formula is read, so no name is ever run as code.
ALIAS = re.compile(r"\b_c(\d+)_\b")
_WORD = re.compile(
    r"""`(?P<ticked>(?:[^`]|``)*)`
    | \bQ\(\s*(?P<quote>["'])(?P<quoted>.*?)(?P=quote)\s*\)
    | "[^"]*" | '[^']*'
    | (?<![\w.])(?P<bare>[^\W\d][\w.]*+)(?P<called>\s*(?:\(|=(?!=)))?""",
    re.VERBOSE,
)
_PARSER = DefaultFormulaParser(feature_flags={"twosided"})

Term = tuple[str, ...]


@dataclass(frozen=True)
class Model:
    """A formula's parts. A term is a product of factors, and a factor is Python code on aliases."""

    response: str
    terms: list[Term]
    intercept: bool


def parse(formula: str, data: pd.DataFrame) -> Model:
    """Return the formula's model, with main effects before interactions as in R."""
    code = _with_aliases(formula, data)
    left, _, right = code.partition("~")
    if not (left.strip() and right.strip()):
        raise LessonsError(f"The formula {formula!r} needs two sides, as in 'y ~ x'.")
    others = [alias for i in range(data.shape[1]) if (alias := f"_c{i}_") not in left]
    context = {"__formulaic_variables_available__": others}
    try:
        tree = _PARSER.get_ast_from_tokens(
            _PARSER.get_tokens_from_formula(code, context=context), context=context
        )
        _reject_lost_powers(tree, data)
        sides = _PARSER.get_terms_from_ast(tree, context=context)
    except (FormulaicError, SyntaxError) as error:
        reason = readable(str(error).splitlines()[0], data)
        raise LessonsError(
            f"Cannot read the formula {formula!r}: {reason}\n"
            "Put arithmetic inside I(), and backticks round a name with spaces or symbols."
        ) from None
    responses = [factor.expr for term in sides.lhs for factor in term.factors]
    if len(responses) != 1 or len(list(tree.args[0].flatten() if _is_node(tree.args[0]) else [])):
        raise LessonsError(f"The formula {formula!r} needs one response. Put arithmetic in I().")
    terms = [tuple(factor.expr for factor in term.factors) for term in sides.rhs]
    predictors = [term for term in terms if term not in [("1",), (responses[0],)]]
    return Model(responses[0], sorted(predictors, key=len), ("1",) in terms)


def readable(code: str, data: pd.DataFrame) -> str:
    """Return the text with each alias turned back into its column's name."""
    return ALIAS.sub(lambda alias: str(data.columns[int(alias[1])]), code)


def _with_aliases(formula: str, data: pd.DataFrame) -> str:
    aliases = {str(name): f"_c{i}_" for i, name in enumerate(data.columns)}

    def replace(word: re.Match[str]) -> str:
        name = word["quoted"] or (word["ticked"] or "").replace("``", "`")
        if name:
            if name not in aliases:
                column(data, name)
            return aliases[name]
        if word["bare"] in aliases and not word["called"]:
            return aliases[word["bare"]]
        owner, dot, method = word[0].partition(".")
        return (
            aliases[owner] + dot + method if dot and owner in aliases.keys() - {"np"} else word[0]
        )

    return _WORD.sub(replace, formula)


def _is_node(node: Any) -> bool:
    return isinstance(node, ASTNode)


def _reject_lost_powers(tree: Any, data: pd.DataFrame) -> None:
    """Outside I(), a power only crosses terms with each other, so a power of one term is lost."""
    for node in filter(_is_node, _walk(tree)):
        if node.operator.symbol in ("**", "^"):
            base = list(_walk(node.args[0]))
            names = {
                leaf.token for leaf in base if not _is_node(leaf) and leaf.kind.value != "value"
            }
            if len(names) == 1 and not any(_is_node(part) and not part.args for part in base):
                name = readable(names.pop(), data)
                raise LessonsError(
                    f"In a formula, {name}{node.operator.symbol}{node.args[1]} is just {name}. "
                    f"Write I({name}**{node.args[1]}) for the power."
                )


def _walk(tree: Any) -> list[Any]:
    nodes = [tree]
    for node in nodes:
        nodes.extend(getattr(node, "args", ()))
    return nodes
