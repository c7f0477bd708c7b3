"""The form of each expression."""

import ast
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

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

SERIES = Kind.PLACED, Kind.BAG, Kind.KEYED
_SUMS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: lambda a, b: a // (b or 1),
}


class Expressions(ABC):
    def __init__(self, cuts: set[int]) -> None:
        self.cuts, self.scope = cuts, Scope({})
        self.has_floats = False  # From then on, the order of a sum may change its last digit.
        self.unordered: list[Form] = []  # What the loops in hand walk through.

    @abstractmethod
    def call_node(self, node: ast.Call) -> Form: ...
    @abstractmethod
    def bind(self, target: ast.expr, form: Form, scope: Scope) -> None: ...

    def pin(self, *forms: Form) -> None:
        """Make these plain."""
        if any(isinstance(f, Inner) or (isinstance(f, Loose) and f.is_lazy) for f in forms):
            raise Unproved  # It could be run later, unseen.
        self.pin_places(*forms)

    def pin_places(self, *forms: Form) -> None:
        self.cuts.update(cut for place in places_of(*forms) for cut in (place, place + 1))

    def changes_something(self) -> None:
        """A step with a lasting effect shows the order of the loops around it."""
        self.pin_places(*self.unordered)

    def fixed(self, value: Any) -> Fixed:
        self.has_floats |= _holds_a_float(value)
        return Fixed(value)

    def test(self, node: ast.expr) -> None:
        """Whether a series is empty does not depend on its order."""
        if isinstance(node, ast.BoolOp):
            for each in node.values:
                self.test(each)
        elif not is_a(form := self.form(node), *SERIES):
            self.pin(form)

    def plain(self, *nodes: ast.expr | None) -> None:
        self.pin(*(self.form(node) for node in nodes if node))

    def form(self, node: ast.expr) -> Form:
        match node:
            case ast.Constant(value):
                return self.fixed(value)
            case ast.Name(name):
                return self._named(name)
            case ast.Attribute(inner, name):
                owner = self.form(inner)
                if isinstance(owner, Fixed) and inspect.ismodule(owner.value):
                    return self.fixed(getattr(owner.value, name, None))
                self.pin(owner)
            case ast.Subscript(owner, key):
                return self._item(self.form(owner), key)
            case ast.BinOp(left, step, right):
                return self.operated(step, self.form(left), self.form(right))
            case ast.UnaryOp(ast.Not(), inner):
                self.test(inner)
            case ast.UnaryOp(step, inner):
                zero = Fixed(0) if isinstance(step, ast.USub) else None
                return self.operated(ast.Sub(), zero, self.form(inner))
            case ast.Compare(left, steps, others):
                forms = [*map(self.form, [left, *others])]
                for relation, a, b in zip(steps, forms, forms[1:], strict=False):
                    self._compare(relation, a, b)
            case ast.IfExp(condition, one, other):
                self.test(condition)
                return either(self.kept(self.form(one)), self.kept(self.form(other)))
            case ast.Call():
                return self.call_node(node)
            case ast.Lambda():
                return Inner(node, self.scope)
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
            case ast.List([]) | ast.Dict([]):
                return Fresh(isinstance(node, ast.Dict))
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.BoolOp() | ast.JoinedStr():
                self.plain(*(n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)))
            case ast.FormattedValue(inner, _, None):
                self.plain(inner)
            case _:
                raise Unproved
        return None

    def kept(self, form: Form) -> Form:
        if isinstance(form, Loose) and form.is_lazy:
            raise Unproved
        return form

    def _named(self, name: str) -> Form:
        scope: Scope | None = self.scope
        while scope and name not in scope.forms:
            scope = scope.outer
        if scope is None:
            if name not in self.scope.constants:
                raise Unproved
            return self.fixed(self.scope.constants[name])
        if isinstance(scope.forms[name], Fresh):
            scope.forms[name] = None
        return scope.forms[name]

    def _item(self, owner: Form, key: ast.expr) -> Form:
        parts = (key.lower, key.upper, key.step) if isinstance(key, ast.Slice) else (key,)
        forms = [self.form(part) if part else Fixed(None) for part in parts]
        self.pin(*forms)
        known = [f.value for f in forms if isinstance(f, Fixed) and isinstance(f.value, int | None)]
        if is_a(owner, Kind.KEYED):
            return None
        if isinstance(owner, Loose) and owner.kind == Kind.RANKED:
            return owner if len(parts) > 1 else Loose(owner.places, Kind.PAIR)
        if is_a(owner, Kind.PAIR) and known == [1] and len(parts) == 1:
            return None
        if not isinstance(owner, Loose) or owner.kind != Kind.PLACED or len(known) < len(parts):
            self.pin(owner)
        elif len(parts) == 1:
            self.pin(Loose(owner.places[known[0] :][:1]))
        elif known[2] != 0:
            places = owner.places[slice(*known)]
            self.cuts.update({*places} ^ {place + 1 for place in places})  # The ends of its runs.
            return Loose(places, Kind.PLACED)
        return None

    def operated(self, step: ast.operator, a: Form, b: Form) -> Form:
        self.has_floats |= isinstance(step, ast.Div | ast.Pow)
        numbers = [f.value for f in (a, b) if isinstance(f, Fixed) and type(f.value) is int]
        if len(numbers) == 2 and type(step) in _SUMS:
            return Fixed(_SUMS[type(step)](*numbers))
        loose = [form for form in (a, b) if isinstance(form, Loose)]
        if loose and all(is_a(form, Kind.KEYED) for form in loose):
            return Loose(places_of(a, b), Kind.KEYED)
        if (
            loose
            and isinstance(step, ast.Add)
            and all(is_a(f, Kind.PLACED, Kind.BAG) for f in loose)
        ):
            return Loose(places_of(a, b))
        self.pin(a, b)
        return None

    def _compare(self, relation: ast.cmpop, a: Form, b: Form) -> None:
        is_search = isinstance(relation, ast.In | ast.NotIn)
        if not is_a(a, Kind.KEYED):
            self.pin(a)
        if not is_a(b, *(SERIES if is_search else [Kind.KEYED])):
            self.pin(b)

    @contextmanager
    def walking(self, series: Form) -> Iterator[Form]:
        """Gives the form of one item."""
        item: Form = None
        if is_a(series, Kind.SUBSETS, Kind.RANKED):
            item = Loose(places_of(series), Kind.BAG if is_a(series, Kind.SUBSETS) else Kind.PAIR)
        elif not is_a(series, *SERIES):
            self.pin(series)
        self.unordered.append(series)
        yield item
        self.unordered.pop()

    def _comprehension(self, node: Any) -> Form:
        outer, loops = self.scope, node.generators
        self.scope, sources = Scope(outer.constants, outer), list[Form]()

        def walk(depth: int) -> None:
            if depth == len(loops):
                self.plain(*([node.key, node.value] if is_dict else [node.elt]))
                return
            sources.append(self.form(loops[depth].iter))
            with self.walking(sources[-1]) as item:
                self.bind(loops[depth].target, item, self.scope)
                for condition in loops[depth].ifs:
                    self.test(condition)
                walk(depth + 1)

        is_dict, is_lazy = isinstance(node, ast.DictComp), isinstance(node, ast.GeneratorExp)
        walk(0)
        self.scope = outer
        if is_dict and [ast.unparse(node.key)] != [ast.unparse(loop.target) for loop in loops]:
            self.pin_places(*sources)  # Of equal keys, the last one wins.
        if is_dict or isinstance(node, ast.SetComp):
            return Loose(places_of(*sources), Kind.KEYED) if places_of(*sources) else None
        if len(loops) == 1 and not loops[0].ifs:
            return mapped(sources[0], is_lazy)
        return (
            Loose(places_of(*sources), is_lazy=is_lazy) if places_of(*sources) or is_lazy else None
        )


def mapped(series: Form, is_lazy: bool) -> Form:
    """The form of a series with one plain item for each of this one's."""
    if isinstance(series, Loose) and series.kind == Kind.PLACED:
        return Loose(series.places, Kind.PLACED, is_lazy)
    places = () if is_a(series, Kind.RANKED) else places_of(series)
    return Loose(places, is_lazy=is_lazy) if places or is_lazy else None


def _holds_a_float(value: Any) -> bool:
    if isinstance(value, Mapping):
        value = [*value.items()]
    if isinstance(value, tuple | list | set | frozenset):
        return any(map(_holds_a_float, value))
    return not (
        callable(value) or inspect.ismodule(value) or isinstance(value, int | str | range | None)
    )
