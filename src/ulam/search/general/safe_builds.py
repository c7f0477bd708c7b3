"""A build that no win can regret, in a game like La Belle Lucie.

With one deck built down in suit, card by card, no other card wants this host. If the host has no
use for any move but home, it can't leave before this card is home. So the card hinders nothing
there, goes home just as soon, and bares the card that it leaves. Any line can be copied, with the
same cards home at each redeal.

That holds of a host that lies on its own host, and of a king that is last in its pile. Where no
space can be filled, it holds of any king and any last card. It needs no cell, no stock, no limit,
spaces for kings at most, and a redeal that doesn't depend on where the cards lie.
"""

from ulam.jit import Array, Record, inline
from ulam.search.general.nodes import face_of, is_built, top, under
from ulam.search.general.plan import FLOOR, NEVER


@inline
def keep_a_safe_build(plan: Record, node: Array) -> None:
    """If the list has one, strike out all other moves."""
    for i in range(plan.listed):
        target = plan.moves[i] >> 16
        if target < plan.piles and _is_settled(plan, node, top(plan, node, target)):
            plan.moves[0], plan.listed = plan.moves[i], 1
            return


@inline
def _is_settled(plan: Record, node: Array, host: int) -> bool:
    if host >= FLOOR:
        return False
    beneath = under(node, host)
    if beneath < FLOOR and is_built(plan, host, beneath):
        return True
    is_king, is_last = face_of(plan, host) >> 2 == plan.ranks - 1, beneath == FLOOR
    return bool(is_king or is_last if plan.spaces == NEVER else is_king and is_last)
