"""What a saved run keeps of a function, to tell whether it is still the same one."""

import ast
import hashlib
import inspect
import random
import re
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from ulam.functions.source import (
    definition,
    home_of,
    names_used,
    parts_of,
    reach,
    steps,
)
from ulam.rules import classics
from ulam.rules.function import Function, GameFunction

# A classic goes by its name, so its code may be tidied as long as no result changes.
_CLASSICS = {g.function: g.name for g in vars(classics).values() if isinstance(g, GameFunction)}
# The first release stored their text. These are its hashes.
_FIRST_CLASSICS = {
    "clock": "932a052e14d51623",
    "frustration": "a941854d581a144b",
    "one-handed": "56dbd0f9cd684e6a",
    "mousetrap": "2229f7dab25c184d",
    "hit-or-miss": "7625978d2e881e79",
}


def fingerprint(function: Function) -> str:
    """Covers the code, helpers, classes and data that it reads, but not comments or layout."""
    if function in _CLASSICS:
        return f"built-in {_CLASSICS[function]}"
    return "sha256 " + _hashed("\n".join(_facts(function, reach(function)[1], {})))


def is_same(stored: str, function: Function) -> bool:
    if function in _CLASSICS and _FIRST_CLASSICS.get(_CLASSICS[function]) == _hashed(stored)[:16]:
        return True
    return stored == fingerprint(function) or stored == _first_release_text(function)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _facts(value: Any, names: set[str], seen: dict[int, tuple[int, Any]]) -> Iterator[str]:
    parts = parts_of(value, names)
    if parts is None:
        yield _whole(value, names)
    elif id(value) in seen and not isinstance(value, tuple):
        yield f"as number {seen[id(value)][0]}"
    else:
        if not isinstance(value, tuple):  # Whether equal tuples are one object is an accident.
            seen[id(value)] = len(seen), value
        yield _code(value) if isinstance(value, FunctionType) else type(value).__name__
        for key, part in parts.items():
            yield f"{key}:"
            yield from _facts(part, names, seen)
        yield "end"


def _code(function: Function) -> str:
    if (node := definition(function)) is None:
        return repr(steps(function.__code__))
    body = node.body if isinstance(node.body, list) else [node.body]
    has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
    return (
        f"{[*inspect.signature(function).parameters]} {[*map(ast.unparse, body[has_docstring:])]}"
    )


def _whole(value: Any, names: set[str]) -> str:
    if isinstance(value, set | frozenset):
        return repr(sorted("".join(_facts(each, names, {})) for each in value))
    if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        owner = getattr(value, "__self__", None)
        is_data = isinstance(owner, dict | list | tuple | set | frozenset | str)
        held = "".join(_facts(owner, names, {})) if is_data else ""
        return f"{home_of(value).partition('.')[0]} {value.__name__} {held}"
    if isinstance(value, random.Random):
        return "dice"
    if home_of(value).startswith("pandas") and hasattr(value, "to_csv"):
        return str(value.to_csv())
    if hasattr(value, "tolist"):
        return repr(value.tolist())
    return hex(value) if type(value) is int else re.sub(r" at 0x\w+", "", repr(value))


def _first_release_text(function: Function) -> str:
    """What the first release stored for a function. It is a format, and never changes."""
    functions, parts = [function], []
    for each in functions:
        try:
            parts.append(inspect.getsource(each))
        except OSError:
            constants = [c for c in each.__code__.co_consts if not inspect.iscode(c)]
            parts.append(f"{each.__code__.co_code.hex()} {constants}")
        used = {n: each.__globals__[n] for n in names_used(each.__code__) if n in each.__globals__}
        for name, value in (used | dict(inspect.getclosurevars(each).nonlocals)).items():
            if isinstance(value, GameFunction):
                value = value.function
            elif type(value).__name__ == "ndarray":
                value = value.tolist()
            if isinstance(value, int | float | str | tuple | list | dict):
                parts.append(f"{name} = {value!r}")
            elif inspect.isfunction(value) and value not in functions:
                package = str(value.__module__).partition(".")[0]
                if package not in ("ulam", "numpy", "numba", *sys.stdlib_module_names):
                    functions.append(value)
    return "\n".join(parts)
