"""Gather piles and deal them again, as in Cruel and La Belle Lucie."""

from ulam.deals.groups import hide
from ulam.deals.position import Position
from ulam.deals.reshuffle import reshuffled
from ulam.rules.groups.table import PileTable
from ulam.rules.table import Kind


def redeal(table: PileTable, position: Position) -> None:
    assert table.stock and table.stock.redeal
    rule, piles = table.stock.redeal, position.piles
    if rule.how == "rotated":
        for name in rule.gathers:
            piles[name] = piles[name][1:] + piles[name][:1]
    else:
        _deal_again(table, position)
    position.passes, position.covered, position.parked = position.passes + 1, False, 0


def _deal_again(table: PileTable, position: Position) -> None:
    assert table.stock and table.stock.redeal
    rule, piles = table.stock.redeal, position.piles
    way_up = 1 if rule.how == "turned-over" else -1
    gathered = [card for name in rule.gathers for card in piles[name][::way_up]]
    if rule.how == "shuffled":
        gathered = reshuffled(gathered, position.reshuffle_seed, position.passes)
    for name in rule.gathers:
        piles[name] = []
    dealt = list(zip(gathered, rule.lays, strict=False))
    for card, name in reversed(dealt) if rule.in_packets else dealt:
        piles[name].append(card)
    piles[Kind.STOCK] = gathered[len(dealt) :][::-1]
    hide(table, position, rule.gathers)
