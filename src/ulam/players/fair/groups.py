"""The encoding of a game in groups of piles: the rulebook's, with the unseen cards masked.

Each card has a number of its own. Until it shows, its `face` is one that fits nothing. A node's
last word holds the piles that the last move touched.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, apart, inline, lowest_bit
from ulam.players.fair import weights
from ulam.players.fair.dice import shuffle, sort
from ulam.players.fair.encoding import MOVE, Encoding, Unseen
from ulam.players.view import unseen_heights
from ulam.referee.line import Line
from ulam.rulebook.book import SHUFFLED, pile_names
from ulam.rulebook.goal import cards_home, cards_placed, is_won
from ulam.rulebook.nodes import PASSES, TAP, at_level, byte, face_at, height, is_face_up, start_of
from ulam.rulebook.redeal import is_listed
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import Kind
from ulam.search.games.groups import lines
from ulam.search.games.groups.keys import stands_for, write_key
from ulam.search.games.groups.moves import list_choices, settle_root, write_child
from ulam.search.games.groups.plan import Pruning, encode, weights_for
from ulam.search.games.groups.score import UNIT, appraise, score_child
from ulam.search.games.groups.weights import FINENESS, LEAD, OUT, as_numbers, kind_of

TAP_PRIORITY = 1 << 19
FITTED_HOMES = 8
Weights = Mapping[str, float]


@lru_cache(maxsize=64)
def _kind_of(rules: Rules) -> str:
    """The search's kind, with the first of the game's traits that has a table of its own."""
    kind, piles = f"groups-{kind_of(table_of(rules))}", table_of(rules).piles.values()
    traits = {
        "loose": any(pile.giving.runs == "loose" for pile in piles),
        "refilled": any(pile.refill for pile in piles),
    }
    names = (f"{kind}-{trait}" for trait, has_it in traits.items() if has_it)
    return next((name for name in names if name in weights.WEIGHTS.tables), kind)


def _greedy_weights(rules: Rules) -> Weights:
    """The search's, but that a card is worth turning up."""
    return weights_for(rules) | {"builder_hidden": 30}


def _experts_weights(rules: Rules) -> Weights:
    return weights.WEIGHTS.tables[_kind_of(rules)]


def _encode(
    weights_of: Callable[[Rules], Weights], rules: Rules, start: Position, unseen: Unseen
) -> tuple[Array, Array]:
    at_hand = rules.stock.passes == "unlimited" and Kind.STOCK not in unseen
    plans, root = encode(rules, start, Pruning(False, False, at_hand, False))
    plan, own = plans[0], weights_of(rules)
    # The more homes, the longer the lowest lags, and the full cost of a lead would stop all play.
    lead = own.get("lead", 0) * (FITTED_HOMES / max(plan["goals"], FITTED_HOMES)) ** 2
    plan["weights"] = as_numbers({**own, "delay": 0, "lead": lead})
    cards = root.view(np.uint8)[plan["cards_at"] :][: plan["cards"]]
    plan["true_face"][: len(cards)], cards[:] = cards, np.arange(len(cards))
    is_unseen: list[bool] = []
    for name in pile_names(rules):
        masked = unseen_heights(start, name, unseen.get(name, 0))
        heights = range(len(start.piles.get(name, ())))[:: -1 if name == Kind.STOCK else 1]
        is_unseen += [at in masked for at in heights]
    plan["first_face"] = plan["true_face"]
    plan["first_face"][np.flatnonzero(is_unseen)] = plan["faces"]
    plan["face"] = plan["first_face"]
    return plans, root


