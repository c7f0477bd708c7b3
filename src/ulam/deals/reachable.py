"""Tests that a position passes if play leads to it, once its unknown cards are filled in.

Each asks only for what every game must leave behind, so none rules out a true arrangement.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from ulam.cards import UNKNOWN, Card, rank
from ulam.deals.outline import can_arise
from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.groups.building import Build
from ulam.rules.groups.table import PileTable
from ulam.rules.schema import Rules
from ulam.rules.shape import has_piles, table_of
from ulam.rules.table import Kind

Test = Callable[[Position], bool]


def tests_for(rules: Rules, seen: Position) -> list[Test]:
    """Only those that this position's unknown cards could fail."""
    tests, table = list[Test](), table_of(rules) if has_piles(rules) else None
    if UNKNOWN in seen.piles.get(Kind.HOLE, ())[:-1] and (table or rules.stock.to == "hole"):
        wraps = _chain_wraps(table, seen) if table else rules.hole.wraps
        tests.append(partial(_hole_was_built, rules, wraps, seen))
    if not any(UNKNOWN in pile for pile in seen.of_kind(Kind.TABLEAU)):
        return tests
    if table:
        columns = {name: table.piles[name] for name in seen.shape.names[Kind.TABLEAU]}
        if not any(rule.dealing.face_down for rule in columns.values()) and can_arise(rules, seen):
            tests.append(partial(can_arise, rules))
        if _kings_stay_sunk(table, seen):
            tests.append(partial(_kings_are_sunk, table.ranks[-1], seen))
    if rules.columns.distinct:
        tests.append(partial(_columns_are_distinct, seen))
    return tests


def _chain_wraps(table: PileTable, seen: Position) -> bool:
    """Only a hole that is a plain chain of neighbours can be tested."""
    build, stock = table.piles[Kind.HOLE].taking.build, table.stock
    ranks = tuple(range(1, table.ranks[-1] + 1))
    is_plain = build == Build((("any-suit", "up-or-down"),), (ranks,), build.wraps)
    is_dealt_to = Kind.HOLE in table.dealt_to
    is_turned = not is_dealt_to or (stock and stock.onto == ((Kind.HOLE,),) and seen.passes == 1)
    if not (is_plain and is_turned) or table.piles[Kind.HOLE].dealing.size > 1:
        raise UlamError("with unknown cards in play, this game needs every card in the hole named")
    return build.wraps


def _kings_stay_sunk(table: PileTable, seen: Position) -> bool:
    """Were they sunk in every column, and can none come to lie on another rank?"""
    if any(rule.giving.runs == "loose" for rule in table.piles.values()):
        return False
    is_dealt_again = seen.passes > 1 or seen.shape.stock
    return all(
        rule.dealing.how == "kings-sink"
        and not (rule.refill or (name in table.dealt_to and is_dealt_again))
        and not (build.wraps or build.wild or build.from_base)
        and all(step == "down" and build.order == (table.ranks,) for _, step in build.steps)
        for name, rule in table.piles.items()
        if rule.kind == Kind.TABLEAU
        for build in [rule.taking.build]
    )


def _kings_are_sunk(king: int, seen: Position, whole: Position) -> bool:
    return not any(
        rank(pile[at]) == king != rank(pile[at - 1]) and UNKNOWN in shown[at - 1 : at + 1]
        for shown, pile in zip(seen.of_kind(Kind.TABLEAU), whole.of_kind(Kind.TABLEAU), strict=True)
        for at in range(1, len(pile))
    )


def _columns_are_distinct(seen: Position, whole: Position) -> bool:
    """A rank repeats only where no card that was left, as the reserve's were, would fit."""
    spare = {rank(card) for pile in whole.of_kind(Kind.RESERVE) for card in pile}
    for shown, pile in zip(seen.of_kind(Kind.TABLEAU), whole.of_kind(Kind.TABLEAU), strict=True):
        ranks = [*map(rank, pile)]
        for at, each in enumerate(ranks):
            is_repeat = each in ranks[:at] and UNKNOWN in (shown[at], shown[ranks.index(each)])
            if is_repeat and not spare <= {*ranks[:at]}:
                return False
    return True


def _hole_was_built(rules: Rules, wraps: bool, seen: Position, whole: Position) -> bool:
    """The hole is a chain of neighbours, which each card from the stock may break."""
    shown, hole, ranks = seen.piles[Kind.HOLE], whole.piles[Kind.HOLE], rules.deck.ranks
    last = max(at for at, card in enumerate(shown[:-1]) if card == UNKNOWN) + 1
    steps = (1, ranks - 1) if wraps else (1,)
    breaks = sum(abs(rank(a) - rank(b)) not in steps for a, b in pairwise(hole[last:]))
    is_turned = Kind.HOLE in table_of(rules).dealt_to if has_piles(rules) else True
    turned = whole.shape.stock - len(whole.piles[Kind.STOCK]) if is_turned else 0
    chains = 1 + turned - breaks
    ends = [hole[last]] + [hole[0]] * (shown[0] != UNKNOWN)
    return forms_chains(hole[: last + 1], ends, chains, ranks, wraps)


def forms_chains(
    cards: Sequence[Card], ends: Sequence[Card], chains: int, ranks: int, wraps: bool
) -> bool:
    """Can the cards lie in at most so many chains of neighbouring ranks, with these at ends?

    Choose how many links join each rank to the next. A card has two sides, and a side without a
    link is an end. By Euler's theorem the chains exist if each stretch of linked ranks has an end.
    """
    held, needed = Counter(map(rank, cards)), Counter(map(rank, ends))

    def fits(corner: int) -> bool:
        """With so many links from the highest rank to the lowest, which join two stretches."""
        # By the links onwards, whether this stretch has an end, and whether the first had one,
        # which is None while they are the same: the fewest ends so far.
        fewest: dict[tuple[int, bool, bool | None], int] = {(corner, False, None): 0}
        for each in range(1, ranks + 1):
            before, fewest = fewest, {}
            for (links, had_end, first), so_far in before.items():
                sides = 2 * held[each] - links
                for own in range(needed[each], min(sides, 2 * chains - so_far) + 1):
                    onwards, has_end = sides - own, had_end or own > 0 or not (links or sides)
                    if onwards:
                        state = onwards, has_end, first
                    elif has_end or (corner and first is None):
                        state = 0, False, has_end if first is None else first
                    else:
                        continue
                    fewest[state] = min(fewest.get(state, so_far + own), so_far + own)
        return any(
            links == corner and (has_end or first or not corner) for links, has_end, first in fewest
        )

    return any(map(fits, range(1 + 2 * min(held[1], held[ranks]) * (wraps and ranks > 2))))
