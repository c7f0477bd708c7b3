"""Run programs compiled and interpreted. Compiled code may decline one, but never differ."""

import ctypes
import itertools
import linecache
import re
import struct
import textwrap
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, ValuesView
from dataclasses import replace
from fractions import Fraction
from unittest import mock

import numpy as np

import ulam
from fuzzer import grammar
from ulam import cards
from ulam.deals.shuffle import Dealer
from ulam.functions import rare, tags
from ulam.functions.compiler import program as programs
from ulam.functions.compiler.things import Unsupported
from ulam.functions.dice import Dice
from ulam.functions.hands import hands_of
from ulam.functions.lazy import LazyCount
from ulam.functions.plain import DIFFERS, Plain, TooLong, line_limit
from ulam.functions.runtime import machine, playing

HAND = 5  # The cards that a program reads.
STEP = 1 + len(grammar.PARAMETERS)  # A function's number, and the places of its arguments.
SMALL_DECKS = (2, 3, 1), (3, 2, 1), (1, 3, 2), (1, 5, 1)
START = """
def first_values(deck):
    hand = deck[:5]
    ranks = [rank(c) for c in hand]
    counts, few = Counter(ranks[1:]), ranks[:3]
    table = {ranks[0]: suit(hand[1]), 2: True, 0: 5}
    return [
        hand[0], ranks[0], ranks[1], suit(hand[2]), is_red(hand[3]), 0, 1, 2, -1, 0.1, 2.0, "ab",
        None, hand, ranks, few, [], [few, [2]], (ranks[3], 2), Pair(2, ranks[4]), deque(ranks[2:]),
        table, counts, defaultdict(list), set(ranks[2:]), {1.0, 2}, frozenset(few), iter(ranks),
        table.items(), counts.keys(), "b",
    ]
def values_after(deck, steps):
    values = first_values(deck)
    for at in range(0, len(steps), 5):
        a, b, c, d = [values[place] for place in steps[at + 1 : at + 5]]
        values.append(call(steps[at], a, b, c, d))
    return values
def simulated(deck):
    return values_after(deck, deck[5:])
def counted(deck, steps=(), shown=()):
    values = values_after(deck, steps)
    return tuple([values[place] for place in shown])
def wins(deck, steps=(), shown=(), wanted=()):
    return counted(deck, steps, shown) == wanted
"""
_files = itertools.count()
# The usual key reads all of a batch's code for each program.
_quick_keys = mock.patch.object(programs, "_key", lambda call: call.function)


def _module(text, known=()):
    file = f"<fuzzed {next(_files)}>"
    linecache.cache[file] = len(text), None, text.splitlines(True), file
    names = dict(known, __name__="fuzzed")
    with warnings.catch_warnings(action="ignore"):
        exec(compile(text, file, "exec"), names)
    return names


_COMMON = _module(grammar.HEADER)


def _defined(name, body):
    return f"def {name}:\n{textwrap.indent(body, '    ')}\n"


def _as_it_is(result):
    return result


