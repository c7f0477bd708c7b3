"""The general search's loop, with twins' keys and with the counted game to cut it short."""

import math

from ulam.jit import Array, Record, as_bytes, count_bits, inline, kernel
from ulam.search.core.best_first import WINNING, best_first, copy_node, has_same_words, hash_words
from ulam.search.core.frontier import push
from ulam.search.core.node_bytes import byte
from ulam.search.core.probe import forget, rationed
from ulam.search.core.workspace import ROOT, mixed
from ulam.search.games.general import engine as general
from ulam.search.games.general.castle.counted import counted_state, try_counted_game
from ulam.search.games.general.castle.late_hosts import (
    keep_moves_to_the_late_host,
    note_a_late_host,
)
from ulam.search.games.general.castle.plan import CLUSTERS
from ulam.search.games.general.castle.twins import (
    faces_in_doubt,
    is_swap,
    loose_faces,
    offer_swaps,
    swap,
    write_key,
)
from ulam.search.games.general.moves import list_moves
from ulam.search.games.general.nodes import face_of, height, top, wanted_faces
from ulam.search.games.general.plan import ANY, EXTRA
from ulam.search.games.general.play import flush_log, play, settle
from ulam.search.games.general.score import cards_out

SWAP = 1 << 25  # In a node's DEPTH, above the general search's counts.
SWAP_COST = 40  # In the score, so that a win tends to make only the swaps that it needs.
# In the score, so that one dead end's many arrangements don't fill a level. With spaces for any
# card, rearranging is more often the way on.
CLUSTER_COST, CLUSTER_COST_WITH_SPACES = 30, 8
VISITS_PER_EXPANSION = 4
_probe = rationed(try_counted_game)


@inline
def _begin(plan: Record, root: Array) -> bool:
    plan.in_doubt = 0
    is_won = general.begin(plan, root)
    write_key(plan, root)
    return is_won


@inline
def _list_moves(plan: Record, parent: Array) -> int:
    node = as_bytes(parent)
    plan.parent_out = cards_out(plan, node)
    plan.in_doubt = faces_in_doubt(plan, node)
    list_moves(plan, node)
    if byte(node, EXTRA):
        keep_moves_to_the_late_host(plan, node)
    elif plan.in_doubt & plan.wanted:
        offer_swaps(plan, node)
    return int(plan.listed)


@inline
def _play(plan: Record, node: Array, move: int) -> None:
    if is_swap(plan, node, move):
        swap(plan, node, top(plan, node, move >> 8 & 255), move & 255)
    note_a_late_host(plan, node, move)
    play(plan, node, move)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    _play(plan, as_bytes(child), plan.moves[index])
    write_key(plan, child)


@inline
def _cost(plan: Record, parent: Array, move: int) -> int:
    return general.cost(plan, parent, move) + SWAP * is_swap(plan, as_bytes(parent), move)


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    """Levels follow the counted game, in which every position that is expanded has some hope."""
    level, score = general.rate(plan, child, parent, depth % SWAP)
    if level == WINNING:
        return level, 0
    node = as_bytes(child)
    loose = loose_faces(plan, node)
    cluster_cost = CLUSTER_COST_WITH_SPACES if plan.spaces == ANY else CLUSTER_COST
    crowding = int(cluster_cost * math.sqrt(_meet_cluster(plan, node, loose)))
    score += SWAP_COST * (depth // SWAP) + crowding
    return count_bits(loose) + plan.cards - cards_out(plan, node), score


@inline
def _meet_cluster(plan: Record, node: Array, loose: int) -> int:
    """About how many earlier positions the counted game takes for the same as this one."""
    cluster = mixed(0, loose)
    for suit in range(plan.suits):
        cluster = mixed(cluster, height(plan, node, suit))
    met = byte(plan.clusters, cluster & CLUSTERS - 1)
    plan.clusters[cluster & CLUSTERS - 1] = min(met + 1, 255)
    return met


@inline
def _hash_of(plan: Record, node: Array) -> int:
    return hash_words(node, plan.key, plan.node_words)


@inline
def _has_same_key(plan: Record, known: Array, node: Array) -> bool:
    return has_same_words(known, node, plan.key, plan.node_words)


@inline
def _refute(context: tuple[Array, Array], node: Array, nodes: int) -> tuple[bool, int]:
    plan, probe = context[0][0], context[1][0]
    if nodes == ROOT + 1 and not plan.swaps:  # Later runs keep what the first has shown.
        forget(probe)
    is_lost, visits = _probe(plan, probe, counted_state(plan, as_bytes(node)), nodes)
    return is_lost, visits // VISITS_PER_EXPANSION


advance = best_first(
    begin=_begin,
    list_moves=_list_moves,
    make_child=_make_child,
    rate=_rate,
    hash_of=_hash_of,
    stands_for=_has_same_key,
    cost=_cost,
    refute=_refute,
)


@kernel
def allow_swaps(plans: Array, frontiers: Array, links: Array, words: Array) -> None:
    """Put every position that has a swap back in the frontier."""
    plan = plans[0]
    plan.swaps = True
    for number in range(ROOT, len(words)):
        node = as_bytes(words[number])
        if faces_in_doubt(plan, node) & wanted_faces(plan, node):
            push(frontiers[0], links, number, 0, 0)


@kernel
def trace(plans: Array, node: Array, path: Array, steps: Array) -> tuple[int, int]:
    """Play a path again, and log its steps. Gives their number, and the faces swapped."""
    plan, swapped = plans[0], 0
    plan.logged = plan.in_doubt = 0
    settle(plan, node)
    count = flush_log(plan, steps, 0)
    for move in path:
        plan.in_doubt = faces_in_doubt(plan, node)
        if is_swap(plan, node, move):
            swapped |= 1 << face_of(plan, move & 255)
        _play(plan, node, move)
        count = flush_log(plan, steps, count)
    plan.logged = -1
    return count, swapped
