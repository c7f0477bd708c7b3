"""The weights of score.py. weights.toml says what each is."""

from ulam.search.core.weights import WeightsFile

WEIGHTS = WeightsFile(__file__)
ROLES = "pile", "reserve", "waste"
PILE, RESERVE, TALON = range(len(ROLES))
_OF_A_CARD = "card low blocks on_twin on_host heads crowd stuck".split()
CARD, LOW, BLOCKS, ON_TWIN, ON_HOST, HEADS, CROWD, STUCK = range(len(_OF_A_CARD))
ROLE_WIDTH = len(_OF_A_CARD)
_OUTLOOKS = "now", "tops", "soon", "later", "last"
_OVERALL = "talon talon_low emptied space more_spaces late_space places movable home".split()
NAMES = [
    *[f"{role}_{each}" for role in ROLES for each in _OF_A_CARD],
    *[f"{outlook}_{each}" for outlook in _OUTLOOKS for each in ("ready", "heads")],
    *_OVERALL,
]
NOW, TOPS_OUT, SOON, LATER, LAST = (NAMES.index(f"{each}_ready") for each in _OUTLOOKS)
IN_TALON, TALON_LOW, EMPTIED, SPACE, MORE_SPACES, LATE_SPACE, PLACES, MOVABLE, HOME = map(
    NAMES.index, _OVERALL
)
