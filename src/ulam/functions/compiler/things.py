"""What an expression comes to: a value at run time, or something that only the compiler holds."""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from llvmlite import ir

from ulam.functions.source import Definition, body_of, own_nodes

WORD = ir.IntType(64)


class Unsupported(Exception):
    """What can't be compiled, and how to write it instead."""

    def __init__(self, what: str, rewrite: str = "") -> None:
        self.what, self.rewrite, self.where = what, rewrite, ""

    def __str__(self) -> str:
        return f"{self.where}{self.what} can't be compiled. {self.rewrite}".strip()


class Value(NamedTuple):
    tag: Any
    word: Any

    @classmethod
    def of(cls, tag: int, word: Any = 0) -> "Value":
        return cls(WORD(tag), WORD(int(word)) if isinstance(word, int) else word)

    @property
    def kind(self) -> int | None:
        """The tag, if it is known while compiling."""
        return self.tag.constant if isinstance(self.tag, ir.Constant) else None


@dataclass
class Slot:
    """A variable. It lies on the stack, or else at an offset in the machine's context."""

    place: Any
    kind: int | None = None  # The only tag that it ever holds.


@dataclass
class PythonObject:
    """A function, class or module."""

    target: Any


@dataclass
class LazyTuple:
    """A tuple that is not built unless it must be."""

    items: list["Operand"]


@dataclass
class Range:
    start: Slot
    stop: Slot
    step: Slot


@dataclass
class Method:
    owner: Slot
    name: str


@dataclass
class Partial:
    callee: "Operand"
    keywords: dict[str, "Operand"]


@dataclass(eq=False)
class Closure:
    node: Definition
    outer: "Scope"
    defaults: dict[str, "Operand"]


@dataclass
class Stream:
    """A generator that has its arguments. Its body is written out where it is read."""

    body: list[ast.stmt]
    scope: "Scope"
    state: Slot  # 0 at the start, then the number of the `yield` to go on from.
    is_read: bool = False


Operand = Value | Slot | PythonObject | LazyTuple | Range | Method | Partial | Closure | Stream


@dataclass(eq=False)
class Scope:
    file: str
    is_runtime: bool  # In the runtime, whole numbers are machine words, and nothing is checked.
    constants: dict[str, Any]
    outer: "Scope | None" = None
    stores: Counter[str] = field(default_factory=Counter)  # How often each local name is bound.
    bindings: dict[str, Operand] = field(default_factory=dict)
    is_shared: bool = False  # With a nested function that calls itself.
    given: set[str] = field(default_factory=set)  # Its parameters.
    entry: Any = None  # The block in which its variables are cleared.
    ended: set[str] = field(default_factory=set)  # Functions and generators of finished blocks.

    def owner_of(self, name: str) -> "Scope | None":
        return self if name in self.stores else self.outer and self.outer.owner_of(name)


@dataclass
class Frame:
    """Where the statements in hand lead."""

    scope: Scope
    on_return: Callable[[Operand], None]
    on_yield: Callable[[Operand], None] | None = None
    loops: list[tuple[Any, Any]] = field(default_factory=list)  # For `continue` and `break`.


def stores_in(nodes: list[Any]) -> Counter[str]:
    stores, others = Counter[str](), list[str]()
    for node in own_nodes(nodes):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.arg(name):
                stores[name] += 1
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                stores[name] += 1
            case ast.alias(name, other):
                stores[other or name.partition(".")[0]] += 1
            case ast.Nonlocal(names):
                others += names
    for node in (each for top in nodes for each in ast.walk(top)):
        if isinstance(node, ast.Nonlocal):
            stores.update(name for name in node.names if name in stores)
    return Counter({name: count for name, count in stores.items() if name not in others})


@lru_cache(maxsize=1024)
def names_bound(node: Definition) -> Counter[str]:
    return stores_in([node.args, *body_of(node)])


@lru_cache(maxsize=1024)
def holds_a_recursion(node: Definition) -> bool:
    return any(map(calls_itself, own_nodes(body_of(node))))


@lru_cache(maxsize=1024)
def is_generator(node: Definition) -> bool:
    return any(map(yields, body_of(node)))


@lru_cache(maxsize=4096)
def yields(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes([node]))


def calls_itself(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and any(
        isinstance(each, ast.Name) and each.id == node.name for each in ast.walk(node)
    )
