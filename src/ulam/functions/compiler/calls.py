"""Calls. A function whose arguments are all values gets code of its own; any other is unfolded."""

import ast
import builtins
import functools
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from llvmlite import ir

from ulam.functions import tags
from ulam.functions.compiler import advice
from ulam.functions.compiler.emitter import NOTHING, PAIR, Emitter
from ulam.functions.compiler.heap import Heap, NotData
from ulam.functions.compiler.things import (
    WORD,
    Closure,
    Frame,
    Known,
    Method,
    Partial,
    Parts,
    Range,
    Scope,
    Slot,
    Stream,
    Thing,
    Unsupported,
    Value,
    body_of,
    calls_itself,
    holds_a_recursion,
    is_generator,
    names_bound,
)
from ulam.functions.runtime import catalogue, containers, machine, numbers, rows
from ulam.functions.source import definition, home_of, is_library, outer_names
from ulam.rules.function import Function, GameFunction

MAX_DEPTH = 400
KINDS = {"int": tags.INT, "bool": tags.BOOL, "float": tags.FLOAT}


class Calls(Emitter, ABC):
    frame: Frame

    def __init__(self, replaced: dict[Function, Function]) -> None:
        super().__init__()
        self.heap, self._replaced = Heap(), replaced
        self._closures: dict[Function, Closure] = {}
        self._written: dict[Closure, Any] = {}
        self._open: list[Closure] = []  # Those being written or unfolded.

    @abstractmethod
    def run(self, body: list[ast.stmt]) -> None: ...
    @abstractmethod
    def data(self, thing: Thing) -> Value: ...
    @abstractmethod
    def truth(self, thing: Thing) -> Any: ...

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        before, self.frame = self.frame, frame
        yield
        self.frame = before

    def constant(self, value: Any) -> Thing:
        try:
            return Value.of(*self.heap.put(value))
        except (NotData, RecursionError):
            return Known(value)

    def runtime(self, function: Function, *arguments: Thing) -> Value:
        return self.data(self.call(Known(function), list(arguments), {}))

    def call(self, callee: Thing, arguments: list[Thing], keywords: dict[str, Thing]) -> Thing:
        match callee:
            case Closure():
                return self._call(callee, _bind(callee, arguments, keywords))
            case Partial(inner, given):
                return self.call(inner, arguments, given | keywords)
            case Method(owner, name):
                return self._call_any(catalogue.METHODS[name], [owner, *arguments], keywords, name)
            case Known(target):
                return self._call_known(target, arguments, keywords)
        if not self.frame.scope.is_runtime:
            raise Unsupported("a call of a function that is chosen at run time", advice.BY_NAME)
        return self.instruction("fail", [])

    def call_with(self, callee: Thing, arguments: Value) -> Thing:
        """`callee(*arguments)`."""
        if isinstance(callee, Known):
            callee = self._closure((catalogue.functions_for(callee.target) or [callee.target])[-1])
        if not isinstance(callee, Closure) or (callee.node.args.args and callee.node.args.vararg):
            raise Unsupported("`*` in this call", advice.NAMED_PARAMETERS)
        if rest := callee.node.args.vararg:
            return self._call(callee, _bind(callee, [], {}) | {rest.arg: arguments})
        count = len(callee.node.args.posonlyargs + callee.node.args.args)
        sizes = Value.of(tags.INT, count), Value.of(tags.INT, -1)
        row = self.runtime(containers.unpacked, arguments, *sizes)
        parts: list[Thing] = [
            self.runtime(rows.at, row, Value.of(tags.INT, i)) for i in range(count)
        ]
        return self.call(callee, parts, {})

    def _call_known(self, target: Any, arguments: list[Thing], keywords: dict[str, Thing]) -> Thing:
        if isinstance(target, functools.partial):
            given = {name: self.constant(value) for name, value in target.keywords.items()}
            first = [*map(self.constant, target.args)]
            return self._call_known(target.func, first + arguments, given | keywords)
        if target is range and 1 <= len(arguments) <= 3:
            zero, one = Value.of(tags.INT, 0), Value.of(tags.INT, 1)
            bounds = [zero, *arguments, one] if len(arguments) == 1 else [*arguments, one][:3]
            start, stop, step = (self.typed(self.data(each), tags.INT) for each in bounds)
            if step is not one:
                self.require(self.is_set(step.word))
            return Range(self.held(start), self.held(stop), self.held(step))
        if target is operator.itemgetter and len(arguments) == 1:
            return Partial(Known(containers.get_item), {"key": self.held(self.data(arguments[0]))})
        if found := catalogue.functions_for(target):
            return self._call_any(found, arguments, keywords, target.__name__)
        if inspect.isclass(target) and getattr(target, "__bases__", ()) == (tuple,):
            fields = getattr(target, "_fields", ())
            given = dict(zip(fields, arguments, strict=False)) | keywords
            if len(given) == len(fields) > 0:
                parts = Parts([given[name] for name in fields])
                return self.runtime(rows.record, self.constant(fields), parts)
        return self.call(self._closure(target), arguments, keywords)

    def _call_any(
        self, forms: tuple[Function, ...], arguments: list[Thing], keywords: dict, name: str
    ) -> Thing:
        for closure in map(self._closure, forms):
            try:
                bound = _bind(closure, arguments, keywords)
            except Unsupported:
                continue
            return self._call(closure, bound)
        raise Unsupported(f"`{name}` with these arguments", advice.BY_HAND)

    def _closure(self, target: Any) -> Closure:
        function = _unwrapped(target)
        if not isinstance(function, FunctionType):
            raise advice.about(target)
        function = self._replaced.get(function, function)
        if function not in self._closures:
            is_runtime = home_of(function).startswith("ulam.functions.runtime")
            if is_library(function) and not home_of(function).startswith("ulam."):
                raise advice.about(target)
            if (node := definition(function)) is None:
                raise Unsupported(f"`{function.__name__}`, whose text is not at hand,", advice.FILE)
            constants = vars(builtins) | outer_names(function)
            scope = Scope(function.__code__.co_filename, is_runtime, constants)
            parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
            given = {
                p.name: self.constant(p.default) for p in parameters if p.default is not p.empty
            }
            self._closures[function] = Closure(node, scope, given)
        return self._closures[function]

    def _call(self, closure: Closure, bound: dict[str, Thing]) -> Thing:
        node, kinds = closure.node, _kinds(closure)
        for name, thing in bound.items():
            if name in kinds or self.is_data(thing):
                bound[name] = self.typed(self.data(thing), kinds.get(name))
        if is_generator(node):
            start = self.held(Value.of(tags.INT, 0))
            return Stream(body_of(node), self._scope_for(closure, bound), start)
        values = [thing for thing in bound.values() if isinstance(thing, Value)]
        if len(values) == len(bound) and (not closure.outer.stores or calls_itself(node)):
            return self._call_apart(closure, list(bound), values)
        if self._open.count(closure) > (8 if closure.outer.is_runtime else 1):
            raise Unsupported("this function that calls itself", advice.PLAIN_ARGUMENTS)
        result, end = self.slot(kinds.get("return")), self.block()

        def leave(thing: Thing) -> None:
            self.store(result, self.typed(self.data(thing), result.kind))
            self.jump(end)

        self._run_body(closure, bound, leave)
        self.jump(end, end)
        return self.load(result)

    def _call_apart(self, closure: Closure, names: list[str], values: list[Value]) -> Value:
        is_recursive, depth = closure in self._open, WORD(machine.DEPTH)
        function = self._written.get(closure) or self._write(closure, names)
        if is_recursive:
            before = self.read(machine.STATUS, depth)
            self.require(self.compare("<", before, WORD(MAX_DEPTH)))
            self.write(machine.STATUS, depth, self.builder.add(before, WORD(1)))
            self.poll()
        words = [part for value in values for part in value]
        pair = self.builder.call(function, [self.unit.function.args[0], *words])
        if is_recursive:
            self.write(machine.STATUS, depth, before)
        tag, word = (self.builder.extract_value(pair, i) for i in range(2))
        self.require(self.is_set(tag))
        kind = _kinds(closure).get("return")
        return Value(WORD(kind) if kind else tag, word)

    def declare(self, name: str, arguments: int) -> Any:
        shape = ir.FunctionType(PAIR, [WORD.as_pointer(), *[WORD] * (2 * arguments)])
        function = ir.Function(self.module, shape, self.module.get_unique_name(name))
        function.attributes.add("nounwind")
        return function

    def _write(self, closure: Closure, names: list[str]) -> Any:
        node, kinds = closure.node, _kinds(closure)
        function = self.declare("own." + getattr(node, "name", "lambda"), len(names))
        self._written[closure], function.linkage = function, "internal"
        source = next((key for key, each in self._closures.items() if each is closure), None)
        for hint in getattr(source, "hints", ()):
            function.attributes.add(hint)
        pairs = zip(names, function.args[1::2], function.args[2::2], strict=True)
        bound: dict[str, Thing] = {
            name: Value(WORD(kinds[name]) if name in kinds else tag, word)
            for name, tag, word in pairs
        }
        with self.writing(function):
            kind = kinds.get("return")
            self._run_body(closure, bound, lambda v: self.give_back(self.typed(self.data(v), kind)))
        return function

    def _run_body(
        self, closure: Closure, bound: dict[str, Thing], leave: Callable[[Thing], None]
    ) -> None:
        self._open.append(closure)
        with self.inside(Frame(self._scope_for(closure, bound), leave)):
            self.run(body_of(closure.node))
            if "return" in _kinds(closure):
                self.instruction("fail", [])
            else:
                leave(NOTHING)
        self._open.pop()

    def _scope_for(self, closure: Closure, bound: dict[str, Thing]) -> Scope:
        kinds, is_shared = _kinds(closure), holds_a_recursion(closure.node)
        if is_shared and calls_itself(closure.node):
            raise Unsupported("one function that calls itself inside another", advice.TOP_LEVEL)
        scope = closure.outer.inner(names_bound(closure.node).copy(), is_shared)
        for name, thing in bound.items():
            is_fixed = not isinstance(thing, Value) or thing.kind == tags.NONE
            if is_fixed and scope.stores[name] == 1:
                scope.things[name] = NOTHING if isinstance(thing, Value) else thing
            else:
                slot = scope.things[name] = self.slot(kinds.get(name), is_shared)
                self.store(slot, self.data(thing))
        return scope

    def is_data(self, thing: Thing) -> bool:
        return isinstance(thing, Value | Slot | Parts)

    def typed(self, value: Value, kind: int | None) -> Value:
        if kind is None or kind == value.kind:
            return value
        if kind == tags.BOOL:
            return self.as_bool(self.truth(value))
        if (kind, value.kind) == (tags.INT, tags.BOOL):
            return Value.of(kind, value.word)
        return self.runtime(numbers.whole if kind == tags.INT else numbers.real, value)


