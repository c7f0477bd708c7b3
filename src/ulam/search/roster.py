"""The searches, the most special first."""

from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.schema import Rules
from ulam.search.beam.engine import BeamSearch
from ulam.search.beam.relay import RELAY
from ulam.search.canfield.engine import CanfieldSearch
from ulam.search.capped.engine import CAPPED
from ulam.search.castle.engine import CASTLE
from ulam.search.chains.engine import CHAINS
from ulam.search.eased import Eased
from ulam.search.families.accordion import ACCORDION
from ulam.search.families.discards import DISCARDS
from ulam.search.families.gallery import GALLERY
from ulam.search.families.gaps import GAPS
from ulam.search.families.grid import GRID
from ulam.search.families.ladders import LADDERS
from ulam.search.families.ladders_timetable import timetabled
from ulam.search.families.pairs import PAIRS
from ulam.search.families.peaks import PEAKS
from ulam.search.freecell.engine import FreeCellSearch
from ulam.search.general import plan as general
from ulam.search.general.engine import GeneralSearch
from ulam.search.general.restarts import Restarts
from ulam.search.kings.engine import KingsSearch
from ulam.search.klondike.brief import BriefKlondike
from ulam.search.klondike.engine import KlondikeSearch
from ulam.search.klondike.plan import Pruning
from ulam.search.model_search import ModelSearch
from ulam.search.protocol import Search
from ulam.search.rainbow.engine import RAINBOW
from ulam.search.yukon.engine import YukonSearch

MODELS = (PAIRS, PEAKS, ACCORDION, GAPS, GRID, DISCARDS, LADDERS, GALLERY)
_OF_FAMILIES = {model.sections: ModelSearch(model) for model in MODELS}
# The searches as first released. The player `lookahead` and the deals that a bank must hold rest on
# what they find within a limit of states or memory, so their order of positions never changes.
FIRST_SEARCHES: tuple[Search, ...] = (
    *_OF_FAMILIES.values(),
    KlondikeSearch(Pruning(last_pass=False)),
    GeneralSearch(general.Pruning(safe_builds=False)),
)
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


def search_for(rules: Rules, start: Position, among: tuple[Search, ...] = SEARCHES) -> Search:
    for search in among:
        if search.covers(rules, start):
            return search
    raise UlamError(f"no search covers the rules of {rules.name}")
