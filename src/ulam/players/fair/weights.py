"""The expert's weights, by kind of game."""

import numpy as np

from ulam.search.core.weights import WeightsFile

WEIGHTS = WeightsFile(__file__)


def weights_for(kind: str, record: np.dtype) -> tuple[int, ...]:
    """The values of a record's fields. What a table leaves out is zero."""
    table = WEIGHTS.tables[kind]
    return tuple(table.get(name, 0) for name in record.names or ())
