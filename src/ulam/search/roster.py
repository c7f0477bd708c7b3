"""The searches, the most special first."""

from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.schema import Rules
from ulam.search.core.eased import Eased
from ulam.search.core.model_search import ModelSearch
from ulam.search.core.protocol import Search
from ulam.search.games.beam.engine import BeamSearch
from ulam.search.games.beam.relay import RELAY
from ulam.search.games.canfield.engine import CanfieldSearch
from ulam.search.games.capped.engine import CAPPED
from ulam.search.games.castle.engine import CASTLE
from ulam.search.games.chains.engine import CHAINS
from ulam.search.games.families.accordion import ACCORDION
from ulam.search.games.families.discards import DISCARDS
from ulam.search.games.families.gallery import GALLERY
from ulam.search.games.families.gaps import GAPS
from ulam.search.games.families.grid import GRID
from ulam.search.games.families.ladders import LADDERS
from ulam.search.games.families.ladders_timetable import timetabled
from ulam.search.games.families.pairs import PAIRS
from ulam.search.games.families.peaks import PEAKS
from ulam.search.games.freecell.engine import FreeCellSearch
from ulam.search.games.general.engine import GeneralSearch
from ulam.search.games.general.restarts import Restarts
from ulam.search.games.kings.engine import KingsSearch
from ulam.search.games.klondike.brief import BriefKlondike
from ulam.search.games.klondike.engine import KlondikeSearch
from ulam.search.games.rainbow.engine import RAINBOW
from ulam.search.games.yukon.engine import YukonSearch

MODELS = (PAIRS, PEAKS, ACCORDION, GAPS, GRID, DISCARDS, LADDERS, GALLERY)
_OF_FAMILIES = {model.sections: ModelSearch(model) for model in MODELS}
SEARCHES: tuple[Search, ...] = (
    timetabled(_OF_FAMILIES[LADDERS.sections]),
    *_OF_FAMILIES.values(),
    CAPPED,
    KingsSearch(RELAY),
    RELAY,
    CHAINS,
    BeamSearch(),
    CanfieldSearch(),
    RAINBOW,
    YukonSearch(GeneralSearch()),
    FreeCellSearch(CASTLE),
    FreeCellSearch(GeneralSearch()),
    BriefKlondike(),
    Eased(CanfieldSearch(), GeneralSearch()),
    Eased(KlondikeSearch(), CASTLE),
    Eased(KlondikeSearch(), GeneralSearch()),
    CASTLE,
    Restarts(),
    GeneralSearch(),
)


def search_for(rules: Rules, start: Position) -> Search:
    for search in SEARCHES:
        if search.covers(rules, start):
            return search
    raise UlamError(f"no search covers the rules of {rules.name}")
