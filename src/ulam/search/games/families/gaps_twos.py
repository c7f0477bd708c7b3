"""Put off the choice of which two starts which row, where any may and there is no redeal.

While a row starts with a gap, the twos on the starts can change places freely. The move that fills
the last such gap can thus follow any arrangement of them. Which one matters only when a three goes
behind a two. So those rows are loose: a node stands for every arrangement of their twos, and a row
stops being loose when its three comes. A new gap on a start makes them all loose again.

A node holds one of its arrangements: each two before its own three if it can be, the rest in order.
"""

from collections.abc import Iterator

from ulam.jit import Array, Record, as_bytes, inner, lowest_bit
from ulam.search.core.model import ALONE
from ulam.search.games.families.gaps_board import GAP, THREE, TWO, at


@inner
def pool_twos(plan: Record, node: Array, filled: int) -> None:
    """Bring the loose rows up to date, after a move to this place."""
    places, movable, has_gap, pooled = as_bytes(node), 0, False, 0
    for row in range(plan.rows):
        first = at(node, row * plan.width)
        movable, has_gap = movable | (first & 15 <= TWO) << row, has_gap or first == GAP
    loose = unmatched = movable if has_gap else at(node, plan.places + 1)
    for row in range(plan.rows):
        pooled |= (loose >> row & 1) << at(node, row * plan.width) & ~(1 << GAP)
    for row in range(plan.rows):
        start = row * plan.width
        two = at(node, start + 1) - 1
        if loose >> row & 1 and two > 0 and pooled >> two & 1:
            places[start], pooled, unmatched = two, pooled ^ 1 << two, unmatched ^ 1 << row
            loose ^= (filled == start + 1 and not has_gap) << row
    for row in range(plan.rows):
        if unmatched >> row & 1:
            places[row * plan.width] = lowest_bit(pooled) if pooled else GAP
            pooled &= pooled - 1
    places[plan.places + 1] = loose if has_gap or loose & loose - 1 else 0


def with_twos_placed(plans: Array, root: Array, path: list[int]) -> list[int]:
    """A winning path, with the moves between starts that it leaves out."""
    if not plans["pools"]:
        return path
    board, width = [*root.tobytes()[: plans["places"][0]]], int(plans["width"][0])
    steps = _steps(board, width, [(move & 255, move >> 8 & 255) for move in path])
    moves = []
    for source, gap in steps:
        board[gap], board[source] = board[source], GAP
        moves.append(source | gap << 8 | ALONE << 16)
    return moves


def _steps(board: list[int], width: int, path: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The caller makes each step on the board."""

    def open_starts() -> list[int]:
        return [start for start in range(0, len(board), width) if board[start] == GAP]

    def bring(two: int, start: int) -> Iterator[tuple[int, int]]:
        if board[start] != two:
            if board[start] != GAP:
                yield start, open_starts()[0]
            yield board.index(two), start

    for done, (source, gap) in enumerate(path, 1):
        card = board[source]
        if card & 15 > TWO:
            if card & 15 == THREE and gap % width == 1:
                yield from bring(card - 1, gap - 1)
            yield source, gap
        elif source % width:
            is_last = len(open_starts()) == 1
            needed = _starts_needed(board, width, source, path[done:]) if is_last else {}
            for two in needed.keys() - {card}:
                yield from bring(two, needed[two])
            yield from bring(card, needed.get(card, open_starts()[0]))


def _starts_needed(
    board: list[int], width: int, emptied: int, path: list[tuple[int, int]]
) -> dict[int, int]:
    """By two: where it must lie until a start opens again, or the game is won."""
    board, needed = board.copy(), {}
    board[emptied] = GAP
    for source, gap in path:
        board[gap], board[source] = board[source], GAP
        if board[gap] & 15 == THREE and gap % width == 1:
            needed[board[gap] - 1] = gap - 1
        if source % width == 0:
            return needed
    starts = range(0, len(board), width)
    return {board[start + 1] - 1: start for start in starts if board[start + 1] & 15 == THREE}
