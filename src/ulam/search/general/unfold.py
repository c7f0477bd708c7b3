"""From the search's compact moves to every real move."""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.general.plan import FOUNDATION, HOLE, MAX_STEPS, STOCK, WASTE, slot_names
from ulam.search.general.play import play, settle


def unfold(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
    steps = np.empty((len(path) * rules.tableau.piles + len(path) + 2 * MAX_STEPS, 4), np.int32)
    count = _trace(plans, root.copy(), path.astype(np.int64), steps)
    line, names, faces = Line(rules, start), slot_names(rules), plans["face"][0].tolist()
    for card, source, target, detail in steps[:count].tolist():
        goal = names[target] if target < FOUNDATION else "H" if target == HOLE else "F"
        if source < FOUNDATION:
            line.move(names[source], goal, detail)
        elif source == WASTE:
            if plans["stock_at_hand"][0]:
                line.turn_to(detail)
            line.move("W", goal)
        elif source != STOCK:
            rank = ((faces[card] >> 2) + start.base - 1) % rules.deck.ranks + 1
            line.move(line.foundation_with(rank << 8 | faces[card] & 3), goal)
        elif target == WASTE:
            line.turn()
        else:
            line.move("S", goal)
    return line


@kernel
def _trace(plans: Array, node: Array, path: Array, steps: Array) -> int:
    """Play the path again with the log switched on."""
    plan, count = plans[0], 0
    for i in range(-1, len(path)):
        plan.logged = 0
        if i < 0:
            settle(plan, node)
        else:
            play(plan, node, path[i])
        for step in range(plan.logged):
            for field in range(4):
                steps[count, field] = plan.log[step, field]
            count += 1
    plan.logged = -1
    return count
