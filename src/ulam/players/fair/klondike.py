"""The encoding of Klondike: its search's encoding, which plays some twenty times as fast as piles.

A state names the unseen cards, but a choice reads only the set of them all, never which are in
the stock. `plan.beneath` is blank, so a move leaves the card that it uncovers hidden, and `turn_up`
finds it in `plan.under`. Until the stock has all been seen, turning it is a move of its own.

Someone who sees only the top card of each packet has gaps in an endless stock. Those cards are
hidden too. Where a look through the stock loses nothing it is made at once, and else it is a move.
"""

from collections.abc import Sequence

import numpy as np

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, large_kernel, lowest_bit
from ulam.players.fair.dice import shuffle
from ulam.players.fair.encoding import INDEX, Encoding, Unseen, extended, numbers, widened
from ulam.players.fair.klondike_costs import WEIGHTS, cost_of, in_reach, still_to_come
from ulam.players.fair.klondike_network import NETWORK, chance_at, fitted, network_cost
from ulam.players.fair.weights import weights_for
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.probe import State, forget, state_at, store, this_threads_probe
from ulam.search.core.sets_by_suit import bit_of, from_the_ace
from ulam.search.core.workspace import WON, mixed
from ulam.search.games.klondike import plan as klondike
from ulam.search.games.klondike.deadlock import cards_in_reach
from ulam.search.games.klondike.engine import try_to_win
from ulam.search.games.klondike.moves import list_children, moved, settled
from ulam.search.games.klondike.plan import BROUGHT, CLOCK, HIDDEN, TO_HOME, face_up, is_won
from ulam.search.games.klondike.unfold import in_rank_order, settle_into, spell_out, take_step

TURN, LOOK = 128, 129
HINDSIGHT_BUDGET = 150
CHILDREN_EACH = 4  # About so many positions are made for each that the probe expands.
PLAN = extended(
    klondike.PLAN,
    *numbers("cards key_words stock_unseen has_network pooled rotations"),
    ("network", NETWORK),
    ("player_weights", WEIGHTS),
    ("under", np.int64, 64),  # What `beneath` would hold.
    ("covering", np.int64),  # The cards that were dealt on another.
    ("deep", np.int64, 4),  # By binary digit: the cards whose depth has it.
    ("from_place", np.int64, 65),  # The cards of `stock_order` from each place on.
    ("pool", np.int64, 64),
)


def _kind_of(rules: Rules) -> str:
    endless = "endless" if rules.stock.passes == "unlimited" else "limited"
    return f"klondike-{endless}-{'singly' if rules.stock.draw == 1 else 'in-packets'}"


def _encode(rules: Rules, start: Position, unseen: Unseen) -> tuple[Array, Array]:
    passes = rules.stock.passes
    plans, root = klondike.encode(rules, start, klondike.Pruning(lazy_stock="S" not in unseen))
    plans = widened(plans, PLAN)
    plan = plans[0]
    plan["cards"], plan["key_words"], plan["stock_unseen"] = rules.deck.size, 4, "S" in unseen
    plan["player_weights"], plan["under"] = weights_for(_kind_of(rules), WEIGHTS), plan["beneath"]
    if unseen:
        plan["beneath"] = 0
    if "S" in unseen and passes != "unlimited":  # The search may take many passes for unlimited.
        plan["redeals"] = passes - start.passes
    return plans, np.array([*root, 0])


def _encode_standard(rules: Rules, start: Position, unseen: Unseen) -> tuple[Array, Array]:
    plans, root = _encode(rules, start, unseen)
    plans["has_network"], plans["network"] = True, fitted()
    return plans, root


def _can_mask_gaps(rules: Rules) -> bool:
    return rules.stock.passes == "unlimited" and rules.stock.draw > 1


def _mask_gaps(root: Array, cards: Sequence[Card]) -> None:
    root[HIDDEN] |= sum(1 << bit_of(card) for card in cards)


