"""The weights of score.py and beam.py, and the part that each pile plays in a score."""

from ulam.rules.groups.table import PileTable
from ulam.rules.table import HOME_KINDS
from ulam.search.core.weights import WeightsFile
from ulam.search.games.groups.traits import has_stock_at_hand, turned_to

WEIGHTS = WeightsFile(__file__)
# weights.toml says what these are.
ROLES = "builder", "cell", "reserve", "heap", "again"
BUILDER, CELL, RESERVE, HEAP, AGAIN = range(len(ROLES))
FEATURES = "card blocker built_blocker gap dig unbuilt off_run hidden floor tall".split()
CARD, BLOCKER, BUILT_BLOCKER, GAP, DIG, UNBUILT, OFF_RUN, HIDDEN, FLOOR, TALL = range(len(FEATURES))
_OVERALL = """open_pile closed_pile refilled_pile other_pile out stock cramped ready coming hosts
    fits twin crowd stall""".split()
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
    TWIN,
    CROWD,
    STALL,
) = range(len(NAMES) - len(_OVERALL), len(NAMES))
ROLE_WIDTH = len(FEATURES)


def kind_of(table: PileTable) -> str:
    """The table of weights.toml that suits a game."""
    piles, stock = table.piles.values(), table.stock
    if not any(pile.kind in HOME_KINDS and pile.taking.at_once == "one" for pile in piles):
        return "runs"
    roles = {name: role_of(table, name) for name in table.piles}
    if BUILDER not in [roles[n] for n, pile in table.piles.items() if pile.kind not in HOME_KINDS]:
        return "no-building"
    if stock and stock.passes is None and has_stock_at_hand(table):
        return "endless"
    dealt = {roles[name] for name in turned_to(table)}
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
