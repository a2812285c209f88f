"""The server as the manual says to deploy it."""

import re
from contextlib import contextmanager

import httpx
import pytest

from nginx import running_nginx
from pages import Page
from paths import ROOT
from turnloom_sim.host.links import page_url
from turnloom_sim.host.settings import Settings


@contextmanager
def nginx(location, host, folder):
    with running_nginx(folder, location.replace("http://127.0.0.1:8000", host.url)) as port:
        yield f"http://localhost:{port}"


@pytest.mark.slow
def test_invitations_name_the_site_of_the_manuals_proxy(fresh, tmp_path):
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/serve.md").read_text(), re.DOTALL)
    with fresh() as host, nginx(location, host, tmp_path) as site:
        assert httpx.post(f"{site}/v1/games/master", json={}).json()["spectators"]["url"].startswith(f"{site}/play/")


def test_the_page_works_behind_a_bare_proxy_on_two_workers(browser, fresh, tmp_path):
    bare = "location / { proxy_pass http://127.0.0.1:8000; }"
    with fresh("--workers=2") as host, nginx(bare, host, tmp_path) as site, browser.new_context() as context:
        lobby = Page(context.new_page(), f"{site}/play/master")
        lobby.press("create")
        url = lobby.page.locator("#dialog td a").first.get_attribute("href")
        assert url.startswith(f"{site}/play/master#")
        page = Page(context.new_page(), url)
        page.tap("colour 1", "colour 1", "colour 2")
        host.kill()
        host.start()
        page.settle()
        page.tap("colour 3", "confirm")
        history = host.call("GET", "master/view", url.partition("#")[2]).json()["observation"]["history"]
        assert ([step["move"] for step in history], page.faults) == (["guess 1123"], [])


@pytest.mark.parametrize(
    ("site", "settings", "start"),
    [
        ("http://127.0.0.1:8000/", Settings(), "http://127.0.0.1:8000"),
        ("http://127.0.0.1:8000/", Settings(network_address="10.1.2.3"), "http://10.1.2.3:8000"),
        ("http://localhost:8000", Settings(network_address="[fd00::2]"), "http://[fd00::2]:8000"),
        ("http://0.0.0.0:8000", Settings(network_address="10.1.2.3"), "http://10.1.2.3:8000"),
        ("https://games.test", Settings(network_address="10.1.2.3"), "https://games.test"),
        ("http://127.0.0.1:8000/", Settings(public_url="https://games.test"), "https://games.test"),
    ],
)
def test_an_invitation_has_an_address_that_others_can_reach(site, settings, start):
    assert page_url(site, settings, "duel", "token") == f"{start}/play/duel#token"
