"""Whole numbers and floats. A whole number that needs more than 64 bits fails the deal.

So does a NaN, which Python's containers compare by identity.
"""

from typing import Any

from ulam.functions.runtime import hidden
from ulam.functions.runtime.machine import (
    always,
    apart,
    checked,
    fail,
    llvm,
    tag,
    to_float,
    to_int,
    value,
    word,
)
from ulam.functions.tags import BOOL, CARD, FLOAT, INT, RANK, RED, SUIT, TOO_LARGE

EXACT = 1 << 53  # Floats hold every whole number up to this.


@always
def is_whole(item: Any) -> bool:
    return BOOL <= tag(item) <= INT


@always
def is_number(item: Any) -> bool:
    return FLOAT <= tag(item) <= INT


@always
def whole(item: Any) -> int:
    if is_whole(item):
        return word(item)
    if tag(item) < CARD:
        fail()
    return word(hidden.revealed(item))


def real(item: Any) -> float:
    if tag(item) == FLOAT:
        return value(FLOAT, word(item))
    return to_float(whole(item))


def not_nan(number: float) -> float:
    if number != number:
        fail()
    return number


def exactly_real(item: Any) -> float:
    if tag(item) == INT and not -EXACT <= word(item) <= EXACT:
        fail(TOO_LARGE)
    return real(item)


@always
def rank(card: Any) -> Any:
    return word(card) >> 8 if tag(card) == INT else hidden.part(RANK, card)


@always
def suit(card: Any) -> Any:
    return word(card) & 255 if tag(card) == INT else hidden.part(SUIT, card)


@always
def is_red(card: Any) -> Any:
    return ((word(card) + 1) & 2) != 0 if tag(card) == INT else hidden.part(RED, card)


@always
def floor_divided(a: int, b: int) -> int:
    if b == 0:
        fail()
    if b == -1:
        return checked("sub", 0, a)
    was_rounded_up = a % b != 0 and (a ^ b) < 0  # The machine divides towards zero.
    return a // b - 1 if was_rounded_up else a // b


@always
def modulo(a: int, b: int) -> int:
    if b == 0:
        fail()
    if b == -1:
        return 0
    rest = a % b
    return rest + b if rest != 0 and (rest ^ b) < 0 else rest


@apart
def real_modulo(a: float, b: float) -> float:
    if not (word(a) >= 0 and b > 0.0 and a / b < 1e15):  # The word has the sign of -0.0 too.
        fail()
    return a % b


@always
def floor_divide(a: Any, b: Any) -> Any:
    if tag(a) != FLOAT and tag(b) != FLOAT:
        return floor_divided(whole(a), whole(b))
    return llvm("rint", (real(a) - real_modulo(a, b)) / real(b))


@always
def remainder(a: Any, b: Any) -> Any:
    if tag(a) != FLOAT and tag(b) != FLOAT:
        return modulo(whole(a), whole(b))
    return real_modulo(a, b)


def divide(a: Any, b: Any) -> float:
    if real(b) == 0.0:
        fail()
    return not_nan(exactly_real(a) / exactly_real(b))


def divide_with_rest(a: Any, b: Any, /) -> Any:
    return floor_divide(a, b), remainder(a, b)


def power(a: Any, b: Any, /) -> Any:
    if tag(a) == FLOAT or tag(b) == FLOAT or whole(b) < 0:
        return _finite(llvm("pow", real(a), real(b)))
    base, left, result = whole(a), whole(b), 1
    while left:
        if left & 1:
            result = checked("mul", result, base)
        left >>= 1
        if left:
            base = checked("mul", base, base)
    return result


def _finite(number: float) -> float:
    if number - number != 0.0:
        fail()
    return number


@always
def shift_left(a: int, b: int) -> int:
    if b < 0 or b > 62 or ((a << b) >> b) != a:
        fail(TOO_LARGE)
    return a << b


@always
def shift_right(a: int, b: int) -> int:
    if b < 0:
        fail()
    return a >> (b if b < 63 else 63)


@always
def negative(a: Any) -> Any:
    return real(a) * -1.0 if tag(a) == FLOAT else checked("sub", 0, whole(a))


def positive(a: Any) -> Any:
    return a if tag(a) == FLOAT else whole(a)


def inverted(a: int) -> int:
    return a ^ -1


@always
def absolute(a: Any, /) -> Any:
    if tag(a) == FLOAT:
        return llvm("fabs", real(a))
    number = whole(a)
    return checked("sub", 0, number) if number < 0 else number


def truncated(a: Any = 0, /) -> int:
    if tag(a) != FLOAT:
        return whole(a)
    if not llvm("fabs", real(a)) < 9e18:
        fail(TOO_LARGE)
    return to_int(real(a))


def floor(a: Any, /) -> int:
    return truncated(llvm("floor", real(a)) if tag(a) == FLOAT else a)


def ceiling(a: Any, /) -> int:
    return truncated(llvm("ceil", real(a)) if tag(a) == FLOAT else a)


def rounded(a: Any, /) -> int:
    return truncated(llvm("rint", real(a)) if tag(a) == FLOAT else a)


def rounded_to(a: Any, /, ndigits: int) -> Any:
    """Python rounds in decimal. Scaling gives the same, but for numbers close to a tie."""
    if not 0 <= ndigits <= 15:
        fail()
    if tag(a) != FLOAT:
        return whole(a)
    scale = to_float(whole(power(10, ndigits)))
    scaled = real(a) * scale
    nearest = llvm("rint", scaled)
    is_exact = llvm("rint", real(a) * 1024.0) == real(a) * 1024.0
    if not (llvm("fabs", scaled) < 1e9 and (is_exact or llvm("fabs", scaled - nearest) < 0.499999)):
        fail()
    return nearest / scale


def square_root(a: float, /) -> float:
    return _finite(llvm("sqrt", a))


def logarithm(a: float, /) -> float:
    return _finite(llvm("log", a))


def logarithm_2(a: float, /) -> float:
    return _finite(llvm("log2", a))


def exponential(a: float, /) -> float:
    return _finite(llvm("exp", a))


def factorial(n: int, /) -> int:
    if n < 0:
        fail()
    product = 1
    for factor in range(2, n + 1):
        product = checked("mul", product, factor)
    return product


def choose(n: int, k: int, /) -> int:
    if n < 0 or k < 0:
        fail()
    if k > n:
        return 0
    ways = 1
    for i in range(k if k < n - k else n - k):
        ways = checked("mul", ways, n - i) // (i + 1)
    return ways


def common_divisor(a: int, b: int, /) -> int:
    while b:
        a, b = b, modulo(a, b)
    return absolute(a)


def bit_count(a: int) -> int:
    return llvm("ctpop", whole(absolute(a)))


def bit_length(a: int) -> int:
    left, length = whole(absolute(a)), 0
    while left >> length:
        length += 1
    return length


def whole_root(number: int, /) -> int:
    if not 0 <= number < (1 << 52):
        fail()
    return to_int(llvm("sqrt", to_float(number)))
