import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from boards import stacks, start, turtle
from eram_tiles.art import THEME
from eram_tiles.render import draw


def test_a_drawing_shows_what_the_player_sees_and_no_more():
    svg = draw(start(stacks("AB", "B", "C", "CD", "AD", down=[3])).observe(0))
    tiles = [each for each in ElementTree.fromstring(svg).iter() if "data-tile" in each.attrib]
    classes = {int(tile.get("data-tile")): tile.get("class").split()[1:] for tile in tiles}
    assert classes == {
        0: ["blocked"],
        1: [],
        2: [],
        3: ["down"],
        4: ["blocked"],
        5: [],
        6: ["blocked"],
        7: [],
    }
    assert [face for face in THEME if face in svg] == ["AR1_002", "AR1_004"]


def test_faces_differ_without_colour():
    outlines = {tuple(path.get("d") for path in ElementTree.fromstring(f"<g>{art}</g>")) for art in THEME.values()}
    assert len(outlines) == 50


@pytest.fixture
def report(browser, sim, tmp_path):
    page, troubles = browser.new_page(offline=True, viewport={"width": 1400, "height": 1100}), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url.endswith("report.html") or troubles.append(request.url))

    def open_report(arguments):
        sim(f"run eram --html report.html --seed 1 --jobs 1 {arguments}")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert troubles == []


def test_sorting_choosing_and_stepping(report):
    page = report("--levels 1-5,500")
    tiles = page.locator("#board .eram-tile:visible")
    expect(tiles).to_have_count(16)
    page.click("#forward")
    expect(page.locator("#board .down")).to_have_count(2)
    page.fill("#step", "11")
    expect(tiles).to_have_count(0)
    expect(page.locator("#move")).to_have_text("Cleared")

    page.click("th:has-text('Greedy')")
    page.locator("tbody tr").first.click()
    expect(page.locator("#name")).to_contain_text("Level 500")
    expect(page.locator("#losses rect.casual")).to_have_count(11)
    page.click("#show-loss")
    expect(page.locator("#board .fatal").first).to_be_visible()
    expect(page.locator("#fatal")).to_contain_text("could no longer be won")
    page.click("#show-sheet")
    expect(page.locator("#sheet svg")).to_have_count(6)


def test_flagged_levels_come_first_and_names_stay_text(report, tmp_path):
    name = "</script><img src=x onerror=alert(1)>"
    escaped = name.replace("<", "&lt;")
    (tmp_path / "a.map").write_text(f'<map name="{escaped}"><row left="0" right="1"/></map>')
    (tmp_path / "turtle.json").write_text(json.dumps(turtle()["positions"]))
    entries = [("turtle.json", 0.5), ("a.map", 0.5)]
    (tmp_path / "pack.toml").write_text("".join(f'[[levels]]\nlayout="{a}"\ntarget={b}\n' for a, b in entries))
    page = report("--pack pack.toml")
    expect(page.locator("tbody tr").first).to_contain_text(f"2{name}")
    remedy = "a higher `reroll` may find a rare one beyond that, but another shape is likelier to fit"
    expect(page.locator("#notes")).to_have_text(f"off its target; the deals that were tried won about 100%; {remedy}")
    expect(page.locator("img")).to_have_count(0)


def test_a_lost_board_without_playouts(report, tmp_path):
    (tmp_path / "board.json").write_text(json.dumps(stacks("AA", "B", "B")))
    page = report("--setup board.json -o tray=pairs --playouts 0")
    expect(page.locator("#notes")).to_contain_text("cannot be won")
    expect(page.locator("#openings")).to_contain_text("0 of 1")
    expect(page.locator("#board .eram-tile")).to_have_count(4)


def test_a_layout_has_a_curve_but_no_target(report, tmp_path):
    (tmp_path / "turtle.json").write_text(json.dumps(turtle()["positions"]))
    page = report("--layout turtle.json --levels 1-3")
    expect(page.locator("#curve .rate")).to_have_count(1)
    expect(page.locator(".legend .target")).to_have_count(0)


def test_the_filter_takes_ranges_and_the_address_has_the_level(report):
    page, rows = report("--levels 1-3,401,500"), "tbody tr:visible"
    for typed, count in (("401 - 500", 2), ("1, 3", 2), ("1-500 gate", 1), ("zebra", 0)):
        page.fill("#filter", typed)
        expect(page.locator(rows)).to_have_count(count)
    expect(page.locator("#no-match")).to_be_visible()
    page.fill("#filter", "401")
    page.click(rows)
    page.reload()
    expect(page.locator("#name")).to_contain_text("Level 401")


def test_on_a_phone_flags_are_in_view_and_a_tap_shows_the_board(report):
    page = report("--levels 491-500 --tolerance 0.001")
    page.set_viewport_size({"width": 360, "height": 700})
    flags = page.locator("tbody td:last-child").first
    assert flags.bounding_box()["x"] + flags.bounding_box()["width"] <= 360
    flags.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.9)
