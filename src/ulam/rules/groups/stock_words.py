"""The stock and the redeals of a game in groups, in words."""

from ulam.rules.groups.phrases import PileNames, capital, counted, joined
from ulam.rules.groups.table import Names, PileTable, Redeal, StockRule
from ulam.rules.table import Kind

_SHUFFLES = " The shuffles belong to the deal, so they count among the cards that a solver knows."


def stock_words(table: PileTable, piles: PileNames) -> str:
    stock = table.stock
    if not stock or not (stock.size or any(stock.onto)):
        return ""
    is_one_waste = stock.onto == ((Kind.WASTE,),)
    waste = table.piles.get(Kind.WASTE)
    sentences = [
        f"{counted(stock.size, 'card')}{_taps(stock, piles)}{_passes(stock)}.",
        "Its top card is face up, and plays." * stock.plays,
        f"Once it places a card other than on a foundation, no other pile plays until it has "
        f"placed {stock.batch}, and spaces are no longer filled by force." * bool(stock.batch),
        "It skips empty piles." * stock.skips_spaces,
        "No row is dealt while a pile is empty." * stock.needs_full_piles,
    ]
    if is_one_waste and waste and waste.taking.limit:
        sentences.append("No card is turned while the waste is full.")
    elif is_one_waste:
        beneath = "frees the one beneath" if stock.uncovers else "leaves the rest for the next pass"
        sentences.append(f"Playing the waste's top card {beneath}.")
    return " ".join(filter(None, sentences))


def _taps(stock: StockRule, piles: PileNames) -> str:
    def tap(onto: Names, draw: str) -> str:
        if not onto:
            return "not turned"
        if len(onto) == 1:
            return f"turned {draw} at a time onto {piles(onto)}"
        return f"dealt in rows, {draw} to each pile, onto {piles.in_order(onto)}"

    if not any(stock.onto):
        return ""
    if len(stock.onto) == 1 and len(stock.draws) == 1:
        return f", {tap(stock.onto[0], str(stock.draws[0]))}"
    count = max(len(stock.onto), len(stock.draws))
    taps = [tap(stock.onto_in(n), str(stock.draw_in(n))) for n in range(1, count + 1)]
    if len(stock.onto) == 1:
        taps[1:] = [f"{draw} at a time" for draw in stock.draws[1:]]
    later = " and later" * (stock.passes != count)
    return f", {joined(f'{each} in pass {n}' for n, each in enumerate(taps, 1))}{later}"


def _passes(stock: StockRule) -> str:
    if stock.redeal and not stock.turns_the_waste_over:
        return ""
    if not any(name[0] == Kind.WASTE for name in stock.onto[0]):
        return ""
    return f", with {counted(stock.passes, 'pass') if stock.passes else 'unlimited passes'}"


def redeal_words(table: PileTable, piles: PileNames) -> str:
    stock = table.stock
    if not (stock and stock.redeal) or stock.turns_the_waste_over:
        return ""
    redeal = stock.redeal
    times = f"up to {counted(stock.passes - 1, 'time')}" if stock.passes else "any number of times"
    times = "once" if stock.passes == 2 else times
    when = capital(f"{times}{', when the stock is empty' * bool(stock.size)}")
    if redeal.how == "rotated":
        return f"{when}, move the bottom card to the top in each pile of {piles(redeal.gathers)}."
    gathers = piles.in_order(redeal.gathers)
    whose = "its" if len(redeal.gathers) == 1 else "each pile's"
    gather = {
        "shuffled": f"gather and shuffle {piles(redeal.gathers)}",
        "in-order": f"gather {gathers}, with {whose} top card to come first",
        "turned-over": f"gather {gathers}, with {whose} bottom card to come first",
    }[redeal.how]
    lay = _lays(table, redeal, piles, is_kept=any(stock.onto) or stock.plays)
    return f"{when}, {gather}. {lay}{_SHUFFLES * (redeal.how == 'shuffled')}"


def _lays(table: PileTable, redeal: Redeal, piles: PileNames, is_kept: bool) -> str:
    if not redeal.lays:
        return "These cards make the new stock."
    if redeal.in_packets:
        return (
            f"Deal them to {piles.in_order(redeal.gathers)} in packets as large as at the start, "
            "with the first card of each on top."
        )
    if is_kept:
        return f"Deal one to each of {piles.in_order(redeal.lays)}. The rest make the new stock."
    lays = redeal.lays
    period = next(n for n in range(1, len(lays) + 1) if lays[n:] == lays[:-n])
    if period == len(lays) and len({*lays}) < len(lays):
        order = " ".join(name[1:] if name[0] == Kind.TABLEAU else name for name in lays)
        return f"Deal them one by one, to the piles {order}."
    return f"Deal them round and round to {piles.in_order(lays[:period])}."
