"""Each family's referee."""

from functools import lru_cache

from ulam.referee.base import Referee
from ulam.referee.families.accordion import AccordionReferee
from ulam.referee.families.discards import DiscardsReferee
from ulam.referee.families.gallery import GalleryReferee
from ulam.referee.families.gaps import GapsReferee
from ulam.referee.families.grid import GridReferee
from ulam.referee.families.ladders import LaddersReferee
from ulam.referee.families.pairs import PairReferee
from ulam.referee.families.peaks import PeaksReferee
from ulam.referee.piles import PileReferee
from ulam.rules.families.accordion import Accordion
from ulam.rules.families.columns import Columns
from ulam.rules.families.discards import Discards
from ulam.rules.families.gallery import Gallery
from ulam.rules.families.gaps import Gaps
from ulam.rules.families.grid import Grid
from ulam.rules.families.ladders import Ladders
from ulam.rules.families.peaks import Peaks
from ulam.rules.families.pyramid import Pyramid
from ulam.rules.schema import Rules

_REFEREES: dict[type, type[Referee]] = {
    Pyramid: PairReferee,
    Columns: PairReferee,
    Peaks: PeaksReferee,
    Accordion: AccordionReferee,
    Gaps: GapsReferee,
    Grid: GridReferee,
    Discards: DiscardsReferee,
    Ladders: LaddersReferee,
    Gallery: GalleryReferee,
}


@lru_cache(maxsize=64)
def referee_for(rules: Rules) -> Referee:
    return _REFEREES.get(type(rules.layout), PileReferee)(rules)
