"""Expressions, each evaluated in Python's order."""

import ast
import inspect
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any

from llvmlite import ir

from ulam import cards
from ulam.errors import UlamError
from ulam.functions import tags
from ulam.functions.compiler import refusals
from ulam.functions.compiler.calls import Calls
from ulam.functions.compiler.emitter import BIT, NOTHING, WHOLE
from ulam.functions.compiler.heap import tags_with
from ulam.functions.compiler.things import (
    WORD,
    Closure,
    LazyTuple,
    Method,
    Operand,
    PythonObject,
    Range,
    Slot,
    Stream,
    Unsupported,
    Value,
    stores_in,
)
from ulam.functions.runtime import catalogue, comparing, containers, mappings, rows, sets, text
from ulam.functions.runtime.machine import Words
from ulam.functions.source import Definition


class Expressions(Calls):
    @abstractmethod
    def assign(self, target: ast.expr, operand: Operand) -> None: ...

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        """Failures and refusals in a user's code name its line."""
        scope, unit, before = self.frame.scope, self.unit, self.unit.line
        where = "" if scope.is_runtime else f"{scope.file}, line {node.lineno}: "
        if where:
            if where not in self.lines:
                self.lines.append(where)
            unit.line = self.lines.index(where)
        try:
            yield
        except Unsupported as refusal:
            refusal.where = refusal.where or where
            raise
        unit.line = before

    def value(self, node: ast.expr) -> Value:
        return self.data(self.evaluate(node))

    def data(self, operand: Operand) -> Value:
        match operand:
            case Value():
                return operand
            case Slot():
                return self.load(operand)
            case LazyTuple(items):
                return self._row(tags.TUPLE, [*map(self.data, items)])
            case Range():
                return Value.of(tags.RANGE, self.runtime(containers.to_list, operand).word)
            case Method(owner, name):
                return self.runtime(rows.attribute, owner, self.constant(name))
            case PythonObject(target):
                raise refusals.about(target)
            case Stream():
                raise Unsupported("a generator that is kept or passed on", refusals.LISTED)
        raise Unsupported("a function as a value", refusals.BY_NAME)

    def truth(self, operand: Operand) -> Any:
        value = self.data(operand)
        if value.kind not in (*WHOLE, tags.NONE):
            value = self.runtime(comparing.truth, value)
        return self.is_set(value.word)

    def test(self, node: ast.expr) -> Any:
        """Whether it is true, without building the value of `and`, `or` or `not`."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.negated(self.test(node.operand))
        if isinstance(node, ast.BoolOp):
            steps = (self.as_bool(self.test(each)) for each in node.values)
            return self.truth(self._first_of(steps, len(node.values), isinstance(node.op, ast.Or)))
        return self.truth(self.evaluate(node))

    def negated(self, bit: Any) -> Any:
        return BIT(1 - bit.constant) if isinstance(bit, ir.Constant) else self.builder.not_(bit)

    def evaluate(self, node: ast.expr) -> Operand:
        with self.at(node):
            return self._evaluate(node)

    def _evaluate(self, node: ast.expr) -> Operand:
        match node:
            case ast.Constant(constant):
                return self.constant(constant)
            case ast.Name(name):
                return self._named(name)
            case ast.NamedExpr(target, inner):
                self.assign(target, value := self.value(inner))
                return value
            case ast.Attribute(owner, name):
                return self._attribute(self.evaluate(owner), name)
            case ast.Subscript(owner, ast.Slice() as part):
                return self.runtime(rows.sliced, self.value(owner), *self.bounds(part))
            case ast.Subscript(owner, key):
                return self.item(self.evaluate(owner), self.value(key))
            case ast.BinOp(left, operator, right):
                return self.operate(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not()):
                return self.as_bool(self.test(node))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return self.constant(-number)
            case ast.UnaryOp(operator, inner):
                return self.runtime(catalogue.OPERATORS[type(operator)], self.value(inner))
            case ast.BoolOp(operator, values):
                is_or = isinstance(operator, ast.Or)
                return self._first_of(map(self.value, values), len(values), is_or)
            case ast.Compare():
                return self._first_of(self._links(node), len(node.ops), False)
            case ast.IfExp(condition, one, other):
                return self._choice(self.test(condition), one, other)
            case ast.Call():
                return self._call_node(node)
            case ast.Lambda():
                return self.closure(node)
        return self._collection(node)

    def _collection(self, node: ast.expr) -> Operand:
        match node:
            case ast.Tuple(items) if not any(isinstance(each, ast.Starred) for each in items):
                return LazyTuple([self.value(each) for each in items])
            case ast.Tuple(items):
                return Value.of(tags.TUPLE, self._list(items).word)
            case ast.List(items):
                return self._list(items)
            case ast.Set(items):
                return self.runtime(sets.from_display, self._list(items))
            case ast.Dict(keys, values) if all(keys):
                pairs = [ast.Tuple([k, v]) for k, v in zip(keys, values, strict=True) if k]
                listed = self._list([ast.copy_location(pair, node) for pair in pairs])
                return self.runtime(mappings.from_pairs, listed)
            case ast.GeneratorExp(item, loops):
                return self._generator(node, item, loops)
            case ast.ListComp(item, loops):
                return self.runtime(containers.to_list, self._generator(node, item, loops))
            case ast.SetComp(item, loops):
                return self.runtime(sets.to_set, self._generator(node, item, loops))
            case ast.DictComp(key, item, loops):
                pair = ast.copy_location(ast.Tuple([key, item]), node)
                return self.runtime(mappings.from_pairs, self._generator(node, pair, loops))
            case ast.JoinedStr(parts):
                return self.runtime(text.join, self.constant(""), self._list(parts))
            case ast.FormattedValue(inner, -1, None):
                return self.runtime(text.to_str, self.value(inner))
        raise refusals.about_syntax(node)

    def _named(self, name: str) -> Operand:
        scope = self.frame.scope
        owner = scope.owner_of(name)
        if owner is None:
            if name not in scope.constants:
                raise Unsupported(f"the unknown name `{name}`", "Check its spelling.")
            return self.constant(scope.constants[name])
        if name in owner.ended:
            raise Unsupported(
                f"`{name}`, outside the block that makes it,", "Make it before the block."
            )
        operand = owner.bindings[name] if name in owner.bindings else self.variable(owner, name)
        if not isinstance(operand, Slot):
            return operand
        value = self.load(operand)
        if not scope.is_runtime:
            self.require(self.is_set(value.tag))  # It may have no value yet.
        return value

    def _attribute(self, owner: Operand, name: str) -> Operand:
        if isinstance(owner, PythonObject):
            if isinstance(inspect.getattr_static(owner.target, name, property()), property):
                raise refusals.about(owner.target)
            return self.constant(getattr(owner.target, name))
        if name in catalogue.METHODS:
            self.require_tag(value := self.data(owner), tags_with(name) | (1 << tags.RECORD))
            return Method(self.held(value), name)
        return self.runtime(rows.attribute, owner, self.constant(name))

    def item(self, owner: Operand, key: Value) -> Value:
        if isinstance(owner, PythonObject) and isinstance(owner.target, Words):
            return Value.of(tags.INT, self.read(owner.target, self.typed(key, tags.INT).word))
        return self.runtime(containers.get_item, self.data(owner), key)

    def bounds(self, part: ast.Slice) -> list[Value]:
        return [
            self.value(each) if each else NOTHING for each in (part.lower, part.upper, part.step)
        ]

    def operate(self, operator: ast.operator, a: Value, b: Value) -> Value:
        if self.frame.scope.is_runtime and (result := self.machine_step(operator, a, b)):
            return result
        if type(operator) not in catalogue.OPERATORS:
            raise Unsupported("`@`", refusals.BY_HAND)
        return self.runtime(catalogue.OPERATORS[type(operator)], a, b)

    def _first_of(self, values: Iterator[Value], count: int, that_is: bool) -> Value:
        """The first value that is true, or that is false. Failing that, the last."""
        value = next(values)
        if count == 1:
            return value
        bit = self.truth(value)
        if isinstance(bit, ir.Constant):
            return value if bit.constant == that_is else self._first_of(values, count - 1, that_is)
        result, end = self.slot(), self.block()
        self.store(result, value)
        self.branch(self.negated(bit) if that_is else bit, self.block(), end)
        self.store(result, other := self._first_of(values, count - 1, that_is))
        self.jump(end, end)
        return self.load(Slot(result.place, value.kind if value.kind == other.kind else None))

    def _choice(self, bit: Any, one: ast.expr, other: ast.expr) -> Operand:
        if isinstance(bit, ir.Constant) and self.frame.scope.is_runtime:
            return self.evaluate(one if bit.constant else other)
        result, second, end = self.slot(), self.block(), self.block()
        self.branch(bit, self.block(), second)
        self.store(result, a := self.value(one))
        self.jump(end, second)
        self.store(result, b := self.value(other))
        self.jump(end, end)
        return self.load(Slot(result.place, a.kind if a.kind == b.kind else None))

    def _links(self, node: ast.Compare) -> Iterator[Value]:
        left = self.evaluate(node.left)
        for operator, other in zip(node.ops, node.comparators, strict=True):
            is_search = isinstance(operator, ast.In | ast.NotIn) and other is node.comparators[-1]
            if is_search and isinstance(other, ast.List | ast.Set):  # It need not be built.
                right = self.evaluate(ast.copy_location(ast.Tuple(other.elts), other))
                if isinstance(other, ast.Set):
                    for key in (left, *(right.items if isinstance(right, LazyTuple) else [right])):
                        self.runtime(comparing.require_hashable, self.data(key))
            else:
                right = self.evaluate(other)
            yield self.as_bool(self.related(operator, left, right))
            left = right

    def related(self, operator: ast.cmpop, left: Operand, right: Operand) -> Any:
        opposite = {ast.NotIn: ast.In, ast.IsNot: ast.Is, ast.NotEq: ast.Eq}.get(type(operator))
        if opposite:
            return self.negated(self.related(opposite(), left, right))
        if isinstance(operator, ast.Is) and isinstance(right, Value) and right.kind == tags.NONE:
            is_data = self.is_data(left) or not self.frame.scope.is_runtime
            return self.compare("==", self.data(left).tag, WORD(tags.NONE)) if is_data else BIT(0)
        a = self.data(left)
        if isinstance(operator, ast.In) and isinstance(right, LazyTuple):
            bits = [self.related(ast.Eq(), a, each) for each in right.items]
            return reduce(self.builder.or_, bits, BIT(0))
        if isinstance(operator, ast.In):
            search = containers.contains if self.is_data(right) else containers.yields
            return self.truth(self.runtime(search, right, a))
        b = self.data(right)
        result = None if isinstance(operator, ast.Is) else self.machine_step(operator, a, b)
        return self.truth(result or self.runtime(catalogue.OPERATORS[type(operator)], a, b))

    def _call_node(self, node: ast.Call) -> Operand:
        if isinstance(node.func, ast.Attribute):
            owner, name = self.evaluate(node.func.value), node.func.attr
            if not isinstance(owner, PythonObject) and name not in catalogue.METHODS:
                raise Unsupported(f"the method `{name}`", refusals.BY_HAND)
            callee = self._attribute(owner, name)
        else:
            callee = self.evaluate(node.func)
        if isinstance(callee, PythonObject) and (name := getattr(callee.target, "instruction", "")):
            return self._instruction(name, node.args)
        match callee, node.args:
            case PythonObject(cards.named), [ast.Constant(str(spelling))] if not node.keywords:
                with suppress(UlamError):
                    return self.constant(cards.named(spelling))
        if any(isinstance(each, ast.Starred) for each in node.args) and not node.keywords:
            return self.call_with(callee, Value.of(tags.TUPLE, self._list(node.args).word))
        arguments = [self.evaluate(each) for each in node.args]
        keywords = {each.arg or "**": self.evaluate(each.value) for each in node.keywords}
        return self.call(callee, arguments, keywords)

    def _instruction(self, name: str, nodes: list[ast.expr]) -> Operand:
        if name == "is_value":
            return Value.of(tags.BOOL, self.is_data(self.evaluate(nodes[0])))
        if name == "attempt":
            result, failed, end = self.slot(), self.block(), self.block()
            usual, self.unit.failure = self.unit.failure, failed
            self.store(result, self.data(self.call(self.evaluate(nodes[0]), [], {})))
            self.unit.failure = usual
            self.jump(end, failed)
            self.store(result, Value.of(tags.FAILED))
            self.jump(end, end)
            return self.load(result)
        if name in ("checked", "llvm"):
            return self.instruction(name, [*map(self.value, nodes[1:])], ast.literal_eval(nodes[0]))
        return self.instruction(name, [*map(self.value, nodes)])

    def closure(self, node: Definition) -> Closure:
        signature = node.args
        ordered = reversed(signature.posonlyargs + signature.args)
        pairs = [*zip(ordered, reversed(signature.defaults), strict=False)]
        named = zip(signature.kwonlyargs, signature.kw_defaults, strict=True)
        pairs += [(name, default) for name, default in named if default]
        return Closure(node, self.frame.scope, {k.arg: self.held(self.value(v)) for k, v in pairs})

    def _row(self, tag: int, values: list[Value]) -> Value:
        room = Value.of(tags.INT, len(values))
        row = self.runtime(rows.new_row, room, room)
        for index, value in enumerate(values):
            self.runtime(rows.put, row, Value.of(tags.INT, index), value)
        return Value.of(tag, row.word)

    def _list(self, items: list[ast.expr]) -> Value:
        if not any(isinstance(each, ast.Starred) for each in items):
            return self._row(tags.LIST, [*map(self.value, items)])
        row = self._row(tags.LIST, [])
        for each in items:
            if isinstance(each, ast.Starred):
                self.runtime(containers.extend, row, self.evaluate(each.value))
            else:
                self.runtime(containers.append, row, self.value(each))
        return row

    def _generator(self, node: ast.expr, item: ast.expr, loops: list[ast.comprehension]) -> Stream:
        """Only the first loop's source is evaluated at once."""
        body: ast.stmt = ast.Expr(ast.Yield(item))
        for loop in reversed(loops):
            for condition in reversed(loop.ifs):
                body = ast.If(condition, [ast.copy_location(body, node)], [])
            source = ast.copy_location(ast.Name(".0"), node) if loop is loops[0] else loop.iter
            body = ast.For(loop.target, source, [ast.copy_location(body, node)], [])
        first = self.evaluate(loops[0].iter)
        first = first if isinstance(first, Range) else self.stream_of(first)
        targets = stores_in([ast.arg(".0"), *(each.target for each in loops)])
        scope = self.open_scope(self.frame.scope, targets)
        scope.bindings[".0"], scope.given = first, {".0"}
        return Stream([ast.copy_location(body, node)], scope, self.held(Value.of(tags.INT, 0)))
