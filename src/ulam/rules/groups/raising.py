"""Find the shorthand for groups of piles, so that the special engines can claim them.

Candidates are guessed from the table, and one is taken only if it lowers to the very same table.
"""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from ulam import cards
from ulam.errors import UlamError
from ulam.rules.checks import check
from ulam.rules.groups.family import Groups
from ulam.rules.groups.shorthand import GIVES, SECTIONS, needs_groups
from ulam.rules.groups.table import PileRule, PileTable
from ulam.rules.schema import Rules, describe_key, without_family
from ulam.rules.sections import Cells, Foundations, Hole, Reserve, Tableau
from ulam.rules.shape import groups_in, has_piles, table_of
from ulam.rules.table import Kind

_BLANK = {section: getattr(Rules(), section) for section in SECTIONS}
_TOP_ONLY = {"gives": "top", "runs": "built"}


def without_shorthand(rules: Rules) -> Rules:
    return replace(rules, **_BLANK)


def in_groups(rules: Rules) -> Rules:
    """The same game, with its piles written as groups."""
    if not has_piles(rules):
        raise UlamError(f"{rules.name} has a layout of its own, which groups of piles can't say")
    if rules.tableau.deal == "kings-start-piles":
        raise UlamError("groups of piles can't say tableau.deal = kings-start-piles")
    return with_shorthand(replace(without_family(rules), piles=groups_in(rules).groups))


def with_shorthand(rules: Rules) -> Rules:
    """Rules in groups, with the shorthand's sections filled in if they can say the same."""
    rules = check(without_shorthand(rules))
    table = Groups(rules.piles).table(rules)
    for guess in _guesses(replace(rules, piles=()), table):
        try:
            if not needs_groups(guess) and table_of(check(guess)) == table:
                return replace(guess, piles=rules.piles)
        except UlamError:
            continue  # The guess contradicts itself.
    return rules


def _guesses(rules: Rules, table: PileTable) -> Iterator[Rules]:
    of_kind = {kind: [p for p in table.piles.values() if p.kind == kind] for kind in Kind}
    tableau, cells, reserve = of_kind[Kind.TABLEAU], of_kind[Kind.CELL], of_kind[Kind.RESERVE]
    homes = of_kind[Kind.FOUNDATION] + of_kind[Kind.HOLE]
    if not (tableau and homes) or len({(p.taking, p.giving, p.refill) for p in tableau}) > 1:
        return
    filled = sum(cell.dealing.depth for cell in cells)
    rules = replace(
        rules,
        cells=Cells(len(cells), filled, waiving=any(cell.taking.after for cell in cells)),
        reserve=Reserve(sum(p.dealing.depth for p in reserve), any(p.top_only for p in reserve)),
        **_homes(table, homes),
    )
    play = _play(tableau[0], table)
    for shaped, hidden in product(_depths(tableau), _face_down(tableau)):
        yield replace(rules, tableau=replace(play, **shaped, **hidden))


def _homes(table: PileTable, homes: list[PileRule]) -> dict[str, object]:
    first = homes[0]
    if first.kind == Kind.HOLE:
        start = "ace" if first.dealing.laid_out else "dealt" if first.dealing.depth else "any"
        hole = replace(Hole(), start=start, wraps=first.taking.build.wraps)
        return {"foundations": Foundations("hole"), "hole": hole}
    kinds = {"all": "whole-suits", "whole-pile": "whole-piles"}
    sets = [
        each.cards for home in homes for each in home.dealing.laid_out if each.from_base is None
    ]
    laid_out = sorted({card for each in sets for card in each})
    is_every_ace = len(sets) == len(homes)
    foundations = Foundations(
        kind=kinds.get(first.taking.at_once, "cards"),  # type: ignore[arg-type]
        base="dealt" if table.base == "dealt" else "ace",
        beak=any(name[0] == Kind.TABLEAU for name in table.base_piles),
        laid_out="A" if is_every_ace else " ".join(map(cards.code, laid_out)),
        removable=first.giving.cards != "none",
    )
    return {"foundations": foundations}


def _play(pile: PileRule, table: PileTable) -> Tableau:
    taking, giving = pile.taking, pile.giving
    build, direction = taking.build.steps[0] if taking.build.steps else ("none", "down")
    given = {"gives": giving.cards, "runs": giving.runs}
    groups = next((g for g, keys in GIVES.items() if {**_TOP_ONLY, **keys} == given), "none")
    if pile.refill:
        is_waste_only = taking.starts_from == {Kind.WASTE}
        spaces = "reserve-then-waste" if is_waste_only else "reserve-then-any"
        spaces = "waste-then-stock" if Kind.WASTE in pile.refill else spaces
    elif taking.starts.cards == {*table.pack} and taking.starts.from_base is None:
        spaces = "any"
    else:
        spaces = "kings" if taking.starts.cards else "none"
    keys = {"build": build, "direction": direction, "groups": groups, "spaces": spaces}
    keys |= {"deal": pile.dealing.how}
    is_known = all(word in describe_key(f"tableau.{key}")["choices"] for key, word in keys.items())
    return replace(
        Tableau(wraps=taking.build.wraps, limit=taking.limit), **keys if is_known else {}
    )


def _depths(tableau: list[PileRule]) -> Iterator[dict[str, object]]:
    """The plainest words first, as some engines ask for them."""
    depths = [pile.dealing.depth for pile in tableau]
    for depth in ("rest", "stair", "reverse-stair", depths[0]):
        yield {"piles": len(depths), "depth": depth}
    yield {"piles": len(depths), "depths": " ".join(map(str, depths))}


def _face_down(tableau: list[PileRule]) -> Iterator[dict[str, object]]:
    counts = [len(pile.dealing.face_down) for pile in tableau]
    yield {"hidden": any(counts)}
    if any(counts):
        yield {"hidden": True, "face_down": " ".join(map(str, counts))}
