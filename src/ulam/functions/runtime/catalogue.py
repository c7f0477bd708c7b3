"""Which of the runtime's functions stands for each of Python's: the first form that fits."""

import ast
import bisect
import collections
import functools
import itertools
import math
import operator
import random
from collections.abc import Hashable
from typing import Any

from ulam import cards
from ulam.functions.runtime import (
    arithmetic,
    chance,
    comparing,
    containers,
    folds,
    iterators,
    mappings,
    numbers,
    text,
)
from ulam.rules.function import Function

Forms = tuple[Function, ...]

OPERATORS: dict[type, Function] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.BitAnd: arithmetic.both,
    ast.BitOr: arithmetic.either,
    ast.BitXor: arithmetic.just_one,
    ast.Div: numbers.divide,
    ast.FloorDiv: numbers.floor_divide,
    ast.Mod: numbers.remainder,
    ast.Pow: numbers.power,
    ast.LShift: numbers.shift_left,
    ast.RShift: numbers.shift_right,
    ast.USub: numbers.negative,
    ast.UAdd: numbers.positive,
    ast.Invert: numbers.inverted,
    ast.Eq: comparing.equal,
    ast.Is: comparing.is_same,
    ast.Lt: comparing.less,
    ast.LtE: comparing.at_most,
    ast.Gt: comparing.greater,
    ast.GtE: comparing.at_least,
}
IN_PLACE: dict[type, Function] = {
    ast.Add: arithmetic.add_to,
    ast.Sub: arithmetic.subtract_from,
    ast.Mult: arithmetic.multiply_by,
    ast.BitAnd: arithmetic.keep_both,
    ast.BitOr: arithmetic.keep_either,
    ast.BitXor: arithmetic.keep_just_one,
}
_FUNCTIONS: dict[Any, Any] = {
    cards.rank: numbers.rank,
    cards.suit: numbers.suit,
    cards.is_red: numbers.is_red,
    abs: numbers.absolute,
    all: folds.all_of,
    any: folds.any_of,
    bool: comparing.truth,
    dict: folds.to_dict,
    dict.fromkeys: mappings.from_keys,
    divmod: numbers.divide_with_rest,
    enumerate: iterators.numbered,
    filter: iterators.filtered,
    float: numbers.as_float,
    frozenset: mappings.to_set,
    int: text.to_int,
    iter: containers.iterator,
    len: containers.size,
    list: containers.to_list,
    map: (iterators.mapped, iterators.mapped_2),
    max: (folds.most, folds.most_or, folds.greater, folds.most_of),
    min: (folds.least, folds.least_or, folds.lesser, folds.least_of),
    next: (folds.first, folds.first_or),
    pow: numbers.power,
    reversed: iterators.backwards,
    round: (numbers.rounded, numbers.rounded_to),
    set: mappings.to_set,
    sorted: folds.in_order,
    str: text.to_str,
    sum: folds.total,
    tuple: containers.to_tuple,
    zip: (iterators.zip_2, iterators.zip_3, iterators.zip_many),
    bisect.bisect_left: folds.bisect_left,
    bisect.bisect_right: folds.bisect_right,
    bisect.insort_left: folds.insort_left,
    bisect.insort_right: folds.insort_right,
    collections.Counter: folds.counter,
    collections.defaultdict: mappings.with_default,
    collections.deque: containers.to_deque,
    functools.reduce: (folds.reduced, folds.reduced_from),
    itertools.accumulate: iterators.accumulated,
    itertools.chain: (iterators.chain_2, iterators.chain_many),
    itertools.chain.from_iterable: iterators.flattened,
    itertools.combinations: iterators.combinations,
    itertools.combinations_with_replacement: iterators.combinations_with_replacement,
    itertools.count: iterators.counting,
    itertools.cycle: iterators.cycled,
    itertools.dropwhile: iterators.drop_while,
    itertools.groupby: iterators.grouped,
    itertools.islice: (iterators.first_few, iterators.some),
    itertools.pairwise: iterators.pairwise,
    itertools.permutations: iterators.permutations,
    itertools.product: (iterators.product_2, iterators.product_many),
    itertools.repeat: iterators.repeated,
    itertools.takewhile: iterators.take_while,
    math.ceil: numbers.ceiling,
    math.comb: numbers.choose,
    math.exp: numbers.exponential,
    math.factorial: numbers.factorial,
    math.floor: numbers.floor,
    math.gcd: numbers.common_divisor,
    math.log: numbers.logarithm,
    math.log2: numbers.logarithm_2,
    math.prod: folds.product,
    math.sqrt: numbers.square_root,
    operator.add: arithmetic.add,
    operator.eq: comparing.equal,
    operator.ge: comparing.at_least,
    operator.gt: comparing.greater,
    operator.le: comparing.at_most,
    operator.lt: comparing.less,
    operator.mul: arithmetic.multiply,
    operator.or_: arithmetic.either,
    operator.sub: arithmetic.subtract,
    operator.xor: arithmetic.just_one,
    random.choice: chance.choice,
    random.choices: chance.choices,
    random.getrandbits: chance.bits,
    random.randint: chance.between,
    random.random: chance.fraction,
    random.randrange: (chance.below, chance.within),
    random.sample: chance.sample,
    random.shuffle: chance.shuffle,
    random.uniform: chance.uniform,
}
_METHODS: dict[str, Any] = {
    "add": mappings.add,
    "append": containers.append,
    "appendleft": containers.append_left,
    "bit_count": numbers.bit_count,
    "bit_length": numbers.bit_length,
    "clear": containers.clear,
    "copy": mappings.copied,
    "count": containers.count,
    "difference": mappings.difference,
    "discard": mappings.discard,
    "endswith": text.ends_with,
    "extend": containers.extend,
    "extendleft": containers.extend_left,
    "find": containers.place_of_text,
    "get": mappings.get,
    "index": containers.index,
    "insert": containers.insert,
    "intersection": mappings.intersection,
    "isdisjoint": mappings.is_disjoint,
    "issubset": mappings.is_subset,
    "issuperset": mappings.is_superset,
    "items": mappings.items,
    "join": text.join,
    "keys": mappings.keys,
    "most_common": folds.most_common,
    "pop": (containers.pop, containers.pop_at, containers.pop_or),
    "popleft": containers.pop_left,
    "remove": containers.remove,
    "reverse": containers.reverse,
    "rotate": containers.rotate,
    "setdefault": mappings.set_default,
    "sort": folds.sort,
    "startswith": text.starts_with,
    "subtract": folds.count_out,
    "total": folds.count_total,
    "union": mappings.union,
    "update": folds.update,
    "values": mappings.values,
}


def _forms(entry: Any) -> Forms:
    return entry if isinstance(entry, tuple) else (entry,)


METHODS = {name: _forms(entry) for name, entry in _METHODS.items()}


def functions_for(target: Any) -> Forms:
    return _forms(_FUNCTIONS.get(target, ())) if isinstance(target, Hashable) else ()
