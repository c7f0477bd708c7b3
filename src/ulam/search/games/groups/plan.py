"""The rulebook's record, with what the searches derive from the table, and their scratch."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ulam.cards import JOKER, RANKS, rank
from ulam.deals.position import Position
from ulam.jit import Array, Record
from ulam.rulebook import book
from ulam.rulebook.book import BUILT, FACES, MAX_MOVES, PILES, STARTS, face_numbers, pile_names
from ulam.rulebook.nodes import node_of
from ulam.rules.groups.table import PileRule, PileTable
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import HOME_KINDS
from ulam.search.core.records import record
from ulam.search.games.groups import traits
from ulam.search.games.groups.traits import NEVER, PASS_TO_COME, SPENT
from ulam.search.games.groups.twin_shifts import shifting_piles
from ulam.search.games.groups.weights import (
    AGAIN,
    HEAP,
    NAMES,
    OPEN_PILE,
    ROLES,
    WEIGHTS,
    kind_of,
    role_of,
    space_of,
)

LATEST = 20  # No card counts as due later.
OUTLOOKS = 512
KNOWN_WASTES = 1 << 12
MAX_LOG = 512


def _fields(names: str, *shape: int, kind: type = np.int64) -> list[tuple[Any, ...]]:
    return [(name, kind, shape) for name in names.split()]


PLAN = record(
    "key_words at_hand draw forgets_turns waits_for_base in_use goals goal_bits logged",
    *_fields("goal is_goal is_sealed is_followed", PILES),  # A goal is a home, or ends full.
    # By phase. Of a pile's kin, `elder` is the one before and `youngest` the last.
    *_fields("kin elder youngest", NEVER, PILES),
    *_fields("of_rank", len(RANKS) + 1),
    *_fields("riders_in_play", len(RANKS) + 1, FACES),  # By base.
    *_fields("shifts", NEVER, PILES),  # For twin_shifts.py.
    # For supermoves.py.
    *_fields("has_supermoves"),
    *_fields("is_spare spare", PILES),
    *_fields("steps", 2 * PILES),
    # For safe_moves.py.
    *_fields("has_safe_moves low_cards_follow in_any_order"),
    *_fields("safe_phase", PILES),
    # For dead_ends.py.
    *_fields("has_dead_ends all_go_home deals_home home_classes credit"),
    *_fields("has_packets undisturbed fitting hosting taken_once taken_twice"),
    *_fields("parks home_class class_home left sent", PILES),
    *_fields("flows", NEVER, PILES),
    *_fields("flow_hosts", NEVER),
    *_fields("reach", PILES, 2),
    *_fields("copies", 2, FACES, kind=np.uint8),
    *_fields("places gone_home", PILES, FACES, kind=np.uint8),
    # For beam.py, score.py and outlook.py. `resting_due` is for a face that no home awaits.
    *_fields("first_stock turns_last"),
    *_fields("weights", len(NAMES)),
    *_fields("space", PILES),
    *_fields("role", NEVER, PILES),
    *_fields("appraisal", PILES, 5),
    *_fields("tolls", len(ROLES), 2, FACES, kind=np.int32),
    *_fields("resting_due", FACES, kind=np.uint8),
    *_fields("due delay", 2, FACES, kind=np.uint8),
    *_fields("outlook", OUTLOOKS, 3),
    *_fields("outlook_due", OUTLOOKS, FACES, kind=np.uint8),
    # For shortest.py. By face: those that can go home on it, and those that can't until it has.
    *_fields("has_bound most_turned"),
    *_fields("goes_home_on waiting_for", FACES),
    *_fields("keeps_order", PILES),
    # For outset.py and waste.py.
    *_fields("knows_outset"),
    *_fields("ahead", FACES),
    *_fields("outset", PILES, 3),  # By goal: the faces that it wants, its room, and its way.
    *_fields("counts", 3, FACES, kind=np.uint8),
    *_fields("known_wastes", KNOWN_WASTES),
    # For players, who thus share the search's compiled parts.
    *_fields("shown_pass is_appraised"),
    *_fields("first_face", book.CARDS, kind=np.uint8),
    *book.FIELDS,
    *_fields("hashes", MAX_MOVES),
    *_fields("log", MAX_LOG),
)


class Pruning(NamedTuple):
    """Each rule can be switched off, to test it."""

    like_faces: bool = True
    safe_moves: bool = True
    at_hand: bool = True
    dead_ends: bool = True
    twin_shifts: bool = False  # It keeps some win, but maybe not the shortest.


ALL_PRUNING = Pruning(twin_shifts=True)


def encode(rules: Rules, start: Position, pruning: Pruning) -> tuple[Array, Array]:
    """A plan without weights, and the root. A node has one word more than the rulebook's."""
    template, likeness = _plan_for(rules)
    plans = template.view(np.uint8).copy().view(PLAN)
    plan = plans[0]
    root = node_of(plan, rules, start)
    cards = root.view(np.uint8)[plan["cards_at"] :][: plan["cards"]]
    if pruning.like_faces:
        cards[:] = likeness[cards]
        plan["in_use"] = _bits(likeness)
    plan["counts"][0] = np.bincount(cards, minlength=FACES)
    plan["has_safe_moves"] &= pruning.safe_moves
    plan["shifts"] &= pruning.twin_shifts
    plan["at_hand"] &= pruning.at_hand
    plan["has_dead_ends"] &= pruning.dead_ends
    return plans, root


