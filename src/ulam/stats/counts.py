"""How often each value occurs, in bounded memory."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ulam.errors import UlamError

MAX_VALUES = 100_000
MAX_FRACTIONAL = 4096
FULL_BITS = 53


@dataclass(frozen=True)
class Counts:
    """Floats with too many different values are cut to fewer bits, and what that drops is summed.

    Cutting twice equals cutting once, so the result does not depend on how deals were batched.
    """

    by_value: Counter[Any] = field(default_factory=Counter)
    bits: int = FULL_BITS
    dropped: float = 0.0

    @classmethod
    def of_floats(cls, values: Any) -> "Counts":
        import numpy as np

        distinct, times = np.unique(values, return_counts=True)
        return _cut(distinct, times, FULL_BITS, 0.0)

    def __add__(self, other: "Counts") -> "Counts":
        both = self.by_value + other.by_value
        bits, dropped = min(self.bits, other.bits), self.dropped + other.dropped
        if bits < FULL_BITS or (len(both) > MAX_FRACTIONAL and float in map(type, both)):
            import numpy as np

            values, times = np.array(sorted(both.items())).T
            return _cut(values, times.astype(np.int64), bits, dropped)
        if len(both) > MAX_VALUES:
            raise UlamError(
                f"whole scores and labels have a limit of {MAX_VALUES:,} different values. "
                "A score returned as a float has none."
            )
        return Counts(both)

    @property
    def deals(self) -> int:
        return self.by_value.total()

    @property
    def total(self) -> float:
        return math.fsum(value * n for value, n in self.by_value.items()) + self.dropped


def _cut(values: Any, times: Any, most_bits: int, dropped: float) -> Counts:
    """`values` are sorted floats. They keep as many bits as leave few enough different."""
    import numpy as np

    def cut(bits: int) -> Any:
        return (values.view(np.int64) & -1 << FULL_BITS - bits).view(np.float64)

    def starts(bits: int) -> Any:
        return np.flatnonzero(np.diff(cut(bits), prepend=-np.inf))

    values = np.ascontiguousarray(values, np.float64)
    fitting = (bits for bits in range(most_bits, 1, -1) if len(starts(bits)) <= MAX_FRACTIONAL)
    bits = next(fitting, 1)
    firsts, kept = starts(bits), cut(bits)
    pairs = zip(kept[firsts].tolist(), np.add.reduceat(times, firsts).tolist(), strict=True)
    return Counts(Counter(dict(pairs)), bits, dropped + float((values - kept) @ times))
