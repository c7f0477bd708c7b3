"""Where the piles of groups lie on the table."""

import re
from collections.abc import Sequence

from ulam.errors import UlamError, clip
from ulam.rules.groups.keys import Group
from ulam.rules.groups.names import names_by_group
from ulam.rules.table import Kind

Spot = tuple[float, float]
_WIDEST_ROW = 13
_FARTHEST = 40
_ROW_OF_KIND = {"waste": 0, "cell": 1, "hole": 2, "foundation": 2, "reserve": 3, "tableau": 4}


def spots_of(groups: Sequence[Group], stock_at: str | None) -> dict[str, Spot]:
    """Groups that don't say where they lie fill rows below those that do, with the tableau last.

    `stock_at` is None in a game with no stock.
    """
    names, spots = names_by_group(groups), dict[str, Spot]()
    if stock_at:
        spots[Kind.STOCK] = _spot("stock.at", stock_at)
    for group in groups:
        if group.at:
            spots |= zip(names[group.name], _as_given(group), strict=True)
    free = sorted((each for each in groups if not each.at), key=lambda g: _ROW_OF_KIND[g.kind])
    columns = sum(group.across or group.count for group in free if group.kind == "tableau")
    width = max(columns if columns <= _WIDEST_ROW else 10, 8, *(each.across for each in free))
    x, y, rows = 0, max((y + 1 for _, y in spots.values()), default=0), 1
    if stock_at == "":
        spots[Kind.STOCK], x = (0, y), 1
    is_spread = False
    for group in filter(lambda each: each.count, free):
        across = min(group.across or width, group.count)
        starts_columns = group.kind == "tableau" and not is_spread
        if x and (x + across > width + 2 or starts_columns):
            x, y, rows = 0, y + rows, 1
        is_spread |= starts_columns
        for index, name in enumerate(names[group.name]):
            spots[name] = x + index % across, y + index // across
        x, rows = x + across, max(rows, -(-group.count // across))
    return spots


def _as_given(group: Group) -> list[Spot]:
    key = f"piles.{group.name}.at"
    spots = [_spot(key, text) for text in group.at.split("/")]
    if len(spots) == group.count:
        return spots
    if len(spots) > 1:
        raise UlamError(f"{key} has {len(spots)} places for {group.count} piles")
    (x, y), across = spots[0], group.across or group.count
    return [(x + index % across, y + index // across) for index in range(group.count)]


def _spot(key: str, text: str) -> Spot:
    found = re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)[\s,]+([0-9]+(?:\.[0-9]+)?)\s*", text)
    if not found or max(map(float, found.groups())) > _FARTHEST:
        raise UlamError(
            f"{key} must be two numbers up to {_FARTHEST}, as in 2.5 1, not {clip(text)}"
        )
    return float(found[1]), float(found[2])
