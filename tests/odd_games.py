"""Games in groups that use each idea once, and that leave their placing to ulam."""

# ruff: noqa: E501

import ulam
from ulam.rules.files import parse_rules

_FILES = {
    "three-wastes": """
        piles.foundations = {count = 4, build = "any-suit"}
        piles.fans = {kind = "tableau", count = 8, depth = 3, deal = "kings-sink", build = "any-suit", starts = "none"}
        piles.wastes = {count = 3, depth = 1}
        stock.to = "waste"
    """,
    "plait": """
        deck.copies = 2
        piles.foundations = {count = 8, base = "dealt", depth = "1 0 0 0 0 0 0 0", starts = "base", step = "up-or-down", direction = "by-group", wraps = true}
        piles.plait = {kind = "reserve", depth = 20, shows = "spread"}
        piles.corners = {kind = "cell", count = 4, depth = 1, refill = "plait", starts = "none"}
        piles.sides = {kind = "cell", count = 8, depth = 1, sources = "waste"}
        piles.waste.count = 1
        stock = {to = "waste", passes = 3}
    """,
    "arc": """
        deck.copies = 2
        piles.aces = {kind = "foundation", count = 4, laid_out = "A own-suit"}
        piles.kings = {kind = "foundation", count = 4, laid_out = "K own-suit", starts = "K", step = "down"}
        piles.tableau = {count = 16, depth = 6, shows = "squared", build = "same-suit", step = "up-or-down", wraps = true, starts = "none"}
        stock = {redeal = "rotated", passes = 4}
    """,
    "lift": """
        piles.top = {kind = "reserve", depth = 1, face_down = "covered", covered_by = "middle"}
        piles.middle = {kind = "reserve", count = 2, depth = 1, face_down = "covered", covered_by = "low:1-2 / low:2-3"}
        piles.low = {kind = "reserve", count = 3, depth = 1}
        piles.hole = {depth = 1, wraps = true}
        stock.to = "hole"
    """,
    "seepage": """
        piles.first = {kind = "foundation", base = "dealt", depth = 1, starts = "base", step = "any"}
        piles.rest = {kind = "foundation", count = 3, starts = "base", step = "any", follows = "first / rest:1 / rest:2", starts_beside = "first / rest:1 / rest:2"}
        piles.reserve = {count = 4, depth = 4, shows = "top-card"}
        piles.waste.count = 1
        stock = {to = "waste", draw = 3, passes = "unlimited"}
    """,
    "sails": """
        deck.copies = 2
        piles.hub = {kind = "foundation", laid_out = "A", build = "any-suit", wraps = true, limit = 52, sources = "sails waste corners"}
        piles.corners = {kind = "foundation", count = 4, starts = "K", step = "down", build = "any-suit", gives = "top"}
        piles.sails = {kind = "cell", count = 8, depth = 1, refill = "waste stock", starts = "none"}
        piles.waste.count = 1
        stock.to = "waste"
    """,
    "chosen-base": """
        deck.copies = 2
        piles.foundations = {count = 8, base = "chosen-first", starts = "base", build = "red-black", wraps = true}
        piles.tableau = {count = 9, depth = "1 1 1 1 0 0 0 0 0", wraps = true, refill = "stock", sources = "any but reserve"}
        piles.reserve = {depth = 11, shows = "spread"}
        piles.waste.count = 1
        stock.to = "waste"
    """,
    "batches": """
        piles.foundations.count = 4
        piles.tableau = {count = 6, depth = 1, step = "any", build = "any-suit", sources = "stock", refill = "stock"}
        stock = {plays = true, batch = 6}
    """,
    "every-other": """
        deck = {without = "2 3 4 5 6", jokers = 2}
        piles.foundations.count = 4
        piles.tableau = {count = 4, depth = 5, face_down = "odd", gives = "runs", step = "down / up"}
        piles.reserve = {count = 2, depth = 3, face_down = "all"}
        stock.to = "tableau"
    """,
    "two-holes": """
        piles.holes = {count = 2, depth = 1, wraps = true}
        piles.tableau = {count = 7, depth = 5, build = "none", starts = "none"}
        stock.onto = "holes"
    """,
    "steps": """
        piles.foundations = {count = 2, build = "any-suit", sequence = "A 2 3 4 5 6 7 8 9 10 J Q K / 2 4 6 8 10 Q A 3 5 7 9 J K", laid_out = "first"}
        piles.more = {kind = "foundation", count = 2, build = "any-suit", step = "up-3", wraps = true, starts = "3"}
        piles.tableau = {count = 4, step = "any", build = "any-suit", sources = "stock"}
        stock.plays = true
    """,
    "in-place": """
        deck = {suits = 2, copies = 2}
        piles.tableau = {count = 7, depth = 7, face_down = "3 3 3 3 0 0 0", build = "same-suit", gives = "runs", runs = "loose", starts = "K", ends = "in-order"}
        stock.onto = "tableau:1-3"
    """,
}
_HOUSE_RULES = [
    ("klondike", {"deck.jokers": 2}),
    ("klondike", {"stock.draws": "3 2 1", "stock.passes": 3}),
    ("klondike", {"stock.redeal": "shuffled", "stock.passes": 3}),
    ("freecell", {"deck.without": "2 3"}),
    ("canfield", {"deck.jokers": 1}),
    ("golf", {"stock.passes": 2}),
    ("tri-peaks", {"stock.passes": 2, "deck.jokers": 2}),
    ("spider-2-suits", {"tableau.step": "down / up"}),
]

ODD = {name: parse_rules(text, name) for name, text in _FILES.items()}
IN_GROUPS = [*ODD.values(), *(ulam.load(game, changes) for game, changes in _HOUSE_RULES)]
