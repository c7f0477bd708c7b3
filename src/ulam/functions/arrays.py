"""Functions written for NumPy, which Numba compiles.

Only the part on which Numba and NumPy agree is taken: arrays of 64-bit whole numbers or of truth
values, and the calls listed here. Numba's whole numbers wrap and its loops can't be stopped, so
guards are added to both. A deal that trips one goes to plain Python.
"""

import inspect
import operator
import types
import warnings
from typing import Any

import numba
import numpy as np
from numba.core import analysis, compiler, compiler_machinery, ir, untyped_passes
from numba.extending import overload, register_jitable

from ulam import cards
from ulam.functions import tags
from ulam.functions.compiler.things import Unsupported
from ulam.functions.plain import LARGEST, Plain
from ulam.functions.source import is_library, outer_names
from ulam.functions.watch import DEAL, STOP
from ulam.jit import Array
from ulam.rules.function import Function, GameFunction, origin

MOST_TURNS = 1 << 27  # Of the loops in one call.
_EXACT_CALLS = """
    abs absolute all any append arange argmax argmin array array_equal bincount bool clip
    concatenate copy count count_nonzero cumsum diff enumerate extend fill flatnonzero flatten flip
    float full index insert int isin len list max maximum mean min minimum nonzero ones pop prod
    range ravel remove reshape reverse roll searchsorted slice sort sorted sum unique where zeros
    zeros_like zip
""".split()
_RESULTS = {
    numba.types.Boolean: tags.BOOL,
    numba.types.Integer: tags.INT,
    numba.types.Float: tags.FLOAT,
}

# These stay plain functions in Python, and compile wherever a game calls them, as `ulam.rank` too.
for _helper in (cards.rank, cards.suit, cards.is_red):
    register_jitable(_helper)


def _guard(fits: Function, kind: type = numba.types.Integer) -> Function:
    """A call that raises unless `fits` holds, where both its arguments are of this kind."""
    test = numba.njit(fits)

    def guard(a: Any, b: Any) -> None: ...

    def check(a, b):  # type: ignore[no-untyped-def]
        if not test(a, b):
            raise OverflowError

    @overload(guard, strict=False)
    def choose(a: Any, b: Any) -> Function:
        return check if isinstance(a, kind) and isinstance(b, kind) else lambda a, b: None

    return guard


_SUM = _guard(lambda a, b: -LARGEST < a < LARGEST and -LARGEST < b < LARGEST)
_GUARDS = [
    (operator.add, _SUM),
    (operator.add, _guard(lambda a, b: not (a and b), numba.types.Boolean)),  # NumPy's is True.
    (operator.sub, _SUM),
    (operator.mul, _guard(lambda a, b: abs(float(a) * b) < LARGEST)),
    (operator.pow, _guard(lambda a, b: b >= 0 and abs(float(a)) ** b < LARGEST)),
    (operator.lshift, _guard(lambda a, b: 0 <= b < 63 and abs(a) < LARGEST >> b)),
    (operator.rshift, _guard(lambda a, b: 0 <= b < 64)),
]


@register_jitable
def _turn(turns: int) -> int:
    if turns > MOST_TURNS:
        raise OverflowError
    return turns + 1


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _AddGuards(compiler_machinery.FunctionPass):
    _name = "ulam_guards"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        entry = blocks[min(blocks)]
        scope, loc = entry.scope, entry.loc
        turns = scope.redefine("$turns", loc)

        def call(function: Function, arguments: list, target: Any) -> list:
            name = scope.redefine("$guard", loc)
            made = ir.Expr.call(name, arguments, (), loc)
            return [
                ir.Assign(ir.Global("guard", function, loc), name, loc),
                ir.Assign(made, target, loc),
            ]

        loops = analysis.compute_cfg_from_blocks(blocks).loops()
        for label, block in blocks.items():
            body = [ir.Assign(ir.Const(0, loc), turns, loc)] if block is entry else []
            body += call(_turn, [turns], turns) if label in loops else []
            for statement in block.body:
                value = getattr(statement, "value", None)
                if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
                    step = value.fn if value.op == "binop" else value.immutable_fn
                    for guard in (guard for each, guard in _GUARDS if each is step):
                        body += call(guard, [value.lhs, value.rhs], scope.redefine("$none", loc))
                body.append(statement)
            block.body = body
        state.func_ir._definitions = numba.core.ir_utils.build_definitions(blocks)
        return True


