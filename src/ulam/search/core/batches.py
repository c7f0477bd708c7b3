"""A stage's first turn at many deals, with no Python between them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ulam.jit import Array, Record, inline, kernel
from ulam.jit.addresses import address_of, call_at
from ulam.search.core.limits import Limits
from ulam.search.core.stages import Decide
from ulam.search.core.workspace import FIRST_SLICE, LOST, PAUSED, ROOT, WON, run_slices, workspace

MOST_DEALS = 4096  # In one call of the kernel.
MOST_NODES = 50_000  # Some tens of milliseconds, after which Ctrl-C is heard.
STATUS = {True: WON, False: LOST, None: PAUSED}


def batched(
    advance: Callable[..., int], load: Callable[[Array, Any, Array, Array, Array], None]
) -> Callable[[Array, Any, Array], Decide]:
    """For a kernel of best_first.py. The result takes the plans and context of any one deal.

    `load(plans, context, same, cards, root)` makes them those of another deal, and writes its
    root. `same` is the result's third argument: an array of whatever all the deals share.
    """
    address = None

    @kernel
    def decide_deals(
        advance_at: Any, arguments: Any, same: Array, rows: Array, found: Array
    ) -> int:
        """How many deals it tried. It stops after one that is still open."""
        plans, context, _, progresses, _, _, words, _ = arguments
        nodes = 0
        for deal in range(len(found)):
            load(plans, context, same, rows[deal], words[ROOT])
            progresses[0].nodes = 0
            found[deal] = status = call_at(advance_at, arguments)
            nodes += progresses[0].nodes
            if nodes > MOST_NODES or (status != WON and status != LOST):
                return deal + 1
        return len(found)

    def decide(plans: Array, context: Any, same: Array, rows: Array, limits: Limits) -> Array:
        nonlocal address
        space = workspace(limits.memory, int(plans[0]["node_words"]))
        arguments = plans, context, *space, FIRST_SLICE
        address = address or address_of(advance, arguments)
        found = np.empty(min(len(rows), MOST_DEALS), np.int8)
        found = found[: decide_deals(address, arguments, same, rows, found)]
        if found[-1] == PAUSED:
            found[-1] = STATUS[run_slices(partial(advance, *arguments[:-1]), space, limits)]
        return found

    return lambda plans, context, same: partial(decide, plans, context, same)


@inline
def load_faces(plan: Record, cards: Array) -> None:
    """For a plan with the face of each numbered card: 4 * (rank - 1) + suit."""
    for i in range(len(cards)):
        plan.face[i] = 4 * ((cards[i] >> 8) - 1) + (cards[i] & 3)
