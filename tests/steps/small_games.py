"""Seeded random games in steps, and their values by plain means that share no code with ulam's."""

import random
from fractions import Fraction
from itertools import permutations

import ulam
from ulam.rules.choices import PLAYER, End

READERS = [
    ulam.is_red,
    ulam.suit,
    ulam.rank,
    lambda card: ulam.rank(card) == 2,
    lambda card: min(ulam.rank(card), 2) + 2 * ulam.is_red(card),
    lambda card: {1: 4, 2: 1}.get(ulam.rank(card), 0),
    lambda card: 3 * ulam.rank(card) % 2,
    lambda card: card % 5,
]


def random_game(seed, size=6):
    """A state is a place in a table, a tally, perhaps a card, and the steps left."""
    rng, places = random.Random(seed), 4
    cards = [ulam.card(rng.choice("A23") + rng.choice("CDHS")) for _ in range(size)]
    readers = rng.sample(READERS, 2)
    scale = rng.choice([None, None, 1, Fraction(1, 3), 0.25])
    plans = [
        [
            (rng.choice([0, 1, 1, 2]), rng.choice(readers), rng.randrange(places), rng.random())
            for _ in range(rng.choice([1, 2, 2, 3]))
        ]
        for _ in range(places)
    ]

    def step(state, deck):
        place, tally, kept, steps = state
        if not steps or len(deck) < 2:
            return ulam.end(tally % 3 == 1 if scale is None else (tally - 2) * scale)
        draws, read, onward, kind = ulam.choose(plans[place])
        drawn = [deck.draw() for _ in range(draws)]
        if drawn and kind < 0.3:
            kept = ulam.choose(drawn[0], drawn[-1])
        elif kept is not None and drawn and kind < 0.6:
            tally += read(kept) == read(drawn[0])
        elif drawn and kind > 0.85 and ulam.choose("pass", "take") == "pass":
            drawn = []
        return (
            onward,
            (tally + sum(map(read, drawn)) * (kind > 0.2)) % 7,
            kept,
            steps - 1 if kind < 0.9 else 0,
        )

    return ulam.game(start=(0, 0, None, 3), cards=cards)(step)


class Undecided(BaseException):
    pass


class Listed(list):
    def draw(self):
        return self.pop(0)


def play(game, order, choose):
    """`choose` gets the options, the state, and the cards and choices of the step so far."""
    deck, state = Listed(order), game.start

    def player(options):
        gone = len(order) - len(deck)
        chosen.append(choose(options, state, order[began:gone], chosen[:], [*deck]))
        return chosen[-1]

    outside = PLAYER.set(player)
    try:
        while not isinstance(state, End):
            began, chosen = len(order) - len(deck), []
            state = game.function(state, deck, **game.arguments())
    finally:
        PLAYER.reset(outside)
    return Fraction(state.result)


def _replayed(game, order, choices):
    """The result, or else the cards seen and the number of options at the next choice."""
    left = iter(choices)

    def choose(options, state, drawn, chosen, unseen):
        if (index := next(left, None)) is None:
            raise Undecided(order[: len(order) - len(unseen)], len(options))
        return index

    try:
        return play(game, order, choose)
    except Undecided as asked:
        return asked.args


def total_of_best_play(game, orders, choices=()):
    """Orders that look alike to the player must get one choice."""
    total, alike = 0, {}
    for order in orders:
        if isinstance(found := _replayed(game, order, choices), Fraction):
            total += found
        else:
            alike.setdefault(found, []).append(order)
    for (_, options), group in alike.items():
        total += max(total_of_best_play(game, group, (*choices, i)) for i in range(options))
    return total


def orders_of(game):
    return sorted({*permutations(game.deck.pack)})


def expectimax(game):
    return total_of_best_play(game, orders_of(game)) / len(orders_of(game))


def with_every_card_known(game):
    orders = orders_of(game)
    return sum(total_of_best_play(game, [order]) for order in orders) / len(orders)
