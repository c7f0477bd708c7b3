"""Lower the stock's keys: where it turns cards in each pass, and how a redeal gathers them."""

import re
from collections.abc import Sequence
from itertools import cycle, islice

from ulam.errors import UlamError, clip, naming, require
from ulam.rules.card_sets import words_of
from ulam.rules.groups.keys import Group
from ulam.rules.groups.names import parse_piles
from ulam.rules.groups.table import Names, PileRule, Redeal, StockRule
from ulam.rules.sections import MAX_REDEALT_PASSES, Stock, Waste
from ulam.rules.table import Kind


def has_stock(stock: Stock, groups: Sequence[Group]) -> bool:
    """An empty one is tapped to redeal."""
    refills = any("stock" in words_of(group.refill.replace("/", " ")) for group in groups)
    is_used = stock.to != "none" or stock.onto or stock.plays or stock.redeal != "none"
    return bool(is_used or refills or stock.gathers)


def stock_rule(
    cards: int, piles: dict[str, PileRule], names: dict[str, Names], stock: Stock, waste: Waste
) -> StockRule | None:
    size = cards - sum(len(pile.dealing.laid_out) + pile.dealing.depth for pile in piles.values())
    if size < 0 or stock.size not in ("rest", size):
        needed = cards - size + (stock.size if isinstance(stock.size, int) else 0)
        raise UlamError(f"the layout needs {needed} cards, but the deck has {cards}")
    if "stock" not in names:
        require(not size, f"the layout has no place for {size} of {cards} cards")
        require(stock == Stock(size=stock.size), "the keys of [stock] need a stock (stock.to)")
        return None
    names = {name: each for name, each in names.items() if name != "stock"}
    onto = _onto(piles, names, stock)
    is_turned = all(name[0] == Kind.WASTE for each in onto for name in each)
    require(
        is_turned or not stock.plays, "stock.plays needs a stock that is turned to a waste, if any"
    )
    require(stock.plays or not stock.batch, "stock.batch needs stock.plays = true")
    require(waste.uncovers or Kind.WASTE in piles, "waste.uncovers = false needs a single waste")
    deals_rows = any(name[0] != Kind.WASTE for each in onto for name in each)
    for key in ("needs_full_piles", "skips_spaces"):
        require(deals_rows or not getattr(stock, key), f"stock.{key} needs a stock that deals rows")
    return StockRule(
        size=size,
        onto=onto,
        draws=_draws(stock, onto),
        passes=None if stock.passes == "unlimited" else stock.passes,
        plays=stock.plays,
        batch=stock.batch,
        needs_full_piles=stock.needs_full_piles,
        skips_spaces=stock.skips_spaces,
        uncovers=waste.uncovers,
        may_remain=stock.may_remain or all(each and each[0][0] == Kind.HOLE for each in onto),
        redeal=_redeal(cards, piles, names, stock, onto[0]),
    )


def _piles(key: str, text: str, names: dict[str, Names]) -> Names:
    with naming(f"stock.{key}"):
        return parse_piles(text, names)


def _onto(piles: dict[str, PileRule], names: dict[str, Names], stock: Stock) -> tuple[Names, ...]:
    if stock.onto:
        require(stock.to == "none", "stock.onto and stock.to can't both be given")
        return tuple(_piles("onto", text, names) for text in stock.onto.split("/"))
    onto = tuple(name for name, pile in piles.items() if pile.kind.name.lower() == stock.to)
    require(onto or stock.to == "none", f"stock.to = {stock.to} needs piles of that kind")
    return (onto,)


def _draws(stock: Stock, onto: tuple[Names, ...]) -> tuple[int, ...]:
    is_default = stock.draw == 1 and not stock.draws
    require(is_default or any(onto), "stock.draw needs a stock that is turned (stock.to)")
    words = words_of(stock.draws.replace("/", " "))
    is_clear = all(re.fullmatch("[1-9][0-9]?", word) for word in words)
    require(is_clear, f"stock.draws must be whole numbers, such as 3 2 1, not {clip(stock.draws)}")
    is_reached = stock.passes == "unlimited" or max(len(words), len(onto)) <= stock.passes
    require(is_reached, "stock.draws or stock.onto tells of more passes than stock.passes allows")
    return tuple(map(int, words)) or (stock.draw,)


def _redeal(
    cards: int, piles: dict[str, PileRule], names: dict[str, Names], stock: Stock, onto: Names
) -> Redeal | None:
    if stock.passes == 1:
        require(not (stock.gathers or stock.lays), "stock.gathers and stock.lays need stock.passes")
        return None
    is_counted = stock.passes != "unlimited" and stock.passes <= MAX_REDEALT_PASSES
    require(
        is_counted or stock.redeal != "shuffled",
        f"stock.redeal = shuffled needs a number up to {MAX_REDEALT_PASSES} in stock.passes",
    )
    tableau = tuple(name for name, pile in piles.items() if pile.kind == Kind.TABLEAU)
    gathers = tuple(dict.fromkeys(_piles("gathers", stock.gathers, names) or onto or tableau))
    require(gathers, "a redeal needs piles to gather (stock.gathers)")
    if stock.redeal == "rotated":
        require(not stock.lays, "stock.redeal = rotated lays no cards, so stock.lays has no use")
        return Redeal(gathers, "rotated", (), False)
    lays, in_packets = _piles("lays", stock.lays, names), False
    is_kept = bool(onto or stock.plays)
    if stock.redeal == "zigzag":
        require(not lays, "stock.redeal = zigzag has its own order, so stock.lays has no use")
        lays = _zigzag({name: piles[name] for name in gathers})
    elif not (lays or is_kept):
        lays = tuple(name for name in gathers for _ in range(piles[name].dealing.depth))
        in_packets = True
    if not is_kept:
        more = cycle(gathers if in_packets or stock.redeal == "zigzag" else lays)
        lays += tuple(islice(more, max(0, cards - len(lays))))
    if stock.redeal == "none":
        return Redeal(gathers, "turned-over", lays, in_packets)
    return Redeal(
        gathers, "shuffled" if stock.redeal == "shuffled" else "in-order", lays, in_packets
    )


def _zigzag(piles: dict[str, PileRule]) -> Names:
    """Rows to and fro up to each pile's first face-up card, and then rows from the left."""
    depths = {name: pile.dealing.depth for name, pile in piles.items()}
    firsts = {name: min(len(piles[name].dealing.face_down) + 1, depths[name]) for name in piles}
    order: list[str] = []
    for row in range(max(firsts.values())):
        order += [name for name in [*piles][:: -1 if row % 2 else 1] if row < firsts[name]]
    for row in range(max(depths.values())):
        order += [name for name in piles if firsts[name] + row < depths[name]]
    return tuple(order)
