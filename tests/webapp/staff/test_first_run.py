import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from webapp.core.signals import serving

pytestmark = pytest.mark.django_db
PASSWORD = "three onions a pot"
ACCOUNT = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}


def printed_links():
    lines = []
    serving.send(sender=None, url="", say=lines.append)
    return [line.split()[-1] for line in lines if "/first-run/" in line]


def test_a_link_creates_one_administrator_once(client):
    [link], [of_another_process] = printed_links(), printed_links()
    assert not User.objects.exists()
    assert client.post("/first-run/guess/", ACCOUNT).status_code == 404
    assert (
        "too common"
        in client.post(link, ACCOUNT | dict.fromkeys(["password1", "password2"], "password")).text
    )
    assert client.post(link, ACCOUNT, follow=True).context["user"].is_superuser
    assert printed_links() == []
    User.objects.all().delete()
    for used in (link, of_another_process):
        assert Client().post(used, ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_a_link_dies_when_an_administrator_is_made_another_way(client):
    [link] = printed_links()
    User.objects.create_superuser("root")
    assert client.post(link, ACCOUNT).status_code == 404


def test_password_guesses_are_limited_with_or_without_cookies(client):
    def sign_in(browser, password):
        return browser.post("/admin/login/", {"username": "ada", "password": password})

    User.objects.create_superuser("ada", password=PASSWORD)
    for _ in range(10):
        assert "correct username" in sign_in(client, "guess").text
    assert "Too many wrong passwords" in sign_in(client, PASSWORD).text
    assert sign_in(Client(), PASSWORD).status_code == 302
    for _ in range(20):
        sign_in(Client(), "guess")
    assert "Too many wrong passwords" in sign_in(Client(), PASSWORD).text


def test_a_new_colleague_can_sign_in_with_their_group(admin_client, client):
    group = Group.objects.get(name="Researchers")
    admin_client.post("/admin/auth/user/add/", ACCOUNT | {"groups": group.pk})
    client.post("/admin/login/", {"username": "ada", "password": PASSWORD})
    assert client.get("/admin/experiments/batch/add/").status_code == 200
