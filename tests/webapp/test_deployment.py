"""The ways to install and deploy: a wheel, a git URL, HTTPS behind nginx, and the Compose file."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml
from django.core.management import get_commands, load_command_class
from playwright.sync_api import expect

from tests.servers import ROOT, Site, free_port, listens, need, until
from tests.webapp.guests import assert_stored_once, new_game, play_out


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_serves_a_game_outside_the_checkout(way, warm_data, tmp_path):
    pip = sys.executable, "-m", "pip"
    if way == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        [source] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        need("git", "git")
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    run(*pip, "--python", home / "bin" / "python", "install", "--no-deps", source)
    # It borrows this environment's libraries, though not its link to the checkout.
    next(home.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(sysconfig.get_path("purelib"))
    program = [str(home / "bin" / "causalplan")]
    with Site(
        warm_data, "--batch-workers", "1", program=program, CAUSALPLAN_LLM=str(tmp_path / "absent")
    ) as site:
        assert site.shell("import webapp; print(webapp.__file__)").startswith(str(home))
        visitor, room = new_game(site, player="bc", steps=20)
        for path in (room, "/static/js/room/main.js", "/static/sprites/chefs.png", "/admin/login/"):
            assert visitor.get(path)
        play_out(visitor, room)
        assert_stored_once(site, room)


def test_a_game_is_played_over_https_behind_nginx(browser, warm_data, tmp_path):
    nginx, port = need("nginx", "nginx", also=["/usr/sbin/nginx"]), free_port()
    url = f"https://127.0.0.1:{port}"
    key = "-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "fullchain.pem", "-subj", "/CN=test"
    run(need("openssl", "openssl"), "req", "-x509", *key, cwd=tmp_path)
    with Site(
        warm_data, "--batch-workers", "1", CAUSALPLAN_URL=url, CAUSALPLAN_LLM=str(tmp_path / "absent")
    ) as site:
        config = (ROOT / "deploy" / "nginx.conf").read_text()
        for real, here in {
            "127.0.0.1:8000;": f"127.0.0.1:{site.port};",
            "server 127.0.0.1:8001;": "",
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/ssl/causalplan": str(tmp_path),
        }.items():
            config = config.replace(real, here)
        spools = "".join(
            f"{kind}_temp_path {tmp_path / kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
            f"http {{ access_log off; {spools}\n{config} }}"
        )
        with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                until(lambda: listens(port))
                page = browser.new_context(ignore_https_errors=True).new_page()
                assert "max-age" in page.goto(url).headers["strict-transport-security"]
                page.get_by_role("button", name="Play", exact=True).click()
                expect(page.locator("body")).to_have_attribute("data-phase", "playing")
                assert page.locator("#share").get_attribute("data-link").startswith(url)
                assert all(cookie["secure"] for cookie in page.context.cookies())
                page.context.close()
            finally:
                proxy.terminate()


def test_the_compose_files_commands_are_ours():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    queues = set()
    for name, *arguments in (service["command"] for service in services.values() if "build" in service):
        options = load_command_class(get_commands()[name], name).create_parser("", name).parse_args(arguments)
        queues.update(getattr(options, "queues", "").split(","))
    assert queues == {"", "live", "llm", "batch"}


def test_the_compose_file_is_valid():
    compose = [shutil.which("docker-compose")] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(compose[0]) or subprocess.run([*compose, "version"], capture_output=True).returncode:
        pytest.skip("install Docker Compose (no engine is needed)")
    env = {**os.environ, "POSTGRES_PASSWORD": "x", "CAUSALPLAN_SECRET_KEY": "y"}
    run(*compose, "--profile", "cpu", "--profile", "gpu", "config", "--quiet", cwd=ROOT, env=env)
