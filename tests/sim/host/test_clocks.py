"""A clock runs only while its player could have moved."""

import resource
import signal
import time

import httpx
import pytest

from hosting import said
from pages import Page

pytestmark = pytest.mark.slow


def look(host, token, query=""):
    return host.call("GET", f"connect_four/view{query}", token).json()


def move(host, token, number):
    return host.call("POST", "connect_four/moves", token, {"number": number, "move": "4"})


def stopped(host, token):
    host.kill()
    time.sleep(4)
    host.start()


def frozen(host, token):
    host.process.send_signal(signal.SIGSTOP)
    time.sleep(4)
    host.process.send_signal(signal.SIGCONT)


def out_of_room(host, token):
    limits = resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    assert said(move(host, token, 1)) == (503, "unavailable")
    time.sleep(4)
    assert said(httpx.get(f"{host.url}/healthz")) == (503, "unavailable")
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("outage", [stopped, frozen, out_of_room])
@pytest.mark.lengthy
def test_an_outage_is_charged_to_nobody_and_then_the_clock_runs_again(outage, fresh):
    with fresh() as host:
        first, second, _ = host.create("connect_four", seconds=2)
        look(host, second)
        move(host, first, 0)
        outage(host, second)
        view = look(host, second)
        assert (view["forfeit"], view["version"]) == (None, 1)
        assert 1 < view["seconds_left"][1] <= 2
        assert look(host, second, "?after=1")["forfeit"]["player"] == 1
        assert httpx.get(f"{host.url}/healthz").json() == {"ok": True}


def test_a_clock_waits_until_its_player_has_opened_their_link(fresh):
    with fresh() as host:
        first, second, watcher = host.create("connect_four", seconds=0.5)
        move(host, first, 0)
        waited = look(host, watcher, "?after=1&wait=1.2")
        assert (waited["forfeit"], waited["seconds_left"][1]) == (None, 0.5)
        assert look(host, second)["forfeit"] is None
        assert look(host, watcher, "?after=1")["forfeit"]["player"] == 1


@pytest.mark.lengthy
def test_a_page_counts_down_waits_for_changes_and_outlasts_a_lost_answer(browser, fresh):
    with fresh() as host, browser.new_context() as context:
        first, second, _ = host.create("connect_four", seconds=180)
        page = Page(context.new_page(), f"{host.url}/play/connect_four#{second}")
        page.shows("Player 1 is to move")
        move(host, first, 0)
        page.shows("Your move")
        answered = len(page.replies)
        page.shows("2:57 left")
        assert len(page.replies) == answered

        def lose_the_answer(route):
            if route.request.post_data_json.get("tap") and not route.request.post_data_json["again"]:
                route.fetch()
            else:
                route.fallback()

        page.page.route("**/play/*", lose_the_answer)
        page.page.click('[data-tap="move 4"]')
        page.shows("The server does not answer")
        page.shows("Player 1 is to move")
        page.page.wait_for_selector("#notice", state="hidden")
        assert (look(host, first)["version"], page.faults) == (2, [])
