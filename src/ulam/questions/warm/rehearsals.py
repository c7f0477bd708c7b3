"""Small pieces of a game's work, done only so that their kernels are compiled and cached.

They share few kernels, so processes can do them side by side.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.engines.batch import run_batch
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.jit import compile_for
from ulam.players.episode import Episode
from ulam.players.expert import Expert
from ulam.players.fair.roster import expert_encoding, general_encoding
from ulam.players.memo import NO_MEMO
from ulam.players.planner import Tree
from ulam.players.routes import ROUTE, route_kernels
from ulam.players.simple import play
from ulam.questions.warm.helpers import EVERY_REHEARSAL, Job
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.search.core.limits import Limits
from ulam.search.core.stages import Stage, run_stages
from ulam.search.games.freecell import engine as freecell
from ulam.search.games.klondike import plan as klondike
from ulam.search.games.klondike import unfold
from ulam.search.games.klondike.spelling import moves_for
from ulam.search.lines import replay
from ulam.search.lines.packed import pack
from ulam.search.lines.shorten import shorten
from ulam.search.roster import search_for
from ulam.simulate.tally import SMALL, tally

BRIEF = Limits(seconds=0.5, memory=1 << 27, states=20_000)
MOST_DEALS = 8  # That a stage tries, as only a win reaches the kernels that write it out.


def _start(rules: Rules, number: int = 1) -> Position:
    return deal(rules, Dealer(), number)


def _stages(rules: Rules) -> tuple[Stage, ...]:
    return search_for(rules, _start(rules))


def _run(stage: Stage, rules: Rules) -> None:
    for number in range(1, MOST_DEALS + 1):
        start = _start(rules, number)
        if stage.covers(rules, start):
            won = run_stages((stage,), rules, start, BRIEF, True).won
            if won or True not in stage.proves:
                return


def first_stage(rules: Rules) -> None:
    _run(_stages(rules)[0], rules)


def later_stages(rules: Rules) -> None:
    for stage in _stages(rules)[1:]:
        _run(stage, rules)


def lines(rules: Rules) -> None:
    """What a solution passes through once it is found."""
    start = _start(rules)
    if klondike.covers(rules, start):
        plans, root = klondike.encode(rules, start, klondike.Pruning())
        compile_for(unfold.trace, plans, root, np.zeros((0, 2), np.int64), np.zeros(0, np.int64))
        moves_for(rules, start, [])
    shorten([])


def replays(rules: Rules) -> None:
    """The referee has a process's first solutions, so only many need these kernels."""
    start = _start(rules)
    if replay.can_replay(rules):
        replay.wins(rules, start, pack(start.shape, []))
    if freecell.FREECELL.covers(rules, start):
        next(freecell.quick_wins(rules, start, freecell.cards_of(start), BRIEF))


def odds(rules: Rules) -> None:
    run_batch(Question(rules, memory=BRIEF.memory).check(), 1, 1, Effort(BRIEF.seconds))
    tally(np.zeros(SMALL + 1, np.int16 if is_captive(rules) else np.int8))


def simple_players(rules: Rules) -> None:
    play(rules, _start(rules), [0], 0, 1)


def rollouts(rules: Rules) -> None:
    """The expert is made last, as that takes a kernel that another process may be compiling."""
    encoding = expert_encoding(rules, _start(rules))
    episode = Episode.at(encoding, rules, _start(rules))
    arrays = episode, episode, Tree.of_size(2, 2), encoding.probes(), np.zeros(1, ROUTE)
    compile_for(route_kernels(encoding).roll_out_routes, *arrays, NO_MEMO, 1, 1, True)
    _expert(rules)


def _expert(rules: Rules) -> Expert:
    return Expert(rules, _start(rules), 1, False, 0, 1)


def routes(rules: Rules) -> None:
    _expert(rules).routes()


def following(rules: Rules) -> None:
    """Writing out a line comes first, since advice needs that last."""
    expert = _expert(rules)
    expert.episode.played(expert.encoding, rules, expert.start, expert.status).line()
    next(expert.lines_of(np.zeros(1, ROUTE)))


def jobs_for(games: Iterable[Rules]) -> list[Job]:
    """Enough to compile the kernels of all the games."""
    jobs: dict[Hashable, Job] = {}
    for rules in games:
        for name, kind in _kinds_of_kernels(rules).items():
            jobs.setdefault((name, kind), (rules, name))
    return [*jobs.values()]


def _kinds_of_kernels(rules: Rules) -> dict[str, Hashable]:
    """By rehearsal, what another game has in common with this one if they need the same."""
    if is_captive(rules):
        return {"odds": None}
    search = *(stage.name for stage in _stages(rules)), type(rules.layout), replay.can_replay(rules)
    expert = id(expert_encoding(rules, _start(rules)))
    return {
        **dict.fromkeys(EVERY_REHEARSAL, search),
        **dict.fromkeys(("rollouts", "routes", "following"), expert),
        "simple_players": id(general_encoding(rules)),
    }