def weights_for(rules: Rules) -> dict[str, float]:
    return WEIGHTS.tables[_kind_of(rules)]


@lru_cache(maxsize=64)
def _kind_of(rules: Rules) -> str:
    return kind_of(table_of(rules))


@lru_cache(maxsize=64)
def _plan_for(rules: Rules) -> tuple[Array, Array]:
    plans, table, names = book.tabulate(rules, PLAN), table_of(rules), pile_names(rules)
    plan, sealed = plans[0], traits.sealed_homes(table)
    followed = {name for pile in table.piles.values() for name in pile.taking.follows}
    is_goal = [pile.kind in HOME_KINDS or pile.ends == "full" for pile in table.piles.values()]
    goals = np.flatnonzero(is_goal).tolist()
    safe_phases = [traits.first_safe_phase(table, name) for name in names]
    homes = {table.equals[n]: i for i, n in enumerate(table.piles) if plan["is_home"][i]}
    classes, parking = {each: i for i, each in enumerate(homes)}, traits.parking_sources(table)
    spaces = [space_of(table, name) for name in table.piles]
    at_hand = traits.has_stock_at_hand(table)
    draw = min(table.stock.draws[0], book.CARDS) if table.stock else 1
    values: dict[str, Any] = {
        "has_dead_ends": traits.has_plain_homes(table),
        "deals_home": traits.deals_home(table),
        "all_go_home": traits.must_all_go_home(table),
        "home_classes": len(homes),
        "class_home": [*homes.values()],
        "home_class": [classes.get(table.equals[name], 0) for name in table.piles],
        "parks": [name in parking for name in names],
        "key_words": 1,
        "node_words": plan["node_words"] + 1,
        "at_hand": at_hand,
        "has_packets": at_hand and draw > 1,
        "draw": draw,
        "has_safe_moves": min(safe_phases) < NEVER,
        "low_cards_follow": traits.low_cards_can_follow(table),
        "in_any_order": traits.go_home_in_any_order(table),
        "goals": len(goals),
        "goal_bits": _bits(goals),
        "waits_for_base": table.base != "none",
        "in_use": -1,
        "logged": book.ABSENT,
        "goal": goals,
        "is_goal": is_goal,
        "is_sealed": [name in sealed for name in names],
        "is_followed": [name in followed for name in names],
        "space": spaces,
        "has_supermoves": any(map(_splits_runs, table.piles.values())),
        "is_spare": [space == OPEN_PILE and i not in goals for i, space in enumerate(spaces)],
        "safe_phase": safe_phases,
        "of_rank": [_bits(np.flatnonzero(plan["rank"] == r)) for r in range(len(table.ranks) + 1)],
        "resting_due": _resting_due(rules, table),
    }
    for name, value in values.items():
        if isinstance(value, list):
            plan[name][: len(value)] = value
        else:
            plan[name] = value
    for phase in range(NEVER):
        _write_phase(plan, table, phase)
    _write_riders(plan, table)
    return plans, _likeness(plan, table)


