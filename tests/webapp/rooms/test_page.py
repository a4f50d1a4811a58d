"""The lobby and the room in Chromium."""

import json
import re

from playwright.sync_api import expect

from tests.servers import until

# In Cramped Room, from the blue chef's start: an onion from the left and into the pot.
ONION = ["ArrowLeft", "Space", "ArrowRight", "ArrowUp", "Space"]


def start(page, site, query="", pace=None):
    page.goto(f"{site.url}/?{query}")
    if pace:
        page.get_by_label("Pace").select_option(label=pace)
    page.get_by_role("button", name="Play", exact=True).click()
    phase(page, "playing")


def phase(page, name):
    expect(page.locator("body")).to_have_attribute("data-phase", name)


def step(page):
    return int(page.locator("#kitchen").get_attribute("data-step"))


def chefs(page):
    return json.loads(page.locator("#kitchen").get_attribute("data-chefs"))


def let_pass(page, steps):
    target = step(page) + steps
    until(lambda: step(page) >= target)


def press(page, *keys):
    """All at once, far faster than the ticks."""
    for key in keys:
        page.keyboard.press(key)
    let_pass(page, len(keys) + 2)


def test_quick_taps_are_played_in_order_and_deliver_a_soup(site, new_page):
    page = new_page()
    start(page, site, "partner=stay&steps=2000", pace="Fast")
    press(page, "ArrowUp", *ONION)
    for _ in range(2):
        press(page, "a", *ONION[1:])
    press(page, "ArrowLeft", "s", "Space", "w", "d", "w")
    assert chefs(page)[0] == [2, 1, "north", "dish"]
    let_pass(page, 20)
    press(page, "Space", "ArrowDown", "ArrowRight", "ArrowDown", "Space")
    expect(page.locator("#score")).to_have_text("20")
    expect(page.get_by_role("table", name="Who did what").get_by_role("row").nth(1)).to_have_text("You3110")


def test_a_held_key_keeps_walking_and_stops_when_let_go(site, new_page):
    page = new_page()
    start(page, site, "partner=stay&kitchen=counter_circuit&seat=1&steps=2000")
    page.keyboard.down("ArrowRight")
    until(lambda: chefs(page)[1][0] == 6)
    let_pass(page, 10)
    page.keyboard.up("ArrowRight")
    press(page, "ArrowLeft")
    assert chefs(page)[1][:3] == [5, 1, "west"]


def test_the_default_game_shows_its_reasons_and_resumes_after_a_reload(site, new_page):
    page = new_page()
    start(page, site)
    tables = [page.get_by_role("table", name=name) for name in ("Causal action matrix", "Score breakdown")]
    first = [table.inner_text() for table in tables]
    press(page, "ArrowUp", "ArrowLeft", "Space")
    for table, text in zip(tables, first, strict=True):
        until(lambda table=table, text=text: table.inner_text() != text)
    expect(page.locator("#why")).to_contain_text(":")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert tables[0].evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")

    page.get_by_label("Gamma").fill("0.2")
    expect(page.locator("#gamma-value")).to_have_text("γ 0.20")
    before, own = step(page), chefs(page)[0]
    page.reload()
    phase(page, "playing")
    assert before <= step(page) and chefs(page)[0] == own
    expect(page.locator("#gamma-value")).to_have_text("γ 0.20")

    spectator = new_page()
    spectator.goto(page.url)
    expect(spectator.locator("#hint")).to_have_text("You are watching.")
    expect(spectator.get_by_label("Gamma")).to_be_disabled()
    press(spectator, "ArrowDown", "ArrowDown")
    assert chefs(page)[0] == chefs(spectator)[0] == own

    page.get_by_role("button", name="Pause").click()
    phase(spectator, "paused")
    paused_at = step(spectator)
    page.get_by_role("button", name="Step").click()
    expect(spectator.locator("#kitchen")).to_have_attribute("data-step", str(paused_at + 1))


def test_a_friend_joins_by_invite_and_plays_by_touch(site, new_page):
    host, friend = new_page(), new_page(phone=True)
    host.goto(f"{site.url}/?partner=human")
    host.get_by_role("button", name="Play", exact=True).click()
    phase(host, "waiting")
    friend.goto(host.get_by_label("Invite link").input_value())
    friend.get_by_role("button", name="Take the seat").click()
    phase(friend, "playing")
    friend.get_by_role("button", name="Right").tap()
    friend.get_by_role("button", name="Use", exact=True).tap()
    until(lambda: chefs(host)[1] == [3, 1, "east", "onion"])
    assert friend.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_game_ends_in_a_summary_a_replay_and_a_what_if(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/?player=bc&steps=200")
    page.get_by_label("Pace").evaluate("select => select.selectedOptions[0].value = 50")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#headline")).to_have_text(re.compile(r"\d+ points"))
    original = page.locator("#score").inner_text()
    assert int(original) > 0

    page.get_by_role("link", name="My games").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text(original)
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("button", name="Next delivery").click()
    expect(page.locator("#score")).to_have_text("20")
    moment, reason = step(page), page.locator("#why").inner_text()

    other = new_page()
    other.goto(page.locator("#share").get_attribute("data-link"))
    expect(other.locator("#kitchen")).to_have_attribute("data-step", str(moment))
    expect(other.locator("#why")).to_have_text(reason)
    other.get_by_role("button", name="Step back").click()
    expect(other.locator("#score")).to_have_text("0")

    other.get_by_role("slider", name="Step").fill("190")
    other.get_by_role("button", name="What if?").click()
    expect(other.locator("#detail")).to_contain_text(
        f"The original scored {original}; this game left it at step 190"
    )
    other.get_by_role("button", name="Rematch").click()
    phase(other, "playing")


def test_a_pasted_kitchen_is_checked_learned_and_played(site, new_page):
    page = new_page()
    page.goto(site.url)
    page.get_by_text("Bring your own kitchen").click()
    page.get_by_label("Floor plan").fill("XXPXX\nO1 2T\nXDXSX")
    page.get_by_label("Name").fill("<b>x</b>")
    page.get_by_role("button", name="Add kitchen").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 2, column 5: tomatoes")
    page.problems.clear()  # the refusal's status 400
    page.get_by_label("Floor plan").fill("XXPXXX\nO   1X\nX 2  X\nXDXSXX")
    page.get_by_role("button", name="Add kitchen").click()
    expect(page.get_by_role("radio", name="<b>x</b>")).to_be_checked()
    expect(page.locator("[name=partner] [value=bc]")).to_contain_text("no weights")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_role("heading", name="<b>x</b>")).to_be_visible()
    expect(page.locator("#score")).not_to_have_text("0")
