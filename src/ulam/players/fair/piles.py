"""The encoding of games with piles: the general search's encoding, with the unseen cards masked.

An unseen card has the face UNKNOWN. Its true face waits in `plan.truth` until the card shows.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, as_bytes, inline, inner, large_kernel
from ulam.players.fair.dice import shuffle, sort
from ulam.players.fair.encoding import MOVE, Encoding, KindOf, LineOf, Unseen, extended, widened
from ulam.players.fair.pile_costs import WEIGHTS, cost_of, kind_of
from ulam.players.fair.priorities import priority
from ulam.players.fair.weights import weights_for
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.best_first import copy_node
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.general import plan as general
from ulam.search.games.general.moves import list_moves
from ulam.search.games.general.nodes import face_of, stock_card, top, under
from ulam.search.games.general.plan import (
    COVERED,
    EXTRA,
    FLOOR,
    IN_STOCK,
    NO_CARD,
    PASSES,
    POINTER,
    SHUFFLED,
    STOCK,
    TO_HOLE,
    TO_WASTE,
    UNKNOWN,
)
from ulam.search.games.general.play import flush_log, play, settle
from ulam.search.games.general.score import cards_out
from ulam.search.games.general.unfold import room_for_steps, take_steps

MASKING = [(name, np.uint8, 256) for name in ("truth", "first_face", "pool")]
PLAN = extended(general.PLAN, ("player_weights", WEIGHTS), *MASKING)


def encode(
    plan_type: np.dtype, kind_of: KindOf, rules: Rules, start: Position, unseen: Unseen
) -> tuple[Array, Array]:
    plans, root = general.encode(rules, start, general.Pruning())
    plans = widened(plans, plan_type)
    plan, number = plans[0], len(start.piles.get("W", ()))
    plan["player_weights"] = weights_for(kind_of(rules), plan_type["player_weights"])
    plan["truth"] = plan["face"]
    for name in ("S", *general.slot_names(rules)):  # The order in which cards are numbered.
        plan["face"][number : number + unseen.get(name, 0)] = UNKNOWN
        number += len(start.piles.get(name, ()))
    plan["first_face"] = plan["face"]
    return plans, root.view(np.int64)


def line_maker(play: Callable[[Record, Array, int], None]) -> LineOf:
    @large_kernel
    def trace(plans: Array, node: Array, path: Array, steps: Array) -> int:
        """Play the path again with the log switched on."""
        plan = plans[0]
        plan.logged = 0
        _begin(plan, node)
        count = flush_log(plan, steps, 0)
        for made in range(len(path)):
            play(plan, as_bytes(node), path[made, MOVE])
            _turn_up(plan, node)
            count = flush_log(plan, steps, count)
        plan.logged = -1
        return count

    def line_of(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
        steps = room_for_steps(rules, 2 * len(path))  # Spaces may be filled before a row.
        count = trace(plans, root.copy(), path, steps)
        return take_steps(Line(rules, start), plans, steps[:count])

    return line_of


@inline
def _list_moves(plan: Record, node: Array) -> int:
    return list_moves(plan, as_bytes(node))


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    play(plan, as_bytes(child), plan.moves[index])


@inline
def is_tap(move: int) -> bool:
    return (move >> 8) & 255 == STOCK


@inline
def _is_unknown(plan: Record, card: int) -> bool:
    return card != NO_CARD and face_of(plan, card) == UNKNOWN


@inline
def _last_turned(plan: Record, node: Array) -> int:
    pointer = byte(node, POINTER)
    if pointer == 0 or plan.stock_at_hand:
        return NO_CARD
    return stock_card(plan, node, pointer) if plan.stock_to == TO_WASTE else pointer - 1


@inline
def _next_face_up(plan: Record, node: Array, card: int) -> int:
    """Only a redeal can lay an unknown card face up beneath another."""
    return under(node, card) if plan.redeal and under(node, card) < FLOOR else NO_CARD


@inner
def _reveals(plan: Record, child: Array, parent: Array) -> bool:
    node, before = as_bytes(child), as_bytes(parent)
    for slot in range(plan.slots):
        card = top(plan, node, slot)
        while card != NO_CARD:
            if face_of(plan, card) == UNKNOWN:
                return True
            card = _next_face_up(plan, node, card) if slot < plan.piles else NO_CARD
    if plan.redeal == SHUFFLED and byte(node, PASSES) != byte(before, PASSES):
        return True
    turned = byte(node, POINTER) > byte(before, POINTER)
    return turned and _is_unknown(plan, _last_turned(plan, node))


@inner
def _begin(plan: Record, node: Array) -> None:
    for card in range(plan.cards):
        plan.face[card] = plan.first_face[card]
    settle(plan, as_bytes(node))
    _turn_up(plan, node)


@inner
def _turn_up(plan: Record, words: Array) -> None:
    node = as_bytes(words)
    while _show_turned(plan, node) | _show_tops(plan, node):
        settle(plan, node)


@inline
def _show_tops(plan: Record, node: Array) -> bool:
    shown = False
    for slot in range(plan.slots):
        card = top(plan, node, slot)
        while card != NO_CARD:
            shown |= _show(plan, card)
            card = _next_face_up(plan, node, card) if slot < plan.piles else NO_CARD
    return shown


@inline
def _show_turned(plan: Record, node: Array) -> bool:
    if not _is_unknown(plan, _last_turned(plan, node)):
        return False
    turned = byte(node, POINTER)
    if plan.stock_to == TO_HOLE:
        put(node, EXTRA, (byte(node, EXTRA) & COVERED) | (byte(plan.truth, turned - 1) >> 2))
    for card in range(plan.stock):
        if turned and (plan.stock_to != TO_WASTE or under(node, card) == IN_STOCK):
            _show(plan, card)
            turned -= 1
    return True


@inline
def _show(plan: Record, card: int) -> bool:
    was_unknown = face_of(plan, card) == UNKNOWN
    plan.face[card] = plan.truth[card]
    return was_unknown


@inner
def _determinise(sampled: Record, real: Record, node: Array, dice: Array) -> None:
    faces, count = sampled.pool, 0
    for card in range(real.cards):
        faces[count] = real.truth[card]
        count += _is_unknown(real, card)
    sort(faces, count)
    shuffle(dice, faces, count)
    for card in range(real.cards):
        sampled.first_face[card] = sampled.truth[card] = real.face[card]
        if _is_unknown(real, card):
            count -= 1
            sampled.truth[card] = faces[count]
    for redeal in range(real.redeals if real.redeal == SHUFFLED else 0):
        for card in range(real.cards):
            sampled.shuffles[redeal, card] = card
        shuffle(dice, sampled.shuffles[redeal], real.cards)


@inline
def _unseen(plan: Record, node: Array) -> int:
    count = plan.redeals - byte(as_bytes(node), PASSES) if plan.redeal == SHUFFLED else 0
    for card in range(plan.cards):
        count += _is_unknown(plan, card)
    return int(count)


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return cards_out(plan, as_bytes(node))


@inline
def _cards_home(plan: Record, node: Array) -> int:
    return int(plan.cards - _cards_out(plan, node))


@inline
def _cost(plan: Record, child: Array, parent: Array, afresh: bool) -> int:
    return cost_of(plan, as_bytes(child), as_bytes(parent), afresh)


@inline
def _priority(plan: Record, node: Array, spare: Array, index: int) -> int:
    return priority(plan, as_bytes(node), plan.moves[index])


PILES = Encoding(
    kind_of=kind_of,
    encode=partial(encode, PLAN, kind_of),
    line_of=line_maker(play),
    list_moves=_list_moves,
    make_child=_make_child,
    reveals=_reveals,
    is_tap=is_tap,
    determinise=_determinise,
    unseen=_unseen,
    cards_out=_cards_out,
    cards_home=_cards_home,
    cost=_cost,
    begin=_begin,
    turn_up=_turn_up,
    priority=_priority,
)
