"""Change rules by key, as `--set` and rules files do."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from ulam.errors import UlamError, clip, unknown
from ulam.rules.checks import check
from ulam.rules.groups import shorthand
from ulam.rules.groups.keys import GROUP_KEYS, with_keys
from ulam.rules.groups.phrases import joined
from ulam.rules.groups.raising import with_shorthand
from ulam.rules.schema import KEYS, Rules, describe_key, family_of, field_of

_GROUP_KEY = re.compile(r"piles\.[^\W\d]\w{0,39}\.\w+")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def slug(text: str) -> str:
    """`Baker's Game` and `bakers_game` are both `bakers-game`."""
    return re.sub(r"[\s_-]+", "-", re.sub("['’]", "", text.strip().lower()))


def plain_key(key: object) -> str:
    return slug(str(key)).replace("-", "_")


def parse_assignments(assignments: Iterable[str] | None) -> dict[str, str]:
    """`["stock.draw=1"]` as a mapping."""
    changes = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UlamError(f"expected KEY=VALUE, such as stock.draw=1, not {clip(assignment)}")
        changes[key.strip()] = value.strip()
    return changes


def flatten(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Take `{"stock": {"draw": 1}}` for `{"stock.draw": 1}`."""
    if not isinstance(changes, Mapping):
        raise UlamError(f"expected rule keys with their values, not {clip(changes)}")
    flat: dict[str, Any] = {}
    for key, value in changes.items():
        entries = flatten(value).items() if isinstance(value, Mapping) else [(None, value)]
        for name, each in entries:
            full = plain_key(key if name is None else f"{key}.{name}")
            if full in flat:
                raise UlamError(f"{full} is given twice")
            flat[full] = each
    return flat


def convert(value: Any, kind: Any) -> Any:
    """A value as it was typed, in the type that `kind` asks for."""
    if hasattr(value, "item"):  # A NumPy scalar.
        value = value.item()
    if isinstance(value, list | tuple) and _bare(kind) is str and value:
        value = " ".join(map(str, value))
    if isinstance(value, str):
        value = value.strip().strip("\"'")
        if _bare(kind) is bool:
            value = _TRUTH.get(value.lower(), value)
        elif _bare(kind) not in (str, float):
            value = int(value) if re.fullmatch("[+-]?[0-9]{1,18}", value) else slug(value)
    elif _bare(kind) is str and type(value) is int:
        value = str(value)
    return msgspec.convert(value, kind, strict=False)


def _bare(kind: Any) -> Any:
    return kind.__origin__ if hasattr(kind, "__metadata__") else kind


def checked_value(key: str, value: Any) -> Any:
    if key not in KEYS and not _GROUP_KEY.fullmatch(key):
        by_last_word = [known for known in KEYS if known.endswith(f".{key}")]
        advice = f"Did you mean '{by_last_word[0]}'?" if by_last_word else ""
        raise unknown("rule key", key, [] if advice else KEYS, advice)
    group, _, name = key.rpartition(".")
    if key not in KEYS and name not in GROUP_KEYS:
        raise unknown("rule key", key, [f"{group}.{each}" for each in GROUP_KEYS])
    try:
        return convert(value, field_of(key).type)
    except msgspec.ValidationError:
        raise UlamError(f"{key} must be {allowed(key)}, not {clip(value)}") from None


def allowed(key: str) -> str:
    """What a key takes, in words."""
    facts = describe_key(key)
    if isinstance(facts["default"], bool):
        return "true or false"
    options = list(facts["choices"])
    if facts["range"]:
        options.insert(0, "a whole number from {} to {}".format(*facts["range"]))
    return joined(options, "or") if options else "a short text"


def changed(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """The rules with some keys replaced. The caller checks them as a whole.

    The shorthand's keys come first, and a group's key then spells the shorthand out as groups.
    """
    flat = {full_key(rules, key): given for key, given in flatten(changes).items()}
    values = {key: checked_value(key, given) for key, given in flat.items()}
    in_short = [key for key in values if key.partition(".")[0] in shorthand.SECTIONS]
    has_shorthand = bool(in_short or rules.tableau.piles or rules.stock.to != "none")
    if in_short and rules.piles:
        if not rules.tableau.piles:
            groups = ", ".join(group.name for group in rules.piles)
            raise UlamError(
                f"this game is written in groups of piles ({groups}), so it has no {in_short[0]}. "
                f"Their keys are such as piles.{rules.piles[0].name}.count."
            )
        rules = replace(rules, piles=())
    of_groups: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        *_, section, name = key.split(".")
        if key in KEYS:
            rules = replace(rules, **{section: replace(getattr(rules, section), **{name: value})})
        else:
            of_groups.setdefault(section, {})[name] = value
    if not (of_groups or rules.piles):
        return rules
    groups_before = rules.piles
    if has_shorthand and not (rules.piles or family_of(rules)):
        groups_before = shorthand.groups_of(check(rules))
    return with_shorthand(replace(rules, piles=with_keys(groups_before, of_groups)))


def full_key(rules: Rules, key: str) -> str:
    """`kings.count` is short for `piles.kings.count`, where no section has that key."""
    group, _, name = key.partition(".")
    is_short = bool(rules.tableau.piles or not rules.piles)
    if (key in KEYS and is_short) or family_of(rules):
        return key
    name = "count" if name == "piles" else name
    groups = [each.name for each in rules.piles] or ["waste", *shorthand.SECTIONS]
    is_known = name in GROUP_KEYS or not any(each.startswith(f"{group}.") for each in KEYS)
    return f"piles.{group}.{name}" if group in groups and is_known else key
