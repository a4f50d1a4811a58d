"""A researcher's way through a new site, in Chromium, with a real language model and one batch worker."""

import csv
import json
import re
from statistics import fmean

from playwright.sync_api import expect

from tests.servers import Site, until

HEARS = """url => new Promise((done) => {
  const socket = new WebSocket(url);
  socket.onmessage = () => done(true);
  socket.onclose = () => done(false);
})"""


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_from_the_first_run_link_to_a_table_a_replay_and_a_csv(new_page, tmp_path):
    with Site(tmp_path / "data", "--batch-workers", "1") as site:
        page = new_page()
        page.goto(until(lambda: re.search(r"http\S+/first-run/\S+", site.log.read_text()))[0])
        page.get_by_label("Username").fill("researcher")
        for label in ("Password", "Password confirmation"):
            page.get_by_label(label, exact=True).fill("three onions a pot")
        page.get_by_role("button", name="Create and sign in").click()

        page.get_by_role("link", name="Run a batch").click()
        expect(page.locator("#estimate")).to_contain_text("250 matches, about")
        for box in page.get_by_role("checkbox").all()[1:]:
            box.uncheck()
        page.get_by_label("Chefs", exact=True).fill("")
        page.get_by_text("Pick a chef and its options").click()
        page.get_by_label("gamma", exact=True).fill("0.4")
        page.get_by_role("button", name="Add to the chefs").click()
        for label, value in {"Episodes": "1", "Length": "100", "Seed": "7"}.items():
            page.get_by_label(label, exact=True).fill(value)
        expect(page.locator("#estimate")).to_contain_text("10 matches, about")
        page.get_by_role("button", name="Run").click()

        # The page follows the batch by itself.
        expect(page.locator("#progress")).to_contain_text("Finished: 10 of 10 matches", timeout=180_000)
        expect(page.locator("#made-with")).to_contain_text("SmolLM2-135M-Instruct")
        with download(page, "matches.csv", tmp_path).open(newline="") as file:
            rows = list(csv.DictReader(file))
        scores = {
            partner: [int(row["score"]) for row in rows if row["partner"] == partner]
            for partner in (f"bc:proxy={proxy}" for proxy in range(1, 6))
        }
        cells = page.get_by_role("table", name="Cross-play").get_by_role("link")
        means = [fmean(pair) for pair in scores.values()]
        assert [float(text.split()[0]) for text in cells.all_inner_texts()] == [*means, fmean(means)]
        assert fmean(means) > 0
        reproducing = download(page, "Experiment file", tmp_path)

        cells.nth(2).click()
        page.get_by_role("link", name="Replay").first.click()
        stranger = new_page()
        stranger.goto(page.url)
        for viewer in (page, stranger):
            expect(viewer.get_by_role("slider", name="Step")).to_have_attribute("max", "100")
            expect(viewer.get_by_role("table", name="Score breakdown")).to_be_visible()

        # The admin has no socket, and a match's needs its link.
        for path in ("/admin/status/", "/admin/experiments/batch/1/change/", "/m/1/socket"):
            assert not stranger.evaluate(HEARS, site.url.replace("http", "ws") + path)
        stranger.goto(f"{site.url}/admin/experiments/batch/1/change/")
        expect(stranger.get_by_role("button", name="Log in")).to_be_visible()
        stranger.problems[:] = [problem for problem in stranger.problems if "WebSocket" not in problem]

    assert "Traceback" not in site.log.read_text()
    again = json.loads(site.run("experiment", str(reproducing), "--json").stdout)["cells"]
    assert [[cell["mean_score_seat0"], cell["mean_score_seat1"]] for cell in again] == list(scores.values())
    match = "match --layout cramped_room --chefs causalplan:gamma=0.4 bc:proxy=3 --steps 100 --seed 7"
    episodes = json.loads(site.run(*match.split(), "--both-seats", "--json").stdout)["episodes"]
    assert [episode["score"] for episode in episodes] == scores["bc:proxy=3"]
