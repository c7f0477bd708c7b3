"""Lower groups of piles to their table, and refuse keys that contradict each other."""

import re
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from msgspec.structs import astuple

from ulam import cards
from ulam.cards import JOKER, Card
from ulam.errors import UlamError, clip, naming
from ulam.rules.card_sets import CardSet, parse_cards, words_of
from ulam.rules.groups.building import Build, Order, checked_step, ways_of
from ulam.rules.groups.keys import Group
from ulam.rules.groups.names import kind_of, names_by_group, parse_piles
from ulam.rules.groups.stock import has_stock, stock_rule
from ulam.rules.groups.table import Dealing, Giving, Names, PileRule, PileTable, Taking
from ulam.rules.sections import Stock, Waste
from ulam.rules.table import HOME_KINDS, Kind

T = TypeVar("T")
_ORDER_OF_KINDS = "tableau", "cell", "reserve", "foundation", "hole", "waste"


def lower(pack: tuple[Card, ...], groups: Sequence[Group], stock: Stock, waste: Waste) -> PileTable:
    game = _Game(pack, groups, stock)
    piles = {
        name: rule
        for group in sorted(groups, key=lambda each: _ORDER_OF_KINDS.index(each.kind))
        for name, rule in zip(game.names[group.name], _rules(game, group), strict=True)
    }
    _refuse_circles({name: pile.refill for name, pile in piles.items()}, "refill")
    dealt = {name: pile.covered_by for name, pile in piles.items() if pile.dealing.size}
    _refuse_circles(dealt, "cover")
    base_piles = game.names[game.base.name] if game.base else ()
    is_dealt_to = any(piles[name].dealing.depth for name in base_piles)
    if game.base and game.base.base == "dealt" and not is_dealt_to:
        raise UlamError(f"piles.{game.base.name}.base = dealt needs a card that is dealt (depth)")
    return PileTable(
        pack=pack,
        ranks=game.ranks,
        piles=piles,
        stock=stock_rule(len(pack), piles, game.names, stock, waste),
        base=game.base.base if game.base else "none",
        base_piles=base_piles,
    )


def _rules(game: "_Game", group: Group) -> list[PileRule]:
    texts = " ".join(value for value in astuple(group) if isinstance(value, str)).lower()
    is_listed = len(words_of(f"{group.depth} {group.face_down}")) > 2
    if is_listed or re.search("/|own-suit|by-pile", texts) or not group.count:
        return [_Pile(game, group, index).rule() for index in range(group.count)]
    return [_Pile(game, group, 0).rule()] * group.count


def _refuse_circles(links: dict[str, Names], verb: str) -> None:
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        raise UlamError(f"these piles {verb} each other: {', '.join(error.args[1][1:])}") from None


class _Game:
    """What every group's keys are read against."""

    def __init__(self, pack: tuple[Card, ...], groups: Sequence[Group], stock: Stock) -> None:
        self.pack, self.faces = pack, sorted({*pack})
        self.ranks = tuple(sorted({cards.rank(card) for card in self.faces if card != JOKER}))
        self.suits = sorted({cards.suit(card) for card in self.faces if card != JOKER})
        self.is_usual = self.ranks[-1] <= len(cards.RANKS) and self.suits[-1] < len(cards.SUITS)
        self.names = names_by_group(groups)
        if has_stock(stock, groups):
            self.names["stock"] = (Kind.STOCK.value,)
        self.all = frozenset(name for names in self.names.values() for name in names)
        self.in_play = frozenset(name for name in self.all if name[0] not in HOME_KINDS)
        self.is_redealt = stock.redeal != "none"
        setters = [group for group in groups if group.base != "none"]
        if len(setters) > 1:
            raise UlamError(f"both {setters[0].name} and {setters[1].name} set the base")
        self.base = setters[0] if setters else None
        if self.base and self.base.base != "dealt" and self.base.gives != "none":
            raise UlamError(f"piles.{self.base.name}.base is chosen, so it needs gives = none")


