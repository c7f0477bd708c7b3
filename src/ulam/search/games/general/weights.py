"""How the general search orders positions. The weights affect its speed, never a verdict."""

from ulam.rules.schema import Rules
from ulam.search.core.weights import WeightsFile

WEIGHTS = WeightsFile(__file__)

FEATURES = [
    "out",  # Cards still in play.
    "hidden",
    "blockers",  # Cards that lie above a lower one.
    "inversions",  # Pairs with the higher card above the lower.
    "suit_inversions",  # Such pairs within one suit.
    "wanted_depth",  # Cards above those that the foundations take next.
    "low_depth",  # Cards above each card, by how low it is.
    "unbuilt",  # Cards that lie on one that they don't fit.
    "off_suit",  # Cards built on another suit.
    "tall",  # The square of each pile's height.
    "low_floor",  # How far each pile's bottom card is from a king.
    "piles",  # Piles that are not empty.
    "cells",  # Cells that are not empty.
    "cramped",  # No cell and no pile is empty.
    "reserve",
    "stock",
    "waste",
    "low_waste",  # The waste's cards, by how low they are.
    "passes",
    "uneven",  # Between the foundations; or for a hole, between neighbouring ranks left.
    "moves",
    "supermoves",  # Cards parked by the supermoves made so far.
    "level_moves",  # The last four make the level, not the score.
    "level_turned",
    "level_home",
    "level_score",
]
(
    OUT, HIDDEN, BLOCKERS, INVERSIONS, SUIT_INVERSIONS, WANTED_DEPTH, LOW_DEPTH, UNBUILT, OFF_SUIT,
    TALL, LOW_FLOOR, PILES, CELLS, CRAMPED, RESERVE, STOCK_LEFT, WASTE_SIZE, LOW_WASTE, PASSES_USED,
    UNEVEN, MOVES, SUPERMOVES, LEVEL_MOVES, LEVEL_TURNED, LEVEL_HOME, LEVEL_SCORE,
) = range(len(FEATURES))  # fmt: skip


def family_of(rules: Rules) -> str:
    """Games that share a set of weights."""
    kind, to = rules.foundations.kind, rules.stock.to
    if rules.stock.redeal != "none" and rules.tableau.groups != "any":
        return "redeals"
    if rules.tableau.groups == "any" and kind != "hole":
        return "any-groups" if kind == "cards" else "any-groups-whole-suits"
    if kind == "hole":
        return "hole" if to == "none" else "hole-with-stock"
    if kind != "cards":
        return "whole-suits" if to == "none" else "whole-suits-with-stock"
    if to == "tableau":
        return "dealt-rows"
    if to == "waste":
        return "endless-stock" if rules.stock.passes == "unlimited" else "limited-stock"
    if rules.tableau.direction != "down":
        return "up-or-down"
    if rules.tableau.spaces != "any":
        return "narrow-spaces"
    return "cells" if rules.cells.count > 1 else "open"


def weights_of(family: str) -> list[int]:
    """What a table leaves out is zero."""
    table = WEIGHTS.tables[family]
    return [table.get(feature, 0) for feature in FEATURES]
