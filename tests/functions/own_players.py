"""Players as users write them."""

import random

from ulam import rank


def homebody(view):
    for move in view.moves:
        if move.target.startswith("F"):
            return move
    for move in view.moves:
        beneath = view.piles[move.source][: -len(move.cards)]
        digs = move.source.startswith("T") and not any(beneath)
        if digs or move.source in ("W", "S"):
            return move
    return None


def digger(view, move):
    if move.target.startswith("F"):
        return 100 - rank(move.cards[0])
    if move.source.startswith("T"):
        beneath = view.piles[move.source][: -len(move.cards)]
        return None if any(beneath) else 50 + len(beneath)
    if move.source.startswith("F"):
        return None
    return 10 if move.target.startswith("T") else 1


def reads_everything(view):
    """Any change in what it is shown changes its choice, nearly always."""
    total = view.passes + view.rules.stock.draw + random.randrange(1000)
    for cards in (*view.piles.values(), *(move.cards for move in view.moves)):
        for card in cards:
            total = (total * 31 + (card or 7)) % 1_000_003
        total += 1
    total += sum(list(view.piles).index(move.target) for move in view.moves)
    homes = [move for move in view.moves if move.target[0] in "FH"]
    options = homes if homes and total % 5 else view.moves
    return options[total % len(options)] if random.random() > 0.004 else None
