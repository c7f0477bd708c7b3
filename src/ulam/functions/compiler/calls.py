"""Calls. A function whose arguments are all values gets code of its own; any other is unfolded."""

import ast
import builtins
import functools
import inspect
import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from llvmlite import ir

from ulam.functions import tags
from ulam.functions.compiler import refusals
from ulam.functions.compiler.emitter import NOTHING, PAIR, Emitter
from ulam.functions.compiler.heap import Heap, NotData, is_record, tags_with
from ulam.functions.compiler.things import (
    WORD,
    Closure,
    Frame,
    LazyTuple,
    Method,
    Operand,
    Partial,
    PythonObject,
    Range,
    Scope,
    Slot,
    Stream,
    Unsupported,
    Value,
    calls_itself,
    holds_a_recursion,
    is_generator,
    names_bound,
    yields,
)
from ulam.functions.runtime import catalogue, containers, machine, numbers, rows
from ulam.functions.source import body_of, definition, home_of, is_library, outer_names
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
    def run_in_this_block(self, body: list[ast.stmt]) -> None: ...
    @abstractmethod
    def data(self, operand: Operand) -> Value: ...
    @abstractmethod
    def truth(self, operand: Operand) -> Any: ...
    @abstractmethod
    def stream_of(self, operand: Operand) -> Stream: ...

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        before, self.frame = self.frame, frame
        yield
        self.frame = before

    def constant(self, value: Any) -> Operand:
        try:
            return Value.of(*self.heap.put(value))
        except (NotData, RecursionError):
            return PythonObject(value)

    def runtime(self, function: Function, *arguments: Operand) -> Value:
        return self.data(self.call(PythonObject(function), list(arguments), {}))

    def call(
        self, callee: Operand, arguments: list[Operand], keywords: dict[str, Operand]
    ) -> Operand:
        match callee:
            case Closure():
                return self._call(callee, _bind(callee, arguments, keywords))
            case Partial(inner, given):
                return self.call(inner, arguments, given | keywords)
            case Method(owner, name):
                self.require_tag(self.load(owner), tags_with(name))
                return self._call_any(catalogue.METHODS[name], [owner, *arguments], keywords, name)
            case PythonObject(target):
                return self._call_object(target, arguments, keywords)
        if not self.frame.scope.is_runtime:
            raise Unsupported("a call of a function that is chosen at run time", refusals.BY_NAME)
        return self.instruction("fail", [])

    def call_with(self, callee: Operand, arguments: Value) -> Operand:
        """`callee(*arguments)`."""
        if isinstance(callee, PythonObject):
            callee = self._closure((catalogue.functions_for(callee.target) or [callee.target])[-1])
        if not isinstance(callee, Closure) or (callee.node.args.args and callee.node.args.vararg):
            raise Unsupported("`*` in this call", refusals.NAMED_PARAMETERS)
        if rest := callee.node.args.vararg:
            return self._call(callee, _bind(callee, [], {}) | {rest.arg: arguments})
        count = len(callee.node.args.posonlyargs + callee.node.args.args)
        sizes = Value.of(tags.INT, count), Value.of(tags.INT, -1)
        row = self.runtime(containers.unpacked, arguments, *sizes)
        parts: list[Operand] = [
            self.runtime(rows.at, row, Value.of(tags.INT, i)) for i in range(count)
        ]
        return self.call(callee, parts, {})

    def _call_object(
        self, target: Any, arguments: list[Operand], keywords: dict[str, Operand]
    ) -> Operand:
        if isinstance(target, functools.partial):
            given = {name: self.constant(value) for name, value in target.keywords.items()}
            first = [*map(self.constant, target.args)]
            return self._call_object(target.func, first + arguments, given | keywords)
        if target is next or target is reversed:  # A range is a sequence, but no iterator.
            arguments = [self.data(each) if isinstance(each, Range) else each for each in arguments]
        if target is range and 1 <= len(arguments) <= 3 and not keywords:
            zero, one = Value.of(tags.INT, 0), Value.of(tags.INT, 1)
            bounds = [zero, *arguments, one] if len(arguments) == 1 else [*arguments, one][:3]
            start, stop, step = (self.typed(self.data(each), tags.INT) for each in bounds)
            if step is not one:
                self.require(self.is_set(step.word))
            return Range(self.held(start), self.held(stop), self.held(step))
        if target is operator.itemgetter and len(arguments) == 1:
            return Partial(
                PythonObject(containers.get_item), {"key": self.held(self.data(arguments[0]))}
            )
        if found := catalogue.functions_for(target):
            return self._call_any(found, arguments, keywords, target.__name__)
        if is_record(target):
            fields = target._fields
            given = dict(zip(fields, arguments, strict=False)) | keywords
            if given.keys() == set(fields) and len(arguments) + len(keywords) == len(fields):
                parts = LazyTuple([given[name] for name in fields])
                return self.runtime(rows.record, self.constant(fields), parts)
        return self.call(self._closure(target), arguments, keywords)

    def _call_any(
        self, forms: tuple[Function, ...], arguments: list[Operand], keywords: dict, name: str
    ) -> Operand:
        for closure in map(self._closure, forms):
            try:
                bound = _bind(closure, arguments, keywords)
            except Unsupported:
                continue
            return self._call(closure, bound)
        raise Unsupported(f"`{name}` with these arguments", refusals.BY_HAND)

    def _closure(self, target: Any) -> Closure:
        function = target.function if isinstance(target, GameFunction) else target
        if not isinstance(function, FunctionType):
            raise refusals.about(target)
        function = self._replaced.get(function, function)
        if function not in self._closures:
            is_runtime = home_of(function).startswith("ulam.functions.runtime")
            if is_library(function) and not home_of(function).startswith("ulam."):
                raise refusals.about(target)
            if (node := definition(function)) is None:
                raise Unsupported(
                    f"`{function.__name__}`, whose text is not at hand,", refusals.FILE
                )
            constants = vars(builtins) | outer_names(function)
            scope = Scope(function.__code__.co_filename, is_runtime, constants)
            parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
            given = {
                p.name: self.constant(p.default) for p in parameters if p.default is not p.empty
            }
            self._closures[function] = Closure(node, scope, given)
        return self._closures[function]

    def _call(self, closure: Closure, bound: dict[str, Operand]) -> Operand:
        node, kinds = closure.node, _kinds(closure)
        for name, operand in bound.items():
            note = _notes(closure).get(name)
            if note == "Pure":
                self._require_pure(operand)
            if note == "Items":
                bound[name] = self.stream_of(operand)
            elif name in kinds or self.is_data(operand):
                bound[name] = self.typed(self.data(operand), kinds.get(name))
        if is_generator(node):
            return self._start(closure, bound)
        values = [operand for operand in bound.values() if isinstance(operand, Value)]
        if len(values) == len(bound) and (not closure.outer.stores or calls_itself(node)):
            return self._call_apart(closure, list(bound), values)
        if self._open.count(closure) > (8 if closure.outer.is_runtime else 1):
            raise Unsupported("this function that calls itself", refusals.PLAIN_ARGUMENTS)
        result, end = self.slot(kinds.get("return")), self.block()

        def leave(operand: Operand) -> None:
            self.store(result, self.typed(self.data(operand), result.kind))
            self.jump(end)

        self._run_body(closure, bound, leave)
        self.jump(end, end)
        return self.load(result)

    def _start(self, closure: Closure, bound: dict[str, Operand]) -> Stream:
        body, scope = body_of(closure.node), self._scope_for(closure, bound)
        early = [*map(yields, body)].index(True) if scope.is_runtime else 0
        with self.inside(Frame(scope, lambda _: None)):
            self.run_in_this_block(body[:early])
        return Stream(body[early:], scope, self.held(Value.of(tags.INT, 0)))

    def _require_pure(self, operand: Operand) -> None:
        """It must give the same whenever it is run, and change nothing.

        So it may read no variable of the user's, and the data that it holds is frozen. Constants
        are frozen already. The caller checks that it draws no random number.
        """
        match operand:
            case Value() | Slot() | LazyTuple():
                self.runtime(containers.freeze, operand)
            case Method(owner):
                self._require_pure(owner)
            case Partial(_, given):
                for each in given.values():
                    self._require_pure(each)
            case Closure(node, outer, given):
                _require_self_contained(body_of(node), names_bound(node), outer)
                for each in given.values():
                    self._require_pure(each)
            case Stream(body, scope):
                if not scope.is_runtime and scope.outer:
                    _require_self_contained(body, scope.stores, scope.outer)
                for name, each in scope.bindings.items():
                    if name in scope.given:
                        self._require_pure(each)

    def _call_apart(self, closure: Closure, names: list[str], values: list[Value]) -> Value:
        is_recursive, depth = closure in self._open, WORD(machine.DEPTH)
        function = self._written.get(closure) or self._write(closure, names)
        if is_recursive:
            if any(
                holds_a_recursion(each.node) for each in self._open[self._open.index(closure) :]
            ):
                raise Unsupported(
                    "one function that calls itself inside another", refusals.TOP_LEVEL
                )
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
        bound: dict[str, Operand] = {
            name: Value(WORD(kinds[name]) if name in kinds else tag, word)
            for name, tag, word in pairs
        }
        with self.writing(function):
            kind = kinds.get("return")
            self._run_body(closure, bound, lambda v: self.give_back(self.typed(self.data(v), kind)))
        return function

    def _run_body(
        self, closure: Closure, bound: dict[str, Operand], leave: Callable[[Operand], None]
    ) -> None:
        self._open.append(closure)
        with self.inside(Frame(self._scope_for(closure, bound), leave)):
            self.run(body_of(closure.node))
            if "return" in _kinds(closure):
                self.instruction("fail", [])
            else:
                leave(NOTHING)
        self._open.pop()

    def _scope_for(self, closure: Closure, bound: dict[str, Operand]) -> Scope:
        kinds, is_shared = _kinds(closure), holds_a_recursion(closure.node)
        scope = self.open_scope(closure.outer, names_bound(closure.node).copy(), is_shared)
        scope.given = set(bound)
        for name, operand in bound.items():
            is_fixed = not isinstance(operand, Value) or operand.kind == tags.NONE
            if is_fixed and scope.stores[name] == 1:
                scope.bindings[name] = NOTHING if isinstance(operand, Value) else operand
            else:
                slot = scope.bindings[name] = self.slot(kinds.get(name), is_shared)
                self.store(slot, self.data(operand))
        return scope

    def open_scope(self, outer: Scope, stores: Counter[str], is_shared: bool = False) -> Scope:
        scope = Scope(outer.file, outer.is_runtime, outer.constants, outer, stores, {}, is_shared)
        if not scope.is_runtime:
            scope.entry, rest = self.builder.block, self.block()
            self.jump(rest, rest)
        return scope

    def variable(self, scope: Scope, name: str, kind: int | None = None) -> Slot:
        """A user's variable has no value each time its scope begins."""
        slot = scope.bindings[name] = self.slot(kind, scope.is_shared)
        if scope.entry:
            with self.builder.goto_block(scope.entry):
                self.store(slot, Value.of(tags.FAILED))
        return slot

    def is_data(self, operand: Operand) -> bool:
        return isinstance(operand, Value | Slot | LazyTuple)

    def typed(self, value: Value, kind: int | None) -> Value:
        if kind is None or kind == value.kind:
            return value
        if kind == tags.BOOL:
            return self.as_bool(self.truth(value))
        if (kind, value.kind) == (tags.INT, tags.BOOL):
            return Value.of(kind, value.word)
        return self.runtime(numbers.whole if kind == tags.INT else numbers.real, value)


