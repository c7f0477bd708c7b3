"""A function's text, and all that it reads besides its arguments."""

import ast
import dis
import functools
import inspect
import linecache
import random
import sys
import sysconfig
import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ulam.rules.function import Function, GameFunction

Definition = ast.FunctionDef | ast.Lambda
_COMPREHENSIONS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
_INSTALLED = sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
_CHANCE = ("random", "_random", "secrets", "uuid", "time", "numpy.random", "scipy.stats")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_used(code: CodeType) -> list[str]:
    return [name for each in codes_in(code) for name in each.co_names]


def steps(code: CodeType) -> list[tuple[str, str]]:
    """The instructions, without what depends on the lines around the function."""
    return [
        (step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), _operand(step))
        for each in codes_in(code)
        for step in dis.get_instructions(each)
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")
    ]


def _operand(step: dis.Instruction) -> str:
    if step.opcode in dis.hasjrel or isinstance(step.argval, CodeType):
        return ""
    is_set = isinstance(step.argval, frozenset)
    return repr(sorted(map(repr, step.argval)) if is_set else step.argval)


def definition(function: Function) -> Definition | None:
    """The function's syntax tree, if its file is at hand and still says what the function does."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    return _definition(code, text)


@functools.lru_cache(maxsize=1024)
def _definition(code: CodeType, text: str) -> Definition | None:
    nodes, codes = _parsed(text)
    line = code.co_firstlineno
    there = [each for each in codes if each.co_firstlineno == line]
    if code not in there and steps(code) not in map(steps, there):
        return None
    found = [
        node for node in nodes.get(line, ()) if getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(found) > 1:  # Lambdas that share a line.
        spans = {(start, column, end) for start, _, column, end in code.co_positions()}
        bodies = {node: node.body for node in found if isinstance(node, ast.Lambda)}
        found = [
            n for n, b in bodies.items() if (b.lineno, b.col_offset, b.end_col_offset) in spans
        ]
    return found[0] if found else None


@functools.lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[dict[int, list[Definition]], list[CodeType]]:
    """A file's functions by their first line, and their code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError):
        return {}, []
    nodes: dict[int, list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            first = (getattr(node, "decorator_list", None) or [node])[0]
            nodes.setdefault(first.lineno, []).append(node)
    return nodes, list(codes_in(module))


def body_of(node: Definition) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return node.body


def own_nodes(nodes: list[Any]) -> Iterator[ast.AST]:
    """All that belongs to a function's own scope."""
    for node in nodes:
        yield node
        if isinstance(node, _COMPREHENSIONS):
            yield from (each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr))
        elif not isinstance(node, Definition):
            yield from own_nodes(list(ast.iter_child_nodes(node)))


def home_of(value: Any) -> str:
    """The name of the module that a value, or else its class, comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)
    if inspect.isroutine(value) and owner is not None:
        return home_of(owner)
    is_named = inspect.isroutine(value) or inspect.isclass(value)
    return str(getattr(value if is_named else None, "__module__", None) or type(value).__module__)


def is_library(value: Any) -> bool:
    home = home_of(value)
    package, file = home.partition(".")[0], getattr(sys.modules.get(home), "__file__", None) or ""
    return package == "ulam" or package in sys.stdlib_module_names or file.startswith(_INSTALLED)


@functools.lru_cache(maxsize=1024)
def _globals_named(code: CodeType) -> list[str]:
    loads = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return [step.argval for step in loads if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]


def outer_names(function: Function) -> dict[str, Any]:
    """The globals and enclosed variables that a function names."""
    code, known = function.__code__, function.__globals__
    found = {name: known[name] for name in _globals_named(code) if name in known}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            found[name] = cell.cell_contents
    return found


def parts_of(value: Any, names: set[str]) -> Mapping[Any, Any] | None:
    """What a value holds, or None if it is a whole. Of a user's module, only `names` count."""
    if isinstance(value, FunctionType):
        if is_library(value):
            return None
        defaults = dict(enumerate(value.__defaults__ or ())) | (value.__kwdefaults__ or {})
        return outer_names(value) | defaults | vars(value) | _imported_by(value)
    if isinstance(value, GameFunction):
        return {"function": value.function}
    if isinstance(value, MethodType):
        return {"function": value.__func__, "self": value.__self__}
    if isinstance(value, functools.partial):
        return {"function": value.func, **dict(enumerate(value.args)), **value.keywords}
    if isinstance(value, staticmethod | classmethod):
        return {"function": value.__func__}
    if isinstance(value, property):
        return {"function": value.fget}
    if isinstance(value, Mapping):
        return {"keys": list(value), "values": list(value.values())}
    if isinstance(value, tuple | list | deque):
        return dict(enumerate(value))
    if isinstance(value, ModuleType):
        return None if is_library(value) else {k: v for k, v in vars(value).items() if k in names}
    if inspect.isclass(value):
        own = {k: v for k, v in vars(value).items() if k[:1] != "_" or callable(v) or k in names}
        return None if is_library(value) else own | {"bases": value.__bases__}
    if wrapped := getattr(value, "__wrapped__", None):
        return {"function": wrapped}
    if is_library(value) and type(value).__name__ != "SimpleNamespace":
        return None
    slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
    return {"class": type(value), **slots, **getattr(value, "__dict__", {})}


def _imported_by(function: Function) -> dict[str, Any]:
    found = (step for code in codes_in(function.__code__) for step in dis.get_instructions(code))
    names = [step.argval for step in found if step.opname == "IMPORT_NAME"]
    return {f"import {name}": sys.modules.get(name) or ModuleType(name) for name in names}


def reach(function: Function) -> tuple[list[Any], set[str]]:
    """Every value that a function can get to, and every name in the code among them."""
    names: set[str] = set()
    while True:
        found, seen, known = [function, *outer_names(function).values()], set(), len(names)
        for value in found:
            if id(value) not in seen:
                seen.add(id(value))
                if value is function or (isinstance(value, FunctionType) and not is_library(value)):
                    names.update(names_used(value.__code__))
                parts = (parts_of(value, names) or {}).values()
                found += [part for part in parts if not isinstance(part, int | float | str)]
        if len(names) == known:
            return found, names


def uses(function: Function, package: str) -> bool:
    return any(home_of(value).partition(".")[0] == package for value in reach(function)[0])


def is_random(function: Function) -> bool:
    """May it draw random numbers, or read the clock?"""
    values, names = reach(function)
    homes = {home_of(value) for value in values}
    homes |= {f"{v.__name__}.{name}" for v in values if isinstance(v, ModuleType) for name in names}
    homes |= {"random" for value in values if isinstance(value, random.Random)}
    is_drawn = any(f"{home}.".startswith(f"{source}.") for home in homes for source in _CHANCE)
    return is_drawn or "os.urandom" in homes
