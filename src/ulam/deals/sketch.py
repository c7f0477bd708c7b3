"""A position as a file gives it, and the checks that make it a position of one game."""

from collections import Counter
from dataclasses import dataclass, field

from ulam import cards
from ulam.cards import Card, code
from ulam.deals.layout import hide_all_but_tops, hide_covered_places
from ulam.deals.position import Position, home_piles
from ulam.deals.reshuffle import seed_from
from ulam.errors import UlamError
from ulam.rules.families.family import Family
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of, suits_fit
from ulam.rules.table import Kind


@dataclass
class Sketch:
    """Every list runs from the bottom card to the top."""

    tableau: list[list[Card]] = field(default_factory=list)
    face_down: list[list[bool]] = field(default_factory=list)
    stock: list[Card] = field(default_factory=list)
    waste: list[Card] = field(default_factory=list)
    cells: list[Card | None] = field(default_factory=list)
    reserve: list[Card | None] = field(default_factory=list)
    home: list[Card] = field(default_factory=list)  # On the foundations, or in the hole.
    home_tops: list[Card] = field(default_factory=list)  # Each stands for its whole foundation.
    home_piles: list[list[Card]] = field(default_factory=list)  # The foundations, one by one.
    rows: list[list[Card | None]] = field(default_factory=list)  # Of a game with places.
    reshuffle_seed: int | None = None
    base: int | None = None
    passes: int = 1
    covered: bool = False


def settle(rules: Rules, sketch: Sketch) -> Position:
    """The sketch as a position, if it is one of this game."""
    names, position = shape_of(rules).names, Position.empty(rules)
    if len(sketch.tableau) != len(names["T"]):
        raise UlamError(f"{len(sketch.tableau)} piles, but {rules.name} has {len(names['T'])}")
    position.piles.update(zip(names["T"], sketch.tableau, strict=True))
    for letter, title, pile in (("S", "stock", sketch.stock), ("W", "waste", sketch.waste)):
        if pile and not names[letter]:
            raise UlamError(f"a {title}, but {rules.name} has none")
        position.piles.get(letter, []).extend(pile)
    _fill_singly(rules, position, "C", "cells", sketch.cells)
    if rules.reserve.stacked:
        position.piles["R1"] = [card for card in sketch.reserve if card]
    else:
        _fill_singly(rules, position, "R", "reserve cards", sketch.reserve)
    if rules.stock.passes != "unlimited" and sketch.passes > rules.stock.passes:
        raise UlamError(f"pass {sketch.passes}, but {rules.name} allows {rules.stock.passes}")
    position.passes, position.covered = sketch.passes, sketch.covered
    _fill_rows(rules, position, sketch.rows)
    if rules.layout:
        _complete_layout(rules, rules.layout, position, sketch)
    else:
        _complete_piles(rules, position, sketch)
    if position.shape.reshuffles:
        given = sketch.reshuffle_seed
        position.reshuffle_seed = seed_from(position) if given is None else given
    return position


def _fill_rows(rules: Rules, position: Position, rows: list[list[Card | None]]) -> None:
    wanted = position.shape.rows
    if [*map(len, rows)] != [*map(len, wanted)]:
        given, own = (" ".join(str(len(row)) for row in each) or "no" for each in (rows, wanted))
        raise UlamError(f"rows of {given} places, but {rules.name} has rows of {own} places")
    for names, row in zip(wanted, rows, strict=True):
        position.piles.update(
            {n: [card] if card else [] for n, card in zip(names, row, strict=True)}
        )


def _complete_layout(rules: Rules, layout: Family, position: Position, sketch: Sketch) -> None:
    """The cards that a file leaves out are discards, or lie deep in the hole."""
    shape, piles = position.shape, position.piles
    homes = shape.names[Kind.FOUNDATION]
    if homes and sketch.home_piles:
        if len(sketch.home_piles) != len(homes):
            raise UlamError(
                f"{len(sketch.home_piles)} foundations, but {rules.name} has {len(homes)}"
            )
        piles.update(zip(homes, sketch.home_piles, strict=True))
    elif shape.names[Kind.HOLE]:
        piles[Kind.HOLE] = _home_cards(rules, position, sketch)
    elif sketch.home or sketch.home_tops:
        raise UlamError(
            f"list each of the {len(homes)} foundations of {rules.name} by itself"
            if homes
            else f"foundations, but {rules.name} has none"
        )
    else:
        for name, card in zip(shape.laid_on, shape.laid_out, strict=True):
            piles[name].append(card)
    absent = Counter(shape.pack) - Counter(card for pile in piles.values() for card in pile)
    piles.get(Kind.DISCARD, []).extend(absent.elements())
    _check_cards(rules, position, [])
    if reason := layout.why_impossible(rules, piles):
        raise UlamError(reason)
    hide_covered_places(position)


def _complete_piles(rules: Rules, position: Position, sketch: Sketch) -> None:
    names = position.shape.names
    home = _home_cards(rules, position, sketch)
    _check_cards(rules, position, home)
    if names["H"]:
        position.piles["H"] = home
    else:
        _build_foundations(rules, position, home)
    if len(home) <= len(shape_of(rules).laid_out) + shape_of(rules).starter:
        _check_opening(rules, position)
    if rules.tableau.hidden:
        _hide(rules, position, sketch.face_down)


def _fill_singly(
    rules: Rules, position: Position, letter: str, title: str, given: list[Card | None]
) -> None:
    names = shape_of(rules).names[letter]
    if any(given[len(names) :]):
        given = [card for card in given if card]
        if len(given) > len(names):
            raise UlamError(f"{len(given)} {title}, but {rules.name} has {len(names)}")
    for name, card in zip(names, given, strict=False):
        position.piles[name] = [card] if card else []


