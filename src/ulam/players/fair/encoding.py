"""What players need of an encoding: its moves, and a line between what shows and what does not.

An encoding's first plan holds the whole deal. A choice reads only the plan that `observe` gives,
which holds nothing of the unseen cards' order. A guess, or determinisation, deals those cards
afresh. So that one list of moves serves every guess, a move goes by its index in the list, and the
list never depends on an unseen card.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array, Record, inline
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.best_first import has_same_key

Measure = Callable[[Record, Array], int]
KindOf = Callable[[Rules], str]  # The table of weights.toml that suits these rules.
LineOf = Callable[[Rules, Position, Array, Array, Array], Line]
Unseen = Mapping[str, int]  # By pile: how many cards at its bottom are unknown.
SURE = 1024  # A chance of 1.
MOVE, INDEX = range(2)  # The columns of a path, which has a row for each move made.


@inline
def _nothing(plan: Record, node: Array) -> None:
    pass


@inline
def _zero(plan: Record, node: Array) -> int:
    return 0


@inline
def _own_plan(plans: Array, node: Array) -> Record:
    return plans[0]


@inline
def _no_priority(plan: Record, node: Array, spare: Array, index: int) -> int:
    return 0


@inline
def _no_hindsight(plan: Record, probes: Any, node: Array, is_new_sample: bool) -> tuple[bool, int]:
    return False, 0


@inline
def _no_upper_bound(plan: Record, node: Array) -> int:
    return 1 << 20


class Encoding(NamedTuple):
    """After `line_of` come kernels. Plans have `cards`, `moves`, `key_words` and `node_words`."""

    kind_of: KindOf
    encode: Callable[[Rules, Position, Unseen], tuple[Array, Array]]  # The plans, and the root.
    line_of: LineOf  # Given those, and a path.
    list_moves: Measure
    # (plan, child, parent, index). What the move uncovers stays unknown until `turn_up`.
    make_child: Callable[[Record, Array, Array, int], None]
    reveals: Callable[[Record, Array, Array], bool]  # (plan, child, parent): is anything learned?
    is_tap: Callable[[int], bool]  # Is this move a turn of the stock, a dealt row or a redeal?
    # (sampled, real, node, dice): what `real` knows at the node, and the rest dealt afresh.
    determinise: Callable[[Record, Record, Array, Array], None]
    unseen: Measure
    cards_out: Measure  # Zero once the game is won.
    cards_home: Measure
    # (plan, child, parent, afresh): lower is better. Unless `afresh`, the parent was costed.
    cost: Callable[[Record, Array, Array, bool], int]
    stock_cost: Measure = _zero  # What a position costs more when the stock is to be tapped.
    chance: Measure = _zero  # Of a win, where a rollout is cut short.
    # A hash of all that a choice reads and a rollout can change, or 0. See players/memo.py.
    sight: Measure = _zero
    begin: Callable[[Record, Array], None] = _nothing  # Forget what has shown since the root.
    turn_up: Callable[[Record, Array], None] = _nothing  # Turn up what the last move uncovered.
    observe: Callable[[Array, Array], Record] = _own_plan
    # (plan, node, spare node, index): how much the greedy player likes a listed move.
    priority: Callable[[Record, Array, Array, int], int] = _no_priority
    # (plan, probes, node, is_new_sample): does a short search that peeks win? And its work.
    hindsight: Callable[[Record, Any, Array, bool], tuple[bool, int]] = _no_hindsight
    probes: Callable[[], Any] = int  # This thread's memory for `hindsight`.
    upper_bound: Measure = _no_upper_bound  # On the cards home, where no card is unseen.
    stands_for: Callable[[Record, Array, Array], bool] = has_same_key  # See best_first.py.
    # No kernels: may any cards of the stock and the waste be unseen? And (root, those cards).
    can_mask_gaps: Callable[[Rules], bool] = lambda rules: False
    mask_gaps: Callable[[Array, Sequence[Card]], None] = lambda root, cards: None

    @property
    def is_masked(self) -> bool:
        """Does the first plan itself keep the unseen cards from every choice?"""
        return self.observe is _own_plan


def numbers(names: str) -> list[tuple[str, type]]:
    return [(name, np.int64) for name in names.split()]


def extended(kind: np.dtype, *fields: tuple[Any, ...]) -> np.dtype:
    """A search's plan with more fields. The search's kernels take it as their own.

    They come first, as Numba warns of a record that starts like another.
    """
    return np.dtype([*fields, *[(name, kind[name]) for name in kind.names or ()]], align=True)


def widened(plans: Array, kind: np.dtype) -> Array:
    """The first plan, as one of an extended kind."""
    wide = np.zeros(kind.itemsize, np.uint8)
    wide[-plans.itemsize :] = plans[:1].view(np.uint8)
    return wide.view(kind)


def copied(plans: Array, times: int = 1) -> Array:
    """As bytes, since NumPy copies records field by field."""
    return np.concatenate([plans.view(np.uint8)] * times).view(plans.dtype)
