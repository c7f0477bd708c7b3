"""Random rules of each family, on decks small enough for brute force."""

from ulam.errors import UlamError
from ulam.rules.catalogue import load


def _deck(rng, *sizes):
    return dict(zip(("suits", "ranks", "copies"), rng.choice(sizes), strict=True))


def _sum(rng, deck):
    return rng.choice(["equal", deck["ranks"], deck["ranks"], deck["ranks"] + 1])


def pyramid(rng):
    deck = _deck(rng, (4, 4, 1), (2, 7, 1), (3, 5, 1), (2, 3, 2))
    section = {"rows": rng.randint(2, 4), "peaks": rng.randint(1, 2), "sum": _sum(rng, deck)}
    section |= {"hidden": rng.random() < 0.4, "clear_stock": rng.random() < 0.3}
    stock = {"to": "waste", "passes": rng.choice([1, 1, 2, 3, "unlimited"])}
    stock["draw"] = rng.choice([1, 1, 2, 3])
    aside = {
        "reserve": {"size": rng.choice([0, 0, 2])},
        "cells": {"count": rng.choice([0, 0, 1, 2])},
    }
    return {"deck": deck, "pyramid": section, "stock": stock, **aside}


def columns(rng):
    deck = _deck(rng, (4, 4, 1), (2, 7, 1), (4, 5, 1), (2, 4, 2))
    section = {"count": rng.randint(2, 6), "sum": _sum(rng, deck), "distinct": rng.random() < 0.5}
    section["hidden"] = section["count"] % 2 == 1
    return {"deck": deck, "columns": section, "reserve": {"size": rng.randint(0, 2)}}


def peaks(rng):
    section = {"count": rng.randint(1, 3), "rows": rng.randint(2, 4), "hidden": rng.random() < 0.7}
    return {
        "deck": _deck(rng, (4, 4, 1), (2, 8, 1), (3, 6, 1), (1, 7, 2)),
        "peaks": section,
        "hole": {"wraps": rng.random() < 0.5},
        "stock": {"to": "hole"},
    }


def accordion(rng):
    section = {"cards": rng.randint(3, 9), "near": rng.choice([1, 1, 2]), "far": rng.randint(1, 4)}
    return {"deck": _deck(rng, (4, 4, 1), (3, 13, 1), (2, 3, 2)), "accordion": section}


def gaps(rng):
    deck = _deck(rng, (2, 5, 1), (2, 7, 1), (3, 4, 1), (4, 3, 1), (1, 6, 1))
    suits = " ".join(rng.sample("CDHS"[: deck["suits"]], deck["suits"]))
    return {
        "deck": deck,
        "gaps": {"deals": rng.choice([1, 1, 2]), "suits": rng.choice(["", suits])},
    }


def grid(rng):
    deck = _deck(rng, (4, 3, 1), (2, 7, 1), (2, 3, 2), (4, 4, 1))
    section = {"rows": rng.randint(2, 4), "columns": rng.randint(2, 4), "sum": _sum(rng, deck)}
    return {"deck": deck, "grid": section | {"diagonals": rng.random() < 0.6}}


def discards(rng):
    return {
        "deck": _deck(rng, (4, 4, 1), (3, 5, 1), (2, 6, 1), (2, 3, 2)),
        "discards": {"piles": rng.randint(2, 4), "forced": rng.random() < 0.5},
        "stock": {"to": "tableau"},
    }


def ladders(rng):
    deck = _deck(rng, (2, 5, 1), (3, 4, 1), (2, 6, 1))
    ranks, in_suit, runs = range(1, deck["ranks"] + 1), rng.random() < 0.5, []
    for suit in "CDHS"[: deck["suits"]]:
        first, *others = map(str, rng.sample(ranks, len(ranks)) if rng.random() < 0.6 else ranks)
        runs.append(" ".join([first + suit * in_suit, rng.choice(["|", ""]), *others]))
    parks = rng.random() < 0.35
    rows = not parks and rng.random() < 0.4
    tableau = {
        "piles": rng.randint(1, 3),
        "depth": rng.randint(0, 1) if parks else 1 if rows else "rest",
        "build": rng.choice(["none", "none", "any-suit", "same-suit", "red-black"]),
        "direction": rng.choice(["down", "up-or-down"]),
        "spaces": rng.choice(["any", "none"]),
    }
    section, stock = {"runs": " / ".join(runs), "parks": parks}, {"to": "tableau"} if rows else {}
    return {"deck": deck, "ladders": section, "tableau": tableau, "stock": stock}


def gallery(rng):
    return {
        "deck": _deck(rng, (2, 7, 1), (1, 7, 2), (3, 5, 1), (2, 5, 1)),
        "gallery": {"rows": rng.choice(["2 4 6 / 3 5 7", "2 4 / 3 5", "A 2 3 4", "5 3 A / 2"])},
        "tableau": {"piles": rng.randint(1, 3)},
        "stock": {"to": "tableau"},
    }


FAMILIES = pyramid, columns, peaks, accordion, gaps, grid, discards, ladders, gallery


def random_family_rules(family, rng):
    while True:
        try:
            return load(family(rng))
        except UlamError:
            continue