class _Pile:
    """One pile's share of its group's keys."""

    def __init__(self, game: _Game, group: Group, index: int) -> None:
        self.game, self.group, self.index = game, group, index
        self.name, self.kind = game.names[group.name][index], kind_of(group)
        self.sequence = self._read("sequence", self._ranks)
        self.order = self._read("ranks", self._order)
        self.round = len(self.sequence) or sum(map(len, self.order))

    def rule(self) -> PileRule:
        group, taking, refill = self.group, self._taking(), self._piles("refill")
        top_only = group.shows in ("top-card", "backs")
        takes = taking.build.steps or taking.starts.cards or refill
        self._need("shows", not (top_only and takes), "piles that take no cards")
        self._need("shows", group.shows != "backs" or group.gives == "none", "gives = none")
        self._need("ends", group.ends != "full" or taking.limit, "a limit")
        self._need("refill_cards", refill or group.refill_cards == 1, "a refill")
        dealing = self._dealing()
        if self.kind == Kind.FOUNDATION and not (dealing.size or self.game.base):
            self._need("starts", _leads_on(taking), f"a rank from which to build {group.step}")
        return PileRule(
            kind=self.kind,
            dealing=dealing,
            taking=taking,
            giving=self._giving(taking.build),
            top_only=top_only,
            shows_backs=group.shows == "backs",
            covered_by=self._piles("covered_by"),
            refill=refill,
            refill_cards=group.refill_cards,
            ends=group.ends,
            complete=taking.limit or self.round,
        )

    def _dealing(self) -> Dealing:
        depth = self._read("depth", _number, _one_by_one(self.group.depth))
        laid_out = self._read(
            "laid_out", lambda text: tuple(map(self._cards, filter(str.strip, text.split("|"))))
        )
        laid_out = tuple(each for each in laid_out if each.cards)
        is_dealt = self.game.base and self.game.base.base == "dealt"
        by_base = any(each.from_base is not None for each in laid_out)
        self._need("laid_out", is_dealt or not by_base, "a base that is dealt")
        each = _one_by_one(self.group.face_down)
        word = self._read("face_down", str, each)
        is_covered = word == "covered"
        self._need("face_down", not is_covered or self.group.covered_by, "covered_by")
        # A redeal may lay more cards on a pile than the deal did.
        tallest = len(self.game.pack) if self.game.is_redealt else len(laid_out) + depth - 1
        heights = self._read("face_down", lambda word: _heights(word, tallest), each)
        return Dealing(laid_out, depth, heights, is_covered, self.group.deal)

    def _taking(self) -> Taking:
        group, build = self.group, self._build()
        limit = self._read(
            "limit", lambda word: {"none": 0, "round": self.round}.get(word) or _number(word)
        )
        if self.sequence:
            limit = min(limit or self.round, self.round)
        self._need("at_once", limit or group.at_once in ("any", "one"), "a limit")
        starts = self._read("starts", self._cards)
        if self.sequence:
            firsts = {card for card in starts.cards if cards.rank(card) == self.sequence[0]}
            starts = CardSet(frozenset(firsts), starts.from_base)
        if build.wild and starts.cards and starts.from_base is None:
            starts = CardSet(starts.cards | {JOKER})
        only = self._read("only", self._cards)
        self._need("only", only.from_base is None, "cards that don't depend on the base")
        sources = self._sources("sources")
        bound_by = {"by-pile": (self.name,), "by-group": self.game.names[group.name]}
        return Taking(
            starts=starts,
            starts_from=self._sources("starts_from") if group.starts_from else sources,
            starts_after=self._piles("starts_after"),
            starts_beside=self._piles("starts_beside"),
            starts_singly=group.starts_singly,
            build=build,
            bound_by=bound_by.get(group.direction, ()),
            sequence=self.sequence,
            follows=self._piles("follows"),
            only=only.cards,
            limit=limit,
            at_once=group.at_once,
            sources=sources,
            first_pass_sources=self._sources("first_pass_sources")
            if group.first_pass_sources
            else None,
            after=self._piles("takes_after"),
        )

    def _build(self) -> Build:
        group = self.group
        step = "any" if self.sequence else self._read("step", checked_step)
        steps = [(group.build, step), (group.or_build, self._read("or_step", checked_step))]
        if group.direction != "free":
            is_plain = step.startswith("up-or-down") and group.or_build == "none"
            self._need("direction", is_plain, "step = up-or-down, and no second way to build")
            steps = [(group.build, step.replace("up-or-down", way)) for way in ("up", "down")]
        self._need("from_base", not group.from_base or self.game.base, "a base")
        is_whole = len(self.order) == 1
        self._need("ranks", is_whole or not (group.wraps or group.from_base), "ends, and no base")
        if not (ways := tuple(way for way in steps if way[0] != "none")):
            return Build()
        is_wild = group.wild and JOKER in self.game.faces
        stops = self._read("stops", self._ranks)
        self._need("stops", not stops or all(way[1] != "any" for way in ways), "a step by rank")
        from_base = group.from_base and not group.wraps
        return Build(ways, self.order, group.wraps, from_base, is_wild, stops)

    def _giving(self, build: Build) -> Giving:
        group = self.group
        in_runs = group.gives not in ("top", "none")
        needs_runs = in_runs or group.ends == "in-order"
        self._need("runs", needs_runs or group.runs == "built", "gives = runs, or the like")
        is_single = group.gives in ("runs", "top-or-whole-pile") and not build.steps
        is_single &= group.runs != "loose"
        runs = "built" if is_single or group.runs == group.build else group.runs
        return Giving(
            "top" if is_single else group.gives, runs, group.keeps, self._piles("gives_after")
        )

    def _read(self, key: str, parse: Callable[[str], T], text: str | None = None) -> T:
        # A slash between digits belongs to a card past the usual deck, such as 14/5.
        parts = "/" if self.game.is_usual else "(?<![0-9])/|/(?![0-9])"
        values = re.split(parts, getattr(self.group, key) if text is None else text)
        with naming(f"piles.{self.group.name}.{key}"):
            if self.group.count % len(values):
                raise UlamError(f"it has {len(values)} values for {self.group.count} piles")
            return parse(values[self.index % len(values)].strip().lower())

    def _need(self, key: str, holds: object, condition: str) -> None:
        if not holds:
            value = getattr(self.group, key)
            shown = str(value).lower() if isinstance(value, bool) else clip(value)
            raise UlamError(f"piles.{self.group.name}.{key} = {shown} needs {condition}")

    def _piles(self, key: str) -> Names:
        return self._read(key, lambda text: parse_piles(text, self.game.names))

    def _sources(self, key: str) -> frozenset[str]:
        """`any` lets no card go from one home to another, and `but` leaves out what follows."""

        def parse(text: str) -> frozenset[str]:
            wanted, _, unwanted = " ".join(words_of(text)).partition(" but ")
            every = self.game.in_play if self.kind in HOME_KINDS else self.game.all
            named = every if wanted == "any" else frozenset(parse_piles(wanted, self.game.names))
            return named.difference(parse_piles(unwanted, self.game.names))

        return self._read(key, parse)

    def _cards(self, text: str) -> CardSet:
        game, order = self.game, (self.sequence,) if self.sequence else self.order
        named = {"first": [part[0] for part in order], "last": [part[-1] for part in order]}
        found = parse_cards(text, game.faces, named, game.suits[self.index % len(game.suits)])
        if found.from_base is not None and not game.base:
            raise UlamError("no group sets the base; base = dealt or chosen would")
        if not found.cards and words_of(text) != ["none"]:
            raise UlamError(f"the deck has no card that is {clip(text)}")
        return found

    def _ranks(self, text: str) -> tuple[int, ...]:
        ranks = tuple(map(cards.parse_rank, words_of(text)))
        if stray := {*ranks} - {*self.game.ranks}:
            raise UlamError(f"the deck has no rank {cards.rank_name(min(stray))}")
        return ranks

    def _order(self, text: str) -> Order:
        order = tuple(filter(None, map(self._ranks, text.split("|")))) or (self.game.ranks,)
        if len({*sum(order, ())}) < sum(map(len, order)):
            raise UlamError("it names a rank twice; a sequence may")
        return order


