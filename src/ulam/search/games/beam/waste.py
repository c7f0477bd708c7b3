"""The waste's cost, which each node carries along, as a waste is long and changes only at its top.

At `plan.waste_word` a node has the cost, and then the waste's faces as a bag. With more than two
copies of a card these are rough, which affects only the order of the search.
"""

from ulam.jit import Array, Record, as_bytes, count_bits, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import Bag, bag_at, keep, minus, plus
from ulam.search.core.workspace import mixed
from ulam.search.games.beam.costs import with_card
from ulam.search.games.beam.plan import KNOWN_WASTES, REDEALS
from ulam.search.games.beam.weights import ASIDE, IN_WASTE


@inline
def waste_link(words: Array) -> int:
    return ASIDE if byte(as_bytes(words), REDEALS) else IN_WASTE


@inline
def faces_in_waste(plan: Record, words: Array) -> Bag:
    return bag_at(words, plan.waste_word + 1)


@inner
def note_in_waste(plan: Record, words: Array, face: int, sign: int) -> None:
    """A card is put on the waste, or with a negative sign taken off it."""
    faces = faces_in_waste(plan, words)
    beneath = faces if sign > 0 else minus(faces, 1 << face)
    words[plan.waste_word] += sign * cost_on_waste(plan, beneath, face, waste_link(words))
    keep(words, plan.waste_word + 1, plus(faces, 1 << face) if sign > 0 else beneath)


@inline
def cost_on_waste(plan: Record, beneath: Bag, face: int, link: int) -> int:
    """In the last pass, also by the spaces that all other cards would need once it is on top."""
    cost = with_card(plan, (0, 0, beneath[0]), face, link)[0]
    if link != IN_WASTE or not plan.waste_heads:
        return cost
    once, twice = plus(beneath, 1 << face)
    key = mixed(mixed(0, once), twice) & ~255
    entry = key >> 32 & KNOWN_WASTES - 1
    if plan.known_wastes[entry] & ~255 != key:
        plan.known_wastes[entry] = key | _heads_beside(plan, once, twice)
    heads = plan.known_wastes[entry] & 255
    return int(cost + (heads * heads * plan.waste_heads >> 6))


@inner
def _heads_beside(plan: Record, once: int, twice: int) -> int:
    """The loose cards of a rank are a byte: the suits with a first card, then with a second."""
    suits = (1 << plan.suits) - 1
    first_home, second_home, heads, riders = suits, suits, 0, 0
    for rank in range(plan.ranks + 1):
        firsts = ~(twice >> 4 * rank) & suits * (rank < plan.ranks)
        seconds = ~(once >> 4 * rank) & suits * (rank < plan.ranks)
        first_home, second_home = first_home & firsts, second_home & seconds
        loose = firsts & ~first_home | (seconds & ~second_home) << 4
        for kind in plan.kinds:
            heads += max(
                count_bits(riders & 0x11 * kind[0]) - count_bits(loose & 0x11 * kind[1]), 0
            )
        riders = loose
    return heads
