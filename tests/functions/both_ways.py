"""A function's results in machine code and in Python, with no check or fallback between them."""

import numpy as np

from ulam.deals.shuffle import Dealer
from ulam.functions import tags
from ulam.functions.compiled import CompiledLoop
from ulam.functions.plain import Plain


def compiled_and_plain(game, function=None, deals=300):
    """Labels are numbered by their first showing, and a deal that failed gives `...`."""
    plain = Plain(game, function, Dealer(7))
    decks = np.array([plain.dealer.deck(plain.pack, n) for n in range(1, deals + 1)])
    found, words = np.zeros(deals, np.int8), np.zeros(deals, np.int64)
    CompiledLoop(plain).run(decks, found, words, 1, np.zeros(2, np.int64))
    hashes, labels = {}, {}

    def value(tag, word):
        if tag == tags.STR:
            return "label", hashes.setdefault(word, len(hashes))
        kinds = {tags.INT: int(word), tags.BOOL: bool(word), tags.NONE: None, tags.FAILED: ...}
        return float(word.view(np.float64)) if tag == tags.FLOAT else kinds[tag]

    results = [plain.one(n, deck) for n, deck in enumerate(decks.tolist(), 1)]
    return [*map(value, found, words)], [
        ("label", labels.setdefault(r, len(labels))) if isinstance(r, str) else r for r in results
    ]
