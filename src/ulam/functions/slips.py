"""Slips that Python lets pass, and that would give a confident wrong answer.

They are found in a function's text, so a branch that is rarely reached counts too. Only what is
certain is refused: a variable holds cards, say, only if all that is ever put in it is cards.
"""

import ast
import builtins
import inspect
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, permutations
from typing import Any, NamedTuple

from ulam import cards
from ulam.errors import UlamError
from ulam.functions.source import body_of, definition, is_library, outer_names, own_nodes, reach
from ulam.rules.function import Function, origin

MAX_DEPTH = 4  # Of helpers that return another's result, or of variables made from others.


class Holds(NamedTuple):
    """What an expression holds, inside so many containers."""

    what: str  # "table", "text", or a key of _FIXES.
    depth: int = 0
    is_keyed: bool = False  # A dictionary, whose keys these are.


TEXT, DECK, TABLE = Holds("text"), Holds("card", 1), Holds("table")
_NOTHING_YET = Holds("")  # An empty container, or a variable that is being worked out.
_FIXES = {
    "card": 'A card is a number. Write ulam.card("AS"), or compare ulam.name(card).',
    "rank": "A rank is a number: 1 for an ace, and 11, 12 and 13 for a jack, a queen and a king.",
    "suit": "A suit is a number: 0 for clubs, 1 for diamonds, 2 for hearts and 3 for spades.",
    "colour": "ulam.is_red gives True or False.",
}
_GIVE: dict[Any, str] = {cards.rank: "rank", cards.suit: "suit", cards.is_red: "colour"}
_GIVE |= {cards.named: "card", cards.name_of: "text", str: "text"}
_SAME_ITEMS = list, tuple, set, frozenset, sorted, reversed, iter, deque
_SEARCHES = {"count", "index", "get", "remove", "discard"}
_SET_METHODS = {"issubset", "issuperset", "isdisjoint", "intersection", "difference"}


def refuse_text_for_cards(
    function: Function, given: list[Holds | None], arguments: Iterable[Any] = ()
) -> None:
    """`given` is what its first parameters hold, and `arguments` are the others' values."""
    helpers: dict[Any, Holds | None] = {}
    for each in reach(function)[0]:
        if inspect.isfunction(each) and not is_library(each) and definition(each):
            _Reading(
                each, [*given, *map(_of_constant, arguments)] if each is function else [], helpers
            ).check()


def refuse_one_sided(function: Function) -> None:
    """None leaves a deal out, so with only True and None the answer is always 100%."""
    results = set(_results(function, 0))
    for only in (True, False):
        if results == {repr(only), "None"}:
            raise UlamError(
                f"{origin(function)}: {function.__name__} returns only {only} or None, and None "
                f"means that a deal doesn't count. End it with `return {not only}`."
            )


def _results(function: Function, calls: int) -> Iterator[str]:
    """The spelling of each constant that it may return, and "" for anything else."""
    if is_library(function) or calls > MAX_DEPTH or (node := definition(function)) is None:
        yield ""
        return
    body = body_of(node)
    returned = [each.value for each in own_nodes(body) if isinstance(each, ast.Return)]
    returned += [None] if _may_run_off(body) else []
    for value in returned:
        match value:
            case None | ast.Constant():
                yield repr(value and value.value)
            case ast.IfExp(_, one, other):
                returned += [one, other]
            case ast.Call(ast.Name(name)) if inspect.isfunction(outer_names(function).get(name)):
                yield from _results(outer_names(function)[name], calls + 1)
            case _:
                yield ""


def _may_run_off(body: list[ast.stmt]) -> bool:
    match body[-1:]:
        case [ast.Return() | ast.Raise()]:
            return False
        case [ast.While(ast.Constant(True), inner)]:
            return any(isinstance(each, ast.Break) for each in own_nodes(inner))
        case [ast.If(_, one, other)]:
            return _may_run_off(one) or _may_run_off(other)
    return True


def _joined(kinds: Iterable[Holds | None]) -> Holds | None:
    distinct = set(kinds) - {_NOTHING_YET} or {_NOTHING_YET}
    return distinct.pop() if len(distinct) == 1 else None


def _many(item: Holds | None, is_keyed: bool = False) -> Holds | None:
    if item is None or item.is_keyed:
        return None
    return item if item == _NOTHING_YET else Holds(item.what, item.depth + 1, is_keyed)


