"""The piles' names, and how a rules file refers to them: `reserve`, `tableau:1-4`, `stock`."""

import re
from collections import Counter
from collections.abc import Sequence

from ulam.errors import UlamError, clip, unknown
from ulam.rules.card_sets import words_of
from ulam.rules.groups.keys import MAX_CARDS, Group
from ulam.rules.groups.table import Names
from ulam.rules.table import Kind

_REFERENCE = re.compile(
    r"(?:([0-9]{1,2})\*)?([\w-]+)(?::([0-9]{1,3})(?:-([0-9]{1,3}))?)?(?:\*([0-9]{1,2}))?"
)


def kind_of(group: Group) -> Kind:
    return Kind[group.kind.upper()]


def names_by_group(groups: Sequence[Group]) -> dict[str, Names]:
    """Each kind is numbered through its groups. A lone waste or hole has no number."""
    totals, seen, names = Counter[Kind](), Counter[Kind](), {}
    for group in groups:
        totals[kind_of(group)] += group.count
    for group in groups:
        kind = kind_of(group)
        is_lone = kind in (Kind.WASTE, Kind.HOLE) and totals[kind] == 1
        numbers = range(seen[kind] + 1, seen[kind] + group.count + 1)
        names[group.name] = tuple(kind + ("" if is_lone else str(each)) for each in numbers)
        seen[kind] += group.count
    return names


def parse_piles(text: str, names: dict[str, Names]) -> Names:
    """In order. `tableau:7-2` counts down, `3*tableau` is three rounds, and `tableau*3` packets."""
    found: list[str] = []
    for word in words_of(text):
        if word == "none":
            continue
        if not (parts := _REFERENCE.fullmatch(word)):
            raise UlamError(f"{clip(word)} names no piles; tableau or tableau:1-4 would")
        rounds, name, start, end, each = parts.groups()
        if (group := names.get(name.replace("-", "_"))) is None:
            raise unknown("group of piles", name, names)
        if start:
            first, last = int(start), int(end or start)
            if not 1 <= min(first, last) <= max(first, last) <= len(group):
                raise UlamError(f"{word} is past the {len(group)} piles of {name}")
            step = 1 if first <= last else -1
            group = tuple(group[number - 1] for number in range(first, last + step, step))
        found += [pile for pile in group for _ in range(int(each or 1))] * int(rounds or 1)
        if len(found) > MAX_CARDS:
            raise UlamError(f"it names more than {MAX_CARDS} piles")
    return tuple(found)
