"""Loops whose turns commute: each only adds to some totals, or returns the loop's one constant.

The proof still has to show that no turn reads a total, or changes anything else.
"""

import ast
from dataclasses import dataclass, field

from ulam.functions.compiler.things import stores_in
from ulam.functions.hands.forms import Fixed, Fresh, Kind, Scope, Unproved


@dataclass
class Tally:
    scope: Scope
    totals: dict[str, Kind | None] = field(default_factory=dict)  # What each is after the loop.
    steps: list[ast.stmt] = field(default_factory=list)  # All else that a turn works out.
    exits: set[str] = field(default_factory=set)

    def read(self, body: list[ast.stmt], is_top: bool) -> None:
        for node in body:
            match node:
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), amount):
                    start = self.scope.forms.get(name)
                    if not (isinstance(start, Fixed) and type(start.value) is int):
                        raise Unproved
                    self._note(name, None, amount)
                case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add(), amount):
                    self._note(name, self._container(name, None), key, amount)
                case ast.Assign(
                    [ast.Subscript(ast.Name(name), key)], ast.BinOp(old, ast.Add(), amount)
                ) if ast.unparse(old) == f"{name}.get({ast.unparse(key)}, 0)":
                    self._note(name, self._container(name, None), key, amount)
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "add"), [item])):
                    self._note(name, self._container(name, Kind.BAG), item)
                case ast.Assign([ast.Name()]) if is_top:
                    self.steps.append(node)
                case ast.If(condition, one, other):
                    self.steps.append(ast.Assert(condition))
                    self.read(one + other, False)
                case ast.Return(ast.Constant(constant)):
                    self.exits.add(repr(constant))
                case ast.Continue() | ast.Pass():
                    pass
                case _:
                    raise Unproved

    def _container(self, name: str, as_list: Kind | None) -> Kind | None:
        if not isinstance(start := self.scope.forms.get(name), Fresh):
            raise Unproved
        return Kind.KEYED if start.is_keyed else as_list

    def _note(self, name: str, kind: Kind | None, *parts: ast.expr) -> None:
        if self.totals.setdefault(name, kind) != kind:
            raise Unproved
        self.steps.append(ast.Expr(ast.Tuple([*parts])))


def tally_of(loop: ast.For, scope: Scope) -> Tally | None:
    tally = Tally(scope)
    try:
        tally.read(loop.body, True)
    except Unproved:
        return None
    is_reset = stores_in([loop.target, *tally.steps]).keys() & tally.totals.keys()
    return None if is_reset or len(tally.exits) > 1 else tally