def _one_by_one(text: str) -> str:
    """Where a value is one word, spaces part the piles' values as slashes do."""
    return " / ".join(words_of(text.replace("/", " ")))


def _leads_on(taking: Taking) -> bool:
    """Can a second card follow some first one, or a whole run where only that is taken?"""
    ranks, ways = {*map(cards.rank, taking.starts.cards)}, ways_of(taking.build, 1)
    if not (ranks and ways) or taking.limit == 1 or any(way.ranks is None for way in ways):
        return True
    steps = {step for way in ways for step in way.ranks or ()}
    for _ in range(1 if taking.at_once in ("any", "one") else taking.limit - 1):
        ranks = {upper for upper, lower in steps if lower in ranks}
    return bool(ranks) or len(taking.build.order[0]) == 1


def _number(word: str) -> int:
    if not re.fullmatch("[0-9]{1,3}|none", word):
        raise UlamError(f"expected a whole number, not {clip(word)}")
    return 0 if word == "none" else int(word)


def _heights(word: str, tallest: int) -> frozenset[int]:
    """Counted from the bottom card, which is the first and so is odd."""
    by_word = {"all": range(tallest), "odd": range(0, tallest, 2), "even": range(1, tallest, 2)}
    if word == "covered":
        return frozenset()
    if word not in by_word and not word.isdecimal():
        raise UlamError(f"expected a number, all, odd, even or covered, not {clip(word)}")
    return frozenset(by_word[word] if word in by_word else range(min(_number(word), tallest)))
