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
from ulam.rules.schema import Rules
from ulam.rules.table import Kind

Test = Callable[[Position], bool]


def tests_for(rules: Rules, seen: Position) -> list[Test]:
    """Only those that this position's unknown cards could fail."""
    tests, tableau = list[Test](), rules.tableau
    has_hole = "hole" in (rules.foundations.kind, rules.stock.to)
    if has_hole and UNKNOWN in seen.piles[Kind.HOLE][:-1]:
        tests.append(partial(_hole_was_built, rules, seen))
    if not any(UNKNOWN in pile for pile in seen.of_kind(Kind.TABLEAU)):
        return tests
    if not (rules.layout or tableau.hidden) and can_arise(rules, seen):
        tests.append(partial(can_arise, rules))
    is_never_covered = rules.stock.to == "none" and seen.passes == 1 and tableau.groups != "any"
    builds_down = tableau.direction == "down" and not tableau.wraps
    if tableau.deal == "kings-sink" and is_never_covered and builds_down:
        tests.append(partial(_kings_are_sunk, rules.deck.ranks, seen))
    if rules.columns.distinct:
        tests.append(partial(_columns_are_distinct, seen))
    return tests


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


def _hole_was_built(rules: Rules, seen: Position, whole: Position) -> bool:
    """The hole is a chain of neighbours, which each card from the stock may break."""
    shown, hole, ranks = seen.piles[Kind.HOLE], whole.piles[Kind.HOLE], rules.deck.ranks
    last = max(at for at, card in enumerate(shown[:-1]) if card == UNKNOWN) + 1
    steps = (1, ranks - 1) if rules.hole.wraps else (1,)
    breaks = sum(abs(rank(a) - rank(b)) not in steps for a, b in pairwise(hole[last:]))
    turned = whole.shape.stock - len(whole.piles[Kind.STOCK]) if rules.stock.to == "hole" else 0
    chains = 1 + turned - breaks
    ends = [hole[last]] + [hole[0]] * (shown[0] != UNKNOWN)
    return forms_chains(hole[: last + 1], ends, chains, ranks, rules.hole.wraps)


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
