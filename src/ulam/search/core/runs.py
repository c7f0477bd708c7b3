"""Many searches take only positions whose piles are runs, as sets of cards then describe them."""

from itertools import pairwise

from ulam.deals.position import Position
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules


def shows_only_runs(rules: Rules, position: Position) -> bool:
    """Is each pile's face-up part one run, and the waste's top card free?"""
    referee = referee_for(rules)
    return not position.covered and all(
        referee.builds_on(position, upper, lower)
        for name in referee.names["T"]
        for lower, upper in pairwise(position.piles[name][position.hidden.get(name, 0) :])
    )


def holds_only_runs(rules: Rules, position: Position) -> bool:
    """The same, with no card face down and no refill due."""
    is_settled = referee_for(rules).forced_move(position) is None
    return is_settled and not any(position.hidden.values()) and shows_only_runs(rules, position)
