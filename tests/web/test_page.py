import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import ulam
from ulam.deals.board_format import write_board

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="no browser is present: the page's tests need chromium on the PATH"
)
expect.set_options(timeout=90_000)  # A first search compiles.


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, site):
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(site.address) or faults.append(sent.url))
    page.faults = faults

    def go(query):
        page.goto(f"{site.address}/?{query}")
        return page

    yield go
    page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_change_a_rule_and_read_the_exact_answer(visit):
    page = visit("game=klondike&of=no-move")
    expect(page.locator("#facts")).to_contain_text("643746385468/257479369193475")
    page.get_by_text("Change the rules").click()
    page.get_by_label("Cards turned at a time").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#facts")).to_contain_text("144928438/438774690725")
    expect(page.locator("#words")).to_contain_text("turned 2 at a time")
    page.reload()
    expect(page.locator("#figure")).to_have_text("0.033030%")
    page.go_back()
    expect(page.locator("#figure")).to_have_text("0.25002%")


def test_an_estimate_narrows_and_stops(visit, site):
    page = visit("game=captive-queens")

    def width():
        low, high = re.search(
            r"([\d.]+)% to ([\d.]+)%", page.locator("#facts").inner_text()
        ).groups()
        return float(high) - float(low)

    expect(page.locator("#chart .band")).to_be_visible()
    first = width()
    while width() >= first:
        page.wait_for_timeout(100)
    press(page, "Stop")
    expect(page.locator("#state")).to_have_text("stopped")
    site.wait_for_jobs(0)
    press(page, "Run")
    expect(page.locator("#state")).to_have_text("estimating…")
    (job,) = site.jobs.running
    page.goto("about:blank")
    site.wait_for_jobs(0)
    assert job.abandoned


def test_step_a_solution_to_the_win(visit):
    page = visit("game=klondike&of=no-move")
    expect(page.locator("#say")).to_contain_text("Deal 1")
    press(page, "A won deal")
    expect(page.locator("#say")).to_contain_text("can be won")
    press(page, "Show a solution")
    expect(page.locator("#say")).to_contain_text("A win in")
    for _ in range(int(page.locator("#step").get_attribute("max"))):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#say")).to_contain_text("The game is won!")
    expect(page.locator('[data-pile^="F"] [data-card^="K"]')).to_have_count(4)
    press(page, "Back")
    expect(page.locator('[data-pile^="F"] [data-card^="K"]')).to_have_count(3)


def test_play_a_move_with_the_keyboard_and_undo_it(visit):
    page = visit("game=freecell&numbering=ms&deal=1&of=no-move")
    page.get_by_role("button", name="3 of diamonds, column 6").press("Enter")
    expect(page.locator('[data-pile="C1"] [data-card="3D"]')).to_be_visible()
    press(page, "Can this still be won?")
    expect(page.locator("#say")).to_contain_text("Yes")
    press(page, "Undo")
    expect(page.locator('[data-pile="T6"] [data-card="3D"]')).to_be_visible()
    press(page, "Hint")
    expect(page.locator("#say")).to_contain_text("Hint: ")
    page.locator(".target").click()
    expect(page.locator("#undo")).to_have_attribute("aria-disabled", "false")


def test_paste_a_position(visit):
    page = visit("game=klondike&of=no-move")
    expect(page.locator("#say")).to_contain_text("Deal 1")
    page.get_by_text("Paste a position").click()
    page.locator("#position").fill(write_board(*ulam.deal("klondike", 2).dealt))
    press(page, "Lay it out")
    expect(page.locator("#say")).to_have_text("Your position.")
    press(page, "Can this still be won?")
    expect(page.locator("#say")).to_contain_text("No, this can't be won")


def test_users_text_stays_text(visit):
    page = visit("game=klondike&set=stock.draw=<img src=x>")
    expect(page.locator("#rules-error")).to_contain_text("'<img src=x>'")
    assert page.locator("img").count() == 0
    assert ["400" in fault for fault in page.faults] == [True]
    page.faults.clear()


@pytest.mark.parametrize("game", ["spider", "black-hole", "clock", "captive-nulls"])
def test_nothing_spills_at_phone_width(visit, game):
    page = visit(f"game={game}&player=random")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("#board .card").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
