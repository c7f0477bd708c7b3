"""Answers and comparisons in words."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from ulam import cards
from ulam.questions.results import Answer, Comparison, fraction_text
from ulam.report import digits
from ulam.report.digits import counted

_LONGEST_FRACTION = 240
_MOST_ROWS = 40
_BAR = 30


def labelled(title: str, rows: Iterable[tuple[str, str]]) -> str:
    """A title over rows of label and text. Rows without text are left out."""
    filled = [(label, text) for label, text in rows if text]
    width = max((len(label) for label, _ in filled), default=0)
    lines = [title]
    for label, text in filled:
        wrapped = textwrap.wrap(text, 96 - width, break_long_words=False, break_on_hyphens=False)
        lines += [f"  {'' if i else label:<{width}}  {line}" for i, line in enumerate(wrapped)]
    return "\n".join(lines)


def setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def name_of(answer: Answer) -> str:
    changes = ", ".join(f"{key}={setting(value)}" for key, value in answer.changes.items())
    return answer.game + f" with {changes}" * bool(changes)


def is_score(answer: Answer) -> bool:
    return answer.probability is None


def subject_of(answer: Answer) -> str:
    if is_score(answer):
        return "the mean score"
    if answer.question == "no-move":
        return "the chance that a deal has no move"
    if answer.player:
        return f"the chance that the player {answer.player} wins"
    if answer.method == "solve" or answer.rules.get("tableau", {}).get("piles"):
        return "the chance that a deal can be won, with every card known"
    return "the chance of winning"


def _is_in_doubt(answer: Answer) -> bool:
    """Are so many deals undecided that one figure would mislead?"""
    return 20 * (answer.undecided or 0) > (answer.deals or 0)


def figure(answer: Answer) -> str:
    if answer.deals and _is_in_doubt(answer):
        least, most = answer.hits or 0, (answer.hits or 0) + (answer.undecided or 0)
        return f"{100 * least // answer.deals}% to {-(-100 * most // answer.deals)}%"
    if answer.exact is not None:
        return digits.exact_chance(answer.exact)
    if answer.probability is not None and answer.interval:
        return digits.estimate(answer.probability, answer.interval)
    return digits.measure(answer.mean or 0, answer.mean_interval)


def interval_of(answer: Answer) -> str:
    if answer.interval:
        return digits.chance_range(answer.interval)
    return digits.measure_range(answer.mean_interval) if answer.mean_interval else ""


def _at(confidence: float | None) -> str:
    return f", at {100 * (confidence or 0):.9g}% confidence"


def _method(answer: Answer) -> str:
    took = f"in {digits.duration(answer.seconds)}"
    if answer.deals is None:
        return f"exact, {answer.how}, {took}"
    verb = "played" if answer.player else {"solve": "solved"}.get(answer.method, "simulated")
    shuffle = "" if answer.shuffle == "perfect" else f", shuffled by {answer.shuffle},"
    return f"{verb} {counted(answer.deals, 'deal')} of seed {answer.seed}{shuffle} {took}"


def _counts(answer: Answer) -> str:
    if answer.hits is None:
        return ""
    hits = f"{answer.hits:,} {'with no move' if answer.question == 'no-move' else 'won'}"
    if answer.method != "solve":
        return hits
    widens = ", which widen the interval" * bool(answer.undecided)
    return f"{hits}, {answer.undecided:,} undecided{widens}"


def _claim(answer: Answer) -> str:
    if not answer.claim:
        return ""
    p_value = answer.claim["p_value"]
    holds = answer.claim["verdict"] == "consistent"
    said = (
        f"{100 * answer.claim['value']:.6g}% is {'consistent with this' if holds else 'rejected'}"
    )
    if p_value is None:
        return said
    return f"{said} (p {'< 1e-300' if p_value < 1e-300 else f'= {p_value:.2g}'})"


def _fraction(value: Fraction | None) -> str:
    text = "" if value is None else fraction_text(value)
    return text if len(text) <= _LONGEST_FRACTION else f"{len(text):,} digits long: see --json"


def answer_rows(answer: Answer) -> dict[str, str]:
    chance = answer.exact if answer.exact is not None else answer.probability
    ratio = "" if chance is None or _is_in_doubt(answer) else digits.one_in(chance, answer.interval)
    interval, solved = interval_of(answer), answer.all_known
    has_mean = answer.mean is not None and not is_score(answer)
    rows = [
        ("Mean" if is_score(answer) else "Odds", figure(answer) + f", or {ratio}" * bool(ratio)),
        ("Fraction", _fraction(answer.exact)),
        ("Interval", interval and interval + _at(answer.confidence)),
        ("Method", _method(answer)),
        ("Counts", _counts(answer)),
        ("Claim", _claim(answer)),
        ("All known", f"{figure(solved)} ({interval_of(solved)}) can be won" if solved else ""),
        (
            "Passes",
            has_mean * f"{digits.measure(answer.mean or 0, answer.mean_interval)} on average",
        ),
    ]
    return {label: text for label, text in rows if text}


def title_of(answer: Answer) -> str:
    return f"{name_of(answer)}: {subject_of(answer)}"


def answer_text(answer: Answer) -> str:
    text = labelled(title_of(answer), answer_rows(answer).items())
    return f"{text}\n\n{_distribution(answer)}" if answer.distribution else text


def binned(distribution: Mapping[int, float], most: int) -> dict[tuple[int, int], float]:
    """Shares by ranges of values, from first to last, in at most so many rows."""
    if len(distribution) <= most:
        return {(value, value): share for value, share in distribution.items()}
    least = min(distribution)
    step, bins = -(-(max(distribution) - least + 1) // most), dict[tuple[int, int], float]()
    for value, share in distribution.items():
        first = value - (value - least) % step
        bins[first, first + step - 1] = bins.get((first, first + step - 1), 0) + share
    return bins


def distribution_rows(answer: Answer) -> list[tuple[str, str, str, float]]:
    """Values, their chance, the chance of them or fewer, and a bar's length from 0 to 1."""

    def shown(share: float) -> str:
        if answer.deals is None:
            return digits.exact_chance(Fraction(f"{share:.12g}"))
        reach = 2 * math.sqrt((share * max(0, 1 - share) + 1 / answer.deals) / answer.deals)
        return digits.estimate(min(share, 1), (share - reach, share + reach))

    bins, rows, so_far = binned(answer.distribution or {}, _MOST_ROWS), [], 0.0
    for (first, last), share in bins.items():
        so_far += share
        values = str(first) if first == last else f"{first} to {last}"
        fewer = "100%" if so_far > 1 - 1e-14 else shown(so_far)
        rows.append((values, shown(share), fewer, share / max(bins.values())))
    return rows


