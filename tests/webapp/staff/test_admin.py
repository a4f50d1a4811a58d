import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from planner.kitchen.layout import KITCHENS
from planner.llm.prompt import cache_name
from tests.planner.published.networks import random_tensors, tfjs_files, zipped
from tests.webapp.experiments.batches import MINE, new_batch, play_all
from webapp.core.models import LlmScore, Partner, Process, UserKitchen
from webapp.core.store import DatabaseStore, keep_causal_model
from webapp.rooms.models import StoredMatch
from webapp.rooms.opening import open_room

pytestmark = pytest.mark.django_db
CRAMPED = KITCHENS["cramped_room"]


def test_matches_are_searched_and_filtered(admin_client):
    def count(**query):
        return admin_client.get("/admin/rooms/storedmatch/", query).context["cl"].result_count

    play_all(new_batch(layouts=["cramped_room", "counter_circuit"], steps=5))
    room = open_room(CRAMPED, ("human", "random"), "visitor")
    assert [count(), count(q="expert"), count(q=room.token), count(origin="batch")] == [9, 8, 1, 8]
    assert [count(people="yes"), count(people="no", kitchen="cramped_room")] == [1, 4]
    for row in (room, StoredMatch.objects.earliest("pk")):
        page = admin_client.get(f"/admin/rooms/storedmatch/{row.pk}/change/").text
        assert f"/m/{row.token}/replay/" in page
        assert row.invite not in page


def test_a_causal_model_is_renamed_and_shared_but_its_numbers_stay(admin_client):
    model = keep_causal_model(b"numbers", "<b>x</b>", "a CSV", None)
    assert "<b>x" not in admin_client.get("/admin/core/causalmodel/", {"q": "csv"}).text
    page = f"/admin/core/causalmodel/{model.pk}/change/"
    assert f"/lab/models/{model.name}/" in admin_client.get(page).text
    admin_client.post(page, {"title": "Ours", "shared": "on", "name": "other"})
    changed = type(model).objects.get(name=model.name)
    assert (changed.title, changed.shared, bytes(changed.data)) == ("Ours", True, b"numbers")


def test_a_kitchen_is_checked_and_tidied(admin_client):
    def add(grid):
        return admin_client.post("/admin/core/userkitchen/add/", {"kitchen_name": "Mine", "grid": grid})

    assert "has no pot" in add(MINE.replace("P", "X")).text
    add(MINE.lower().replace("\n", "\r\n"))
    assert UserKitchen.objects.get().grid == MINE
    assert "Mine (" in admin_client.get("/admin/experiments/batch/add/").text


def test_an_uploaded_partner_plays_in_a_batch(admin_client):
    def upload(name, data):
        form = {"name": name, "file": SimpleUploadedFile("sp.zip", data)}
        return admin_client.post("/admin/core/partner/add/", form, follow=True).text

    archive = zipped(tfjs_files("cramped_room", random_tensors(CRAMPED)))
    assert "errornote" in upload("sp", archive[:500])
    assert "already names a chef" in upload("bc", archive)
    assert "The chef sp can now play: Cramped Room" in upload("SP", archive)
    assert admin_client.get(f"/admin/core/partner/{Partner.objects.get().pk}/change/").status_code == 200
    assert {job.status for job in play_all(new_batch(partners=["sp"], steps=5)).jobs.all()} == {"finished"}


def test_cached_scores_can_be_read(admin_client):
    DatabaseStore().add_llm_scores(
        cache_name("a/model"), {"Holding a dish.": {"wait": 0.25, "deliver_soup": 0.75}}
    )
    assert "deliver_soup (0.75)" in admin_client.get("/admin/core/llmscore/", {"q": "dish"}).text
    assert "0.25" in admin_client.get(f"/admin/core/llmscore/{LlmScore.objects.get().pk}/change/").text


def test_the_status_shows_workers_the_model_and_live_rooms(signed_in):
    researcher = signed_in("Researchers")
    assert "No llm worker is running" in researcher.get("/admin/status/").text
    Process.beat(
        "llm1", "llm", {"state": "ready", "model": "SmolLM2", "device": "cuda:0", "done": 5, "total": 9}
    )
    Process.beat("web1", "web", {})
    live, away = (open_room(CRAMPED, ("human", "stay"), "visitor", owner=owner) for owner in ("web1", "dead"))
    page = researcher.get("/admin/status/").text
    assert all(words in page for words in ("<dd>cuda:0", "<dd>SmolLM2", "Live rooms: 1", live.token))
    assert away.token not in page
    assert live.token not in signed_in().get("/admin/status/").text
