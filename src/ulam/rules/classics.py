"""Classic games without choices, written the way a user would write them."""

from collections.abc import Sequence

from ulam.cards import Card, rank, suit
from ulam.rules.function import game


@game
def clock(deck: Sequence[Card], ranks: int) -> bool:
    """Deal one face-down pile for each rank. Turn a card from the kings' pile; each turned card
    names the pile for the next. The last king ends the game, which is won if all are turned.
    """
    depth = len(deck) // ranks
    taken = [0] * ranks
    pile, turned = ranks - 1, 0
    while taken[pile] < depth:
        card = deck[pile + ranks * taken[pile]]
        taken[pile] += 1
        turned += 1
        pile = rank(card) - 1
    return turned == len(deck)


@game
def frustration(deck: Sequence[Card], ranks: int) -> bool:
    """Turn the cards while calling ace to king, round and round. The game is won if no card has
    the rank called.
    """
    called = 0
    for card in deck:
        called = called + 1 if called < ranks else 1
        if rank(card) == called:
            return False
    return True


@game
def one_handed(deck: Sequence[Card]) -> bool:
    """Add cards to a row one at a time, comparing the last with the one three before it. Equal
    ranks remove those four cards, and equal suits the two between. Compare again until nothing
    goes, then draw. The game is won if the row ends empty.
    """
    row, length = [0] * len(deck), 0  # A list that never changes size compiles to quicker code.
    for card in deck:
        row[length] = card
        length += 1
        while length >= 4:
            last, fourth = row[length - 1], row[length - 4]
            if rank(last) == rank(fourth):
                length -= 4
            elif suit(last) == suit(fourth):
                row[length - 3] = last
                length -= 2
            else:
                break
    return length == 0


@game(suits=1)
def mousetrap(deck: Sequence[Card], ranks: int) -> bool:
    """The cards form a queue. Count from 1, one number to a card. A card that equals the count is
    removed, and the count starts again; any other goes to the back. The game is lost if the count
    passes the highest rank, and won if all cards go.
    """
    queue = list(deck)
    front, count = 0, 1
    while queue and count <= ranks:
        if front == len(queue):
            front = 0
        if rank(queue[front]) == count:
            queue.pop(front)
            count = 1
        else:
            front += 1
            count += 1
    return len(queue) == 0


@game
def hit_or_miss(deck: Sequence[Card], ranks: int, idle_passes: int = 2) -> bool:
    """Go through the deck again and again, calling ace to king, round and round. Remove each card
    that has the rank called. The game is lost after `idle_passes` passes in a row with no hit,
    and won if all cards go.
    """
    left = list(deck)
    called, idle = 0, 0
    while left and idle < min(idle_passes, ranks):  # After that many, the calls only repeat.
        kept = 0
        for card in left:
            called = called + 1 if called < ranks else 1
            left[kept] = card
            kept += rank(card) != called
        idle = idle + 1 if kept == len(left) else 0
        del left[kept:]
    return len(left) == 0
