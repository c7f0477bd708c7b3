"""The players by name. Kernels are imported on use, so that naming one does not load Numba."""

from pathlib import Path

from ulam.deals.position import Position
from ulam.errors import UlamError, unknown
from ulam.players import own
from ulam.players.effort import EFFORTS, TO_WIN, Aims
from ulam.players.view import Played
from ulam.rules.catalogue import split_python_path
from ulam.rules.function import Function, find_function
from ulam.rules.schema import Rules
from ulam.rules.settings import slug

Player = str | Function
PLAYERS = ("random", "greedy", "lookahead", "expert")
# Saved runs and banks record this. Raise it, once for a release, when a built-in player's moves
# change, as the expert's do with the searches' weights.
REVISION = 2


def find_player(given: Player) -> Player:
    """A built-in name, or the function that `FILE.py` or `FILE.py:name` stands for."""
    if callable(given) or split_python_path(str(given)):
        return find_function(given, "player")
    names = *PLAYERS, "best"  # The last is for small decks only.
    if slug(str(given)) not in names:
        raise unknown("player", given, names, f"Choose {', '.join(names)} or a .py file.")
    return slug(str(given))


def player_name(player: Player) -> str:
    """A function named just `player` goes by its file's name."""
    if isinstance(player, str):
        return player
    file = Path(player.__code__.co_filename)
    return file.stem if (player.__name__, file.suffix) == ("player", ".py") else player.__name__


def play_game(
    rules: Rules, start: Position, player: Player, seed: int, number: int, aims: Aims = TO_WIN
) -> Played | None:
    """`seed` and `number` set the player's dice. None if the expert is stopped."""
    if isinstance(player, str):
        from ulam.players import expert, simple

        if player in simple.RANDOM_PERCENT:
            return simple.play(rules, start, [simple.RANDOM_PERCENT[player]], seed, number)[1]
        effort = EFFORTS[player] if aims.effort is None else aims.effort
        return expert.Expert(rules, start, effort, aims.for_cards, seed, number).play(aims.stop)
    try:
        return Played.of(own.play(rules, start, player, seed, number))
    except UlamError as error:
        raise UlamError(f"{error}, on deal {number} of seed {seed}") from None
