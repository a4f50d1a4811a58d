import csv
import html
import io
import re

import pytest
import tomli_w
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.webapp.experiments.batches import MINE, SMALL, body, new_batch, play_all
from webapp.core.models import UserKitchen
from webapp.experiments import playing
from webapp.experiments.models import Batch, Job
from webapp.experiments.plan import read_plan
from webapp.rooms.models import Segment, StoredMatch

pytestmark = pytest.mark.django_db
ADD = "/admin/experiments/batch/add/"


def url(name, batch, *rest):
    return reverse(f"admin:experiments_batch_{name}", args=[batch.pk, *rest])


def run(client, page, **changes):
    """Press Run on a page's form."""
    assert client.post(ADD, page.context["form"].initial | changes).status_code == 302
    return Batch.objects.latest("pk")


def upload(client, **keys):
    file = SimpleUploadedFile("mine.toml", tomli_w.dumps(SMALL | keys).encode())
    return client.post(ADD, {"upload": "", "file": file})


def test_the_default_is_the_five_proxies_and_is_sized_before_it_runs(admin_client):
    typed = admin_client.get(ADD).context["form"].initial
    assert typed["partners"].split() == [f"bc:proxy={proxy}" for proxy in range(1, 6)]
    estimate = reverse("admin:experiments_batch_estimate")
    assert admin_client.post(estimate, typed).json()["text"].startswith("250 matches, about 50 seconds")
    play_all(new_batch(chefs=["random"], steps=10)).jobs.update(seconds=0.36)
    slow = typed | {"chefs": "random", "partners": "bc"}
    assert admin_client.post(estimate, slow).json()["text"].startswith("50 matches, about 12 minutes")
    wrong = admin_client.post(estimate, typed | {"chefs": "cook"}).json()
    assert not wrong["ok"]
    assert "no chef named 'cook'" in wrong["text"]


def test_a_wrong_form_runs_nothing_and_keeps_what_was_typed(admin_client):
    page = admin_client.post(ADD, admin_client.get(ADD).context["form"].initial | {"sweep": "gamma = 0, 7"})
    assert "gamma must be a number from 0 to 1" in page.text
    assert "gamma = 0, 7" in page.text
    assert not Batch.objects.exists()


def test_a_file_goes_through_the_form_a_copy_and_a_download_unchanged(admin_client):
    keys = {
        "title": "<b>x</b>",
        "description": "Two\nlines",
        "seats": [1],
        "steps": 30,
        "partners": ["stay"],
        "layouts": ["counter_circuit", "a|b", "cramped_room"],
        "kitchens": {"a|b": MINE},
        "chefs": ["causalplan:sca=none,llm=none", "expert"],
        "sweep": {"gamma": [0, 0.5]},
    }
    first = run(admin_client, upload(admin_client, **keys))
    copy = run(admin_client, admin_client.get(ADD, {"copy": first.pk}))
    downloaded = body(admin_client.get(url("file", copy, "experiment.toml")))
    assert read_plan(downloaded.encode()).to_toml() == first.file == new_batch(**keys).file
    assert "<b>x" not in admin_client.get(first.get_absolute_url()).text


def test_a_ready_experiment_fills_the_form(admin_client):
    assert run(admin_client, admin_client.get(ADD, {"ready": "proxies", "quick": ""})).jobs.count() == 50
    assert admin_client.get(ADD, {"ready": "../plan"}).status_code == 404


def test_an_uploaded_file_may_name_a_stored_kitchen_but_no_path(admin_client, tmp_path):
    (tmp_path / "mine.layout").write_text(MINE)
    assert "There is no kitchen named" in upload(admin_client, layouts=[str(tmp_path / "mine.layout")]).text
    UserKitchen.objects.create(kitchen_name="Mine", grid=MINE)
    batch = run(admin_client, upload(admin_client, layouts=["mine"], partners=["stay"]))
    UserKitchen.objects.all().delete()
    assert {job.match.grid for job in play_all(batch).jobs.all()} == {MINE}


