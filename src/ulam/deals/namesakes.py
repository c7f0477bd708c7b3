"""Built-in games whose names stand for other games in PySolFC.

Its deal numbers must not pass off one game as another. Only that check reads a game's name.
"""

import logging
from functools import lru_cache

from ulam.errors import UlamError
from ulam.rules.catalogue import built_in
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of

# How the layout of PySolFC's game differs.
OTHER_LAYOUTS = {
    "carpet": "lays out the aces, and lets a hole stay open. That is carpet-pysol",
    "castles-in-spain": "deals all but the top cards face down. "
    "Add --set tableau.hidden=true to play that",
    "colours": "lets the shuffle say which colour has the two and the four",
    "grandfather": "has two decks and twenty piles. That is grandfather-pysol. Its Tvete's "
    "Grandfather deals this game in another order",
    "lucas": "deals four cards to each pile with the aces among them, and moves runs. Add "
    "--set tableau.depth=4 --set foundations.laid_out= --set tableau.groups=runs to play that",
    "thirty-six": "sends the aces home as they are dealt",
}
_ON_THE_BASE = "lets a card go on one of the base rank"
_WRAPPING = f"{_ON_THE_BASE}. Add --set tableau.wraps=true to play that"
_CANFIELD = f"{_ON_THE_BASE}, and moves a top card or a whole pile. That is canfield-pysol"
_WHOLE_PILES = (
    "moves a top card or a whole pile. Add --set tableau.groups=top-or-whole-pile to play that"
)
# How its rules differ, where the cards lie alike.
OTHER_RULES = {
    "accordion": "also moves a pile to the right",
    "agnes-sorel": _WRAPPING,
    "american-toad": _WRAPPING,
    "canfield": _CANFIELD,
    "canfield-casino": f"turns one card at a time, in one pass, and {_ON_THE_BASE}",
    "canfield-strict": _CANFIELD,
    "chameleon": _WHOLE_PILES,
    "double-klondike": "turns one card at a time. That is gargantua-redeal",
    "exiled-kings": "moves runs. Add --set tableau.groups=runs to play that",
    "klondike": "turns one card at a time. That is klondike-draw-1",
    "klondike-vegas": "turns one card at a time, in one pass. That is klondike-vegas-draw-1",
    "penguin": _WRAPPING,
    "pyramid": "is won only once the stock is cleared too. That is pyramid-strict",
    "rainbow": _WHOLE_PILES,
    "spanish-patience": "sinks the kings and builds home in alternating colours. "
    "This game is its Spanish Patience II",
}


@lru_cache(maxsize=256)
def check_namesake(rules: Rules) -> None:
    """Refuse another layout, and tell of other rules once, unless the user has changed them."""
    difference = (OTHER_LAYOUTS | OTHER_RULES).get(rules.name)
    if difference is None:
        return
    own = built_in(rules.name)
    assert isinstance(own, Rules)
    theirs = f"PySolFC's {own.title.partition(',')[0]} {difference}."
    if rules.name in OTHER_LAYOUTS and _layout(rules) == _layout(own):
        raise UlamError(f"the numbering pysol has no deals of this game. {theirs}")
    if rules == own:
        logging.getLogger("ulam").warning(theirs)


def _layout(rules: Rules) -> tuple[object, ...]:
    return shape_of(rules), rules.tableau.hidden