def _distribution(answer: Answer) -> str:
    heading = "score" if is_score(answer) else "passes", "chance", "or fewer", 0.0
    rows = [heading, *distribution_rows(answer)]
    widths = [max(len(str(row[column])) for row in rows) for column in range(3)]
    return "\n".join(
        "  ".join(["", *map(str.rjust, row[:3], widths), "█" * round(_BAR * row[3])]).rstrip()
        for row in rows
    )


def comparison_text(found: Comparison) -> str:
    first, second, scores = found.first, found.second, is_score(found.first)
    if scores:
        gap, reach = digits.measure(found.difference, found.interval), digits.measure_range
    else:
        size = digits.estimate(abs(found.difference), found.interval)
        gap, reach = ("-" if found.difference < 0 else "+") + size, digits.chance_range
    better = (
        "score more" if scores else "have no move" if first.question == "no-move" else "are won"
    )
    rows = [
        ("First", f"{figure(first)}  {name_of(first)}"),
        ("Second", f"{figure(second)}  {name_of(second)}"),
        ("Difference", f"{gap}, second less first"),
        ("Interval", reach(found.interval) + _at(found.confidence)),
        ("Exactly", _fraction(found.exact)),
        ("Method", f"{counted(found.deals, 'deal')} of seed {found.seed}, the same for both"),
        ("Note", "the decks differ, so the pairing gains nothing" * (not found.same_cards)),
        (
            "Counts",
            f"{found.only_first:,} {better} only in the first, "
            f"{found.only_second:,} only in the second",
        ),
        ("Undecided", f"{found.undecided:,}, which widen the interval" * bool(found.undecided)),
    ]
    parts = [labelled(f"Compared: {subject_of(first)}", rows)]
    if each := found.first_disagreement:
        parts.append(_disagreement(f"They first disagree on deal {each['number']}", each, first))
    else:
        parts.append("They agree on every deal that was decided.")
    if each := found.smallest_disagreement:
        deck = f"{counted(each['suits'], 'suit')} of {counted(each['ranks'], 'rank')}"
        title = f"The smallest deck on which they disagree has {deck}, built up from the ace"
        parts.append(_disagreement(title, each, first))
    return "\n\n".join(parts)


def _disagreement(title: str, found: dict[str, Any], answer: Answer) -> str:
    def outcome(side: str) -> str:
        if is_score(answer):
            return f"scores {found[side]}"
        words = ("has a move", "has no move") if answer.question == "no-move" else ("lost", "won")
        left = ", ".join(map(str, found.get(f"{side}_left_after_pass", ())))
        return words[found[side]] + f"; cards left after each pass: {left}" * bool(left)

    def spelt(codes: Iterable[str]) -> str:
        return " ".join(cards.pretty(cards.parse(code)) for code in codes)

    deal = found["deal"]
    rows = [(f"Column {n}", spelt(pile)) for n, pile in enumerate(deal.get("tableau piles", ()), 1)]
    rows += [(key.title(), spelt(filter(None, deal.get(key, ())))) for key in ("cells", "reserve")]
    rows += [("In turn", spelt(deal.get("deck") or deal.get("stock", [])[::-1]))]
    return labelled(title, [*rows, ("First", outcome("first")), ("Second", outcome("second"))])
