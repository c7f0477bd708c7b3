"""Functions that are easy to get wrong."""

import random

import ulam

LOW, HIGH = [1, 2, 3], [11, 12, 13]
GOOD = {1}


@ulam.game
def joined_lists(deck):
    return ulam.rank(deck[0]) in LOW + HIGH


@ulam.game
def big_product(deck):
    product = 1
    for card in deck[:30]:
        product *= ulam.rank(card)
    return product > 10**18


@ulam.game(suits=1, ranks=3)
def coin(deck):
    return random.random() < 0.3


@ulam.game
def good_card(deck):
    return ulam.rank(deck[0]) in GOOD


@ulam.game
def jackpot(deck):
    return 1000 if ulam.rank(deck[0]) == 1 and ulam.rank(deck[1]) == 1 else 0


@ulam.game
def rarely_endless(deck):
    turns = 0
    while ulam.rank(deck[0]) + ulam.rank(deck[1]) + ulam.rank(deck[2]) == 3 and turns >= 0:
        turns = (turns + deck[3]) % 1000
    return turns == 0


@ulam.game
def plainly_endless(deck):
    while f"{ulam.rank(deck[0]):02}" == "01":
        try:
            pass
        except Exception:
            continue
    return True


@ulam.game
def chatty(deck):
    print("looking at", deck[0])
    return ulam.is_red(deck[0])


def endless_player(view):
    while view.passes:
        pass


def chatty_player(view):
    print(view.moves)
    return None
