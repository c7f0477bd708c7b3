"""Is a function plainly one chain of tests, each of a few cards, that a win must all pass?

Only then can splitting have missed no other way to win. What is not recognised here may have
several: an early `return True`, an `or`, a tally, or a helper that is given many cards.
"""

import ast

from ulam.functions.source import definition
from ulam.rules.function import Function

_WALKS = ("zip", "enumerate", "pairwise", "reversed", "range")
_MOST_ARGUMENTS = 2


def has_one_way(function: Function) -> bool:
    if (node := definition(function)) is None:
        return False
    chain = _Chain(function.__code__.co_varnames[0])
    if isinstance(node, ast.Lambda):
        return chain.needs_all(node.body, True)
    match node.body:
        case [*steps, ast.Return(value=ast.expr() as last)]:
            return all(map(chain.can_only_lose, steps)) and chain.needs_all(last, True)
    return False


class _Chain:
    def __init__(self, deck: str) -> None:
        self._rows = {deck}  # The names that stand for many cards.

    def can_only_lose(self, step: ast.stmt) -> bool:
        match step:
            case ast.Expr(value=ast.Constant()):
                return True
            case ast.If(test, [ast.Return(ast.Constant(False))], []):
                return self.needs_all(test, False)
            case ast.For(iter=walk, body=body, orelse=[]):
                return self._is_row(walk) and all(map(self.can_only_lose, body))
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
                return all(map(self._is_a_naming, names, values))
            case ast.Assign([name], value):
                return self._is_a_naming(name, value)
        return False

    def needs_all(self, test: ast.expr, wanted: bool) -> bool:
        """Does the test come out as wanted only if each of its comparisons goes one way?"""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self.needs_all(inner, not wanted)
            case ast.BoolOp(op, parts):
                is_joint = isinstance(op, ast.And) == wanted
                return is_joint and all(self.needs_all(part, wanted) for part in parts)
            case ast.Call(ast.Name("all" | "any" as fold), [ast.GeneratorExp(inner, loops)]):
                is_plain = all(self._is_row(loop.iter) and not loop.ifs for loop in loops)
                return (fold == "all") == wanted and is_plain and self.needs_all(inner, wanted)
            case ast.Compare(left, _, others):
                return all(map(self._is_small, [left, *others]))
        return self._is_small(test)

    def _is_a_naming(self, name: ast.expr, value: ast.expr) -> bool:
        if not isinstance(name, ast.Name):
            return False
        if self._is_small(value):
            return name.id not in (each.id for each in ast.walk(value) if type(each) is ast.Name)
        self._rows.add(name.id)
        return self._is_row(value)

    def _is_row(self, node: ast.expr) -> bool:
        """Some of the deck, in an order that no test has chosen."""
        match node:
            case ast.Name():
                return True
            case ast.Subscript(row, ast.Slice(lower, upper, step)):
                return self._is_row(row) and all(
                    self._is_small(end) for end in (lower, upper, step) if end
                )
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), rows) if name in _WALKS:
                return all(self._is_row(row) or self._is_small(row) for row in rows)
        return self._is_small(node)

    def _is_small(self, node: ast.expr) -> bool:
        """A value of a few cards, with no test inside it."""
        match node:
            case ast.Constant():
                return True
            case ast.Name(name):
                return name not in self._rows
            case ast.Call(ast.Name("len"), [row]):
                return self._is_row(row)
            case ast.Subscript(row, index):
                return self._is_row(row) and self._is_small(index)
            case ast.Attribute(owner) | ast.UnaryOp(operand=owner):
                return self._is_small(owner)
            case ast.BinOp(left, _, right):
                return self._is_small(left) and self._is_small(right)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return all(map(self._is_small, items))
            case ast.Call(called, arguments, []) if len(arguments) <= _MOST_ARGUMENTS:
                return all(map(self._is_small, [called, *arguments]))
        return False
