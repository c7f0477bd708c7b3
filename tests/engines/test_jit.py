import ast
import inspect
import json
import os
import time
from pathlib import Path

import numba
import numpy as np
import pytest
from helpers import run
from numba.core import caching, codegen, compiler, compiler_machinery, cpu, dispatcher, serialize
from numba.core.postproc import PostProcessor
from numba.core.runtime import rtsys
from numba.core.types.functions import BaseFunction

import ulam
from ulam.jit import (
    as_bytes,
    count_bits,
    highest_bit,
    inline,
    inner,
    kernel,
    large_kernel,
    lowest_bit,
    parts,
)
from ulam.jit.cache import KEPT_SECONDS

SOURCE = """
from ulam.jit import inner, kernel
STEP = {step}

@inner
def callee(number):
    return number {sign} STEP

@kernel
def caller(number):
    return callee(number) + callee(0)
"""


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path / "ulam"


def result(step=1, sign="+"):
    module = {"__name__": "ulam.jit"}
    exec(SOURCE.format(step=step, sign=sign), module)
    return module["caller"](10)


@pytest.mark.parametrize(("step", "sign", "expected"), [(2, "+", 14), (1, "-", 8)])
def test_a_changed_callee_or_constant_is_never_stale(cache, step, sign, expected):
    assert (result(), result(), result(step, sign)) == (12, 12, expected)
    assert len(list(cache.iterdir())) == 2


@pytest.mark.parametrize(
    "damaged", [lambda good: good[:512] + bytes(512) + good[1024:], lambda good: good[:20]]
)
def test_a_damaged_kernel_is_compiled_again(cache, damaged):
    result()
    (path,) = cache.iterdir()
    path.write_bytes(bad := damaged(path.read_bytes()))
    assert result() == 12
    assert path.read_bytes() != bad


def test_only_kernels_that_nobody_has_used_for_long_are_evicted(cache):
    result()
    (used,) = cache.iterdir()
    stale = [cache / f"old-{'0' * 32}{end}" for end in ("", ".kernel", ".kernel_draft")]
    foreign, long_ago = cache / "notes.txt", time.time() - KEPT_SECONDS - 60
    for path in used, foreign, *stale:
        path.touch()
        os.utime(path, (long_ago, long_ago))
    result()
    result(step=2)
    assert [path.exists() for path in (used, foreign, *stale)] == [True, True, False, False, False]


@inline
def stirred(plan, words, index):
    word = words[index]
    plan.small = as_bytes(words)[8 * index] * 300 - (word < 0) - (word > 5)
    spread = np.uint64(word) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(7)
    bits = count_bits(word) + 100 * lowest_bit(word) + 10_000 * highest_bit(word)
    return plan.small << 8, word << 9 >> 9, np.int64(spread), bits


def test_a_part_called_from_python_does_what_it_does_in_a_kernel(cache):
    compiled = kernel(lambda plans, words, index: stirred(plans[0], words, index))
    words = np.array([0, 1, -1, 77 << 50 | 200, -(2**63), 2**63 - 1])
    ours, theirs = np.zeros((2, 1), [("small", np.int8)])
    for index in range(len(words)):
        assert stirred(ours[0], words, index) == compiled(theirs, words, index)
        assert ours == theirs


@pytest.mark.thorough
@pytest.mark.parametrize(
    "words",
    [
        "odds captive-queens --deals 100",
        "odds klondike --of no-move --deals 300",
        "odds klondike --of cards --player greedy --deals 1",
        "solve tri-peaks --seconds 999",
        "solve klondike --seconds 999",
        "solve free-cell --seconds 999 --set deck.ranks=4 --set tableau.piles=4 "
        "--set tableau.depth=4",
    ],
)
def test_the_interpreter_gives_the_compiled_answer(command, words):
    asked, keys = [*words.split(), "--json"], ("hits", "distribution", "moves", "states")
    plain = run(*asked, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    ours, theirs = json.loads(plain.stdout), json.loads(command(*asked).out)
    assert [*map(ours.get, keys)] == [*map(theirs.get, keys)]


@pytest.mark.parametrize(
    ("owner", "name", "parameters"),
    [
        (BaseFunction, "get_call_type", 4),
        (PostProcessor, "run", 3),
        (caching.NullCache, "load_overload", 3),
        (caching.NullCache, "save_overload", 3),
        (codegen.CPUCodegen, "magic_tuple", 1),
        (codegen.CPUCodegen, "_module_pass_manager", 2),
        (codegen.CPUCodegen, "_pass_builder", 2),
        (codegen.JITCodeLibrary, "finalize", 1),
        (codegen.JITCodeLibrary, "_optimize_final_module", 1),
        (compiler.Compiler, "compile_extra", 2),
        (compiler.Compiler, "define_pipelines", 1),
        (compiler_machinery.PassManager, "_runPass", 4),
        (compiler.CompileResult, "_rebuild", 10),
        (compiler.CompileResult, "_reduce", 1),
        (cpu.CPUContext, "insert_user_function", 4),
        (dispatcher.Dispatcher, "get_call_template", 3),
        (rtsys, "initialize", 1),
        (serialize, "dumps", 1),
    ],
)
def test_numba_has_each_method_that_is_overridden_or_called(owner, name, parameters):
    assert len(inspect.signature(getattr(owner, name)).parameters) == parameters


def test_numba_is_as_it_was_once_a_kernel_is_compiled_or_refused(cache):
    @kernel
    def suit_of(number):
        return (number & 1).suit

    before = BaseFunction.get_call_type
    assert kernel(lambda number: min(number, 3) & 6)(7) == 2
    with pytest.raises(numba.TypingError):
        suit_of(7)
    assert BaseFunction.get_call_type is before


def test_numba_has_each_attribute_that_is_set_or_read():
    assert isinstance(numba.njit(lambda: 0)._cache, caching.NullCache)
    assert callable(as_bytes._defn)
    assert "no_compile" in compiler.Flags.options
    assert "entry_point" in compiler.CompileResult._fields
    assert codegen.JITCodeLibrary._finalized is False


def test_no_kernel_returns_a_named_tuple():
    returned = {
        name.id
        for path in Path(ulam.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if "kernel" in map(ast.unparse, getattr(node, "decorator_list", []))
        for name in ast.walk(node.returns)
        if isinstance(name, ast.Name)
    }
    assert {"int"} <= returned <= {"int", "bool", "tuple", "PlainStatus"}


@pytest.mark.thorough
def test_a_large_kernel_and_a_usual_one_share_a_long_part(monkeypatch, tmp_path):
    """The first drops an idle argument of its copy, and that copy must never serve the second."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(parts, "LONG", 0)

    @inner
    def total(idle, numbers):
        found = 0
        for number in numbers:
            found += number
        return found

    @inline
    def never(numbers):
        return total(numbers, numbers) if len(numbers) < len(numbers) else 0

    @inline
    def halves(numbers):
        return total(numbers, numbers[:2]) * total(numbers, numbers[2:])

    def product(numbers):
        return never(numbers) + halves(numbers)

    def shifted(numbers):
        return halves(numbers[1:])

    assert large_kernel(product)(np.arange(5)) == 1 * 9
    assert kernel(shifted)(np.arange(5)) == 3 * 7
    assert numba.njit(lambda numbers: halves(numbers))(np.arange(5)) == 1 * 9
