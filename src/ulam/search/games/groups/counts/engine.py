"""The two stages of the game by counts. They share one workspace."""

from collections.abc import Iterator
from functools import partial

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found
from ulam.search.core.stages import WIN, Share, Stage
from ulam.search.core.workspace import winning_moves
from ulam.search.games.groups.counts import complete
from ulam.search.games.groups.counts.form import form_at
from ulam.search.games.groups.counts.plan import encode
from ulam.search.games.groups.counts.runs import CountsBeam
from ulam.search.games.groups.counts.unfold import unfold
from ulam.search.games.groups.engine import GROUPS
from ulam.search.games.groups.turns import in_slices, look_for_wins


def covers(rules: Rules, start: Position) -> bool:
    return form_at(rules, start) is not None


def _prove(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    """Where ranks wrap, a win by counts shows nothing, and the real game takes over."""
    form = form_at(rules, start)
    assert form
    game = encode(rules, start, form)
    found, space = yield from in_slices(complete.advance, game.plans, game.root, budget)
    if found.won and form.wraps:
        del space  # Nodes of another size get a new workspace, and both would pass the limit.
        yield Found(None, found.states)
        yield from GROUPS.run(rules, start, budget, moves)
        return
    if found.won and moves:
        found.line = unfold(rules, start, form, game, winning_moves(space).tolist())
    yield found


COUNTS = Stage("counts", covers, _prove, share=Share(3_000, growth=2))
COUNTS_BEAM = Stage(
    "counts-beam", covers, partial(look_for_wins, CountsBeam), WIN, Share(3_000, growth=2)
)
