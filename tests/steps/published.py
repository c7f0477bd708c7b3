"""Published puzzles, as users write them."""

import ulam


@ulam.game(start=0)
def red_or_black(total, deck):
    if not deck or ulam.choose("stop", "draw") == "stop":
        return ulam.end(total)
    return total + (1 if ulam.is_red(deck.draw()) else -1)


@ulam.game(start=None)
def suits_apart(last, deck):
    if not deck:
        return ulam.end(True)
    suit = ulam.suit(deck.draw())
    return ulam.end(False) if suit == last else suit


@ulam.game(start=1)
def one_two_three(call, deck):
    if not deck:
        return ulam.end(True)
    if ulam.rank(deck.draw()) == call:
        return ulam.end(False)
    return call % 3 + 1


@ulam.game(start=None, ranks=5)
def hidden_pairs(piles, deck, ranks):
    """A pile is its top card's rank, or 0 until that is turned, and its size."""
    if piles is None:
        return ((0, 4),) * ranks
    if piles and not piles[0][0]:
        return tuple(sorted([(ulam.rank(deck.draw()), piles[0][1]), *piles[1:]]))
    pairs = [(i, j) for j in range(len(piles)) for i in range(j) if piles[i][0] == piles[j][0]]
    if not pairs:
        return ulam.end(not piles)
    pair = ulam.choose(pairs)
    after = [(0, pile[1] - 1) if i in pair else pile for i, pile in enumerate(piles)]
    return tuple(sorted(pile for pile in after if pile[1]))
