"""Games in steps, written the way a user would write them."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from ulam.cards import Card, is_red, pack, rank, suit
from ulam.rules.choices import choose, end
from ulam.rules.function import game

_HEALTH, _DIAMONDS, _UNUSED = 20, 1, 15


class Dungeon(NamedTuple):
    health: int = _HEALTH
    weapon: int = 0
    last_slain: int = _UNUSED  # The weapon beats no stronger monster.
    room: tuple[Card, ...] = ()
    beneath: tuple[Card, ...] = ()  # Rooms that were avoided, which lie under the deck.
    has_run: bool = False
    has_drunk: bool = False


@game(start=Dungeon(), cards=[c for c in pack(4, 13) if not is_red(c) or 2 <= rank(c) <= 10])
def scoundrel(dungeon: Dungeon, deck: Any) -> Any:
    """Survive a dungeon of 44 cards, starting with 20 health. Each room is filled to four cards,
    and you face three of them in any order, or put all four under the deck, but not twice running.
    A black card is a monster that costs its value, with aces 14. A diamond is a weapon that takes
    its value off a monster's, but only while no monster is stronger than the last it slew. The
    first heart in a room heals its value, up to 20. The game is won if every card is faced.
    """
    health, weapon, last_slain, room, beneath, has_run, has_drunk = dungeon
    if len(room) <= 1 and (deck or beneath):
        room += deck.draw(min(4 - len(room), len(deck)))
        room, beneath = room + beneath[: 4 - len(room)], beneath[4 - len(room) :]
        if not has_run and (deck or beneath) and choose("enter", "run") == "run":
            return Dungeon(health, weapon, last_slain, (), beneath + room, has_run=True)
        has_drunk = False
    if not room:
        return end(True)
    card = choose(room)
    value = 14 if rank(card) == 1 else rank(card)
    if suit(card) == _DIAMONDS:
        weapon, last_slain = value, _UNUSED
    elif is_red(card):
        health, has_drunk = health if has_drunk else min(_HEALTH, health + value), True
    elif weapon and value <= last_slain and choose("weapon", "bare hands") == "weapon":
        health, last_slain = health - max(0, value - weapon), value
    else:
        health -= value
    if health <= 0:
        return end(False)
    room = tuple(each for each in room if each != card)
    return Dungeon(health, weapon, last_slain, room, beneath, False, has_drunk)


@game(start=(0,) * 25)
def poker_squares(grid: tuple[Card, ...], deck: Any) -> Any:
    """Draw 25 cards, and put each in an empty place of a 5 by 5 grid before the next is seen. Each
    row and column then scores as a poker hand: 2 for a pair, 5 for two pairs, 10 for three of a
    kind, 15 for a straight, 20 for a flush, 25 for a full house, 50 for four of a kind, 75 for a
    straight flush and 100 for a royal flush.
    """
    if all(grid):
        rows = [grid[5 * i : 5 * i + 5] for i in range(5)]
        return end(sum(map(_points, [*rows, *zip(*rows, strict=True)])))
    card = deck.draw()
    place = choose([place for place in range(25) if not grid[place]])
    return (*grid[:place], card, *grid[place + 1 :])


@lru_cache(maxsize=4096)
def _points(hand: tuple[Card, ...]) -> int:
    ranks = sorted(map(rank, hand))
    if len(counts := Counter(ranks)) < 5:
        shape = len(counts), max(counts.values())
        return {(4, 2): 2, (3, 2): 5, (3, 3): 10, (2, 3): 25}.get(shape, 50)
    is_royal = ranks == [1, 10, 11, 12, 13]
    is_straight = is_royal or ranks[-1] - ranks[0] == 4
    if len({*map(suit, hand)}) == 1:
        return 100 if is_royal else 75 if is_straight else 20
    return 15 if is_straight else 0
