"""What the table says of how a game may be searched.

A game has up to three phases, which come in order: a pass is still to come, the last pass is under
way, and the stock is spent.
"""

from itertools import groupby

from ulam.cards import JOKER, suit
from ulam.rules.groups.table import Names, PileTable, has_only
from ulam.rules.table import HOME_KINDS, Kind

PASS_TO_COME, LAST_PASS, SPENT, NEVER = range(4)
WASTE, STOCK = Kind.WASTE.value, Kind.STOCK.value


def turned_to(table: PileTable) -> set[str]:
    """The piles that a tap gives cards to, short of a redeal."""
    return {name for row in table.stock.onto for name in row} if table.stock else set()


def gathered(table: PileTable) -> Names:
    return table.stock.redeal.gathers if table.stock and table.stock.redeal else ()


def _laid_on(table: PileTable) -> Names:
    return table.stock.redeal.lays if table.stock and table.stock.redeal else ()


def _refill_sources(table: PileTable) -> set[str]:
    return {name for pile in table.piles.values() for name in pile.refill}


def reordered(table: PileTable, phase: int) -> set[str]:
    """The piles that the stock may yet deal to or gather, or that a refill may take from."""
    dealt = turned_to(table) if phase < SPENT else set()
    again = (*gathered(table), *_laid_on(table)) if phase == PASS_TO_COME else ()
    return dealt.union(again, _refill_sources(table))


def kin(table: PileTable, phase: int) -> list[int]:
    """Equal numbers for piles that may swap their cards in this phase, and change no verdict.

    Peers play alike. Left are the rules that take piles in an order: rows, redeals, the refills
    of different groups, and a direction that a group's first long pile sets.
    """
    stock, ordered, mixed = table.stock, set[str](), set[str]()
    if stock and phase < SPENT:
        ordered |= turned_to(table)
    if stock and stock.redeal and phase == PASS_TO_COME:
        mixed = {*gathered(table)} if stock.redeal.how in ("shuffled", "rotated") else set()
        ordered |= {*gathered(table), *_laid_on(table)} - mixed
    ordered |= {name for name, pile in table.piles.items() if len(pile.taking.bound_by) > 1}
    refilled = groupby((n for n, pile in table.piles.items() if pile.refill), table.peers.get)
    turn = {name: place for place, (_, names) in enumerate(refilled) for name in names}
    numbers: dict[object, int] = {}
    signs = [
        (peers, name * (name in ordered), name in mixed, turn.get(name))
        for name, peers in table.peers.items()
    ]
    return [numbers.setdefault(sign, len(numbers)) for sign in [*signs, STOCK]]


def sealed_homes(table: PileTable) -> set[str]:
    """Those from which no card ever leaves, so that it only matters what they go on to take."""
    return {
        name
        for name, pile in table.piles.items()
        if pile.kind in HOME_KINDS and pile.giving.cards == "none" and name not in table.dealt_from
        if pile.ends in ("any", "full") and len(pile.taking.bound_by) < 2
        if not (pile.taking.build.from_base and table.base.startswith("chosen"))
    }


def has_stock_at_hand(table: PileTable) -> bool:
    """Does a turn of the stock change nothing but the card that the waste offers?"""
    stock, waste = table.stock, table.piles.get(WASTE)
    if not (stock and waste and table.turns_freely):
        return False
    is_plain = waste.giving.cards == "top" and not waste.takes_cards
    is_cleared = waste.ends == "empty" and not (stock.may_remain or waste.giving.keeps)
    is_open = stock.uncovers and not (waste.dealing.face_down or waste.dealing.down_while_covered)
    return (
        is_plain and is_cleared and is_open and not (stock.plays or WASTE in _refill_sources(table))
    )


def first_safe_phase(table: PileTable, source: str) -> int:
    """From when on this pile's top card may be safe at home. See safe_moves.py."""
    phase, stock = _first_safe_phase_of_game(table), table.stock
    is_home = source != STOCK and table.piles[source].kind in HOME_KINDS
    if is_home or source in _refill_sources(table):
        return NEVER
    if source == STOCK:
        return NEVER if turned_to(table) else phase
    is_shifted = stock and (source in gathered(table)) and max(stock.draws) > 1
    return max(phase, LAST_PASS) if is_shifted else phase


def _first_safe_phase_of_game(table: PileTable) -> int:
    stock, piles, sealed = table.stock, table.piles, sealed_homes(table)
    homes = {name for name, pile in piles.items() if pile.kind in HOME_KINDS}
    in_play = [pile for name, pile in piles.items() if name not in homes]
    sources, dealt = _refill_sources(table), turned_to(table)
    if (
        not (has_plain_homes(table) and must_all_go_home(table))
        or homes != sealed
        or deals_home(table)
        or homes & table.waited_for
        or any(pile.taking.sequence or pile.giving.keeps for pile in in_play)
        or table.looked_at - homes
        or any(piles[name].takes_cards for name in sources - {STOCK})
        or (stock and (stock.batch or not stock.uncovers))
    ):
        return NEVER
    if not stock:
        return PASS_TO_COME
    carries = any(piles[name].giving.runs == "loose" for name in dealt)
    may_run_dry = any(pile.takes_cards and _may_fill_again(table, pile.refill) for pile in in_play)
    if stock.needs_full_piles or stock.skips_spaces or carries or may_run_dry:
        return SPENT
    is_turned_over = stock.turns_the_waste_over and dealt == {WASTE}
    return PASS_TO_COME if is_turned_over and not piles[WASTE].takes_cards else LAST_PASS