def _splits_runs(pile: PileRule) -> bool:
    """May it hold a built run that can only leave in parts?"""
    suits = {suits for suits, step in pile.taking.build.steps if step != "any"}
    if pile.giving.cards == "runs" and pile.giving.runs not in ("built", "loose"):
        return bool(suits - {pile.giving.runs})
    return bool(suits) and pile.giving.cards == "top"


def _bits(numbers: Any) -> int:
    """Modulo 64."""
    return int(np.bitwise_or.reduce(np.left_shift(1, np.asarray(numbers, np.int64) & 63)))


def _write_phase(plan: Record, table: PileTable, phase: int) -> None:
    latest: dict[int, int] = {}
    for pile, kin in enumerate(traits.kin(table, phase if table.stock else SPENT)):
        plan["kin"][phase, pile], plan["elder"][phase, pile] = kin, latest.get(kin, book.ABSENT)
        latest[kin] = pile
    plan["youngest"][phase] = [latest[kin] for kin in plan["kin"][phase].tolist()]
    flowing, names = traits.flowing(table, phase), [*table.piles, traits.STOCK]
    plan["flows"][phase, : len(names)] = [name in flowing for name in names]
    shifting = shifting_piles(table, phase)
    plan["shifts"][phase, : len(names)] = [name in shifting for name in names]
    plan["flow_hosts"][phase] = traits.flow_is_built_on(table, phase)
    for pile, name in enumerate(table.piles):
        role = role_of(table, name)
        comes_again = role == HEAP and phase == PASS_TO_COME and name in traits.gathered(table)
        plan["role"][phase, pile] = AGAIN if comes_again else role


def _bases(table: PileTable) -> range:
    return range(1 if table.base == "none" else len(table.ranks) + 1)


def _write_riders(plan: Record, table: PileTable) -> None:
    faces, in_play = plan["faces"], np.flatnonzero(plan["is_home"][: plan["stock"]] == 0)
    for base in _bases(table):
        ways = (plan["by_base"] + base * plan["base_step"])[in_play, BUILT : BUILT + 2]
        for way in np.unique(ways):
            plan["riders_in_play"][base, :faces] |= plan["sets"][way : way + faces]


def _resting_due(rules: Rules, table: PileTable) -> list[int]:
    """Where whole runs are the goal, a card belongs above those that it is built on."""
    steps = [step for pile in table.piles.values() for _, step in pile.taking.build.steps[:1]]
    ranks = table.ranks[:: -1 if steps and steps[0] == "up" else 1]
    faces = [*face_numbers(rules)]
    if _kind_of(rules) == "runs":
        dues = [0 if card == JOKER else min(ranks.index(rank(card)), LATEST) for card in faces]
    else:
        dues = [min(len(ranks), LATEST)] * len(faces)
    return [*dues, min(len(ranks), LATEST) // 2]  # The last is for a card that is unseen.


def _likeness(plan: Record, table: PileTable) -> Array:
    """For each face, the first that no rule tells from it. A reshuffle tells all apart."""
    faces = int(plan["faces"])
    if plan["redeal"] == book.SHUFFLED:
        return np.arange(faces)
    bits = np.unpackbits(plan["sets"].astype("<i8").view(np.uint8), bitorder="little")
    tables = np.vstack([plan["by_base"] + base * plan["base_step"] for base in _bases(table)])
    columns = [plan["rank"][:faces, None]]
    for members in {*tables[:, STARTS].tolist(), *plan["only"].tolist()}:
        columns.append(bits[64 * members :][:faces, None])
    for way in np.unique(tables[:, :STARTS]):
        fits = bits[64 * way :][: faces * 64].reshape(faces, 64)[:, :faces]
        columns += fits, fits.T
    firsts: dict[bytes, int] = {}
    rows = np.hstack(columns)
    return np.array([firsts.setdefault(row.tobytes(), face) for face, row in enumerate(rows)])