def _item(series: Holds | None) -> Holds | None:
    if series and series.depth:
        return Holds(series.what, series.depth - 1)
    return series if series in (TEXT, _NOTHING_YET) else None


def _of_constant(value: Any) -> Holds | None:
    if isinstance(value, tuple | list | set | frozenset | dict):
        is_text = value and all(isinstance(each, str) for each in value)
        return Holds("text", 1, isinstance(value, dict)) if is_text else None
    return TEXT if isinstance(value, str) else None


class _Reading:
    """One function, with the functions inside it. Variables that share a name count as one."""

    def __init__(self, function: Function, arguments: list[Holds | None], helpers: dict) -> None:
        self._file = function.__code__.co_filename
        self._helpers = helpers  # What each call of one returns.
        self._outer = vars(builtins) | outer_names(function)
        node = definition(function)
        assert node
        self._body, self._nodes = body_of(node), list(ast.walk(node))
        self._given = dict(zip(node.args.posonlyargs + node.args.args, arguments, strict=False))
        self._parents = {child: n for n in self._nodes for child in ast.iter_child_nodes(n)}
        self._uses: dict[str, list[ast.Name | ast.arg]] = defaultdict(list)
        for each in self._nodes:
            if isinstance(each, ast.Name | ast.arg):
                self._uses[each.id if isinstance(each, ast.Name) else each.arg].append(each)
        self._open: set[str] = set()  # Variables being worked out. What rests on them isn't final.
        self._known: dict[tuple[ast.expr | str, frozenset[str]], Holds | None] = {}

    def check(self) -> None:
        for node in self._nodes:
            for one, other in self._compared(node):
                for a, b in ((one, other), (other, one)):
                    if a and b and a.what in _FIXES and b.what == "text" and a.depth == b.depth:
                        raise UlamError(
                            f"{self._file}, line {getattr(node, 'lineno', 0)}: a {a.what} is "
                            f"compared with a string, which it never equals. {_FIXES[a.what]}"
                        )

    def _compared(self, node: ast.AST) -> Iterator[tuple[Holds | None, Holds | None]]:
        holds = self._holds
        match node:
            case ast.Compare(left, signs, others):
                for sign, (a, b) in zip(signs, pairwise([left, *others]), strict=True):
                    is_search = isinstance(sign, ast.In | ast.NotIn)
                    yield holds(a), _item(holds(b)) if is_search else holds(b)
            case ast.BinOp(a, ast.BitAnd() | ast.Sub(), b):
                yield holds(a), holds(b)
            case ast.Subscript(owner, key, ast.Load()) if (kind := holds(owner)) and kind.is_keyed:
                yield _item(kind), holds(key)
            case ast.Call(ast.Attribute(owner, name), [first, *_]) if (
                name in _SEARCHES | _SET_METHODS
            ):
                yield _item(holds(owner)) if name in _SEARCHES else holds(owner), holds(first)
            case ast.Call():
                holds(node)  # This checks a helper, for what it is given here.
            case ast.MatchValue(value):
                above = self._parents[node]
                while isinstance(above, ast.MatchOr | ast.match_case):
                    above = self._parents[above]
                if isinstance(above, ast.Match):
                    yield holds(above.subject), holds(value)

    def _holds(self, node: ast.expr) -> Holds | None:
        key = node.id if isinstance(node, ast.Name) else node, frozenset(self._open)
        if key not in self._known:
            self._known[key] = self._worked_out(node)
        return self._known[key]

    def _worked_out(self, node: ast.expr) -> Holds | None:
        holds = self._holds
        match node:
            case ast.Constant(value):
                return _of_constant(value)
            case ast.JoinedStr():
                return TEXT
            case ast.Name(name):
                return self._variable(name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return _many(_joined(map(holds, items)))
            case ast.Dict(keys):
                return _many(_joined(holds(key) if key else None for key in keys), is_keyed=True)
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                return _many(holds(item))
            case ast.IfExp(_, one, other) | ast.BinOp(one, ast.Add(), other):
                return _joined(map(holds, (one, other)))
            case ast.Subscript(owner, key) if (kind := holds(owner)) and not kind.is_keyed:
                return kind if isinstance(key, ast.Slice) else _item(kind)
            case ast.Attribute(owner, name) if holds(owner) == TABLE:
                return Holds("card", 2 if name in ("tableau", "rows") else 1)
            case ast.Call(ast.Attribute(owner, "pop" | "popleft")) if kind := holds(owner):
                return None if kind.is_keyed else _item(kind)
            case ast.Call(ast.Attribute(owner, "draw"), []) if holds(owner) == DECK:
                return _item(DECK)
            case ast.Call(callee, arguments):
                return self._returned(self._constant(callee), arguments)
        return None

    def _returned(self, callee: Any, arguments: list[ast.expr]) -> Holds | None:
        kinds = [*map(self._holds, arguments)]
        if callee is map and len(kinds) == 2:
            return _many(self._result(self._constant(arguments[0]), [_item(kinds[1])]))
        return (
            None
            if any(isinstance(a, ast.Starred) for a in arguments)
            else self._result(callee, kinds)
        )

    def _result(self, callee: Any, kinds: list[Holds | None]) -> Holds | None:
        if not (inspect.isroutine(callee) or inspect.isclass(callee)):
            return None
        if callee in _GIVE:
            return Holds(_GIVE[callee])
        item = _item(kinds[0]) if kinds else None
        if callee in _SAME_ITEMS or callee is Counter:
            return _many(item, is_keyed=callee is Counter)
        if callee in (min, max, next) and len(kinds) == 1:
            return item
        if callee in (pairwise, combinations, permutations, zip):
            return _many(_many(_joined(map(_item, kinds)) if callee is zip else item))
        if not inspect.isfunction(callee) or is_library(callee) or not definition(callee):
            return None
        is_final = not self._open and _NOTHING_YET not in kinds
        kinds = [kind if kind and kind.depth < MAX_DEPTH else None for kind in kinds]
        call = callee, is_final, *kinds
        if call not in self._helpers:
            self._helpers[call] = None
            helper = _Reading(callee, kinds, self._helpers)
            if is_final:
                helper.check()
            returns = [each for each in own_nodes(helper._body) if isinstance(each, ast.Return)]
            if returns:
                self._helpers[call] = _joined(
                    helper._holds(r.value) if r.value else None for r in returns
                )
        return self._helpers[call]

    def _constant(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if not any(map(_is_binding, self._uses[name])):
                return self._outer.get(name)
            case ast.Attribute(owner, name) if inspect.ismodule(module := self._constant(owner)):
                return getattr(module, name, None)
        return None

    def _variable(self, name: str) -> Holds | None:
        if not any(map(_is_binding, self._uses[name])):
            return _of_constant(self._outer.get(name))
        if name in self._open or len(self._open) == MAX_DEPTH:
            return _NOTHING_YET if name in self._open else None
        self._open.add(name)
        kind = _joined([*map(self._put_in, self._uses[name])])
        self._open.remove(name)
        return kind

    def _put_in(self, use: ast.AST) -> Holds | None:
        """What this mention of a variable puts in it."""
        above = self._parents[use]
        if isinstance(use, ast.arg):
            return self._given.get(use)
        if _is_binding(use):
            match above:
                case (
                    ast.Assign(value=value)
                    | ast.AugAssign(value=value)
                    | ast.NamedExpr(value=value)
                ):
                    return self._holds(value)
                case ast.For(iter=series) | ast.comprehension(iter=series):
                    return _item(self._holds(series))
                case ast.Tuple(targets):
                    match getattr(self._parents[above], "iter", None):
                        case ast.Call(ast.Name("enumerate"), [series, *_]):
                            return _item(self._holds(series)) if use is targets[-1] else None
                    return _item(self._put_in(above))
            return None
        match self._parents.get(above):
            case ast.Call(
                ast.Attribute(owner, "append" | "appendleft" | "add" | "insert"), [*_, item]
            ) if owner is use:
                return _many(self._holds(item))
            case ast.Call(ast.Attribute(owner, "extend" | "update" | "setdefault")) if owner is use:
                return None
        is_stored_in = (
            isinstance(above, ast.Subscript) and above.value is use and _is_binding(above)
        )
        return None if is_stored_in else _NOTHING_YET


def _is_binding(node: ast.AST) -> bool:
    return isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store)