class Batch:
    """Functions that are compiled together. Those that the compiler refuses are left out."""

    def __init__(self, functions):
        self.functions, self.refused = list(functions), []
        self.agreed = Counter()  # By function: the calls that compiled code did not decline.
        while True:
            text = self._text()
            self.names = _module(text)
            for number in range(len(self.functions)):
                machine.apart(self.names[f"step{number}"])
            try:
                call = programs.Call(self.names["simulated"], {})
                self._code = programs._Code(playing.play_decks, [call], {playing.coded: _as_it_is})
                break
            except Unsupported as refusal:
                above = text.splitlines()[: int(re.search(r"line (\d+)", refusal.where)[1])]
                number = int(re.findall(r"def step(\d+)", "\n".join(above))[-1])
                self.refused.append((self.functions.pop(number), refusal))
        self._memory = programs.Machine(self._code, 0, 1 << 17)  # Small, to end runaway loops.
        self._dice = Dice(self.names["twice"])

    def _text(self):
        parts, choice = [grammar.HEADER, START], ""
        for number, function in enumerate(self.functions):
            parts.append(_defined(f"step{number}(a, b, c, d)", function.body))
            choice += f"if number == {number}:\n    return step{number}(a, b, c, d)\n"
        return "".join([*parts, _defined("call(number, a, b, c, d)", choice)])

    def _compiled(self, hand, steps):
        """The values after the steps, spelt out. None if compiled code declines."""
        deck = np.array([*hand, *steps], np.int64)
        found, words = np.zeros(1, np.int8), np.zeros(1, np.int64)
        addresses = found.ctypes.data, words.ctypes.data
        self._memory[playing.JOB][:] = deck.ctypes.data, 1, len(deck), *addresses, 1, 0
        self._memory.run(np.zeros(2, np.int64))
        return (int(found[0]), int(words[0])) if found[0] else None

    def simulate(self, dice, pack=cards.pack(4, 13), length=4):  # noqa: B008
        """Make a program call by call, and compare all its values. Returns its steps and values."""
        hand, steps, listing, result = dice.sample(pack, HAND), [], [], None
        values = self.names["first_values"](hand)
        with self._dice.borrowed(0) as seed, warnings.catch_warnings(action="ignore"):
            seed(1)
            for _ in range(4 * length):
                number = dice.randrange(len(self.functions))
                places = [_place_for(dice, kind, values) for kind in self.functions[number].kinds]
                step = [number, *places, 0, 0, 0, 0][:STEP]
                if not self._compiled(hand, steps + step):
                    continue
                steps += step
                listing.append(f"With values {places}:\n{self.functions[number].body}")
                try:
                    values.append(self.names[f"step{number}"](*(values[p] for p in step[1:])))
                except Exception as error:
                    raise AssertionError(f"Only Python raises {error!r}: {hand}", listing) from None
                self.agreed[number] += 1
                if len(listing) == length:
                    break
        result = _spelt(self._compiled(hand, steps), _compiled_parts, {})
        wanted = _spelt(values, _python_parts, {})
        differences = [
            pair for pair in zip(result[1], wanted[1], strict=True) if pair[0] != pair[1]
        ]
        assert not differences, (hand, listing, differences[:2])
        return steps, values

    def _game(self, dice, name):
        """A program without dice on a small deck, as a game. None if it has no results."""
        suits, ranks, copies = dice.choice(SMALL_DECKS)
        steps, values = self.simulate(dice, cards.pack(suits, ranks, copies), length=2)
        self._listing = steps, [self.functions[number].body for number in steps[::STEP]]
        places = [*range(len(values) - len(steps) // STEP, len(values)), 1]
        shown = [place for place in places if isinstance(values[place], int | float | str)]
        if len(shown) < 2 or "random" in str(self._listing):
            return None
        arguments = {"steps": tuple(steps), "shown": tuple(shown)}
        if name == "wins":
            arguments["wanted"] = tuple(values[place] for place in shown)
        game = ulam.game(suits=suits, ranks=ranks, copies=copies)(self.names[name])
        return _plain(game, arguments)

    @_quick_keys
    def count(self, dice):
        """Deal a program's cards lazily, and play every order. Was there an exact answer?"""
        if not (plain := self._game(dice, "counted")):
            return False
        try:
            chances = LazyCount(plain, None, None).chances(1)
        except ulam.UlamError as why:
            assert DIFFERS not in str(why), (why, self._listing)
            return False
        hands = Counter(itertools.permutations(plain.pack, HAND))
        wanted = defaultdict(Fraction)
        for hand, times in hands.items():
            wanted[plain.one(0, hand)] += Fraction(times, hands.total())
        assert {case.value: chance for case, chance in chances.items()} == wanted, self._listing
        return True

    @_quick_keys
    def split(self, dice):
        """Run the method rare, which has Python replay some games of each round. Did it end?"""
        if not (plain := self._game(dice, "wins")):
            return False
        watch = np.zeros(2, np.int64)
        with mock.patch.multiple(rare, Plain=lambda *_: plain, GAMES=20):
            estimate = rare.Rare(None, plain.function, plain.dealer, watch)
        try:
            for number in range(5):
                estimate.repeat(number, watch)
        except ulam.UlamError as why:
            assert "compiled code gives" not in str(why), (why, self._listing)
            return False
        return True


def _plain(game, arguments):
    """Without the trials and the search for dice, which cost more than the program."""
    plain = Plain(replace(game, function=lambda deck: 0), None, Dealer())
    plain.function, plain.arguments = game.function, arguments
    return plain


def _place_for(dice, kind, values):
    """Usually that of a value of the right type, and often a new one."""
    wanted = object if dice.random() < 0.1 else grammar.TYPES[kind]
    fitting = [place for place, value in enumerate(values) if isinstance(value, wanted)]
    return fitting[-1] if dice.random() < 0.2 else dice.choice(fitting)


_TAGS = {
    type(None): tags.NONE, float: tags.FLOAT, bool: tags.BOOL, int: tags.INT, str: tags.STR,
    tuple: tags.TUPLE, list: tags.LIST, deque: tags.DEQUE, range: tags.RANGE, dict: tags.DICT,
    Counter: tags.COUNTER, defaultdict: tags.DEFAULTDICT, set: tags.SET, frozenset: tags.FROZENSET,
    type({}.keys()): tags.DICT_KEYS, type({}.values()): tags.DICT_VALUES,
    type({}.items()): tags.DICT_ITEMS,
}  # fmt: skip
_MUTABLE = {tags.LIST, tags.DEQUE, tags.DICT, tags.COUNTER, tags.DEFAULTDICT, tags.SET}


def _spelt(value, parts_of, seen, depth=8):
    """A value with its types, its order, and which of its containers are one object."""
    tag, identity, parts = parts_of(value)
    if tag <= tags.STR or tag == tags.ITERATOR:
        return tag, parts
    if tag in _MUTABLE:
        if identity in seen:
            return "as number", seen[identity]
        seen[identity] = len(seen)
    inner = [_spelt(part, parts_of, seen, depth - 1) for part in parts if depth]
    return tag, sorted(inner, key=repr) if tag in (tags.SET, tags.FROZENSET) else inner


def _python_parts(value):
    tag = _TAGS.get(type(value)) or (tags.ITERATOR if isinstance(value, Iterator) else tags.RECORD)
    if tag == tags.FLOAT:
        return tag, None, struct.unpack("q", struct.pack("d", value))[0]
    if tag <= tags.STR or tag == tags.ITERATOR:
        return (
            tag,
            None,
            0 if tag in (tags.NONE, tags.ITERATOR) else value if tag == tags.STR else int(value),
        )
    if tag >= tags.DICT_KEYS:
        return tag, None, [*value.mapping, *value.mapping.values()]
    return tag, id(value), [*value, *value.values()] if isinstance(value, dict) else value


def _compiled_parts(value):
    tag, word = value
    if tag < tags.STR or tag == tags.ITERATOR:
        return tag, None, 0 if tag == tags.ITERATOR else word
    parts, extra = _row(word)
    if tag == tags.STR:
        return tag, None, "".join(chr(code) for _, code in parts)
    has_values = tag >= tags.DICT and tag not in (tags.SET, tags.FROZENSET)
    return tag, word, parts + _row(extra)[0] if has_values else parts


def _row(address):
    count, _, words, kinds, extra = struct.unpack("5q", ctypes.string_at(address, 40))
    numbers = struct.unpack(f"{count}q", ctypes.string_at(words, 8 * count))
    return [*zip(ctypes.string_at(kinds, count), numbers, strict=True)], extra


# What a parameter of each kind is, for a function that the proof about hands must follow.
_FROM_THE_DECK = {
    "i": "rank(deck[5])", "x": "0.1", "c": "deck[0]", "h": "2", "a": "deck[:3]", "W": "'1'",
    "L": "[rank(c) for c in deck[:4]]", "T": "tuple(map(suit, deck[1:5]))", "Q": "deck[2:6]",
    "D": "{rank(c): 1 for c in deck[:4]}", "C": "Counter(map(rank, deck[:5]))",
    "S": "{rank(c) for c in deck[:4]}", "I": "deck[:2]", "V": "Counter(deck[:3]).values()",
    "R": "[rank(c) for c in deck[:5]]",
}  # fmt: skip


def shuffle_hands(dice, function):
    """No shuffle within the hands may change a result. Was there a hand to shuffle?"""
    if re.search(r"LOW|FACES|POINTS|\*\*|<<|factorial", function.body):
        return False  # It might change a constant or take too long, which compiled code declines.
    kinds = [dice.choice("LTCSR") if kind == "E" else kind for kind in function.kinds]
    given = zip(grammar.PARAMETERS, kinds, strict=False)
    start = "".join(f"{name} = {_FROM_THE_DECK[kind]}\n" for name, kind in given)
    names = _module(_defined("game(deck)", start + function.body), _COMMON)
    plain = _plain(ulam.game(suits=3, ranks=dice.choice((3, 13)))(names["game"]), {})
    hands = hands_of([plain], len(plain.pack))
    if all(len(hand) == 1 for hand in hands[:-1]):
        return False
    for _ in range(12):
        deck = dice.sample(plain.pack, len(plain.pack))
        other = [c for h in hands for c in dice.sample(deck[h.start : h.stop], len(h))]
        one, two = _outcome(plain, deck), _outcome(plain, other)
        is_same = one == two or ... in (one, two) or isinstance(one, Iterator | ValuesView)
        assert is_same, (start + function.body, hands, one, two)
    return True


def _outcome(plain, deck):
    try:
        with line_limit(2000):
            return plain.function(list(deck))
    except (Exception, TooLong):
        return ...
