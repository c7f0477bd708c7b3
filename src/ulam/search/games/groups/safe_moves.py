"""Send home a card that no winning line needs in play.

Call a face *ready* if no home could take it except as its very next card. Call *low* the card's
face, and each face still out that can be built on a low one in play. The move is safe if every low
face is ready, and the homes that want the card are alike. Take any winning line. It sends the card
home as the next card of such a home, so it may as well be of this one. Copy the line with one
change: a low card goes home when the line first moves it by choice, to the home that it reaches in
the line, which has taken nothing meanwhile. Only low cards are built on low cards, so every other
move stays legal, and each pile is the line's pile less some low cards. So the copy wins too.

Where a low card may be unable to follow, or be needed to carry others, all faces that can be built
on the card must be home already.

Where a home takes its suit in any order, and nothing else is built, any card is safe on one that is
started. It has no other home, and this one goes on to take just what it would have.

traits.py checks what the copy needs of the rules. Every card must go home singly and stay there.
No rule may reward a fuller pile or an empty home. And the cards must come up as in the line:
- No move is safe before the last redeal, unless that only turns the waste over. A card of that
  waste is then safe only at draw 1, where those behind it come up just as before.
- No move is safe while rows that mind spaces are to come, or rows that a card could carry.
- A refill must come when it does in the line. So a pile that refills others gives no safe card and
  takes none, a pile that would be refilled keeps its last card, and a space that the line fills
  must be one whose refills have ended for good.
"""

from ulam.jit import Array, Record, apart, inline, lowest_bit
from ulam.rulebook.book import EMPTY, END
from ulam.rulebook.nodes import BASE, NO_MOVE, byte, height, item, move_of, top_face
from ulam.rulebook.taking import free_cards, may_move
from ulam.search.games.groups.keys import are_alike, phase_of
from ulam.search.games.groups.outlook import LATER, NEXT, outlook_of
from ulam.search.games.groups.traits import SPENT


@apart
def safe_faces(plan: Record, node: Array) -> int:
    if plan.waits_for_base and not byte(node, BASE):
        return 0
    wanted, unready, shared = 0, 0, 0
    for i in range(plan.goals):
        row = outlook_of(plan, node, plan.goal[i])
        if plan.in_any_order:
            wanted |= plan.outlook[row, NEXT] if height(node, plan.goal[i]) else 0
            continue
        shared |= wanted & plan.outlook[row, NEXT]
        wanted, unready = wanted | plan.outlook[row, NEXT], unready | plan.outlook[row, LATER]
    out, safe, before = wanted | unready, wanted & ~unready, 0
    riders = plan.riders_in_play[byte(node, BASE)]
    while safe != before:
        faces = before = safe
        while faces:
            face, faces = lowest_bit(faces), faces & (faces - 1)
            if riders[face] & out & (~safe if plan.low_cards_follow else -1):
                safe &= ~(1 << face)
    return safe & ~_contested(plan, node, safe & shared) if safe & shared else safe


@apart
def _contested(plan: Record, node: Array, faces: int) -> int:
    """Those of the faces that homes want which are not alike."""
    contested = 0
    for i in range(plan.goals):
        home = plan.goal[i]
        wants = plan.outlook[outlook_of(plan, node, home), NEXT] & faces
        for j in range(i if wants else 0):
            other = plan.goal[j]
            both = wants & plan.outlook[outlook_of(plan, node, other), NEXT]
            is_kin = plan.kin[SPENT, home] == plan.kin[SPENT, other]
            if both and not (is_kin and are_alike(plan, node, home, node, other)):
                contested |= both
    return contested


@inline
def is_safe(plan: Record, node: Array, face: int) -> bool:
    """A node's last word holds its safe faces."""
    return bool((node[plan.node_words - 1] >> face) & 1)


@apart
def safe_move_from(plan: Record, node: Array, source: int) -> int:
    """For a pile whose top card has a safe face."""
    is_refilled = plan.refill[source] != EMPTY and height(node, source) == 1
    if is_refilled or plan.safe_phase[source] > phase_of(plan, node):
        return NO_MOVE
    at = plan.homes[top_face(plan, node, source)] if free_cards(plan, node, source) else EMPTY
    while item(plan, at) != END:
        if may_move(plan, node, source, item(plan, at), 1):
            return move_of(source, item(plan, at), 1)
        at += 1
    return NO_MOVE
