"""Show a position lost by an easier game that only counts hosts, and forgets who lies on which.

A state says only which cards are home, which are loose as in `twins.py`, and which are unmoved.
Each loose card needs a host of its own, among the loose cards and the piles' top unmoved ones, or
else a cell or a space. An unmoved card may come loose, and a card may go home, if there are places
for all without it as a host. Every real move passes that test, so a loss holds in the real game.

Some moves are made at once, or not at all, as the easier game is then no worse off:
- A card goes home if no card is out that could lie on it. If cards can come back, any card goes,
  and counts as a host there.
- A pile's last card moves only home if no space can be filled. So does a king that is last, if only
  kings fill spaces and there is no cell.
- In suit, with no cell, a bare card comes loose if its host is loose or is such a last card. No
  other card wants that host, which has no move to make until this one is home.

It needs the rules that `plan.covers` allows.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.probe import State, prober, store
from ulam.search.core.sets_by_rank import ACES, ONE_SUIT
from ulam.search.games.general.castle.stuck import is_stuck, whole_ranks
from ulam.search.games.general.castle.twins import loose_faces
from ulam.search.games.general.nodes import height
from ulam.search.games.general.plan import KINGS, NEVER

BYTES = 0x0101_0101_0101_0101


@inline
def counted_state(plan: Record, node: Array) -> State:
    """Positions that differ by swaps of twins have the same. Its third word is the top cards."""
    home, tops = 0, 0
    for suit in range(plan.suits):
        home |= ONE_SUIT << suit & (1 << 4 * height(plan, node, suit)) - 1
    left = unmoved = plan.deck & ~(home | loose_faces(plan, node))
    while left:
        face, left = lowest_bit(left), left & left - 1
        tops |= (plan.above[face] & unmoved == 0) << face
    return State(unmoved, home, tops, 0)


@inline
def _by_rank(faces: int) -> int:
    """How many of each rank, in its four bits."""
    pairs = (faces & 5 * ONE_SUIT) + (faces >> 1 & 5 * ONE_SUIT)
    return (pairs & 3 * ONE_SUIT) + (pairs >> 2 & 3 * ONE_SUIT)


@inline
def _has_room(plan: Record, loose: int, hosts: int, spaces: int) -> bool:
    """Is there a place for each loose card? One in a space is still a host, but not in a cell."""
    spaces = min(spaces, count_bits(loose & plan.space_takes))
    for cells in range(plan.cells, -1, -1):
        homeless, one_of_them = 0, 0
        for kind in range(plan.kinds):
            riders = loose & plan.kind_faces[kind]
            places = _by_rank(hosts & plan.kind_hosts[kind]) >> 4
            short = (_by_rank(riders) | 8 * ONE_SUIT) - places  # The 8 stays unless hosts abound.
            short &= 7 * (short >> 3 & ONE_SUIT)
            homeless, one_of_them = homeless + short, one_of_them | riders & whole_ranks(short)
        count = ((homeless & 15 * BYTES) + (homeless >> 4 & 15 * BYTES)) * BYTES >> 56
        if spaces or not 0 < count <= cells:
            break
        one_of_them = one_of_them & ~hosts or one_of_them & -one_of_them  # The moving card first.
        loose, hosts = loose ^ one_of_them, hosts & ~one_of_them
    return bool(count <= cells + spaces)


@inline
def _without(plan: Record, state: State, card: int, home: int) -> State:
    unmoved, _, tops, _ = state
    uncovered = plan.beneath[lowest_bit(card)] if card & unmoved else 0
    return State(unmoved & ~card, home, tops & ~card | uncovered, 0)


@inline
def _safe_faces(plan: Record, home: int) -> int:
    out, in_demand = plan.deck & ~home, 0
    if plan.removable:
        return -1
    for kind in range(plan.kinds):
        in_demand |= whole_ranks(out & plan.kind_faces[kind]) << 4 & plan.kind_hosts[kind]
    return ~in_demand


@inline
def _wanted(plan: Record, home: int) -> int:
    return int((home << 4 | ACES) & plan.deck & ~home)


@inline
def _fixed(plan: Record) -> int:
    """The last cards of piles that gain nothing by a move."""
    if plan.spaces == NEVER:
        return int(plan.floors)
    return int(plan.floors & plan.space_takes * (plan.spaces == KINGS and plan.cells == 0))


@inline
def _settled(plan: Record, state: State) -> State:
    while True:
        unmoved, home, tops, _ = state
        loose = plan.deck & ~(unmoved | home)
        going = _wanted(plan, home) & (loose | tops) & _safe_faces(plan, home)
        card = going & -going
        if not card and plan.in_suit:
            going = (loose | tops & _fixed(plan)) >> 4 & tops & ~_fixed(plan) & ~(loose << 4)
        if not going:
            return state
        state = _without(plan, state, going & -going, home | card)


@inner
def _list_children(plan: Record, state: State) -> int:
    unmoved, home, tops, _ = state
    loose, wanted = plan.deck & ~(unmoved | home), _wanted(plan, home)
    hosts = loose | tops & plan.in_piles | home * plan.removable
    spaces = plan.piles - count_bits(unmoved & plan.floors)
    plan.listed, left = 0, tops | loose & wanted
    while left:
        card, left = left & -left, left & left - 1
        if card & wanted and _has_room(plan, loose & ~card, hosts & ~card, spaces):
            _emit(plan, _without(plan, state, card, home | card))
        if card & tops & ~_fixed(plan) and _has_room(plan, loose | card, hosts & ~card, spaces):
            _emit(plan, _without(plan, state, card, home))
    return int(plan.listed)


@inline
def _emit(plan: Record, state: State) -> None:
    store(plan.children[plan.listed], _settled(plan, state), 0)
    plan.listed += 1


@inline
def _is_won(plan: Record, state: State) -> bool:
    return bool(state.home == plan.deck)


@inline
def _promise(plan: Record, state: State) -> int:
    unmoved, home, _, _ = state
    return count_bits(unmoved) + 2 * count_bits(unmoved & plan.floors) - 2 * count_bits(home)


try_counted_game = prober(
    settled=_settled,
    is_won=_is_won,
    is_dead_end=is_stuck,
    list_children=_list_children,
    promise=_promise,
)
