import json
from random import Random

import httpx
import pytest
from attrs import evolve
from playwright.sync_api import expect

import turnloom
from drills import certificate
from eram_tiles.progress import Profile
from pages import PHONE, playing
from profiles import clear, losing_move
from turnloom.front.drawing import render_of
from turnloom_sim.frontends.local_venue import LocalVenue
from turnloom_sim.frontends.web.session import Request, Session


def logged(folder):
    return turnloom.resume((folder / "log").read_text())


def await_turn(web):
    """Returns whether the game goes on."""
    web.page.wait_for_selector('#status:has-text("Your move"), #dialog', state="attached")
    return not web.page.query_selector("#dialog")


def test_eram_is_cleared_by_clicking_and_a_reload_resumes(browser, tmp_path):
    with playing(browser, "", tmp_path) as web:
        web.page.get_by_text("ERAM Tiles").click()
        web.settle()
        blocked = web.page.locator("#scene .eram-tile.blocked").first
        blocked.dispatch_event("click")
        web.settle()
        assert "shake" in web.replies[-1].text()
        web.play_tiles(certificate(1)[:5])
        left = web.page.locator("#scene .eram-tile").count()
        web.page.reload()
        expect(web.page.locator("#scene .eram-tile")).to_have_count(left)
        web.play_tiles(certificate(1)[5:])
        web.shows("You earn an XP intent, and now hold 1 XP intent")
        web.page.keyboard.press("Enter")
        web.shows("level 2")
    assert Profile().level == 2


def test_eram_warns_of_the_last_slot_and_a_retry_is_free(browser, tmp_path):
    with Profile() as profile:
        for _ in range(9):
            clear(profile)
        with playing(browser, "eram", tmp_path, **PHONE) as web:
            web.settle()
            web.page.keyboard.press("h")
            expect(web.page.locator(".advised").first).to_be_attached()
            while profile.board.turn:
                expect(web.page.locator(".eram-warning")).to_have_text("Last slot!" * profile.board.view.last_slot)
                web.play_tiles([str(losing_move(profile.board.view))])
            web.press("retry")
            expect(web.page.locator('[data-tap="hint"] b')).to_have_text("3")
            assert (profile.board.game.options.level, profile.board.history) == (10, [])


def test_master_is_solved_by_touch_on_a_phone_and_the_secret_is_not_sent_before(browser, tmp_path):
    with playing(browser, "master --seed 7 --log log", tmp_path, **PHONE) as web:
        web.press("new")
        web.page.get_by_label("extreme").tap()
        web.press("start")
        web.page.keyboard.type("1122334\n")
        web.settle()
        secret = logged(tmp_path).deal.secret.pegs
        assert web.page.evaluate("document.documentElement.scrollWidth") <= 360
        assert web.page.locator(".secret .covered").count() == 7
        assert str(logged(tmp_path).deal.seed) not in web.sent()
        for colour in secret:
            web.page.tap(f'[data-tap="colour {colour}"]')
        web.tap("confirm")
        web.shows("You win")


def test_the_duel_is_played_to_its_end_by_clicking(browser, tmp_path):
    with playing(browser, "duel -o max_rounds=2 --seed 1 --log log", tmp_path) as web:
        while await_turn(web):
            code = logged(tmp_path).code
            web.tap(*[f"colour {colour}" for colour in (code.pegs if code else (8, 1, 2, 3, 4))], "confirm")
        expect(web.page.locator(".lane").first).to_have_attribute("aria-label", "Player 1 is at hole 12 of 30")
    assert logged(tmp_path).outcome.reason == "round-limit"


def test_break_the_code_is_won_by_clicking_on_the_note_sheet(browser, tmp_path):
    with playing(browser, "btc --bot casual --seed 3 --log log", tmp_path, **PHONE) as web:
        web.page.locator("[data-tap^=ask]").first.click()
        web.settle()
        await_turn(web)
        assert (web.page.locator(".btc-tile.back").count(), web.page.evaluate("document.body.scrollWidth")) == (5, 360)
        web.tap("box 0", *[f"tile {tile}" for tile in logged(tmp_path).layout.hands[1]], "guess")
        web.shows("You win")
        assert web.page.locator(".btc-tile.back").count() == 0


