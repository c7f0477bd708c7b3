"""What a saved run keeps of a function, to tell whether it is still the same one.

It rests only on what the user wrote, so that it is the same under every version of Python.
"""

import ast
import dataclasses
import hashlib
import inspect
import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from ulam.functions.source import definition, home_of, is_library, parts_of, reach, steps
from ulam.rules import classics
from ulam.rules.function import Function, GameFunction

Parts = Callable[[Any, set[str]], Mapping[Any, Any] | None]
_FIELD_FACTS = "name", "default", "default_factory", "init", "compare", "kw_only"
# A classic goes by its name, so its code may be tidied as long as no result changes.
_CLASSICS = {g.function: g.name for g in vars(classics).values() if isinstance(g, GameFunction)}


def fingerprint(function: Function) -> str:
    """Covers the code, helpers, classes and data that it reads, but not comments or layout."""
    if function in _CLASSICS:
        return f"built-in {_CLASSICS[function]}"
    return f"tree {digest(function, _written_parts, _code)}"


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def digest(function: Function, parts_in: Parts, code_of: Callable[[Function], str]) -> str:
    names = reach(function)[1]

    def facts(value: Any, seen: dict[int, tuple[int, Any]]) -> Iterator[str]:
        parts = parts_in(value, names)
        if parts is None:
            yield _whole(value, lambda part: "".join(facts(part, {})))
        elif id(value) in seen and not isinstance(value, tuple):
            yield f"as number {seen[id(value)][0]}"
        else:
            if not isinstance(value, tuple):  # Whether equal tuples are one object is an accident.
                seen[id(value)] = len(seen), value
            yield code_of(value) if isinstance(value, FunctionType) else type(value).__name__
            for key, part in parts.items():
                yield f"{key}:"
                yield from facts(part, seen)
            yield "end"

    return hashed("\n".join(facts(function, {})))


def _written_parts(value: Any, names: set[str]) -> Mapping[Any, Any] | None:
    """What Python adds to a class differs by version, so what it is made from stands for it."""
    if isinstance(value, cached_property):
        return {"function": value.func}
    if (parts := parts_of(value, names)) is None:
        return None
    if isinstance(value, tuple | list):
        return parts if is_library(value) else {**parts, "class": type(value)}
    if isinstance(value, Enum):
        parts = {k: v for k, v in parts.items() if k[0] != "_"} | {"is": (value.name, value.value)}
    elif inspect.isclass(value):
        parts = {k: v for k, v in parts.items() if not k[0] == k[-1] == "_" or _is_written(v)}
        fields = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
        parts |= {"named fields": fields, **getattr(value, "__members__", {})}
        if dataclasses.is_dataclass(value):
            options = vars(value).get("__dataclass_params__")
            parts["data options"] = [getattr(options, k, None) for k in ("eq", "order", "frozen")]
            parts["data fields"] = [
                {k: v for k in _FIELD_FACTS if (v := getattr(each, k)) is not dataclasses.MISSING}
                for each in dataclasses.fields(value)
            ]
    return dict(sorted(parts.items(), key=lambda part: str(part[0])))


def _is_written(member: Any) -> bool:
    """Is a special member a function of the user's, and not one that Python made or lent?"""
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return False
    home = function.__globals__.get("__name__", "").partition(".")[0]
    is_made = re.search("__create_fn__|__annotate__", function.__code__.co_qualname)
    return not (is_made or home in sys.stdlib_module_names or home.startswith("namedtuple_"))


def statements(function: Function) -> list[Any] | None:
    """Its body without the docstring, if its file is at hand."""
    if (node := definition(function)) is None:
        return None
    if isinstance(node, ast.Lambda):
        return [node.body]
    return node.body[ast.get_docstring(node) is not None :]


def _code(function: Function) -> str:
    if (body := statements(function)) is None:
        return repr(steps(function.__code__))
    return f"{[*inspect.signature(function).parameters]} {_tree(body)}"


def _tree(node: Any) -> str:
    """Unlike `ast.dump` and `ast.unparse`, it shows nothing that a later Python changes."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Some versions put in empty strings.
        return "f" + _tree([each for each in node.values if getattr(each, "value", None) != ""])
    if isinstance(node, ast.AST):
        fields = sorted((name, _tree(value)) for name, value in ast.iter_fields(node) if value)
        return f"{type(node).__name__}({','.join(map('='.join, fields))})"
    return f"[{','.join(map(_tree, node))}]" if isinstance(node, list) else ascii(node)


def _whole(value: Any, described: Callable[[Any], str]) -> str:
    if isinstance(value, set | frozenset):
        return repr(sorted(map(described, value)))
    if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        owner = getattr(value, "__self__", None)
        is_data = isinstance(owner, dict | list | tuple | set | frozenset | str)
        held = described(owner) if is_data else ""
        return f"{home_of(value).partition('.')[0]} {value.__name__} {held}"
    if isinstance(value, random.Random):
        return "dice"
    if home_of(value).startswith("pandas") and hasattr(value, "to_csv"):
        return str(value.to_csv())
    if hasattr(value, "tolist"):
        return repr(value.tolist())
    return hex(value) if type(value) is int else re.sub(r" at 0x\w+", "", repr(value))
