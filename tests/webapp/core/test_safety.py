"""What the site refuses, and keeps private, by default."""

import http.client
import sqlite3
import stat

import psutil
import pytest

from tests.servers import Site, free_port
from webapp.core.database import explain_outage
from webapp.core.limits import UPLOAD_BYTES


def request(site, method, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    return connection.getresponse()


def test_it_listens_on_loopback_alone_and_answers_to_its_own_names(site):
    server = psutil.Process(site.process.pid)
    ports = [port for process in [server, *server.children()] for port in process.net_connections()]
    assert [tuple(port.laddr) for port in ports if port.status == "LISTEN"] == [("127.0.0.1", site.port)]
    assert request(site, "GET", "/", Host="rebound.example").status == 400


@pytest.mark.parametrize("name", ["secret-key", "causalplan.sqlite3", "broker.json"])
def test_secrets_are_the_users_alone(site, name):
    assert stat.S_IMODE((site.data / name).stat().st_mode) == 0o600


def test_pages_have_a_strict_policy_and_no_debug_output(site):
    response = request(site, "GET", "/nowhere/")
    assert response.status == 404 and b"Nothing here" in response.read()
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_a_huge_upload_is_refused_before_it_is_read(site):
    assert request(site, "POST", "/kitchens/", Content_Length=str(UPLOAD_BYTES + 1)).status == 413


def test_another_sites_form_is_refused(site):
    assert request(site, "POST", "/play/", Origin="http://elsewhere.example").status == 403


def test_the_web_process_loads_no_torch(site):
    libraries = [mapped.path for mapped in psutil.Process(site.process.pid).memory_maps()]
    assert not [path for path in libraries if "torch" in path or "pandas" in path]


def test_a_second_server_on_the_same_data_is_refused(site):
    assert "Another server" in site.run("serve", "--port", str(free_port()), check=False).stderr


def test_production_settings_pass_djangos_deployment_checks(tmp_path):
    Site(tmp_path, CAUSALPLAN_URL="https://cook.example.org").run(
        "check", "--deploy", "--fail-level", "WARNING"
    )


def test_a_full_disk_is_called_that():
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE t (x); PRAGMA max_page_count = 2")
    with pytest.raises(sqlite3.OperationalError) as full:
        database.execute("INSERT INTO t VALUES (zeroblob(100000))")
    assert "disk is full" in explain_outage(full.value)
