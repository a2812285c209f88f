"""What a thumb, a second tab or a small screen could upset."""

from itertools import permutations

import pytest
from playwright.sync_api import expect

import turnloom
from eram_tiles import render
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import parse
from eram_tiles.progress import Profile
from eram_tiles.ui.dead_ends import is_stuck
from eram_tiles.venues import open_venue
from pages import PHONE, Page, playing
from profiles import clear, losing_move
from turnloom_sim.frontends.local_venue import LocalVenue
from turnloom_sim.frontends.web.session import Request, Session

SMALL = [{"width": 320, "height": 568}, {"width": 568, "height": 320}]


def logged(folder):
    return turnloom.resume((folder / "log").read_text().splitlines()[-1])


def test_a_double_tap_spends_one_tool_and_only_turns_a_tile_up(browser, tmp_path):
    with playing(browser, "eram -o level=1 -o hints=3 -o shuffles=3 --log log", tmp_path, **PHONE) as web:
        web.shows("ERAM Tiles level 1")
        expect(web.page.get_by_role("button", name="Hint")).to_have_count(1)
        for part in ("tile 13", "hint", "shuffle"):
            web.double_tap(f'[data-tap="{part}"]')
        web.tap("hint", "hint")
        web.shows("The last hint still stands")
        assert [str(step.move) for step in logged(tmp_path).history] == ["flip 13", "hint", "shuffle", "hint"]
        assert web.page.locator("#scene .selected").count() == 0
        assert not any(map(str.isdigit, web.page.inner_text("#status")))


def test_a_second_tap_or_enter_does_not_press_what_has_just_appeared(browser, tmp_path):
    with playing(browser, "master -o rows=1 --log log", tmp_path, **PHONE) as web:
        web.settle()
        web.page.keyboard.type("1111\n")
        web.page.wait_for_selector("#dialog")
        web.page.keyboard.press("Enter")
        web.double_tap("[data-press=reveal]")
        web.shows("You lose")
        assert (len((tmp_path / "log").read_text().splitlines()), web.page.locator(".covered").count()) == (1, 0)


def test_uncovering_twice_asks_no_card(browser, tmp_path):
    with playing(browser, "btc --bot human --log log", tmp_path, **PHONE) as web:
        web.double_tap("[data-press=ready]:enabled")
        web.shows("your move")
        assert logged(tmp_path).history == []


def test_a_second_tab_spends_nothing_on_a_board_that_it_does_not_show(browser, tmp_path):
    with playing(browser, "eram", tmp_path) as web:
        other = Page(web.page.context.new_page(), web.url)
        other.settle()
        web.tap("tile 13")
        other.tap("shuffle")
        other.shows("out of date")
    assert Profile().tools.shuffles == 3


def test_a_game_that_raises_is_not_called_a_stopped_server(browser, tmp_path, monkeypatch):
    fault = "import codebreaker_master.ui.controls as c; c.Controls.tap = lambda *_: 1 / 0"
    (tmp_path / "sitecustomize.py").write_text(fault)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with playing(browser, "master --seed 1", tmp_path) as web:
        web.tap("colour 1")
        web.shows("The game has a fault")


def test_a_certain_loss_is_shown_at_once_unless_a_tool_can_help():
    def until_stuck(venue):
        while (view := venue.scene().board.view).turn and not is_stuck(view):
            takes = [tile for tile in view.tiles if tile.free and (tile.down or tile.face in view.tray)]
            venue.play(
                parse(f"{'flip' if takes[0].down else 'take'} {takes[0].number}")
                if view.last_slot
                else losing_move(view)
            )
        return venue.scene()

    assert "use a shuffle" in until_stuck(LocalVenue("eram", {"level": 450, "shuffles": 1}, (), 1)).status
    assert until_stuck(LocalVenue("eram", {"level": 450, "hints": 1}, (), 1)).dialog.title == "You lose"
    with Profile() as profile:
        for _ in range(9):
            clear(profile)
        profile._write("undos = 0, shuffles = 0")
    venue = open_venue(None, None, None)
    assert until_stuck(venue).dialog.title == "No moves are left"
    assert not venue.profile.board.turn


