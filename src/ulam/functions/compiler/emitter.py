"""Write LLVM's instructions: variables, branches, memory, and the runtime's primitives."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from llvmlite import ir

from ulam.functions import tags, watch
from ulam.functions.compiler import refusals
from ulam.functions.compiler.things import WORD, Slot, Unsupported, Value
from ulam.functions.runtime import machine
from ulam.functions.runtime.machine import Words

BIT, BYTE, REAL = ir.IntType(1), ir.IntType(8), ir.DoubleType()
PAIR = ir.LiteralStructType([WORD, WORD])
NOTHING = Value.of(tags.NONE)
WHOLE = tags.INT, tags.BOOL
_WHOLE_STEPS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
    **{ast.LShift: "shl", ast.RShift: "ashr"},
}
_REAL_STEPS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv", ast.Mod: "frem"}
SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


@dataclass
class Unit:
    """The LLVM function being written."""

    function: Any
    builder: Any
    variables: Any  # A builder in its first block.
    failure: Any  # The block to go to when the deal fails.
    result: Value  # Two phi nodes, in its last block.
    line: int = 0
    failures: dict[tuple[Any, int], Any] = field(default_factory=dict)


class Emitter:
    unit: Unit

    def __init__(self) -> None:
        self.module = ir.Module()
        self.offsets: dict[Any, int] = {}
        self.context_size = 0
        self.lines = [""]  # Each line of the user's that compiled code may name.
        root = self.module.add_metadata(["memory"])
        kinds = {k: self.module.add_metadata([k, root]) for k in ("field", "cell", "byte", "own")}
        self._kinds = {k: self.module.add_metadata([n, n, WORD(0)]) for k, n in kinds.items()}
        for words in (machine.ARENA, machine.STATUS):
            self.offset_of(words)

    @property
    def builder(self) -> Any:
        return self.unit.builder

    @contextmanager
    def writing(self, function: Any) -> Iterator[None]:
        """It has one `ret`. LLVM sees through a choice of tags, but not a choice of pairs."""
        first, failure, start, end = (function.append_basic_block() for _ in range(4))
        leaving = ir.IRBuilder(end)
        result = Value(leaving.phi(WORD), leaving.phi(WORD))
        pair = leaving.insert_value(PAIR(ir.Undefined), result.tag, 0)
        leaving.ret(leaving.insert_value(pair, result.word, 1))
        before = getattr(self, "unit", None)
        self.unit = Unit(function, ir.IRBuilder(failure), ir.IRBuilder(first), failure, result)
        self.give_back(Value.of(tags.FAILED), start)
        yield
        self.builder.unreachable()
        self.unit.variables.branch(start)
        self.unit = before or self.unit

    def block(self) -> Any:
        return self.unit.function.append_basic_block()

    def jump(self, target: Any, then: Any = None) -> None:
        """Go to one block, and write on in another, which by default nothing reaches."""
        self.builder.branch(target)
        self.builder.position_at_end(then or self.block())

    def branch(self, condition: Any, yes: Any, no: Any) -> None:
        """Write on in `yes`."""
        self.builder.cbranch(condition, yes, no)
        self.builder.position_at_end(yes)

    def give_back(self, result: Value, then: Any = None) -> None:
        for phi, part in zip(self.unit.result, result, strict=True):
            phi.add_incoming(part, self.builder.block)
        self.jump(self.unit.result.tag.parent, then)

    def failure(self) -> Any:
        """The way out for a failed deal, which notes the user's innermost line."""
        unit = self.unit
        if unit.line and (unit.failure, unit.line) not in unit.failures:
            here, block = self.builder.block, self.block()
            self.builder.position_at_end(block)
            noted = self.read(machine.STATUS, WORD(machine.LINE))
            line = self.builder.select(self.is_set(noted), noted, WORD(unit.line))
            self.write(machine.STATUS, WORD(machine.LINE), line)
            self.jump(unit.failure, here)
            unit.failures[unit.failure, unit.line] = block
        return unit.failures.get((unit.failure, unit.line), unit.failure)

    def require(self, condition: Any) -> None:
        rest = self.block()
        self.builder.cbranch(condition, rest, self.failure()).set_weights([2000, 1])
        self.builder.position_at_end(rest)

    def require_tag(self, value: Value, bits: int) -> None:
        self.require(
            self.is_set(self.builder.and_(self.builder.shl(WORD(1), value.tag), WORD(bits)))
        )

    def is_set(self, word: Any) -> Any:
        if isinstance(word, ir.CastInstr) and word.operands[0].type == BIT:
            return word.operands[0]
        return self.compare("!=", word, WORD(0))

    def compare(self, sign: str, a: Any, b: Any) -> Any:
        if isinstance(a, ir.Constant) and isinstance(b, ir.Constant) and sign in ("==", "!="):
            return BIT(int((a.constant == b.constant) == (sign == "==")))
        return self.builder.icmp_signed(sign, a, b)

    def as_bool(self, bit: Any) -> Value:
        is_fixed = isinstance(bit, ir.Constant)
        return Value.of(tags.BOOL, bit.constant if is_fixed else self.builder.zext(bit, WORD))

    def offset_of(self, words: Words) -> int:
        if words not in self.offsets:
            self.offsets[words] = self.context_size
            self.context_size += words.count
        return self.offsets[words]

    def _in_context(self, words: Words, index: Any) -> Any:
        start = self.builder.gep(self.builder.function.args[0], [WORD(self.offset_of(words))], True)
        return self.builder.gep(start, [index], True)

    def read(self, words: Words, index: Any) -> Any:
        return self._marked(self.builder.load(self._in_context(words, index)), "own")

    def write(self, words: Words, index: Any, word: Any) -> None:
        self._marked(self.builder.store(word, self._in_context(words, index)), "own")

    def _marked(self, access: Any, kind: str) -> Any:
        access.set_metadata("tbaa", self._kinds[kind])
        return access

    def slot(self, kind: int | None = None, is_shared: bool = False) -> Slot:
        if is_shared:
            return Slot(Words(2), kind)
        places = [self.unit.variables.alloca(WORD) for _ in range(2)]
        self.unit.variables.store(WORD(tags.FAILED), places[0])
        return Slot(places, kind)

    def _places(self, slot: Slot) -> list[Any]:
        if isinstance(slot.place, Words):
            return [self._in_context(slot.place, WORD(i)) for i in range(2)]
        if slot.place[0].function is not self.builder.function:
            raise Unsupported("this inner function that calls itself", refusals.TOP_LEVEL)
        return list(slot.place)

    def load(self, slot: Slot) -> Value:
        tag, word = self._places(slot)
        known = None if slot.kind is None else WORD(slot.kind)
        return Value(known or self.builder.load(tag), self.builder.load(word))

    def store(self, slot: Slot, value: Value) -> None:
        assert slot.kind in (None, value.kind), "a variable of the runtime keeps its type"
        tag, word = self._places(slot)
        self.builder.store(value.word, word)
        if slot.kind is None:
            self.builder.store(value.tag, tag)

    def held(self, value: Value) -> Slot:
        slot = self.slot(value.kind)
        self.store(slot, value)
        return slot

    def _real(self, value: Value) -> Any:
        return self.builder.bitcast(value.word, REAL)

    def _float(self, real: Any) -> Value:
        return Value.of(tags.FLOAT, self.builder.bitcast(real, WORD))

    def machine_step(self, operator: ast.AST, a: Value, b: Value) -> Value | None:
        """Arithmetic or a comparison, if both are known to be whole numbers, or both floats."""
        step: Any = type(operator)
        if a.kind in WHOLE and b.kind in WHOLE:
            if step in SIGNS:
                return self.as_bool(self.compare(SIGNS[step], a.word, b.word))
            return Value.of(tags.INT, getattr(self.builder, _WHOLE_STEPS[step])(a.word, b.word))
        if a.kind == b.kind == tags.FLOAT:
            x, y = self._real(a), self._real(b)
            if step in SIGNS:
                order = "fcmp_unordered" if step is ast.NotEq else "fcmp_ordered"
                return self.as_bool(getattr(self.builder, order)(SIGNS[step], x, y))
            return self._float(getattr(self.builder, _REAL_STEPS[step])(x, y))
        return None

    def poll(self) -> None:
        flag = self._pointer(self.read(machine.STATUS, WORD(machine.WATCH)), WORD(watch.STOP), WORD)
        stop = self._marked(self.builder.load_atomic(flag, "monotonic", 8), "own")
        self.require(self.compare("==", stop, WORD(0)))

    def _pointer(self, address: Any, index: Any, kind: Any) -> Any:
        return self.builder.gep(self.builder.inttoptr(address, kind.as_pointer()), [index])

    def instruction(self, name: str, values: list[Value], text: str = "") -> Value:
        """One of runtime/machine.py's. `text` is its first argument, where that is a name."""
        builder, words = self.builder, [value.word for value in values]
        match name:
            case "tag" | "word":
                return Value.of(tags.INT, getattr(values[0], name))
            case "value":
                return Value(*words)
            case "field" | "cell" | "byte":
                place = self._pointer(words[0], words[1], BYTE if name == "byte" else WORD)
                return Value.of(
                    tags.INT, builder.zext(self._marked(builder.load(place), name), WORD)
                )
            case "set_field" | "set_cell" | "set_byte":
                kind = BYTE if name == "set_byte" else WORD
                place = self._pointer(words[0], words[1], kind)
                self._marked(builder.store(builder.trunc(words[2], kind), place), name[4:])
            case "move_bytes" | "fill_bytes":
                self._bytes(name == "move_bytes", *words)
            case "is_index":
                shape = ir.FunctionType(BIT, [BIT, BIT])
                expect = self.module.declare_intrinsic("llvm.expect", [BIT], shape)
                return self.as_bool(
                    builder.call(expect, [builder.icmp_unsigned("<", *words), BIT(1)])
                )
            case "checked":
                pair = getattr(builder, f"s{text}_with_overflow")(*words)
                with builder.if_then(builder.extract_value(pair, 1), likely=False):
                    self.write(machine.STATUS, WORD(machine.REASON), WORD(tags.TOO_LARGE))
                    builder.branch(self.failure())
                return Value.of(tags.INT, builder.extract_value(pair, 0))
            case "llvm" if text == "ctpop":
                return Value.of(tags.INT, builder.ctpop(words[0]))
            case "llvm":
                shape = ir.FunctionType(REAL, [REAL] * len(values))
                if text == "pow":  # LLVM's own is rewritten, in ways that round differently.
                    function = self.module.declare_intrinsic(text, [], shape)
                    function.attributes.add("nobuiltin")
                else:
                    function = self.module.declare_intrinsic(f"llvm.{text}", [REAL], shape)
                return self._float(builder.call(function, [*map(self._real, values)]))
            case "to_float":
                return self._float(builder.sitofp(words[0], REAL))
            case "to_int":
                return Value.of(tags.INT, builder.fptosi(self._real(values[0]), WORD))
            case "call":
                function = builder.inttoptr(
                    words[0], ir.FunctionType(WORD, [WORD] * 2).as_pointer()
                )
                return Value.of(tags.INT, builder.call(function, words[1:]))
            case "poll":
                self.poll()
            case "fail":
                self.jump(self.failure())
        return NOTHING

    def _bytes(self, is_move: bool, target: Any, source: Any, count: Any) -> None:
        pointer = BYTE.as_pointer()
        name, kinds = ("memmove", [pointer, pointer]) if is_move else ("memset", [pointer])
        what = (
            self.builder.inttoptr(source, pointer) if is_move else self.builder.trunc(source, BYTE)
        )
        function = self.module.declare_intrinsic(f"llvm.{name}", [*kinds, WORD])
        self.builder.call(function, [self.builder.inttoptr(target, pointer), what, count, BIT(0)])
