"""Many numbered deals as JSON lines, with no position or move ever made in Python.

Only deals that the FreeCell search doesn't win at once take the usual path.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ulam.deals.blocks import deck_blocks
from ulam.deals.position import Position
from ulam.deals.pysol import LAST_PLAIN_NUMBER, microsoft_packs
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.questions.dealing import position_of
from ulam.questions.play_results import Solution
from ulam.questions.results import json_line
from ulam.questions.solve.solver import Solver
from ulam.rules.schema import Rules
from ulam.rules.settings import slug
from ulam.rules.shape import shape_of
from ulam.search.games.freecell import engine as freecell
from ulam.search.games.freecell.plan import covers
from ulam.search.lines.packed import PackedLine, moves_json

BATCH = 128


def can_solve_in_bulk(rules: Rules, numbering: str | None, ranges: list[range]) -> bool:
    if not covers(rules) or shape_of(rules).laid_out:
        return False
    last = max(numbers.stop - 1 for numbers in ranges)
    is_plain = last <= LAST_PLAIN_NUMBER and rules.deck.size == 52
    return numbering is None or (slug(numbering) == "ms" and is_plain)


def batches(ranges: Iterable[range]) -> Iterator[tuple[range]]:
    for numbers in ranges:
        for first in range(numbers.start, numbers.stop, BATCH):
            yield (range(first, min(first + BATCH, numbers.stop)),)


def bulk_solver(solver: Solver, dealer: Dealer, numbering: str | None) -> Callable[[range], bytes]:
    rules = solver.rules

    def decks(numbers: range) -> Array:
        if numbering:
            return microsoft_packs(numbers)
        return next(deck_blocks(dealer, shape_of(rules).pack, numbers[0], len(numbers)))[1]

    # Dealing always takes a pack to the table in the same way, which one deal shows.
    like, first_deck = position_of(rules, dealer, 1, numbering), decks(range(1, 2))[0].tolist()
    order = [first_deck.index(card) for card in freecell.cards_of(like)[0]]
    template = _template(rules, like)

    def lines(numbers: range) -> bytes:
        layouts = np.ascontiguousarray(decks(numbers)[:, order], np.int16)
        wins, written = freecell.quick_wins(rules, like, layouts, solver.limits), []
        for number, found in zip(numbers, wins, strict=True):
            if isinstance(found.line, PackedLine):
                moves = moves_json(found.line)
                written.append(template % (number, moves, found.states, found.seconds))
            else:
                solution = solver.solve(position_of(rules, dealer, number, numbering))
                written.append(json_line({"number": number, **solution.to_dict()}))
        return b"".join(written)

    return lines


def _template(rules: Rules, like: Position) -> bytes:
    won = Solution(verdict="winnable", moves=(), states=0, seconds=0, played=(rules, like, []))
    blanks = {"moves": "<%b>", "states": "<%d>", "seconds": "<%.6f>"}
    return (
        json_line({"number": "<%d>"} | won.to_dict() | blanks)
        .replace(b'"<', b"")
        .replace(b'>"', b"")
    )