def _line_of(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
    line, steps = Line(rules, start), np.empty(160 * (len(path) + 1), np.int64)
    for step in steps[: _trace(plans, root.copy(), path, steps)].tolist():
        if step == TURN:
            line.turn()
        elif step == LOOK:
            while line.position.piles["W"]:
                line.turn()
        else:
            take_step(line, step)
    return line


@large_kernel
def _trace(plans: Array, node: Array, path: Array, steps: Array) -> int:
    plan, count = plans[0], 0
    _index(plan)
    state = state_at(node)
    for made in range(len(path) + 1):
        state, count = settle_into(plan, state, steps, count)
        while _uncovered(plan, state):
            state, count = settle_into(plan, _turned_up(plan, state), steps, count)
        store(node, state, 0)
        if made == len(path):
            break
        _list_moves(plan, node)
        move, child = plan.moves[path[made, INDEX]], plan.children[path[made, INDEX]]
        if move >= TURN:
            state, steps[count], count = state_at(child), move, count + 1
        else:
            count = spell_out(plan, state, move, child[BROUGHT], steps, count)
            state = moved(plan, state, move, child[BROUGHT], child[CLOCK])
    return in_rank_order(_as_good_as_home(plan, state) & ~state.home, TO_HOME, steps, count)


@inner
def _index(plan: Record) -> None:
    """Work out the masks that follow from the depths and from the stock's order."""
    plan.covering = plan.stock = 0
    for digit in range(4):
        cards = 0
        for bit in range(64):
            cards |= ((plan.depth[bit] >> digit) & 1) << bit
        plan.deep[digit] = cards
        plan.covering |= cards
    for place in range(plan.stock_size - 1, -1, -1):
        plan.stock |= plan.stock_order[place]
        plan.from_place[place] = plan.stock


@inner
def _list_moves(plan: Record, node: Array) -> int:
    state = state_at(node)
    if state.hidden & plan.stock:
        return _list_beside_gaps(plan, state)
    to_come = count_bits(still_to_come(plan, state))
    # The search must offer no card beyond the waste, nor ask whether a king is in the stock.
    rules = plan.stock_size, plan.redeals, plan.kings_waiting
    if to_come:
        plan.stock_size, plan.redeals, plan.kings_waiting = plan.stock_size - to_come, 0, False
    count = list_children(plan, state)
    plan.stock_size, plan.redeals, plan.kings_waiting = rules
    if to_come == 0 or count == len(plan.moves):
        return count
    turned = State(state.unmoved, state.home, state.hidden, state.clock + min(plan.draw, to_come))
    store(plan.children[count], turned, 0)
    plan.moves[count] = TURN
    return count + 1


@inner
def _list_beside_gaps(plan: Record, state: State) -> int:
    """If the next pass would show a new card, its known cards wait for that look too."""
    now, later = in_reach(plan, state, 0)
    may_look, kings_waiting = (now | later) & state.hidden != 0, plan.kings_waiting
    barred, count, plan.kings_waiting = state.hidden | (later & ~now if may_look else 0), 0, False
    for index in range(min(list_children(plan, state), len(plan.moves) - 1)):
        if not (barred >> (plan.moves[index] & 63)) & 1:
            child = plan.children[index]
            store(plan.children[count], state_at(child), child[BROUGHT])
            plan.moves[count], count = plan.moves[index], count + 1
    plan.kings_waiting = kings_waiting
    store(plan.children[count], State(state.unmoved, state.home, state.hidden, 0), 0)
    plan.moves[count] = LOOK
    return count + may_look


@inner
def _gaps_in_sight(plan: Record, state: State) -> int:
    """The waste's top card, and if turning would bring this state back, all that come up."""
    size, cards, place = count_bits(state.unmoved & plan.stock), 0, 0
    turns_freely, packet_end = state.clock % plan.draw == 0 or state.clock == size, plan.draw
    for i in range(plan.stock_size):
        card = plan.stock_order[i] & state.unmoved
        place += card != 0
        if place == state.clock or (turns_freely and (place == packet_end or place == size)):
            cards |= card
        packet_end += plan.draw if place == packet_end else 0
    return cards & state.hidden


@inline
def _shown_gaps(plan: Record, state: State) -> int:
    return _gaps_in_sight(plan, state) if state.hidden & plan.stock else 0


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    store(child, state_at(plan.children[index]), 0)


@inline
def _is_tap(move: int) -> bool:
    return move == TURN


@inline
def _reveals(plan: Record, child: Array, parent: Array) -> bool:
    after, before = state_at(child), state_at(parent)
    lifted = before.unmoved & ~after.unmoved & plan.covering
    is_turned = still_to_come(plan, after) != still_to_come(plan, before)
    return lifted != 0 or is_turned or _shown_gaps(plan, after) != 0


@inline
def _uncovered(plan: Record, state: State) -> int:
    """The hidden cards that have come to light."""
    cards, lifted = _shown_gaps(plan, state), plan.covering & ~state.unmoved
    while lifted:
        cards, lifted = cards | plan.under[lowest_bit(lifted)], lifted & (lifted - 1)
    return int(cards & state.hidden)


@inline
def _turned_up(plan: Record, state: State) -> State:
    return State(state.unmoved, state.home, state.hidden & ~_uncovered(plan, state), state.clock)


@inner
def _turn_up(plan: Record, node: Array) -> None:
    state = state_at(node)
    while _uncovered(plan, state):
        state = settled(plan, _turned_up(plan, state))
    store(node, state, 0)


@inline
def _begin(plan: Record, node: Array) -> None:
    _index(plan)
    store(node, settled(plan, state_at(node)), 0)
    _turn_up(plan, node)


@inline
def _next_order(plan: Record, cards: int, dice: Array) -> int:
    """Each shuffle is used in every rotation, so each card comes to each place equally often."""
    pool, count = plan.pool, count_bits(cards)
    if cards == plan.pooled and plan.rotations:
        first, plan.rotations = pool[0], plan.rotations - 1
        for place in range(count - 1):
            pool[place] = pool[place + 1]
        pool[count - 1] = first
        return count
    plan.pooled, plan.rotations = cards, max(count - 1, 0)
    for place in range(count):
        pool[place], cards = lowest_bit(cards), cards & (cards - 1)
    shuffle(dice, pool, count)
    return count


@inner
def _determinise(sampled: Record, real: Record, node: Array, dice: Array) -> None:
    state = state_at(node)
    to_come, pool = still_to_come(real, state), sampled.pool
    unseen = state.hidden | to_come
    count = _next_order(sampled, unseen, dice)
    for bit in range(64):
        sampled.stock_order[bit] = real.stock_order[bit]
        sampled.under[bit] = sampled.depth[bit] = 0
    for place in range(real.stock_size - count_bits(to_come), real.stock_size):
        count -= 1
        sampled.stock_order[place] = 1 << pool[count]
    bases, hidden, floors = face_up(real, state) & state.unmoved, 0, 0
    for place in range(real.stock_size):
        if real.stock_order[place] & state.hidden:
            count -= 1
            sampled.stock_order[place], hidden = 1 << pool[count], hidden | (1 << pool[count])
    while bases:
        upper, bases = lowest_bit(bases), bases & (bases - 1)
        for depth in range(real.depth[upper], 0, -1):
            count -= 1
            sampled.under[upper], sampled.depth[upper] = 1 << pool[count], depth
            upper, hidden = pool[count], hidden | (1 << pool[count])
        floors |= 1 << upper
    sampled.floors = floors
    unmoved = (state.unmoved | unseen) & ~(floors & real.kings)
    store(node, State(unmoved, state.home, hidden, state.clock), 0)


@inline
def _unseen(plan: Record, node: Array) -> int:
    return count_bits(state_at(node).hidden | still_to_come(plan, state_at(node)))


@inline
def _as_good_as_home(plan: Record, state: State) -> int:
    if is_won(plan, state):
        return int(plan.deck)
    if not plan.lazy_stock:
        return state.home
    return from_the_ace(state.home | (state.unmoved & plan.stock))


@inline
def _cards_home(plan: Record, node: Array) -> int:
    return count_bits(_as_good_as_home(plan, state_at(node)))


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return int(plan.cards - _cards_home(plan, node))


@inline
def _cost(plan: Record, child: Array, parent: Array, afresh: bool) -> int:
    state = state_at(child)
    return network_cost(plan, state) if plan.has_network else cost_of(plan, state)


@inline
def _chance(plan: Record, node: Array) -> int:
    return chance_at(network_cost(plan, state_at(node))) if plan.has_network else 0


@inner
def _sight(plan: Record, node: Array) -> int:
    """An unseen king on a pile's floor counts as moved, which must not show here."""
    state = state_at(node)
    unseen = state.hidden | still_to_come(plan, state)
    known, bases = state.unmoved & ~unseen, face_up(plan, state) & state.unmoved
    sight = mixed(mixed(mixed(mixed(0, known), state.home), unseen), state.clock)
    for digit in range(4):
        sight = mixed(sight, bases & plan.deep[digit])
    for place in range(plan.stock_size):
        card = plan.stock_order[place]
        sight = mixed(sight, -1 if card & unseen else card & known)
    return mixed(sight, 0)


@inline
def _upper_bound(plan: Record, node: Array) -> int:
    return count_bits(cards_in_reach(plan, state_at(node)))


@inner
def _hindsight(plan: Record, probes: Array, node: Array, is_new_sample: bool) -> tuple[bool, int]:
    probe = probes[0]
    if is_new_sample:
        forget(probe)
    for bit in range(64):
        plan.beneath[bit] = plan.under[bit]
    visits, (unmoved, home, hidden, clock) = probe.visits, state_at(node)
    known_stock = State(unmoved, home, hidden & ~plan.stock, clock)
    won = try_to_win(plan, probe, known_stock, HINDSIGHT_BUDGET) == WON
    for bit in range(64):
        plan.beneath[bit] = 0
    return won, CHILDREN_EACH * (probe.visits - visits)


KLONDIKE = Encoding(
    kind_of=_kind_of,
    encode=_encode,
    line_of=_line_of,
    list_moves=_list_moves,
    make_child=_make_child,
    reveals=_reveals,
    is_tap=_is_tap,
    determinise=_determinise,
    unseen=_unseen,
    cards_out=_cards_out,
    cards_home=_cards_home,
    cost=_cost,
    chance=_chance,
    sight=_sight,
    begin=_begin,
    turn_up=_turn_up,
    hindsight=_hindsight,
    upper_bound=_upper_bound,
    probes=this_threads_probe,
    can_mask_gaps=_can_mask_gaps,
    mask_gaps=_mask_gaps,
)
# It shares the kernels, so they are compiled once for all the variants.
STANDARD = KLONDIKE._replace(kind_of=lambda rules: "klondike", encode=_encode_standard)
