"""Every address of the admin, as found in the URL map, so that a new page is tested without being listed."""

import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver, resolve, reverse

from tests.webapp.experiments.batches import new_batch, play_all
from webapp.experiments.models import Batch

pytestmark = pytest.mark.django_db
OWN_ACCOUNT = {"index", "login", "logout", "password_change", "password_change_done", "jsi18n", "status"}


@pytest.fixture
def batch(db):
    return play_all(new_batch(episodes=1, steps=5))


@pytest.fixture
def addresses(batch):
    def fill(placeholder):
        return {"name": "matches.csv", "app_label": "experiments"}.get(placeholder[1], str(batch.pk))

    patterns = (
        simplify_regex(found[1]) for found in extract_views_from_urlpatterns(get_resolver().url_patterns)
    )
    found = [
        re.sub(r"<(?:\w+:)?(\w+)>", fill, pattern) for pattern in patterns if pattern.startswith("/admin/")
    ]
    assert {batch.get_absolute_url(), "/admin/status/", "/admin/rooms/storedmatch/export/matches.csv"} < {
        *found
    }
    return found


@pytest.mark.parametrize("who", ["a visitor", "a researcher who is no longer staff"])
def test_someone_who_is_not_staff_is_sent_to_sign_in(who, client, signed_in, addresses):
    client = client if who == "a visitor" else signed_in("Researchers", staff=False)
    for address in set(addresses) - {"/admin/login/", "/admin/logout/"}:
        for response in (client.get(address), client.post(address, {"post": "yes"})):
            assert (response.status_code, response.url.split("?")[0]) == (302, "/admin/login/"), address
    assert Batch.objects.count() == 1


def test_staff_in_no_group_reach_nothing_but_their_account_and_the_status(signed_in, addresses, batch):
    client = signed_in()
    for address in addresses:
        if resolve(address).url_name not in OWN_ACCOUNT:
            for response in (client.get(address, follow=True), client.post(address, follow=True)):
                turned_back = response.request["PATH_INFO"] == "/admin/"
                assert response.status_code in (403, 404, 405) or turned_back, address
    assert Batch.objects.count() == 1


def test_a_replay_needs_its_link_and_nothing_else(client, batch):
    match = batch.jobs.first().match
    for name in ("replay", "record"):
        assert client.get(reverse(name, args=[match.token])).status_code == 200
        assert client.get(reverse(name, args=[match.pk])).status_code == 404
    assert match.token not in client.get("/games/").text + client.get("/").text


@pytest.mark.parametrize(
    ("page", "instructor", "researcher"),
    [
        ("experiments/batch/", 403, 200),
        ("experiments/batch/add/", 403, 200),
        ("experiments/cloning/", 403, 200),
        ("rooms/storedmatch/", 200, 200),
        ("core/causalmodel/", 200, 200),
        ("core/userkitchen/add/", 200, 200),
        ("core/partner/add/", 403, 200),
        ("classes/classroom/", 200, 403),
        ("auth/user/", 403, 403),
        ("auth/group/", 403, 403),
    ],
)
def test_each_group_reaches_its_own_pages(signed_in, page, instructor, researcher):
    found = [signed_in(group).get(f"/admin/{page}").status_code for group in ("Instructors", "Researchers")]
    assert found == [instructor, researcher]
