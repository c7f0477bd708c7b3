"""Sets of one deck's cards, as words. A card's bit is 4 * its rank above the base + its suit."""

from ulam import cards
from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import inline
from ulam.rules.schema import Rules

ONE_SUIT = 0x0001_1111_1111_1111
ACES = 15


def face_in(rules: Rules, start: Position, card: Card) -> int:
    return 4 * ((cards.rank(card) - start.base) % rules.deck.ranks) + cards.suit(card)


@inline
def from_the_ace(faces: int) -> int:
    """In each suit, the unbroken run of these faces that starts at the ace."""
    for ranks in (1, 2, 4, 8):
        faces &= faces << 4 * ranks | (1 << 4 * ranks) - 1
    return faces
