"""The weights of score.py and beam.py, and the part that each pile plays in a score."""

from collections.abc import Mapping

from ulam.rules.groups.table import PileTable
from ulam.rules.table import HOME_KINDS
from ulam.search.core.weights import WeightsFile
from ulam.search.games.groups.traits import has_stock_at_hand, turned_to

WEIGHTS = WeightsFile(__file__)
# weights.toml says what these are.
ROLES = "builder", "cell", "reserve", "heap", "again"
BUILDER, CELL, RESERVE, HEAP, AGAIN = range(len(ROLES))
FEATURES = """card blocker built_blocker gap dig unbuilt off_run hidden floor tall
    lock locks load""".split()
CARD, BLOCKER, BUILT_BLOCKER, GAP, DIG, UNBUILT, OFF_RUN, HIDDEN, FLOOR, TALL = range(10)
LOCK, LOCKS, LOAD = range(10, len(FEATURES))
_OVERALL = """open_pile closed_pile refilled_pile other_pile out stock cramped ready coming hosts
    fits heads loose crowd twin delay stall lead""".split()
NAMES = [f"{role}_{feature}" for role in ROLES for feature in FEATURES] + _OVERALL
(
    OPEN_PILE,
    CLOSED_PILE,
    REFILLED_PILE,
    OTHER_PILE,
    OUT,
    STOCK,
    CRAMPED,
    READY,
    COMING,
    HOSTS,
    FITS,
    HEADS,
    LOOSE,
    CROWD,
    TWIN,
    DELAY,
    STALL,
    LEAD,  # Only the expert's tables have it.
) = range(len(NAMES) - len(_OVERALL), len(NAMES))
ROLE_WIDTH = len(FEATURES)
FINENESS = 8  # A cost is so many times as much in a plan.
MOST = {"twin": 16, "delay": 32, "stall": 100}  # These are no costs, and never negative.


def as_numbers(weights: Mapping[str, float]) -> list[int]:
    """For `plan.weights`."""
    given = ((name, weights.get(name, 0)) for name in NAMES)
    return [round(min(max(w, 0), MOST[n]) if n in MOST else w * FINENESS) for n, w in given]


def kind_of(table: PileTable) -> str:
    """The table of weights.toml that suits a game."""
    piles, stock = table.piles.values(), table.stock
    if not any(pile.kind in HOME_KINDS and pile.taking.at_once == "one" for pile in piles):
        return "runs"
    roles = {n: role_of(table, n) for n, pile in table.piles.items() if pile.kind not in HOME_KINDS}
    if BUILDER not in roles.values():
        parks = any(role == HEAP and table.piles[name].takes_cards for name, role in roles.items())
        return "parking" if parks else "no-building"
    if stock and stock.passes is None and has_stock_at_hand(table):
        return "endless"
    dealt = {roles.get(name) for name in turned_to(table)}
    return "rows" if BUILDER in dealt else "waste" if dealt or (stock and stock.plays) else "open"


def role_of(table: PileTable, name: str) -> int:
    pile = table.piles[name]
    if any(step != "any" or suits != "any-suit" for suits, step in pile.taking.build.steps):
        return BUILDER
    if pile.taking.limit == 1 or (pile.refill and pile.dealing.size <= 1):
        return HEAP if pile.taking.build.steps and pile.taking.limit != 1 else CELL
    return HEAP if pile.takes_cards or name in turned_to(table) else RESERVE


def space_of(table: PileTable, name: str) -> int:
    """The weight of this pile's not being empty."""
    pile = table.piles[name]
    starts = pile.taking.starts
    if pile.refill:
        return REFILLED_PILE
    if starts.from_base is None and 2 * len(starts.cards) > len({*table.pack}):
        return OPEN_PILE
    return CLOSED_PILE if starts.cards else OTHER_PILE
