"""Deals proved winnable, each with a solution and a grade."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from ulam import inputs
from ulam.deals.json_format import write_json
from ulam.deals.layout import deal
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.questions.dealing import dealer_for
from ulam.questions.play_results import BankDeal
from ulam.questions.solver import Solver
from ulam.questions.solving import rules_of
from ulam.rules.catalogue import Changes, GameLike
from ulam.rules.shape import is_captive
from ulam.running.pools import Threads, in_order

# The least share of the simple players' games that a deal of each grade lets them win.
GRADES = {"easy": 0.4, "medium": 0.1, "hard": 0.01, "expert": 0.0}
MAX_COUNT = 10**7
DEAL_STATES = 500_000  # A deal that needs more is passed over. Time would differ by machine.
MAX_GAP = 100_000  # So many deals in a row without a find end the search.
_MEMORY = 5 * 10**8


def bank(
    game: GameLike,
    count: Number,
    *,
    set: Changes = None,
    seed: Number = 0,
    grade: str | Iterable[str] | None = None,
    workers: int | None = None,
) -> Iterator[BankDeal]:
    """The first `count` deals of a seed that are proved winnable, only of some grades if asked.

    The grades are easy, medium, hard and expert, by how often simple players win the deal.
    """
    rules, dealer = rules_of(game, set), dealer_for(seed, "perfect", None)
    wanted, threads = inputs.whole("count", count, 1, MAX_COUNT), inputs.worker_count(workers)
    names = grade.split(",") if isinstance(grade, str) else grade or GRADES
    grades = [inputs.choice("grade", name, GRADES) for name in names]
    solver = Solver(rules, 10**8, _MEMORY)
    if is_captive(rules) and "easy" not in grades:
        raise UlamError(f"{rules.name} has no choices, so each deal that can be won is easy")

    def examine(number: int, pool: Threads) -> BankDeal | None:
        from ulam.players.built_in import simple_players_wins

        start = deal(rules, dealer, number)
        wins = 1.0 if is_captive(rules) else simple_players_wins(rules, start, dealer.seed, number)
        earned = next(name for name, least in GRADES.items() if wins >= least)
        if earned not in grades:
            return None
        limits = replace(solver.limits, states=DEAL_STATES, stop=pool.stop)
        if (moves := solver.solve(start, limits).moves) is None:
            return None
        return BankDeal(
            game=rules.name,
            seed=dealer.seed,
            number=number,
            grade=earned,
            player_wins=wins,
            deal=write_json(rules, start),
            moves=moves,
            rules=rules.to_dict(),
        )

    def found() -> Iterator[BankDeal]:
        with closing(Threads(threads)) as pool:
            gap = 0
            for each in in_order(pool, examine, ((n, pool) for n in itertools.count(1))):
                gap = 0 if each else gap + 1
                if each:
                    yield each
                elif gap == MAX_GAP:
                    raise UlamError(
                        f"none of {MAX_GAP:,} deals in a row was winnable with such a grade"
                    )

    return itertools.islice(found(), wanted)
