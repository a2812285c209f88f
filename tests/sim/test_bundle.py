import pytest

import turnloom
from bundles import served
from drills import certificate
from pages import PHONE, Page
from paths import DATA, NODE_MODULES

PYODIDE = NODE_MODULES / "pyodide"
needs_pyodide = pytest.mark.skipif(not PYODIDE.exists(), reason="the bundle is untested: run make test-all")


@needs_pyodide
def test_a_level_is_cleared_offline_and_is_still_cleared_after_a_reload(sim, browser, tmp_path):
    assert sim(f"bundle eram site/game --pyodide {PYODIDE}").status == 0
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 20e6
    with browser.new_context(**PHONE) as context:
        with served(tmp_path / "site") as url:
            web = Page(context.new_page(), f"{url}/game/")
            web.shows("ERAM level 1")
            web.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
            web.play_tiles(certificate(1)[:3])
        web.page.reload()
        web.shows("ERAM level 1")
        web.play_tiles(certificate(1)[3:])
        web.shows("Level 1 cleared")
        second = Page(context.new_page(), web.url)
        second.shows("open in another tab")
        web.page.close()
        second.shows("ERAM level 2")
        second.press("levels"), second.press("attempts")
        with second.page.expect_download() as saving:
            second.page.get_by_text("Download").click()
        assert turnloom.verify(saving.value.path().read_text()).outcome.reason == "cleared"
        assert web.faults == second.faults == []


@needs_pyodide
def test_a_bot_plays_in_the_browser_and_the_game_resumes(sim, browser, tmp_path):
    sim(f"bundle btc site --pyodide {PYODIDE}")
    with served(tmp_path / "site") as url, browser.new_context() as context:
        web = Page(context.new_page(), url)
        web.press("start")
        web.tap(web.page.locator("[data-tap^=ask]").first.get_attribute("data-tap"))
        web.shows("Player 2 (casual) asked")
        web.page.reload()
        web.shows("Player 2 (casual) asked")


@needs_pyodide
@pytest.mark.lengthy
def test_a_pack_is_the_campaign(sim, browser, tmp_path):
    sim(f"bundle eram site --pyodide {PYODIDE} --pack {DATA}/pack-format-1.lock")
    with served(tmp_path / "site") as url, browser.new_context() as context:
        web = Page(context.new_page(), url)
        web.shows(" level 1")
        assert not web.page.inner_text("h1").startswith("ERAM")


def test_it_names_what_is_missing_and_overwrites_nothing(sim, tmp_path):
    assert "npm install pyodide" in sim("bundle eram site").refusal
    (tmp_path / "index.html").write_text("mine")
    assert sim(f"bundle eram . --pyodide {PYODIDE}").status == 2
    assert (tmp_path / "index.html").read_text() == "mine"
