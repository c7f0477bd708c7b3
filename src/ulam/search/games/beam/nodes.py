"""Read, change and compare nodes. `plan.py` gives the layout.

A node's HASH sums a term for each card: its face, its height and the face beneath. So it is blind
to which twin is which, to the order of the cells, and to that of the piles once no row is left to
tell them apart. CLUSTER sums only over the cards that lie outside the tableau, or where no move
could put them back. Positions of one cluster differ by moves that can be undone.
"""

from ulam.jit import Array, Record, as_bytes, inline, inner
from ulam.search.core.best_first import copy_node
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.workspace import mixed
from ulam.search.games.beam.form import IN_PLACE
from ulam.search.games.beam.plan import (
    CLUSTER,
    HASH,
    HOME,
    NO_CARD,
    ON_HIDDEN,
    REDEALS,
    THEN_DEAL,
    TURNED,
    UNDER,
)
from ulam.search.games.beam.waste import note_in_waste
from ulam.search.games.beam.weights import BREAK


@inline
def is_on_hidden(node: Array, card: int) -> bool:
    return byte(node, UNDER + card) == ON_HIDDEN


@inline
def under(node: Array, card: int) -> int:
    return card - 1 if is_on_hidden(node, card) else byte(node, UNDER + card)


@inline
def top(plan: Record, node: Array, slot: int) -> int:
    return byte(node, plan.tops + slot)


@inline
def height(plan: Record, node: Array, slot: int) -> int:
    return byte(node, plan.heights + slot)


@inline
def face_of(plan: Record, card: int) -> int:
    return byte(plan.face, card)


@inline
def rows_to_come(plan: Record, node: Array) -> bool:
    return bool(plan.deals_rows and height(plan, node, plan.stock))


@inline
def is_skipped(plan: Record, node: Array, pile: int) -> bool:
    return bool(plan.skips_spaces and not height(plan, node, pile))


@inline
def has_whole_run(plan: Record, node: Array, pile: int) -> bool:
    """On its top."""
    card = top(plan, node, pile)
    for _ in range(plan.ranks - 1):
        lower = under(node, card)
        is_gathered = plan.gathered_on[face_of(plan, card)] >> face_of(plan, lower) & 1
        if is_on_hidden(node, card) or not is_gathered:
            return False
        card = lower
    return True


@inner
def is_sorted(plan: Record, node: Array) -> bool:
    """Is it a game of runs that stay in place, with each in a pile of its own?"""
    if plan.goal != IN_PLACE:
        return False
    runs = 0
    for pile in range(plan.piles):
        runs += height(plan, node, pile) == plan.ranks and has_whole_run(plan, node, pile)
    return bool(runs * plan.ranks == plan.cards)


@inline
def hash_of(words: Array) -> int:
    node = as_bytes(words)
    return mixed(words[HASH], byte(node, TURNED) | byte(node, REDEALS) << 8)


@inner
def _count_in(plan: Record, words: Array, slot: int, cards: int, sign: int) -> int:
    """Add a slot's top cards to the hashes, or take them out. Returns the lowest of them."""
    node = as_bytes(words)
    card, level, lowest = top(plan, node, slot), height(plan, node, slot), NO_CARD
    place = slot + 1 if slot >= plan.piles or rows_to_come(plan, node) else 0
    place = plan.first_cell + 1 if plan.first_cell <= slot < plan.waste else place
    for _ in range(cards):
        beneath = under(node, card)
        face, lower = face_of(plan, card), face_of(plan, beneath)
        term = mixed(0, mixed(place, face << 8 | lower << 16 | level << 24)) >> 8
        words[HASH] += sign * term
        if slot >= plan.piles or (level > 1 and plan.link[face, lower] == BREAK):
            words[CLUSTER] += sign * term
        lowest, card, level = card, beneath, level - 1
    return lowest


@inner
def _rehash(plan: Record, words: Array) -> None:
    words[HASH] = words[CLUSTER] = 0
    for slot in range(plan.stock + 1):
        _count_in(plan, words, slot, height(plan, as_bytes(words), slot), 1)


@inner
def fill_in(plan: Record, root: Array) -> None:
    """The words that follow from its bytes."""
    _rehash(plan, root)
    node = as_bytes(root)
    for word in range(plan.waste_word, plan.node_words):
        root[word] = 0
    for depth in range(height(plan, node, plan.waste) - 1, -1, -1):
        card = top(plan, node, plan.waste)
        for _ in range(depth):
            card = under(node, card)
        note_in_waste(plan, root, face_of(plan, card), 1)


@inner
def _shift(plan: Record, words: Array, count: int, source: int, target: int) -> None:
    node = as_bytes(words)
    highest, lowest = top(plan, node, source), _count_in(plan, words, source, count, -1)
    put(node, plan.tops + source, under(node, lowest))
    put(node, plan.heights + source, height(plan, node, source) - count)
    if source == plan.waste or target == plan.waste:
        note_in_waste(plan, words, face_of(plan, lowest), 1 if target == plan.waste else -1)
    if target == HOME:
        face = face_of(plan, lowest)
        home = plan.homes + (face & 3) * plan.copies
        held = face >> 2 if count == 1 else 0
        while byte(node, home) != held:
            home += 1
        put(node, home, held + count)
        for _ in range(count):
            card, highest = highest, under(node, highest)
            put(node, UNDER + card, NO_CARD)
        return
    put(node, UNDER + lowest, top(plan, node, target))
    put(node, plan.tops + target, highest)
    put(node, plan.heights + target, height(plan, node, target) + count)
    _count_in(plan, words, target, count, 1)


@inner
def make_child(plan: Record, child: Array, parent: Array, move: int) -> None:
    copy_node(plan, child, parent)
    node, count, source, target = as_bytes(child), move & 255, move >> 8 & 255, move >> 16 & 255
    if target == plan.stock:
        for _ in range(count):
            _shift(plan, child, 1, source, target)
        put(node, REDEALS, byte(node, REDEALS) - 1)
    elif count:
        _shift(plan, child, count, source, target)
    put(node, TURNED, source == plan.stock or target == plan.stock)
    if move & THEN_DEAL:
        for pile in range(plan.piles):
            if height(plan, node, plan.stock) and not is_skipped(plan, node, pile):
                _shift(plan, child, 1, plan.stock, pile)
        if not rows_to_come(plan, node):
            _rehash(plan, child)


@inline
def is_same(plan: Record, known: Array, words: Array) -> bool:
    differences = 0
    for word in range(plan.node_words):
        differences |= known[word] ^ words[word]
    return differences == 0 or _is_alike(plan, as_bytes(known), as_bytes(words))


@inner
def _is_alike(plan: Record, known: Array, node: Array) -> bool:
    """The same but for twins that have changed places, or piles where their order is free."""
    if byte(known, TURNED) != byte(node, TURNED) or byte(known, REDEALS) != byte(node, REDEALS):
        return False
    free, matched = 0 if rows_to_come(plan, node) else plan.piles, 0
    for slot in range(plan.stock + 1):
        other, last = (0, free - 1) if slot < free else (slot, slot)
        while matched >> other & 1 or not _has_same_faces(plan, known, other, node, slot):
            if other == last:
                return False
            other += 1
        matched |= 1 << other
    return True


@inline
def _has_same_faces(plan: Record, known: Array, other: int, node: Array, slot: int) -> bool:
    first, second = top(plan, known, other), top(plan, node, slot)
    while face_of(plan, first) == face_of(plan, second):
        if first == NO_CARD:
            return True
        if is_on_hidden(known, first) != is_on_hidden(node, second):
            break
        first, second = under(known, first), under(node, second)
    return False
