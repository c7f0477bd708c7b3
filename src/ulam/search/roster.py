"""The searches, the most special first. Each is a list of stages."""

import math
from dataclasses import replace

from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.schema import Rules
from ulam.rules.traits import is_over_one_deck
from ulam.search.core.fewest_moves import Counted
from ulam.search.core.model_search import model_counter, model_stage
from ulam.search.core.relaxation import relaxed
from ulam.search.core.stages import PROVING_TURNS, QUICK_LOOK, WINNING_TURNS, Share, Stages
from ulam.search.games.beam.engine import BEAM, PARTIAL_BEAM
from ulam.search.games.canfield.engine import CANFIELD
from ulam.search.games.capped.engine import CAPPED
from ulam.search.games.families.accordion import ACCORDION
from ulam.search.games.families.discards import DISCARDS
from ulam.search.games.families.gallery import GALLERY
from ulam.search.games.families.gaps import GAPS
from ulam.search.games.families.grid import GRID
from ulam.search.games.families.ladders import LADDERS
from ulam.search.games.families.ladders_timetable import TIMETABLE
from ulam.search.games.families.pairs import PAIRS
from ulam.search.games.families.peaks import PEAKS
from ulam.search.games.families.peaks_layers import MANY_PEAKS_IN_LAYERS, PEAKS_IN_LAYERS
from ulam.search.games.freecell.engine import FREECELL
from ulam.search.games.general.castle.engine import CASTLE
from ulam.search.games.general.engine import GENERAL
from ulam.search.games.groups import shortest as groups
from ulam.search.games.groups.counts.engine import COUNTS, COUNTS_BEAM
from ulam.search.games.groups.engine import GROUPS, GROUPS_BEAM
from ulam.search.games.groups.parking import PARKING
from ulam.search.games.in_suit.engine import IN_SUIT
from ulam.search.games.kings.engine import KINGS_LOSSES, KINGS_WINS
from ulam.search.games.klondike.engine import KLONDIKE
from ulam.search.games.klondike.short_wins import KLONDIKE_SHORT_WINS
from ulam.search.games.rainbow.engine import RAINBOW, RAINBOW_UNWRAPPED, RAINBOW_WITH_A_GAP
from ulam.search.games.singles import engine as singles
from ulam.search.games.yukon.engine import YUKON

MODELS = (PAIRS, PEAKS, ACCORDION, GAPS, GRID, DISCARDS, LADDERS, GALLERY)
_OF_FAMILIES = {model.sections: model_stage(model) for model in MODELS}
# The general search decides most deals sooner than a special one, and in fewer moves.
_FIRST_LOOK = replace(GENERAL, share=QUICK_LOOK)
_LOOK_AT_ONE_DECK = replace(
    GENERAL,
    covers=lambda rules, start: not is_over_one_deck(rules) and GENERAL.covers(rules, start),
    share=Share(4_000),
)
# For a search that shows a loss soon or hardly ever, as with two decks.
_SHORT_TURNS = PROVING_TURNS._replace(growth=3)
_OF_TWO_DECKS = replace(
    GENERAL,
    covers=lambda rules, start: is_over_one_deck(rules) and GENERAL.covers(rules, start),
    share=_SHORT_TURNS,
)
_WITH_A_STOCK = replace(
    GENERAL,
    covers=lambda rules, start: (
        rules.stock.to in ("waste", "tableau") and GENERAL.covers(rules, start)
    ),
    share=Share(100_000, growth=16),
)
_WITH_LOOSE_RUNS = replace(
    GROUPS_BEAM,
    covers=lambda rules, start: rules.tableau.groups == "any" and GROUPS_BEAM.covers(rules, start),
    share=WINNING_TURNS,
)

SEARCHES: tuple[Stages, ...] = (
    (replace(_OF_FAMILIES[LADDERS.sections], share=PROVING_TURNS), TIMETABLE),
    (PEAKS_IN_LAYERS,),
    (MANY_PEAKS_IN_LAYERS,),
    *[(stage,) for stage in _OF_FAMILIES.values()],
    (KLONDIKE_SHORT_WINS, KLONDIKE),
    (_LOOK_AT_ONE_DECK, COUNTS_BEAM, COUNTS),
    (COUNTS_BEAM, COUNTS),
    (_FIRST_LOOK, CAPPED),
    (KINGS_WINS, KINGS_LOSSES, _OF_TWO_DECKS, PARTIAL_BEAM),
    (_OF_TWO_DECKS, PARTIAL_BEAM, _WITH_LOOSE_RUNS),
    (_OF_TWO_DECKS, PARTIAL_BEAM),
    (replace(GENERAL, share=PROVING_TURNS), PARTIAL_BEAM),
    (PARTIAL_BEAM, replace(GROUPS, share=_SHORT_TURNS)),
    (BEAM,),
    (CANFIELD,),
    (
        replace(RAINBOW, share=PROVING_TURNS),
        replace(RAINBOW_UNWRAPPED, share=PROVING_TURNS),
        replace(RAINBOW_WITH_A_GAP, share=PROVING_TURNS),
        replace(GENERAL, share=_SHORT_TURNS),
    ),
    (_FIRST_LOOK, RAINBOW),
    (YUKON, GENERAL),
    (replace(FREECELL, is_for_moves=True), IN_SUIT, _FIRST_LOOK, CASTLE),
    (IN_SUIT, _FIRST_LOOK, CASTLE),
    (IN_SUIT, GENERAL),
    (FREECELL, _FIRST_LOOK, CASTLE),
    (FREECELL, GENERAL),
    (relaxed(CANFIELD), GENERAL),
    (relaxed(KLONDIKE), GENERAL),
    (_FIRST_LOOK, CASTLE),
    (_OF_TWO_DECKS, replace(GROUPS_BEAM, share=WINNING_TURNS._replace(growth=3))),
    (_WITH_A_STOCK, replace(GROUPS_BEAM, share=Share(150_000, growth=8))),
    (GENERAL,),
    (replace(GROUPS_BEAM, share=Share(5_000, growth=2)), PARKING, GROUPS),
    (GROUPS_BEAM, GROUPS),
)
COUNTERS = (*map(model_counter, MODELS), singles.counted, groups.counted)  # For shortest wins.


def search_for(rules: Rules, start: Position, memory: float = math.inf) -> Stages:
    """The first search of which every stage covers the position, and fits the memory."""
    for stages in SEARCHES:
        for stage in stages:
            if not stage.covers(rules, start) or memory < stage.least_memory:
                break
        else:
            return stages
    raise UlamError(f"no search covers the rules of {rules.name}")


def counted_game(rules: Rules, start: Position) -> Counted | None:
    return next(filter(None, (counted(rules, start) for counted in COUNTERS)), None)