def test_break_the_code_tells_of_a_wrong_guess_and_keeps_its_crosses(browser, tmp_path):
    with playing(browser, "btc --bot casual --seed 3 --log log", tmp_path, **PHONE) as web:
        web.tap("box 0", *[f"tile {tile}" for tile in logged(tmp_path).layout.hands[0]], "guess")
        expect(web.page.get_by_text("Your guess is wrong.")).to_be_in_viewport()
        web.shows("Your move")
        web.tap(*[f"tile {tile}" for tile in logged(tmp_path).layout.hands[1][:2]])
    with playing(browser, "btc --log log --resume", tmp_path, **PHONE) as web:
        expect(web.page.locator(".crossed")).to_have_count(7)
        web.tap("box 0", *[f"tile {tile}" for tile in logged(tmp_path).layout.hands[1]], "guess")
        web.press("reveal")
        expect(web.page.locator(".btc-screen").first).to_be_in_viewport()


def test_a_finished_round_of_the_duel_waits_to_be_seen_and_can_be_opened_again():
    session = Session(venue := LocalVenue("duel", {}, ["consistent", "consistent"], 1))
    while not venue.scene().board.view.rounds:
        reply = session.answer(Request())
    assert (reply["pause"] > 2, "<details>" in session.answer(Request())["html"]) == (True, True)


def test_no_tile_hides_the_face_of_a_free_one():
    """A face is 34 units across, and the middle 22 are enough to read it and to hit it."""
    for shape in {recipe(level).shape for level in range(1, 501)}:
        drawing = render._drawing_of(shape)
        place = {tile: at for at, tile in enumerate(drawing.order)}
        for (one, (x, y, z)), (other, (x2, y2, z2)) in permutations(enumerate(shape.places), 2):
            if -4 < x2 - x < 4 and place[other] > place[one] and not (abs(x2 - x) < 2 > abs(y2 - y) and z2 > z):
                (left, top), (left2, top2) = drawing.centres[one], drawing.centres[other]
                assert not (-30 - 11 < left2 - left < 24 + 11 and -35 - 11 < top2 - top < 29 + 11), (one, other)


@pytest.mark.parametrize(
    "command", ["eram -o level=465 -o hints=1", "master -o level=extreme", "duel", "btc -o players=4"]
)
def test_small_screens_do_not_scroll_sideways_and_keys_fit_a_finger(browser, tmp_path, command):
    with playing(browser, f"{command} --seed 2 --bot {'human' if command[0] in 'em' else 'random'}", tmp_path) as web:
        web.shows("Your move")
        for size in SMALL:
            web.page.set_viewport_size(size)
            assert web.page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            boxes = web.page.eval_on_selector_all("#scene .key", "all => all.map(key => key.getBoundingClientRect())")
            assert min(min(box["width"], box["height"]) for box in boxes) >= 44
            if "extreme" in command:
                for _ in range(6):
                    web.page.keyboard.type("1122334\n")
                web.settle()
                clue = web.page.locator(".clue:has(.pin)").last
                clue.click(trial=True, timeout=2000, scroll="none")
                assert clue.evaluate("_ => parseFloat(getComputedStyle(document.querySelector('.peg')).fontSize)") >= 11
        if "eram" in command:
            web.page.get_by_label("Zoom").check()
            assert web.page.locator(".eram-tile").first.bounding_box()["width"] >= 47


def test_the_replay_and_tournament_pages_fit_the_narrowest_phone(browser, sim, tmp_path):
    sim("tournament btc --bot casual --bot random --games 2 --jobs 1 --html table.html --log log")
    sim("replay log --html replay.html")
    with browser.new_page(viewport=SMALL[0]) as page:
        for name in ("table.html", "replay.html"):
            page.goto((tmp_path / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
