"""Find the hands: stretches of the deck whose order provably can't change a function's result.

The proof follows each value through the function. A value is plain if no shuffle within the
hands changes it, and loose if such a shuffle can only reorder it. Loose values may be counted,
summed, sorted, searched, and mapped by steps that change nothing else. Any other use pins their
cards: each becomes a hand by itself, which is slower but just as right. Cutting a hand in two
only removes shuffles, so what was proved before a cut still holds after it.
"""

from collections.abc import Sequence
from itertools import pairwise

from ulam.functions.hands.forms import Fixed, Form, Kind, Loose, Unproved
from ulam.functions.hands.statements import Proof
from ulam.functions.plain import Plain


def hands_of(plains: Sequence[Plain], size: int) -> list[range]:
    proof, deck = Proof({0, size}), Loose(tuple(range(size)), Kind.PLACED)
    try:
        for plain in plains:
            if plain.rules:
                raise Unproved
            named: dict[str, Form] = {k: proof.fixed(v) for k, v in plain.arguments.items()}
            proof.pin(proof.call(Fixed(plain.function), [deck], named))
    except (Unproved, RecursionError):
        proof.pin(deck)
    return [range(*pair) for pair in pairwise(sorted(proof.cuts))]
