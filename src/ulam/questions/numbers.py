"""Deal numbers as people type them."""

import re
from collections.abc import Iterable

from ulam import inputs
from ulam.deals.numberings import NUMBERINGS
from ulam.deals.shuffle import Dealer, parse_shuffle
from ulam.errors import UlamError, clip, unknown, warn
from ulam.inputs import Number
from ulam.rules.settings import slug

_PREFIX = r"\s*(?:(ms)\s*)?#?\s*"
_WELL_SHUFFLED = 10**55  # Of the numbers of ms-collection, one in 10^13 is smaller.


def span_of(numbering: str | None) -> tuple[int, int]:
    """The first and the last deal."""
    if numbering is None:
        return 1, inputs.MAX_DEALS
    if slug(numbering) not in NUMBERINGS:
        raise unknown("numbering", numbering, NUMBERINGS)
    found = NUMBERINGS[slug(numbering)]
    return found.first, found.last


def deal_number(number: Number | None, numbering: str | None) -> tuple[int, str | None]:
    """Takes `617`, `#617` and `ms617`, which names its own numbering."""
    text = str(1 if number is None else number).lower()
    prefix = re.match(_PREFIX, text)
    assert prefix
    if prefix[1] and slug(numbering or "ms") not in ("ms", "pysol"):
        raise UlamError(f"{clip(number)} is of the numbering ms, not of {clip(numbering)}")
    numbering = prefix[1] or (None if numbering is None else slug(numbering))
    first, last = span_of(numbering)
    try:  # A seed has a deal 0, which no series counts.
        return inputs.whole("", text[prefix.end() :], first * bool(numbering), last), numbering
    except UlamError:
        most = "52! - 1" if last > _WELL_SHUFFLED else f"{last:,}"
        owner = numbering or "a seed's"
        raise UlamError(f"{owner} deals run from {first} to {most}, not {clip(number)}") from None


def warn_if_unshuffled(number: int, numbering: str | None) -> None:
    if numbering == "ms-collection" and number < _WELL_SHUFFLED:
        warn(
            "An ms-collection number spells out the whole deck in about 68 digits, so a short one "
            "deals a nearly sorted deck. For Microsoft's FreeCell numbers, use --numbering ms."
        )


def deal_numbers(
    texts: Iterable[str], count: Number, numbering: str | None
) -> tuple[list[range], str | None]:
    """Lists and ranges, such as `1,5,10-20` or `10..20`; or `count` deals from one number on."""
    named = [_range(item, numbering) for text in texts for item in _items(text)]
    named = named or [_range("1", numbering)]
    ranges, numberings = [each for each, _ in named], {own for _, own in named}
    numbering = "ms" if "ms" in numberings else numberings.pop()
    if len(numberings) > 1:
        raise UlamError("only some of the numbers start with ms. For all, use --numbering ms.")
    if (size := inputs.whole("count", count, 1, inputs.MAX_DEALS)) > 1:
        if len(ranges) > 1 or ranges[0].stop > ranges[0].start + 1:
            raise UlamError("--count goes with one number, not with a list or a range")
        ranges = [range(ranges[0].start, ranges[0].start + size)]
        deal_number(ranges[0].stop - 1, numbering)
    warn_if_unshuffled(min(each.start for each in ranges), numbering)
    return ranges, numbering


def _items(text: str) -> list[str]:
    if re.fullmatch(_PREFIX + r"[1-9][0-9]{0,2}(,[0-9]{3})+\s*", text, re.IGNORECASE):
        if ",0" not in text:
            warn("%s is read as one number. For a list, put a space after each comma.", text)
        return [text]
    text = re.sub(r"(?i)(ms|#|-|\.\.)\s+", r"\1", re.sub(r"\s+(-|\.\.)", r"\1", text))
    items = re.split(r"[\s,;]+", text.strip())
    if any(re.match("0[0-9]{2}", item) for item in items[1:]):
        raise UlamError(f"in a list or a range, write numbers without commas, not {clip(text)}")
    return [item for item in items if item] or [text]


def _range(text: str, numbering: str | None) -> tuple[range, str | None]:
    ends = re.split(r"(?<=[0-9])(?:\.\.|[-–])", text, maxsplit=1)
    first, numbering = deal_number(ends[0], numbering)
    last = deal_number(ends[-1], numbering)[0]
    if last < first:
        raise UlamError(f"the range {clip(text)} runs backwards")
    return range(first, last + 1), numbering


def dealer_for(seed: Number, shuffle: str, numbering: str | None) -> Dealer:
    dealer = Dealer(inputs.whole("seed", seed, 0, inputs.MAX_SEED), parse_shuffle(shuffle))
    if numbering is not None and dealer != Dealer():
        raise UlamError("a numbering has its own shuffle, so it takes no seed or shuffle")
    return dealer
