"""Exact answers, by dealing only what a function reads. runtime/dealing.py has the method."""

import random
import time
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from ulam import cards
from ulam.cards import Card
from ulam.errors import UlamError
from ulam.functions.compiled import program_for, why_it_failed
from ulam.functions.compiler.things import Unsupported
from ulam.functions.hands import hands_of
from ulam.functions.patterned import patterned
from ulam.functions.plain import DIFFERS, Plain, Result, TooLong, line_limit
from ulam.functions.runtime import counting, dealing
from ulam.functions.runtime.counting import COUNT
from ulam.functions.runtime.dealing import SUITS, UNDEALT, WALK, WIDTH
from ulam.functions.watch import STOP, stopping_when_stuck
from ulam.jit import Array

PROBES, PROBES_AT_ONCE = 2000, 100
CHECKED_RUNS = 500  # Plain Python plays the first so many cases, and each with a new result,
CHECKED_PROBES = 200  # and then so many more that are picked at random.
RUNS_AT_ONCE = 10_000
STUCK_SECONDS = 1  # On one case.
TOO_MANY = "what it reads of the cards has too many cases"


class Case(NamedTuple):
    value: Result  # None where the deal does not count.
    group: Result


class LazyCount:
    """Its errors say why this method can't give the answer. The function itself may be fine."""

    def __init__(self, asked: Plain, given: Plain | None, by: Plain | None) -> None:
        self._asked, self._given, self._by = asked, given, by
        self._pack, plains = asked.dealt_cards, [each for each in (asked, given, by) if each]
        if len(self._pack) > dealing.MAX_CARDS or asked.deck.ranks >= WIDTH:
            raise UlamError(f"the limit is {dealing.MAX_CARDS} cards, of {WIDTH - 1} ranks")
        if any(each.dice for each in plains):
            raise UlamError("it draws random numbers")
        if any(each.takes_array for each in plains):
            raise UlamError("it needs a function that takes the deck as a list, not an array")
        try:
            self._program = program_for(counting.count, [given, asked, by], counting.HOOKS)
        except Unsupported as refusal:
            raise UlamError(str(refusal)) from None
        self._memory, self._hands = self._program.new_machine(), hands_of(plains, len(self._pack))
        self._cases: dict[int, Case] = {}  # By the hash that compiled code gives for each.
        self._dice = random.Random(0)
        self._set_up()
        self.runs, self._give_up_at = 0, 0.0

    def _set_up(self) -> None:
        memory, deck, size = self._memory, self._asked.deck, len(self._pack)
        copies = memory[dealing.COPIES].reshape(WIDTH, WIDTH)
        for card in self._pack:
            copies[cards.rank(card), cards.suit(card)] += 1
        classes = memory[dealing.CLASS]
        classes[:] = range(2 * WIDTH)
        for start, lines in ((0, copies[: deck.ranks + 1]), (SUITS, copies.T[: deck.suits])):
            alike = lines.tolist()  # Laid-out cards make some ranks or suits differ from the start.
            classes[start : start + len(alike)] = [start + alike.index(line) for line in alike]
        memory[dealing.DEALT][:] = UNDEALT
        for hand in self._hands:
            memory[dealing.HAND_START][hand], memory[dealing.HAND_END][hand] = hand.start, hand.stop
        memory[dealing.LOGARITHM][:] = _logarithms(dealing.MAX_CARDS)
        memory[WALK][: dealing.STEPS] = deck.ranks + 1, SUITS + deck.suits, size

    def _size(self, watch: Array) -> tuple[float, float]:
        """Runs and seconds, by random walks down the tree of cases (Knuth, 1975).

        The walks also split most of the classes.
        """
        memory, probes, began = self._memory, 0, time.thread_time()
        memory[WALK][dealing.PROBE] = 1
        while probes < PROBES:
            probes += PROBES_AT_ONCE
            if self._walk(PROBES_AT_ONCE, watch) == counting.STARTED_AGAIN:
                memory[COUNT][:], probes, began = 0, 0, time.thread_time()
        runs = int(memory[COUNT][counting.PATH_SUM]) / PROBES
        return runs, runs * (time.thread_time() - began) / PROBES

    def chances(self, most_seconds: float) -> dict[Case, Fraction]:
        self._give_up_at = time.thread_time() + max(2 * most_seconds, STUCK_SECONDS)
        with stopping_when_stuck(STUCK_SECONDS) as watch:
            runs, seconds = self._size(watch)
            if seconds > most_seconds:
                raise UlamError(f"{TOO_MANY}, {'over' if runs > 1e14 else 'about'} {runs:.0e}")
            totals = self._count(watch)
            self._memory[WALK][dealing.PROBE] = 1
            for _ in range(CHECKED_PROBES):
                self._walk(1, watch)
                self._check_case()
        assert sum(totals.values()) == 1
        return totals

    def _count(self, watch: Array) -> dict[Case, Fraction]:
        memory, state = self._memory, counting.STARTED_AGAIN
        memory[WALK][dealing.PROBE] = 0
        slots: dict[int, tuple[int, Fraction]] = {}
        while state != counting.FINISHED:
            if state == counting.STARTED_AGAIN:
                slots.clear()
                memory[COUNT][:] = memory[counting.KEYS][:] = memory[counting.TIMES][:] = 0
                self.runs = 0
            elif state == counting.NEW_CASE:
                slot, result = memory[COUNT][[counting.CASE, counting.RESULT]].tolist()
                if result not in self._cases:
                    self._check_case()
                slots[slot] = result, self._chance()
            if 2 * len(slots) > counting.CASES:
                raise UlamError(TOO_MANY)
            is_checked = self.runs < CHECKED_RUNS
            state = self._walk(1 if is_checked else RUNS_AT_ONCE, watch)
            if is_checked and state != counting.FINISHED:
                self._check_case()
        totals: dict[Case, Fraction] = defaultdict(Fraction)
        for slot, (result, chance) in slots.items():
            totals[self._cases[result]] += chance * int(memory[counting.TIMES][slot])
        return totals

    def _walk(self, runs: int, watch: Array) -> int:
        memory = self._memory
        memory[COUNT][counting.RUNS_LEFT] = runs
        state = memory.run(watch)
        self.runs += runs - int(memory[COUNT][counting.RUNS_LEFT])
        if watch[STOP]:
            raise self._asked.failure("it runs too long", 0, self._deck())
        if time.thread_time() > self._give_up_at:
            raise UlamError(TOO_MANY)
        if state == counting.NEEDS_PYTHON:
            with suppress(TooLong), line_limit():
                self._case(self._deck())  # This raises any error of the function's own.
            raise UlamError(why_it_failed(memory))
        return state

    def _chance(self) -> Fraction:
        memory = self._memory
        steps = memory[WALK][dealing.STEPS]
        above, below = (
            memory[w][:steps].tolist() for w in (dealing.NUMERATOR, dealing.DENOMINATOR)
        )
        return Fraction(prod(above), prod(below))

    def _check_case(self) -> None:
        """Plain Python says what a result is, and must say the same whenever it comes up."""
        if self._memory[WALK][dealing.SIGNAL] != dealing.NO_SIGNAL:
            return
        deck = self._deck()
        case = self._case(deck)
        if self._cases.setdefault(int(self._memory[COUNT][counting.RESULT]), case) != case:
            raise self._asked.failure(DIFFERS, 0, deck)

    def _case(self, deck: list[Card]) -> Case:
        if self._given:
            if isinstance(counts := self._given.one(0, deck), str):
                raise UlamError("the function for given must return True or False, not a label")
            if not counts:
                return Case(None, None)
        value = self._asked.one(0, deck)
        return Case(value, self._by.one(0, deck) if self._by and value is not None else None)

    def _deck(self) -> list[Card]:
        """Any deck that fits what has been dealt. A pattern may show up a card left unread."""
        memory, left = self._memory, patterned(self._pack, self._dice)
        groups = np.where(memory[dealing.APART], range(2 * WIDTH), memory[dealing.CLASS]).tolist()
        wanted = memory[dealing.DEALT][: 2 * len(left)].reshape(-1, 2).tolist()
        deck = [0] * len(left)
        for place in sorted(range(len(left)), key=lambda place: wanted[place].count(UNDEALT)):
            rank, suit = wanted[place]
            deck[place] = next(
                card
                for card in left
                if rank in (UNDEALT, groups[cards.rank(card)])
                and suit in (UNDEALT, groups[SUITS + cards.suit(card)])
            )
            left.remove(deck[place])
        hands = (self._dice.sample(deck[h.start : h.stop], len(h)) for h in self._hands)
        return [*self._asked.laid_out, *chain.from_iterable(hands)]


def _logarithms(most: int) -> list[int]:
    """Equal products get equal sums, and others all but never do."""
    dice, table = random.Random(0), [0, 0]
    for number in range(2, most + 1):
        factor = next(each for each in range(2, number + 1) if number % each == 0)
        is_prime = factor == number
        table.append(dice.getrandbits(59) if is_prime else table[factor] + table[number // factor])
    return table
