"""The best move for a player who can't see the face-down cards."""

import math
import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ulam import inputs
from ulam.deals.arrangements import arrangements_of
from ulam.deals.position import Position
from ulam.deals.suits import move_data
from ulam.deals.unknown import turned_up, unknown_places
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.players.view import as_seen, knows_all
from ulam.questions.play_results import MoveData
from ulam.questions.results import Result, unlisted
from ulam.questions.solve.solver import Solver
from ulam.questions.solve.solving import DealLike, find_position, rules_of
from ulam.referee.moves import Move
from ulam.referee.notation import PILE_WORDS
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Changes, GameLike
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.stats.intervals import proportion
from ulam.version import __version__

if TYPE_CHECKING:
    from ulam.players.adviser import Weighed

SECONDS, SAMPLES = 0.5, 400  # By default, whichever comes first.
MAX_SAMPLES = 1_000_000
OPEN_SECONDS = 20  # For the search, where nothing is hidden and only `samples` is given.
CONFIDENCE = 0.95
_BY_VERDICT = {"winnable": (1.0, 1.0), "undecided": (0.0, 1.0), "unwinnable": (0.0, 0.0)}


@dataclass(frozen=True, kw_only=True)
class Advice(Result):
    best: MoveData | None  # None if the game is won, or no move gains anything.
    options: tuple[dict[str, Any], ...] = ()  # Each legal `move`, best first.
    samples: int = 0
    seconds: float = 0.0
    route: tuple[MoveData, ...] = ()  # `best`, and the moves after it until a card turns up.
    too_close: bool = False  # The samples can't tell the best from the next best.
    method: str = "simulate"  # Or `exact`, or `solve` where nothing is hidden.
    unknown: int = 0  # The cards in play that the advice didn't see.
    won: bool = False
    confidence: float = CONFIDENCE
    seed: int = 0
    version: str = field(default=__version__, repr=False)
    moves: tuple[Move, ...] = unlisted(default=())  # The route, as the referee writes it.


def advise(
    game: GameLike,
    deal: DealLike | None = None,
    *,
    set: Changes = None,
    number: Number | None = None,
    numbering: str | None = None,
    seconds: Number | None = None,
    samples: Number | None = None,
    seed: Number = 0,
) -> Advice:
    """The best move without peeking, and each legal move's chance of a win.

    `deal` is as for `solve`, and may have `??` for unknown cards. Face-down cards count as unknown
    even if it names them. With `samples` alone, the same `seed` gives the same advice.
    """
    rules = rules_of(game, set)
    start = find_position(rules, deal, number, 0 if numbering else seed, numbering)
    return Counsel(rules, seconds, samples, seed).advise(start)


