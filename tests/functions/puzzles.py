"""Well-known card puzzles, written as a puzzle solver would write them."""

import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from itertools import accumulate, combinations, groupby, pairwise, permutations

import ulam
from ulam import is_red, rank, suit

POINTS = {1: 4, 13: 3, 12: 2, 11: 1}
FACES = {11, 12, 13}
SHAPES = {(4, 1): "quads", (3, 2): "full house", (3, 1, 1): "trips", (2, 2, 1): "two pair"}


def high(card):
    return 14 if rank(card) == 1 else rank(card)


def no_neighbours_match(deck, cards=52):
    return all(rank(a) != rank(b) for a, b in pairwise(deck[:cards]))


def poker(deck):
    hand = deck[:5]
    ranks = sorted(rank(card) for card in hand)
    shape = tuple(sorted(Counter(ranks).values(), reverse=True))
    flush = len({suit(card) for card in hand}) == 1
    straight = len(shape) == 5 and (ranks[4] - ranks[0] == 4 or ranks == [1, 10, 11, 12, 13])
    if straight and flush:
        return "straight flush"
    if flush or straight:
        return "flush" if flush else "straight"
    return SHAPES.get(shape, "pair" if shape[0] == 2 else "high card")


def first_ace(deck):
    for place, card in enumerate(deck, 1):
        if rank(card) == 1:
            return place


def king_beside_queen(deck):
    return any({rank(a), rank(b)} == {12, 13} for a, b in zip(deck[:-1], deck[1:], strict=True))  # noqa: RUF007


def patience_piles(deck):
    tops = []
    for card in deck:
        place = bisect_left(tops, card)
        if place == len(tops):
            tops.append(card)
        else:
            tops[place] = card
    return len(tops)


def bridge_points(deck):
    return sum(POINTS.get(rank(card), 0) for card in deck[:13])


def bridge_shape(deck):
    lengths = Counter(suit(card) for card in deck[:13])
    return "-".join(str(n) for n in sorted((lengths[s] for s in range(4)), reverse=True))


def cribbage_fifteens(deck):
    values = [min(rank(card), 10) for card in deck[:5]]
    return 2 * sum(sum(some) == 15 for n in range(2, 6) for some in combinations(values, n))


def longest_colour_run(deck):
    return max(len(list(run)) for _, run in groupby(deck, key=is_red))


def war(deck):
    mine, yours, turns = deque(deck[:26]), deque(deck[26:]), 0
    while mine and yours and turns < 500:
        pot = [mine.popleft(), yours.popleft()]
        winner = mine if high(pot[0]) >= high(pot[1]) else yours
        random.shuffle(pot)
        winner.extend(pot)
        turns += 1
    return len(mine) > len(yours)


def dealer_busts(deck):
    cards = iter(deck)

    def total(hand):
        points = sum(min(rank(card), 10) for card in hand)
        return points + 10 if points <= 11 and any(rank(card) == 1 for card in hand) else points

    hand = [next(cards), next(cards)]
    while total(hand) < 17:
        hand.append(next(cards))
    return "bust" if total(hand) > 21 else f"stands on {total(hand)}"


def kruskal_count(deck):
    def last_key(place):
        while place + (step := 5 if rank(deck[place]) in FACES else rank(deck[place])) < len(deck):
            place += step
        return place

    return len({last_key(start) for start in range(10)}) == 1


def cards_until_every_suit(deck):
    missing = set(range(4))
    for count, card in enumerate(deck):
        missing -= {suit(card)}
        if not missing:
            return count + 1


def second_ace(deck):
    aces = [card for card in deck[:13] if rank(card) == 1]
    return len(aces) >= 2 if aces else None


def red_lead(deck):
    return max(accumulate(1 if is_red(card) else -1 for card in deck)) / 26


def penney(deck):
    colours = "".join("R" if is_red(card) else "B" for card in deck)
    mine, yours = colours.find("RBB"), colours.find("BBB")
    return mine >= 0 and (yours < 0 or mine < yours)


def rummy_meld(deck):
    by_suit = defaultdict(list)
    for card in deck[:7]:
        by_suit[suit(card)].append(rank(card))
    has_run = any(r + 1 in held and r + 2 in held for held in by_suit.values() for r in held)
    return has_run or Counter(map(rank, deck[:7])).most_common(1)[0][1] >= 3


