"""Slips in a game in steps, and steps' habits in a plain function, found in their text."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

from ulam.errors import UlamError
from ulam.functions import slips
from ulam.functions.source import (
    body_of,
    definition,
    home_of,
    is_library,
    is_random,
    outer_names,
    own_nodes,
    reach,
)
from ulam.rules.choices import NEEDS_STEPS, choose, end
from ulam.rules.function import Function, StepGame, origin
from ulam.rules.own_deck import labels_of

_DICE = {"random", "secrets", "uuid", "time", "urandom", "stats"}


def may_choose(function: Function) -> bool:
    values, names = reach(function)
    return "choose" in names or any(each is choose for each in values)


def refuse_choices(function: Function) -> None:
    for where, node, each in _nodes(function):
        if isinstance(node, ast.Call) and any(_named(node.func, each) is f for f in (choose, end)):
            raise UlamError(f"{where}: a function of the deck alone can't choose. {NEEDS_STEPS}")


def refuse_slips(game: StepGame) -> None:
    function = game.function
    for where, node, each in _nodes(function):
        match node:
            case ast.Expr(ast.Call(callee)) if _named(callee, each) is end:
                raise UlamError(
                    f"{where}: ulam.end does nothing until it is returned. Add `return`."
                )
    if is_random(function):
        places = (where for where, node, each in _nodes(function) if _is_dice(node, each))
        raise UlamError(
            f"{next(places, origin(function))}: in a game in steps, all chance comes from "
            "deck.draw(). To use other chances, put them in the deck, with cards=[...]."
        )
    if (tree := definition(function)) and not isinstance(game.start, bool | None):
        for part in own_nodes(body_of(tree)):
            match part:
                case ast.Return(ast.Constant(bool(result))):
                    raise UlamError(
                        f"{function.__code__.co_filename}, line {part.lineno}: this makes {result} "
                        f"the next state. To end the game, write `return ulam.end({result})`."
                    )
    values, names = reach(function)
    if "end" not in names and not any(each is end for each in values):
        raise UlamError(
            f"{origin(function)}: {game.name} never ends. Its last step must return "
            "ulam.end(result), with True, False or a score."
        )
    dealt = None if labels_of(game.deck) else slips.DECK
    slips.refuse_text_for_cards(function, [None, dealt], game.arguments().values())


def _nodes(function: Function) -> Iterator[tuple[str, ast.AST, Function]]:
    """Of a function and its helpers, each with its file and line."""
    for each in dict.fromkeys(filter(inspect.isfunction, reach(function)[0])):
        if not is_library(each) and (tree := definition(each)):
            for node in ast.walk(tree):
                if isinstance(node, ast.Expr | ast.Call):
                    yield f"{each.__code__.co_filename}, line {node.lineno}", node, each


def _named(node: ast.expr, function: Function) -> Any:
    match node:
        case ast.Name(name):
            return outer_names(function).get(name)
        case ast.Attribute(owner, name) if inspect.ismodule(module := _named(owner, function)):
            return getattr(module, name, None)
    return None


def _is_dice(node: ast.AST, function: Function) -> bool:
    if not isinstance(node, ast.Call):
        return False
    owner = node.func.value if isinstance(node.func, ast.Attribute) else node.func
    homes = {*home_of(_named(owner, function)).split("."), *ast.unparse(node.func).split(".")}
    return bool(homes & _DICE)
