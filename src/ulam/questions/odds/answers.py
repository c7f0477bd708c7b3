"""Answers, from exact results or from tallies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ulam.engines.outcomes import Kind
from ulam.engines.question import Question, is_hit
from ulam.engines.tally import WHOLE, Group, Tally, in_order
from ulam.errors import UlamError
from ulam.functions.one_way import has_one_way
from ulam.players.roster import player_name
from ulam.questions.odds.enumeration import Exact
from ulam.questions.results import Answer
from ulam.rules.function import Function, GameFunction
from ulam.stats import intervals
from ulam.stats.intervals import Interval, Sample

# For a group and a side, scores that are known to be possible even if no deal had them.
Possible = Callable[[Group, int], Sequence[float]]
MOST_SCATTER = 1 / 3  # The standard deviation of a long shot's repeats, as a share of their mean.


def nothing_more(group: Group, side: int) -> Sequence[float]:
    return ()


def blank_for(question: Question, **more: Any) -> Answer:
    """What was asked, with nothing counted yet."""
    own = {"function": question.asked, "given": question.given, "by": question.by}
    asked = Answer(
        game=question.game.name,
        title=getattr(question.game, "title", ""),
        rules=question.game.to_dict(),
        question=question.of,
        method="",
        shuffle=question.dealer.name,
        player=None if question.player is None else player_name(question.player),
        effort=question.effort,
        seed=question.dealer.seed,
        pass_limit=question.pass_limit,
        has_choices=question.has_choices,
        has_one_way=question.rare and has_one_way(question.asked or _function_of(question)),
    )
    names: dict[str, Any] = {key: function and function.__name__ for key, function in own.items()}
    return replace(asked, **names | more)


def with_all_known(blank: Answer) -> Answer:
    return replace(blank, player=None, effort=None, claimed=None, has_choices=True)


def _function_of(question: Question) -> Function:
    assert isinstance(question.game, GameFunction)
    return question.game.function


def refuse_a_claim_about_no_chance(blank: Answer) -> None:
    if blank.claimed and blank.kind != "chance":
        raise UlamError(f"a claim is about a chance, but this game gives a {blank.kind}")


def exact_answer(blank: Answer, found: Exact) -> Answer:
    shares = found.distribution or {}
    kind: Kind = "label" if any(isinstance(value, str) for value in shares) else "score"
    answer = replace(
        blank,
        method="exact",
        kind=kind if found.chance is None else "chance",
        how=found.how,
        seed=None,
        share=float(found.share),
        player=found.player or blank.player,
        strategy=found.map,
        all_known=found.all_known and exact_answer(with_all_known(blank), found.all_known),
    )
    refuse_a_claim_about_no_chance(answer)
    if groups := found.groups:
        part = replace(blank, claimed=None, by=None, command=None)
        answer = replace(
            answer, groups={g: exact_answer(part, groups[g]) for g in in_order(groups)}
        )
    if shares and (found.chance is None or blank.question == "passes"):
        exactly = {value: shares[value] for value in in_order(shares)}
        answer = replace(answer, distribution=_floats(exactly), exact_distribution=exactly)
        if kind == "score":
            mean = sum((Fraction(value) * share for value, share in shares.items()), Fraction(0))
            is_whole = all(value == int(value) or isinstance(value, Fraction) for value in shares)
            answer = replace(answer, mean=float(mean), exact=mean if is_whole else None)
    if found.chance is None:
        return answer
    return with_verdict(replace(answer, probability=float(found.chance), exact=found.chance), 0)


def with_verdict(answer: Answer, error: float) -> Answer:
    """On its claim, if it has one, from its exact chance or its counts."""
    if not (claim := answer.claimed):
        return answer
    if answer.exact is not None:
        holds = claim.low <= answer.exact <= claim.high
        return replace(answer, claim=_verdict(claim.value, holds, None))
    counts = answer.hits or 0, answer.undecided or 0, answer.deals or 0
    p_value = intervals.p_value(*counts, (float(claim.low), float(claim.high)))
    return replace(answer, claim=_verdict(claim.value, p_value >= error, p_value))


def _floats(shares: Mapping[Any, Any], whole: int = 1) -> dict[Any, float]:
    return {
        float(value) if isinstance(value, Fraction) else value: float(shares[value] / whole)
        for value in in_order(shares)
    }


def _verdict(value: Fraction, holds: bool, p_value: float | None) -> dict[str, Any]:
    verdict = "consistent" if holds else "rejected"
    return {"value": float(value), "verdict": verdict, "p_value": p_value}


def estimated(
    blank: Answer, tally: Tally, error: float, possible: Possible = nothing_more
) -> Answer:
    part = replace(blank, claimed=None, by=None, command=None, fairness=None)
    groups = {g: part_of(part, tally, error, possible, g) for g in tally.groups}
    return replace(part_of(blank, tally, error, possible), groups=groups or None)


def part_of(
    blank: Answer,
    tally: Tally,
    error: float,
    possible: Possible,
    group: Group = None,
    side: int = WHOLE,
) -> Answer:
    sample = tally.sample(group, side)
    deals, undecided, counts = sample.deals, len(sample.doubts), sample.counts.by_value
    answer = replace(
        blank, deals=deals, dealt=tally.dealt, undecided=undecided, share=deals / tally.dealt
    )
    if blank.limits and tally.undecided:
        shortest = min(doubt.seconds for doubt in tally.undecided.values())
        answer = replace(answer, limits=blank.limits | {"shortest_try": shortest})
    if blank.method == "rare":
        return _long_shot(answer, sample, error)
    if blank.kind == "label":
        ends = {v: intervals.proportion(counts[v], 0, deals, error) for v in in_order(counts)}
        return replace(answer, distribution=_floats(counts, deals), intervals=ends)
    if blank.kind == "score" or (blank.question == "passes" and blank.pass_limit):
        answer = replace(
            answer,
            distribution=_floats(counts, deals),
            mean=sample.mean,
            mean_interval=intervals.mean_interval(sample, error, possible(group, side)),
        )
    if blank.kind == "score":
        return answer
    hits = hits_in(blank, counts)
    interval = intervals.proportion(hits, undecided, deals, error)
    answer = replace(answer, probability=(hits + undecided / 2) / deals, interval=interval)
    return with_verdict(replace(answer, hits=hits), error)


def _long_shot(answer: Answer, repeats: Sample, error: float) -> Answer:
    """Wins that were missed only lower an estimate, so the lower end always holds."""
    low, high = intervals.mean_interval(repeats, error)
    is_bounded = answer.has_one_way and _agree(repeats)
    low, high, claim = max(0.0, low), min(1.0, high) if is_bounded else 1.0, answer.claimed
    verdict = claim and _verdict(claim.value, claim.low <= high and low <= claim.high, None)
    return replace(answer, probability=repeats.mean, interval=(low, high), claim=verdict)


def _agree(repeats: Sample) -> bool:
    """Repeats that scatter rest on a few lucky games, and luckier ones may not have come up."""
    counts, mean = repeats.counts.by_value, repeats.mean
    if min(counts) <= 0:
        return False
    squares = sum(n * (value / mean - 1) ** 2 for value, n in counts.items())
    return squares < MOST_SCATTER**2 * (repeats.deals - 1)


def hits_in(blank: Answer, counts: Mapping[int, int]) -> int:
    return sum(deals for value, deals in counts.items() if is_hit(value, blank.pass_limit))


def widest_interval(answer: Answer) -> Interval:
    """The one that a precision is about. For a long shot, it is a share of the estimate."""
    if answer.method == "rare" and answer.interval:
        if not (answer.interval[0] and answer.probability):
            return 0, 1e9
        low, high = (end / answer.probability for end in answer.interval)
        return low, 2 - low if answer.has_no_upper_end else high
    if answer.intervals:
        return max(answer.intervals.values(), key=lambda ends: ends[1] - ends[0])
    return answer.interval or answer.mean_interval or (0, 0)
