import json
import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        made, faults = context.new_page(), []
        made.on("pageerror", faults.append)
        made.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield made
        assert faults == []


def test_games_are_stepped_through_from_any_view_and_a_failed_move_is_marked(page, sim, tmp_path):
    duel = {"format": 1, "game": "duel", "setup": {"first_maker": 0}, "agents": ["</script><b>x", "y"]}
    notes = [{"move": 1, "remark": "<i>mine"}, {"move": 2, "evaluation": 1}, "no note"]
    records = [
        duel | {"moves": ["code 87654", "guess 11223", "guess 12345"], "format": 2, "meta": {"notes": notes}},
        {"format": 1, "game": "eram", "moves": ["take 15", "take 0"]},
        {"format": 1, "game": "connect_four", "moves": ["4"]},
    ]
    (tmp_path / "log").write_text("\n".join([*map(json.dumps, records), "no record"]))
    done = sim("replay log --html out.html")
    assert (done.status, "2 failed. It opens at line 2: move 2" in done.out) == (1, True)
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("#failure")).to_contain_text("'take 0', is refused. That tile is not free")
    expect(page.locator("#failure")).to_be_in_viewport(ratio=1)
    expect(page.locator("#board.failed .eram-tile")).to_have_count(15)
    expect(page.locator('[data-tile="0"] .advised')).to_have_count(1)
    page.focus("#game")
    page.select_option("#game", index=0)
    expect(page.locator("#count")).to_have_text("0 / 3")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".secret .peg")).to_have_text(["BK", "BR", "GR", "PU", "OR"])
    expect(page.locator("#steps q")).to_have_text(["<i>mine", "Evaluation 1."])
    page.select_option("#view", "y")
    expect(page.locator("#steps li")).to_have_text(["</script><b>x set a code."])
    page.locator("#move").fill("3")
    expect(page.locator(".secret .peg")).to_have_text(["?"] * 5)
    expect(page.locator("#steps q")).to_have_text(["Evaluation 1."])
    expect(page.locator("#game option").first).to_contain_text("</script><b>x v y")
    for index, text in ((2, "Heights: [0, 0, 0"), (3, "could not begin")):
        page.select_option("#game", index=index)
        expect(page.locator("#board")).to_contain_text(text)


def test_a_long_log_gives_its_first_games_and_its_failures(sim, tmp_path):
    sim("run connect_four --games 150 --jobs 1 --log log")
    with (tmp_path / "log").open("a") as log:
        log.write("{\n")
    assert "shows 101 of 151 games" in sim("replay log --html out.html").out
    assert "for something else too" in sim("replay log --html log").refusal


def test_a_tournament_report_links_to_its_games(page, sim, tmp_path):
    assert sim("tournament btc --bot casual --bot random --games 5 --jobs 1 --html t.html").status == 0
    page.goto((tmp_path / "t.html").as_uri())
    links = page.locator("#losses a.lost")
    for lost in (links.first, links.last, links.last):
        lost.click()
        address = lost.get_attribute("href")
        expect(page).to_have_url(re.compile(f"{address}$"))
        expect(page.locator("#game")).to_have_js_property("selectedIndex", int(address.rpartition("-")[2]) - 1)
        expect(page.locator("#board")).to_be_in_viewport()
    assert links.first.get_attribute("href") != address
    expect(page.locator("#game option:checked")).to_contain_text("casual wins")
    expect(page.locator("td a")).to_have_count(4)
    expect(page.locator(".btc-screen h2").first).not_to_contain_text("Player")
    assert lost.bounding_box()["height"] >= 44


def test_the_page_follows_the_current_row(page, sim, tmp_path):
    sim("run master -o level=extreme --bot random --games 1 --log log")
    sim("replay log --html out.html")
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("#count")).to_have_text("0 / 30")
    page.locator("#move").fill("28")
    expect(page.locator("[data-current]")).to_be_in_viewport()


def test_of_a_very_long_game_the_last_moves_are_shown(page, sim, tmp_path):
    (tmp_path / "log").write_text(
        json.dumps({"format": 1, "game": "eram", "options": {"hints": 1600}, "moves": ["hint"] * 1600})
    )
    sim("replay log --html out.html")
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("#count")).to_have_text("100 / 1600")
    expect(page.locator(".eram-tools b").nth(1)).to_have_text("1500")
