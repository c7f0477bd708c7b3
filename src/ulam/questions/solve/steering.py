"""Choose hints that lead to the win, though each is asked afresh.

The first move of a solution won't do: the next position's solution may undo it. So a hint is
worked out from the solutions of the positions ahead too, as far as the next *stage*: a change that
no move can undo. There are only so many stages, so it is enough that hints leave each.

For a reach r, let R(P) be the positions found from P by taking up to r moves of a position's
solution, over and over, within the stage. Take the least r, of 1, 2, 4 and so on, at which every
position of R(P) gets out of the stage in this way. The hint starts a shortest way out along those
moves. The next position Q is in R(P), so R(Q) lies within R(P) and Q needs no greater reach. If its
reach and its set are the same, then so are the moves, and the way out is shorter. Thus each hint
lowers (reach, size of the set, way out), and none comes round again.

This holds for any search that gives the same line for the same position.
"""

from collections import deque
from collections.abc import Callable, Hashable
from itertools import pairwise
from typing import Any

from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.groups.family import Groups
from ulam.rules.groups.table import PileTable
from ulam.rules.shape import table_of
from ulam.rules.table import HOME_KINDS, Gives, Kind, Takes

Solve = Callable[[Position], list[Move] | None]  # None if the search gave up.
Path = list[tuple[Move, Hashable]]  # Each move, and the key of the position after it.
OUT = None  # In place of a key: the next stage, or the win.


def leading_move(referee: Referee, start: Position, line: list[Move], solve: Solve) -> Move:
    """`line` is what `solve` gives for the start. If a search gives up, its first move must do."""
    stage, root = stage_of(referee, start), _key(referee, start)
    positions = {root: start}

    def path_of(position: Position, moves: list[Move]) -> Path:
        path = Path()
        for move in moves:
            position = position.copy()
            referee.apply(position, move)
            if referee.is_won(position) or stage_of(referee, position) != stage:
                return [*path, (move, OUT)]
            path.append((move, _key(referee, position)))
            positions.setdefault(path[-1][1], position)
        raise AssertionError("a solution ends in a win")

    def path_from(key: Hashable) -> Path | None:
        moves = line if key == root else solve(positions[key])
        return None if moves is None else path_of(positions[key], moves)

    return way_out(root, path_from) or line[0]


def way_out(root: Hashable, path_from: Callable[[Any], Path | None]) -> Move | None:
    """Each key's path ends OUT. None if some key that is asked about has no path."""
    paths: dict[Hashable, Path | None] = {}
    reach = 1
    while True:
        found, waiting = dict[Hashable, Path](), [root]
        while waiting:
            if (key := waiting.pop()) is OUT or key in found:
                continue
            if key not in paths:
                paths[key] = path_from(key)
            if (path := paths[key]) is None:
                return None
            found[key] = path[:reach]
            waiting += [after for _, after in found[key]]
        leaps = [(key, after) for key, path in found.items() for _, after in path]
        if len(_ways_out(leaps)) > len(found):
            return _first_step_out(root, found)
        reach *= 2


def _ways_out(links: list[tuple[Hashable, Hashable]]) -> dict[Hashable, int]:
    """How many links lead from each position out of the stage, if any do."""
    sources: dict[Hashable, list[Hashable]] = {}
    for key, after in links:
        sources.setdefault(after, []).append(key)
    distance: dict[Hashable, int] = {OUT: 0}
    waiting = deque(distance)
    while waiting:
        after = waiting.popleft()
        for key in sources.get(after, ()):
            if key not in distance:
                distance[key] = distance[after] + 1
                waiting.append(key)
    return distance


def _first_step_out(root: Hashable, paths: dict[Hashable, Path]) -> Move:
    steps = [
        (key, move, after)
        for first, path in paths.items()
        for (_, key), (move, after) in pairwise([(path[0][0], first), *path])
    ]
    distance = _ways_out([(key, after) for key, _, after in steps])
    return next(m for key, m, after in steps if key == root and distance[after] < distance[root])


def stage_of(referee: Referee, position: Position) -> tuple[int, ...]:
    """Counts of which no move changes one for the worse, unless an earlier one gets better."""
    rules, piles, table = referee.rules, position.piles, referee.table
    if isinstance(rules.layout, Groups):
        return _stage_in_groups(table_of(rules), position)
    is_endless = rules.stock.passes == "unlimited"
    stock, waste = (len(piles.get(kind, ())) for kind in (Kind.STOCK, Kind.WASTE))
    reserve = [name for name in referee.names[Kind.RESERVE] if table[name].takes == Takes.NOTHING]
    for_good = [name for name, pile in table.items() if pile.gives == Gives.NOTHING]
    # A card comes to lie on one that it doesn't fit only by a deal, or by a redeal.
    is_redealt = is_endless and rules.stock.to != "waste"
    misfits = [
        not referee.builds_on(position, upper, lower)
        for pile in ([] if is_redealt else position.of_kind(Kind.TABLEAU))
        for lower, upper in pairwise(pile)
    ]
    return (
        0 if is_endless else -position.passes,
        stock + waste,
        0 if is_endless else stock,
        sum(position.hidden.values()),
        sum(len(piles[name]) for name in reserve),
        -sum(len(piles[name]) for name in for_good),
        sum(misfits),
    )


def _key(referee: Referee, position: Position) -> Hashable:
    """What a deal file keeps of a position, less what makes no difference to play."""
    piles, table = position.piles, referee.table
    return (
        tuple(tuple(pile) for name, pile in piles.items() if table[name].kind not in HOME_KINDS),
        tuple(sorted(map(tuple, position.of_kind(Kind.FOUNDATION)))),
        position.covered,
        position.dealing,
    )


def _stage_in_groups(table: PileTable, position: Position) -> tuple[int, ...]:
    """Only a tap or a redeal adds to a pile that takes no cards, or turns cards down."""
    stock, piles = table.stock, position.piles
    closed = {name for name, pile in table.piles.items() if not (pile.takes_cards or pile.refill)}
    for_good = {name for name, pile in table.piles.items() if pile.giving.cards == "none"}
    taps = -position.passes, len(piles.get(Kind.STOCK, ()))
    hidden = sum(position.hidden.values())
    if stock and stock.passes is None:
        taps = -min(position.passes, table.counted_passes), 0
        is_turned_over = stock.turns_the_waste_over and table.dealt_to <= closed
        closed = closed | {Kind.STOCK} if is_turned_over else closed - table.dealt_to
        hidden *= stock.turns_the_waste_over
    kept = sum(len(piles[name]) for name in for_good - table.dealt_from)
    return *taps, hidden, sum(len(piles[name]) for name in closed), -kept