def _unwrapped(target: Any) -> Any:
    """The function behind `ulam.game`, Numba's `njit`, or a cache that it can do without."""
    if isinstance(target, GameFunction):
        return target.function
    if hasattr(target, "cache_info"):
        node = definition(target.__wrapped__)
        return target if node is None or calls_itself(node) else target.__wrapped__
    return getattr(target, "py_func", target)


@functools.lru_cache(maxsize=1024)
def _annotated(node: ast.FunctionDef) -> dict[str, int]:
    parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
    notes = {each.arg: each.annotation for each in parameters} | {"return": node.returns}
    return {k: KINDS[n.id] for k, n in notes.items() if isinstance(n, ast.Name) and n.id in KINDS}


def _kinds(closure: Closure) -> dict[str, int]:
    """The runtime's annotations are binding. A user's are not."""
    node = closure.node
    return (
        _annotated(node) if closure.outer.is_runtime and isinstance(node, ast.FunctionDef) else {}
    )


def _bind(closure: Closure, arguments: list[Thing], keywords: dict[str, Thing]) -> dict[str, Thing]:
    """Each parameter's argument, in the order of the signature."""
    signature = closure.node.args
    ordered = [each.arg for each in signature.posonlyargs + signature.args]
    names = ordered + [each.arg for each in signature.kwonlyargs]
    given = dict(zip(ordered, arguments, strict=False))
    fits = not given.keys() & keywords.keys() and (signature.vararg or len(given) == len(arguments))
    given = closure.defaults | given | keywords
    if not fits or signature.kwarg or given.keys() != set(names):
        raise Unsupported("a call with these arguments", advice.NAMED_PARAMETERS)
    rest = {signature.vararg.arg: Parts(arguments[len(ordered) :])} if signature.vararg else {}
    return {name: given[name] for name in names} | rest
