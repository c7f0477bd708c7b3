"""How to rewrite what can't be compiled."""

import ast
import inspect
from typing import Any

from ulam.functions.compiler.things import Unsupported
from ulam.functions.source import home_of, is_library

BY_HAND = "Write that step with a loop and whole numbers, lists, sets or dictionaries."
BY_NAME = "Call each function by its own name, under an `if`."
FILE = "Put it in a .py file or a notebook's cell."
LISTED = "Make it a list: use square brackets, or list(...)."
NAMED_PARAMETERS = "Give the function named parameters, and pass each one."
PLAIN_ARGUMENTS = "Pass it only numbers, lists and the like, not generators or functions."
PLAIN_DATA = "Use numbers, strings, tuples, lists, sets and dictionaries in its place."
SELF_CONTAINED = "Let it read only its arguments and constants, or make a list of it first."
TOP_LEVEL = "Move the inner one to the top level of the file."
_BY_HOME = {
    "fractions": "Use whole numbers, as in `3 * a == b`, or floats.",
    "decimal": "Use whole numbers or floats.",
    "numpy": "Use lists and the module `random` in place of NumPy.",
    "statistics": "Use `sum`, `len` and `sorted`.",
    "re": "Compare the ranks or suits themselves.",
    "copy": "Copy a list with `list(...)`.",
    "random": "Use random.random, uniform, randint, randrange, choice, choices, sample or shuffle.",
}
_BY_NAME = {"print": "Take it out once the function works."}
_BY_SYNTAX = {
    ast.Global: ("`global`", "Keep the deal's state in local variables, and return it."),
    ast.ClassDef: ("a class", PLAIN_DATA),
    ast.With: ("`with`", "Do that once, outside the function."),
    ast.Starred: ("`*` in a call", "Pass each argument by itself."),
    ast.Attribute: ("setting an attribute", "Keep what changes in a list or a dictionary."),
    ast.FormattedValue: ("a format in an f-string", "Use a plain {value}, or return the number."),
    ast.Yield: ("the value of a `yield`", "Put `yield` on a line of its own."),
}


def about(target: Any) -> Unsupported:
    """A function, class or other object that compiled code has no form of."""
    name = getattr(target, "__name__", None)
    if hasattr(target, "cache_info"):
        return Unsupported(
            f"the cache of `{name}`", "Take it off, or keep results in a dictionary."
        )
    if inspect.isfunction(target) and not is_library(target):
        return Unsupported(f"`{name}` as a value", BY_NAME)
    if hasattr(target, "py_func"):
        return Unsupported(f"Numba's form of `{name}`", "Take its decorator off.")
    if type(target) is int:
        return Unsupported("a whole number beyond 64 bits", "Use a float, such as 1e30.")
    if name is None and is_library(target) and isinstance(target, tuple | list | dict | set):
        return Unsupported(f"a {type(target).__name__} that holds other objects", PLAIN_DATA)
    is_a_step = inspect.isroutine(target) or home_of(target) in ("itertools", "operator")
    usual = BY_HAND if is_a_step else PLAIN_DATA
    rewrite = _BY_NAME.get(name or "") or _BY_HOME.get(home_of(target).partition(".")[0], usual)
    return Unsupported(f"`{name}`" if name else f"an object of `{type(target).__name__}`", rewrite)


def about_syntax(node: ast.AST) -> Unsupported:
    usual = f"`{ast.unparse(node).splitlines()[0][:40]}`", BY_HAND
    return Unsupported(*_BY_SYNTAX.get(type(node), usual))