def _line_of(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
    return lines.line_of(rules, start, path[:, MOVE].tolist())


@inline
def _list_moves(plan: Record, node: Array) -> int:
    plan.is_appraised = False
    return list_choices(plan, node)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    write_child(plan, child, parent, plan.moves[index])
    child[plan.node_words - 1] = plan.touched


@inline
def _is_tap(move: int) -> bool:
    return move & TAP != 0


@apart
def _look_at(plan: Record, node: Array, pile: int, turns_up: bool) -> bool:
    """Does the pile show a card that is still masked?"""
    cards, shows = height(node, pile), False
    for level in range(max(cards - plan.in_sight[pile], 0), cards):
        card = byte(node, at_level(plan, node, pile, level))
        if plan.face[card] == plan.faces and is_face_up(plan, node, pile, level):
            shows, plan.face[card] = True, plan.true_face[card] if turns_up else plan.faces
    return shows


@apart
def _reveals(plan: Record, child: Array, parent: Array) -> bool:
    if plan.redeal == SHUFFLED and child[PASSES] != parent[PASSES]:
        return True
    touched = child[plan.node_words - 1]
    while touched:
        for pile in range(lowest_bit(touched), plan.stock + 1, 64):
            if _look_at(plan, child, pile, False):
                return True
        touched &= touched - 1
    return False


@apart
def _begin(plan: Record, node: Array) -> None:
    for card in range(plan.cards):
        plan.face[card] = plan.first_face[card]
    plan.shown_pass = node[PASSES]
    settle_root(plan, node)
    _turn_up(plan, node)


@apart
def _turn_up(plan: Record, node: Array) -> None:
    """After a reshuffle, the gathered cards are unknown again."""
    is_shuffled = plan.redeal == SHUFFLED and node[PASSES] != plan.shown_pass
    for pile in range(plan.stock + 1):
        if is_shuffled and (pile == plan.stock or _may_get_shuffled_cards(plan, pile)):
            for at in range(start_of(plan, node, pile), start_of(plan, node, pile + 1)):
                plan.face[byte(node, at)] = plan.faces
        _look_at(plan, node, pile, True)
    plan.shown_pass = node[PASSES]
    write_key(plan, node)


@inline
def _may_get_shuffled_cards(plan: Record, pile: int) -> bool:
    return is_listed(plan, plan.lays, pile) or bool(plan.refill[pile])


@apart
def _determinise(sampled: Record, real: Record, node: Array, dice: Array) -> None:
    """Faces are dealt to places, as after a reshuffle the cards' numbers would tell their order."""
    faces, count = sampled.hand, 0
    for card in range(real.cards):
        sampled.first_face[card] = sampled.true_face[card] = real.face[card]
        faces[count] = real.true_face[card]
        count += real.face[card] == real.faces
    sort(faces, count)
    shuffle(dice, faces, count)
    for at in range(real.cards_at, real.cards_at + real.cards):
        if face_at(real, node, at) == real.faces:
            count -= 1
            sampled.true_face[byte(node, at)] = faces[count]
    for passes in range(node[PASSES], real.last_pass if real.redeal == SHUFFLED else 0):
        order = sampled.shuffles[passes]
        for place in range(real.cards):
            order[place] = real.shuffles[passes, place]
        sort(order, real.cards)
        shuffle(dice, order, real.cards)


@apart
def _unseen(plan: Record, node: Array) -> int:
    count = plan.last_pass - node[PASSES] if plan.redeal == SHUFFLED else 0
    for card in range(plan.cards):
        count += plan.face[card] == plan.faces
    return int(count)


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return 0 if is_won(plan, node) else int(max(plan.cards - cards_placed(plan, node), 1))


@apart
def _cost(plan: Record, child: Array, parent: Array, afresh: bool) -> int:
    if afresh:
        score = appraise(plan, child)
    else:
        if not plan.is_appraised:
            appraise(plan, parent)
        score = score_child(plan, child, child[plan.node_words - 1])
    plan.is_appraised = not afresh
    score += plan.weights[LEAD] * _leads(plan, child)
    return int((score // UNIT + plan.weights[OUT] * plan.cards) // FINENESS)


@inline
def _leads(plan: Record, node: Array) -> int:
    """Of the homes over the lowest, each squared."""
    lowest, cards, squares = plan.cards, 0, 0
    for i in range(plan.goals):
        own = height(node, plan.goal[i])
        lowest, cards, squares = min(lowest, own), cards + own, squares + own * own
    return int(squares - 2 * lowest * cards + plan.goals * lowest * lowest)


@apart
def _priority(plan: Record, node: Array, spare: Array, index: int) -> int:
    """A move that makes the position no better waits until the stock has no more to give."""
    if _is_tap(plan.moves[index]):
        return TAP_PRIORITY
    _make_child(plan, spare, node, index)
    before = _cost(plan, node, node, True)
    plan.is_appraised = True
    return TAP_PRIORITY + before - _cost(plan, spare, node, False) - 1


GROUPS = Encoding(
    kind_of=_kind_of,
    encode=partial(_encode, _greedy_weights),
    line_of=_line_of,
    list_moves=_list_moves,
    make_child=_make_child,
    reveals=_reveals,
    is_tap=_is_tap,
    determinise=_determinise,
    unseen=_unseen,
    cards_out=_cards_out,
    cards_home=cards_home,
    cost=_cost,
    begin=_begin,
    turn_up=_turn_up,
    priority=_priority,
    stands_for=stands_for,
)
FITTED = GROUPS._replace(encode=partial(_encode, _experts_weights))  # It shares the kernels.
