"""The functions of the saved runs beside this file, which hold their text as it is here."""

import ulam

GOOD = (1, 13)


def is_good(card):
    return ulam.rank(card) in GOOD


@ulam.game
def good_top(deck):
    return is_good(deck[0])


@ulam.game
def top_rank(deck, less=7):
    return ulam.rank(deck[0]) - less


def first_move(view):
    return view.moves[0]