class _Guarded(compiler.CompilerBase):
    def define_pipelines(self) -> list:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_AddGuards, untyped_passes.InlineClosureLikes)
        passes.finalize()
        return [passes]


class ArrayLoop:
    """Raises Unsupported."""

    def __init__(self, plain: Plain) -> None:
        copies: dict[Function, Any] = {}
        play, self._arguments = _compiled(plain.function, copies), tuple(plain.arguments.values())

        @numba.njit(nogil=True)
        def loop(decks, found, results, first, watch, arguments, tag):  # type: ignore[no-untyped-def]
            for i in range(len(decks)):
                if found[i] != tags.NONE and not watch[STOP]:
                    watch[DEAL] = first + i
                    results[i], found[i] = play(decks[i].copy(), *arguments), tag

        self._loop = loop
        try:
            with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
                play.compile((numba.types.int64[::1], *map(numba.typeof, self._arguments)))
            returned = type(numba.types.unliteral(play.nopython_signatures[0].return_type))
            self._tag = _RESULTS[returned]
        except Exception:  # Numba raises many kinds, and each means the same here.
            raise _refusal(plain.function, "This use of NumPy") from None
        for function, copy in copies.items():
            for compiled in copy.overloads.values():
                if what := next(
                    filter(None, map(_inexact, compiled.type_annotation.typemap.values())), ""
                ):
                    raise _refusal(function, what)
        nothing = np.zeros(0, np.int64)
        self.run(nothing.reshape(0, 0), np.zeros(0, np.int8), nothing, 0, np.zeros(2, np.int64))

    def run(self, decks: Array, found: Array, words: Array, first: int, watch: Array) -> None:
        results = words.view(np.float64) if self._tag == tags.FLOAT else words
        try:
            self._loop(decks, found, results, first, watch, self._arguments, self._tag)
        except Exception:  # The deal stays marked as failed, and so do the rest.
            return


def _refusal(function: Function, what: str) -> Unsupported:
    refusal = Unsupported(what, "Use lists in place of arrays.")
    refusal.where = f"{origin(function)}: "
    return refusal


def _inexact(kind: Any) -> str:
    """The name of one of Numba's types, if its results may not be Python's."""
    known = numba.types
    if isinstance(kind, known.Function | known.BoundFunction):
        key = kind.typing_key[-1] if isinstance(kind.typing_key, tuple) else kind.typing_key
        name = key.rpartition(".")[2] if isinstance(key, str) else getattr(key, "__name__", "")
        is_own = getattr(key, "__module__", "") in (__name__, cards.__name__)
        return "" if is_own or name in _EXACT_CALLS else f"`{name or key}` with NumPy"
    if isinstance(kind, known.Set | known.DictType):
        return "A set or a dictionary with NumPy"
    if isinstance(kind, known.Array | known.List | known.UniTuple) and isinstance(
        kind.dtype, known.Float
    ):
        return "A series of floats with NumPy"
    number = kind.dtype if isinstance(kind, known.Array) else known.unliteral(kind)
    is_narrow = isinstance(number, known.Number) and number not in (known.int64, known.float64)
    return f"NumPy's `{number}`" if is_narrow else ""


def _compiled(function: Function, done: dict[Function, Any]) -> Any:
    """A compiled copy of a function, whose helpers are compiled copies too."""
    if function in done:
        return done[function]
    names = dict(function.__globals__)
    cells = tuple(types.CellType() for _ in function.__closure__ or ())
    copy = types.FunctionType(function.__code__, names, None, function.__defaults__, cells)
    done[function] = numba.njit(nogil=True, boundscheck=True, pipeline_class=_Guarded)(copy)

    def usable(value: Any) -> Any:
        value = value.function if isinstance(value, GameFunction) else value
        if inspect.isfunction(value) and not is_library(value):
            return _compiled(value, done)
        return tuple(value) if isinstance(value, list) else value

    outer = {name: usable(value) for name, value in outer_names(function).items()}
    names.update(outer)
    for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
        cell.cell_contents = outer[name]
    return done[function]
