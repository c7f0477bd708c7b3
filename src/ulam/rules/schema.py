"""A game's rules: its labels, and every section of a rules file."""

import re
from functools import lru_cache
from typing import Any

import msgspec

from ulam.rules.families.accordion import Accordion
from ulam.rules.families.columns import Columns
from ulam.rules.families.discards import Discards
from ulam.rules.families.family import Family
from ulam.rules.families.gallery import Gallery
from ulam.rules.families.gaps import Gaps
from ulam.rules.families.grid import Grid
from ulam.rules.families.ladders import Ladders
from ulam.rules.families.peaks import Peaks
from ulam.rules.families.pyramid import Pyramid
from ulam.rules.groups import shorthand
from ulam.rules.groups.family import Groups
from ulam.rules.groups.keys import GROUP_KEYS, Group
from ulam.rules.sections import CommonRules

FORMAT_VERSION = 1
# Stored rules spell these out. A later key is stored only where it leaves its default, so a game
# that needs none is stored just as by the first release.
_FIRST_KEYS = frozenset(
    """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.hidden tableau.build
    tableau.groups tableau.spaces foundations.kind foundations.base foundations.laid_out
    foundations.sequences foundations.removable hole.start hole.wraps stock.to stock.size
    stock.draw stock.passes stock.needs_full_piles waste.uncovers cells.count cells.filled
    reserve.size reserve.stacked""".split()
)


class Rules(CommonRules, frozen=True, cache_hash=True):
    """A game: the common rules, and a section for each family."""

    pyramid: Pyramid = Pyramid()
    columns: Columns = Columns()
    peaks: Peaks = Peaks()
    accordion: Accordion = Accordion()
    gaps: Gaps = Gaps()
    grid: Grid = Grid()
    discards: Discards = Discards()
    ladders: Ladders = Ladders()
    gallery: Gallery = Gallery()
    # With these, the shorthand's sections are blank, or else say the same: see groups/raising.py.
    piles: tuple[Group, ...] = ()

    @property
    def layout(self) -> Family | None:
        """What gives the game its table, where the shorthand for piles doesn't."""
        return _layout_of(self)

    def to_dict(self) -> dict[str, Any]:
        """The rules, shaped like a rules file."""
        data: dict[str, Any] = {"version": FORMAT_VERSION, "name": self.name, "about": self.about}
        for key, field in KEYS.items():
            section = key.partition(".")[0]
            if self.piles and section in shorthand.SECTIONS:
                continue
            if (value := value_of(self, key)) != field.default or key in _FIRST_KEYS:
                data.setdefault(section, {})[field.name] = value
        if self.piles:
            data["piles"] = {group.name: group.to_dict() for group in self.piles}
        return data


SECTIONS = [f for f in msgspec.structs.fields(Rules) if isinstance(f.default, msgspec.Struct)]
KEYS = {
    f"{section.name}.{field.name}": field
    for section in SECTIONS
    for field in msgspec.structs.fields(section.type)
}
_FAMILIES = [(each.name, each.default) for each in SECTIONS if isinstance(each.default, Family)]


def family_of(rules: Rules) -> Family | None:
    sections = ((getattr(rules, name), unused) for name, unused in _FAMILIES)
    return next((own for own, unused in sections if own != unused), None)


def without_family(rules: Rules) -> Rules:
    return msgspec.structs.replace(rules, **dict(_FAMILIES))


@lru_cache(maxsize=256)
def _layout_of(rules: Rules) -> Family | None:
    if family := family_of(rules):
        groups = family.as_groups(rules)
        return Groups(groups, deals_in_rows=True) if groups else family
    if rules.piles:
        return None if rules.tableau.piles else Groups(rules.piles)
    return Groups(shorthand.groups_of(rules)) if shorthand.needs_groups(rules) else None


def field_of(key: str) -> msgspec.structs.FieldInfo:
    """A key is `section.key`, or `piles.group.key`."""
    return KEYS.get(key) or GROUP_KEYS[key.rpartition(".")[2]]


def value_of(rules: Rules, key: str) -> Any:
    *_, section, name = key.split(".")
    if key not in KEYS:
        return next(getattr(group, name) for group in rules.piles if group.name == section)
    return getattr(getattr(rules, section), name)


def key_words(key: str) -> str | None:
    """What a key means, with its group's name if it has one. None if it is no rule's key."""
    *sections, name = key.split(".")
    if key in KEYS:
        return describe_key(key)["about"]
    if not sections or name not in GROUP_KEYS:
        return None
    about = re.split("[:;,]", describe_key(key)["about"])[0]
    return f"{about} ({sections[-1].replace('_', ' ')})"


def describe_key(key: str) -> dict[str, Any]:
    """What a key means and takes: enough to build a form field or an error message."""
    schema = msgspec.json.schema(field_of(key).type)
    options = schema.get("anyOf", [schema])
    numbers = [[o["minimum"], o["maximum"]] for o in options if o.get("type") == "integer"]
    return {
        "key": key,
        "about": schema["description"],
        "default": field_of(key).default,
        "range": numbers[0] if numbers else None,
        "choices": [word for option in options for word in option.get("enum", [])],
    }
