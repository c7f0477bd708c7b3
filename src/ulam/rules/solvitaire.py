"""Read the rules files of Solvitaire, the solver of Blake and Gent."""

from collections.abc import Mapping
from typing import Any

from ulam.errors import UlamError, clip, unknown

# Its keys, each with the value that a file need not give.
_DEFAULTS: dict[str, Any] = {
    "tableau piles.count": 8,
    "tableau piles.build policy": "any-suit",
    "tableau piles.spaces policy": "any",
    "tableau piles.diagonal deal": False,
    "tableau piles.move built group": "no",
    "tableau piles.move built group policy": "same-as-build",
    "tableau piles.face up cards": "all",
    "foundations.present": True,
    "foundations.initial cards": "none",
    "foundations.base card": "A",
    "foundations.removable": False,
    "foundations.only complete pile moves": False,  # As its presets spell it.
    "foundations.complete piles": False,  # As its parser does.
    "hole.present": False,
    "hole.base card": "AS",
    "hole.build loops": True,
    "cells.count": 0,
    "cells.pre-filled": 0,
    "stock.size": 0,
    "stock.deal type": "waste",
    "stock.deal count": 1,
    "stock.redeal": False,
    "reserve.size": 0,
    "reserve.stacked": False,
    "accordion.size": 0,
    "accordion.moves": [],
    "accordion.build policies": [],
    "sequences.count": 0,
    "sequences.direction": "L",
    "sequences.build policy": "same-suit",
    "sequences.fixed suit": False,
    "max rank": 13,
    "two decks": False,
}
_TYPES = {bool: "true or false", int: "a whole number", str: "a text", list: "a list"}
_BUILDS = {name: name for name in ("any-suit", "red-black", "same-suit")} | {"no-build": "none"}
_SPACES = {"any": "any", "kings": "kings", "no-build": "none"} | {
    f"auto-{name}": name for name in ("reserve-then-any", "reserve-then-waste", "waste-then-stock")
}
# The last is a pruning rule of its search, and no rule of the game.
_GROUPS = {"no": "none", "yes": "runs", "whole-pile": "whole-pile"} | {
    "partial-if-card-above-buildable": "runs"
}
_STOCKS = {"waste": "waste", "tableau piles": "tableau", "hole": "hole"}


class _File(dict[str, Any]):
    """Every key of a file, as `section.name`."""

    def refusal(self, key: str, reason: str) -> UlamError:
        return UlamError(f"ulam can't honour Solvitaire's '{key}' = {clip(self[key])}: {reason}")

    def choose(self, key: str, meanings: Mapping[Any, Any]) -> Any:
        if self[key] not in meanings:
            raise self.refusal(key, f"here it takes only {', '.join(map(repr, meanings))}")
        return meanings[self[key]]

    def require(self, key: str, *values: Any) -> None:
        self.choose(key, dict.fromkeys(values))


def from_solvitaire(data: Mapping[str, Any]) -> dict[str, Any]:
    """The same rules in ulam's keys."""
    file = _flattened(data)
    rules = {"deck.ranks": file["max rank"], "deck.copies": 1 + file["two decks"]}
    goals = ["accordion.size", "sequences.count", "hole.present", "foundations.present"]
    if len(given := [goal for goal in goals if file[goal]]) != 1:
        raise UlamError(f"Solvitaire's rules need exactly one of {', '.join(map(repr, goals))}")
    if given[0] in goals[:2]:
        for key in ("tableau piles.count", "cells.count", "stock.size", "reserve.size"):
            file.require(key, 0)
        return rules | (_accordion(file) if file["accordion.size"] else _gaps(file))
    goal = _hole(file) if file["hole.present"] else _foundations(file)
    return rules | _tableau(file) | goal | _other_piles(file)


def _flattened(data: Mapping[str, Any]) -> _File:
    file = _File(_DEFAULTS)
    for section, part in data.items():
        is_section = isinstance(part, Mapping)
        for name, value in part.items() if is_section else [("", part)]:
            key = f"{section}.{name}" if is_section else section
            if key not in _DEFAULTS:
                raise unknown("Solvitaire key", key, _DEFAULTS, "ulam's own JSON has a 'version'.")
            if type(value) is not (kind := type(_DEFAULTS[key])):
                raise UlamError(f"Solvitaire's '{key}' must be {_TYPES[kind]}, not {clip(value)}")
            file[key] = value
    return file


