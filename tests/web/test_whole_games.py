"""Games played with the mouse, in each browser."""

from urllib.parse import urlencode

import pytest
from catalogue import with_own_layouts

import ulam
from ulam.cards import code
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.referee.line import Line
from ulam.web.page import steps

slow = pytest.mark.slow
SMALL_KLONDIKE = {"deck.ranks": 5, "tableau.piles": 4}
ONE_OF_EACH_FAMILY = {
    "klondike": SMALL_KLONDIKE,
    "freecell": {"deck.ranks": 6, "tableau.piles": 5},
    "spider-1-suit": {},
    "canfield": {},
    "yukon": {},
    "east-haven": {},
    "cruel": {},
    "forty-and-eight": {},
    "alpha-star": {},
    "la-belle-lucie": {},
    "golf": {},
    "captive-queens": {},
    "pyramid": {},
    "tri-peaks": {},
    "accordion": {},
    "gaps-basic": {},
    "monte-carlo": {},
    "aces-up": {},
    "calculation": {},
    "picture-gallery": {},
    "nestor": {},
    "bristol": {},
}


def address(site, game, changes, **more):
    settings = [("set", f"{key}={value}") for key, value in changes.items()]
    return f"{site.address}/?{urlencode([('game', game), *settings, *more.items()])}"


def cards_at(pile, count=1):
    return f'#board [data-pile="{pile}"][data-count="{count}"]'


def wait_for_moves(browser, count):
    script = "return document.querySelector('#facts dd')?.textContent === count"
    browser.until(script, count=str(count))


def make(browser, line, step):
    """Drag the step's cards, and return the line after it."""
    if step == steps.TAP:
        browser.click("#draw")
    else:
        move = steps.move_of(line, step)
        count = 1 if move.partner else len(move.cards)
        browser.drag(cards_at(move.source, count), cards_at(move.partner or move.target))
    return steps.after(line, step)


def a_win(game, changes):
    rules = ulam.load(game, changes)
    number = ulam.deal(rules, where="win", workers=1).number
    _, start, moves = ulam.solve(rules, number=number).played
    return number, Line(rules, start), steps.steps_for(rules, start, moves)


def test_these_games_have_every_layout():
    def layouts(games):
        return {type(rules.layout) for rules in games}

    played = [ulam.load(game, changes) for game, changes in ONE_OF_EACH_FAMILY.items()]
    assert layouts(with_own_layouts()) <= layouts(played)


@pytest.mark.parametrize(
    "game", [g if g == "klondike" else pytest.param(g, marks=slow) for g in ONE_OF_EACH_FAMILY]
)
@pytest.mark.thorough
def test_a_game_is_won_by_dragging(browser, site, game):
    number, line, win = a_win(game, ONE_OF_EACH_FAMILY[game])
    browser.open(address(site, game, ONE_OF_EACH_FAMILY[game], deal=number))
    wait_for_moves(browser, 0)
    browser.run("document.querySelector('#stop').click()")  # The odds would take a core.
    for made, step in enumerate(win):
        wait_for_moves(browser, made)
        line = make(browser, line, step)
    browser.wait_for_text("#ending-title", f"You won, in {len(win)} moves")


@pytest.mark.thorough
def test_a_link_reopens_the_game_with_its_undo_and_redo(browser, site):
    number, line, win = a_win("klondike", SMALL_KLONDIKE)
    browser.open(address(site, "klondike", SMALL_KLONDIKE, deal=number))
    for made, step in enumerate(win[:6]):
        wait_for_moves(browser, made)
        line = make(browser, line, step)
    wait_for_moves(browser, 6)
    browser.click("#undo")
    wait_for_moves(browser, 5)
    table = "return [...document.querySelectorAll('#board .card')].map((c) => c.ariaLabel).sort()"
    link, before = browser.run("return location.href"), browser.run(table)
    browser.open("about:blank")
    browser.open(link)
    wait_for_moves(browser, 5)
    assert browser.run(table) == before
    browser.click("#redo")
    wait_for_moves(browser, 6)


@slow
def test_a_real_game_is_entered_and_won_on_advice(browser, site):
    rules = ulam.load("klondike", SMALL_KLONDIKE | {"stock.draw": 1})
    real = Line(rules, deal(rules, Dealer(), 1))
    browser.open(address(site, "klondike", SMALL_KLONDIKE | {"stock.draw": 1}, deal=9))
    wait_for_moves(browser, 0)
    browser.click("#my-game")
    for pile in real.referee.names["T"]:
        browser.click(f'#tray [data-card="{code(real.position.piles[pile][-1])}"]')
    browser.click("#edit-done")
    asked = "return document.querySelector('#board .asked')?.dataset"
    for made in range(100):
        wait_for_moves(browser, made)
        while place := browser.run(asked):
            card = code(real.position.piles[place["pile"]][-int(place["count"])])
            browser.click(f'#tray [data-card="{card}"]')
            browser.point(f'#board [data-card="{card}"]')
        if real.referee.is_won(real.position):
            break
        browser.click("#advise")
        step = browser.until("return document.querySelector('#options button')?.dataset.step")
        real = make(browser, real, step)
    browser.wait_for_text("#ending-title", "You won")
