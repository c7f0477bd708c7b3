"""Answers and comparisons as the page shows them."""

from typing import Any

from ulam.questions.results import Answer, Comparison
from ulam.report import digits
from ulam.report.odds_text import (
    answer_rows,
    distribution_rows,
    figure,
    interval_of,
    is_score,
    subject_of,
)
from ulam.report.plots import curve
from ulam.rules.groups.phrases import capital
from ulam.web.page.words import without_powers

_RARE = 1e-4  # Below this, `1 in 5,649,000` is the headline.


def answer_page(answer: Answer, state: str, claim: object = None) -> dict[str, Any]:
    rows = {label: text for label, text in answer_rows(answer).items() if label != "Claim"}
    if "--" in rows.get("Fraction", ""):  # It is too long, and the text points to a flag.
        del rows["Fraction"]
    chance = answer.probability if answer.exact is None else answer.exact
    is_rare = chance is not None and 0 < chance < _RARE and not answer.undecided
    headline = digits.one_in(chance, answer.interval) if chance and is_rare else figure(answer)
    return {
        "state": "exact" if answer.method == "exact" else state,
        "subject": capital(subject_of(answer)),
        "figure": without_powers(headline),
        "rows": {label: without_powers(text) for label, text in rows.items()},
        "verdict": _verdict(answer, str(claim).strip()) if answer.claim else "",
        "claim": answer.claim and answer.claim["value"],
        "curve": [] if answer.probability is None else curve(answer),
        "bars": [[*map(without_powers, row[:3]), row[3]] for row in distribution_rows(answer)],
        "point": _point(answer),
        "is_score": is_score(answer),
    }


def _point(answer: Answer) -> dict[str, Any]:
    """For a plot of several answers."""
    value = answer.mean if is_score(answer) else answer.probability
    low, high = (answer.mean_interval if is_score(answer) else answer.interval) or (value, value)
    text = without_powers(figure(answer))
    return {"value": value, "low": low, "high": high, "text": text}


def _verdict(answer: Answer, claim: str) -> str:
    """The claim stands as the visitor wrote it."""
    holds = answer.claim is not None and answer.claim["verdict"] == "consistent"
    if answer.method == "exact":
        truth = without_powers(figure(answer))
        return f"The claim of {claim} is {'right' if holds else 'wrong'}: the chance is {truth}."
    said = "fits these deals" if holds else "does not fit these deals"
    return f"The claim of {claim} {said}, which put the chance at {_range(answer)}."


def _range(answer: Answer) -> str:
    return without_powers(interval_of(answer))


def comparison_page(found: Comparison, state: str) -> dict[str, Any]:
    low, high = found.interval
    if is_score(found.first):
        gap, reach = digits.measure(abs(found.difference), found.interval), digits.measure_range
    else:
        gap, reach = digits.estimate(abs(found.difference), found.interval), digits.chance_range
    verdict = "These deals show no clear difference."
    if low > 0 or high < 0:
        what = "mean" if is_score(found.first) else "chance"
        verdict = f"The change {'raises' if low > 0 else 'lowers'} the {what}."
    rows = {
        "Difference": reach(found.interval) + f", at {found.confidence:.0%} confidence",
        "Deals": f"{found.deals:,}, the same for both, with {found.undecided:,} undecided",
        "Counts": f"{found.only_first:,} do better as it is, {found.only_second:,} with the change",
    }
    return {
        "state": state,
        "subject": f"The difference in {subject_of(found.first)}",
        "figure": ("−" if found.difference < 0 else "+") + without_powers(gap),
        "rows": {label: without_powers(text) for label, text in rows.items()},
        "verdict": verdict,
        "is_score": is_score(found.first),
        "points": [_point(found.first), _point(found.second)],
    }
