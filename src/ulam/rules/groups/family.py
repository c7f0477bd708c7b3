"""Games whose piles only groups can describe."""

from dataclasses import replace
from functools import lru_cache

from ulam.errors import UlamError
from ulam.rules.families.family import Family
from ulam.rules.groups.keys import MAX_CARDS, MAX_PILES, Group
from ulam.rules.groups.lowering import lower
from ulam.rules.groups.names import names_by_group
from ulam.rules.groups.placing import spots_of
from ulam.rules.groups.table import PileRule, PileTable
from ulam.rules.sections import CommonRules
from ulam.rules.table import Gives, Kind, Pile, Place, Shape, Shows, Takes


class Groups(Family, frozen=True):
    """It is no section of the file: `Rules.layout` makes it from the groups or the shorthand."""

    groups: tuple[Group, ...] = ()
    deals_in_rows: bool = False  # After any shuffle, as the family does that it stands for.

    def table(self, rules: CommonRules) -> PileTable:
        return _table(self, rules)

    def shape(self, rules: CommonRules) -> Shape:
        if rules.deck.size > MAX_CARDS:
            raise UlamError(f"a game in groups of piles has a limit of {MAX_CARDS} cards")
        if sum(group.count for group in self.groups) > MAX_PILES:
            raise UlamError(f"a game has a limit of {MAX_PILES} piles")
        table, shows = self.table(rules), self._shows()
        stock = table.stock
        shows |= {name: Shows.SQUARED for name in shows if table.is_single(name)}
        piles = {name: _pile(name, rule, shows[name]) for name, rule in table.piles.items()}
        if stock:
            top = (Gives.TOP_CARD, Shows.TOP_CARD) if stock.plays else (Gives.TURNS, Shows.BACKS)
            piles[Kind.STOCK.value] = Pile(Kind.STOCK.value, Kind.STOCK, Takes.NOTHING, *top, 0, 0)
        dealt, redeal = places_in_rows(table), stock and stock.redeal
        reshuffles = bool(redeal and redeal.how == "shuffled")
        gathered = [table.piles[name] for name in redeal.gathers] if redeal else []
        return Shape(
            pack=table.pack,
            piles=self.placed(piles, rules),
            depths=tuple(
                rule.dealing.depth for rule in table.piles.values() if rule.kind == Kind.TABLEAU
            ),
            stock=stock.size if stock else 0,
            reshuffles=reshuffles,
            stock_stays_unseen=reshuffles or any(map(_may_hide, gathered)),
            dealt=dealt if table.deals_in_turn or self.deals_in_rows else _tops_first(table, dealt),
        )

    def placed(self, piles: dict[str, Pile], rules: CommonRules) -> dict[str, Pile]:
        spots = spots_of(self.groups, piles, rules.stock.at)
        return {name: replace(piles[name], x=spots[name][0], y=spots[name][1]) for name in piles}

    def _shows(self) -> dict[str, Shows]:
        names = names_by_group(self.groups)
        return {
            name: Shows[group.shows.upper().replace("-", "_")]
            for group in self.groups
            for name in names[group.name]
        }


@lru_cache(maxsize=256)
def _table(groups: Groups, rules: CommonRules) -> PileTable:
    return lower(rules.deck.pack, groups.groups, rules.stock, rules.waste)


def _may_hide(rule: PileRule) -> bool:
    return bool(rule.top_only or rule.dealing.face_down or rule.dealing.down_while_covered)


def _pile(name: str, rule: PileRule, shows: Shows) -> Pile:
    taking, takes = rule.taking, Takes.BUILDS
    if not (taking.build.steps or taking.starts.cards):
        takes = Takes.NOTHING
    elif taking.at_once in ("all", "whole-pile"):
        takes = Takes.WHOLE_SUIT
    elif rule.kind in (Kind.FOUNDATION, Kind.HOLE):
        takes = Takes.SEQUENCE if rule.kind == Kind.FOUNDATION else Takes.NEIGHBOUR
    elif taking.limit == 1:
        takes = Takes.ONE_CARD
    gives = (
        Gives.GROUPS if rule.kind == Kind.TABLEAU or rule.giving.cards != "top" else Gives.TOP_CARD
    )
    gives = Gives.NOTHING if rule.giving.cards == "none" else gives
    faces = rule.dealing.down_while_covered, rule.dealing.face_up_between
    return Pile(name, rule.kind, takes, gives, shows, 0, 0, rule.covered_by, *faces)


def places_in_rows(table: PileTable) -> tuple[Place, ...]:
    """As a person deals: the tableau in rows, the other piles one by one, and the stock."""
    places = [
        (name, len(rule.dealing.laid_out) + row)
        for name, rule in table.piles.items()
        for row in range(rule.dealing.depth)
    ]
    rows = sorted((each for each in places if each[0][0] == Kind.TABLEAU), key=lambda p: p[1])
    stock = [(Kind.STOCK.value, at) for at in range(table.stock.size if table.stock else 0)]
    return (*rows, *places[len(rows) :], *reversed(stock))


def _tops_first(table: PileTable, places: tuple[Place, ...]) -> tuple[Place, ...]:
    """The order of the shorthand, so that a house rule leaves each numbered deal as it is."""
    tops = dict(each for each in places if each[0][0] == Kind.TABLEAU)
    first = [(name, tops[name]) for name in table.piles if name in tops]
    first += [each for each in places if each[0] == Kind.STOCK]
    return (*first, *(each for each in places if each not in first))
