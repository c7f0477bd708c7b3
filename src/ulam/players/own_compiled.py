"""A user's player in machine code, for games built on piles. It plays as own.py would."""

import msgspec

from ulam import cards
from ulam.deals.position import Position
from ulam.functions.compiled import why_it_failed
from ulam.functions.compiler.program import Call, Machine, Program
from ulam.functions.compiler.things import Unsupported
from ulam.functions.runtime import choosing, piles
from ulam.functions.runtime.piles import ABSENT, DEPTH
from ulam.functions.watch import STOP, Stopped
from ulam.jit import Array
from ulam.players import own
from ulam.rules.function import Function, needs_two_arguments
from ulam.rules.groups.building import suits_fit
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Gives, Kind, Shows

# By section: the keys that runtime/piles.py follows, or that only shape the deal.
_HONOURED = {
    "tableau": "piles depth depths hidden face_down deal build direction wraps limit groups spaces",
    "foundations": "kind base beak laid_out sequences removable",
    "hole": "start wraps",
    "stock": "to size draw passes needs_full_piles",
    "waste": "uncovers",
    "cells": "count filled",
    "reserve": "size stacked",
}


def covers(rules: Rules) -> bool:
    for name, keys in _HONOURED.items():
        section = getattr(rules, name)
        others = [each for each in msgspec.structs.fields(section) if each.name not in keys.split()]
        if any(getattr(section, each.name) != each.default for each in others):
            return False
    deck = rules.deck
    is_small = deck.ranks < piles.MAX_RANKS and deck.suits <= piles.MAX_SUITS and deck.size < DEPTH
    return is_small and not rules.layout and len(shape_of(rules).piles) <= piles.MAX_PILES


class CompiledPlayer:
    """Raises Unsupported, which names the line."""

    def __init__(self, rules: Rules, player: Function, seed: int) -> None:
        if not covers(rules):
            raise Unsupported(f"Play under the rules of {rules.name}")
        self._names, self._seed = tuple(shape_of(rules).piles), seed
        driver = choosing.play_scoring if needs_two_arguments(player) else choosing.play_choosing
        self._program = Program(
            driver, [Call(player, {})], {}, (rules, self._names), lambda m: _set_rules(m, rules)
        )

    def play(self, start: Position, number: int, watch: Array) -> own.Ending | None:
        """None if plain Python must play this game."""
        memory, names = self._program.machine, self._names
        dealt = [card for name in names for card in (*start.piles[name], 0)]
        memory[choosing.DEALT][: len(dealt)] = dealt
        memory[piles.HIDDEN][: len(names)] = [start.hidden.get(name, 0) for name in names]
        memory[piles.STATE][: piles.KEY] = start.base, start.passes, start.covered, start.dealing
        game = memory[choosing.GAME]
        game[: choosing.MOVES] = self._seed, number, own.MAX_MOVES
        has_failed = memory.run(watch) < 0
        if watch[STOP]:
            raise Stopped
        moves, home, is_won = game[choosing.MOVES :].tolist()
        return None if has_failed else own.Ending(bool(is_won), home, moves)

    def why_it_failed(self) -> str:
        return why_it_failed(self._program.machine)


def _set_rules(memory: Machine, rules: Rules) -> None:
    shape, tableau, stock = shape_of(rules), rules.tableau, rules.stock
    index = {name: place for place, name in enumerate(shape.piles)}
    homes = shape.names[Kind.FOUNDATION] or shape.names[Kind.HOLE]
    refills = {"waste-then-stock": ["W", "S"], "reserve-then-any": ["R1"]}
    refills["reserve-then-waste"] = ["R1"]
    refill, next_refill, *_ = *(index[n] for n in refills.get(tableau.spaces, ())), ABSENT, ABSENT
    is_wrapping_hole = rules.foundations.kind == "hole" and rules.hole.wraps
    settings = {
        piles.PILES: len(index),
        piles.TABLEAU: tableau.piles,
        piles.TARGETS: tableau.piles + rules.cells.count,
        piles.HOMES: index[homes[0]],
        piles.HOME_END: index[homes[-1]] + 1,
        piles.STOCK: index.get("S", ABSENT),
        piles.WASTE: index.get("W", ABSENT),
        piles.REFILL: refill,
        piles.NEXT_REFILL: next_refill,
        piles.RANKS: rules.deck.ranks,
        piles.SUITS: rules.deck.suits,
        piles.PER_SEQUENCE: rules.deck.suits * rules.deck.copies,
        piles.HOME_KIND: piles.HOME_KINDS.index(rules.foundations.kind) + is_wrapping_hole,
        piles.DEALT_BASE: rules.foundations.base == "dealt",
        piles.WRAPS: tableau.wraps,
        piles.BOTH_WAYS: tableau.direction == "up-or-down",
        piles.LIMIT: tableau.limit,
        piles.GROUPS: piles.GROUP_RULES.index(tableau.groups),
        piles.SPACES: piles.SPACE_RULES.get(tableau.spaces, 0),
        piles.TURNS_TO: index.get({"waste": "W", "hole": "H"}.get(stock.to, "T1"), ABSENT),
        piles.DRAW: stock.draw,
        piles.MOST_PASSES: 0 if stock.passes == "unlimited" else stock.passes,
        piles.NEEDS_FULL: stock.needs_full_piles,
        piles.COVERS: not rules.waste.uncovers,
    }
    memory[piles.RULES][list(settings)] = list(settings.values())
    for place, pile in enumerate(shape.piles.values()):
        is_apart = pile.kind == Kind.TABLEAU and stock.to == "tableau"
        memory[piles.CLASS][place] = place if is_apart else index[shape.names[pile.kind][0]]
        memory[piles.GIVES][place] = {Gives.TOP_CARD: 1, Gives.GROUPS: DEPTH}.get(pile.gives, 0)
        memory[choosing.SHOWN][place] = {Shows.BACKS: 0, Shows.TOP_CARD: 1}.get(pile.shows, DEPTH)
    suits = [cards.card(cards.ACE, suit) for suit in range(piles.MAX_SUITS)]
    memory[piles.SUITS_FIT][:] = [suits_fit(tableau.build, a, b) for a in suits for b in suits]
    for row, ranks in enumerate(shape.sequences):
        for place, rank in enumerate(ranks):
            memory[piles.RANK_BEFORE][rank] = ranks[place - 1]
            memory[piles.SEQUENCE][rank] = row if place else -1 - row
