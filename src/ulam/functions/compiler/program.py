"""A compiled program, and the memory in which one thread runs it."""

import ctypes
import functools
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock

from ulam.functions import tags
from ulam.functions.compiler.heap import Heap, NotData
from ulam.functions.compiler.statements import Statements
from ulam.functions.compiler.things import (
    WORD,
    Frame,
    Operand,
    Partial,
    PythonObject,
    Scope,
    Unsupported,
    Value,
)
from ulam.functions.fingerprint import fingerprint
from ulam.functions.runtime import machine, mappings, rows
from ulam.functions.runtime.machine import Words
from ulam.functions.source import reach
from ulam.jit import Array
from ulam.rules.function import Function, origin

ARENA_BYTES = 1 << 26  # Only the part that a deal uses is ever touched.
MAX_PROGRAMS = 32
_programs: dict[Any, "_Code"] = {}


class Call(NamedTuple):
    """A user's function, with the arguments that it gets by name."""

    function: Function
    arguments: dict[str, Any]


class _Code:
    """Arguments that are plain data are read at run time, so that a sweep compiles once."""

    def __init__(self, driver: Function, calls: Sequence[Call], hooks: dict) -> None:
        writer = Statements(hooks)
        writer.frame = Frame(Scope("", True, {}), writer.give_back)  # type: ignore[arg-type]
        with writer.writing(writer.declare("main", 0)):
            settings = Value.of(tags.INT, writer.read(machine.STATUS, WORD(machine.SETTINGS)))
            callees, count = list[Operand](), 0
            for function, arguments in calls:
                keywords: dict[str, Operand] = {}
                for name, argument in arguments.items():
                    keywords[name] = PythonObject(argument)
                    if (tag := _tag_of(argument)) is not None:
                        read = writer.runtime(rows.at, settings, Value.of(tags.INT, count))
                        keywords[name] = Value.of(tag, read.word)
                    count += 1
                callees.append(Partial(PythonObject(function), keywords))
            try:
                writer.give_back(writer.data(writer.call(PythonObject(driver), callees, {})))
            except RecursionError:
                raise Unsupported("a generator that calls itself", "Return a list.") from None
        with writer.writing(writer.declare("index", 0)):
            listed = Value.of(tags.INT, writer.read(machine.STATUS, WORD(machine.SETTINGS)))
            writer.give_back(writer.runtime(mappings.index_all, listed))
        self.heap, self.lines = writer.heap, writer.lines
        self.offsets, self.size = writer.offsets, writer.context_size
        self._engine = _jitted(writer.module)
        self.main, self._index = self._entry("main"), self._entry("index")
        self._tables = self.give_tables(self.heap)

    def _entry(self, name: str) -> Any:
        address = self._engine.get_function_address(f"{name}.entry")
        return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)

    def give_tables(self, heap: Heap) -> "Machine":
        """Give a heap's dictionaries their hash tables, in the memory that is returned."""
        memory = Machine(self, heap.put(list(heap.mappings))[1], 1 << 30 if heap.mappings else 8)
        if memory.run(np.zeros(2, np.int64), self._index) < 0:
            raise Unsupported("a range as a key", "Use a tuple.")
        return memory


class Machine:
    def __init__(self, code: _Code, settings: int, arena_bytes: int = ARENA_BYTES) -> None:
        self._code, self._context = code, np.zeros(code.size, np.int64)
        self._arena = np.empty(arena_bytes, np.uint8)
        start = self._arena.ctypes.data
        self[machine.ARENA][:] = start, start, start + arena_bytes
        self[machine.STATUS][machine.SETTINGS] = settings

    def __getitem__(self, words: Words) -> Array:
        if (offset := self._code.offsets.get(words)) is None:  # The program never reads them.
            return np.zeros(words.count, np.int64)
        return self._context[offset : offset + words.count]

    def run(self, watch: Array, entry: Any = None) -> int:
        """The whole number that the driver returns, or -1 if it fails. Other threads run on."""
        self[machine.STATUS][machine.WATCH] = watch.ctypes.data
        return int((entry or self._code.main)(self._context.ctypes.data))

    def last_failure(self) -> tuple[str, int]:
        """The user's file and line, and the reason."""
        status = self[machine.STATUS]
        return self._code.lines[status[machine.LINE]], int(status[machine.REASON])


class Program:
    """A driver of the runtime, compiled with the users' functions that it takes as arguments.

    `hooks` replaces some of the runtime's functions. `data` is put in a heap, for the driver.
    """

    def __init__(
        self,
        driver: Function,
        calls: Sequence[Call],
        hooks: dict,
        data: Any = None,
    ) -> None:
        key = driver, frozenset(hooks.items()), *map(_key, calls)
        with global_compiler_lock:  # No budget runs while Numba's lock is held.
            self._code = _programs.pop(key) if key in _programs else _Code(driver, calls, hooks)
            _programs[key] = self._code
            if len(_programs) > MAX_PROGRAMS:
                del _programs[next(iter(_programs))]
        given = [value for call in calls for value in call.arguments.values()]
        self._heap = Heap()
        self._settings = self._heap.put([v if _tag_of(v) else None for v in given] + [data])[1]
        self._tables = self._code.give_tables(self._heap)
        self._local = threading.local()

    def new_machine(self) -> Machine:
        return Machine(self._code, self._settings)

    @property
    def machine(self) -> Machine:
        """This thread's own."""
        if not hasattr(self._local, "machine"):
            self._local.machine = self.new_machine()
        return self._local.machine


def _tag_of(argument: Any) -> int | None:
    try:
        return Heap().put(argument)[0]
    except NotData:
        return None


def _key(call: Call) -> Any:
    kinds = [(name, _tag_of(value) or object()) for name, value in call.arguments.items()]
    orders = [tuple(each) for each in reach(call.function)[0] if isinstance(each, set | frozenset)]
    return fingerprint(call.function), origin(call.function), *kinds, *orders


@functools.cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


def _jitted(module: Any) -> Any:
    for name in ("main", "index"):
        inner = module.get_global(name)
        inner.linkage = "internal"
        entry = ir.Function(
            module, ir.FunctionType(WORD, inner.function_type.args), f"{name}.entry"
        )
        builder = ir.IRBuilder(entry.append_basic_block())
        pair = builder.call(inner, entry.args)
        has_failed = builder.icmp_signed("==", builder.extract_value(pair, 0), WORD(tags.FAILED))
        builder.ret(builder.select(has_failed, WORD(-1), builder.extract_value(pair, 1)))
    target = _target().create_target_machine(opt=1, jit=True)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    parsed = llvm.parse_assembly(str(module))
    parsed.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.loop_unrolling = options.loop_interleaving = False
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(parsed, passes)
    engine = llvm.create_mcjit_compiler(parsed, target)
    engine.finalize_object()
    return engine
