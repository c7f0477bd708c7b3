"""Search from both ends in turns, as a game is most cramped at its start and at its finish.

Each direction first merges twins and makes real moves, which finds wins but shows no loss. If that
ends, it starts again with swaps. If only swaps win, it starts again and tells all twins apart.
"""

from collections import deque
from collections.abc import Iterator

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.sets_by_rank import face_in
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import (
    FULL,
    LOST,
    PAUSED,
    WON,
    Workspace,
    halves,
    states_in,
    winning_moves,
    workspace,
)
from ulam.search.games.capped.loop import advance
from ulam.search.games.capped.passage import chart
from ulam.search.games.capped.plan import HOME, covers, encode, pile_names

TURN = 2_000  # Expansions.
Moves = list[tuple[int, int, int]]  # Source, target and face, in the order of play.


def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    budget = Budget(limits)
    merged, exact = encode(rules, start, True), encode(rules, start, False)
    chart(merged)
    exact["to_go"] = merged["to_go"]
    spaces = halves(workspace(limits.memory, int(merged["node_words"][0])))
    ways = deque(_one_way(merged, exact, way, spaces[way], budget) for way in range(2))
    while ways and not budget.ran_out():
        way = ways.popleft()
        status, path = next(way, (FULL, []))
        if status in (WON, LOST):
            line = _line(rules, start, path) if status == WON and moves else None
            return Found(status == WON, budget.states, line)
        if status == PAUSED:
            ways.append(way)
    return Found(None, budget.states)


def _one_way(
    merged: Array, exact: Array, backward: int, space: Workspace, budget: Budget
) -> Iterator[tuple[int, Moves]]:
    """Gives the status after each turn, with the moves of a win."""
    for known, swaps, decides in (merged, 0, [WON]), (merged, 1, [LOST]), (exact, 0, [WON, LOST]):
        plans, status, counted = known.copy(), PAUSED, 0
        plans["backward"], plans["swaps"], space.progress["nodes"] = backward, swaps, 0
        while status == PAUSED:
            status = advance(plans, None, *space, TURN)
            budget.states, counted = budget.states + states_in(space) - counted, states_in(space)
            is_final = status in (*decides, FULL)
            yield status if is_final else PAUSED, _moves(space, backward) if status == WON else []


def _moves(space: Workspace, backward: int) -> Moves:
    moves = [(move & 255, move >> 8 & 255, move >> 16) for move in winning_moves(space).tolist()]
    return [(target, source, face) for source, target, face in moves[::-1]] if backward else moves


def _line(rules: Rules, start: Position, moves: Moves) -> Line:
    line, names = Line(rules, start, is_draft=True), pile_names(start)
    floors = sorted((face_in(rules, start, start.piles[name][0]), name) for name in names)

    def send_floors(suit: int, below: int) -> None:
        for face, name in floors:
            if face & 3 == suit and face < below and line.position.piles[name]:
                line.move(name, "F")

    for source, target, face in moves:
        if target == HOME:
            send_floors(face & 3, face)
        line.move(names[source], "F" if target == HOME else names[target])
    for suit in range(rules.deck.suits):
        send_floors(suit, 64)
    return line


CAPPED = Stage("capped", covers, afresh(search))