class Counsel:
    """Advice for the positions of one game. `stop` cuts a call short."""

    def __init__(
        self,
        rules: Rules,
        seconds: Number | None = None,
        samples: Number | None = None,
        seed: Number = 0,
        stop: threading.Event | None = None,
    ) -> None:
        if is_captive(rules):
            raise UlamError(f"{rules.name} has no choices to advise on. Try: ulam odds --from")
        if seconds is None and samples is None:
            seconds, samples = SECONDS, SAMPLES
        self.rules, self.referee, self.stop = rules, referee_for(rules), stop or threading.Event()
        self.seconds = math.inf if seconds is None else inputs.seconds("seconds", seconds)
        self.samples = MAX_SAMPLES
        if samples is not None:
            self.samples = inputs.whole("samples", samples, 1, MAX_SAMPLES)
        self.seed = inputs.whole("seed", seed, 0, inputs.MAX_SEED)

    def advise(self, position: Position, kept: tuple[Move, ...] = ()) -> Advice:
        """`kept` is the rest of the last advice's route, if its first move was made."""
        seen = as_seen(position)
        require_named(seen)
        unknown, won = len(unknown_places(seen)), self.referee.is_won(seen)
        if won or not self.referee.legal_moves(seen):
            return Advice(best=None, method="exact", unknown=unknown, won=won, seed=self.seed)
        if not unknown and knows_all(self.rules, seen):
            return self._solved(seen)
        from ulam.players.adviser import Adviser

        adviser = Adviser(self.rules, seen, self.seed)
        found = adviser.weigh(self.samples, self.seconds, self.stop.is_set, kept)
        best, *others = found.options
        route = () if found.is_stuck else best.route
        rival = next((each for each in others if each.ends is not best.ends), None)
        is_clear = not rival or found.is_exact or best.surely_beats(rival, 1 - CONFIDENCE)
        return Advice(
            best=move_data(seen, route[0]) if route else None,
            options=_listed(seen, found.options, found.is_exact),
            samples=len(best.ends),
            seconds=round(found.seconds, 6),
            route=tuple(move_data(seen, move) for move in route),
            too_close=bool(route) and not is_clear,
            method="exact" if found.is_exact else "simulate",
            unknown=unknown,
            seed=self.seed,
            moves=route,
        )

    def _solved(self, seen: Position) -> Advice:
        """Where the search finds no win, the expert's route may still bring cards home."""
        from ulam.players.adviser import Adviser

        seconds = OPEN_SECONDS if math.isinf(self.seconds) else self.seconds
        whole = arrangements_of(self.rules, seen, self.seed)(1)  # Discards may be unknown.
        hint = Solver(self.rules, seconds, None, stop=self.stop).hint(whole)
        by_data = {repr(move_data(seen, move)): move for move in self.referee.legal_moves(seen)}
        route: tuple[Move, ...] = (by_data[repr(hint.best)],) if hint.best else ()
        route = route or Adviser(self.rules, seen, self.seed).first_route()[:1]
        best = move_data(seen, route[0]) if route else None
        options = [
            _option(each["move"], sum(ends) / 2, ends, None, 1)
            for each in hint.options
            for ends in [_BY_VERDICT[each["verdict"]]]
        ]
        options.sort(key=lambda option: (-option["probability"], option["move"] != best))
        best = options[0]["move"] if best else None
        return Advice(
            best=best,
            options=tuple(options),
            samples=1,
            seconds=hint.seconds,
            route=(best,) if best else (),
            too_close=hint.verdict == "undecided",
            method="solve",
            seed=self.seed,
            moves=(by_data[repr(best)],) if best else (),
        )


def pile_words(name: str) -> str:
    return f"{PILE_WORDS[name[0]]} {name[1:]}".strip()


def require_named(position: Position) -> None:
    if places := turned_up(position):
        pile = pile_words(places[0][0])
        raise UlamError(f"the top card of {pile} is face up, so name it in place of ??")


def _listed(seen: Position, options: list["Weighed"], is_exact: bool) -> tuple[dict[str, Any], ...]:
    """Moves that did better than the best by luck share their mean with it, to keep the order."""
    leaders = options[:1]
    for option in options[1:]:
        if option.chance > _pooled(leaders):
            leaders.append(option)
    listed = []
    for place, option in enumerate(options):
        chance = _pooled(leaders) if place < len(leaders) else option.chance
        low = high = option.chance
        if not is_exact:
            low, high = proportion(option.wins, 0, len(option.ends), 1 - CONFIDENCE)
        move, interval = move_data(seen, option.route[0]), (min(low, chance), max(high, chance))
        listed.append(_option(move, chance, interval, round(option.cards, 3), len(option.ends)))
    return tuple(listed)


def _pooled(options: list["Weighed"]) -> float:
    return sum(each.wins for each in options) / sum(len(each.ends) for each in options)


def _option(
    move: MoveData, chance: float, interval: tuple[float, float], cards: float | None, samples: int
) -> dict[str, Any]:
    figures = {"probability": chance, "interval": list(interval), "cards": cards}
    return {"move": move, **figures, "samples": samples}