def _home_cards(rules: Rules, position: Position, sketch: Sketch) -> list[Card]:
    """Every card out of play, with those that the file leaves implied. Also sets the base."""
    shape, ranks = shape_of(rules), rules.deck.ranks
    in_play = Counter(card for pile in position.piles.values() for card in pile)
    absent = Counter(shape.pack) - in_play
    home = sketch.home
    if shape.names["H"]:
        home = home + sketch.home_tops or list(shape.laid_out)
        if not home:
            raise UlamError("the hole's card is missing")
        beneath = list((absent - Counter(home)).elements())
        # One card short is far more likely a slip than a game after its first move.
        return beneath + home if len(beneath) > 1 or beneath == list(shape.laid_out) else home
    if rules.foundations.base == "dealt":
        position.base = sketch.base or _infer_base(home or list(absent.elements()), ranks)
        if position.base > ranks:
            raise UlamError(f"the base is past this deck's {ranks} ranks")
    for top in sketch.home_tops:
        order = next((s for s in shape.sequences if cards.rank(top) in s), (cards.rank(top),))
        order = order[position.base - 1 :] + order[: position.base - 1]
        built = order[: order.index(cards.rank(top)) + 1]
        home = home + [cards.card(rank, cards.suit(top)) for rank in built]
    return home or ([] if Counter(shape.laid_out) - absent else list(shape.laid_out))


def _infer_base(home: list[Card], ranks: int) -> int:
    if not home:
        raise UlamError("no foundation is started, so give the base rank")
    count = Counter(home)
    for card in home:
        before = cards.card((cards.rank(card) - 2) % ranks + 1, cards.suit(card))
        if count[before] < count[card]:
            return cards.rank(card)
    return cards.rank(home[0])


def _check_cards(rules: Rules, position: Position, home: list[Card]) -> None:
    pack = Counter(shape_of(rules).pack)
    found = Counter(card for pile in (*position.piles.values(), home) for card in pile)
    faults = []
    for card in list(found - pack)[:5]:
        times = "twice" if found[card] == 2 else f"{found[card]} times"
        faults.append(f"{code(card)} {f'appears {times}' if pack[card] else 'is not in this deck'}")
    if missing := [code(card) for card in (pack - found).elements()]:
        more = f" and {len(missing) - 8} more" if len(missing) > 8 else ""
        faults.append(f"missing {' '.join(missing[:8])}{more}")
    if faults:
        raise UlamError("; ".join(faults))


def _build_foundations(rules: Rules, position: Position, home: list[Card]) -> None:
    left, whole = Counter(home), rules.foundations.kind != "cards"
    for order in shape_of(rules).sequences:
        order = order[position.base - 1 :] + order[: position.base - 1]
        for suit in range(rules.deck.suits):
            wanted = [cards.card(rank, suit) for rank in (order[::-1] if whole else order)]
            for name in home_piles(rules, wanted[0]):
                height = next((i for i, card in enumerate(wanted) if not left[card]), len(wanted))
                if height == len(wanted) or not whole:
                    position.piles[name] = wanted[:height]
                    left.subtract(wanted[:height])
    if +left:
        raise UlamError(f"{code(min(+left))} can't be on a foundation without the cards before it")


def _check_opening(rules: Rules, position: Position) -> None:
    """While no card has gone home, a layout must still have this game's outline."""
    shape, piles = shape_of(rules), position.piles
    in_stock = len(piles.get("S", ())) + len(piles.get("W", ()))
    if in_stock > shape.stock:
        raise UlamError(f"a stock of {in_stock} cards, but {rules.name} has {shape.stock}")
    if rules.reserve.stacked and len(piles["R1"]) > rules.reserve.size:
        raise UlamError(f"a longer reserve than the {rules.reserve.size} cards of {rules.name}")
    if rules.stock.to == "tableau" and in_stock < shape.stock:
        return  # Dealt rows may cover anything.
    unbuilt = sorted(_unbuilt(rules, position.base, pile) for pile in position.of_kind("T"))
    if any(
        found > max(1, dealt) for found, dealt in zip(unbuilt, sorted(shape.depths), strict=True)
    ):
        sizes = " ".join(str(len(pile)) for pile in position.of_kind("T"))
        raise UlamError(
            f"piles of {sizes} cards can't arise in {rules.name}, "
            f"which deals {' '.join(map(str, shape.depths))}"
        )


def _unbuilt(rules: Rules, base: int, pile: list[Card]) -> int:
    """How many cards of a pile remain when those built on top are taken off."""
    height, ranks = len(pile), rules.deck.ranks
    while height > 1:
        upper, lower = pile[height - 1], pile[height - 2]
        descends = cards.rank(upper) % ranks + 1 == cards.rank(lower) != base
        if not (descends and suits_fit(rules.tableau.build, upper, lower)):
            break
        height -= 1
    return height


def _hide(rules: Rules, position: Position, face_down: list[list[bool]]) -> None:
    shape = shape_of(rules)
    marks = {mark for pile in face_down for mark in pile}
    as_dealt = sorted(map(len, face_down)) == sorted(shape.depths)
    if len(marks) == 1 and as_dealt and len(position.piles.get("S", ())) == shape.stock:
        hide_all_but_tops(position)  # A new deal in one letter case, or in suit symbols.
        return
    for name, flags in zip(shape.names["T"], face_down, strict=True):
        down = sum(flags)
        if any(flags[down:]) or (down and flags[-1]):
            card = position.piles[name][max(i for i, flag in enumerate(flags) if flag)]
            raise UlamError(
                f"{code(card)} is marked face down (in JSON, by a lower-case suit), "
                f"but lies on {'top of its pile' if flags[-1] else 'a face-up card'}"
            )
        if down:
            position.hidden[name] = down
