import pytest

import other_browsers
from drills import certificate
from pages import serving


@pytest.mark.parametrize("launch", [other_browsers.firefox, other_browsers.webkit])
@pytest.mark.slow
def test_play_the_report_and_a_replay(launch, sim, tmp_path):
    sim("run eram --levels 1-3 --html report.html --log log --jobs 1")
    sim("replay log --html replay.html")
    with launch(tmp_path) as browser, serving("", tmp_path) as url:
        browser.open(f"{url}eram")
        for verb, *tiles in map(str.split, certificate(1)):
            is_chosen = "document.querySelector('.selected[data-tile=\"{}\"]')"
            for tile in [tile for tile in tiles if not browser.evaluate(is_chosen.format(tile))]:
                browser.tap(f'[data-tap="tile {tile}"]')
            if verb == "take":
                browser.tap('[data-tap="tray"]')
        browser.until("document.body.innerText.includes('Level 1 cleared')")

        browser.open(f"{url}master")
        for selector in ("[data-press=start]", '[data-tap="colour 1"]', "[data-tap=confirm]"):
            browser.tap(selector)
        browser.until("document.querySelector('[data-tap=\"row 0\"]')")

        browser.open((tmp_path / "report.html").as_uri())
        browser.until("document.querySelectorAll('.eram-tile').length > 4")

        browser.open((tmp_path / "replay.html").as_uri())
        tiles = "document.querySelectorAll('.eram-tile').length"
        browser.until(f"(window.first = {tiles}) > 4")
        for _ in range(4):
            browser.tap("#on")
        browser.until(f"{tiles} < window.first")
