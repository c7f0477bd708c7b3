"""The simple players, who choose one move at a time: by fixed priorities, or at random."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, inner, large_kernel
from ulam.players.episode import NEXT, NOW, Episode, PlainStatus, Status, steps_for
from ulam.players.fair.dice import roll, seed_dice
from ulam.players.fair.encoding import Encoding
from ulam.players.fair.roster import general_encoding
from ulam.players.planner import slot_of
from ulam.players.view import Played
from ulam.rules.schema import Rules
from ulam.search.core.best_first import hash_of

RANDOM_PERCENT = {"greedy": 0, "random": 100}  # Of its moves.
MOST_MOVES = 1000
PATIENCE = 150  # A player gives up after so many moves with no card shown or gained.
TABLE_SIZE = 2048  # A power of two, with room for every position of a game.
NO_MOVE = TRIED = -1


def play(
    rules: Rules, start: Position, random_percents: Sequence[int], seed: int, number: int
) -> tuple[int, Played]:
    """A game for each percentage of moves made at random: how many are won, and the last one."""
    encoding = general_encoding(rules)
    episode = Episode.at(encoding, rules, start)
    priorities = np.zeros(episode.plans.dtype["moves"].shape, np.int64)
    arrays = priorities, np.zeros(TABLE_SIZE, np.int64), np.array(random_percents)
    wins, status = _kernel_for(encoding)(episode, *arrays, seed, number)
    return wins, episode.played(encoding, rules, start, Status(*status))


@cache
def _kernel_for(encoding: Encoding) -> Callable[..., tuple[int, PlainStatus]]:
    list_moves, make_child, reveals = encoding.list_moves, encoding.make_child, encoding.reveals
    turn_up, observe, priority = encoding.turn_up, encoding.observe, encoding.priority
    cards_out, is_masked = encoding.cards_out, encoding.is_masked
    restart, advance, status_of = steps_for(encoding)

    @inner
    def rank_moves(episode: Episode, priorities: Array, at_random: bool) -> int:
        plan, node = episode.plans[0], episode.nodes[NOW]
        count = list_moves(plan, node)
        if not (is_masked or at_random):
            plan = observe(episode.plans, node)
            list_moves(plan, node)
        for i in range(count):
            if at_random:
                priorities[i] = roll(episode.dice, 1 << 20)
            else:
                priorities[i] = max(priority(plan, node, episode.nodes[NEXT], i), 0)
        return count

    @inner
    def best_new_move(episode: Episode, priorities: Array, visited: Array, count: int) -> int:
        """The best ranked move that leads to a new position, which it leaves in NEXT."""
        plan = episode.plans[0]
        for _ in range(count):
            best = 0
            for i in range(count):
                best = i if priorities[i] > priorities[best] else best
            priorities[best] = TRIED
            make_child(plan, episode.nodes[NEXT], episode.nodes[NOW], best)
            if not visited[slot_of(visited, hash_of(plan, episode.nodes[NEXT]))]:
                return best
        return NO_MOVE

    @inner
    def play_game(episode: Episode, priorities: Array, visited: Array, random_percent: int) -> int:
        """Returns the number of moves made."""
        plan, node = episode.plans[0], episode.nodes[NOW]
        restart(episode)
        for slot in range(TABLE_SIZE):
            visited[slot] = 0
        made, idle, fewest_out = 0, 0, cards_out(plan, node)
        while fewest_out and idle < PATIENCE and made < MOST_MOVES:
            hashed = hash_of(plan, node)
            visited[slot_of(visited, hashed)] = hashed | 1  # Zero marks a free slot.
            count = rank_moves(episode, priorities, roll(episode.dice, 100) < random_percent)
            index = best_new_move(episode, priorities, visited, count)
            if index == NO_MOVE:
                break
            has_revealed = reveals(plan, episode.nodes[NEXT], node)
            advance(episode, made, index)
            if has_revealed:
                turn_up(plan, node)
            out = cards_out(plan, node)
            idle = 0 if has_revealed or out < fewest_out else idle + 1
            made, fewest_out = made + 1, min(out, fewest_out)
        return made

    @large_kernel
    def count_wins(
        episode: Episode, priorities: Array, visited: Array, percents: Array, seed: int, number: int
    ) -> tuple[int, PlainStatus]:
        seed_dice(episode.dice, seed, number)
        wins = made = 0
        for percent in percents:
            made = play_game(episode, priorities, visited, percent)
            wins += cards_out(episode.plans[0], episode.nodes[NOW]) == 0
        return wins, status_of(episode, made)

    return count_wins
