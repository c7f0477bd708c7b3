"""Canfield's search: cyclic best-first over sets of cards."""

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.traits import uses_only
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.limits import Found, Limits
from ulam.search.core.probe import (
    LEAST_MEMORY,
    beside_a_probe,
    forget,
    rationed,
    this_threads_probe,
)
from ulam.search.core.runs import holds_only_runs
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import (
    ROOT,
    Workspace,
    explore,
    mixed,
    states_in,
    winning_moves,
)
from ulam.search.games.canfield.at_hand import easier_state, try_easier_game
from ulam.search.games.canfield.moves import in_full, list_moves, make_child, settle
from ulam.search.games.canfield.plan import (
    BOTTOMS,
    CLOCK,
    CROSSED,
    HOME,
    RESERVED,
    STOCK,
    TABLE,
    TO_CROSSED_HOST,
    TO_HOME,
    TO_SPACE,
    bit_from_base,
    encode,
)
from ulam.search.lines.unfolding import Unfolding

KEYS = """deck.ranks tableau.piles tableau.depth tableau.depths tableau.groups tableau.spaces
    foundations.base foundations.laid_out stock.to stock.size stock.draw stock.passes reserve.size
    reserve.stacked"""
DECK = 52
# A position's score, where lower is better. It affects the speed, never a verdict.
STOCK_COST, RESERVE_COST, PILE_COST, CARD_COST, TURN_COST = 1, 8, 6, 3, 1
_probe = rationed(try_easier_game)


def covers(rules: Rules, start: Position) -> bool:
    tableau, stock = rules.tableau, rules.stock
    return (
        tableau.groups in ("runs", "whole-pile")
        and tableau.spaces in ("reserve-then-any", "reserve-then-waste")
        and (stock.to, stock.passes) == ("waste", "unlimited")
        and uses_only(rules, KEYS)
        and holds_only_runs(rules, start)
    )


def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    plans, root = encode(rules, start)
    won, space = _run(plans, root, limits)
    line = _unfold(rules, start, plans, root, space) if won and moves else None
    return Found(won, states_in(space), line)


def richest(rules: Rules, start: Position, limits: Limits, moves: bool) -> tuple[Found, int]:
    plans, root = encode(rules, start)
    plans["target"], plans["seeks_cards"] = 0, True
    won, space = _run(plans, root, limits)
    space.progress["last_node"], cards = _richest_node(space.words[: ROOT + states_in(space)])
    line = _unfold(rules, start, plans, root, space) if moves else None
    return Found(won, states_in(space), line), cards


def _run(plans: Array, root: list[int], limits: Limits) -> tuple[bool | None, Workspace]:
    return explore(_advance, plans, root, beside_a_probe(limits), (plans, this_threads_probe()))


def _unfold(rules: Rules, start: Position, plans: Array, root: list[int], space: Workspace) -> Line:
    line = Unfolding(rules, start)
    card_at = {bit_from_base(rules, start, c): c for pile in start.piles.values() for c in pile}
    for move in in_full(plans, root, winning_moves(space)):
        bit, target = move & 63, move >> 8 & 3
        if target == TO_HOME:
            line.send_home(card_at[bit])
        elif target == TO_SPACE:
            line.put_on(card_at[bit], None)
        elif plans["is_strict"][0]:
            host = bit + (17 + 32 if target == TO_CROSSED_HOST else 17)  # As in `hosts_of`.
            line.put_on(card_at[bit], card_at[host % 64])
        else:
            line.build(card_at[bit])
    return line


@kernel
def _richest_node(words: Array) -> tuple[int, int]:
    richest = ROOT
    for node in range(ROOT, len(words)):
        if count_bits(words[node, HOME]) > count_bits(words[richest, HOME]):
            richest = node
    return richest, count_bits(words[richest, HOME])


@inline
def _begin(plan: Record, root: Array) -> bool:
    settle(plan, root)
    return bool(root[HOME] == plan.deck)


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    if node[HOME] == plan.deck:
        return WINNING, 0
    stock, reserve, home = count_bits(node[STOCK]), node[CLOCK] // RESERVED, count_bits(node[HOME])
    score = STOCK_COST * stock + RESERVE_COST * reserve + PILE_COST * count_bits(node[BOTTOMS])
    score += CARD_COST * (DECK - home) + TURN_COST * (node[CLOCK] % RESERVED == 0)
    return DECK - stock - reserve, score


@inline
def _refute(context: tuple[Array, Array], node: Array, nodes: int) -> tuple[bool, int]:
    plan, probe = context[0][0], context[1][0]
    is_richer = plan.seeks_cards and count_bits(node[HOME]) >= plan.target
    if is_richer:
        plan.target = count_bits(node[HOME]) + 1
    if is_richer or nodes == ROOT + 1:
        forget(probe)
    return _probe(plan, probe, easier_state(plan, node), nodes)


@inline
def _hash(plan: Record, node: Array) -> int:
    hashed = mixed(mixed(mixed(node[CLOCK] // RESERVED, node[TABLE]), node[BOTTOMS]), node[STOCK])
    return mixed(mixed(hashed, node[CROSSED]) if plan.is_strict else hashed, 0)


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    """Turning leads from any place in the stock to the start of a pass, and to each later draw."""
    differences = known[CLOCK] // RESERVED ^ node[CLOCK] // RESERVED
    for word in (TABLE, BOTTOMS, STOCK):
        differences |= known[word] ^ node[word]
    if plan.is_strict:
        differences |= known[CROSSED] ^ node[CROSSED]
    ahead = node[CLOCK] - known[CLOCK]
    is_no_later = node[CLOCK] % RESERVED == 0 or (ahead >= 0 and ahead % plan.draw == 0)
    return bool(differences == 0 and is_no_later)


_advance = best_first(
    begin=_begin,
    list_moves=list_moves,
    make_child=make_child,
    rate=_rate,
    hash_of=_hash,
    stands_for=_stands_for,
    refute=_refute,
)
CANFIELD = Stage("canfield", covers, afresh(search), least_memory=LEAST_MEMORY, richest=richest)
