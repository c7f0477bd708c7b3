"""Deal PySolFC's shuffled pack in the order that a game's label `pysol_deal` gives.

The label lists the pile that gets each card, as `stock.onto` does, and leaves out the laid-out
cards and the stock. The pack is dealt from its top, and cards to lay out are looked for from its
bottom, unless the label opens with other words and a colon. `docs/piles.md` lists those.
"""

import re
from collections import Counter

from ulam.cards import Card
from ulam.deals.groups import lay_out_groups
from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.card_sets import parse_cards
from ulam.rules.groups.family import places_in_rows
from ulam.rules.groups.names import names_by_group, parse_piles
from ulam.rules.schema import Rules
from ulam.rules.shape import groups_in, table_of
from ulam.rules.table import Kind, Place

_OPENING = re.compile("(top|upside-down|first-deck)(?: but ([^:]*))?:(?![0-9])")


def deal_as_labelled(rules: Rules, deck: list[Card], numbers: list[int]) -> Position:
    """Both from the top. `numbers` has each card's place before the shuffle."""
    opening = _OPENING.match(rules.pysol_deal)
    how, but = opening.groups("") if opening else ("", "")
    order = _order(rules, rules.pysol_deal[opening.end() if opening else 0 :])
    searched = [*range(len(deck))]
    if how == "upside-down":
        deck = deck[::-1]
    elif how == "first-deck":
        from_the_last = parse_cards(but, deck).cards
        searched.sort(key=lambda at: -numbers[at] if deck[at] in from_the_last else numbers[at])
    elif how != "top":
        searched.reverse()
    return lay_out_groups(rules, deck, order, searched)


def _order(rules: Rules, label: str) -> list[Place]:
    table = table_of(rules)
    in_rows = list(places_in_rows(table))
    if label.strip() in ("", "as-listed"):
        return in_rows
    heights = Counter({name: len(rule.dealing.laid_out) for name, rule in table.piles.items()})
    order = []
    try:
        for name in parse_piles(label, names_by_group(groups_in(rules).groups)):
            order.append((name, heights[name]))
            heights[name] += 1
    except UlamError:
        order.clear()
    order += [place for place in in_rows if place[0] == Kind.STOCK]
    if sorted(order) != sorted(in_rows):
        raise UlamError(
            f"PySolFC deals {rules.name} in another layout than these rules have, "
            "so its deal numbers don't apply"
        )
    return order
