"""The library's words, made fit for a page that shows no keys, flags, commands or pile codes."""

import re
from decimal import Decimal

from ulam import cards
from ulam.referee.line import Line
from ulam.referee.moves import REDEAL
from ulam.referee.notation import pile_words
from ulam.rules.groups.phrases import capital
from ulam.rules.schema import key_words
from ulam.rules.table import Kind
from ulam.web.page import steps

_FOR_THE_COMMAND = re.compile(r"(?<![\w-])--[a-z]|\bulam [a-z]|ulam\.[a-z]|`")
_PILE_CODE = re.compile(r"(?<![\w'\"])(?:[TCRFPWH][0-9]+|[SWHD])(?![\w'\"])")
_KEY = re.compile(r"\b((?:piles\.\w+|[a-z]+)\.[a-z_]+)(?: ?= ?([\w-]+))?")
_POWER = re.compile(r"(?<![\w.])([0-9.]+)e([+-]?[0-9]+)")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALLEST_DECIMAL = -12


def label_of(key: str) -> str:
    """A rule's name in the form."""
    return key_words(key) or capital(key.replace("_", " "))


def value_words(value: object) -> str:
    return {"true": "yes", "false": "no"}.get(str(value).lower(), str(value).replace("-", " "))


def plain(message: str) -> str:
    """An error as sentences that name only what the page shows."""

    def rule(found: re.Match[str]) -> str:
        if not key_words(found[1]):
            return found[0]
        label = re.split("[:;]|, such as", label_of(found[1]))[0]
        return f"“{label}”" + (f" set to {value_words(found[2])}" if found[2] else "")

    clauses = re.split(r"(?<=[.;:]) +", message.removeprefix("the deal's text: "))
    kept = " ".join(clause for clause in clauses if not _FOR_THE_COMMAND.search(clause))
    text = re.sub(r" (For [^.]*, t|T)ry:$", "", kept) or re.sub("--|`", "", message)
    text = _KEY.sub(rule, _PILE_CODE.sub(lambda found: pile_words(found[0]), text))
    return capital(text.rstrip(".;:")) + "." * (not text.endswith("?"))


def without_powers(text: str) -> str:
    """A chance of `1.7702e-7` is 0.000017702%. Past a trillionth it needs its power of ten."""

    def spelt(found: re.Match[str]) -> str:
        if _SMALLEST_DECIMAL <= int(found[2]) < 0:
            return f"{Decimal(found[0]).scaleb(2):f}%"
        return f"{found[1]} × 10{str(int(found[2])).translate(_SUPERSCRIPTS)}"

    return _POWER.sub(spelt, text)


def step_words(line: Line, step: str) -> str:
    """A step that is about to be made. It names no card that is still face down."""
    move, table = steps.move_of(line, step), line.referee.table
    if step == steps.TAP:
        if move == REDEAL:
            return "Redeal"
        deals_row = line.referee.deals_a_row(line.position) or table[move.target].kind == Kind.PLACE
        turn = "Turn the waste over" if move.target == Kind.STOCK else "Turn the stock"
        return "Deal from the stock" if deals_row else turn
    names = [*map(cards.pretty, move.cards)]
    if table[move.target].kind == Kind.DISCARD:
        return f"Discard {' and '.join(names)}"
    lifted = names[0] + f" and {len(names) - 1} more" * (len(names) > 1)
    host = line.position.piles[move.target][-1:]
    if table[move.target].kind in (Kind.TABLEAU, Kind.PLACE) and host:
        return f"{lifted} from {pile_words(move.source)} onto {cards.pretty(host[0])}"
    return f"{lifted} from {pile_words(move.source)} to {pile_words(move.target)}"