def test_each_cell_opens_the_matches_that_make_its_number(admin_client):
    batch = play_all(new_batch(layouts=["cramped_room", "coordination_ring"], partners=["bc", "expert"]))
    for scope in ({}, {"kitchen": 1}):
        page = admin_client.get(batch.get_absolute_url(), scope).text
        cells = re.findall(r'href="([^"]+)">([\d.]+) ±', page)
        assert len(cells) == (7 if scope else 9)
        for link, mean in cells:
            scores = [job.score for job in admin_client.get(html.unescape(link)).context["page"]]
            assert f"{sum(scores) / len(scores):.1f}" == mean
    for wrong in ({"kitchen": 2}, {"baseline": "x"}):
        assert admin_client.get(batch.get_absolute_url(), wrong).status_code == 404


def test_every_link_of_a_result_page_works(admin_client, warm):
    batch = play_all(new_batch(chefs=["causalplan:sca=none"], sweep={"gamma": [0, 1]}, steps=10))
    page = admin_client.get(batch.get_absolute_url()).text
    files = re.findall(r'href="([^"]+/files/[^"]+)"', page)
    assert len(files) == 23
    assert all(body(admin_client.get(link)) for link in files)
    assert admin_client.get(url("file", batch, "other.csv")).status_code == 404


def test_cancel_resume_and_retry(admin_client, gate):
    batch = new_batch(partners=["fragile"])
    admin_client.post(url("cancel", batch))
    assert playing.claim(batch) is None
    assert admin_client.get(url("resume", batch)).status_code == 405
    admin_client.post(url("resume", batch))
    page = admin_client.get(play_all(batch).get_absolute_url()).text
    assert "(2 failed)" in page
    assert "dropped &lt;b&gt;the&lt;/b&gt; soup" in page
    failed = body(admin_client.get(url("matches_file", batch, "matches.csv"), {"status": "failed"}))
    rows = list(csv.DictReader(io.StringIO(failed)))
    assert [(row["seat"], row["score"]) for row in rows] == [("1", ""), ("1", "")]
    assert admin_client.get(rows[0]["replay"]).status_code == 200

    kept = set(batch.jobs.filter(status="finished").values_list("match", flat=True))
    gate.unlink()
    admin_client.post(url("retry", batch))
    assert play_all(batch).status == "finished"
    assert [match.status for match in StoredMatch.objects.all()] == ["finished"] * 4
    assert kept < set(batch.jobs.values_list("match", flat=True))


def test_a_pairing_can_be_watched_live(admin_client):
    batch = new_batch(partners=["bc", "stay"])
    response = admin_client.post(url("watch", batch) + "?kitchen=0&chef=0&partner=1&seat=1")
    room = StoredMatch.objects.get()
    assert (response.url, room.chefs, room.steps) == (room.get_absolute_url(), ("stay", "expert"), 60)
    admin_client.post(ADD, admin_client.get(ADD).context["form"].initial | {"watch": ""})
    assert (StoredMatch.objects.latest("pk").chefs, Batch.objects.count()) == (
        ("causalplan", "bc:proxy=1"),
        1,
    )


def test_a_batchs_matches_are_deleted_with_it_and_not_before(admin_client):
    batch, other = play_all(new_batch()), play_all(new_batch())
    match = batch.jobs.first().match
    admin_client.post(reverse("admin:rooms_storedmatch_delete", args=[match.pk]), {"post": "yes"})
    assert StoredMatch.objects.count() == 8
    assert "Matches: 4" in admin_client.get(url("delete", batch)).text
    admin_client.post(url("delete", batch), {"post": "yes"})
    assert [model.objects.count() for model in (Batch, Job, StoredMatch, Segment)] == [1, 4, 4, 4]
    selection = {"action": "delete_selected", "_selected_action": other.pk, "post": "yes"}
    admin_client.post(reverse("admin:experiments_batch_changelist"), selection)
    assert not StoredMatch.objects.exists()
