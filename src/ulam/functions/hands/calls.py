"""The form of each call. Only the functions and methods named here are known to be harmless."""

import ast
import builtins
import inspect
import itertools
import math
from abc import abstractmethod
from collections import Counter, defaultdict
from typing import Any

from ulam import cards
from ulam.functions.compiler.things import is_generator
from ulam.functions.hands.expressions import SERIES, Expressions, mapped
from ulam.functions.hands.forms import (
    Fixed,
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
from ulam.functions.source import body_of, definition, is_library, outer_names

MAX_CALLS = 5000
_OF_CARDS = cards.rank, cards.suit, cards.is_red, cards.named, cards.name_of
_PURE = *_OF_CARDS, abs, int, str, range, divmod, round, math.comb
_FOLDS = len, sum, min, max, sorted, any, all, bool, math.prod
_LAZY = zip, enumerate, reversed, itertools.pairwise, itertools.permutations, itertools.product
_SET_TESTS = {"issubset", "issuperset", "isdisjoint"}
_SET_STEPS = {"union", "intersection", "difference"}
_READS = {"count", "get", "index", "join", "keys", "values", "items", "most_common", "total"}
_CHANGES = {"append", "add", "pop", "remove", "discard", "insert", "reverse", "extend", "sort"}


class Calls(Expressions):
    _calls = 0

    @abstractmethod
    def run(self, body: list[ast.stmt]) -> None: ...

    def call_node(self, node: ast.Call) -> Form:
        given = [*map(self.form, node.args)]
        named = {each.arg or "": self.form(each.value) for each in node.keywords}
        if isinstance(node.func, ast.Attribute):
            owner = self.form(node.func.value)
            if not (isinstance(owner, Fixed) and inspect.ismodule(owner.value)):
                return self._method(owner, node.func.attr, given, named)
        return self.call(self.form(node.func), given, named)

    def call(self, callee: Form, given: list[Form], named: dict[str, Form]) -> Form:
        if isinstance(callee, Inner):
            return self._enter(callee, given, named, {})
        if not isinstance(callee, Fixed):
            raise Unproved
        function = callee.value
        if is_library(function) or not inspect.isfunction(function):
            return self._built_in(function, given, named)
        if (node := definition(function)) is None:
            raise Unproved
        parameters = inspect.signature(function).parameters.values()
        usual = {p.name: self.fixed(p.default) for p in parameters if p.default is not p.empty}
        scope = Scope(vars(builtins) | outer_names(function))
        return self._enter(Inner(node, scope), given, named, usual)

    def _enter(
        self, callee: Inner, given: list[Form], named: dict[str, Form], usual: dict[str, Fixed]
    ) -> Form:
        node, signature = callee.node, callee.node.args
        names = [each.arg for each in signature.posonlyargs + signature.args + signature.kwonlyargs]
        bound = usual | dict(zip(names, given, strict=False)) | named
        self._calls += 1
        is_odd = is_generator(node) or signature.vararg or bound.keys() != set(names)
        if is_odd or self._calls > MAX_CALLS:
            raise Unproved
        before, self.scope = self.scope, Scope(callee.scope.constants, callee.scope)
        for name, form in bound.items():
            self.scope.forms[name] = None if isinstance(form, Fresh) else self.kept(form)
        self.run(body_of(node))
        returned, self.scope = self.scope.returned, before
        result = returned[0] if isinstance(body_of(node)[-1], ast.Return) else None
        for form in returned:
            result = either(result, form)
        return None if isinstance(result, Fresh) else result

    def _built_in(self, function: Any, given: list[Form], named: dict[str, Form]) -> Form:
        first = given[0] if given else None
        if function in (map, filter) and len(given) == 2:
            with self.walking(given[1]) as item:
                self.pin(self.call(first, [item], {}))
            return mapped(given[1] if function is map else Loose(places_of(given[1])), True)
        self._by_key(named, given)
        self.pin(*named.values())
        if function in _PURE:
            self.pin(*given)
            return None
        if function in _LAZY:
            self.pin_places(*given)
            return Loose((), is_lazy=True)
        self.pin(*given[1:])
        if function in (list, dict, set, Counter, defaultdict) and not (given or named):
            return Fresh(function is not list)
        if function is defaultdict and isinstance(first, Fixed) and first.value is int:
            return Fresh(True) if len(given) == 1 else None
        if function is len and isinstance(first, Loose) and first.kind == Kind.PLACED:
            return Fixed(len(first.places))
        is_added = function in (sum, math.prod) and (self.has_floats or given[1:] or named)
        if not is_a(first, *SERIES) or is_added or (function in (min, max) and len(given) > 1):
            self.pin_places(first)
        if function in _FOLDS:
            return None
        if function in (set, frozenset, Counter):
            return Loose(places_of(first), Kind.KEYED) if places_of(first) else None
        if function in (list, tuple):
            return mapped(first, False) if is_a(first, *SERIES) else None
        if function is itertools.combinations:
            return Loose(places_of(first), Kind.SUBSETS if places_of(first) else Kind.BAG, True)
        raise Unproved

    def _by_key(self, named: dict[str, Form], series: list[Form]) -> None:
        """Items with equal keys keep their order, and so show it."""
        if "key" in named:
            self.pin_places(*series)
            self.pin(self.call(named.pop("key"), [None], {}))

    def _method(self, owner: Form, name: str, given: list[Form], named: dict[str, Form]) -> Form:
        self._by_key(named, [owner])
        self.pin(*named.values())
        if name in _SET_TESTS | _SET_STEPS:
            self.pin(*(form for form in (owner, *given) if not is_a(form, *SERIES)))
            places = places_of(owner, *given)
            return Loose(places, Kind.KEYED) if places and name in _SET_STEPS else None
        if name in ("join", "extend"):
            self.pin_places(*given)
        else:
            self.pin(*given)
        if name in _CHANGES:
            self.change(owner)
        elif name not in _READS:
            raise Unproved
        elif is_a(owner, Kind.KEYED):
            kind = {"most_common": Kind.RANKED, "keys": Kind.KEYED}.get(name, Kind.BAG)
            return None if name in ("get", "total") else Loose(places_of(owner), kind)
        elif not (name == "count" and is_a(owner, *SERIES)):
            self.pin(owner)
        return None

    def change(self, owner: Form) -> None:
        """A loose value may have other names, whose forms would then be wrong."""
        if places_of(owner):
            raise Unproved
        self.changes_something()
