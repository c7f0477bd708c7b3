"""Has a position the outline of its game in groups, and which of its cards lie face down?"""

from collections.abc import Mapping, Sequence

from ulam.cards import UNKNOWN, Card, code
from ulam.deals import groups
from ulam.deals.group_homes import free_cards
from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.groups.building import ways_of
from ulam.rules.groups.table import PileTable
from ulam.rules.table import HOME_KINDS, Kind


def check_sizes(game: str, table: PileTable, position: Position) -> None:
    """Those that hold at any point of a game."""
    for name, rule in table.piles.items():
        size, free = len(position.piles[name]), free_cards(table, name)
        takes = rule.taking.build.steps or rule.taking.starts.cards
        most = max(free, (rule.taking.limit or size) if takes else 0)
        if size > most:
            raise UlamError(f"{name} has {size} cards, but in {game} it holds at most {most}")
        stays = rule.dealing.size if rule.giving.cards == "none" else rule.giving.keeps
        is_fixed = name not in table.dealt_from and name[0] not in HOME_KINDS
        if is_fixed and not table.deals_in_turn and size < (least := min(stays, rule.dealing.size)):
            raise UlamError(f"{name} has {size} cards, but in {game} it keeps {least}")
        covers = [n for n in rule.covered_by if position.piles[n] and _stays_empty(table, n)]
        if covers and is_fixed and not table.deals_in_turn and size < rule.dealing.size:
            state = "has lost a card" if size else "is empty"
            raise UlamError(f"{name} {state}, though {covers[0]} still covers it")
    stock, size = table.stock, len(position.piles.get(Kind.STOCK, ()))
    if stock and position.passes == 1 and size > stock.size:
        raise UlamError(f"a stock of {size} cards, but {game} has {stock.size}")
    row = stock.onto_in(position.passes) if stock and size else ()
    if position.dealing and position.dealing >= len(row):
        raise UlamError(f"no row of {game} is under way after {position.dealing} piles")
    if position.parked > (stock.batch if stock else 0):
        raise UlamError(f"{game} has no batch of {position.parked} cards from the stock")
    if position.covered and (not stock or stock.uncovers):
        raise UlamError(f"the waste is never covered in {game}")


def _stays_empty(table: PileTable, name: str) -> bool:
    rule = table.piles.get(name)
    return bool(rule and not (rule.taking.starts.cards or rule.refill or name in table.dealt_to))


def can_arise(table: PileTable, position: Position) -> bool:
    """Is every card above those that were dealt built on the one beneath it?"""
    givers = [rule for rule in table.piles.values() if rule.giving.cards not in ("top", "none")]
    if table.deals_in_turn or any(rule.giving.runs == "loose" for rule in givers):
        return True
    in_runs = {way for rule in givers for way in ways_of(rule.taking.build, position.base)}
    is_untouched = len(position.piles.get(Kind.STOCK, ())) == (table.stock and table.stock.size)
    unbuilt, dealt = [], []
    for name in position.shape.names[Kind.TABLEAU]:
        rule, pile = table.piles[name], position.piles[name]
        ways, height = in_runs.union(ways_of(rule.taking.build, position.base)), len(pile)
        may_be_unknown = not rule.dealing.face_down
        while height > 1 and (
            may_be_unknown
            if UNKNOWN in pile[height - 2 : height]
            else any(way.fits(pile[height - 1], pile[height - 2]) for way in ways)
        ):
            height -= 1
        unbuilt.append(height)
        is_as_dealt = is_untouched and position.passes == 1 and not rule.refill
        dealt.append(max(1, rule.dealing.size if is_as_dealt else free_cards(table, name)))
    return all(each <= most for each, most in zip(sorted(unbuilt), sorted(dealt), strict=True))


def is_opening(table: PileTable, position: Position) -> bool:
    """Has no card gone home since the deal?"""
    homes = [name for name in table.piles if name[0] in HOME_KINDS]
    return sum(len(position.piles[name]) - table.piles[name].dealing.size for name in homes) <= 0


def hide(table: PileTable, position: Position, marks: Mapping[str, Sequence[bool]]) -> None:
    """Turn down the marked cards, and the unknown ones with those beneath them."""
    seen = {(name[0], mark) for name, pile in marks.items() for mark in pile}
    stock = len(position.piles.get(Kind.STOCK, ()))
    is_as_dealt = stock == (table.stock.size if table.stock else 0) and all(
        len(position.piles[name]) == rule.dealing.size
        for name, rule in table.piles.items()
        if name[0] not in HOME_KINDS
    )
    for name, rule in table.piles.items():
        pile, flags, dealing = position.piles[name], marks.get(name), rule.dealing
        # A new deal may be typed in one letter case, or in suit symbols.
        is_unmarked = not {(name[0], True), (name[0], False)} <= seen
        if flags is None or (is_unmarked and (is_as_dealt or dealing.down_while_covered)):
            groups.hide(table, position, [name])
        elif dealing.down_while_covered and any(map(position.piles.get, rule.covered_by)):
            if pile and (any(flags) or UNKNOWN in pile):
                position.hidden[name] = len(pile)
        elif dealing.face_down and (down := marked(pile, flags, dealing.face_up_between)):
            position.hidden[name] = down


def marked(pile: Sequence[Card], flags: Sequence[bool], shown: frozenset[int]) -> int:
    """The height of the pile up to its last face-down card. The heights `shown` lie face up."""
    known = [at for at, card in enumerate(pile) if card != UNKNOWN]
    unknown = max((at + 1 for at in range(len(pile) - 1) if at not in {*known, *shown}), default=0)
    last = max((at for at in known if flags[at] and at not in shown), default=-1)
    is_top = last == len(pile) - 1 >= 0
    if is_top or any(unknown <= at < last and not flags[at] and at not in shown for at in known):
        raise UlamError(
            f"{code(pile[last])} is marked face down (in JSON, by a lower-case suit), "
            f"but lies on {'top of its pile' if is_top else 'a face-up card'}"
        )
    return max(unknown, last + 1)
