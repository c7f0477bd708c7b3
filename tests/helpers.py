"""Plain twins and generators that several tests share."""

import random
import subprocess
import sys
from contextlib import suppress

from ulam.errors import UlamError
from ulam.players.view import unseen, unseen_heights
from ulam.questions.solve.solving import find_position
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import load
from ulam.rules.groups.family import Groups
from ulam.rules.shape import counted_pass
from ulam.rules.table import HOME_KINDS, Kind
from ulam.search.core.limits import Limits

ULAM = [sys.executable, "-m", "ulam"]
LIMITS = Limits(seconds=60, memory=1 << 28)


def brute_force(rules, start, most=20_000):
    """Is the position winnable, by every legal move of the referee? None if it is too large."""
    referee = referee_for(rules)
    in_groups = isinstance(rules.layout, Groups)
    in_order = rules.stock.to == "tableau" or rules.stock.redeal != "none"
    alike = set("" if rules.layout else "CRF" if in_order else "CRFT")

    def key(position):
        piles = [
            (pile.kind if pile.kind in alike else name, position.hidden.get(name, 0), *cards)
            for name, pile in referee.table.items()
            if pile.kind != Kind.DISCARD
            for cards in [
                position.piles[name][-1 if pile.kind == Kind.HOLE and not in_groups else 0 :]
            ]
        ]
        passes = counted_pass(rules, position.passes)
        flags = position.covered, position.dealing, position.parked, position.base
        return tuple(sorted(piles)), passes, flags

    def goes_home(move):
        return referee.table[move.target].kind in HOME_KINDS

    seen, stack = {key(start)}, [start]
    while stack:
        position = stack.pop()
        if referee.is_won(position):
            return True
        if len(seen) > most:
            return None
        for move in sorted(referee.legal_moves(position), key=goes_home):
            referee.apply(after := position.copy(), move)
            if (found := key(after)) not in seen:
                seen.add(found)
                stack.append(after)
    return False


def random_rules(rng: random.Random):
    """Any valid mix of rules, on a deck small enough for brute force."""
    pick = rng.choice
    while True:
        suits, ranks, copies = pick(
            [(4, 3, 1), (4, 4, 1), (4, 4, 1), (3, 5, 1), (2, 7, 1), (2, 4, 2), (1, 5, 2)]
        )
        kind = pick(["cards"] * 8 + ["whole-suits", "whole-piles", "hole", "hole"])
        to = pick(["none", "waste", "waste", "tableau"] + ["hole"] * 2 * (kind == "hole"))
        reserve = pick([0, 0, 2, 4])
        data = {
            "deck": {"suits": suits, "ranks": ranks, "copies": copies},
            "tableau": {
                "piles": pick([1, 2, 2, 3, 3, 4]),
                "depth": "rest" if to == "none" else pick([1, 2, 3, 4, "stair"]),
                "hidden": pick([True, False]),
                "build": pick(
                    ["red-black"] * 3
                    + ["same-suit", "any-suit", "same-colour", "other-suit", "none"]
                ),
                "groups": pick(
                    ["none", "runs"] * 2 + ["same-suit", "whole-pile", "top-or-whole-pile"]
                ),
                "spaces": pick(
                    ["any", "kings", "none"]
                    + ["reserve-then-any", "reserve-then-waste", "waste-then-stock"] * 2
                ),
            },
            "foundations": {"kind": kind},
            "stock": {"to": to},
            "cells": pick([{}, {}, {}, {"count": 1}, {"count": 2, "filled": 1}]),
            "reserve": {"size": reserve, "stacked": bool(reserve) and pick([True, True, False])},
        }
        if kind == "cards":
            data["foundations"] |= pick([{}, {}, {"base": "dealt"}, {"laid_out": "A"}])
            data["foundations"]["removable"] = pick([True, False])
        if kind == "hole":
            data["hole"] = {"start": pick(["ace", "dealt"]), "wraps": pick([True, False])}
        if to == "waste":
            data["stock"] |= {
                "draw": pick([1, 1, 2, 3]),
                "passes": pick([1, 2, *["unlimited"] * 2]),
            }
            data["waste"] = {"uncovers": rng.random() < 0.85}
        if to == "tableau":
            data["stock"]["needs_full_piles"] = pick([True, False])
        try:
            return load(data)
        except UlamError:
            continue


def random_later_rules(rng: random.Random):
    """Like `random_rules`, with one or more of the keys that came after the first release."""
    pick = rng.choice
    while True:
        rules = random_rules(rng)
        piles = rules.tableau.piles
        bare = {"stock.to": "none", "stock.draw": 1, "waste.uncovers": True}
        bare |= {"cells.count": 0, "cells.filled": 0, "reserve.size": 0, "reserve.stacked": False}
        bare |= {"stock.needs_full_piles": False, "foundations.removable": False}
        bare |= {"tableau.spaces": pick(["any", "kings", "none"]), "tableau.depth": "rest"}
        redeal = {"stock.redeal": pick(["shuffled", "shuffled", "in-order", "zigzag"])}
        options = [
            {"tableau.groups": "any"},
            {"tableau.groups": "any", "tableau.build": "same-suit"},
            {"tableau.direction": "up-or-down"},
            {"tableau.direction": "up-or-down", "tableau.build": "same-suit"},
            {"tableau.wraps": True},
            {"tableau.limit": pick([2, 3, 4, 6])},
            {"tableau.hidden": True, "tableau.face_down": [pick([0, 1, 2]) for _ in range(piles)]},
            {"tableau.deal": pick(["kings-sink", "home-if-able"])},
            bare | {"tableau.deal": "kings-start-piles", "tableau.piles": 4, "stock.passes": 1},
            {"foundations.base": "dealt", "foundations.beak": True},
            {"foundations.laid_out": "AC"},
            {"hole.start": "any"},
            {"stock.skips_spaces": True},
            {"cells.count": 1, "cells.filled": 0, "cells.waiving": True, "tableau.groups": "runs"},
            *[bare | redeal | {"stock.passes": pick([2, 3, "unlimited"])}] * 2,
        ]
        changed = rules
        for changes in rng.sample(options, pick([1, 2, 3, 4])):
            with suppress(UlamError):
                if not (mixed := load(changed, changes)).layout:  # Some are played as groups.
                    changed = mixed
        if changed != rules:
            return changed


def wander(rules, start, rng, steps):
    """The position after some random legal moves."""
    referee, position = referee_for(rules), start.copy()
    for _ in range(steps):
        if moves := referee.legal_moves(position):
            referee.play(position, rng.choice(moves))
    while forced := referee.forced_move(position):
        referee.play(position, forced)
    return position


def shuffled_beneath(start, counts, rng):
    """The position with so many of each pile's bottom cards shuffled together."""
    other = start.copy()
    places = [(name, at) for name in counts for at in unseen_heights(start, name, counts[name])]
    hidden = [start.piles[name][at] for name, at in places]
    rng.shuffle(hidden)
    for name, at in places:
        other.piles[name][at] = hidden.pop()
    return other


def rearranged(rules, start, rng):
    """Another position that looks the same to a player."""
    other = shuffled_beneath(start, unseen(rules, start), rng)
    other.reshuffle_seed += 1
    return other


def wins(rules, start, moves):
    referee = referee_for(rules)
    return referee.is_won(referee.replay(start, moves))


def run(*arguments, stdin=None, **options):
    """The command, as a process of its own."""
    command = [*ULAM, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, **options)


def position(rules, text):
    """The position on a board given as text, with / between its lines."""
    return find_position(rules, text.replace("/", "\n"))


def agrees(answer, value):
    return answer.interval[0] <= value <= answer.interval[1]