def can_make_21(deck):
    values = [rank(card) for card in deck[:4]]

    def reaches(index, left):
        if index == len(values):
            return left == 0
        return reaches(index + 1, left) or reaches(index + 1, left - values[index])

    return reaches(0, 21)


def topswops(deck):
    row = [rank(card) for card in deck if suit(card) == 0]
    flips = 0
    while row[0] != 1:
        row[: row[0]] = row[: row[0]][::-1]
        flips += 1
    return flips


def beggar_my_neighbour(deck):
    hands, pile, turn, owed, seen = [deck[:26], deck[26:]], [], 0, 0, set()
    while hands[turn]:
        if not pile:
            state = (tuple(hands[0]), tuple(hands[1]), turn)
            if state in seen:
                return None
            seen.add(state)
        pile.append(hands[turn].pop(0))
        if POINTS.get(rank(pile[-1])):
            owed, turn = POINTS[rank(pile[-1])], 1 - turn
        elif owed == 1:
            turn, owed = 1 - turn, 0
            hands[turn] += pile
            pile = []
        elif owed:
            owed -= 1
        else:
            turn = 1 - turn
    return len(seen)


def each_hand_has_an_ace(deck):
    hands = [deck[i::4] for i in range(4)]
    return all(1 in map(rank, hand) for hand in hands)


def product_is_a_square(deck):
    product = math.prod(ulam.rank(card) for card in deck[:4])
    return round(math.sqrt(product)) ** 2 == product


def sum_of_two_others(deck):
    *others, last = (rank(card) for card in deck[:4])
    match sorted(a + b == last for a, b in permutations(others, 2)):
        case [*_, False]:
            return 0
        case [_, _, _, False, *_]:
            return 1
    return 2


def flawless_war(deck):
    half = len(deck) // 2
    return all(high(a) > high(b) for a, b in zip(deck[:half], deck[half:], strict=True))


def flawless_chance(suits, ranks):
    """From the top rank down, each card waits for a lower one, or loses to one that waits."""
    ways = Counter({0: 1})  # By the number that wait.
    for _ in range(ranks):
        before, ways = ways, Counter()
        for waiting, count in before.items():
            for losers in range(min(suits, waiting) + 1):
                pairings = math.comb(suits, losers) * math.perm(waiting, losers)
                ways[waiting + suits - 2 * losers] += count * pairings
    size = suits * ranks
    return ways[0] * math.factorial(size // 2) / math.factorial(size)


PUZZLES = [
    *(no_neighbours_match, poker, first_ace, king_beside_queen, patience_piles, bridge_points),
    *(bridge_shape, cribbage_fifteens, longest_colour_run, war, dealer_busts, kruskal_count),
    *(cards_until_every_suit, second_ace, red_lead, penney, rummy_meld, can_make_21, topswops),
    *(beggar_my_neighbour, each_hand_has_an_ace, product_is_a_square, sum_of_two_others),
    flawless_war,
]


def two_ways(deck):
    """The likelier way is far less likely at first, and is over long before the other."""
    if all(suit(card) == 3 and rank(card) <= 6 for card in deck[:6]):
        return True
    return all(is_red(card) for card in deck[:26])


def two_runs(deck):
    """Both ways stay open in one loop, and end together."""
    all_red = is_ordered = True
    for place in range(12):
        all_red = all_red and is_red(deck[place]) and (place < 6 or rank(deck[place]) < 4)
        is_ordered = is_ordered and (place >= 6 or rank(deck[place]) == 7 + place)
        if not all_red and not is_ordered:
            return False
    return True


def needle(deck):
    """No card shows that the likelier way is near."""
    if sum(rank(card) for card in deck[:8]) == 12:
        return True
    return all(is_red(card) for card in deck[:24])


def counts_up(deck):
    for place in range(8):
        wanted = place + 1
        if rank(deck[place]) != wanted:
            return False
    return True


# The functions with a rare win, and their chances. A deal that wins both ways counts once.
LONG_SHOTS = {
    flawless_war: flawless_chance(4, 13),
    counts_up: 4**8 / math.perm(52, 8),
    two_ways: 1 / math.comb(52, 6) + 1 / math.comb(52, 26),
    two_runs: 4**6 / math.perm(52, 6)
    + (math.perm(20, 6) - 2**6) * math.factorial(6) / math.perm(52, 12),
    needle: 1 / math.comb(52, 8) + math.comb(26, 24) / math.comb(52, 24),
}