def _require_self_contained(body: list[ast.stmt], own: Counter[str], outer: Scope) -> None:
    for node in (each for top in body for each in ast.walk(top)):
        if isinstance(node, ast.Name) and node.id not in own and outer.owner_of(node.id):
            raise Unsupported(
                f"a key, factory or generator that reads `{node.id}` here", refusals.SELF_CONTAINED
            )


@functools.lru_cache(maxsize=1024)
def _annotations(node: ast.FunctionDef) -> dict[str, str]:
    parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
    notes = {each.arg: each.annotation for each in parameters} | {"return": node.returns}
    return {name: note.id for name, note in notes.items() if isinstance(note, ast.Name)}


def _notes(closure: Closure) -> dict[str, str]:
    """The runtime's annotations are binding. A user's are not."""
    is_own = closure.outer.is_runtime and isinstance(closure.node, ast.FunctionDef)
    return _annotations(closure.node) if is_own else {}


def _kinds(closure: Closure) -> dict[str, int]:
    return {name: KINDS[note] for name, note in _notes(closure).items() if note in KINDS}


def _bind(
    closure: Closure, arguments: list[Operand], keywords: dict[str, Operand]
) -> dict[str, Operand]:
    """Each parameter's argument, in the order of the signature."""
    signature = closure.node.args
    ordered = [each.arg for each in signature.posonlyargs + signature.args]
    names = ordered + [each.arg for each in signature.kwonlyargs]
    given = dict(zip(ordered, arguments, strict=False))
    fits = not given.keys() & keywords.keys() and (signature.vararg or len(given) == len(arguments))
    fits = fits and not any(each.arg in keywords for each in signature.posonlyargs)
    given = closure.defaults | given | keywords
    if not fits or signature.kwarg or given.keys() != set(names):
        raise Unsupported("a call with these arguments", refusals.NAMED_PARAMETERS)
    rest = {signature.vararg.arg: LazyTuple(arguments[len(ordered) :])} if signature.vararg else {}
    return {name: given[name] for name in names} | rest
