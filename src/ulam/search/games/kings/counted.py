"""Show a deal lost by an easier game whose only state is the heights of the piles.

A card is loose unless it is the first of its pile's top run, or lies beneath that. The cards at
home are loose ones, in unbroken suits from the ace. Each other loose card needs a cell, or a host
of its own: a top run's first card, or a loose card that has a host itself.

A pile may be lowered if, for some choice of the cards at home, the cells are enough at the moment
when its top run has left and what lay beneath is not yet a host. Each real move either keeps the
heights or passes that test, so a loss holds in the real game, whether or not cards can come back.

A king on a pile's floor stays there, as it covers nothing and no card follows it home.
It needs the rules that `plan.covers` allows.
"""

from ulam.jit import Array, Record, as_bytes, count_bits, highest_bit, inline, inner
from ulam.search.core.best_first import WINNING, best_first, copy_node
from ulam.search.core.model import offer
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.sets_by_rank import (
    ONE_SUIT,
    Bag,
    bag_at,
    from_the_ace,
    keep,
    minus,
    plus,
    wanted_by,
)
from ulam.search.games.kings.plan import CELLS, HOME, MAX_HEIGHT, RUNS
from ulam.search.games.kings.wins import runs_to_move

LOOSE = HOME  # Here the node holds that bag in place of the foundations.


@inline
def _first_card(plan: Record, node: Array, pile: int) -> int:
    run = plan.runs[pile, byte(as_bytes(node), pile)]
    return 1 << highest_bit(run) if run else 0


@inline
def _by_rank(bag: Bag, suit: int, other: int) -> int:
    """How many cards of two suits each rank has, in its four bits."""
    first = (bag[0] >> suit & ONE_SUIT) + (bag[0] >> other & ONE_SUIT)
    return first + (bag[1] >> suit & ONE_SUIT) + (bag[1] >> other & ONE_SUIT)


@inner
def _cells_needed(out: Bag, spare: Bag, tops: Bag) -> int:
    """The spare cards need no place, and are hosts where they can have one."""
    red_out, red_spare, red_tops = _by_rank(out, 1, 2), _by_rank(spare, 1, 2), _by_rank(tops, 1, 2)
    black_out, black_spare = _by_rank(out, 0, 3), _by_rank(spare, 0, 3)
    black_tops, cells, red_hosts, black_hosts = _by_rank(tops, 0, 3), 0, 0, 0
    for shift in range(48, -1, -4):
        red, black = red_out >> shift & 15, black_out >> shift & 15
        cells += max(red - black_hosts, 0) + max(black - red_hosts, 0)
        red_hosts, black_hosts = (
            min(red + (red_spare >> shift & 15), black_hosts) + (red_tops >> shift & 15),
            min(black + (black_spare >> shift & 15), red_hosts) + (black_tops >> shift & 15),
        )
    return cells


@inner
def _has_room(plan: Record, loose: Bag, home: Bag, tops: Bag) -> bool:
    """Branch and bound: the highest card at home stays, with all beneath it, or comes back."""
    keep(plan.choices[0], 0, minus(minus(loose, home[0]), home[1]))
    keep(plan.choices[0], 2, home)
    waiting = 1
    while waiting:
        waiting -= 1
        out, unsettled = bag_at(plan.choices[waiting], 0), bag_at(plan.choices[waiting], 2)
        if _cells_needed(out, unsettled, tops) > plan.cells:
            continue
        if _cells_needed(out, (0, 0), tops) <= plan.cells:
            return True
        face = highest_bit(unsettled[0] | unsettled[1])
        word = 2 if unsettled[0] >> face & 1 else 3
        comes_back, stays = plan.choices[waiting], plan.choices[waiting + 1]
        keep(stays, 0, out)
        keep(stays, 2, unsettled)
        stays[word] &= ~(ONE_SUIT << (face & 3))
        keep(comes_back, 0, plus(out, 1 << face))
        comes_back[word] ^= 1 << face
        waiting += 2
    return False


@inline
def _list_moves(plan: Record, node: Array) -> int:
    loose, tops, plan.listed = bag_at(node, LOOSE), (0, 0), 0
    home = from_the_ace(loose[0]), from_the_ace(loose[1])
    for pile in range(plan.piles):
        tops = plus(tops, _first_card(plan, node, pile))
    for pile in range(plan.piles):
        card = _first_card(plan, node, pile)
        if not card or (card & plan.kings and byte(as_bytes(node), pile) == 1):
            continue
        others = minus(tops, card)
        can_go_home = card & wanted_by(home) != 0 and _has_room(plan, loose, home, others)
        if can_go_home or _has_room(plan, plus(loose, card), home, others):
            offer(plan, pile)
    return int(plan.listed)


@inline
def _begin(plan: Record, root: Array) -> bool:
    loose = plus(plus(bag_at(root, HOME), root[CELLS]), root[CELLS + 1])
    for pile in range(plan.piles):
        loose = plus(loose, root[RUNS + pile] ^ _first_card(plan, root, pile))
    keep(root, LOOSE, loose)
    return runs_to_move(plan, root) == 0


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    pile = plan.moves[index]
    copy_node(plan, child, parent)
    height = byte(as_bytes(child), pile) - 1
    put(as_bytes(child), pile, height)
    loose = plus(bag_at(child, LOOSE), _first_card(plan, parent, pile))
    keep(child, LOOSE, plus(loose, plan.runs[pile, height] ^ _first_card(plan, child, pile)))


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    home = count_bits(from_the_ace(node[LOOSE])) + count_bits(from_the_ace(node[LOOSE + 1]))
    return depth if runs_to_move(plan, node) else WINNING, MAX_HEIGHT - home


advance = best_first(begin=_begin, list_moves=_list_moves, make_child=_make_child, rate=_rate)