def _tableau(file: _File) -> dict[str, Any]:
    if not file["tableau piles.count"]:
        return {}
    build = file.choose("tableau piles.build policy", _BUILDS)
    spaces = file.choose("tableau piles.spaces policy", _SPACES)
    groups = file.choose("tableau piles.move built group", _GROUPS)
    if groups != "none":
        policies = {"same-as-build": groups, file["tableau piles.build policy"]: groups}
        policies |= {"same-suit": "same-suit"} if (build, groups) == ("any-suit", "runs") else {}
        groups = file.choose("tableau piles.move built group policy", policies)
    if spaces == "kings" and file["foundations.base card"] != "A":
        raise file.refusal("tableau piles.spaces policy", "kings need foundations from the ace")
    # There, nothing that can't be built moves to a space, and a short deck has no kings.
    is_never = (spaces == "kings" and file["max rank"] < 13) or (
        build == "none" and "then" not in spaces
    )
    return {
        "tableau.piles": file["tableau piles.count"],
        "tableau.depth": "stair" if file["tableau piles.diagonal deal"] else "rest",
        "tableau.hidden": file.choose("tableau piles.face up cards", {"all": False, "top": True}),
        "tableau.build": build,
        "tableau.groups": groups,
        "tableau.spaces": "none" if is_never else spaces,
    }


def _foundations(file: _File) -> dict[str, Any]:
    if file["foundations.only complete pile moves"] or file["foundations.complete piles"]:
        for key in ("initial cards", "base card", "removable"):
            file.require(f"foundations.{key}", _DEFAULTS[f"foundations.{key}"])
        return {"foundations.kind": "whole-piles"}
    base = file.choose("foundations.base card", {"A": "ace", "random": "dealt"})
    starts = {"none": "", "one": "AC", "all": "A"} if base == "ace" else {"one": ""}
    if file["two decks"] and base == "ace":
        del starts["one"]  # Ours would lay out both copies.
    return {
        "foundations.base": base,
        "foundations.laid_out": file.choose("foundations.initial cards", starts),
        "foundations.removable": file["foundations.removable"],
    }


def _hole(file: _File) -> dict[str, Any]:
    return {
        "foundations.kind": "hole",
        "hole.start": file.choose("hole.base card", {"AS": "ace", "random": "dealt"}),
        "hole.wraps": file["hole.build loops"],
    }


def _other_piles(file: _File) -> dict[str, Any]:
    rules = {
        "cells.count": file["cells.count"],
        "cells.filled": file["cells.pre-filled"],
        "reserve.size": file["reserve.size"],
        "reserve.stacked": file["reserve.stacked"] and file["reserve.size"] > 0,
    }
    if not file["stock.size"]:
        return rules
    if (to := file.choose("stock.deal type", _STOCKS)) != "waste":
        file.require("stock.deal count", 1)
        file.require("stock.redeal", False)
    return rules | {
        "stock.to": to,
        "stock.size": file["stock.size"],
        "stock.draw": file["stock.deal count"],
        "stock.passes": "unlimited" if file["stock.redeal"] else 1,
    }


def _accordion(file: _File) -> dict[str, Any]:
    if {*map(str, file["accordion.build policies"])} != {"same-suit", "same-rank"}:
        raise file.refusal("accordion.build policies", "it needs same-suit and same-rank")
    moves = sorted({*map(str, file["accordion.moves"])}, key=lambda move: (len(move), move))
    if not 1 <= len(moves) <= 2 or not all(move.startswith("L") for move in moves):
        raise file.refusal("accordion.moves", "it takes one or two moves to the left")
    near, far = moves[0][1:], moves[-1][1:]
    return {"accordion.cards": file["accordion.size"], "accordion.near": near, "accordion.far": far}


def _gaps(file: _File) -> dict[str, Any]:
    file.require("two decks", False)
    file.require("sequences.count", 4)
    file.require("sequences.direction", "L")
    file.require("sequences.build policy", "same-suit")
    return {"gaps.deals": 1, "gaps.suits": "C H S D" * file["sequences.fixed suit"]}
