import ast
from pathlib import Path

import numba
import pytest

import ulam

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


@pytest.mark.parametrize(("step", "sign", "expected"), [(2, "+", 14), (1, "-", 8)])
def test_a_changed_callee_or_constant_is_never_stale(monkeypatch, tmp_path, step, sign, expected):
    def result(step, sign):
        module = {"__name__": "ulam.jit"}
        exec(SOURCE.format(step=step, sign=sign), module)
        return module["caller"](10)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert (result(1, "+"), result(1, "+"), result(step, sign)) == (12, 12, expected)
    assert len(list((tmp_path / "ulam").iterdir())) == 2


def test_no_kernel_returns_a_named_tuple():
    returned = {
        name.id
        for path in Path(ulam.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if "kernel" in map(ast.unparse, getattr(node, "decorator_list", []))
        for name in ast.walk(node.returns)
        if isinstance(name, ast.Name)
    }
    assert {"int"} <= returned <= {"int", "bool", "tuple", "PlainEnding"}