def _may_fill_again(table: PileTable, sources: Names) -> bool:
    """Before the stock is spent, may these piles all be empty, and later not?"""
    if not sources:
        return False
    stock = table.stock
    if stock and stock.turns_the_waste_over and {WASTE, STOCK} <= {*sources}:
        return False
    is_redealt = bool(stock and stock.redeal) and bool({STOCK, *_laid_on(table)} & {*sources})
    is_dealt = bool(turned_to(table) & {*sources}) and STOCK not in sources
    is_refilled = any(table.piles[name].refill for name in {*sources} - {STOCK})
    return is_redealt or is_dealt or is_refilled


def low_cards_can_follow(table: PileTable) -> bool:
    """Can any card that a home wants go there from any top, and is it needed to carry none?"""
    piles = table.piles.values()
    givers = {name for name, pile in table.piles.items() if pile.kind not in HOME_KINDS}
    givers |= {STOCK} if table.stock else set()
    return all(pile.giving.runs != "loose" for pile in piles) and all(
        givers <= each.sources & each.starts_from
        and each.first_pass_sources is None
        and not (each.after or each.starts_after or each.starts_beside or each.follows)
        and not pile.covered_by
        for pile in piles
        if pile.kind in HOME_KINDS
        for each in [pile.taking]
    )


def go_home_in_any_order(table: PileTable) -> bool:
    """Is there no move but home, and has each card one home, which takes its suit in any order?

    Each home keeps to one suit, so if none is to spare, no win gives a suit two.
    """
    homes = [pile for pile in table.piles.values() if pile.kind in HOME_KINDS]
    return (
        len(homes) <= len({*map(suit, table.pack)})
        and not parking_sources(table)
        and all(home.taking.build.steps == (("same-suit", "any"),) for home in homes)
        and not any(home.taking.sequence or home.dealing.size > 1 for home in homes)
    )


def deals_home(table: PileTable) -> bool:
    """Does each card of the stock go to a home by a tap, or nowhere?"""
    stock, turned = table.stock, turned_to(table)
    if not stock or stock.redeal or stock.plays or STOCK in _refill_sources(table):
        return False
    return bool(turned) and all(table.piles[name].kind in HOME_KINDS for name in turned)


def has_plain_homes(table: PileTable) -> bool:
    """Do they take single cards, and keep them? If any is dealt to, the stock deals home."""
    dealt = table.dealt_from if deals_home(table) else table.dealt_to | table.dealt_from
    homes = {name: pile for name, pile in table.piles.items() if pile.kind in HOME_KINDS}
    return (
        all(pile.taking.at_once in ("any", "one") for pile in table.piles.values())
        and all(p.taking.at_once == "one" and p.giving.cards == "none" for p in homes.values())
        and not any(pile.refill or name in dealt for name, pile in homes.items())
    )


def must_all_go_home(table: PileTable) -> bool:
    """But for a stock that deals home."""
    in_play = [pile for pile in table.piles.values() if pile.kind not in HOME_KINDS]
    may_remain = table.stock and table.stock.may_remain and not deals_home(table)
    may_remain = may_remain or JOKER in table.pack
    return not may_remain and all(pile.ends == "empty" for pile in in_play)


def flowing(table: PileTable, phase: int) -> set[str]:
    """The piles whose cards may leave in any order, for all that dead_ends.py knows."""
    return {STOCK, *_refill_sources(table), *(gathered(table) if phase == PASS_TO_COME else ())}


def flow_is_built_on(table: PileTable, phase: int) -> bool:
    """May such a card come to lie where it is built on, though the player doesn't put it there?"""
    reached = table.dealt_to | flowing(table, phase)
    return any(p.taking.build.steps for n, p in table.piles.items() if p.refill or n in reached)


def parking_sources(table: PileTable) -> set[str]:
    """The piles whose cards may go anywhere but home."""
    takers = [p.taking for p in table.piles.values() if p.takes_cards and p.kind not in HOME_KINDS]
    return set[str]().union(
        *(each.sources | each.starts_from | (each.first_pass_sources or set()) for each in takers)
    )


def has_a_plain_stock(table: PileTable) -> bool:
    known = "size onto draws passes plays uncovers redeal"
    return not table.stock or (table.stock.uncovers and has_only(table.stock, known))
