"""The forms of a function's variables, statement by statement."""

import ast

from ulam.functions.compiler.things import stores_in
from ulam.functions.hands.calls import Calls
from ulam.functions.hands.expressions import SERIES
from ulam.functions.hands.forms import (
    Form,
    Fresh,
    Inner,
    Kind,
    Loose,
    Scope,
    Unproved,
    either,
    is_a,
    places_of,
)
from ulam.functions.hands.tallies import Tally, tally_of


class Proof(Calls):
    _unsure: Scope | None = None  # In this scope, the statement in hand may be passed over.

    def run(self, body: list[ast.stmt]) -> None:
        for node in body:
            self._run(node)

    def _run(self, node: ast.stmt) -> None:
        scope = self.scope
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), [], options)) if is_a(
                scope.forms.get(name), Kind.PLACED, Kind.BAG
            ) and all(each.arg == "reverse" for each in options):
                # Its other names keep their forms, which hold of a sorted list too.
                self.plain(*(each.value for each in options))
                self.changes_something()
                self.bind(ast.Name(name), None, scope)
            case ast.Expr(inner):
                self.form(inner)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                for target, form in zip(targets, [*map(self.form, items)], strict=True):
                    self.bind(target, form, scope)
            case ast.Assign([target], ast.BinOp(ast.List([ast.Constant(0)]), ast.Mult(), size)):
                self.plain(size)
                self.bind(target, Fresh(False), scope)
            case ast.Assign([target], inner) | ast.AnnAssign(target, _, ast.expr() as inner):
                self.bind(target, self.form(inner), scope)
            case ast.AugAssign(target, step, inner):
                self.change(old := self.form(target))
                self.pin(new := self.form(inner))
                self.bind(target, self.operated(step, old, new), scope)
            case ast.Return(inner):
                scope.returned.append(self.kept(self.form(inner)) if inner else None)
            case ast.FunctionDef(name, decorator_list=[]):
                self.bind(ast.Name(name), Inner(node, scope), scope)
            case ast.If(condition, body, otherwise):
                self.test(condition)
                self._perhaps(body + otherwise)
            case ast.While(condition, body, otherwise):
                self._repeat([ast.Assert(condition), *body])
                self._perhaps(otherwise)
            case ast.For():
                self._for(node)
            case ast.Assert(condition):
                self.test(condition)
            case ast.Pass() | ast.Break() | ast.Continue():
                pass
            case _:
                raise Unproved

    def bind(self, target: ast.expr, form: Form, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                is_weak = scope is self._unsure and name in scope.forms
                scope.forms[name] = either(scope.forms[name], form) if is_weak else form
                self.kept(form)
            case ast.Tuple([key, count]) if is_a(form, Kind.PAIR):
                self.bind(key, Loose(places_of(form), Kind.OPAQUE), scope)
                self.bind(count, None, scope)
            case ast.Tuple(targets) | ast.List(targets):
                self.pin_places(form)
                for each in targets:
                    self.bind(each, None, scope)
            case ast.Subscript(owner, key):
                self.plain(key)
                self.pin(form)
                self.change(self.form(owner))
            case _:
                raise Unproved

    def _perhaps(self, body: list[ast.stmt]) -> None:
        before, self._unsure = self._unsure, self.scope
        self.run(body)
        self._unsure = before

    def _repeat(self, body: list[ast.stmt]) -> None:
        """Until another turn teaches nothing."""
        known = None
        while known != (now := (dict(self.scope.forms), self.has_floats)):
            known = now
            self._perhaps(body)

    def _for(self, node: ast.For) -> None:
        series = self.form(node.iter)
        if isinstance(series, Loose) and series.is_lazy and _has_steps_of_its_own(node.iter):
            raise Unproved  # They would run between the loop's.
        if is_a(series, *SERIES) and places_of(series) and (tally := tally_of(node, self.scope)):
            self._follow(tally, node.target, series)
        else:
            self.pin_places(series)
            self._repeat([ast.Assign([node.target], ast.Tuple([])), *node.body])
        self._perhaps(node.orelse)

    def _follow(self, tally: Tally, target: ast.expr, series: Form) -> None:
        """Before a turn sets it, and after the loop, a name holds what some other turn left."""
        forms, passing = self.scope.forms, stores_in([target, *tally.steps])
        unknown = Loose(places_of(series, *map(forms.get, passing)), Kind.OPAQUE)
        forms |= dict.fromkeys([*passing, *tally.totals], unknown)
        before, self._unsure = self._unsure, None
        with self.walking(series) as item:
            self.bind(target, item, self.scope)
            self.run(tally.steps)
        self._unsure = before
        left = Loose(places_of(unknown, *map(forms.get, passing)), Kind.OPAQUE)
        forms |= dict.fromkeys(passing, left)
        if self.has_floats:
            self.pin_places(series)
        for name, kind in tally.totals.items():
            forms[name] = Loose(places_of(series), kind) if kind else None
        self.scope.returned += [None] * len(tally.exits)


def _has_steps_of_its_own(node: ast.expr) -> bool:
    return any(
        isinstance(each, ast.GeneratorExp) or getattr(each, "id", "") in ("map", "filter")
        for each in ast.walk(node)
    )
