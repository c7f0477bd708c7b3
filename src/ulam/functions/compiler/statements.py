"""Statements: assignments, branches and loops."""

import ast
import importlib
from collections import defaultdict
from typing import Any

from llvmlite import ir

from ulam.functions import tags
from ulam.functions.compiler import refusals
from ulam.functions.compiler.calls import KINDS
from ulam.functions.compiler.emitter import BIT, NOTHING
from ulam.functions.compiler.expressions import Expressions
from ulam.functions.compiler.things import (
    WORD,
    Frame,
    LazyTuple,
    Operand,
    PythonObject,
    Range,
    Slot,
    Stream,
    Unsupported,
    Value,
)
from ulam.functions.runtime import arithmetic, containers, rows
from ulam.functions.runtime.machine import Words


class Statements(Expressions):
    def run(self, body: list[ast.stmt]) -> None:
        """A function or a generator lasts only for its block, which is where it surely exists."""
        scope = self.frame.scope
        before = set(scope.bindings)
        self.run_in_this_block(body)
        scope.ended.update(
            name
            for name in scope.bindings.keys() - before
            if not isinstance(scope.bindings[name], Slot)
        )

    def run_in_this_block(self, body: list[ast.stmt]) -> None:
        for node in body:
            with self.at(node):
                self._run(node)

    def _run(self, node: ast.stmt) -> None:
        frame = self.frame
        match node:
            case ast.Expr(ast.Yield(item)) if frame.on_yield:
                frame.on_yield(self.evaluate(item) if item else NOTHING)
            case ast.Expr(ast.YieldFrom(items)):
                name = ast.copy_location(ast.Name(f".{id(node)}"), node)
                frame.scope.stores[name.id] = 2
                self._for(name, items, [ast.copy_location(ast.Expr(ast.Yield(name)), node)], [])
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.AnnAssign(value=None):
                pass
            case ast.Expr(inner):
                self.evaluate(inner)
            case ast.Assign(targets, inner):
                operand = self.evaluate(inner) if len(targets) == 1 else self.value(inner)
                for target in targets:
                    self.assign(target, operand)
            case ast.AnnAssign(ast.Name(name), note, ast.expr() as inner) if frame.scope.is_runtime:
                slot = frame.scope.bindings[name] = self.slot(KINDS.get(ast.unparse(note)))
                self.store(slot, self.typed(self.value(inner), slot.kind))
            case ast.AnnAssign(target, _, ast.expr() as inner):
                self.assign(target, self.evaluate(inner))
            case ast.AugAssign():
                self._change(node)
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.Return(inner):
                frame.on_return(self.evaluate(inner) if inner else NOTHING)
            case ast.FunctionDef(name, decorator_list=[]):
                self._bind_name(name, self.closure(node))
            case ast.Import() | ast.ImportFrom(level=0):
                self._import(node)
            case _:
                self._control_flow(node)

    def _control_flow(self, node: ast.stmt) -> None:
        match node:
            case ast.If(condition, body, otherwise):
                self._if(self.test(condition), body, otherwise)
            case ast.While():
                self._while(node)
            case ast.For(target, items, body, otherwise):
                self._for(target, items, body, otherwise)
            case ast.Continue() | ast.Break():
                again, end = self.frame.loops[-1]
                self.jump(end if isinstance(node, ast.Break) else again)
            case ast.Match():
                self._match(node)
            # Plain Python takes any deal with an error, so it runs the handlers too.
            case ast.Assert(condition):
                self.require(self.test(condition))
            case ast.Raise():
                self.instruction("fail", [])
            case ast.Try(body, _, otherwise, []):
                self.run(body + otherwise)
            case _:
                raise refusals.about_syntax(node)

    def assign(self, target: ast.expr, operand: Operand) -> None:
        match target:
            case ast.Name(name):
                self._bind_name(name, operand)
            case ast.Tuple(targets) | ast.List(targets):
                for each, part in zip(targets, self._unpacked(targets, operand), strict=True):
                    self.assign(each.value if isinstance(each, ast.Starred) else each, part)
            case ast.Subscript(owner, ast.Slice() as part):
                self.runtime(containers.set_slice, self.value(owner), *self.bounds(part), operand)
            case ast.Subscript(owner, key):
                value = self.data(operand)
                self._set_item(self.evaluate(owner), self.value(key), value)
            case _:
                raise refusals.about_syntax(target)

    def _bind_name(self, name: str, operand: Operand, keeps_type: bool = True) -> None:
        scope = self.frame.scope.owner_of(name)
        if scope is None:
            raise Unsupported(
                f"a change to `{name}`, which outlives the deal,", "Use a local variable."
            )
        if not self.is_data(operand) and scope.stores[name] == 1 and name not in scope.bindings:
            scope.bindings[name] = operand
            return
        value = self.data(operand)
        if name not in scope.bindings:
            is_typed = scope.is_runtime and keeps_type and value.kind in KINDS.values()
            self.variable(scope, name, value.kind if is_typed else None)
        slot = scope.bindings[name]
        assert isinstance(slot, Slot)
        self.store(slot, self.typed(value, slot.kind))

    def _unpacked(self, targets: list[Any], operand: Operand) -> list[Operand]:
        stars = [
            i for i, each in enumerate(targets) if isinstance(each, ast.Starred | ast.MatchStar)
        ]
        if isinstance(operand, LazyTuple) and len(operand.items) == len(targets) and not stars:
            return operand.items
        items = operand if self.is_data(operand) else self.runtime(containers.to_list, operand)
        count, star = Value.of(tags.INT, len(targets)), Value.of(tags.INT, (stars or [-1])[0])
        row = self.runtime(containers.unpacked, items, count, star)
        return [self.runtime(rows.at, row, Value.of(tags.INT, i)) for i in range(len(targets))]

    def _set_item(self, owner: Operand, key: Value, value: Value) -> None:
        if isinstance(owner, PythonObject) and isinstance(owner.target, Words):
            index, number = (self.typed(each, tags.INT).word for each in (key, value))
            self.write(owner.target, index, number)
        else:
            self.runtime(containers.set_item, self.data(owner), key, value)

    def _change(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            other = self.evaluate(node.value)
            if old.kind in KINDS.values():
                return self.operate(node.op, old, self.data(other))
            if not isinstance(node.op, ast.Add):
                return self.runtime(
                    arithmetic.in_place, old, self.operate(node.op, old, self.data(other))
                )
            if not isinstance(other, Stream):
                return self.runtime(arithmetic.add_to, old, self.data(other))
            self.runtime(containers.extend, old, other)
            return old

        match node.target:
            case ast.Name(name):
                self._bind_name(name, changed(self.value(node.target)))
            case ast.Subscript(inner, index) if not isinstance(index, ast.Slice):
                owner, key = self.evaluate(inner), self.value(index)
                self._set_item(owner, key, changed(self.item(owner, key)))
            case _:
                raise refusals.about_syntax(node)

    def _delete(self, target: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self.value(target)
                self._bind_name(name, Value.of(tags.FAILED))
            case ast.Subscript(owner, ast.Slice() as part):
                self.runtime(rows.delete_slice, self.value(owner), *self.bounds(part))
            case ast.Subscript(owner, key):
                self.runtime(containers.delete_item, self.value(owner), self.value(key))
            case _:
                raise refusals.about_syntax(target)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for each in node.names:
            name = each.asname or each.name.partition(".")[0]
            try:
                if isinstance(node, ast.ImportFrom):
                    found = getattr(importlib.import_module(node.module or ""), each.name)
                else:
                    found = importlib.import_module(each.name if each.asname else name)
            except (ImportError, AttributeError):
                raise Unsupported(f"the import of `{each.name}`", "Check its spelling.") from None
            self._bind_name(name, self.constant(found))

    def _if(self, bit: Any, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        if isinstance(bit, ir.Constant):
            self.run(body if bit.constant else otherwise)
            return
        second, end = self.block(), self.block()
        self.branch(bit, self.block(), second)
        self.run(body)
        self.jump(end, second)
        self.run(otherwise)
        self.jump(end, end)

    def _loop(self, body: list[ast.stmt], again: Any, end: Any) -> None:
        self.frame.loops.append((again, end))
        self.run(body)
        self.frame.loops.pop()
        self.jump(again, again)

    def _while(self, node: ast.While) -> None:
        top, again, spent, end = (self.block() for _ in range(4))
        self.jump(top, top)
        self.branch(self.test(node.test), self.block(), spent)
        self._loop(node.body, again, end)
        if not self.frame.scope.is_runtime:
            self.poll()
        self.jump(top, spent)
        self.run(node.orelse)
        self.jump(end, end)

    def _for(
        self, target: ast.expr, source: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]
    ) -> None:
        items = self.evaluate(source)
        again, spent, end = (self.block() for _ in range(3))
        if isinstance(items, Range):
            is_own = self.frame.scope.is_runtime and isinstance(source, ast.Call)
            top, counter = self._count(target, items, spent, is_own)
            self._loop(body, again, end)
            operands = [self.load(counter), self.load(items.step)]
            if is_own:
                self.store(counter, self.operate(ast.Add(), *operands))
            else:
                self.store(counter, self.instruction("checked", operands, "add"))
                self.poll()
            self.jump(top, spent)
        else:
            stream = self.stream_of(items)
            resumes = self._inline_generator(target, stream, spent)
            self._loop(body, again, end)
            if isinstance(items, Stream) or not self.frame.scope.is_runtime:
                self.poll()
            self._switch(stream, resumes[-1] if resumes else spent, resumes[:-1], 1)
            self.builder.position_at_end(spent)
        self.run(otherwise)
        self.jump(end, end)

    def _count(self, target: ast.expr, items: Range, spent: Any, is_own: bool) -> tuple[Any, Slot]:
        counter, top = self.held(self.load(items.start)), self.block()
        self.jump(top, top)
        now, stop, step = (self.load(each).word for each in (counter, items.stop, items.step))
        ways = self.compare("<", now, stop), self.compare(">", now, stop)
        self.branch(
            self.builder.select(self.compare(">", step, WORD(0)), *ways), self.block(), spent
        )
        if isinstance(target, ast.Name):
            self._bind_name(target.id, Value.of(tags.INT, now), keeps_type=is_own)
        else:
            self.assign(target, Value.of(tags.INT, now))
        return top, counter

    def stream_of(self, operand: Operand) -> Stream:
        if isinstance(operand, Range):
            operand = self.call(PythonObject(containers.each_counted), [operand], {})
        elif not isinstance(operand, Stream):
            operand = self.call(PythonObject(containers.each), [self.data(operand)], {})
        assert isinstance(operand, Stream)
        return operand

    def _inline_generator(self, target: ast.expr, stream: Stream, spent: Any) -> list[Any]:
        """Write a generator's body, so that each `yield` leads to the block that comes next.

        Returns the blocks after each `yield`.
        """
        if stream.is_read:
            raise Unsupported("a generator that is read in two places", refusals.LISTED)
        stream.is_read = True
        entry, start, received, reader = self.builder.block, self.block(), self.block(), self.frame
        resumes: list[Any] = []

        def on_yield(operand: Operand) -> None:
            resumes.append(self.block())
            self.store(stream.state, Value.of(tags.INT, len(resumes)))
            with self.inside(reader):
                if isinstance(target, ast.Name):
                    self._bind_name(target.id, self.data(operand), keeps_type=False)
                else:
                    self.assign(target, operand)
            self.jump(received, resumes[-1])

        def on_return(_: Operand) -> None:
            self.store(stream.state, Value.of(tags.INT, -1))
            self.jump(spent)

        self.builder.position_at_end(start)
        with self.inside(Frame(stream.scope, on_return, on_yield)):
            self.run(stream.body)
            on_return(NOTHING)
        self.jump(spent, entry)
        self._switch(stream, self.failure(), [start, *resumes], 0)  # An ended `zip` may read on.
        self.builder.position_at_end(received)
        return resumes

    def _switch(self, stream: Stream, default: Any, blocks: list[Any], first: int) -> None:
        switch = self.builder.switch(self.load(stream.state).word, default)
        for state, block in enumerate(blocks, first):
            switch.add_case(WORD(state), block)

    def _match(self, node: ast.Match) -> None:
        subject, end = self.value(node.subject), self.block()
        for case in node.cases:
            otherwise, caught = self.block(), defaultdict[str, Slot](self.slot)
            self._match_pattern(case.pattern, subject, otherwise, caught)
            for name, slot in caught.items():  # Only a whole match binds its names.
                self._bind_name(name, slot)
            self.branch(self.test(case.guard) if case.guard else BIT(1), self.block(), otherwise)
            self.run(case.body)
            self.jump(end, otherwise)
        self.jump(end, end)

    def _match_pattern(
        self, pattern: ast.pattern, subject: Value, otherwise: Any, caught: dict[str, Slot]
    ) -> None:
        bit = BIT(1)
        match pattern:
            case ast.MatchValue(inner):
                bit = self.related(ast.Eq(), subject, self.value(inner))
            case ast.MatchSingleton(constant):
                bit = self.related(ast.Is(), subject, self.constant(constant))
            case ast.MatchAs(name=name) | ast.MatchStar(name):
                if within := getattr(pattern, "pattern", None):
                    self._match_pattern(within, subject, otherwise, caught)
                if name:
                    self.store(caught[name], subject)
            case ast.MatchOr(options):
                fits = self.block()
                for option in options:
                    self._match_pattern(option, subject, following := self.block(), caught)
                    self.jump(fits, following)
                self.jump(otherwise, fits)
            case ast.MatchSequence(parts):
                stars = sum(isinstance(part, ast.MatchStar) for part in parts)
                sizes = Value.of(tags.INT, len(parts) - stars), Value.of(tags.BOOL, stars)
                is_such = self.runtime(containers.is_sequence_of, subject, *sizes)
                self.branch(self.truth(is_such), self.block(), otherwise)
                for part, item in zip(parts, self._unpacked(parts, subject), strict=True):
                    self._match_pattern(part, self.data(item), otherwise, caught)
            case _:
                raise refusals.about_syntax(pattern)
        self.branch(bit, self.block(), otherwise)
