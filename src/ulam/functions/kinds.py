"""Whether a function gives a chance, a score or a label."""

import ast
from collections.abc import Iterable, Iterator
from typing import Literal

from ulam.functions.plain import Result
from ulam.functions.source import body_of, definition, own_nodes
from ulam.rules.function import Function

Kind = Literal["chance", "score", "label"]


def kind_of(function: Function, results: Iterable[Result]) -> Kind:
    """By some results, and by what its `return` lines show, as those may rarely be reached."""
    shown = {type(result) for result in results}
    if node := definition(function):
        returns = (each for each in own_nodes(body_of(node)) if isinstance(each, ast.Return))
        shown.update(kind for each in returns for kind in _types(each.value))
    return "label" if str in shown else "score" if shown & {int, float} else "chance"


def in_one_kind(result: Result, kind: Kind) -> Result:
    """Among labels a number is a label, and among scores True is 1."""
    if kind == "label":
        return str(result)
    return int(result) if kind == "score" and isinstance(result, bool) else result


def _types(value: ast.expr | None) -> Iterator[type]:
    match value:
        case ast.Constant(constant):
            yield type(constant)
        case ast.IfExp(_, one, other):
            yield from (*_types(one), *_types(other))
        case ast.JoinedStr() | ast.Tuple():
            yield str
        case ast.UnaryOp(ast.USub()) | ast.BinOp(op=ast.Sub() | ast.Div() | ast.FloorDiv()):
            yield int
        case ast.Call(ast.Name("len" | "sum" | "int" | "float" | "abs" | "round")):
            yield int
