"""The engines, the most special first. Each imports its kernels on use."""

from ulam.engines.goals import Goals
from ulam.engines.kernels import CaptivePasses, StuckOpenings
from ulam.engines.own_code import Functions, InSteps, LongShots
from ulam.engines.own_players import OwnPlayers
from ulam.engines.played import BestPlayers, Players, Searches
from ulam.engines.protocol import Engine
from ulam.engines.question import Question
from ulam.engines.refereed import CaptivePlay, FirstMoves
from ulam.errors import UlamError

ENGINES: tuple[Engine, ...] = (
    LongShots(),
    InSteps(),
    Functions(),
    StuckOpenings(),
    FirstMoves(),
    CaptivePasses(),
    CaptivePlay(),
    OwnPlayers(),
    BestPlayers(),
    Players(),
    Searches(),
    Goals(),
)


def engine_for(question: Question) -> Engine:
    for engine in ENGINES:
        if engine.covers(question):
            return engine
    raise UlamError(f"no engine covers the question {question.of} for {question.game.name}")
