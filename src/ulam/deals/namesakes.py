"""Built-in games whose names stand for other games in PySolFC.

Its deal numbers must not pass off one game as another. Only that check reads a game's name.
"""

from functools import lru_cache

from ulam.errors import UlamError, warn
from ulam.rules.catalogue import built_in
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of

# How the layout of PySolFC's game differs.
OTHER_LAYOUTS = {
    "castles-in-spain": "deals all but the top cards face down. That is castles-in-spain-pysol",
    "grandfather": "has two decks and twenty piles. That is grandfather-pysol, and its nearest "
    "to this game is tvetes-grandfather",
    "lucas": "deals four cards to each pile with the aces among them, and moves runs. "
    "That is lucas-pysol",
    "thirty-six": "sends the aces home as they are dealt. That is thirty-six-pysol",
}
_ON_THE_BASE = "lets a card go on one of the base rank"
_WHOLE_PILES = "moves a top card or a whole pile"
_CANFIELD = f"{_ON_THE_BASE}, and {_WHOLE_PILES}. That is canfield-pysol"
# How its rules differ, where the cards lie alike.
OTHER_RULES = {
    "accordion": "also moves a pile to the right",
    "aces-up": "may deal a row before every discard is made. That is aces-up-pysol",
    "american-toad": f"{_ON_THE_BASE}, and shows its reserve. That is american-toad-pysol",
    "canfield": _CANFIELD,
    "canfield-casino": f"turns one card at a time, in one pass, and {_ON_THE_BASE}. "
    "That is canfield-casino-pysol",
    "canfield-strict": _CANFIELD,
    "chameleon": f"{_WHOLE_PILES}. That is chameleon-pysol",
    "double-klondike": "turns one card at a time. That is gargantua-redeal",
    "exiled-kings": "moves runs. That is exiled-kings-pysol",
    "klondike": "turns one card at a time. That is klondike-draw-1",
    "klondike-vegas": "turns one card at a time, in one pass. That is klondike-vegas-draw-1",
    "penguin": f"{_ON_THE_BASE}. That is penguin-pysol",
    "pyramid": "is won only once the stock is cleared too. That is pyramid-strict",
    "rainbow": f"{_WHOLE_PILES}. That is rainbow-pysol",
    "spanish-patience": "sinks the kings and builds home in alternating colours. "
    "That is spanish-patience-pysol, and this game is its Spanish Patience II",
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
        warn(theirs)


def _layout(rules: Rules) -> tuple[object, ...]:
    return shape_of(rules), rules.tableau.hidden