def test_a_game_with_no_drawing_is_played_by_keyboard_alone(browser, tmp_path):
    with playing(browser, "connect_four --log log --bot random", tmp_path) as web:
        while await_turn(web):
            web.page.keyboard.press("ArrowDown")
            if not web.page.locator("[data-tap]:focus").count():
                web.page.locator("[data-tap]").first.focus()
            web.page.keyboard.press("Enter")
            web.settle()
    assert logged(tmp_path).outcome


@pytest.mark.parametrize(
    ("name", "options"), [("eram", {"level": 90}), ("master", {}), ("duel", {}), ("btc", {"players": 4})]
)
def test_the_page_is_sent_the_same_whatever_the_secrets_are(name, options):
    """Each reply is drawn again from a game that differs in all that this seat cannot know."""
    table, rng = LocalVenue(name, options, ["random"] * (name in ("duel", "btc")), 3), Random(1)
    session = Session(table)
    for _ in range(12):
        scene, true = table.scene(), table._hosted
        if scene.finished:
            break
        reply = session.answer(None)["html"]
        table._hosted = evolve(true, state=scene.board.view.sample(rng))
        assert session.answer(None)["html"] == reply
        table._hosted = true
        session.answer(Request()) if scene.waiting else table.play(scene.board.view.actions[0])
    assert session.answer(Request(press="reveal"))["html"] == session.answer(None)["html"]
    assert (table.scene().board.secrets is None) == (not table.scene().finished)


def test_no_other_site_can_drive_or_read_the_page(browser, tmp_path):
    with playing(browser, "master --log log", tmp_path) as web, httpx.Client() as http:
        own, taps = web.url.rpartition("/")[0], [{"tap": "colour 1"}, {"tap": "confirm"}]
        for headers in (
            {},
            {"Origin": "http://other.test"},
            {"Origin": "null"},
            {"Host": "other.test", "Origin": "http://other.test"},
        ):
            assert {http.post(web.url, json=tap, headers=headers).status_code for tap in taps} == {403}
        assert http.get(web.url, headers={"Host": "other.test"}).status_code == 403
        assert "frame-ancestors 'none'" in http.get(web.url).headers["Content-Security-Policy"]
        bodies = ("[", '{"tap": 3}', json.dumps({"tap": "x" * 5000}))
        assert [http.post(web.url, content=body, headers={"Origin": own}).status_code for body in bodies] == [
            400,
            400,
            413,
        ]
        assert logged(tmp_path).history == []


@pytest.mark.parametrize("name", ["eram", "master", "duel", "btc"])
def test_boards_draw_themselves_in_a_notebook(name):
    state = turnloom.load(name).start(1)
    state = state.apply(state.observe(state.turn.player).actions[0])
    view = state.observe(state.turn.player)
    assert render_of(state.game).html(view) in view._repr_html_()
    assert view._repr_html_() != state._repr_html_()
    assert "data-tap=" not in state._repr_html_()


def test_a_held_key_does_not_uncover_the_next_players_tiles(browser, tmp_path):
    with playing(browser, "btc --bot human", tmp_path) as web:
        web.press("ready")
        web.page.locator("[data-tap^=ask]").first.focus()
        for _ in range(5):
            web.page.keyboard.down("Enter")
            web.settle()
        web.shows("Player 2 is next")
        web.press("cover")
        assert "btc-tile" not in web.replies[-1].text()


def test_quick_enters_and_taps_do_not_uncover_the_next_players_tiles(browser, tmp_path):
    with playing(browser, "btc --bot human", tmp_path) as web:
        web.press("ready")
        web.tap(web.page.locator("[data-tap^=ask]").first.get_attribute("data-tap"))
        for _ in range(4):
            web.page.keyboard.press("Enter")
            web.settle()
        web.page.locator('[data-press="ready"]').click(force=True)
        assert web.page.locator("#scene .btc-tile").count() == 0
        expect(web.page.locator('[data-press="ready"]')).to_be_focused()
        web.page.keyboard.press("Enter")
        web.shows("Player 2, your move")
