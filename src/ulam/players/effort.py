"""How hard the expert thinks. The unit is work, never time, so that its games repeat."""

from ulam import inputs

DEFAULT_EFFORT = 200
MAX_EFFORT = 1_000_000
POSITIONS = 1000  # For each decision and each unit of effort.


def effort_of(value: object) -> int:
    return DEFAULT_EFFORT if value is None else inputs.whole("effort", value, 0, MAX_EFFORT)
