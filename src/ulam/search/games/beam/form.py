"""The rules that the beam can play, and what it reads from their table of piles."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ulam.cards import JOKER, Card, rank, suit
from ulam.jit import Array
from ulam.rules.groups.building import Way, suits_fit, ways_of
from ulam.rules.groups.table import PileRule, PileTable, has_only, moves_freely
from ulam.rules.schema import Rules
from ulam.rules.shape import has_piles, shape_of, table_of
from ulam.rules.table import Kind
from ulam.rules.traits import is_over_one_deck, uses_only
from ulam.search.games.beam.weights import BREAK, BUILT, JOINED, MAX_CARDS

KEYS = """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.depths
    tableau.hidden tableau.face_down tableau.build tableau.groups tableau.spaces foundations.kind
    foundations.base foundations.laid_out stock.to stock.size stock.passes stock.needs_full_piles
    reserve.size reserve.stacked"""
# With these too its moves are legal, but it may miss some, so it proves nothing.
PLAYABLE_KEYS = f"""{KEYS} tableau.deal tableau.wraps foundations.removable cells.count cells.filled
    cells.waiving stock.skips_spaces"""
MAX_SLOTS, MAX_RANKS = 32, 13
# The goal: cards go home singly, in whole runs, or as whole piles, or else runs stay in place.
CARDS, WHOLE_RUNS, WHOLE_PILES, IN_PLACE = range(4)
_GOALS = {"one": CARDS, "all": WHOLE_RUNS, "whole-pile": WHOLE_PILES}
ACE = 1  # Faces count from the base, so the table is read as if that were the ace.


class Form(NamedTuple):
    goal: int
    space_takes: int  # A set of faces.
    hosts: Array  # By face: the faces that it may be built on,
    gathered_on: Array  # and those that it may lie on in a whole run.
    link: Array  # By the upper face and the lower.


def slot_names(rules: Rules) -> tuple[str, ...]:
    names = shape_of(rules).names
    in_play = *names[Kind.TABLEAU], *names[Kind.RESERVE], *names[Kind.CELL]
    return *in_play, Kind.WASTE.value, Kind.STOCK.value


@lru_cache(maxsize=256)
def can_play(rules: Rules) -> bool:
    if rules.layout:
        knows = has_piles(rules) and _gathers_runs(table_of(rules))
    else:
        tableau, passes = rules.tableau, rules.stock.passes
        knows = (
            uses_only(rules, PLAYABLE_KEYS)
            and rules.foundations.kind != "hole"
            and tableau.groups in ("none", "runs", "same-suit", "any")
            and tableau.spaces in ("any", "kings", "none")
            and passes != "unlimited"
            and passes < 256
            and tableau.piles > 0
        )
    return knows and len(slot_names(rules)) < MAX_SLOTS and rules.deck.size <= MAX_CARDS


def honours(rules: Rules) -> bool:
    """Does it try every legal move?"""
    tableau = rules.tableau
    splits_runs = tableau.groups == "runs" and rules.foundations.kind != "cards"
    is_usual = tableau.spaces != "none" and tableau.groups != "any" and not splits_runs
    return can_play(rules) and uses_only(rules, KEYS) and is_usual


def is_long(rules: Rules) -> bool:
    """Shorter games in the shorthand are decided sooner by the general search."""
    groups, has_rows = rules.tableau.groups, rules.stock.to == "tableau"
    is_loose = groups == "any" and has_rows and rules.foundations.kind == "cards"
    return groups == "same-suit" or is_loose or is_over_one_deck(rules) or bool(rules.layout)


@lru_cache(maxsize=64)
def form_of(rules: Rules) -> Form:
    """Where whole runs must be gathered, joining only their parts shows the beam the way."""
    table = table_of(rules)
    pile, home = _of_kind(table, Kind.TABLEAU)[0], _finisher(table)
    goal = _GOALS[home.taking.at_once] if home.kind == Kind.FOUNDATION else IN_PLACE
    ways, runs = ways_of(pile.taking.build, ACE), pile.giving.runs
    hosts, gathered_on = np.zeros((2, 64), np.int64)
    link = np.full((64, 64), BREAK, np.uint8)
    for upper, lower in product({*table.pack}, repeat=2):
        in_a_run = runs in ("built", "loose") or suits_fit(runs, upper, lower)
        is_gathered = _first_way(home).fits(upper, lower) and (goal != IN_PLACE or in_a_run)
        gathered_on[_face(upper)] |= is_gathered << _face(lower)
        if any(fits := [way.fits(upper, lower) for way in ways]):
            hosts[_face(upper)] |= 1 << _face(lower)
            leads_on = goal == CARDS or runs == "loose" or is_gathered
            joins = pile.giving.cards == "runs" and fits[0] and in_a_run and leads_on
            link[_face(upper), _face(lower)] = JOINED if joins else BUILT
    starters = pile.taking.starts.at_base(ACE, table.ranks) & {*table.pack}
    return Form(goal, sum(1 << _face(each) for each in starters), hosts, gathered_on, link)


def _face(card: Card) -> int:
    return 4 * (rank(card) - ACE) + suit(card)


def _of_kind(table: PileTable, kind: Kind) -> list[PileRule]:
    return [pile for pile in table.piles.values() if pile.kind == kind]


def _finisher(table: PileTable) -> PileRule:
    """The pile on which a run ends."""
    return (_of_kind(table, Kind.FOUNDATION) or _of_kind(table, Kind.TABLEAU))[0]


def _first_way(pile: PileRule) -> Way:
    return ways_of(pile.taking.build, ACE)[0]


def _gathers_runs(table: PileTable) -> bool:
    """Is it a game of like piles, with cells or rows at most, that is won by whole runs?"""
    kinds = Kind.TABLEAU, Kind.CELL, Kind.FOUNDATION
    piles, cells, homes = (_of_kind(table, kind) for kind in kinds)
    if not piles or len(piles + cells + homes) < len(table.piles) or table.base != "none":
        return False
    pack, ranks, stock = {*table.pack}, len(table.ranks), table.stock
    tableau = tuple(name for name in table.piles if name[0] == Kind.TABLEAU)
    givers = {name for name in table.piles if name[0] != Kind.FOUNDATION}
    is_whole = len(pack) == ranks * len({*map(suit, pack)}) and JOKER not in pack
    is_whole &= len({*map(table.pack.count, pack)}) == 1
    has_faces = 1 < ranks == table.ranks[-1] <= MAX_RANKS and max(map(suit, pack)) < 4
    has_rows_at_most = not stock or (
        has_only(stock, "size onto draws passes needs_full_piles skips_spaces uncovers")
        and (stock.onto, stock.draws, stock.passes) == ((tableau,), (1,), 1)
    )
    ends = "empty" if homes else "in-order", ranks
    return (
        is_whole
        and has_faces
        and has_rows_at_most
        and len({(pile.taking, pile.giving) for pile in piles}) == 1
        and len({home.taking for home in homes}) <= 1
        and all(_is_plain(each, pack, givers) for each in piles + cells + homes)
        and all(_is_a_builder(pile) and (pile.ends, pile.complete) == ends for pile in piles)
        and all(_is_a_cell(cell, pack) for cell in cells)
        and all(_is_a_home(home, table) for home in homes)
        and len(homes) * ranks in (0, len(table.pack))
    )


def _is_plain(pile: PileRule, pack: set[Card], givers: set[str]) -> bool:
    if pile.kind != Kind.TABLEAU:
        givers = {name for name in givers if name[0] == Kind.TABLEAU}
    is_still = not (pile.refill or pile.top_only or pile.dealing.down_while_covered)
    return is_still and moves_freely(pile, givers) and pack <= pile.taking.only


def _is_built_down(pile: PileRule) -> bool:
    build = pile.taking.build
    return bool(build.steps) and build.steps[0][1] == "down"


def _is_a_builder(pile: PileRule) -> bool:
    takes_all = pile.taking.at_once == "any" and not pile.taking.limit
    gives = pile.giving.cards in ("top", "runs") and pile.giving.runs != "loose"
    return takes_all and gives and _is_built_down(pile)


def _is_a_cell(cell: PileRule, pack: set[Card]) -> bool:
    takes = cell.taking.limit == 1 and pack <= cell.taking.starts.cards
    takes &= cell.taking.at_once in ("any", "one") and cell.taking.starts.from_base is None
    return takes and cell.giving.cards == "top" and cell.ends == "empty"


def _is_a_home(home: PileRule, table: PileTable) -> bool:
    """A run counts for the suit of its first card, so one of mixed suits must begin with a king."""
    taking, last = home.taking, table.ranks[-1]
    firsts = {card for card in table.pack if taking.build.wraps or rank(card) == last}
    return (
        _is_built_down(home)
        and (not taking.build.wraps or _first_way(home).suits == "same-suit")
        and taking.at_once in ("all", "whole-pile")
        and (taking.limit, home.dealing.size) == (last, 0)
        and firsts <= taking.starts.at_base(ACE, table.ranks)
        and home.ends in ("any", "full")
    )
