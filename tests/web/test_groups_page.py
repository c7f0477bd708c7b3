"""Games in groups on the page: their taps, their form, their editor and their jokers."""

import json
import random
from urllib.parse import urlencode

import pytest
from catalogue import sample
from clicks import card, expect_moves, expect_text, press, top_of
from odd_games import IN_GROUPS, ODD
from playwright.sync_api import expect

import ulam
from ulam.cards import code
from ulam.web.page import frames, games


def query(rules, **more):
    return urlencode({"game": rules.name, "rules": json.dumps(rules.to_dict()), **more})


@pytest.mark.parametrize("rules", IN_GROUPS, ids=lambda rules: rules.name)
def test_each_offer_is_a_step_that_the_referee_takes(rules):
    described = games.description(rules, rules) | {"fields": games.fields(rules)}
    assert json.dumps(described)
    rng, start, made = random.Random(1), ulam.deal(rules).dealt[1], []
    for _ in range(3):
        frame = frames.frame(rules, start, made)
        assert (frame["refusal"], frame["at"]) == (None, len(made))
        made += [rng.choice(frame["moves"])["step"]] if frame["moves"] else []


def test_pictures_come_for_the_games_that_are_asked_for(client):
    names = [rules.name for rules in sample()[:3]]
    found = client.get("/page/pictures", params={"game": [*names, "no-such-game"]}).json()
    assert [*found] == names
    assert all(found.values())
    assert client.get("/page/pictures", params={"game": ["golf"] * 41}).status_code >= 400
    assert client.get("/api/games", params={"find": "three peaks"}).json()[0]["name"] == "tri-peaks"


@pytest.mark.thorough
def test_a_tap_deals_to_three_wastes_and_the_form_changes_a_group(visit):
    page = visit(query(ODD["three-wastes"]))
    top_of(page, "S").click()
    expect_moves(page, 1)
    expect(page.locator('.card[data-pile^="W"]')).to_have_count(6)
    page.get_by_text("Change the rules").click()
    fans = page.get_by_role("group", name="Fans")
    fans.get_by_label("Piles in the group").fill("200")
    page.keyboard.press("Enter")
    expect_text(page, "rules-error", "“Piles in the group (fans)”")
    fans.get_by_label("Piles in the group").fill("6")
    page.keyboard.press("Enter")
    expect(page.locator('.slot[data-pile^="T"]')).to_have_count(6)
    expect_text(page, "words", "6 piles of 3 cards")


@pytest.mark.thorough
def test_open_cards_under_face_down_ones_show_and_so_does_a_joker(visit):
    rules = ODD["every-other"]
    number = next(
        n for n in range(1, 99) if ulam.deal(rules, n).deal["tableau piles"][0][1] == "JK"
    )
    page = visit(query(rules, deal=number))
    expect(page.locator('.card.back[data-pile="T1"]')).to_have_count(2)
    expect(card(page, "JK").first).to_have_attribute("aria-label", "joker, column 1")


@pytest.mark.thorough
def test_a_position_with_a_dealt_base_is_entered(visit):
    rules, start = ulam.deal(ODD["seepage"], 2).dealt
    page = visit(query(rules))
    expect_moves(page, 0)
    press(page, "My game")
    for name in ("F1", "R1", "R2", "R3", "R4"):
        top_of(page, name).click()
        page.locator(f'#tray [data-card="{code(start.piles[name][-1])}"]').click()
    press(page, "Play this")
    expect_text(page, "deal-name", "Your position")
    expect(page.locator("#facts dd").last).to_have_text(ulam.deal(rules, 2).deal["base"])
