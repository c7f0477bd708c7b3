"""Redeal a node's tableau. `deals/redeal.py` is the plain twin."""

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.general.nodes import card_beneath, pile_size, piles_differ, top, under
from ulam.search.games.general.plan import (
    FLOOR,
    HOME,
    NO_CARD,
    ON_HIDDEN,
    PASSES,
    SHUFFLED,
    UNDER,
    UNLIMITED,
    ZIGZAG,
)


@inner
def redeal(plan: Record, node: Array) -> None:
    count = _gather(plan, node)
    put(node, PASSES, byte(node, PASSES) + (plan.redeals != UNLIMITED))
    differ = piles_differ(plan, node)
    for pile in range(plan.piles):
        put(node, plan.tops + pile, NO_CARD)
    for step in range(count):
        index = step if plan.redeal == ZIGZAG else count - 1 - step
        card, pile = byte(plan.gathered, index), byte(plan.receivers, index)
        host = top(plan, node, pile)
        put(node, UNDER + card, FLOOR + pile * differ if host == NO_CARD else host)
        put(node, plan.tops + pile, card)
    if plan.dealt_ons:
        _hide(plan, node)


@inline
def _gather(plan: Record, node: Array) -> int:
    count = 0
    if plan.redeal == SHUFFLED:
        for card in plan.shuffles[byte(node, PASSES), : plan.cards]:
            plan.gathered[count] = card
            count += under(node, card) != HOME
        return count
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        while card != NO_CARD:
            plan.gathered[count] = card
            card, count = card_beneath(plan, node, card), count + 1
    return count


@inline
def _hide(plan: Record, node: Array) -> None:
    for card in range(plan.cards):
        put(node, plan.dealt_ons + card, 0)
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        for height in range(pile_size(plan, node, pile) - 1, 0, -1):
            beneath = under(node, card)
            if height <= plan.face_down[pile]:
                put(node, UNDER + card, ON_HIDDEN)
                put(node, plan.dealt_ons + card, beneath)
            card = beneath
