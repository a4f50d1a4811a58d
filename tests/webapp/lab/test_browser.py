"""The lab in Chromium, over the real site and its workers."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from webapp.lab.lessons import LESSONS

HOSTILE = ["<b>x</b>", 'a"b', "=1+1", "constructor"]


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name, exact=True)).click()
    return started.value.path().read_bytes()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_explore_intervene_edit_compare_and_play(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/lab/")
    page.get_by_role("link", name="Explore the agent’s model").click()
    edges, matrix = page.locator(".edge"), page.get_by_role("table", name="Causal action matrix")
    expect(edges.first).to_be_attached()
    every, strongest = edges.count(), edges.last
    fact, skill = (strongest.get_attribute(f"data-{end}") for end in ("fact", "skill"))
    cell = matrix.locator(f'tr[data-skill="{skill}"] td[data-fact="{fact}"]')
    cell.hover()
    expect(page.locator(".edge.lit")).to_have_attribute("data-fact", fact)
    page.mouse.move(0, 0)
    strongest.focus()
    expect(cell).to_have_class(re.compile("pointed"))
    cell.click()
    page.get_by_label("Threshold").fill("0.3")
    shown = edges.count()
    assert 0 < shown < every
    page.wait_for_url(re.compile("threshold=0.3"))
    page.reload()
    expect(edges).to_have_count(shown)
    expect(page.get_by_label("Fact", exact=True)).to_have_value(fact)
    expect(page.locator(".bar", has_text="Kept when resampled")).to_contain_text("%")

    page.get_by_role("link", name="Example 1").click()
    outcome = page.locator("#outcome")
    expect(page.locator("#origin")).to_contain_text("From a game that was played")
    page.locator(".pivot").first.click()
    expect(outcome).to_contain_text("→")
    page.get_by_role("button", name="Undo flips").click()
    expect(outcome).not_to_contain_text("→")
    expect(page.locator("#cases")).to_contain_text("P(skill | do(fact))")

    page.get_by_role("button", name="Cut:").first.click()
    page.get_by_label("A name for the new model").fill("<i>Cut</i>")
    page.get_by_role("button", name="Save as a new model").click()
    expect(page.locator("#saved")).to_contain_text("Saved as <i>Cut</i>.")
    page.get_by_role("link", name="Compare the two").click()
    expect(page.locator("#changes tbody tr").first).to_contain_text("no edge")
    page.get_by_role("link", name="Measure").click()
    page.get_by_label("With the language model").uncheck()
    page.get_by_role("button", name="Play the matches").click()
    expect(page.locator("#means")).to_contain_text("<i>Cut</i>")
    page.get_by_role("link", name="Explore", exact=True).click()
    explore = page.url
    page.get_by_role("button", name="Play with it").click()
    expect(page.locator("canvas[data-step]")).to_be_visible()

    # Which also ends its batch of matches.
    page.goto(explore)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".notice.success")).to_contain_text("Deleted “<i>Cut</i>”")


def test_a_csvs_names_stay_text_in_pages_and_figures(site, new_page):
    x = np.random.default_rng(0).random((800, len(HOSTILE))) < 0.5
    lines = [
        ";".join([*("yes" if v else "no" for v in row), "<u>go</u>" if row.sum() > 2 else "stop"])
        for row in x
    ]
    text = "\r\n".join([";".join([*HOSTILE, "Action"]), *lines])
    page = new_page()
    page.goto(f"{site.url}/lab/learn/?source=csv")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "<s>.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    page.get_by_label("The column that holds the action").fill("choice")
    page.get_by_role("button", name="Learn").click()
    expect(page.get_by_role("alert")).to_contain_text("No column is named 'choice'")
    page.get_by_label("The column that holds the action").fill("action")
    page.get_by_role("button", name="Learn").click()
    expect(page.locator("#stage")).to_have_text("8 edges from 800 decisions")
    expect(page.get_by_role("img", name="Training loss")).to_contain_text(re.compile(r"Loss \d"))
    page.reload()
    page.get_by_role("link", name="Explore it").click()
    expect(page.locator("#matrix .facts [data-fact]")).to_have_text(HOSTILE)

    page.get_by_text("Export", exact=True).click()
    for figure in "Heatmap", "Graph":
        drawn = ElementTree.fromstring(download(page, f"{figure} as SVG"))
        assert {*HOSTILE, "<u>go</u>", "<s>.csv"} <= set(drawn.itertext())
        assert download(page, f"{figure} as PNG").startswith(b"\x89PNG")
    assert b'"\'=1+1"' in download(page, "CSV")

    page.get_by_role("link", name="Intervene").click()
    chip = page.get_by_role("button", name=HOSTILE[0], exact=True)
    expect(chip).to_have_attribute("aria-pressed", str(x[0, 0]).lower())
    chip.click()
    expect(chip).to_have_attribute("aria-pressed", str(not x[0, 0]).lower())
    assert page.locator("main u, main b:text-is('x')").count() == 0


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_runs_from_start_to_finish(site, new_page, slug):
    page = new_page(phone=slug == "decide")
    page.goto(f"{site.url}/lab/")
    page.get_by_role("link", name=LESSONS[slug].title).click()
    expect(page.locator(".quiz")).to_be_visible()
    steps = page.locator(".dots a").count()
    assert steps >= 5
    for number in range(1, steps + 1):
        expect(page.locator("[aria-current=step]")).to_have_text(str(number))
        expect(page.locator("#matrix td, #breakdown .chosen").first).to_be_visible()
        if (slug, number) == ("data", 1):
            page.get_by_role("button", name="Learn", exact=True).click()
            expect(page.locator("#stage")).to_contain_text("from 100 decisions")
            expect(page.locator("#warning")).to_contain_text("too few to trust")
        choices = page.locator(".quiz button").all_inner_texts()
        assert len(set(choices)) == len(choices) > 1
        page.locator(".quiz button:not([data-right])").first.click()
        expect(page.locator("#verdict")).to_contain_text("Not that one")
        page.locator(".quiz [data-right]").click()
        expect(page.locator("#verdict")).to_contain_text("Right.")
        expect(page.locator("#problem")).to_be_hidden()
        assert fits(page)
        page.get_by_role("link", name="Finish" if number == steps else "Next").click()
    expect(page.get_by_role("heading", name="The causal lab")).to_be_visible()
