"""A whole lesson in Chromium, with an instructor and three students."""

import json
import re

from playwright.sync_api import expect

from tests.servers import until

NICKNAMES = ["<b>x</b>", 'a"b', "=1+1"]
# In Cramped Room, from the blue chef's start. None is longer than a room's queue of presses.
ONION = "Left Left Use Right Up Use"
SOUP = [
    "Up",
    ONION,
    ONION,
    ONION,
    "Left Down Down Use Up Right Up",
    "",
    "",
    "",
    "",
    "Use Down Right Down Use",
]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_class(page, site):
    site.shell("""
user = User.objects.create_user("teacher", password="a long password", is_staff=True)
user.groups.add(Group.objects.get(name="Instructors"))""")
    page.goto(f"{site.url}/classes/")
    page.get_by_role("link", name="Sign in to open a class").click()
    page.get_by_label("Username").fill("teacher")
    page.get_by_label("Password").fill("a long password")
    page.get_by_label("Password").press("Enter")
    page.get_by_label("Partner").select_option("stay")
    page.get_by_label("Seconds").fill("300")
    page.get_by_label("Pace").select_option(label="Fast")
    button(page, "Open a class").click()
    expect(page.get_by_text("Phones cannot reach this address")).to_be_visible()
    return page.locator("#code").text_content()


def join(page, nickname):
    page.get_by_label("Nickname").fill(nickname)
    button(page, "Join").click()
    expect(page.get_by_role("heading", name="You're in!")).to_be_visible()


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def step(page):
    return int(page.locator("#kitchen").get_attribute("data-step") or 0)


def tap(page, names):
    for name in names:
        button(page, name).tap()
    wanted = step(page) + len(names) + 3
    until(lambda: step(page) >= wanted)


def leaders(page):
    return page.get_by_role("table", name="Leaderboard").locator("tbody tr")


def test_a_whole_lesson(site, new_page):
    teacher, students = new_page(), [new_page(phone=True), new_page(), new_page()]
    phone, laptop, rowdy = students
    teacher.on("dialog", lambda dialog: dialog.accept())
    code = open_class(teacher, site)

    # The phone follows the QR code's link, and the others type the code.
    phone.goto(teacher.get_by_role("img", name="QR code").get_attribute("alt").split()[-1])
    for page in students[1:]:
        page.goto(f"{site.url}/classes/")
        page.get_by_label("Class code").fill(code.lower())
        button(page, "Next").click()
    for page, nickname in zip(students, NICKNAMES, strict=True):
        join(page, nickname)
    expect(teacher.locator("#wall li p span")).to_have_text(NICKNAMES)

    # Round 1 carries everyone into their kitchen, and the phone serves a soup.
    teacher.get_by_label("Share the leaderboard").check()
    button(teacher, "Start round 1").dblclick(delay=100)
    for page in students:
        expect(page.locator("body")).to_have_attribute("data-phase", "playing")
    assert fits_its_screen(phone) and not button(phone, "Pause").count()
    record = site.url + json.loads(phone.locator("#setup").text_content())["base"] + "record.json"
    for taps in SOUP:
        tap(phone, taps.split())
    expect(teacher.locator("#wall canvas[data-step]")).to_have_count(3)
    expect(leaders(teacher).first).to_have_text(re.compile(r"^1<b>x</b>2020$"))

    teacher.get_by_role("link", name="Project <b>x</b>").click()
    expect(teacher.get_by_role("table", name="Who did what")).to_contain_text("<b>x</b>")
    expect(teacher.locator("#score")).to_have_text("20")
    teacher.get_by_role("link", name="Back to the class").click()
    button(teacher, "Remove =1+1").click()
    expect(rowdy.get_by_role("heading", name="You were removed from this class")).to_be_visible()
    rowdy.problems.remove(next(problem for problem in rowdy.problems if "403" in problem))

    until(lambda: phone.request.get(record).json()["deliveries"], what="the soup being saved")
    button(teacher, "End the round now").click()
    expect(phone.get_by_role("status")).to_have_text(re.compile(r"20 points\s+Place 1 of 2"))
    expect(leaders(laptop)).to_have_text(["1<b>x</b>2020", '2a"b00'])
    assert fits_its_screen(phone)

    # One click learns a model. The students may see it once it is shared.
    with teacher.expect_popup() as lab:
        button(teacher, "Learn from the class").click()
    expect(lab.value.get_by_text(re.compile(r"edges? from \d+ decisions"))).to_be_visible()
    lab.value.close()
    button(teacher, "Make it the partner").click()
    model = teacher.get_by_role("link", name="Open the graph").get_attribute("href")
    shared = phone.get_by_role("link", name="Explore the class's causal graph")
    expect(shared).to_be_hidden()
    teacher.get_by_label("Share the model").check()
    expect(shared).to_have_attribute("href", model)

    # Round 2, with that model, fetches a student even from a replay, and ends by the clock.
    laptop.get_by_role("link", name="Replay round 1").click()
    expect(laptop.locator("body")).to_have_attribute("data-phase", "replay")
    teacher.get_by_label("Seconds").fill("10")
    button(teacher, "Start round 2").click()
    for page in (phone, laptop):
        expect(page.get_by_role("link", name="Replay round 2")).to_be_visible()
    expect(button(teacher, "Start round 3")).to_be_visible()
    teacher.get_by_role("link", name='Project a"b').click()
    expect(teacher.locator("#explore")).to_have_attribute("href", model)
    teacher.get_by_role("link", name="Back to the class").click()
    expect(teacher.get_by_label("Partner").locator(":checked")).to_have_text("Class's model")

    button(teacher, "More").click()
    button(teacher, "Delete the class").click()
    for page in students[:2]:
        expect(page.get_by_role("heading", name="You are not in this class")).to_be_visible()
        page.problems.remove(next(problem for problem in page.problems if "404" in problem))
    assert phone.request.get(record).status == 404
    assert not phone.request.get(site.url + model).ok
