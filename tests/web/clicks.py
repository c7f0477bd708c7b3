"""What the tests do to a page in Chromium."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """A person holds a button down for a moment, which an instant click would hide."""
    button(page, name).locator("visible=true").first.click(delay=100)


def card(page, code):
    return page.locator(f'#board [data-card="{code}"]')


def top_of(page, pile):
    return page.locator(f'#board [data-pile="{pile}"][data-count="1"]').last


def tap(page, *codes):
    """By the corner, which shows even under other cards."""
    for code in codes:
        card(page, code).click(position={"x": 12, "y": 8})


def expect_moves(page, count):
    expect(page.locator("#facts dd").first).to_have_text(str(count))


def expect_text(page, element, text):
    expect(page.locator(f"#{element}")).to_contain_text(text)
